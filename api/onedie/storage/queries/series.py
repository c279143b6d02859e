"""Adds up the wins of everyone who has played in a series."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, case, func, select

from onedie.storage.records import FORGOTTEN, Person
from onedie.storage.schema.derived import Wins
from onedie.storage.schema.tables import GAMES, RESULTS

MAX_STANDING = 200


class Standing(NamedTuple):
    """The number of finished games in a series, and the wins of up to MAX_STANDING people in it."""

    games: int
    wins: list[Wins]


def standing(
    connection: Connection, series_id: str, present: Collection[int], without: Collection[str]
) -> Standing:
    """Return the series' wins, leaving out the games whose ids are in `without`.

    The person who played most recently comes first. If there are over MAX_STANDING people, it keeps
    those whose numbers are in `present`, and then those with the most wins.
    """
    who = (RESULTS.c.number, RESULTS.c.player.is_(None))
    each = (
        select(
            *(RESULTS.c.number, RESULTS.c.player_id, RESULTS.c.name, GAMES.c.created_at),
            who[1].label("is_computer"),
            func.sum(RESULTS.c.wins).over(partition_by=who).label("wins"),
            func.sum(case((RESULTS.c.seat == 0, 1), else_=0)).over().label("games"),
            func.row_number().over(partition_by=who, order_by=GAMES.c.created_at.desc()).label("n"),
        )
        .join_from(GAMES, RESULTS, RESULTS.c.game_id == GAMES.c.id)
        .where(GAMES.c.series_id == series_id, GAMES.c.id.not_in(without))
        .subquery()
    )
    kept = (each.c.number.in_(present).desc(), each.c.wins.desc(), each.c.number)
    query = select(each).where(each.c.n == 1).order_by(*kept).limit(MAX_STANDING)
    found = sorted(connection.execute(query), key=lambda row: row.created_at, reverse=True)
    wins = [
        Wins(Person(row.number, row.player_id, row.name), bool(row.is_computer), row.wins)
        for row in found
        if row.number != FORGOTTEN
    ]
    return Standing(found[0].games if found else 0, wins)
