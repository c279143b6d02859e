"""Computes the totals for GET /v1/stats in SQL, so that memory does not grow with the games."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, case, func, select, tuple_

from onedie.rules import Setup
from onedie.storage.queries.selection import Selection, select_games
from onedie.storage.schema.derived import FACE_COLUMNS, setup_with
from onedie.storage.schema.tables import GAMES, RESULTS

MAX_PLAYERS_LISTED = 200
MAX_SETUPS = 20

COUNT_GAMES = func.sum(case((RESULTS.c.seat == 0, 1), else_=0))
# When a score was reached, which decides who holds a record. A game that was entered from paper
# counts from when it was played, and not from when it was stored.
REACHED_AT = case(
    (GAMES.c.played_at == GAMES.c.created_at, GAMES.c.finished_at), else_=GAMES.c.played_at
)


class PlayerTotals(NamedTuple):
    """One person's totals over their finished games."""

    player_id: str | None
    name: str
    games: int
    contests: int
    wins: int
    points: int


class BestScore(NamedTuple):
    """The record score in a variant, who reached it first, and in which game.

    The computer's seats and forgotten people do not count.
    """

    score: int
    name: str
    game_id: str


class VariantTotals(NamedTuple):
    """The totals of one variant's finished games."""

    games: int
    # `scores[n]` is the number of seats that ended with n points.
    scores: list[int]
    # How many games had each set-up. None if there are over MAX_SETUPS different ones.
    setups: dict[Setup, int] | None
    best: BestScore | None


class Totals(NamedTuple):
    """The totals of a selection's finished games.

    `players` has the top MAX_PLAYERS_LISTED people, and `variants` has each variant. `faces` counts
    how often each face was thrown with a physical die.
    """

    players: list[PlayerTotals]
    variants: dict[str, VariantTotals]
    faces: list[int]


def totals_of(connection: Connection, selection: Selection) -> Totals:
    """Return the totals of the selection's finished games. The connection must be a snapshot."""
    faces = [func.sum(RESULTS.c[column]).label(column) for column in FACE_COLUMNS]
    counts = [COUNT_GAMES.label("games"), func.count().label("seats"), *faces]
    people = func.count(RESULTS.c.player).label("people")
    place = (GAMES.c.variant, RESULTS.c.score)
    found = connection.execute(
        results_in(selection, *place, *counts, people).group_by(*place)
    ).all()

    tops = {row.variant: row.score for row in sorted(found, key=lambda r: r.score) if row.people}
    bests = _bests(connection, selection, tops)
    variants = {}
    setups = _setups(connection, selection)
    for variant in {row.variant for row in found}:
        seats = {row.score: row.seats for row in found if row.variant == variant}
        variants[variant] = VariantTotals(
            games=sum(row.games for row in found if row.variant == variant),
            scores=[seats.get(score, 0) for score in range(max(seats) + 1)],
            setups=setups[variant] if len(setups[variant]) <= MAX_SETUPS else None,
            best=bests.get(variant),
        )
    thrown = [sum(row._mapping[column] for row in found) for column in FACE_COLUMNS]
    return Totals(_players(connection, selection), variants, thrown)


def _players(connection: Connection, selection: Selection) -> list[PlayerTotals]:
    player = RESULTS.c.player
    wins = func.sum(RESULTS.c.wins)
    points = func.sum(RESULTS.c.score)
    query = results_in(selection, player, func.count(), func.sum(RESULTS.c.contests), wins, points)
    query = query.where(player.is_not(None)).group_by(player)
    query = query.order_by(wins.desc(), points.desc(), func.min(RESULTS.c.name), player)
    sums: dict[str, Any] = {
        row.player: row[1:] for row in connection.execute(query.limit(MAX_PLAYERS_LISTED))
    }

    naming = results_in(selection, player, RESULTS.c.player_id, RESULTS.c.name).where(
        player.in_(sums)
    )
    newest = (GAMES.c.played_at.desc(), GAMES.c.id.desc())
    latest = {
        row.player: row for row in connection.execute(top_per_group(naming, (player,), newest))
    }
    return [PlayerTotals(latest[who].player_id, latest[who].name, *sums[who]) for who in sums]


def _bests(
    connection: Connection, selection: Selection, tops: dict[str, int]
) -> dict[str, BestScore]:
    """Return who first reached each variant's top score. `tops` maps a variant to that score."""
    if not tops:
        return {}
    query = results_in(
        selection, GAMES.c.variant, RESULTS.c.score, RESULTS.c.name, RESULTS.c.game_id
    )
    is_top = tuple_(GAMES.c.variant, RESULTS.c.score).in_(list(tops.items()))
    query = query.where(is_top, RESULTS.c.player.is_not(None))
    earliest = (REACHED_AT, GAMES.c.id, RESULTS.c.seat)
    found = connection.execute(top_per_group(query, (GAMES.c.variant,), earliest))
    return {row.variant: BestScore(row.score, row.name, row.game_id) for row in found}


def _setups(connection: Connection, selection: Selection) -> dict[str, dict[Setup, int]]:
    """Count each variant's games by set-up.

    It reads up to MAX_SETUPS + 1 set-ups for each, so that the caller can tell if there are more.
    """
    place = (GAMES.c.variant, RESULTS.c.terms)
    query = results_in(selection, *place, func.count().label("games")).where(RESULTS.c.seat == 0)
    query = top_per_group(query.group_by(*place), place[:1], place[1:], MAX_SETUPS + 1)
    setups: dict[str, dict[Setup, int]] = {}
    for row in connection.execute(query):
        setups.setdefault(row.variant, {})[setup_with(row.variant, row.terms)] = row.games
    return setups


def results_in(selection: Selection, *columns: Any) -> Select[*tuple[Any, ...]]:
    """Build a query for these columns, with a row for each seat of each selected finished game."""
    return select_games(selection, *columns).join(RESULTS, RESULTS.c.game_id == GAMES.c.id)


def top_per_group(query: Select[Any], within: Any, order: Any, count: int = 1) -> Select[Any]:
    """Return a query that keeps only the first `count` rows in each group of the query's rows.

    `within` has the columns to partition by, and `order` the ordering within each group.
    """
    rank = func.row_number().over(partition_by=within, order_by=order).label("place")
    ranked = query.add_columns(rank).subquery()
    return select(ranked).where(ranked.c.place <= count)
