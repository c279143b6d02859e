"""Commits requests' changes to existing games, and tells the games' watchers.

Most actions use `write` or `transact`, which first authenticate the caller, recognise a retried
request, check the expected version, and check that a closed group allows the write. `commit` makes
none of those checks.
"""

import json
from collections.abc import Callable, Collection, Mapping
from datetime import UTC, datetime
from typing import NamedTuple, TypeVar

from onedie.errors import (
    GameNotFound,
    IdempotencyKeyReused,
    InvalidRequest,
    LimitReached,
    PreconditionFailed,
    VersionConflict,
)
from onedie.games import changes
from onedie.games.access.callers import Caller, authenticate
from onedie.games.access.finality import WriteKind, require_group_allows
from onedie.games.access.keys import ID, digest, random_id
from onedie.games.play.die import with_computer_turns
from onedie.games.service import GameService
from onedie.storage import Batch, Change, HistoryEntry, Prefetch, StoredGame

T = TypeVar("T")

MAX_WRITES = 3000
# The limit for seat keys is lower than MAX_WRITES, so that a player cannot use up all of a game's
# writes and lock the host out.
MAX_SEAT_WRITES = 2000
MIN_SECRET_KEY_LENGTH = 20

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


class WriteRequest(NamedTuple):
    """What any write to a game needs: the game's id, the caller's key, and the preconditions."""

    game_id: str
    key: str | None
    idempotency_key: str | None = None
    expected_version: int | None = None
    # The write is made only if the game's `stamp` is one of these.
    expected_stamps: Collection[str] | None = None
    # If true, a retry is recognised by its idempotency key alone, even if its content differs. A
    # phone needs that, since it may alter a queued request after the game changes, and resend it.
    skip_fingerprint_check: bool = False
    # The id of the phone that sent the request. If it is a host's, it is assigned to enter the
    # rolls of each person who has no phone.
    phone: str | None = None
    # When the player made the tap, if it has waited on a phone with no connection.
    made_at: datetime | None = None


class IdempotencyRecord(NamedTuple):
    """The hashes of a request's idempotency key and of its content, which identify a repeat."""

    id: str | None
    request_hash: str | None


NO_IDEMPOTENCY_KEY = IdempotencyRecord(None, None)


class Written(NamedTuple):
    """The game as it is now, and this request's history entry. `replayed` is true for a repeat."""

    game: StoredGame
    entry: HistoryEntry
    replayed: bool


async def write(
    games: GameService,
    call: WriteRequest,
    request: Mapping[str, object],
    decide: Callable[[StoredGame, Caller], Change],
    check: Callable[[StoredGame, Caller], None] | None = None,
) -> Written:
    """Make one change that is part of playing a game, and return once it is committed.

    `decide` is given the locked game and the caller, and returns the Change or raises. `check` runs
    before it. `request` holds the fields that a repeat must match. Raises what `transact` does, and
    LimitReached if the game has had all its writes.
    """

    def act(
        batch: Batch, game: StoredGame, caller: Caller, idempotency: IdempotencyRecord
    ) -> Written:
        if check:
            check(game, caller)
        require_writable(game, caller)
        return save_change(games, call, batch, game, caller, decide(game, caller), idempotency)

    return await transact(games, call, request, act, kind="play")


def save_change(
    games: GameService,
    call: WriteRequest,
    batch: Batch,
    game: StoredGame,
    caller: Caller,
    change: Change,
    idempotency: IdempotencyRecord,
) -> Written:
    """Save a player's change, together with any turns by the computer that follow it.

    If a host's phone sent it, that phone will from now on enter the rolls of each person who has no
    phone. Raises LimitReached, before it saves, if the computer's throws do not fit in the game.
    """
    change = with_computer_turns(games.die, game, change, caller.author)
    if call.phone and caller.seat is None:
        game = _with_free_people(game, caller, call.phone)
    return record(batch, game, caller, change, idempotency, call.made_at)


def _with_free_people(game: StoredGame, caller: Caller, phone_id: str) -> StoredGame:
    """Return the game with this phone assigned to each player who has no phone.

    Seats that the computer plays are skipped.
    """
    people = enumerate(game.people)
    free = [p.number for seat, p in people if not (game.phone_of(p) or seat in game.computer_seats)]
    return game.with_phones(dict.fromkeys(free, caller.phone(phone_id))) if free else game


