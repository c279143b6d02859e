"""Deletes a game."""

from onedie.games.access.callers import Caller
from onedie.games.service import GameService
from onedie.games.writes import (
    IdempotencyRecord,
    WriteRequest,
    record,
    transact,
)
from onedie.storage import Batch, Change, StoredGame


async def delete(games: GameService, call: WriteRequest) -> None:
    """Delete a game and its history. The game before it then links to the one after, if any.

    Raises Forbidden for a seat key, and for a host key if the game's group is closed.
    """

    def act(batch: Batch, game: StoredGame, caller: Caller, _: IdempotencyRecord) -> None:
        caller.require_host("delete the game")
        remove(batch, game, caller)

    await transact(games, call, {}, act)


def remove(batch: Batch, game: StoredGame, caller: Caller) -> None:
    """Delete a locked game, and link the game before it to the game after it."""
    if before := batch.game_before(game.id):
        record(batch, before, caller, Change("update", rematch_id=game.rematch_id or ""))
    batch.delete(game.id)
