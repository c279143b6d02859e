"""What a board reads, all from one moment. It skips what the board has already."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, func, or_, select

from onedie.storage import rows
from onedie.storage.groups import GroupTable
from onedie.storage.rankings import Rankings, rankings_of
from onedie.storage.records import StoredGame, StoredGroup, stamp_of
from onedie.storage.selection import Selection, prepared, selected
from onedie.storage.tables import GAMES, GAMES_BY_ID

MAX_TABLES = 120

# The stored throws of a game that has had no turn are at most one code long.
_HAD_A_TURN = func.length(GAMES.c.play["throws"].as_string()) > 4


class BoardState(NamedTuple):
    """Enough to tell what has changed on a board."""

    # The id and the stamp of each table's last game, the oldest table first.
    stamps: Mapping[str, str] = {}
    # It differs after any change to the finished games.
    mark_of_finished: object = None


class BoardChanges(NamedTuple):
    """How a board differs from an earlier state."""

    group: StoredGroup
    state: BoardState
    games: list[StoredGame]
    # None if they are as they were.
    rankings: Rankings | None


def board_changes(
    connection: Connection, selection: Selection, known: BoardState
) -> BoardChanges | None:
    """None if the selection's group is gone. The connection must be a snapshot."""
    if not (groups := GroupTable(connection).among([selection.group_id or ""])):
        return None
    stamps = {id: stamp_of(version, at) for id, version, at in _last_games(connection, selection)}
    changed = [id for id in stamps if known.stamps.get(id) != stamps[id]]
    games = list(map(rows.game_from_row, connection.execute(GAMES_BY_ID, {"wanted": changed})))
    mark = _mark_of_finished(connection, selection)
    rankings = None if mark == known.mark_of_finished else rankings_of(connection, selection)
    return BoardChanges(groups[0], BoardState(stamps, mark), games, rankings)


@prepared
def _last_games(selection: Selection) -> Select[*tuple[Any, ...]]:
    """A game that was stopped before its first turn does not count. The idlest tables give way."""
    began = func.min(GAMES.c.created_at).over(partition_by=GAMES.c.series_id).label("began")
    rank = func.row_number().over(
        partition_by=GAMES.c.series_id, order_by=GAMES.c.created_at.desc()
    )
    columns = (GAMES.c.id, GAMES.c.version, GAMES.c.updated_at, GAMES.c.played_at)
    query = selected(selection, *columns, began, rank.label("place"))
    ranked = query.where(or_(GAMES.c.status != "ended", _HAD_A_TURN)).subquery()
    last = select(ranked).where(ranked.c.place == 1).order_by(ranked.c.played_at.desc())
    shown = last.limit(MAX_TABLES).subquery()
    query = select(shown.c.id, shown.c.version, shown.c.updated_at)
    return query.order_by(shown.c.began, shown.c.id)


@prepared
def _mark_of_finished(selection: Selection) -> Select[Any]:
    marks = (func.count(), func.sum(GAMES.c.version), func.max(GAMES.c.updated_at))
    return selected(selection._replace(status="finished"), *marks)
