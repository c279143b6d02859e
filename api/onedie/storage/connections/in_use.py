"""Finds out whether a server is using the database.

On SQLite, the file's locks show that. On PostgreSQL, the list of connections does not: a pooler
keeps its connections after a server has stopped, and closes them while one is idle. So each server
has a heartbeat, in which it takes an advisory lock for a moment. To look for a server, hold that
lock and see whether anyone waits for it.
"""

import sqlite3
import threading
import time
from contextlib import suppress
from pathlib import Path

from sqlalchemy import func, select, text

from onedie.errors import CommandError
from onedie.storage.connections.database import Database
from onedie.storage.connections.outages import OUTAGES

_HEARTBEAT_LOCK = int.from_bytes(b"beat")
_HEARTBEAT_SECONDS = 1
_LISTEN_SECONDS = 3 * _HEARTBEAT_SECONDS
_IS_AWAITED = text("""SELECT count(*) > 0 FROM pg_locks WHERE locktype = 'advisory'
    AND NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))""")


def require_unused(database: Database) -> None:
    """Raise CommandError if a server is using the database. On PostgreSQL this takes 3 seconds."""
    with database.reporting_errors("open the database"):
        is_used = _is_open_elsewhere(database) if database.is_sqlite else _has_heartbeat(database)
    if is_used:
        raise CommandError(
            f"A server has {database} open, so it was left as it is. Stop the server."
        )


def connect_alone(path: Path) -> sqlite3.Connection | None:
    """Return a connection that locks all others out of a SQLite file until it is closed.

    Returns None if another connection has the file open, also one of this process. Raises
    sqlite3.DatabaseError if the file is damaged.
    """
    connection = sqlite3.connect(path, timeout=0.5, isolation_level=None)
    try:
        connection.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.DatabaseError as error:
        connection.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return None
        raise
    return connection


class Heartbeat:
    """Shows `require_unused` that this server is running, from `start` until `stop`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._is_stopped = threading.Event()

    def start(self) -> None:
        if not self._database.is_sqlite:
            threading.Thread(target=self._beat, name="onedie-heartbeat", daemon=True).start()

    def stop(self) -> None:
        self._is_stopped.set()

    def _beat(self) -> None:
        while not self._is_stopped.wait(_HEARTBEAT_SECONDS):
            with suppress(*OUTAGES), self._database.reader.connect() as connection:
                connection.execute(select(func.pg_advisory_xact_lock_shared(_HEARTBEAT_LOCK)))


def _is_open_elsewhere(database: Database) -> bool:
    if database.path.exists():
        # A damaged file counts as unused, so that `onedie restore` can replace it.
        with suppress(sqlite3.DatabaseError):
            if (connection := connect_alone(database.path)) is None:
                return True
            connection.close()
    return False


def _has_heartbeat(database: Database) -> bool:
    with database.writing() as connection:
        connection.execute(select(func.pg_advisory_xact_lock(_HEARTBEAT_LOCK)))
        deadline = time.monotonic() + _LISTEN_SECONDS
        while time.monotonic() < deadline:
            if connection.scalar(_IS_AWAITED):
                return True
            time.sleep(0.05)
    return False
