"""New games: from a Play, or as the rematch of a finished one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from onedie.errors import GameInProgress, GameNotFound, InvalidRequest
from onedie.games.auth import identify
from onedie.games.keys import Keys, derive_keys, digest, random_id
from onedie.games.queries import get
from onedie.games.writes import (
    GameService,
    WriteRequest,
    fingerprint,
    record,
    require_found,
    require_same_request,
    require_stamp,
    require_valid_id,
)
from onedie.rules import VARIANTS, Play, Position, Setup, check
from onedie.rules.terms import USUAL_RULES
from onedie.rules.validation import check_setup, settings_that_apply
from onedie.storage import Author, Batch, Change, Creation, LogEntry, Prefetch, StoredGame
from onedie.storage.records import Dice

CREATION_KEY_LIFE = timedelta(hours=24)
MIN_SECRET_KEY_LENGTH = 20


class Created(NamedTuple):
    game: StoredGame
    keys: Keys
    replayed: bool


class Rematched(NamedTuple):
    game: StoredGame
    is_new: bool


async def create(
    games: GameService,
    play: Play,
    *,
    dice: Dice = "either",
    metadata: Mapping[str, str] | None = None,
    key: str | None = None,
    idempotency_key: str | None = None,
    replays_for_ever: bool = False,
) -> Created:
    """Store a Play as a new game, and give it with its keys.

    The same idempotency key gives the same game and keys again. Refuses a Play that breaks the
    rules, a key that is no app key, and no key where games are not public.
    """
    app = None
    if key or not games.are_public:
        app = games.app_keys.require_app(key, "Creating a game")
    if idempotency_key is not None and len(idempotency_key) < MIN_SECRET_KEY_LENGTH:
        raise InvalidRequest.at(
            "/Idempotency-Key",
            "Repeating this header gives the game's keys again, so it must be a secret: random, "
            f"and at least {MIN_SECRET_KEY_LENGTH} characters long. A UUID will do.",
        )
    position = check(play)
    if dice == "server" and position.throws:
        raise InvalidRequest.at(
            "/rolls", 'With dice "server", the server makes every roll. Leave rolls out.'
        )
    author: Author = "app" if app else "host"
    position = replace(position, throws=tuple(t._replace(author=author) for t in position.throws))
    seats, secret = len(play.players), idempotency_key or random_id()
    key_hash = idempotency_key and digest(f"creation\n{app or ''}\n{idempotency_key}")
    request_hash = fingerprint({**position.as_play(), "dice": dice, "metadata": metadata or None})

    def work(batch: Batch) -> Created | Creation:
        now = datetime.now(UTC)
        earlier = batch.creation_for(key_hash)
        if earlier and (replays_for_ever or now - earlier.at < CREATION_KEY_LIFE):
            require_same_request(earlier.request_hash, request_hash)
            return earlier
        id, salt = random_id(), random_id()
        keys = derive_keys(secret, salt, seats)
        game = StoredGame(
            id=id,
            series_id=id,
            app=app,
            dice=dice,
            position=position,
            metadata=dict(metadata or {}),
            key_hashes=keys.hashes,
            created_at=now,
            updated_at=now,
        )
        _save_new(batch, game, author)
        if key_hash:
            batch.save_creation(Creation(key_hash, request_hash, salt, id, now))
        return Created(game, keys, replayed=False)

    outcome = await games.store.write(Prefetch(creation=key_hash), work)
    if isinstance(outcome, Created):
        return outcome
    game = await get(games, outcome.game_id)
    return Created(game, derive_keys(secret, outcome.salt, seats), replayed=True)


async def rematch(
    games: GameService,
    call: WriteRequest,
    variant: str | None = None,
    targets: Sequence[int] | None = None,
    house_rules: Mapping[str, Any] | None = None,
) -> Rematched:
    """Start the game that follows a finished one, or give the one that already does.

    Any of the game's keys will do. Refuses an unfinished game, and targets that do not suit the
    variant.
    """
    credentials = games.app_keys.credentials(call.key)

    def work(batch: Batch) -> tuple[StoredGame, StoredGame | None]:
        old = require_found(batch.game(call.game_id))
        caller = identify(old, credentials)
        if old.rematch_id:
            return old, None
        require_stamp(old, call.expected_stamps)
        if old.position.next:
            raise GameInProgress("Only a finished game has a rematch. Finish this one first.")
        position = Position(next_setup(old, variant, targets, house_rules))
        id = random_id()
        old = record(batch, old, caller, Change("rematch", rematch_id=id)).game
        new = old._replace(
            id=id,
            version=0,
            rematch_id=None,
            rewrites=0,
            mends=(),
            position=position,
            created_at=old.updated_at,
        )
        _save_new(batch, new, caller.author)
        return old, new

    old, new = await games.store.write(Prefetch(require_valid_id(call.game_id)), work)
    games.feed.publish(old)
    if new:
        return Rematched(new, is_new=True)
    if earlier := await games.store.game(old.rematch_id or ""):
        return Rematched(earlier, is_new=False)
    raise GameNotFound("This game's one rematch has been deleted. Create a new game.")


def next_setup(
    game: StoredGame,
    variant: str | None,
    targets: Sequence[int] | None,
    given_rules: Mapping[str, Any] | None,
) -> Setup:
    """The set-up of the game's rematch, with what is given in the place of what it would keep."""
    old = game.position.setup
    variant = variant or old.variant
    if targets is None and VARIANTS[variant].needs_targets:
        targets = old.targets
    carried = settings_that_apply(old.house_rules, variant)
    carried["first_seat"] = (old.house_rules.first_seat + 1) % len(old.players)
    carried.update(given_rules or {})
    house_rules = replace(USUAL_RULES, **carried)
    return check_setup(Setup(variant, old.players, tuple(targets or ()) or None, house_rules))


def _save_new(batch: Batch, game: StoredGame, author: Author) -> None:
    position = game.position
    change = Change(
        "create",
        start=0 if position.throws else None,
        added=position.throws or None,
        guess=position.announced,
        setup=position.setup,
        metadata=game.metadata,
    )
    batch.save(game, LogEntry(game.id, 0, game.created_at, author, change))
