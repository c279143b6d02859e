"""What the operator may do to anybody's games and groups, with no key."""

from collections.abc import Sequence

from onedie.games.access.callers import Caller
from onedie.games.access.keys import random_id
from onedie.games.chunks import in_chunks
from onedie.games.groups import groups
from onedie.games.play.deleting import remove
from onedie.games.service import GameService
from onedie.games.writes import transact_many
from onedie.storage import Batch, Prefetch, StoredGame


async def delete_games(games: GameService, ids: Sequence[str]) -> None:
    """Delete those of these games that exist, as their hosts could."""

    def work(batch: Batch, some: Sequence[StoredGame]) -> None:
        # Each is read again, since deleting its rematch has changed it.
        for id in [game.id for game in some]:
            remove(batch, batch.games([id])[0], Caller("host"))

    for part in in_chunks(list(dict.fromkeys(ids))):
        await transact_many(games, part, work)


async def delete_group(games: GameService, group_id: str) -> None:
    """Delete the group, and leave its games."""
    await games.store.write(
        Prefetch(group_id=group_id), lambda batch: batch.groups.delete(group_id)
    )


async def replace_group_key(games: GameService, group_id: str) -> groups.NewGroup:
    """Give the group a new key, and end the old. Raises GroupNotFound."""
    group = await groups.get(games, group_id)

    def work(batch: Batch) -> groups.NewGroup:
        return groups.rekeyed(batch, batch.groups.get(group.id) or group, random_id())

    return await games.store.write(Prefetch(group_id=group.id), work)
