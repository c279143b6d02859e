"""Marks in a SQLite file's header, which tell the next start what it has to do.

They are the bits of SQLite's `user_version`, so a change to them is part of its transaction.
A PostgreSQL database has no marks, and setting one there does nothing.
"""

from enum import IntFlag

from sqlalchemy import Connection


class Mark(IntFlag):
    """The marks. Released files hold these numbers, so they must not change."""

    # The file is a backup. So a start on it is a restore, even if it was put in place by hand.
    BACKUP = 1
    # Something has been deleted or erased since the file was last compacted.
    ERASED = 2


def read_marks(connection: Connection) -> Mark:
    """Return the marks that the database has."""
    if connection.dialect.name != "sqlite":
        return Mark(0)
    return Mark(connection.exec_driver_sql("PRAGMA user_version").scalar_one())


def add_mark(connection: Connection, mark: Mark) -> None:
    """Set one mark, and keep the others."""
    _write(connection, read_marks(connection) | mark)


def remove_mark(connection: Connection, mark: Mark) -> None:
    """Clear one mark, and keep the others."""
    _write(connection, read_marks(connection) & ~mark)


def marks_statement(marks: Mark) -> str:
    """Return the SQL that gives a SQLite file exactly these marks."""
    return f"PRAGMA user_version={marks.value}"


def _write(connection: Connection, marks: Mark) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(marks_statement(marks))
