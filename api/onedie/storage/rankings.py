"""What a board shows of a selection. Scores are compared only within one variant and length."""

from collections import defaultdict
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, or_, select, tuple_

from onedie.rules import Setup
from onedie.storage.derived import FACE_COLUMNS, setup_with
from onedie.storage.selection import Selection, selected
from onedie.storage.tables import GAMES, RESULTS
from onedie.storage.totals import MAX_PLAYERS_LISTED, MAX_SETUPS, REACHED_AT, leading, results_in

MAX_KINDS = 12
MAX_BESTS = 12
# The tables whose dice are told apart. The throws of any older ones are left out.
MAX_DICE = 2000

_KIND = (GAMES.c.variant, GAMES.c.rolls_per_player)
_SEAT = (RESULTS.c.name, RESULTS.c.game_id, RESULTS.c.seat)
# The stored throws of a game that has had no turn are at most one code long.
_HAD_A_TURN = func.length(GAMES.c.play["throws"].as_string()) > 4


class Leader(NamedTuple):
    """One person's results, and the last seat in which they sat."""

    # The same for the same person.
    key: str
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


class Kind(NamedTuple):
    """The finished games of one variant and length."""

    variant: str
    rolls_per_player: int
    # How many seats ended on each score, from 0 up.
    scores: list[int]
    # How many games had each set-up. None if there are over MAX_SETUPS different ones.
    setups: dict[Setup, int] | None
    # The highest first.
    bests: list[Best]


class Rankings(NamedTuple):
    games: int
    # By wins, and then by their best score, which compares them only if there is one kind.
    leaders: list[Leader]
    # The most played first.
    kinds: list[Kind]
    # By one of its games, how often each table logged each face.
    dice: dict[str, list[int]]


def rankings_of(connection: Connection, selection: Selection) -> Rankings:
    """The connection must show the same moment to each statement."""
    place = (*_KIND, RESULTS.c.terms, RESULTS.c.score)
    scores: dict[tuple[str, int], dict[int, int]] = defaultdict(lambda: defaultdict(int))
    seats: dict[tuple[str, int], dict[str, int]] = defaultdict(lambda: defaultdict(int))
    counted = results_in(selection, *place, func.count()).group_by(*place)
    for variant, length, terms, score, count in connection.execute(counted):
        scores[variant, length][score] += count
        seats[variant, length][terms] += count
    if not scores:
        return Rankings(0, [], [], {})

    games, kinds = 0, []
    most_played = sorted(scores, key=lambda kind: (-sum(scores[kind].values()), kind))
    bests = _bests(connection, selection, most_played[:MAX_KINDS])
    for kind in most_played:
        found = {setup_with(kind[0], terms): count for terms, count in seats[kind].items()}
        setups = {setup: count // len(setup.players) for setup, count in found.items()}
        games += sum(setups.values())
        counts = [scores[kind][score] for score in range(max(scores[kind]) + 1)]
        kinds.append(
            Kind(*kind, counts, setups if len(setups) <= MAX_SETUPS else None, bests[kind])
        )
    leaders = _leaders(connection, selection)
    return Rankings(games, leaders, kinds[:MAX_KINDS], _dice(connection, selection))


def tables_of(connection: Connection, selection: Selection, limit: int) -> list[Any]:
    """The `id`, `version` and `updated_at` of each table's last game, as the tables began.

    A game that was stopped before its first turn does not count. Past `limit`, the idlest go.
    """
    began = func.min(GAMES.c.created_at).over(partition_by=GAMES.c.series_id).label("began")
    rank = func.row_number().over(
        partition_by=GAMES.c.series_id, order_by=GAMES.c.created_at.desc()
    )
    columns = (GAMES.c.id, GAMES.c.version, GAMES.c.updated_at, GAMES.c.played_at)
    query = selected(selection, *columns, began, rank.label("place"))
    ranked = query.where(or_(GAMES.c.status != "ended", _HAD_A_TURN)).subquery()
    last = select(ranked).where(ranked.c.place == 1).order_by(ranked.c.played_at.desc())
    return sorted(connection.execute(last.limit(limit)), key=lambda row: (row.began, row.id))


def _leaders(connection: Connection, selection: Selection) -> list[Leader]:
    player = RESULTS.c.player
    sums = (
        func.count(),
        func.sum(RESULTS.c.contests),
        func.sum(RESULTS.c.wins),
        func.max(RESULTS.c.score),
    )
    query = results_in(selection, player, *sums).where(player.is_not(None)).group_by(player)
    query = query.order_by(sums[2].desc(), sums[3].desc(), player).limit(MAX_PLAYERS_LISTED)
    found: dict[str, Any] = {row.player: row[1:] for row in connection.execute(query)}
    naming = results_in(selection, player, *_SEAT).where(player.in_(found))
    newest = leading(connection, naming, (player,), (GAMES.c.played_at.desc(), GAMES.c.id))
    leaders = [
        Leader(row.player, row.name, row.game_id, row.seat, *found[row.player]) for row in newest
    ]
    return sorted(leaders, key=lambda leader: (-leader.wins, -leader.best, leader.name.casefold()))


def _bests(
    connection: Connection, selection: Selection, kinds: list[tuple[str, int]]
) -> dict[tuple[str, int], list[Best]]:
    order = (RESULTS.c.score.desc(), REACHED_AT, GAMES.c.id)
    own = func.row_number().over(partition_by=(*_KIND, RESULTS.c.player), order_by=order)
    query = results_in(selection, *_KIND, RESULTS.c.score, *_SEAT, own.label("own"))
    query = query.add_columns(REACHED_AT.label("reached_at"))
    query = query.where(RESULTS.c.player.is_not(None), tuple_(*_KIND).in_(kinds))
    each = query.subquery()
    within = (each.c.variant, each.c.rolls_per_player)
    highest = (each.c.score.desc(), each.c.reached_at, each.c.name)
    found = leading(connection, select(each).where(each.c.own == 1), within, highest, MAX_BESTS)
    bests: dict[tuple[str, int], list[Best]] = defaultdict(list)
    for row in sorted(found, key=lambda row: row.place):
        bests[row.variant, row.rolls_per_player].append(Best(row.score, row.name, row.game_id))
    return bests


def _dice(connection: Connection, selection: Selection) -> dict[str, list[int]]:
    faces = [func.sum(RESULTS.c[column]) for column in FACE_COLUMNS]
    query = results_in(selection, func.max(GAMES.c.id), *faces).group_by(GAMES.c.series_id)
    query = query.order_by(func.max(GAMES.c.played_at).desc()).limit(MAX_DICE)
    return {id: counts for id, *counts in connection.execute(query) if any(counts)}
