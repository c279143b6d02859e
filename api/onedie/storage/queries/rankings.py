"""Computes the leaderboard, best scores and counts of faces that the pages show."""

from collections import defaultdict
from operator import add
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, func, select, tuple_

from onedie.rules import Setup
from onedie.storage.queries.selection import Selection, cached_query
from onedie.storage.queries.totals import (
    MAX_PLAYERS_LISTED,
    MAX_SETUPS,
    REACHED_AT,
    results_in,
    top_per_group,
)
from onedie.storage.schema.derived import FACE_COLUMNS, lineup_key, setup_with
from onedie.storage.schema.tables import GAMES, RESULTS

MAX_CATEGORIES = 12
MAX_BESTS = 12
# The most rows of face counts to read for the statistics of dice, the most recent first. There is
# one row for each seating in each series.
MAX_DICE = 2000

_CATEGORY = (GAMES.c.variant, GAMES.c.rolls_per_player)
_SEAT = (RESULTS.c.name, RESULTS.c.game_id, RESULTS.c.seat)


class Leader(NamedTuple):
    """One person's totals. `game_id` and `seat` say where they last played."""

    name: str
    game_id: str
    seat: int
    games: int
    contests: int
    wins: int
    best: int


class Best(NamedTuple):
    """One person's best score."""

    score: int
    name: str
    game_id: str


class Category(NamedTuple):
    """The finished games of one variant and length. Only scores in one category are comparable."""

    variant: str
    rolls_per_player: int
    # `scores[n]` is the number of seats that ended with n points.
    scores: list[int]
    # How many games had each set-up. None if there are over MAX_SETUPS different ones.
    setups: dict[Setup, int] | None
    # The best score of each of the top MAX_BESTS people, the highest first.
    bests: list[Best]


class Rankings(NamedTuple):
    """The leaderboard, scores and dice of a selection's finished games."""

    games: int
    # The top people, sorted by wins, and then by their best score in any category.
    leaders: list[Leader]
    # Up to MAX_CATEGORIES categories, starting with the one that has the most scores.
    categories: list[Category]
    # For each physical die, how often each face was logged. The key is one of its games' ids.
    dice: dict[str, list[int]]


class _SeatingFaces(NamedTuple):
    """How often each face came up on a real die, in the games with one series and one seating."""

    game_id: str
    series_id: str
    seating: str
    faces: list[int]


