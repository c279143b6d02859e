"""Copying a whole database: to a backup, back from one, or to another database."""

import os
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any
from urllib.parse import quote

from sqlalchemy import func, insert, select

from onedie.errors import CommandError
from onedie.storage.connections.database import Database
from onedie.storage.operating.restores import BACKUP_MARK, mark_restored
from onedie.storage.schema.migrate import is_set_up, migrate, require_current
from onedie.storage.schema.tables import GAMES, GROUPS, METADATA

_ROWS_A_STATEMENT = 1000


def back_up(database: Database, target: Path) -> None:
    """Copy a SQLite database, even in use, to a new file. Raises CommandError otherwise."""
    if not database.is_sqlite:
        raise CommandError("This backs up SQLite only. For PostgreSQL, use pg_dump.")
    database.require_present()
    if os.path.lexists(target):
        raise CommandError(f"{target} exists already and was left as it is. Choose a new name.")
    # Written beside the target and then renamed, so that half a backup never bears its name. The
    # folder is in plain view, in case a power cut leaves it behind.
    with (
        database.reporting_errors(f"write {target} from"),
        TemporaryDirectory(prefix="onedie-partial-", dir=target.absolute().parent) as folder,
        database.reader.connect() as connection,
    ):
        partial = Path(folder, "backup")
        # Python sees a stop signal only while Python code runs.
        sqlite: Any = connection.connection.driver_connection
        sqlite.set_progress_handler(lambda: 0, 10_000)
        connection.exec_driver_sql("VACUUM INTO ?", (str(partial),))
        with closing(sqlite3.connect(partial)) as copy:
            copy.execute(f"PRAGMA user_version={BACKUP_MARK}")
        _put_in_place(partial, target)


def restore(database: Database, backup: Path | None) -> Path | None:
    """Put a SQLite backup in the database's place, or with None mark it as restored by other means.

    This gives the folder that the old files were moved to, if there were any. It raises
    CommandError, and changes nothing, if a server has the database open or the backup is no good.
    """
    if backup and not database.is_sqlite:
        raise CommandError("For PostgreSQL, use pg_restore, and then run this with no file.")
    database.require_unused()
    if backup is None:
        _mark(database, 0)
        return None
    place = database.path
    with database.reporting_errors(f"restore {backup} to"):
        place.parent.mkdir(0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="onedie-partial-", dir=place.parent) as folder:
            partial = Path(folder, place.name)
            _read_backup(backup, partial)
            with closing(Database(f"sqlite:///{quote(str(partial))}")) as restored:
                _mark(restored, _highest_version(place))
            aside = _move_aside(place)
            _put_in_place(partial, place)
    return aside


def _read_backup(backup: Path, target: Path) -> None:
    """Copy the backup through SQLite, so that the copy has what stands in a -wal file beside it."""
    backup.open("rb").close()
    with closing(sqlite3.connect(f"{backup.absolute().as_uri()}?mode=ro", uri=True)) as source:
        source.execute("VACUUM INTO ?", (str(target),))


def _mark(database: Database, highest_lost: int) -> None:
    database.require_present()
    if not is_set_up(database):
        raise CommandError("That is no database of onedie's, so nothing was changed.")
    migrate(database)
    with database.reporting_errors("restore"), database.writer.begin() as connection:
        mark_restored(connection, highest_lost)


def _highest_version(path: Path) -> int:
    """The highest version in a database that is about to be replaced, or 0 if it cannot be read."""
    uri = f"{path.as_uri()}?mode=rw"
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as old:
        return old.execute("SELECT max(version) FROM games").fetchone()[0] or 0
    return 0


def _move_aside(place: Path) -> Path | None:
    files = [place.with_name(place.name + end) for end in ("-wal", "-shm", "-journal", "")]
    if not (found := list(filter(Path.exists, files))):
        return None
    folder = Path(mkdtemp(prefix=f"before-restore-{datetime.now():%Y-%m-%d}-", dir=place.parent))
    for file in found:
        file.rename(folder / file.name)
    return folder


def _put_in_place(partial: Path, target: Path) -> None:
    partial.chmod(0o600)
    with partial.open("r+b") as written:
        os.fsync(written.fileno())
    partial.rename(target)


def copy_games(source: Database, target: Database) -> int:
    """Copy everything to an empty database, or nothing, and give the number of games.

    The source is locked throughout, which keeps the copy consistent.
    """
    require_current(source)
    if source.url == target.url:
        raise CommandError("The target is the database itself. Give another.")
    migrate(target)
    count = select(func.count()).select_from(GAMES)
    with (
        target.reporting_errors(f"copy {source} to"),
        source.writer.begin() as reading,
        target.writer.begin() as writing,
    ):
        if writing.scalar(count) or writing.scalar(select(func.count()).select_from(GROUPS)):
            raise CommandError(
                f"{target} has games already, or groups, and was left as it is. Give an empty one."
            )
        if not source.is_sqlite:
            # In the order of every writer's locks.
            reading.exec_driver_sql("LOCK TABLE series, groups, games IN EXCLUSIVE MODE")
        for table in METADATA.sorted_tables:
            rows = reading.execute(select(table).execution_options(yield_per=_ROWS_A_STATEMENT))
            for some in rows.mappings().partitions():
                writing.execute(insert(table), [dict(row) for row in some])
        return writing.scalar(count) or 0
