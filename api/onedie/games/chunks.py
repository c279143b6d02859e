"""Work on many games, a few at a time, so that other writes get their turn in between."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from onedie.games.service import GameService
from onedie.storage import Batch, Prefetch, StoredGame

T = TypeVar("T")

GAMES_IN_A_CHUNK = 10


def in_chunks(ids: Sequence[str], size: int = GAMES_IN_A_CHUNK) -> list[Sequence[str]]:
    return [ids[start : start + size] for start in range(0, len(ids), size)]


async def write_chunk(
    games: GameService, ids: Sequence[str], work: Callable[[Batch, Sequence[StoredGame]], T]
) -> T:
    """Run `work` in one transaction, on those of these games that exist."""
    return await games.store.write(
        Prefetch(other_games=ids), lambda batch: work(batch, batch.games(ids))
    )
