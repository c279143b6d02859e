"""A series' sets of keys: handing out seats, issuing more sets, and revoking them."""

from typing import NamedTuple

from onedie.errors import Forbidden, KeyInvalid, LimitReached
from onedie.games.access.callers import Caller, identify
from onedie.games.access.keys import Keys, derive_keys, draw_keys, keys_of_host
from onedie.games.queries import get
from onedie.games.service import GameService
from onedie.games.writes import (
    Receipt,
    WriteRequest,
    Written,
    lacks_seat_keys,
    open_game,
    record,
    require_secret,
    require_writable,
    transact,
)
from onedie.storage import Batch, Change, Prefetch, StoredGame

MAX_KEY_SETS = 20


class Issued(NamedTuple):
    """A set of keys, and a game that they open."""

    game: StoredGame
    keys: Keys
    replayed: bool = False


async def own_keys(games: GameService, call: WriteRequest) -> Issued:
    """The set that the caller's host key belongs to. Refuses every other key."""
    game, credentials = await get(games, call.game_id), await games.credentials(call.key)
    caller = identify(game, credentials)
    if caller.author != "host" or caller.key_set is None:
        raise Forbidden(
            "Seat keys are derived from the host key, so this needs that key itself. With an app "
            "key, POST here for a new set."
        )
    if lacks_seat_keys(caller):
        wanted = Prefetch(game.id)
        await games.store.write(wanted, lambda batch: open_game(batch, call, credentials))
    return Issued(game, keys_of_host(call.key or ""))


async def issue_keys(games: GameService, call: WriteRequest) -> Issued:
    """One more set for the game's series. The same idempotency key gives the same set again.

    Refuses a seat's or a group's key, a set too many, and a repeat whose set has been revoked.
    """
    secret = require_secret(call.idempotency_key)

    def act(batch: Batch, game: StoredGame, caller: Caller, receipt: Receipt) -> Written:
        game = _lock_keys(batch, game, caller, "issue keys")
        require_writable(game, caller)
        if len(game.key_sets) >= MAX_KEY_SETS:
            raise LimitReached(f"A series has at most {MAX_KEY_SETS} sets of keys. Revoke first.")
        salt, keys = draw_keys(secret)
        game = batch.save_keys(game, [*game.key_sets, keys.hashes])
        return record(batch, game, caller, Change("issue_keys", salt=salt), receipt)

    request = {"action": "issue_keys"}
    game, entry, replayed = await transact(games, call, request, act)
    return Issued(
        game, require_unrevoked(game, derive_keys(secret, entry.change.salt or "")), replayed
    )


async def revoke_keys(games: GameService, call: WriteRequest) -> Written:
    """End every set of the series but the caller's own. Refuses a seat's or a group's key."""

    def act(batch: Batch, game: StoredGame, caller: Caller, receipt: Receipt) -> Written:
        game = _lock_keys(batch, game, caller, "revoke keys")
        game = batch.save_keys(game, [caller.key_set] if caller.key_set else [])
        return record(batch, game, caller, Change("revoke_keys"), receipt)

    return await transact(games, call, {"action": "revoke_keys"}, act)


async def replace_keys(games: GameService, call: WriteRequest, keys: Keys) -> Written:
    """End every set of the series, the caller's own too, and leave only `keys`.

    Refuses a seat's or a group's key.
    """

    def act(batch: Batch, game: StoredGame, caller: Caller, receipt: Receipt) -> Written:
        game = _lock_keys(batch, game, caller, "revoke keys")
        game = batch.save_keys(game, [keys.hashes])
        return record(batch, game, caller, Change("revoke_keys"), receipt)

    return await transact(games, call, {"action": "replace_keys"}, act)


def require_unrevoked(game: StoredGame, keys: Keys) -> Keys:
    """Gives `keys` back, or raises KeyInvalid if they no longer open the game."""
    if keys.hashes[0] not in (key_set[0] for key_set in game.key_sets):
        raise KeyInvalid(
            "The keys that this idempotency key gave have been revoked. Issue new ones with a new "
            "idempotency key."
        )
    return keys


def _lock_keys(batch: Batch, game: StoredGame, caller: Caller, action: str) -> StoredGame:
    """The game with keys that the caller may now change."""
    caller.require_host(action)
    if caller.author == "host" and caller.key_set is None:
        raise Forbidden(f"A group's key cannot {action}. Use the game's host key.")
    game = batch.lock_keys(game)
    if caller.key_set and caller.key_set not in game.key_sets:
        raise KeyInvalid("This key has just been revoked.")
    return game
