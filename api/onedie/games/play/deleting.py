"""Deleting a game."""

from onedie.games.access.callers import Caller, identify
from onedie.games.service import GameService
from onedie.games.writes import WriteRequest, record, require_found, require_stamp, require_valid_id
from onedie.storage import Batch, Change, Prefetch, StoredGame


async def delete(games: GameService, call: WriteRequest) -> None:
    """Delete a game and its history. The game before it then leads to the one after, if any.

    Refuses a seat key.
    """
    credentials = await games.credentials(call.key)

    def work(batch: Batch) -> None:
        game = require_found(batch.game(call.game_id))
        caller = identify(game, credentials)
        caller.require_host("delete the game")
        require_stamp(game, call.expected_stamps)
        remove(batch, game, caller)

    await games.store.write(Prefetch(require_valid_id(call.game_id)), work)
    games.feed.publish_deletion(call.game_id)


def remove(batch: Batch, game: StoredGame, caller: Caller) -> None:
    """Delete a locked game, and close the gap in its chain."""
    if before := batch.game_before(game.id):
        record(batch, before, caller, Change("update", rematch_id=game.rematch_id or ""))
    batch.delete(game.id)
