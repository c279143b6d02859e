"""A series' sets of keys: handing out seats, issuing more sets, and revoking them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from onedie.errors import Forbidden, KeyInvalid, LimitReached
from onedie.games.access.callers import Caller, identify
from onedie.games.access.keys import Keys, derive_host_key, draw_host_key, key_set_of, keys_for
from onedie.games.queries import get
from onedie.games.service import GameService
from onedie.games.writes import (
    Receipt,
    WriteRequest,
    Written,
    record,
    require_found,
    require_secret,
    require_writable,
    transact,
    transact_many,
)
from onedie.storage import Batch, Change, StoredGame
from onedie.storage.records import FORGOTTEN, KeySet

# Every write reads its series' keys, so a set keeps those of the people that it last showed.
MAX_SEAT_KEYS = 200
MAX_KEY_SETS = 20


class Issued(NamedTuple):
    """A set of keys, and a game that they open."""

    game: StoredGame
    keys: Keys
    replayed: bool = False


async def own_keys(games: GameService, call: WriteRequest) -> Issued:
    """Give the set of keys that the caller's host key belongs to. Refuses every other key."""
    game = await get(games, call.game_id)
    caller = identify(game, await games.credentials(call.key))
    if caller.author != "host" or caller.key_set is None:
        raise Forbidden(
            "Seat keys are derived from the host key, so this needs that key itself. With an app "
            "key, POST here for a new set."
        )
    return Issued(game, await keys_to_show(games, game, call.key or ""))


async def keys_to_show(games: GameService, game: StoredGame, host: str) -> Keys:
    """The keys of the game's people, once their hashes are stored. That makes no new version.

    Raises KeyInvalid if `host` has been revoked.
    """
    shown = key_set_of(host, game.people)

    def with_shown(key_sets: list[KeySet]) -> list[KeySet]:
        own = next((each for each in key_sets if each.host == shown.host), None)
        if own is None:
            raise KeyInvalid(
                "These keys have been revoked. Issue new ones, with a new idempotency key."
            )
        if shown.seats.keys() <= own.seats.keys():
            return key_sets
        others = [entry for entry in own.seats.items() if entry[0] not in shown.seats]
        seats = dict([*others, *shown.seats.items()][-MAX_SEAT_KEYS:])
        return [own._replace(seats=seats) if each is own else each for each in key_sets]

    def work(batch: Batch, found: Sequence[StoredGame]) -> None:
        locked = batch.lock_keys(require_found(next(iter(found), None)))
        batch.save_keys(locked, with_shown(locked.key_sets))

    if with_shown(game.key_sets) is not game.key_sets:
        await transact_many(games, [game.id], work)
    return keys_for(host, game.people)


def move_keys(batch: Batch, game: StoredGame, numbers: Mapping[int, int]) -> StoredGame:
    """Give each of these people's keys to another number. Those given to FORGOTTEN end."""
    game, moved = batch.lock_keys(game), []
    for host, seats in game.key_sets:
        owners = {key: numbers.get(number, number) for key, number in seats.items()}
        moved.append(KeySet(host, {key: n for key, n in owners.items() if n != FORGOTTEN}))
    return batch.save_keys(game, moved)


async def issue_keys(games: GameService, call: WriteRequest) -> Issued:
    """Make one more set of keys for the series. The same idempotency key gives the same set again.

    Refuses a seat's or a group's key, a set too many, and a repeat whose set has been revoked.
    """
    secret = require_secret(call.idempotency_key)

    def act(batch: Batch, game: StoredGame, caller: Caller, receipt: Receipt) -> Written:
        game = _lock_keys(batch, game, caller, "issue keys")
        require_writable(game, caller)
        if len(game.key_sets) >= MAX_KEY_SETS:
            raise LimitReached(f"A series has at most {MAX_KEY_SETS} sets of keys. Revoke first.")
        salt, host = draw_host_key(secret)
        game = batch.save_keys(game, [*game.key_sets, key_set_of(host, game.people)])
        return record(batch, game, caller, Change("issue_keys", salt=salt), receipt)

    request = {"action": "issue_keys"}
    game, entry, replayed = await transact(games, call, request, act)
    host = derive_host_key(secret, entry.change.salt or "")
    return Issued(game, await keys_to_show(games, game, host), replayed)


async def revoke_keys(games: GameService, call: WriteRequest) -> Written:
    """End every set of the series but the caller's own. Refuses a seat's or a group's key."""

    def act(batch: Batch, game: StoredGame, caller: Caller, receipt: Receipt) -> Written:
        game = _lock_keys(batch, game, caller, "revoke keys")
        game = batch.save_keys(game, _own_set(game, caller))
        return record(batch, game, caller, Change("revoke_keys"), receipt)

    return await transact(games, call, {"action": "revoke_keys"}, act)


async def replace_keys(games: GameService, call: WriteRequest, host: str) -> Written:
    """End every set of the series, the caller's own too, and leave only that of `host`.

    Refuses a seat's or a group's key.
    """

    def act(batch: Batch, game: StoredGame, caller: Caller, receipt: Receipt) -> Written:
        game = _lock_keys(batch, game, caller, "revoke keys")
        game = batch.save_keys(game, [key_set_of(host, game.people)])
        return record(batch, game, caller, Change("revoke_keys"), receipt)

    return await transact(games, call, {"action": "replace_keys"}, act)


def _lock_keys(batch: Batch, game: StoredGame, caller: Caller, action: str) -> StoredGame:
    """Lock the series' keys, and give the game with them. Refuses whoever may not change them."""
    caller.require_host(action)
    if caller.author == "host" and caller.key_set is None:
        raise Forbidden(f"A group's key cannot {action}. Use the game's host key.")
    game = batch.lock_keys(game)
    if caller.key_set and not _own_set(game, caller):
        raise KeyInvalid("This key has just been revoked.")
    return game


def _own_set(game: StoredGame, caller: Caller) -> list[KeySet]:
    return [each for each in game.key_sets if caller.key_set and each.host == caller.key_set.host]