def rankings_of(connection: Connection, selection: Selection) -> Rankings:
    """Return the rankings of the selection's finished games. The connection must be a snapshot."""
    scores: dict[tuple[str, int], dict[int, int]] = defaultdict(lambda: defaultdict(int))
    seats: dict[tuple[str, int], dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for variant, length, terms, score, count in _seats_by_score(connection, selection):
        scores[variant, length][score] += count
        seats[variant, length][terms] += count
    if not scores:
        return Rankings(0, [], [], {})

    most_played = sorted(scores, key=lambda category: (-sum(scores[category].values()), category))
    bests: dict[tuple[str, int], list[Best]] = defaultdict(list)
    for row in _bests(connection, selection, categories=most_played[:MAX_CATEGORIES]):
        bests[row.variant, row.rolls_per_player].append(Best(row.score, row.name, row.game_id))
    games = 0
    categories = []
    for category in most_played:
        found = {setup_with(category[0], terms): count for terms, count in seats[category].items()}
        setups = {setup: count // len(setup.players) for setup, count in found.items()}
        games += sum(setups.values())
        counts = [scores[category][score] for score in range(max(scores[category]) + 1)]
        categories.append(
            Category(
                *category, counts, setups if len(setups) <= MAX_SETUPS else None, bests[category]
            )
        )
    dice = _dice(connection, selection)
    return Rankings(games, _leaders(connection, selection), categories[:MAX_CATEGORIES], dice)


def _dice(connection: Connection, selection: Selection) -> dict[str, list[int]]:
    """Return how often each physical die showed each face, as six counts for each die.

    A die has no id, so the key is the id of one game that used it. Games are taken to share a die
    if they are in one series, or have the same players. If the selection is by `series_ids`, all
    its games share one die.
    """
    seatings = []
    for game_id, series_id, seating, *faces in _faces_by_seating(connection, selection):
        if any(faces):
            seatings.append(_SeatingFaces(game_id, series_id, seating, faces))

    # A union-find that joins each series to every set of players who played in it. Each connected
    # group is taken to be one die.
    parents: dict[object, object] = {}

    def root_of(node: object) -> object:
        while parents.setdefault(node, node) != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    for each in seatings:
        lineup = None if selection.series_ids else lineup_key(each.seating)
        parents[root_of(each.series_id)] = root_of(lineup)

    first_game_ids: dict[object, str] = {}
    dice: dict[str, list[int]] = {}
    for each in seatings:
        game_id = first_game_ids.setdefault(root_of(each.series_id), each.game_id)
        earlier = dice.get(game_id, [0] * len(each.faces))
        dice[game_id] = list(map(add, earlier, each.faces))
    return dice


def _leaders(connection: Connection, selection: Selection) -> list[Leader]:
    sums: dict[str, Any] = {row.player: row[1:] for row in _leading_sums(connection, selection)}
    leaders = [
        Leader(row.name, row.game_id, row.seat, *sums[row.player])
        for row in _last_seats(connection, selection, players=list(sums))
    ]
    return sorted(leaders, key=lambda leader: (-leader.wins, -leader.best, leader.name.casefold()))


@cached_query
def _seats_by_score(selection: Selection) -> Select[Any]:
    place = (*_CATEGORY, RESULTS.c.terms, RESULTS.c.score)
    return results_in(selection, *place, func.count()).group_by(*place)


@cached_query
def _leading_sums(selection: Selection) -> Select[Any]:
    player = RESULTS.c.player
    wins = func.sum(RESULTS.c.wins)
    best = func.max(RESULTS.c.score)
    query = results_in(selection, player, func.count(), func.sum(RESULTS.c.contests), wins, best)
    query = query.where(player.is_not(None)).group_by(player)
    return query.order_by(wins.desc(), best.desc(), player).limit(MAX_PLAYERS_LISTED)


@cached_query
def _last_seats(selection: Selection) -> Select[Any]:
    player = RESULTS.c.player
    query = results_in(selection, player, *_SEAT).where(player.in_(bindparam("players")))
    return top_per_group(query, (player,), (GAMES.c.played_at.desc(), GAMES.c.id))


@cached_query
def _bests(selection: Selection) -> Select[Any]:
    order = (RESULTS.c.score.desc(), REACHED_AT, GAMES.c.id)
    own = func.row_number().over(partition_by=(*_CATEGORY, RESULTS.c.player), order_by=order)
    query = results_in(selection, *_CATEGORY, RESULTS.c.score, *_SEAT, own.label("own"))
    query = query.add_columns(REACHED_AT.label("reached_at"))
    query = query.where(
        RESULTS.c.player.is_not(None), tuple_(*_CATEGORY).in_(bindparam("categories"))
    )
    each = query.subquery()
    within = (each.c.variant, each.c.rolls_per_player)
    highest = (each.c.score.desc(), each.c.reached_at, each.c.name)
    return top_per_group(select(each).where(each.c.own == 1), within, highest, MAX_BESTS).order_by(
        "place"
    )


@cached_query
def _faces_by_seating(selection: Selection) -> Select[Any]:
    faces = [func.sum(RESULTS.c[column]) for column in FACE_COLUMNS]
    place = (GAMES.c.series_id, GAMES.c.seating)
    query = results_in(selection, func.max(GAMES.c.id), *place, *faces).group_by(*place)
    return query.order_by(func.max(GAMES.c.played_at).desc()).limit(MAX_DICE)
