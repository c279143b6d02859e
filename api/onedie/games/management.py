"""What the host does besides playing: update and delete."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from onedie import compat
from onedie.errors import InvalidRequest
from onedie.games.access.callers import Caller, identify
from onedie.games.chunks import in_chunks, write_chunk
from onedie.games.people.matching import Seats, have_different_ids, new_number, seat_finder
from onedie.games.people.renaming import Renaming
from onedie.games.people.seats import change_of_people, check_computer_seats, check_player_ids
from onedie.games.play.die import with_computer_turns
from onedie.games.play.mending import require_mendable
from onedie.games.queries import get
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
from onedie.storage.records import FORGOTTEN, Person, Seating, seating_of

_FinderOf = Callable[[Seating], Callable[[Seating], Seats]]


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
    # The seats that are someone else's from this game on. Only the pages can say so.
    newcomers: Sequence[int] | None = None


async def update(games: GameService, call: WriteRequest, wanted: Update) -> Written:
    """Make the update in all the games that it reaches. A refusal changes none of them.

    A long series is checked and then written in parts. The game itself comes last, with the
    receipt, so that a repeat finishes what an interrupted call left. Refuses a seat key, another
    number of names, new targets where rolls are final, and a name or id that another player has.
    """
    request = compat.without_switches_off(wanted._asdict()) | {"action": "update"}
    ids, finder_of = (
        await _rest_of_series(games, call) if wanted.whole_series else ([], _finder([]))
    )
    *earlier_parts, last_part = in_chunks(ids) or [[]]

    def plan(batch: Batch, game: StoredGame, caller: Caller, _: Receipt) -> Renaming:
        caller.require_host("update the game")
        if not wanted.erase_old:
            require_writable(game, caller)
        renaming = Renaming(
            game,
            _change_for(game, wanted),
            caller,
            seats_in=finder_of(game.people),
            newcomers=wanted.newcomers or (),
            erases=wanted.erase_old,
        )
        renaming.learn(batch, [game])
        return renaming

    begun = await transact(games, call, request, plan) if earlier_parts else None
    if isinstance(begun, Written):
        return begun
    if begun:
        for step in (begun.learn, begun.check) if wanted.erase_old else (begun.check,):
            for part in (*earlier_parts, last_part):
                await write_chunk(games, part, step)
        for part in earlier_parts:
            await write_chunk(games, part, begun.spread)

    def act(batch: Batch, game: StoredGame, caller: Caller, receipt: Receipt) -> Written:
        renaming = begun or plan(batch, game, caller, receipt)
        change = with_computer_turns(games.die, game, _change_for(game, wanted), caller.author)
        if wanted.whole_series:
            others = _with_new_rematches(batch, game, last_part, known={game.id, *ids})
            for step in (renaming.learn, renaming.check, renaming.spread):
                step(batch, others)
        written = record(batch, game, caller, change, receipt)
        renaming.erase_in(batch, written.game, range(len(game.people)))
        return written

    # Once other games have been changed, a roll that came meanwhile is no reason to refuse.
    return await transact(
        games, call, request, act, other_games=last_part, checks_conditions=begun is None
    )


async def _rest_of_series(games: GameService, call: WriteRequest) -> tuple[list[str], _FinderOf]:
    """The other games' ids, and how to find people in them. The key is checked before that work."""
    game = await get(games, call.game_id)
    identify(game, await games.credentials(call.key)).require_host("update the game")
    ids = await games.store.ids_in_series(game.series_id)
    finder_of = _finder([each.people for each in await games.store.outcomes(game.series_id)])
    # Worked out ahead, since every other write would wait for it in the transaction.
    await asyncio.to_thread(finder_of, game.people)
    return [id for id in ids if id != game.id], finder_of


def _finder(seatings: Sequence[Seating]) -> _FinderOf:
    return cache(partial(seat_finder, seatings=seatings))


def _with_new_rematches(
    batch: Batch, game: StoredGame, ids: Sequence[str], known: set[str]
) -> list[StoredGame]:
    """These games, and any that have come at the end of the series since it was read."""
    found = [game, *batch.games(ids)]
    for each in found:
        if each.rematch_id and each.rematch_id not in known:
            found += batch.games([each.rematch_id])
    return found[1:]


def _change_for(game: StoredGame, wanted: Update) -> Change:
    old = game.position.setup
    if wanted.players and len(wanted.players) != len(old.players):
        detail = f"Give as many names as before, {len(old.players)}, in seat order."
        raise InvalidRequest.at("/players", detail)
    names, sums = tuple(wanted.players or ()) or None, tuple(wanted.targets or ()) or None
    new = check_setup(old._replace(players=names or old.players, targets=sums or old.targets))
    if new.targets != old.targets:
        require_mendable(game)
    ids = None if wanted.player_ids is None else check_player_ids(wanted.player_ids, new)
    people = list(seating_of(new.players, ids or game.player_ids, game.stored_numbers))
    for seat, (was, now) in enumerate(zip(game.people, people, strict=True)):
        if seat in (wanted.newcomers or ()):
            people[seat] = Person(new_number(), None, now.name)
        # Through a whole series, a new id is the same person's.
        elif (have_different_ids(was, now) and not wanted.whole_series) or (
            was.number == FORGOTTEN and now != was
        ):
            people[seat] = now._replace(number=new_number())
    change, computers = change_of_people(game, people), wanted.computer_seats
    return change._replace(
        players=names,
        targets=sums,
        metadata=wanted.metadata,
        player_ids=change.player_ids or ids,
        computer_seats=None if computers is None else check_computer_seats(computers, new),
    )


async def delete(games: GameService, call: WriteRequest) -> None:
    """Delete a game and its history. The game before it then leads to the one after, if any.

    Refuses a seat key.
    """
    credentials = await games.credentials(call.key)

    def work(batch: Batch) -> None:
        game = require_found(batch.game(call.game_id))
        caller = identify(game, credentials)
        caller.require_host("delete the game")
        require_stamp(game, call.expected_stamps)
        remove(batch, game, caller)

    await games.store.write(Prefetch(require_valid_id(call.game_id)), work)
    games.feed.publish_deletion(call.game_id)


def remove(batch: Batch, game: StoredGame, caller: Caller) -> None:
    """Delete a locked game, and close the gap in its chain."""
    if before := batch.game_before(game.id):
        record(batch, before, caller, Change("update", rematch_id=game.rematch_id or ""))
    batch.delete(game.id)
