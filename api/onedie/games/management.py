"""What the host does besides playing: update and delete."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from onedie import compat
from onedie.errors import InvalidRequest
from onedie.games.auth import Caller, identify
from onedie.games.die import with_computer_turns
from onedie.games.mending import require_mendable
from onedie.games.renaming import Renaming
from onedie.games.seats import check_computer_seats, check_player_ids
from onedie.games.service import GameService
from onedie.games.writes import (
    Receipt,
    WriteRequest,
    Written,
    record,
    require_found,
    require_stamp,
    require_valid_id,
    require_writable,
    transact,
)
from onedie.rules.validation import check_setup
from onedie.storage import Batch, Change, Prefetch, StoredGame


class Update(NamedTuple):
    """What to replace in a game. None leaves it as it is."""

    players: Sequence[str] | None = None
    targets: Sequence[int] | None = None
    metadata: Mapping[str, str] | None = None
    player_ids: Sequence[str | None] | None = None
    computer_seats: Sequence[int] | None = None
    # The names, ids and metadata entries that this changes are changed in every game of the series.
    whole_series: bool = False
    # Their earlier values are overwritten in the history.
    erase_old: bool = False


async def update(games: GameService, call: WriteRequest, wanted: Update) -> Written:
    """Make the update, in all the games that it reaches or in none.

    Refuses a seat key, another number of names, new targets where rolls are final, and a name or
    id that another player has.
    """

    def act(batch: Batch, game: StoredGame, caller: Caller, receipt: Receipt) -> Written:
        caller.require_host("update the game")
        change = _change_for(game, wanted)
        renaming = Renaming.made_by(change, game)
        series = batch.series_of(game) if wanted.whole_series else []
        others = [other for other in series if other.id != game.id]
        further = [(other, its) for other in others if (its := renaming.change_for(other))]
        if not wanted.erase_old:
            for each in (game, *(other for other, _ in further)):
                require_writable(each, caller)
        change = with_computer_turns(games.die, game, change, caller.author)

        written = record(batch, game, caller, change, receipt)
        for other, its in further:
            record(batch, other, caller, its)
        if wanted.erase_old:
            for each in batch.series_of(game) if others else [written.game]:
                batch.overwrite_log(each.id, renaming.eraser(change, each))
        return written

    request = compat.without_switches_off(wanted._asdict()) | {"action": "update"}
    return await transact(games, call, request, act, whole_series=wanted.whole_series)


def _change_for(game: StoredGame, wanted: Update) -> Change:
    old = game.position.setup
    if wanted.players and len(wanted.players) != len(old.players):
        detail = f"Give as many names as before, {len(old.players)}, in seat order."
        raise InvalidRequest.at("/players", detail)
    names, sums = tuple(wanted.players or ()) or None, tuple(wanted.targets or ()) or None
    new = check_setup(old._replace(players=names or old.players, targets=sums or old.targets))
    if new.targets != old.targets:
        require_mendable(game)
    ids, computers = wanted.player_ids, wanted.computer_seats
    return Change(
        "update",
        players=names,
        targets=sums,
        metadata=wanted.metadata,
        player_ids=None if ids is None else check_player_ids(ids, new),
        computer_seats=None if computers is None else check_computer_seats(computers, new),
    )


async def delete(games: GameService, call: WriteRequest) -> None:
    """Delete a game and its history. Refuses a seat key."""
    credentials = await games.credentials(call.key)

    def work(batch: Batch) -> None:
        game = require_found(batch.game(call.game_id))
        identify(game, credentials).require_host("delete the game")
        require_stamp(game, call.expected_stamps)
        batch.delete(call.game_id)

    await games.store.write(Prefetch(require_valid_id(call.game_id)), work)
    games.feed.publish_deletion(call.game_id)
