"""Deletes the games and groups that have not been written to for a while."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, exists, func, select

from onedie.storage.connections.database import SNAPSHOT_SECONDS, Database
from onedie.storage.schema.marks import Mark, add_mark
from onedie.storage.schema.migrate import require_current
from onedie.storage.schema.tables import GAMES, GROUPS, SERIES, WRITES
from onedie.storage.writing.deletions import (
    advance_resync_before,
    prune_deletions,
    record_deletions,
)
from onedie.storage.writing.locks import lock_series
from onedie.storage.writing.rematch_links import relink_rematches

# Keep each transaction small, so that a running server's writes wait only briefly.
_WRITES_A_TRANSACTION = 4000
_MIN_PAUSE_SECONDS = 0.11


class Idle(NamedTuple):
    finished: int
    unfinished: int
    groups: int


def count_idle(database: Database, since: datetime) -> Idle:
    """Count the games and groups that a purge would delete: those with no write after `since`."""
    require_current(database)
    query = select(GAMES.c.status, func.count()).where(GAMES.c.updated_at < since)
    with database.reporting_errors("read"), database.reader.connect() as connection:
        counts = dict(connection.execute(query.group_by(GAMES.c.status)).all())
        groups = connection.scalar(select(func.count()).where(_is_idle_group(since)))
    finished = counts.pop("finished", 0)
    return Idle(finished, sum(counts.values()), groups or 0)


def delete_idle_groups(database: Database, since: datetime) -> int:
    """Delete the groups in which nothing has been written since `since`. Returns how many."""
    # Lock the groups in order of id, as a server does, to avoid a deadlock.
    idle = select(GROUPS.c.id).where(_is_idle_group(since)).order_by(GROUPS.c.id).with_for_update()
    with database.reporting_errors("purge"):
        with database.writing() as connection:
            deleted = connection.execute(delete(GROUPS).where(GROUPS.c.id.in_(idle))).rowcount
            if deleted:
                add_mark(connection, Mark.ERASED)
        database.checkpoint_wal(timeout=SNAPSHOT_SECONDS)
    return deleted


def _is_idle_group(since: datetime) -> ColumnElement[bool]:
    is_in_use = exists().where(GAMES.c.group_id == GROUPS.c.id, GAMES.c.updated_at >= since)
    return (GROUPS.c.updated_at < since) & ~is_in_use


def delete_idle(database: Database, since: datetime) -> int:
    """Delete the games that were last written before `since`, a few at a time. Returns how many.

    It also deletes the records of deletions before `since`.
    """
    require_current(database)
    is_idle = GAMES.c.updated_at < since
    deleted = 0
    writes = select(func.count()).where(WRITES.c.game_id == GAMES.c.id).scalar_subquery()
    # Delete the oldest first, so that a game seldom outlives its rematch and needs a new link.
    query = select(GAMES.c.id, writes).where(is_idle).order_by(GAMES.c.created_at, GAMES.c.id)
    still_idle = select(GAMES.c.id, GAMES.c.app, GAMES.c.group_id, GAMES.c.series_id).where(is_idle)
    with database.reporting_errors("purge"):
        with database.writing() as connection:
            prune_deletions(connection, since)
        with database.reader.connect() as connection:
            sizes = dict(connection.execute(query).all())
        for ids in _in_small_batches(sizes):
            started = time.monotonic()
            with database.writing() as connection:
                lock_series(connection, ids)
                # Check again that each game is idle, since someone may have played it meanwhile.
                gone = connection.execute(still_idle.where(GAMES.c.id.in_(ids))).all()
                # Select and then delete, since RETURNING needs SQLite 3.35.
                connection.execute(delete(GAMES).where(GAMES.c.id.in_([game.id for game in gone])))
                add_mark(connection, Mark.ERASED)
                deleted += len(gone)
                series_ids = {game.series_id for game in gone}
                record_deletions(connection, gone)
                if relink_rematches(connection, series_ids, GAMES.c.version_floor):
                    # Streams find changes by `updated_at`, which a relinked game keeps. So tell
                    # their readers to list the games again.
                    advance_resync_before(connection, datetime.now(UTC))
                is_in_use = exists().where(GAMES.c.series_id == SERIES.c.id)
                connection.execute(delete(SERIES).where(SERIES.c.id.in_(series_ids), ~is_in_use))
            database.checkpoint_wal()
            # Pause so that a running server can write. SQLite's lock has no queue, and a waiting
            # server tries it only ten times a second.
            time.sleep(max(_MIN_PAUSE_SECONDS, time.monotonic() - started))
    return deleted


def _in_small_batches(sizes: dict[str, int]) -> Iterator[list[str]]:
    """Split game ids into lists that are small enough to delete in one short transaction.

    `sizes` maps each game's id to the number of entries in its history.
    """
    ids: list[str] = []
    writes = 0
    for id, size in sizes.items():
        if ids and writes + size > _WRITES_A_TRANSACTION:
            yield ids
            ids = []
            writes = 0
        ids.append(id)
        writes += size
    if ids:
        yield ids
