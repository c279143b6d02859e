"""Marks a database as restored, so that clients notice that their copies may be out of date."""

from datetime import UTC, datetime

from sqlalchemy import Connection, func, select, update

from onedie.storage.schema.marks import Mark, remove_mark
from onedie.storage.schema.tables import GAMES
from onedie.storage.writing.deletions import advance_resync_before

_EPOCH = datetime(2026, 1, 1, tzinfo=UTC)
# After a restore, versions jump at least this far past the highest known one. That is well over a
# game's limit on writes, so that no lost version is used again.
_LEAP = 10_000


def mark_restored(connection: Connection, highest_lost: int = 0) -> None:
    """Record that the database has been restored, so that clients notice what was lost.

    Event streams are told to reset, and each game's next version is set above any that a client may
    have seen. `highest_lost` is the highest version in the replaced database, or 0 if that is not
    known. To cover that case, the next version is also at least the number of seconds since 2026.
    """
    now = datetime.now(UTC)
    highest = max(connection.scalar(select(func.max(GAMES.c.version))) or 0, highest_lost)
    floor = max(int((now - _EPOCH).total_seconds()), highest + _LEAP)
    connection.execute(update(GAMES).values(version_floor=floor))
    advance_resync_before(connection, now)
    remove_mark(connection, Mark.BACKUP)
