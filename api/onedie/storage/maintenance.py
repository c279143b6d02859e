"""What an operator does to a whole database: search it, back it up, purge it, or copy it."""

import os
import time
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, delete, exists, func, insert, select

from onedie.errors import CommandError
from onedie.rules.names import loose_likeness
from onedie.storage.chains import close_chains
from onedie.storage.database import Database
from onedie.storage.deletions import forget_deletions, record_deletions
from onedie.storage.migrate import migrate, require_current
from onedie.storage.records import StoredGroup
from onedie.storage.rows import seating_from
from onedie.storage.tables import GAMES, GROUPS, METADATA, SERIES, WRITES

# Small enough that a running server's writes wait only briefly for each.
_WRITES_A_TRANSACTION = 4000
_LEAST_PAUSE_SECONDS = 0.11
_ROWS_A_STATEMENT = 1000


class Idle(NamedTuple):
    finished: int
    unfinished: int
    groups: int


def newest_games(database: Database, name: str, group_id: str | None, limit: int) -> list[str]:
    """The ids of the newest games, of this group if given, in which a name holds `name`."""
    query = select(GAMES.c.id, GAMES.c.seating).order_by(GAMES.c.created_at.desc())
    query = query.where(GAMES.c.group_id == group_id) if group_id else query
    part = loose_likeness(name)
    with (
        database.explaining("read"),
        database.snapshot() as connection,
        connection.execute(query.execution_options(yield_per=_ROWS_A_STATEMENT)) as found,
    ):
        # Neither database knows the case of every letter.
        matching = (
            id
            for id, seating in found
            if any(part in loose_likeness(person.name) for person in seating_from(seating))
        )
        return list(islice(matching, limit))


def newest_groups(database: Database) -> list[tuple[StoredGroup, int]]:
    """Every group, with how many games it has."""
    games = select(func.count()).where(GAMES.c.group_id == GROUPS.c.id).scalar_subquery()
    query = select(*(GROUPS.c[name] for name in StoredGroup._fields), games)
    with database.explaining("read"), database.reader.connect() as connection:
        found = connection.execute(query.order_by(GROUPS.c.created_at.desc()))
        return [(StoredGroup(*row[:-1]), row[-1]) for row in found]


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


def count_idle(database: Database, since: datetime) -> Idle:
    """How many games were last written before `since`, and how many groups have no later write."""
    require_current(database)
    query = select(GAMES.c.status, func.count()).where(GAMES.c.updated_at < since)
    with database.explaining("read"), database.reader.connect() as connection:
        counts = dict(connection.execute(query.group_by(GAMES.c.status)).all())
        groups = connection.scalar(select(func.count()).where(_is_idle_group(since)))
    finished = counts.pop("finished", 0)
    return Idle(finished, sum(counts.values()), groups or 0)


def delete_idle_groups(database: Database, since: datetime) -> int:
    """Delete the groups in which nothing has been written since `since`. Gives how many."""
    with database.explaining("purge"), database.writer.begin() as connection:
        return connection.execute(delete(GROUPS).where(_is_idle_group(since))).rowcount


def _is_idle_group(since: datetime) -> ColumnElement[bool]:
    is_in_use = exists().where(GAMES.c.group_id == GROUPS.c.id, GAMES.c.updated_at >= since)
    return (GROUPS.c.updated_at < since) & ~is_in_use


def delete_idle(database: Database, since: datetime) -> int:
    """Delete the games last written before `since`, a few at a time. Gives how many.

    The record of the games that were deleted before `since` goes too.
    """
    require_current(database)
    is_idle, deleted = GAMES.c.updated_at < since, 0
    writes = select(func.count()).where(WRITES.c.game_id == GAMES.c.id).scalar_subquery()
    query = select(GAMES.c.id, writes).where(is_idle).order_by(GAMES.c.id)
    columns = (GAMES.c.id, GAMES.c.app, GAMES.c.group_id, GAMES.c.series_id)
    with database.explaining("purge"):
        with database.writer.begin() as connection:
            forget_deletions(connection, since)
        with database.reader.connect() as connection:
            sizes = dict(connection.execute(query).all())
        for ids in _in_small_batches(sizes):
            started = time.monotonic()
            with database.writer.begin() as connection:
                # Asked again, since someone may have taken a game up in the meantime.
                statement = delete(GAMES).where(GAMES.c.id.in_(ids), is_idle)
                gone = connection.execute(statement.returning(*columns)).all()
                deleted, series_ids = deleted + len(gone), {game.series_id for game in gone}
                record_deletions(connection, gone)
                close_chains(connection, series_ids, GAMES.c.version_floor)
                is_in_use = exists().where(GAMES.c.series_id == SERIES.c.id)
                connection.execute(delete(SERIES).where(SERIES.c.id.in_(series_ids), ~is_in_use))
            # SQLite's lock has no queue, and a server that waits for it looks ten times a second.
            time.sleep(max(_LEAST_PAUSE_SECONDS, time.monotonic() - started))
    return deleted


def _in_small_batches(sizes: dict[str, int]) -> Iterator[list[str]]:
    """The work of deleting a game grows with its number of writes, which `sizes` gives."""
    ids: list[str] = []
    writes = 0
    for id, size in sizes.items():
        if ids and writes + size > _WRITES_A_TRANSACTION:
            yield ids
            ids, writes = [], 0
        ids.append(id)
        writes += size
    if ids:
        yield ids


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
