"""What a restore changes, so that nobody takes the restored games for the ones that they knew."""

from datetime import UTC, datetime

from sqlalchemy import Connection, func, select, update

from onedie.storage.schema.tables import GAMES
from onedie.storage.writing.deletions import advance_resync_before

# In a SQLite file's user_version. It says that the file is a backup that has not been started.
BACKUP_MARK = 1

_EPOCH = datetime(2026, 1, 1, tzinfo=UTC)
# More than the writes that a game can take.
_LEAP = 10_000


def mark_restored(connection: Connection, highest_lost: int = 0) -> None:
    """Have each game's next write leap past every version so far, and tell the streams to reset.

    The lost versions are often unknown, so the leap is to the number of seconds since 2026, which
    also passes that of any earlier restore.
    """
    now = datetime.now(UTC)
    highest = max(connection.scalar(select(func.max(GAMES.c.version))) or 0, highest_lost)
    floor = max(int((now - _EPOCH).total_seconds()), highest + _LEAP)
    connection.execute(update(GAMES).values(version_floor=floor))
    advance_resync_before(connection, now)
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("PRAGMA user_version=0")
