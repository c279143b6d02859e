"""The one way to change a game: keys, replay, `expected_version`, limits, commit and feed."""

import json
from collections.abc import Callable, Collection, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from onedie.errors import (
    GameNotFound,
    IdempotencyKeyReused,
    LimitReached,
    PreconditionFailed,
    VersionConflict,
)
from onedie.games import changes
from onedie.games.auth import AppKeys, Caller, identify
from onedie.games.feed import Feed
from onedie.games.keys import ID, digest
from onedie.settings import Settings
from onedie.storage import Batch, Change, LogEntry, Prefetch, Store, StoredGame

MAX_WRITES = 3000
# Lower, so that a seat cannot lock out the host.
MAX_SEAT_WRITES = 2000

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


class GameService:
    """What every action needs."""

    def __init__(self, settings: Settings) -> None:
        self.store = Store(settings.database_url)
        self.feed = Feed(self.store)
        self.app_keys = AppKeys(settings.app_keys)
        self.are_public = settings.public_games

    async def close(self) -> None:
        self.feed.close()
        await self.store.close()


class WriteRequest(NamedTuple):
    """Who asks for a write to which game, and on what conditions."""

    game_id: str
    key: str | None
    idempotency_key: str | None = None
    expected_version: int | None = None
    # The write is made only if the game's `stamp` is one of these.
    expected_stamps: Collection[str] | None = None
    # The pages reword a waiting request as the sheet moves on, so for them the idempotency key
    # alone makes a repeat.
    may_be_reworded: bool = False


class Written(NamedTuple):
    """The game as it is now, and the entry that this request made, now or earlier."""

    game: StoredGame
    entry: LogEntry
    replayed: bool


async def write(
    games: GameService,
    call: WriteRequest,
    request: Mapping[str, object],
    decide: Callable[[StoredGame, Caller], Change],
) -> Written:
    """Make one change to a game, and answer once it is on disk.

    `decide` is given the locked game and the caller, and gives the change or raises a refusal.
    `request` holds all that tells this request from another under the same idempotency key. Refuses
    a wrong key, a stale condition and a game at its limit of writes.
    """
    credentials = games.app_keys.credentials(call.key)
    receipt = request_hash = None
    if call.idempotency_key is not None:
        # By the app's name, so that a retry is still recognised after its key is replaced.
        scope = f"app {credentials.app}" if credentials.app else credentials.key_hash
        receipt = call.game_id + digest(f"{scope}\n{call.idempotency_key}")
        request_hash = fingerprint({**request, "expected_version": call.expected_version})

    def work(batch: Batch) -> Written:
        game = require_found(batch.game(call.game_id))
        caller = identify(game, credentials)
        if earlier := batch.entry_for(receipt):
            if not call.may_be_reworded:
                require_same_request(earlier.request_hash, request_hash)
            return Written(game, earlier, replayed=True)
        require_stamp(game, call.expected_stamps)
        if call.expected_version not in (None, game.version):
            raise VersionConflict(expected=call.expected_version or 0, version=game.version)
        return record(batch, game, caller, decide(game, caller), receipt, request_hash)

    written = await games.store.write(Prefetch(require_valid_id(call.game_id), receipt), work)
    games.feed.publish(written.game)
    return written


def record(
    batch: Batch,
    game: StoredGame,
    caller: Caller,
    change: Change,
    receipt: str | None = None,
    request_hash: str | None = None,
) -> Written:
    if game.version >= MAX_WRITES:
        raise LimitReached(f"This game has had all its {MAX_WRITES:,} writes. Start a new one.")
    if caller.seat is not None and game.version >= MAX_SEAT_WRITES:
        raise LimitReached(f"Seat keys stop at {MAX_SEAT_WRITES:,} writes. Use the host key.")
    at = datetime.now(UTC)
    entry = LogEntry(game.id, game.version + 1, at, caller.author, change, receipt, request_hash)
    game = changes.apply(game, entry)
    batch.save(game, entry)
    return Written(game, entry, replayed=False)


def require_stamp(game: StoredGame, expected: Collection[str] | None) -> None:
    """Refuses with PreconditionFailed unless the game is in an expected state, or none is."""
    if expected is not None and game.stamp not in expected:
        raise PreconditionFailed(
            "If-Match does not name the game as it is now. Get the game again, and send its ETag, "
            "in quotes and without W/, if the request still applies."
        )


def fingerprint(request: dict[str, object]) -> str:
    # Absent fields stay out, so that a field added in a later release changes no stored hash.
    return digest(_canonical({name: v for name, v in request.items() if v is not None}))


def require_same_request(earlier_hash: str | None, request_hash: str | None) -> None:
    if earlier_hash != request_hash:
        raise IdempotencyKeyReused(
            "This idempotency key was used for a different request. Use a new key for each new "
            "write, and the same key only to repeat one."
        )


def require_valid_id(game_id: str) -> str:
    """Keeps text that the database would choke on, such as NUL, from reaching it."""
    if not ID.fullmatch(game_id):
        raise no_such_game()
    return game_id


def require_found(game: StoredGame | None) -> StoredGame:
    if game is None:
        raise no_such_game()
    return game


def no_such_game() -> GameNotFound:
    return GameNotFound("No game has this id. Check the id; the game may have been deleted.")
