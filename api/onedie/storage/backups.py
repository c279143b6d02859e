"""Copying a whole database: to a backup, back from one, or to another database."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import func, insert, select

from onedie.errors import CommandError
from onedie.storage.database import Database
from onedie.storage.migrate import migrate, require_current
from onedie.storage.tables import GAMES, GROUPS, METADATA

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
        database.explaining(f"write {target} from"),
        TemporaryDirectory(prefix="onedie-partial-", dir=target.absolute().parent) as folder,
        database.reader.connect() as connection,
    ):
        partial = Path(folder, "backup")
        # Python sees a stop signal only while Python code runs.
        sqlite: Any = connection.connection.driver_connection
        sqlite.set_progress_handler(lambda: 0, 10_000)
        connection.exec_driver_sql("VACUUM INTO ?", (str(partial),))
        with partial.open("r+b") as written:
            os.fsync(written.fileno())
        partial.rename(target)


def copy_games(source: Database, target: Database) -> int:
    """All or nothing. The source's lock is held throughout, which keeps the copy consistent."""
    require_current(source)
    if source.url == target.url:
        raise CommandError("The target is the database itself. Give another.")
    migrate(target)
    count = select(func.count()).select_from(GAMES)
    with (
        target.explaining(f"copy {source} to"),
        source.writer.begin() as reading,
        target.writer.begin() as writing,
    ):
        if writing.scalar(count) or writing.scalar(select(func.count()).select_from(GROUPS)):
            raise CommandError(
                f"{target} has games already, or groups, and was left as it is. Give an empty one."
            )
        if not source.is_sqlite:
            reading.exec_driver_sql("LOCK TABLE games, groups, series IN EXCLUSIVE MODE")
        for table in METADATA.sorted_tables:
            rows = reading.execute(select(table).execution_options(yield_per=_ROWS_A_STATEMENT))
            for some in rows.mappings().partitions():
                writing.execute(insert(table), [dict(row) for row in some])
        return writing.scalar(count) or 0
