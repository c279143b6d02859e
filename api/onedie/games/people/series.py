"""A table's evening: the chain of its games, and the wins of its people."""

import asyncio
from collections.abc import Collection, Sequence
from typing import NamedTuple

from onedie.games.people.matching import seat_finder
from onedie.games.service import GameService
from onedie.storage import StoredGame
from onedie.storage.records import Seating
from onedie.storage.store import Outcome

# The games that a phone may hold newer copies of, and that its set-up form looks back on.
_RECENT_GAMES = 20


class Standing(NamedTuple):
    """How many games of a series are finished, and the wins in them of one game's people."""

    games: int
    wins: list[int]


class Ledger(NamedTuple):
    """A series: one game and the latest ones as they are, in order, and the rest added up."""

    recent: list[StoredGame]
    earlier: list[Outcome]


async def standing(games: GameService, game: StoredGame, *, others_only: bool = False) -> Standing:
    """The wins so far in the game's series. With `others_only`, without this game's."""
    outcomes = await games.store.outcomes(game.series_id, without=[game.id])
    others = await asyncio.to_thread(standing_in, outcomes, game.people)
    if others_only or not (winners := game.position.winners):
        return others
    return Standing(others.games + 1, [w + (seat in winners) for seat, w in enumerate(others.wins)])


def standing_in(outcomes: Collection[Outcome], people: Seating) -> Standing:
    """These people's wins in those games, wherever they sat."""
    seats_in = seat_finder(people, [outcome.people for outcome in outcomes])
    finished, wins = [outcome for outcome in outcomes if outcome.winners], [0] * len(people)
    for there, winners, count in finished:
        for place, seat in enumerate(seats_in(there)):
            wins[place] += count * (seat in winners)
    return Standing(sum(outcome.games for outcome in finished), wins)


async def ledger(games: GameService, game: StoredGame) -> Ledger:
    """All that the wins of anybody at the game's table can be worked out from."""
    ids: Sequence[str] = await games.store.ids_in_series(game.series_id, last=_RECENT_GAMES)
    ids = ids if game.id in ids else [game.id, *ids]
    found = {other.id: other for other in await games.store.games(set(ids) - {game.id})}
    found[game.id] = game
    earlier = await games.store.outcomes(game.series_id, without=ids)
    return Ledger([found[id] for id in ids if id in found], earlier)


async def latest_id(games: GameService, game: StoredGame) -> str:
    """The newest game of the game's series, which may be the game itself."""
    ids = await games.store.ids_in_series(game.series_id, last=1) if game.rematch_id else []
    return ids[0] if ids else game.id
