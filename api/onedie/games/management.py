"""What the host does besides playing: update, delete and hand out seats."""

from collections.abc import Mapping, Sequence

from onedie.errors import Forbidden, InvalidRequest
from onedie.games.auth import Caller, identify
from onedie.games.keys import keys_of_host
from onedie.games.mending import require_mendable
from onedie.games.queries import get
from onedie.games.writes import (
    GameService,
    WriteRequest,
    Written,
    require_found,
    require_stamp,
    require_valid_id,
    write,
)
from onedie.rules.validation import check_setup
from onedie.storage import Batch, Change, Prefetch, StoredGame


async def update(
    games: GameService,
    call: WriteRequest,
    players: Sequence[str] | None = None,
    targets: Sequence[int] | None = None,
    metadata: Mapping[str, str] | None = None,
) -> Written:
    """Replace whichever of the names, targets and metadata are given.

    Refuses a seat key, another number of names, and new targets where rolls are final.
    """

    def decide(game: StoredGame, caller: Caller) -> Change:
        caller.require_host("update the game")
        old = game.position.setup
        if players and len(players) != len(old.players):
            detail = f"Give as many names as before, {len(old.players)}, in seat order."
            raise InvalidRequest.at("/players", detail)
        names, sums = tuple(players or ()) or None, tuple(targets or ()) or None
        new = check_setup(old._replace(players=names or old.players, targets=sums or old.targets))
        if new.targets != old.targets:
            require_mendable(game)
        return Change("update", players=names, targets=sums, metadata=metadata)

    request = {"action": "update", "players": players, "targets": targets, "metadata": metadata}
    return await write(games, call, request, decide)


async def delete(games: GameService, call: WriteRequest) -> None:
    """Delete a game and its history. Refuses a seat key."""
    credentials = games.app_keys.credentials(call.key)

    def work(batch: Batch) -> None:
        game = require_found(batch.game(call.game_id))
        identify(game, credentials).require_host("delete the game")
        require_stamp(game, call.expected_stamps)
        batch.delete(call.game_id)

    await games.store.write(Prefetch(require_valid_id(call.game_id)), work)
    games.feed.publish_deletion(call.game_id)


async def seat_keys(games: GameService, call: WriteRequest) -> list[str]:
    """The seat keys that belong to the caller's host key. Refuses every other key."""
    game = await get(games, call.game_id)
    if identify(game, games.app_keys.credentials(call.key)).author != "host":
        raise Forbidden("Seat keys are derived from the host key, so this needs that key itself.")
    return keys_of_host(call.key or "", len(game.position.setup.players)).seats
