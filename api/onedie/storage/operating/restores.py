"""Marks a database as restored, so that clients notice that their copies may be out of date."""

from datetime import UTC, datetime

from sqlalchemy import Connection, func, select, update

from onedie.storage.schema.tables import GAMES
from onedie.storage.writing.deletions import advance_resync_before

# A backup has this as its SQLite user_version, until a server first starts on it.
BACKUP_MARK = 1

_EPOCH = datetime(2026, 1, 1, tzinfo=UTC)
# How far to skip past the highest known version. It is more than a game's limit of writes.
_LEAP = 10_000


def mark_restored(connection: Connection, highest_lost: int = 0) -> None:
    """Make each game's next version higher than any before, and make event streams reset.

    `highest_lost` is the highest version in the replaced database, which is often unknown. So the
    next version is also at least the number of seconds since 2026, which passes any earlier
    restore.
    """
    now = datetime.now(UTC)
    highest = max(connection.scalar(select(func.max(GAMES.c.version))) or 0, highest_lost)
    floor = max(int((now - _EPOCH).total_seconds()), highest + _LEAP)
    connection.execute(update(GAMES).values(version_floor=floor))
    advance_resync_before(connection, now)
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("PRAGMA user_version=0")
