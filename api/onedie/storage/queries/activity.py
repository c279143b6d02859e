"""Tells cheaply whether any game of an app or a group has changed, for the streams to poll."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Connection, func, select

from onedie.storage.queries.selection import Selection
from onedie.storage.schema.tables import DELETIONS, GAMES, GROUPS
from onedie.storage.writing.deletions import read_resync_before


def fingerprints_of(
    connection: Connection, owners: Collection[Selection], since: datetime
) -> dict[Selection, object]:
    """Return a fingerprint of the recent activity of each of these apps and groups.

    A fingerprint changes whenever one of the owner's games is written or deleted after `since`. A
    group that does not exist is left out.
    """
    apps = [owner.app for owner in owners if owner.app]
    group_ids = [owner.group_id for owner in owners if owner.group_id]
    by_app = _recent_changes(connection, "app", apps, since)
    by_group = _recent_changes(connection, "group_id", group_ids, since)
    resync_before = read_resync_before(connection)

    fingerprints: dict[Selection, object] = {}
    for app in apps:
        fingerprints[Selection(app=app)] = (resync_before, by_app[app])
    groups = select(GROUPS.c.id, GROUPS.c.updated_at).where(GROUPS.c.id.in_(group_ids))
    for id, updated_at in connection.execute(groups):
        fingerprints[Selection(group_id=id)] = (resync_before, updated_at, by_group[id])
    return fingerprints


def _recent_changes(
    connection: Connection, column: str, owners: list[str], since: datetime
) -> dict[str, list[object]]:
    """Return a summary of each owner's writes and deletions after `since`.

    It consists of counts, sums and latest times, and is meant only to be compared with an earlier
    one. `column` is "app" or "group_id", and `owners` has values of that column.
    """
    found: dict[str, list[object]] = {owner: [] for owner in owners}
    if not owners:
        return found
    games_owner = GAMES.c[column]
    writes = (
        select(games_owner, func.count(), func.max(GAMES.c.updated_at), func.sum(GAMES.c.version))
        .where(games_owner.in_(owners), GAMES.c.updated_at > since)
        .group_by(games_owner)
    )
    deletions_owner = DELETIONS.c[column]
    deletions = (
        select(deletions_owner, func.count(), func.max(DELETIONS.c.at))
        .where(deletions_owner.in_(owners), DELETIONS.c.at > since)
        .group_by(deletions_owner)
    )
    for query in (writes, deletions):
        for owner, *summary in connection.execute(query):
            found[owner].append(summary)
    return found