async def transact(
    games: GameService,
    call: WriteRequest,
    request: Mapping[str, object],
    act: Callable[[Batch, StoredGame, Caller, IdempotencyRecord], T],
    *,
    kind: WriteKind = "other",
    is_done: Callable[[StoredGame], bool] = lambda _: False,
) -> T | Written:
    """Check the caller's key and the request's preconditions, and run `act` on the locked game.

    Returns what `act` returns. For a retry of a request that has been made, it returns a Written
    with that request's history entry instead. If `is_done(game)` is true, `act` will write
    nothing, so only the key is checked.

    Raises GameNotFound, KeyRequired, KeyInvalid, IdempotencyKeyReused, PreconditionFailed or
    VersionConflict. Raises Forbidden if the game's group is closed to this `kind` of write.
    """
    credentials = await games.credentials(call.key)
    idempotency = NO_IDEMPOTENCY_KEY
    if call.idempotency_key is not None:
        # Scope an app's idempotency keys by the app's name, so that a retry is still recognised
        # after the app key has been rotated.
        scope = f"app {credentials.app}" if credentials.app else credentials.key_hash
        idempotency = IdempotencyRecord(
            call.game_id + digest(f"{scope}\n{call.idempotency_key}"),
            fingerprint({**request, "expected_version": call.expected_version}),
        )

    def work(batch: Batch) -> T | Written:
        game = require_found(batch.game(call.game_id))
        caller = authenticate(game, credentials)
        if earlier := batch.entry_for(idempotency.id):
            if not call.skip_fingerprint_check:
                require_same_request(earlier.request_hash, idempotency.request_hash)
            return Written(game, earlier, replayed=True)
        if not is_done(game):
            require_stamp(game, call.expected_stamps)
            if call.expected_version not in (None, game.version):
                raise VersionConflict(expected=call.expected_version or 0, version=game.version)
            require_group_allows(game, caller, kind, call.made_at)
        return act(batch, game, caller, idempotency)

    return await commit(games, Prefetch([require_valid_id(call.game_id)], idempotency.id), work)


async def commit(games: GameService, prefetch: Prefetch, work: Callable[[Batch], T]) -> T:
    """Run `work` in one transaction, and then tell the watchers of the games that it wrote.

    `work` must raise any error before it saves, and may be run again in a new transaction.
    """

    def run(batch: Batch) -> tuple[T, dict[str, StoredGame | None]]:
        start = len(batch.written_ids)
        outcome = work(batch)
        return outcome, {id: batch.game(id) for id in batch.written_ids[start:]}

    outcome, written = await games.store.write(prefetch, run)
    for id, game in written.items():
        games.feed.publish(id, game)
    return outcome


def require_writable(game: StoredGame, caller: Caller) -> None:
    """Raise LimitReached if the game has had too many writes since its creation or its restore."""
    require_writes_left(game.writes)
    if caller.seat is not None and game.writes >= MAX_SEAT_WRITES:
        raise LimitReached(
            f"Seat keys cannot change a game that has had {MAX_SEAT_WRITES:,} writes. "
            "Use the host key."
        )


def require_writes_left(writes: int) -> None:
    """Raise LimitReached if a game that has had this many writes can take no more."""
    if writes >= MAX_WRITES:
        raise LimitReached(f"This game has had all its {MAX_WRITES:,} writes. Start a new one.")


def record(
    batch: Batch,
    game: StoredGame,
    caller: Caller,
    change: Change,
    idempotency: IdempotencyRecord = NO_IDEMPOTENCY_KEY,
    made_at: datetime | None = None,
) -> Written:
    """Apply the change, and save the new version with its history entry. This checks nothing."""
    version = max(game.version + 1, game.min_next_version)
    entry = HistoryEntry(game.id, version, datetime.now(UTC), caller.author, change, *idempotency)
    game = changes.apply(game, entry)
    if game.finished_at and game.stored_played_at is None:
        # Use the phone's time of the last roll as the time of play. A seat key is not trusted with
        # a time from before the game was created.
        is_believed = made_at and (caller.seat is None or made_at >= game.created_at)
        game = game._replace(stored_played_at=made_at if is_believed else entry.at)
    batch.save(game, entry)
    return Written(game, entry, replayed=False)


def require_secret(idempotency_key: str | None) -> str:
    """Return the secret to derive new keys from: the idempotency key, or else a random one.

    Raises InvalidRequest if the idempotency key is too short to be a secret.
    """
    if idempotency_key is not None and len(idempotency_key) < MIN_SECRET_KEY_LENGTH:
        raise InvalidRequest.at(
            "/Idempotency-Key",
            "Repeating this request returns the keys again, so its idempotency key must be a "
            f"secret: random, and at least {MIN_SECRET_KEY_LENGTH} characters long. "
            "A UUID will do.",
        )
    return idempotency_key or random_id()


def require_stamp(game: StoredGame, expected: Collection[str] | None) -> None:
    """Raise PreconditionFailed unless the game's stamp is in `expected`. None accepts any."""
    if expected is not None and game.stamp not in expected:
        raise PreconditionFailed(
            "The ETag in If-Match is not the game's current one. Get the game again, and send its "
            "ETag, with its quotes, if the request still applies."
        )


def fingerprint(request: dict[str, object]) -> str:
    """Return a hash of a request's fields.

    It shows whether a later request with the same idempotency key is really a retry.
    """
    # Leave out fields that are None, so that adding a field in a later release changes no hash.
    return digest(_canonical({name: v for name, v in request.items() if v is not None}))


def require_same_request(earlier_hash: str | None, request_hash: str | None) -> None:
    if earlier_hash != request_hash:
        raise IdempotencyKeyReused(
            "This idempotency key was used for a different request. Use a new key for each new "
            "write, and the same key only to repeat one."
        )


def require_valid_id(game_id: str) -> str:
    """Return the id, or raise GameNotFound if it is malformed. PostgreSQL would fail on a NUL."""
    if not ID.fullmatch(game_id):
        raise no_such_game()
    return game_id


def require_found(game: StoredGame | None) -> StoredGame:
    if game is None:
        raise no_such_game()
    return game


def no_such_game() -> GameNotFound:
    return GameNotFound("No game has this id. Check the id; the game may have been deleted.")
