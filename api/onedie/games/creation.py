"""New games: from a Play, or as the rematch of a finished one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from onedie.errors import GameInProgress, GameNotFound, InvalidRequest
from onedie.games.access import Issued, require_unrevoked
from onedie.games.changes import ids_to_store
from onedie.games.die import play_computers
from onedie.games.groups import require_open, require_room_for
from onedie.games.keys import derive_keys, digest, draw_keys, random_id
from onedie.games.queries import get
from onedie.games.seats import check_computer_seats, check_player_ids
from onedie.games.service import GameService
from onedie.games.writes import (
    WriteRequest,
    fingerprint,
    open_game,
    record,
    require_same_request,
    require_secret,
    require_stamp,
    require_valid_id,
    require_writable,
)
from onedie.rules import VARIANTS, Play, Position, Setup, check
from onedie.rules.terms import USUAL_RULES
from onedie.rules.validation import check_setup, settings_that_apply
from onedie.storage import Author, Batch, Change, Creation, LogEntry, Prefetch, StoredGame
from onedie.storage.records import Dice

CREATION_KEY_LIFE = timedelta(hours=24)


class Rematched(NamedTuple):
    game: StoredGame
    is_new: bool


async def create(
    games: GameService,
    play: Play,
    *,
    dice: Dice = "either",
    metadata: Mapping[str, str] | None = None,
    player_ids: Sequence[str | None] | None = None,
    computer_seats: Sequence[int] | None = None,
    group_id: str | None = None,
    key: str | None = None,
    idempotency_key: str | None = None,
    replays_for_ever: bool = False,
) -> Issued:
    """Store a Play as a new game, and give it with its keys.

    The same idempotency key gives the same game and keys again. Refuses a Play that breaks the
    rules, a key that is no app key, no key where games are not public, and a group that does not
    take the game.
    """
    app, secret = games.creator(key, "Creating a game"), require_secret(idempotency_key)
    position = check(play)
    if dice == "server" and position.throws:
        raise InvalidRequest.at(
            "/rolls", 'With dice "server", the server makes every roll. Leave rolls out.'
        )
    author: Author = "app" if app else "host"
    position = replace(position, throws=tuple(t._replace(author=author) for t in position.throws))
    ids = ids_to_store(check_player_ids(player_ids, position.setup)) if player_ids else ()
    computers = check_computer_seats(computer_seats or (), position.setup)
    key_hash = idempotency_key and digest(f"creation\n{app or ''}\n{idempotency_key}")
    request_hash = fingerprint(
        {
            **position.as_play(),
            "dice": dice,
            "metadata": metadata or None,
            "player_ids": ids or None,
            "computer_seats": computers or None,
            "group": group_id,
        }
    )

    def work(batch: Batch) -> Issued | Creation:
        now = datetime.now(UTC)
        earlier = batch.creation_for(key_hash)
        if earlier and (replays_for_ever or now - earlier.at < CREATION_KEY_LIFE):
            require_same_request(earlier.request_hash, request_hash)
            return earlier
        if group_id is not None:
            require_room_for(batch, group_id, app)
        id, (salt, keys) = random_id(), draw_keys(secret)
        played = play_computers(games.die, position, computers, author)
        game = StoredGame(
            id=id,
            series_id=id,
            app=app,
            dice=dice,
            position=played,
            metadata=dict(metadata or {}),
            stored_player_ids=ids,
            computer_seats=computers,
            group_id=group_id,
            key_sets=[keys.hashes],
            finished_at=None if played.numbers_left else now,
            created_at=now,
            updated_at=now,
        )
        _save_new(batch, game, author)
        if key_hash:
            batch.save_creation(Creation(key_hash, request_hash, salt, id, now))
        return Issued(game, keys, replayed=False)

    outcome = await games.store.write(Prefetch(creation=key_hash), work)
    if isinstance(outcome, Issued):
        return outcome
    game = await get(games, outcome.game_id)
    return Issued(game, require_unrevoked(game, derive_keys(secret, outcome.salt)), replayed=True)


async def rematch(
    games: GameService,
    call: WriteRequest,
    variant: str | None = None,
    targets: Sequence[int] | None = None,
    house_rules: Mapping[str, Any] | None = None,
) -> Rematched:
    """Start the game that follows a finished or ended one, or give the one that already does.

    Any of the game's keys will do. Refuses a game in progress, a closed group, and targets or
    house rules that do not suit the variant.
    """
    credentials = await games.credentials(call.key)

    def work(batch: Batch) -> tuple[StoredGame, StoredGame | None]:
        old, caller = open_game(batch, call, credentials)
        if old.rematch_id:
            return old, None
        require_stamp(old, call.expected_stamps)
        if old.position.next:
            raise GameInProgress("A game in progress has no rematch. Finish or end this one first.")
        require_writable(old, caller)
        if old.group_id and (group := batch.groups.get(old.group_id)):
            require_open(group)
        position = Position(next_setup(old, variant, targets, house_rules))
        id = random_id()
        old = record(batch, old, caller, Change("rematch", rematch_id=id)).game
        new = old._replace(
            id=id,
            version=0,
            rematch_id=None,
            rewrites=0,
            mends=(),
            finished_at=None,
            ended_by=None,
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
    if len(game.position.throws) > 1:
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
        player_ids=game.stored_player_ids or None,
        computer_seats=game.computer_seats or None,
    )
    batch.save(game, LogEntry(game.id, 0, game.created_at, author, change))
