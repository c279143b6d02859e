"""Reads a light summary of each game in a series, for renaming, merging or forgetting people."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, func, null, select

from onedie.storage.queries.selection import Selection, tags_mentioning
from onedie.storage.records import HistoryEntry, Person, Seating, StoredGame, seatings_in
from onedie.storage.schema import rows
from onedie.storage.schema.tables import GAMES, TAGS, WRITES
from onedie.storage.writing.redactor import HAS_PERSONAL_DATA

# Rows are fetched this many at a time, so that a long series is never in memory twice.
_IN_PARTS = {"yield_per": 500}


class PastSeating(NamedTuple):
    """Who sat where after one entry in a game's history."""

    at: datetime
    people: Seating


class SeriesGame(NamedTuple):
    """A summary of one game without its throws, for planning to rename, merge or forget people."""

    id: str
    created_at: datetime
    people: Seating
    # The same as `StoredGame.writes`, which is checked against the limit on a game's writes.
    writes: int = 0
    # `metadata` and `history` may be empty unless the reader's Extras asked for them.
    metadata: Mapping[str, str] = {}
    # The seating after each write that set names, ids or metadata. It is filled in when
    # `Extras.history` is set, though it may be empty if the seating has never changed.
    history: Sequence[PastSeating] = ()


class Extras(NamedTuple):
    """Which of a SeriesGame's optional fields to read. They are costly in a long series."""

    metadata: bool = False
    history: bool = False


def series_game(game: StoredGame, entries: Sequence[HistoryEntry] = ()) -> SeriesGame:
    """Return the stored game as a SeriesGame.

    Its `history` is built from `entries`, the game's history from its creation on. Entries with no
    names, ids or metadata may be left out.
    """
    return SeriesGame(
        game.id, game.created_at, game.people, game.writes, game.metadata, _history_of(entries)
    )


def read_series(connection: Connection, series_id: str, extras: Extras) -> list[SeriesGame]:
    """Return the series' games, oldest first.

    If histories are read too, the connection must be a snapshot.
    """
    return _read(connection, GAMES.c.series_id == series_id, extras).get(series_id, [])


def read_series_mentioning(connection: Connection, selection: Selection) -> list[list[SeriesGame]]:
    """Find the series in which the selection's player plays or has played.

    Returns one list of games for each series. A name or an id that has since been changed counts
    too.
    """
    is_wanted = GAMES.c.series_id.in_(_series_mentioning(selection))
    return list(_read(connection, is_wanted, Extras()).values())


def count_series_mentioning(connection: Connection, selection: Selection) -> dict[str, int]:
    """Find the series in which the selection's player plays or has played.

    Returns each one's total number of games, by series id.
    """
    is_wanted = GAMES.c.series_id.in_(_series_mentioning(selection))
    query = select(GAMES.c.series_id, func.count()).where(is_wanted).group_by(GAMES.c.series_id)
    return dict(connection.execute(query).all())


def _series_mentioning(selection: Selection) -> Select[str]:
    tagged = select(TAGS.c.game_id).where(TAGS.c.tag.in_(tags_mentioning(selection)))
    other = GAMES.alias("other")
    return select(other.c.series_id).where(other.c.id.in_(tagged))


def _read(
    connection: Connection, is_wanted: ColumnElement[bool], extras: Extras
) -> dict[str, list[SeriesGame]]:
    # Keep few objects alive, since the garbage collector's pauses delay every request. So equal
    # Persons are shared, and a history in which the seating never changed is dropped.
    known: dict[Person, Person] = {}

    def shared(seating: Seating) -> Seating:
        return tuple(known.setdefault(person, person) for person in seating)

    query = select(
        GAMES.c.series_id,
        GAMES.c.id,
        GAMES.c.created_at,
        GAMES.c.seating,
        GAMES.c.version - GAMES.c.version_floor,
        GAMES.c.caller_metadata if extras.metadata else null(),
    )
    query = query.where(is_wanted).order_by(GAMES.c.created_at).execution_options(**_IN_PARTS)
    games: dict[str, SeriesGame] = {}
    ids_by_series: dict[str, list[str]] = {}
    for series_id, id, created_at, seating, writes, metadata in connection.execute(query):
        people = shared(rows.seating_from(seating))
        games[id] = SeriesGame(id, created_at, people, writes, metadata or {})
        ids_by_series.setdefault(series_id, []).append(id)
    if extras.history:
        for id, history in _read_histories(connection, is_wanted):
            if any(past.people != games[id].people for past in history):
                kept = [PastSeating(at, shared(people)) for at, people in history]
                games[id] = games[id]._replace(history=kept)
    return {series_id: [games[id] for id in ids] for series_id, ids in ids_by_series.items()}


def _read_histories(
    connection: Connection, is_wanted: ColumnElement[bool]
) -> Iterator[tuple[str, list[PastSeating]]]:
    query = (
        select(WRITES)
        .join(GAMES, GAMES.c.id == WRITES.c.game_id)
        .where(is_wanted, HAS_PERSONAL_DATA)
    )
    query = query.order_by(WRITES.c.game_id, WRITES.c.version).execution_options(**_IN_PARTS)
    entries = map(rows.entry_from_row, connection.execute(query))
    for game_id, its_entries in groupby(entries, lambda entry: entry.game_id):
        yield game_id, _history_of(its_entries)


def _history_of(entries: Iterable[HistoryEntry]) -> list[PastSeating]:
    entries = list(entries)
    times = (entry.at for entry in entries)
    return list(map(PastSeating, times, seatings_in(entries)))
