"""Adds a player to a game, hands seats to the computer, and validates player ids."""

from collections.abc import Collection, Sequence

from onedie.errors import FieldError, GameInProgress, InvalidRequest, LimitReached
from onedie.games.access.callers import Caller
from onedie.games.access.finality import require_not_final
from onedie.games.changes import ids_to_store
from onedie.games.people.matching import match_players, number_of
from onedie.games.people.series_changes import roster_change
from onedie.games.play.edits import require_not_ended
from onedie.games.service import GameService
from onedie.games.writes import (
    IdempotencyRecord,
    WriteRequest,
    Written,
    require_writable,
    save_change,
    transact,
    write,
)
from onedie.rules import Setup
from onedie.rules.terms import MAX_PLAYERS
from onedie.rules.validation import check_setup
from onedie.storage import Batch, Change, StoredGame

_FIELDS_OF_ONE = {"players": "/name", "targets": "/target", "player_ids": "/player_id"}


async def add_player(
    games: GameService,
    call: WriteRequest,
    name: str,
    player_id: str | None = None,
    target: int | None = None,
) -> Written:
    """Add a player in the next seat.

    Raises Forbidden for a seat key, or for a host key in a closed group. Raises GameFinished if the
    game was ended, GameInProgress once a throw has followed the opening roll, and LimitReached for
    a fifth player. Raises InvalidRequest for a name, id or target that is taken, or a missing
    target.
    """

    request = {"action": "add_player", "name": name, "player_id": player_id, "target": target}
    series_change = roster_change(games, {**request, "game": call.game_id})

    def act(
        batch: Batch, game: StoredGame, caller: Caller, idempotency: IdempotencyRecord
    ) -> Written:
        require_writable(game, caller)
        caller.require_host("add a player")
        require_not_ended(game.position)
        old = game.position.setup
        if len(game.position.throws) > 1:
            raise GameInProgress(
                "Players can be added only until the first turn. Add this one to the rematch.",
                cause="too_late",
            )
        if len(old.players) == MAX_PLAYERS:
            raise LimitReached(
                f"A game has at most {MAX_PLAYERS} players. Start a second game.",
                cause="table_full",
            )
        targets = (*(old.targets or ()), target) if target else old.targets
        new = old._replace(players=(*old.players, name), targets=targets)
        try:
            check_setup(new)
            ids = check_player_ids((*game.player_ids, player_id), len(new.players))
        except InvalidRequest as error:
            raise InvalidRequest(map(_of_one_player, error.field_errors)) from None
        roster = series_change.plan(batch, game.series_id).details
        seated = [person.number for person in game.people]
        [known] = match_players([(player_id, name)], (), roster, seated)
        change = Change(
            "add_player",
            players=new.players,
            targets=targets,
            player_ids=ids_to_store(ids) or None,
            numbers=(*seated, number_of(known)),
        )
        return save_change(games, call, batch, game, caller, change, idempotency)

    return await series_change.run(lambda: transact(games, call, request, act))


async def hand_over(
    games: GameService, call: WriteRequest, to_computer: Collection[int], to_people: Collection[int]
) -> Written:
    """Give some seats to the computer and others back to people, and leave the rest unchanged.

    Raises Forbidden for a seat key. Raises InvalidRequest if the computer is given a seat that does
    not exist, or would have all the seats.
    """

    def decide(game: StoredGame, caller: Caller) -> Change:
        caller.require_host("update the game")
        seats = sorted({*game.computer_seats, *to_computer}.difference(to_people))
        return Change("update", computer_seats=check_computer_seats(seats, game.position.setup))

    request = {"action": "hand_over", "computer": sorted(to_computer), "people": sorted(to_people)}
    return await write(games, call, request, decide, require_not_final)


def _of_one_player(field_error: FieldError) -> FieldError:
    """Rewrite an error in a list such as /players/2 to point at the new player's field."""
    if field_error.cause == "targets_needed":
        field_error = field_error._replace(detail="Give this player a target from 2 to 12.")
    return field_error._replace(pointer=_FIELDS_OF_ONE[field_error.pointer.split("/")[1]])


def check_player_ids(ids: Sequence[str | None], seats: int) -> tuple[str | None, ...]:
    """Return the ids as a tuple. Raises InvalidRequest unless each seat has a unique id or None."""
    if len(ids) != seats:
        detail = f"Give an id or null for each player, {seats} in all."
        raise InvalidRequest.at("/player_ids", detail)
    for seat, id in enumerate(ids):
        if id is not None and id in ids[:seat]:
            detail = "Another player has this id. Give each their own, or null."
            raise InvalidRequest.at(f"/player_ids/{seat}", detail)
    return tuple(ids)


def check_computer_seats(seats: Sequence[int], setup: Setup) -> tuple[int, ...]:
    """Return the computer's seats, sorted and without duplicates.

    Raises InvalidRequest if one of them does not exist, or if the computer would have all the
    seats.
    """
    count = len(setup.players)
    for place, seat in enumerate(seats):
        if seat >= count:
            detail = (
                f"No player has this seat; the seats are 0 to {count - 1}. To add a computer "
                "player, add a name for it to players."
            )
            raise InvalidRequest.at(f"/computer_seats/{place}", detail)
    if len(set(seats)) == count:
        detail = "The computer cannot play every seat. Leave at least one to a person."
        raise InvalidRequest([FieldError("/computer_seats", detail, "only_computers")])
    return tuple(sorted(set(seats)))
