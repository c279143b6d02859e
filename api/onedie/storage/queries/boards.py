"""Reads the data for a group's board, leaving out what has not changed since the last read."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, exists, func, or_, select, union_all

from onedie.storage.queries.rankings import Rankings, rankings_of
from onedie.storage.queries.selection import Selection, cached_query, select_games
from onedie.storage.queries.totals import top_per_group
from onedie.storage.records import StoredGame, StoredGroup, stamp_of
from onedie.storage.schema import rows
from onedie.storage.schema.derived import lineup_key
from onedie.storage.schema.tables import GAMES, GAMES_BY_ID, WRITES
from onedie.storage.writing.groups import GroupTable

MAX_TABLES = 120

# True for a game with more than its opening roll. Each stored throw takes four characters.
_HAD_A_TURN = func.length(GAMES.c.play["throws"].as_string()) > 4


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
    return BoardChanges(groups[0], BoardState(stamps, finished), games, rankings)


def _cards(connection: Connection, selection: Selection) -> list[Any]:
    """Return a row for the newest game of each set of players, for up to MAX_TABLES sets.

    The rows are ordered by the start of their series in the selected period, so that a rematch
    keeps its place on the board.
    """
    last: dict[object, Any] = {}
    for row in _last_games(connection, selection):
        last.setdefault(lineup_key(row.seating), row)
    return sorted(list(last.values())[:MAX_TABLES], key=lambda row: (row.began, row.id))


@cached_query
def _last_games(selection: Selection) -> Select[*tuple[Any, ...]]:
    """Build a query for the games that a board may show, newest first.

    It takes the newest game of each series. If several of those have the same players in the same
    seats, only the newest is kept. Games that were ended before their first turn are left out.
    """
    names = ("id", "version", "updated_at", "created_at", "series_id", "seating")
    columns = [GAMES.c[name] for name in names]
    counts = or_(GAMES.c.status != "ended", _HAD_A_TURN)
    games: Any = select_games(selection, *columns).where(counts)
    if (since := selection.played_after) is not None:
        games = union_all(games, _begun_earlier(selection, since, columns).where(counts))
    for within in ("series_id", "seating"):
        each = games.subquery()
        began = func.min(each.c.get("began", each.c.created_at)).over(partition_by=each.c[within])
        query = select(*(each.c[name] for name in names), began.label("began"))
        games = top_per_group(query, (each.c[within],), (each.c.created_at.desc(),))
    newest: Select[Any] = games.order_by(games.selected_columns.created_at.desc())
    return newest.limit(2 * MAX_TABLES)


def _begun_earlier(selection: Selection, since: Any, columns: Any) -> Select[Any]:
    """Build a query for unfinished games that began before `since`, and had a roll after it."""
    is_roll = WRITES.c.change["action"].as_string() == "roll"
    roll = exists().where(WRITES.c.game_id == GAMES.c.id, WRITES.c.at >= since, is_roll)
    if selection.played_before is not None:
        roll = roll.where(WRITES.c.at < selection.played_before)
    changed = select_games(selection.owner, *columns).where(GAMES.c.updated_at >= since)
    # This means played_at < since. It is negated so that the database uses the index on updated_at,
    # and not the one on played_at.
    is_earlier = (GAMES.c.played_at >= since).is_(False)
    return changed.where(is_earlier, GAMES.c.status != "finished", roll)


@cached_query
def _finished_fingerprint(selection: Selection) -> Select[Any]:
    marks = (func.count(), func.sum(GAMES.c.version), func.max(GAMES.c.updated_at))
    return select_games(selection._replace(status="finished"), *marks)
