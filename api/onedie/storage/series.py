"""What is read about a whole series: who has sat where, and what they have won."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, case, func, select

from onedie.storage import rows
from onedie.storage.derived import Wins
from onedie.storage.records import FORGOTTEN, Person, Seating
from onedie.storage.selection import Selection, tags_naming
from onedie.storage.tables import GAMES, RESULTS, TAGS

MAX_STANDING = 200


class Seated(NamedTuple):
    """Who sits in one game."""

    game_id: str
    series_id: str
    people: Seating


class PastSeating(NamedTuple):
    """Who sat where after one entry in a game's history."""

    at: datetime
    people: Seating


class SeriesGame(NamedTuple):
    """One game of a series, with only what a change to its people needs."""

    id: str
    created_at: datetime
    people: Seating
    # As StoredGame's.
    writes: int = 0
    # These two are empty unless they were asked for.
    metadata: Mapping[str, str] = {}
    history: Sequence[PastSeating] = ()


class Standing(NamedTuple):
    """How many games are finished, and the wins of everyone who has played in them."""

    games: int
    wins: list[Wins]


def seatings(connection: Connection, series_id: str) -> list[Seated]:
    """Every game of the series, oldest first."""
    return _seated(connection, GAMES.c.series_id == series_id)


def seatings_naming(connection: Connection, selection: Selection) -> tuple[list[Seated], set[str]]:
    """Every game of each series that names the selection's player, now or in the past.

    Also gives the ids of the games that do name the player.
    """
    naming = select(TAGS.c.game_id).where(TAGS.c.tag.in_(tags_naming(selection)))
    other = GAMES.alias("other")
    series = select(other.c.series_id).where(other.c.id.in_(naming))
    return _seated(connection, GAMES.c.series_id.in_(series)), set(connection.scalars(naming))


def standing(
    connection: Connection, series_id: str, present: Collection[int], without: Collection[str]
) -> Standing:
    """Adds up the series' results, apart from the games in `without`, the last to play first.

    Past MAX_STANDING, it keeps the people with the numbers in `present`, and then the leaders.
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


def _seated(connection: Connection, condition: ColumnElement[bool]) -> list[Seated]:
    query = select(GAMES.c.id, GAMES.c.series_id, GAMES.c.seating).where(condition)
    found = connection.execute(query.order_by(GAMES.c.created_at))
    return [Seated(id, series_id, rows.seating_from(seating)) for id, series_id, seating in found]
