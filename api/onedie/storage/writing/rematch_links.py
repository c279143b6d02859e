"""Repairs the links between the games of a series after some have been deleted in bulk."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, exists, insert, select, update

from onedie.storage.schema.tables import GAMES, WRITES

_OTHER = GAMES.alias("other")


def relink_rematches(
    connection: Connection, series_ids: Collection[str] | None = None, floor: Any = 0
) -> int:
    """Repair the links to deleted rematches, in these series or else in all of them.

    A game whose rematch is gone is linked to the next game in its series, if there is one. It gets
    a new version, but keeps its `updated_at`, so that it is purged no later than before. Returns
    how many games were changed.

    `floor` is an SQL expression for the lowest new version, normally the column `version_floor`.
    Migration 0003 uses the default, since that column was added later.
    """
    is_there = exists().where(_OTHER.c.id == GAMES.c.rematch_id)
    broken = select(GAMES.c.id, GAMES.c.series_id, GAMES.c.version, GAMES.c.created_at, floor)
    broken = broken.where(GAMES.c.rematch_id.is_not(None), ~is_there).order_by(GAMES.c.id)
    if series_ids is not None:
        broken = broken.where(GAMES.c.series_id.in_(series_ids))
    games = connection.execute(broken.with_for_update()).all()
    for id, series_id, old, created_at, least in games:
        version = max(old + 1, least)
        later = select(GAMES.c.id).where(
            GAMES.c.series_id == series_id, GAMES.c.created_at > created_at
        )
        next_id = connection.scalar(later.order_by(GAMES.c.created_at).limit(1))
        connection.execute(
            update(GAMES).where(GAMES.c.id == id).values(rematch_id=next_id, version=version)
        )
        change = {"action": "update", "rematch_id": next_id or ""}
        entry = {"game_id": id, "version": version, "author": "host", "change": change}
        connection.execute(insert(WRITES).values(**entry, at=datetime.now(UTC)))
    return len(games)
