"""Shows, issues and revokes the keys of a series. A key set is a host key and its seat keys."""

from collections.abc import Mapping
from typing import NamedTuple

from onedie.errors import Forbidden, KeyInvalid, LimitReached
from onedie.games.access.callers import Caller, authenticate, find_caller, is_in_use
from onedie.games.access.keys import Keys, derive_host_key, generate_host_key, key_set_of, keys_for
from onedie.games.queries import get
from onedie.games.service import GameService
from onedie.games.writes import (
    IdempotencyRecord,
    WriteRequest,
    Written,
    commit,
    record,
    require_found,
    require_secret,
    require_writable,
    transact,
)
from onedie.storage import Batch, Change, Prefetch, StoredGame
from onedie.storage.records import FORGOTTEN, KeySet

# The most seat keys in one set, since every write to a game reads them all. Past this limit, the
# oldest keys are dropped and stop working.
MAX_SEAT_KEYS = 200
MAX_KEY_SETS = 20


class Issued(NamedTuple):
    """A game, and a set of keys to it. `replayed` is true if an earlier request issued them."""

    game: StoredGame
    keys: Keys
    replayed: bool = False


async def own_keys(games: GameService, call: WriteRequest) -> Issued:
    """Return the keys in the caller's own key set.

    Raises Forbidden unless the key is a host key.
    """
    game = await get(games, call.game_id)
    caller = authenticate(game, await games.credentials(call.key))
    if caller.author != "host" or caller.key_set is None:
        raise Forbidden(
            "This needs the game's own host key, since the seat keys are derived from it. "
            "With an app key, POST to this address to get a new set of keys."
        )
    return Issued(game, await keys_to_show(games, game, call.key or ""))


async def own_caller(games: GameService, game_id: str, key: str | None) -> Caller | None:
    """Return the Caller that this key is in the game, as `authenticate` does.

    The difference is a valid seat key whose person does not play in this game, which returns None.
    Raises KeyRequired without a key, and KeyInvalid if it is revoked or is not for this series.
    """
    game = await get(games, game_id)
    credentials = await games.credentials(key)
    if key and is_in_use(key, game.key_sets):
        return find_caller(game, credentials)
    return authenticate(game, credentials)


async def keys_to_show(games: GameService, game: StoredGame, host: str) -> Keys:
    """Return the host key, and a seat key for each of the game's players.

    The hash of any seat key that is new is stored first, which does not change the game's version.
    Raises KeyInvalid if `host` has been revoked.
    """

    def store(batch: Batch) -> StoredGame:
        # Use the locked game, since someone in `game` may have been forgotten since it was read.
        locked = require_found(batch.game(game.id))
        return batch.save_keys(locked, _with_seat_keys(locked, host))

    if _with_seat_keys(game, host) != game.key_sets:
        game = await commit(games, Prefetch([game.id]), store)
    return keys_for(host, game.people)


def _with_seat_keys(game: StoredGame, host: str) -> list[KeySet]:
    """Return the series' key sets, with the game's seat keys added to the set of `host`."""
    shown = key_set_of(host, game.people)
    own = next((each for each in game.key_sets if each.host == shown.host), None)
    if own is None:
        raise KeyInvalid(
            "These keys have been revoked. Issue new ones, with a new idempotency key."
        )
    others = [entry for entry in own.seats.items() if entry[0] not in shown.seats]
    seats = dict([*others, *shown.seats.items()][-MAX_SEAT_KEYS:])
    return [own._replace(seats=seats) if each is own else each for each in game.key_sets]


def reassign_seat_keys(batch: Batch, game: StoredGame, numbers: Mapping[int, int]) -> StoredGame:
    """Reassign the series' seat keys when people are merged or forgotten.

    `numbers` maps each old person number to its new one. Keys that map to FORGOTTEN are revoked.
    Returns the game with the new keys.
    """
    key_sets = []
    for host, seats in game.key_sets:
        owners = {key: numbers.get(number, number) for key, number in seats.items()}
        key_sets.append(KeySet(host, {key: n for key, n in owners.items() if n != FORGOTTEN}))
    return game if key_sets == game.key_sets else batch.save_keys(game, key_sets)


async def issue_keys(games: GameService, call: WriteRequest) -> Issued:
    """Add a key set to the series, and return it. The same idempotency key returns the same set.

    Raises Forbidden for a seat's or a group's key, LimitReached past MAX_KEY_SETS, and KeyInvalid
    for a repeat whose set has been revoked.
    """
    secret = require_secret(call.idempotency_key)

    def act(
        batch: Batch, game: StoredGame, caller: Caller, idempotency: IdempotencyRecord
    ) -> Written:
        _require_right_to_keys(caller, "issue keys")
        require_writable(game, caller)
        if len(game.key_sets) >= MAX_KEY_SETS:
            raise LimitReached(
                f"A series has at most {MAX_KEY_SETS} sets of keys. Revoke the others first."
            )
        salt, host = generate_host_key(secret)
        game = batch.save_keys(game, [*game.key_sets, key_set_of(host, game.people)])
        return record(batch, game, caller, Change("issue_keys", salt=salt), idempotency)

    request = {"action": "issue_keys"}
    game, entry, replayed = await transact(games, call, request, act, kind="access")
    host = derive_host_key(secret, entry.change.salt or "")
    return Issued(game, await keys_to_show(games, game, host), replayed)


async def revoke_keys(games: GameService, call: WriteRequest) -> Written:
    """Revoke all the series' key sets, except the one that the caller's key is in.

    An app key is in none, so it revokes them all. Raises Forbidden for a seat's or a group's key.
    """

    def act(
        batch: Batch, game: StoredGame, caller: Caller, idempotency: IdempotencyRecord
    ) -> Written:
        _require_right_to_keys(caller, "revoke keys")
        game = batch.save_keys(game, [caller.key_set] if caller.key_set else [])
        return record(batch, game, caller, Change("revoke_keys"), idempotency)

    return await transact(games, call, {"action": "revoke_keys"}, act, kind="access")


async def replace_keys(games: GameService, call: WriteRequest, host: str) -> Written:
    """Revoke every key set, the caller's too, and store a new one for the host key `host`.

    Raises Forbidden for a seat's or a group's key.
    """

    def act(
        batch: Batch, game: StoredGame, caller: Caller, idempotency: IdempotencyRecord
    ) -> Written:
        _require_right_to_keys(caller, "revoke keys")
        game = batch.save_keys(game, [key_set_of(host, game.people)])
        return record(batch, game, caller, Change("revoke_keys"), idempotency)

    return await transact(games, call, {"action": "replace_keys"}, act, kind="access")


def _require_right_to_keys(caller: Caller, action: str) -> None:
    """Raise Forbidden unless the caller has a host key or the app key."""
    caller.require_host(action)
    if caller.author == "host" and caller.key_set is None:
        raise Forbidden(f"A group's key cannot {action}. Use the game's host key.")
