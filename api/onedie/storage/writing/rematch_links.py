"""Repairs the links between the games of a series after some have been deleted in bulk."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, exists, insert, select, update

from onedie.storage.schema.tables import GAMES, WRITES

_OTHER = GAMES.alias("other")


def relink_rematches(
    connection: Connection,
    series_ids: Collection[str] | None = None,
    floor: Any = 0,
    idle_before: datetime | None = None,
) -> None:
    """Repair the links to deleted rematches, in these series or else in all of them.

    A game whose rematch is gone is linked to the next game in its series, if there is one. It gets
    a new version, and a new `updated_at` so that streams tell of the change. A game that was last
    written before `idle_before` keeps its time, so that the purge still finds it idle.

    `floor` is an SQL expression for the lowest new version, normally the column `version_floor`.
    Migration 0003 uses the defaults, since that column was added later. It changes no game's time.
    """
    is_there = exists().where(_OTHER.c.id == GAMES.c.rematch_id)
    broken = select(GAMES.c.id, GAMES.c.series_id, GAMES.c.version, GAMES.c.created_at, floor)
    broken = broken.where(GAMES.c.rematch_id.is_not(None), ~is_there).order_by(GAMES.c.id)
    if series_ids is not None:
        broken = broken.where(GAMES.c.series_id.in_(series_ids))
    for id, series_id, old, created_at, least in connection.execute(broken.with_for_update()).all():
        version = max(old + 1, least)
        later = select(GAMES.c.id).where(
            GAMES.c.series_id == series_id, GAMES.c.created_at > created_at
        )
        next_id = connection.scalar(later.order_by(GAMES.c.created_at).limit(1))
        connection.execute(
            update(GAMES).where(GAMES.c.id == id).values(rematch_id=next_id, version=version)
        )
        now = datetime.now(UTC)
        if idle_before:
            stays = (GAMES.c.id == id, GAMES.c.updated_at >= idle_before)
            connection.execute(update(GAMES).where(*stays).values(updated_at=now))
        change = {"action": "update", "rematch_id": next_id or ""}
        entry = {"game_id": id, "version": version, "author": "host", "change": change}
        connection.execute(insert(WRITES).values(**entry, at=now))
