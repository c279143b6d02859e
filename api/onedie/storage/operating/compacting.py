"""Rewrites a SQLite file, so that its unused space holds nothing that has been erased.

SQLite overwrites a row when it is deleted. But if it once moved that row to another page, the old
copy may still lie in the first page's unused space. Only VACUUM removes such stray copies.
"""

import logging
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing

from sqlalchemy.exc import OperationalError

from onedie.storage.connections.database import Database, cause_of, configure_sqlite
from onedie.storage.connections.in_use import connect_alone
from onedie.storage.schema.marks import Mark, marks_statement, read_marks

_log = logging.getLogger("onedie.storage")


def compact_if_erased(database: Database, report: Callable[[str], None]) -> None:
    """Compact a SQLite database, if anything has been erased since it was last compacted.

    It does nothing while another process has the database open, since it would hold up that
    server's rolls. If it fails, it logs a warning. In both cases, the next start tries again.
    `report` is called with a message just before the work begins.
    """
    if not database.is_sqlite:
        return
    try:
        _compact_if_erased(database, report)
    except (sqlite3.Error, OperationalError) as error:
        if _code_of(error) == sqlite3.SQLITE_BUSY:
            # Another process is at work, as when two servers start together.
            return
        _log.warning(
            "Could not compact %s: %s. %sUntil a later start succeeds, the file may hold stray "
            "copies of erased names.",
            database,
            cause_of(error),
            space_needed(database, error),
        )


def space_needed(database: Database, error: Exception) -> str:
    """Return a sentence on where SQLite needs space, if the error is a full disk, and else "".

    SQLite's own message does not say which disk is full.
    """
    if _code_of(error) != sqlite3.SQLITE_FULL:
        return ""
    folder = database.files.main.parent
    size, free = database.path.stat().st_size / 1e6, shutil.disk_usage(folder).free / 1e6
    return (
        f"SQLite needs at least {size:,.1f} MB free in each of two places: in {folder}, which has "
        f"{free:,.1f} MB, and in the temporary folder, which you can choose with TMPDIR. "
    )


def _compact_if_erased(database: Database, report: Callable[[str], None]) -> None:
    # The write lock tells a server that starts meanwhile to wait.
    with database.write_lock():
        with database.reader.connect() as reader:
            marks = read_marks(reader)
        if Mark.ERASED not in marks:
            return
        # Close this process's own connections, or they would count as another user of the file.
        database.disconnect()
        if (connection := connect_alone(database.path)) is None:
            return
        with closing(connection):
            report("Compacting the database, to remove stray copies of what was erased.")
            configure_sqlite(connection)
            connection.execute("VACUUM")
            connection.execute(marks_statement(marks & ~Mark.ERASED))


def _code_of(error: Exception) -> int | None:
    return getattr(getattr(error, "orig", error), "sqlite_errorcode", None)
