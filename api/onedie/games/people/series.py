"""Reads a series' latest games, and counts each person's wins in it."""

from collections import Counter
from typing import NamedTuple

from onedie.games.service import GameService
from onedie.storage import StoredGame
from onedie.storage.queries.series import Standing
from onedie.storage.schema.derived import Wins

# How many of a series' games are sent to a phone one by one. The wins of older ones are summed.
_RECENT_GAMES = 20


class Ledger(NamedTuple):
    """A series' latest games in full, and the wins of its earlier games added up."""

    recent: list[StoredGame]
    earlier: Standing


async def standing(games: GameService, game: StoredGame) -> Standing:
    """Return the series' wins as the pages show them.

    This game's players come first, in seat order, and then everyone else. What the computer has won
    in a person's seat is a separate entry.
    """
    count, wins = await games.store.standing(game)
    others = {(each.person.number, each.is_computer): each for each in wins}
    seats = []
    for seat, person in enumerate(game.people):
        is_computer = seat in game.computer_seats
        found = others.pop((person.number, is_computer), None)
        seats.append(Wins(person, is_computer, found.wins if found else 0))
    rest = sorted(others.values(), key=lambda each: (-each.wins, each.person.number))
    return Standing(count, seats + rest)


async def players_standing(games: GameService, game: StoredGame) -> Standing:
    """Return the wins in the game's series for the API, with one entry for each of its seats.

    A game that the computer won in a person's seat does not count for that person. It counts only
    for a pure computer player, whose seat the computer had in every game.
    """
    count, wins = await games.store.standing(game)
    own = Counter({each.person.number: each.wins for each in wins if not each.is_computer})
    by_computer = Counter({each.person.number: each.wins for each in wins if each.is_computer})
    in_computer_seats = [game.people[seat].number for seat in game.computer_seats]
    computers: set[int] = set()
    if winners := [number for number in in_computer_seats if by_computer[number]]:
        computers = await games.store.always_computer(game.series_id, winners)
    seats = []
    for person in game.people:
        is_computer = person.number in computers
        total = own[person.number] + (by_computer[person.number] if is_computer else 0)
        seats.append(Wins(person, is_computer, total))
    return Standing(count, seats)


async def recent_games(games: GameService, game: StoredGame) -> list[StoredGame]:
    """Return the latest 20 games of the game's series, oldest first.

    If `game` is older than those, it is added at the front.
    """
    ids = await games.store.ids_in_series(game.series_id, last=_RECENT_GAMES)
    found = {other.id: other for other in await games.store.games(set(ids) - {game.id})}
    found[game.id] = game
    return [found[id] for id in (ids if game.id in ids else [game.id, *ids]) if id in found]


async def ledger(games: GameService, game: StoredGame, *, alone: bool = False) -> Ledger:
    """Return the series' Ledger for a phone. With `alone`, only this game is included in full."""
    recent = [game] if alone else await recent_games(games, game)
    return Ledger(recent, await games.store.standing(game, without=[each.id for each in recent]))


async def latest_id(games: GameService, game: StoredGame) -> str:
    """Return the id of the newest game in the game's series, which may be the game itself."""
    ids = await games.store.ids_in_series(game.series_id, last=1) if game.rematch_id else []
    return ids[0] if ids else game.id
