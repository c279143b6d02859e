"""Records deleted games, so that apps that keep a copy can be told of them.

After a purge or a restore, changes from before the time `resync_before` may be missing. A stream
that resumes from an earlier time is therefore told to list all the games again.
"""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Select, delete, func, insert, null, select, tuple_

from onedie.storage.queries.selection import Cursor, Selection
from onedie.storage.schema.tables import DELETIONS, RESYNC_TIMES

_RESYNC_BEFORE = select(func.max(RESYNC_TIMES.c.at))


def record_deletions(connection: Connection, games: Iterable[Any]) -> None:
    """Record the deletion of those of these games that belong to an app or a group."""
    now = datetime.now(UTC)
    owned = [game for game in games if game.app or game.group_id]
    if rows := [{"id": g.id, "app": g.app, "group_id": g.group_id, "at": now} for g in owned]:
        connection.execute(insert(DELETIONS), rows)


def by_deletion(owner: Selection, after: Cursor) -> Select[*tuple[Any, ...]]:
    """Build a query for the owner's deletions after `after`, as rows of (time, id, NULL)."""
    order = (DELETIONS.c.at, DELETIONS.c.id)
    is_its = (
        DELETIONS.c.group_id == owner.group_id if owner.group_id else DELETIONS.c.app == owner.app
    )
    query = select(*order, null()).where(is_its, tuple_(*order) > after)
    return query.order_by(*order)


def prune_deletions(connection: Connection, before: datetime) -> None:
    """Delete the records of deletions that are older than `before`.

    If there were any, `resync_before` advances to the time of the newest of them.
    """
    is_old = DELETIONS.c.at < before
    if last := connection.scalar(select(func.max(DELETIONS.c.at)).where(is_old)):
        connection.execute(delete(DELETIONS).where(is_old))
        advance_resync_before(connection, last)


def read_resync_before(connection: Connection) -> datetime | None:
    """Return the time up to which the record of changes is incomplete, or None if it is whole."""
    resync_before: datetime | None = connection.scalar(_RESYNC_BEFORE)
    return resync_before


def advance_resync_before(connection: Connection, to: datetime) -> None:
    """Set `resync_before` to this time, unless it is already later."""
    if (resync_before := read_resync_before(connection)) is None or resync_before < to:
        connection.execute(delete(RESYNC_TIMES))
        connection.execute(insert(RESYNC_TIMES).values(at=to))
