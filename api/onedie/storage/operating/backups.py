"""Backs up a database, restores a backup, and copies all games to another database."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sqlalchemy import func, insert, select

from onedie.errors import CommandError
from onedie.storage.connections.database import Database
from onedie.storage.connections.in_use import require_unused
from onedie.storage.connections.sqlite_files import refuse_stale_wal, sqlite_uri
from onedie.storage.operating.replacing import folder_for_partial, replace_database, write_to_disk
from onedie.storage.operating.restores import mark_restored
from onedie.storage.schema.marks import Mark, marks_statement
from onedie.storage.schema.migrate import is_set_up, migrate, require_current
from onedie.storage.schema.tables import GAMES, GROUPS, METADATA

_ROWS_A_STATEMENT = 1000


def back_up(database: Database, target: Path) -> None:
    """Copy a SQLite database to a new file. It is safe while a server is running.

    Raises CommandError for PostgreSQL, or if the file exists or cannot be written.
    """
    if not database.is_sqlite:
        raise CommandError("This backs up SQLite only. For PostgreSQL, use pg_dump.")
    database.require_present()
    if os.path.lexists(target):
        raise CommandError(f"{target} exists already and was left as it is. Choose a new name.")
    # Write to a temporary folder and then rename, so that a partial backup never has the target's
    # name.
    with (
        database.reporting_errors(f"write {target} from"),
        folder_for_partial(target) as folder,
        database.reader.connect() as connection,
    ):
        partial = Path(folder, "backup")
        # Python handles a signal only while Python code runs. This empty callback lets Ctrl+C
        # interrupt the long VACUUM.
        sqlite: Any = connection.connection.driver_connection
        sqlite.set_progress_handler(lambda: 0, 10_000)
        connection.exec_driver_sql("VACUUM INTO ?", (str(partial),))
        with closing(sqlite3.connect(partial)) as copy:
            copy.execute(marks_statement(Mark.BACKUP))
        partial.chmod(0o600)
        write_to_disk(partial)
        partial.rename(target)


def restore(database: Database, backup: Path | None) -> Path | None:
    """Replace the SQLite database with a backup, and mark the database as restored.

    If `backup` is None, it only marks the database, as is needed after pg_restore. Returns the
    folder with a copy of the old files, or None if there was no database to replace.

    Raises CommandError, and changes nothing, if a server has the database open, if the backup is
    invalid, or if a backup is given for PostgreSQL.
    """
    if backup and not database.is_sqlite:
        raise CommandError("For PostgreSQL, use pg_restore, and then run this with no file.")
    require_unused(database)
    if backup is None:
        _mark(database, str(database), 0)
        return None
    place = database.files.main
    with database.reporting_errors(f"restore {backup} to"):
        place.parent.mkdir(0o700, parents=True, exist_ok=True)
        with folder_for_partial(place) as folder:
            partial = Path(folder, place.name)
            _read_backup(backup, partial)
            with closing(Database(f"sqlite:///{quote(str(partial))}")) as restored:
                _mark(restored, str(backup), _highest_version(place))
            return replace_database(database, partial)


def _read_backup(backup: Path, target: Path) -> None:
    """Copy the backup to `target`, including any commits that are still in its -wal file.

    Raises CommandError if it is damaged.
    """
    backup.open("rb").close()
    refuse_stale_wal(backup)
    with closing(sqlite3.connect(sqlite_uri(backup.absolute(), "ro"), uri=True)) as source:
        if _is_damaged(source, backup.stat().st_size):
            raise CommandError(f"{backup} is damaged or incomplete, so nothing was changed.")
        source.execute("VACUUM INTO ?", (str(target),))


def _is_damaged(database: sqlite3.Connection, file_size: int) -> bool:
    try:
        if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            return True
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_CORRUPT:
            raise
        return True
    # SQLite does not notice a file that is cut off within its last page. It reads zeros there.
    return bool(file_size % database.execute("PRAGMA page_size").fetchone()[0])


def _mark(database: Database, name: str, highest_lost: int) -> None:
    """Run the migrations, and mark the database as restored.

    `name` is what an error calls it. `highest_lost` is the highest game version in the database
    that was replaced, or 0 if unknown.
    """
    database.require_present()
    if not is_set_up(database):
        raise CommandError(f"{name} is not a onedie database, so nothing was changed.")
    migrate(database)
    with database.reporting_errors("restore"), database.writing() as connection:
        mark_restored(connection, highest_lost)


def _highest_version(path: Path) -> int:
    """Return the highest version that a game at `path` may have had, or 0 if it cannot be read."""
    highest = 0
    uri = sqlite_uri(path, "rw")
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as old:
        # `version_floor` is above any version that an earlier restore discarded. A database from
        # before 2.0.0 lacks that column, which ends the loop.
        for column in ("version", "version_floor"):
            found = old.execute(f"SELECT max({column}) FROM games").fetchone()[0]
            highest = max(highest, found or 0)
    return highest


def copy_games(source: Database, target: Database) -> int:
    """Copy all the data to an empty database in one transaction. Returns the number of games.

    The source is locked throughout, so that the copy is consistent. Raises CommandError if the
    target is not empty.
    """
    require_current(source)
    if source.url == target.url:
        raise CommandError("The target is the database itself. Give another.")
    migrate(target)
    count = select(func.count()).select_from(GAMES)
    with (
        target.reporting_errors(f"copy {source} to"),
        source.writing() as reading,
        target.writing() as writing,
    ):
        if writing.scalar(count) or writing.scalar(select(func.count()).select_from(GROUPS)):
            raise CommandError(
                f"{target} already has games or groups, and was left as it is. Give an empty one."
            )
        if not source.is_sqlite:
            # Lock the tables in the same order as every writer does, to avoid a deadlock.
            reading.exec_driver_sql("LOCK TABLE series, groups, games IN EXCLUSIVE MODE")
        for table in METADATA.sorted_tables:
            rows = reading.execute(select(table).execution_options(yield_per=_ROWS_A_STATEMENT))
            for some in rows.mappings().partitions():
                writing.execute(insert(table), [dict(row) for row in some])
        return writing.scalar(count) or 0
