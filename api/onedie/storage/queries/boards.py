"""Reads the data for a group's board, leaving out what has not changed since the last read."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, func, or_, select

from onedie.storage.queries.game_times import LAST_ACTIVE_AT, LAST_PLAYED_AT
from onedie.storage.queries.rankings import Rankings, rankings_of
from onedie.storage.queries.selection import Selection, cached_query, select_games
from onedie.storage.queries.totals import top_per_group
from onedie.storage.records import StoredGame, StoredGroup, stamp_of
from onedie.storage.schema import rows
from onedie.storage.schema.derived import lineup_key
from onedie.storage.schema.tables import GAMES, GAMES_BY_ID, THROWS_TEXT
from onedie.storage.writing.groups import GroupTable

MAX_TABLES = 120

# True for a game with more than its opening roll. Each stored throw takes four characters.
_HAD_A_TURN = func.length(THROWS_TEXT) > 4
_MAY_HAVE_CARD = or_(GAMES.c.status != "ended", _HAD_A_TURN)


class BoardState(NamedTuple):
    """What was last sent to a group's live board, so that the next read can tell what changed."""

    # Maps the id of each game on the board to its `stamp`, in the order in which they are shown.
    stamps: Mapping[str, str] = {}
    # A value that changes whenever any of the finished games does.
    finished_fingerprint: object = None


class BoardChanges(NamedTuple):
    """What a group's live board must redraw: the new or changed games, and the rankings."""

    group: StoredGroup
    state: BoardState
    games: list[StoredGame]
    # None if the rankings have not changed.
    rankings: Rankings | None
    # If the board has no cards, when the group last played a game that would have one. Else None.
    last_played_at: datetime | None


def board_changes(
    connection: Connection, selection: Selection, known: BoardState
) -> BoardChanges | None:
    """Return what has changed since `known`, or None if the group has been deleted.

    The connection must be a snapshot.
    """
    if not (groups := GroupTable(connection).among([selection.group_id or ""])):
        return None
    stamps = {
        row.id: stamp_of(row.version, row.updated_at) for row in _cards(connection, selection)
    }
    changed = [id for id in stamps if known.stamps.get(id) != stamps[id]]
    games = list(map(rows.game_from_row, connection.execute(GAMES_BY_ID, {"wanted": changed})))
    finished = _finished_fingerprint(connection, selection)
    rankings = (
        None if finished == known.finished_fingerprint else rankings_of(connection, selection)
    )
    last_played_at = None if stamps else _last_played_at(connection, selection.owner)[0][0]
    return BoardChanges(groups[0], BoardState(stamps, finished), games, rankings, last_played_at)


def _cards(connection: Connection, selection: Selection) -> list[Any]:
    """Return a row for each game that has a card, for up to MAX_TABLES of the latest such games.

    A game has a card if it is both its lineup's and its series' most recently active game. The
    rows are ordered by each lineup's first start in the period, so that a table keeps its place.
    """
    latest: dict[object, Any] = {}
    began: dict[object, datetime] = {}
    for row in _latest_by_seating(connection, selection):
        lineup = lineup_key(row.seating)
        latest.setdefault(lineup, row)
        began[lineup] = min(began.get(lineup, row.began), row.began)
    lineups = [lineup for lineup, row in latest.items() if row.place_in_series == 1][:MAX_TABLES]
    return [latest[each] for each in sorted(lineups, key=lambda x: (began[x], latest[x].id))]


@cached_query
def _latest_by_seating(selection: Selection) -> Select[*tuple[Any, ...]]:
    """Build a query for the most recently active game of each seating, the latest first.

    A row's `place_in_series` is 1 if no game of its series was active later. Its `began` is the
    start of the seating's first series in the period.
    """
    columns = [GAMES.c[name] for name in ("id", "version", "updated_at", "created_at", "seating")]
    active_at = LAST_ACTIVE_AT.label("active_at")
    games = select_games(selection, *columns, GAMES.c.series_id, active_at)
    each: Any = games.where(_MAY_HAVE_CARD).subquery()
    series = each.c.series_id
    place_in_series = func.row_number().over(partition_by=series, order_by=_latest_first(each.c))
    each = select(
        each,
        func.min(each.c.created_at).over(partition_by=series).label("series_began"),
        place_in_series.label("place_in_series"),
    ).subquery()
    began = func.min(each.c.series_began).over(partition_by=each.c.seating).label("began")
    latest = top_per_group(select(each, began), (each.c.seating,), _latest_first(each.c))
    # Read more rows than there can be cards, since a lineup can have several seatings.
    return latest.order_by(*_latest_first(latest.selected_columns)).limit(4 * MAX_TABLES)


def _latest_first(columns: Any) -> tuple[Any, ...]:
    return (columns.active_at.desc(), columns.created_at.desc())


@cached_query
def _last_played_at(selection: Selection) -> Select[Any]:
    return select_games(selection, func.max(LAST_PLAYED_AT)).where(_MAY_HAVE_CARD)


@cached_query
def _finished_fingerprint(selection: Selection) -> Select[Any]:
    marks = (func.count(), func.sum(GAMES.c.version), func.max(GAMES.c.updated_at))
    return select_games(selection._replace(status="finished"), *marks)
