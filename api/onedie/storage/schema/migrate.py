"""Runs the migrations. If several servers start together, one migrates and the others wait."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import OperationalError, ProgrammingError

from onedie.errors import CommandError
from onedie.storage.connections.database import Database, cause_of
from onedie.storage.operating.compacting import compact_if_erased, space_needed
from onedie.storage.operating.restores import mark_restored
from onedie.storage.schema.marks import Mark, add_mark, read_marks

_ADVISORY_LOCK = int.from_bytes(b"onedie")
_TIMEOUT_SECONDS = 10
# PostgreSQL's codes for a table or an index, and for a column, that exists already.
_EXISTS_ALREADY = ("42P07", "42701")
_WAITING = "Another process is upgrading or compacting the database. Waiting for it."


def migrate(database: Database, report: Callable[[str], None] = lambda _: None) -> None:
    """Make the database ready to be served. Raises CommandError if that fails.

    The tables are created or upgraded in one transaction. If another server is doing that, this
    waits for it. SQLite's files are also made private, and compacted if something was erased.
    `report` is called with progress messages.
    """
    with database.reporting_errors("open the database"):
        if database.is_sqlite:
            database.files.create_main()
        # Report each message only once, however often the upgrade is retried.
        _upgrade_when_free(database, cache(report))
    if database.is_sqlite:
        # Only now is the path known to be a database, and not a mistyped folder or other file.
        database.files.make_private()
    compact_if_erased(database, report)


def _upgrade_when_free(database: Database, report: Callable[[str], None]) -> None:
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while True:
        try:
            return _upgrade(database, report)
        except OperationalError as error:
            if advice := space_needed(database, error):
                raise CommandError(
                    f"Cannot upgrade {database}: {cause_of(error)}. {advice}It was left untouched."
                ) from None
            # Retry only if the file is locked. SQLite's busy timeout does not apply while another
            # server is switching the file to WAL mode.
            if "database is locked" not in str(error):
                raise
            if _is_write_lock_taken(database) or _awaits_upgrade(database):
                report(_WAITING)
                deadline = time.monotonic() + _TIMEOUT_SECONDS
            elif time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def _is_write_lock_taken(database: Database) -> bool:
    with suppress(OperationalError), database.write_lock():
        return False
    return True


def _awaits_upgrade(database: Database) -> bool:
    with suppress(OperationalError), database.reader.connect() as connection:
        return _revision_of(connection) is not None and not _is_current(database, connection)
    return False


def is_set_up(database: Database) -> bool:
    """Return whether the database has the tables of some release of onedie."""
    with database.reporting_errors("open the database"), database.reader.connect() as connection:
        return _revision_of(connection) is not None


def require_current(database: Database) -> None:
    """Raise CommandError unless the database exists and is set up for this release."""
    database.require_present()
    with database.reporting_errors("open the database"), database.reader.connect() as connection:
        if not _is_current(database, connection):
            raise CommandError(
                f"The database {database} is not set up for this release. Run `onedie serve` on "
                "it once. That upgrades it for good, so back it up first."
            )


def alembic_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config


def _upgrade(database: Database, report: Callable[[str], None]) -> None:
    with database.changing_schema() as connection:
        if not database.is_sqlite:
            _require_utf8(database, connection)
            connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            if not connection.scalar(select(func.pg_try_advisory_xact_lock(_ADVISORY_LOCK))):
                report(_WAITING)
                connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
        if not _is_current(database, connection):
            _run_steps(connection, report)
            if (
                database.is_sqlite
                and connection.exec_driver_sql("PRAGMA foreign_key_check").first()
            ):
                raise CommandError(
                    f"Migrating {database} would leave rows without their game, so it was left "
                    "untouched. Check it with PRAGMA foreign_key_check."
                )
        if Mark.BACKUP in read_marks(connection):
            mark_restored(connection)
    if database.is_sqlite:
        with database.reader.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")


def _run_steps(connection: Connection, report: Callable[[str], None]) -> None:
    config = alembic_config(connection)
    revision = _revision_of(connection)
    if revision is None:
        return command.upgrade(config, "head")
    steps = list(ScriptDirectory.from_config(config).iterate_revisions("head", revision))[::-1]
    games = connection.exec_driver_sql("SELECT count(*) FROM games").scalar()
    # Earlier releases did not mark the file when they erased something, so assume that they did.
    add_mark(connection, Mark.ERASED)
    for number, step in enumerate(steps, 1):
        report(f"Upgrading the database (games: {games:,}), step {number} of {len(steps)}.")
        try:
            command.upgrade(config, step.revision)
        except ProgrammingError as error:
            if getattr(error.orig, "sqlstate", None) not in _EXISTS_ALREADY:
                raise
            raise CommandError(
                f"The database is from an older release, but has tables of a newer one: "
                f"{cause_of(error)}. `pg_restore --clean` leaves such a mixture. Restore the dump "
                "into a new, empty database."
            ) from None
    return None


def _revision_of(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def _is_current(database: Database, connection: Connection) -> bool:
    scripts = ScriptDirectory.from_config(alembic_config())
    revision = _revision_of(connection)
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise CommandError(
            f"The database {database} is from a newer release of onedie (schema {revision!r}) "
            "and was left untouched. Upgrade onedie to open it."
        )
    return revision == scripts.get_current_head()


def _require_utf8(database: Database, connection: Connection) -> None:
    encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
    if encoding != "UTF8":
        raise CommandError(
            f"The database {database} is in {encoding}, and names need UTF8. Create one with "
            "`createdb -E UTF8 -T template0`, and move any games there with pg_dump."
        )
