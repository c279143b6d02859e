"""Opens connections to SQLite or PostgreSQL, configured so that every commit is durable."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pydantic_core import from_json, to_json
from sqlalchemy import URL, Connection, Engine, QueuePool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from onedie.errors import CommandError
from onedie.storage.connections.sqlite_files import SqliteFiles, refuse_stale_wal

READERS = 4
# The number of threads for listing games. Statistics have another pool of the same size.
SEARCHERS = 2
LOCK_WAIT_SECONDS = 3
# How long to wait for a database that does not answer.
TIMEOUT_SECONDS = 10
SNAPSHOT_SECONDS = 60
_LARGEST_IDLE_WAL = 16 * 1024 * 1024
_MIGRATION_CACHE_KIB = 256 * 1024

_URL_HELP = "use sqlite:///path/to/file.db or postgresql://user:password@host/database"


class Database:
    """The connection pools for one database.

    Raises CommandError if the URL is invalid, or names a backup that has a stale -wal file.
    """

    def __init__(self, url: str, setting: str = "ONEDIE_DATABASE_URL") -> None:
        self.url = _parse(url, setting)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.files = SqliteFiles(self.path)
        if self.is_sqlite:
            refuse_stale_wal(self.files.main)
        self._writer = self._engine(pool_size=1)
        # Connections default to autocommit. A read that needs a transaction begins its own.
        self.reader = self._engine(pool_size=READERS + 2 * SEARCHERS, isolation_level="AUTOCOMMIT")
        self._bounded_reader = self.reader.execution_options(isolation_level="READ COMMITTED")
        event.listen(self._writer, "begin", self._begin_writing)
        self._lock = _lock_engine(self.files) if self.is_sqlite else None

    @property
    def path(self) -> Path:
        return Path(self.url.database or "")

    def __str__(self) -> str:
        if self.is_sqlite:
            return str(self.path)
        # Drop the URL's query, since it may hold a password.
        return self.url.set(drivername="postgresql", query={}).render_as_string()

    def require_present(self) -> None:
        """Raise CommandError if the SQLite file is missing, since connecting would create it."""
        if self.is_sqlite and not self.path.is_file():
            raise CommandError(f"There is no database at {self}. Check ONEDIE_DATABASE_URL.")

    def checkpoint_wal(self, timeout: float = 0) -> bool:
        """Checkpoint and truncate SQLite's write-ahead log, which may still hold erased values.

        Returns False if a reader is still using the log after `timeout` seconds. Each attempt
        blocks all writes, so it is kept short and repeated.
        """
        if not self.is_sqlite:
            return True
        deadline = time.monotonic() + timeout
        while not self._try_checkpoint():
            if time.monotonic() > deadline:
                return False
            time.sleep(0.25)
        return True

    def disconnect(self) -> None:
        """Close the idle connections to the database. The next use opens new ones."""
        self.reader.dispose()
        self._writer.dispose()

    def close(self) -> None:
        self.disconnect()
        if self._lock:
            self._lock.dispose()

    @contextmanager
    def write_lock(self) -> Iterator[None]:
        """Keep onedie's other processes from writing to SQLite, and from checkpointing it.

        SQLite's own lock covers a write, but not the checkpoint that can follow its commit. In
        SQLite 3.7.0 to 3.51.2, a commit by another connection at that moment can be lost
        (https://sqlite.org/wal.html#walresetbug). So every write and checkpoint holds this lock.

        Raises OperationalError if it is not free within LOCK_WAIT_SECONDS. On PostgreSQL it does
        nothing.
        """
        if self._lock is None:
            yield
            return
        with self._lock.connect() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Yield a connection in a transaction, which is committed unless the block raises."""
        with self.write_lock(), self._writer.begin() as connection:
            yield connection

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Yield a connection for a request's reads. Its statements time out on PostgreSQL."""
        with (self.reader if self.is_sqlite else self._bounded_reader).connect() as connection:
            if not self.is_sqlite:
                _configure_read(connection, TIMEOUT_SECONDS)
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Yield a connection whose statements all see the database as it was at one moment."""
        if self.is_sqlite:
            with self.reader.connect() as connection:
                connection.exec_driver_sql("BEGIN")
                try:
                    yield connection
                finally:
                    connection.exec_driver_sql("ROLLBACK")
        else:
            with self.reader.connect() as connection:
                connection.execution_options(isolation_level="REPEATABLE READ")
                _configure_read(connection, SNAPSHOT_SECONDS)
                yield connection

    @contextmanager
    def changing_schema(self) -> Iterator[Connection]:
        """Yield a connection in a transaction for migrations, with SQLite's foreign keys off.

        SQLite alters a table by copying it and dropping the old one. With foreign keys on, that
        drop would delete every row that refers to the table.
        """
        with self.write_lock(), self._writer.connect() as connection:
            if not self.is_sqlite:
                with connection.begin():
                    yield connection
                return
            # SQLite ignores this pragma inside a transaction, so set it first. The connection is
            # detached below, so that it never returns to the pool with foreign keys off.
            connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
            # Use a large cache, since a migration reads the games in a different order than on
            # disk.
            connection.connection.cursor().execute(f"PRAGMA cache_size=-{_MIGRATION_CACHE_KIB}")
            connection.detach()
            with connection.begin():
                yield connection

    @contextmanager
    def reporting_errors(self, doing: str) -> Iterator[None]:
        """Turn a database or file error into CommandError("Cannot <doing> <database>: <cause>")."""
        try:
            yield
        except (DBAPIError, OSError, sqlite3.Error) as error:
            raise CommandError(f"Cannot {doing} {self}: {cause_of(error)}.") from None

    def _try_checkpoint(self) -> bool:
        with self.write_lock(), closing(self._writer.raw_connection()) as connection:
            sqlite: Any = connection.driver_connection
            sqlite.execute("PRAGMA busy_timeout=50")
            try:
                is_busy = sqlite.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]
            finally:
                sqlite.execute(f"PRAGMA busy_timeout={LOCK_WAIT_SECONDS * 1000}")
        return not is_busy

    def _engine(self, **options: Any) -> Engine:
        connect_args: dict[str, Any]
        if self.is_sqlite:
            connect_args = {"timeout": LOCK_WAIT_SECONDS, "isolation_level": None}
        else:
            timeout = {"connect_timeout": 3, "tcp_user_timeout": 10_000, "keepalives_idle": 10}
            connect_args = {name: v for name, v in timeout.items() if name not in self.url.query}
            # Prepared statements would fail behind a transaction pooler.
            connect_args["prepare_threshold"] = None
            connect_args["client_encoding"] = "utf8"
            connect_args["fallback_application_name"] = "onedie"
            options = {"pool_pre_ping": True, "isolation_level": "READ COMMITTED", **options}
        engine = create_engine(
            self.url,
            connect_args=connect_args,
            hide_parameters=True,
            json_serializer=lambda value: to_json(value).decode(),
            json_deserializer=from_json,
            **options,
        )
        if self.is_sqlite:
            event.listen(engine, "connect", lambda connection, _: configure_sqlite(connection))
        return engine

    def _begin_writing(self, connection: Connection) -> None:
        if self.is_sqlite:
            # Take the write lock before reading, so that nothing read can change before the commit.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            # Limit the wait for locks, and make commits durable even if PostgreSQL is set up
            # otherwise. The idle timeout frees the locks of a process that froze or lost its
            # network.
            connection.exec_driver_sql(
                f"SELECT set_config('lock_timeout', '{LOCK_WAIT_SECONDS}s', true),"
                " set_config('idle_in_transaction_session_timeout', '30s', true),"
                " CASE current_setting('synchronous_commit') WHEN 'off'"
                " THEN set_config('synchronous_commit', 'on', true) END"
            )


def cause_of(error: BaseException) -> str:
    """Return the first line of the driver's error message, without the SQL statement."""
    cause = getattr(error, "orig", None) or getattr(error, "strerror", None) or error
    return " ".join(str(cause).partition("\n")[0].split()).rstrip(".")


def _lock_engine(files: SqliteFiles) -> Engine:
    """Return an engine for the lock file, which it opens as a database that stays empty.

    A transaction on it is a lock that works on every system, and that ends with its process.
    """

    def connect() -> sqlite3.Connection:
        files.create_lock()
        connection = sqlite3.connect(
            files.lock, LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        # Keep the journal in memory, so that locking creates no file.
        connection.execute("PRAGMA journal_mode=MEMORY")
        return connection

    return create_engine("sqlite://", creator=connect, poolclass=QueuePool, pool_size=1)


def _configure_read(connection: Connection, seconds: int) -> None:
    # Set these for the transaction only, since a connection pooler may share the session. JIT is
    # off because compiling a large board's query can take PostgreSQL as long as running it.
    connection.exec_driver_sql(
        f"SELECT set_config('lock_timeout', '{LOCK_WAIT_SECONDS}s', true),"
        f" set_config('statement_timeout', '{seconds}s', true), set_config('jit', 'off', true)"
    )


def configure_sqlite(connection: sqlite3.Connection) -> None:
    """Make a new SQLite connection commit durably, and leave no deleted values behind."""
    connection.execute("PRAGMA synchronous=FULL")
    # On macOS, a plain fsync leaves the data in the drive's cache.
    connection.execute("PRAGMA fullfsync=ON")
    connection.execute("PRAGMA foreign_keys=ON")
    # Overwrite deleted values with zeros. Not every build of SQLite does that by default.
    connection.execute("PRAGMA secure_delete=ON")
    connection.execute(f"PRAGMA journal_size_limit={_LARGEST_IDLE_WAL}")


def _parse(text: str, setting: str) -> URL:
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise CommandError(f"{setting} is not a database URL: {_URL_HELP}.") from None
    if url.drivername == "sqlite":
        if url.database in (None, "", ":memory:") or url.host or url.query:
            raise CommandError(f"{setting} must name a file, without options: {_URL_HELP}.")
        return url.set(database=str(_sqlite_path(text.strip().partition(":///")[2])))
    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        if find_spec("psycopg") is None:
            raise CommandError(
                'PostgreSQL needs the extra "postgres": in the checkout, run '
                'pip install ".[postgres]".'
            )
        return url.set(drivername="postgresql+psycopg")
    raise CommandError(f"{setting} names {url.drivername}, which is not supported: {_URL_HELP}.")


def _sqlite_path(written: str) -> Path:
    """Return the path in a SQLite URL, where `a%20b` normally means `a b`.

    People often paste a path in without encoding it. So the text is taken literally if a folder or
    file with that literal name exists, and the decoded file does not.
    """
    literal, decoded = (Path(p).expanduser().absolute() for p in (written, unquote(written)))
    is_literal = any(
        part.exists() and unquote(part.name) != part.name for part in (literal, *literal.parents)
    )
    return literal if is_literal and not decoded.exists() else decoded
