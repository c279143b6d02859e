"""The actions of the operator's commands, which need no key."""

from collections.abc import Sequence
from functools import partial

from onedie.games.access.callers import Caller
from onedie.games.access.keys import random_id
from onedie.games.groups import groups
from onedie.games.play.deleting import remove
from onedie.games.service import GameService
from onedie.games.writes import commit
from onedie.storage import Batch, Prefetch

# Keep each commit small, so that a running server's writes wait only briefly.
_DELETIONS_IN_A_COMMIT = 10


async def delete_games(games: GameService, ids: Sequence[str]) -> None:
    """Delete those of these games that exist."""

    def delete_each(some: Sequence[str], batch: Batch) -> None:
        for id in some:
            if game := batch.game(id):
                remove(batch, game, Caller("host"))

    for start in range(0, len(ids), _DELETIONS_IN_A_COMMIT):
        some = ids[start : start + _DELETIONS_IN_A_COMMIT]
        await commit(games, Prefetch(some), partial(delete_each, some))


async def delete_group(games: GameService, group_id: str) -> None:
    """Delete the group, but not its games."""
    await games.store.write(
        Prefetch(group_id=group_id), lambda batch: batch.groups.delete(group_id)
    )


async def replace_group_key(games: GameService, group_id: str) -> groups.NewGroup:
    """Give the group a new key, and revoke the old one. Raises GroupNotFound."""
    group = await groups.get(games, group_id)

    def work(batch: Batch) -> groups.NewGroup:
        return groups.save_new_key(batch, batch.groups.get(group.id) or group, random_id())

    return await games.store.write(Prefetch(group_id=group.id), work)
