"""Creates a stored game from a Play."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from onedie.errors import InvalidRequest
from onedie.games.access.key_sets import Issued, keys_to_show
from onedie.games.access.keys import (
    derive_host_key,
    digest,
    generate_host_key,
    key_set_of,
    keys_for,
    random_id,
)
from onedie.games.changes import ids_to_store
from onedie.games.groups.groups import require_group_accepts_game
from onedie.games.people.seats import check_computer_seats, check_player_ids
from onedie.games.play.die import play_computers
from onedie.games.queries import get
from onedie.games.service import GameService
from onedie.games.writes import (
    fingerprint,
    require_same_request,
    require_secret,
)
from onedie.rules import Play, position_from_play
from onedie.storage import Author, Batch, Change, CreationRecord, HistoryEntry, Prefetch, StoredGame
from onedie.storage.records import MAX_PLAYED_AHEAD, Dice, seating_of

CREATION_KEY_LIFE = timedelta(hours=24)


async def create(
    games: GameService,
    play: Play,
    *,
    dice: Dice = "either",
    metadata: Mapping[str, str] | None = None,
    player_ids: Sequence[str | None] | None = None,
    computer_seats: Sequence[int] | None = None,
    group_id: str | None = None,
    played_at: datetime | None = None,
    key: str | None = None,
    idempotency_key: str | None = None,
    from_phone: bool = False,
) -> Issued:
    """Store a Play as a new game, and return it with its keys.

    For 24 hours, a retry with the same idempotency key returns the same game and keys. With
    `from_phone` there is no time limit, since a phone may stay offline for weeks after a reply was
    lost.

    Raises InvalidRequest if the Play breaks the rules, and IdempotencyKeyReused if a retry differs.
    Raises KeyRequired or KeyInvalid as `authorize_creation` does, and Forbidden if the group does
    not accept the game.
    """
    app = games.authorize_creation(key, "Creating a game", in_group=group_id is not None)
    secret = require_secret(idempotency_key)
    position = position_from_play(play)
    require_not_in_future(played_at)
    if dice == "server" and position.throws:
        raise InvalidRequest.at(
            "/rolls", 'With dice "server", the server makes every roll. Leave rolls out.'
        )
    author: Author = "app" if app else "host"
    position = replace(position, throws=tuple(t._replace(author=author) for t in position.throws))
    ids = ids_to_store(check_player_ids(player_ids, len(play.players))) if player_ids else ()
    computers = check_computer_seats(computer_seats or (), position.setup)
    people = seating_of(position.setup.players, ids, ())
    key_hash = idempotency_key and digest(f"creation\n{app or ''}\n{idempotency_key}")
    request_hash = fingerprint(
        {
            **position.as_play(),
            "dice": dice,
            "metadata": metadata or None,
            "player_ids": ids or None,
            "computer_seats": computers or None,
            "group": group_id,
            "played_at": played_at and played_at.isoformat(),
        }
    )

    def work(batch: Batch) -> Issued | CreationRecord:
        now = datetime.now(UTC)
        earlier = batch.creation_for(key_hash)
        if earlier and (from_phone or now - earlier.at < CREATION_KEY_LIFE):
            require_same_request(earlier.request_hash, request_hash)
            return earlier
        if group_id is not None:
            require_group_accepts_game(batch, group_id, app)
        id = random_id()
        salt, host = generate_host_key(secret)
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
            key_sets=[key_set_of(host, people)],
            finished_at=None if played.numbers_left else now,
            stored_played_at=played_at or (None if played.numbers_left else now),
            created_at=now,
            updated_at=now,
        )
        save_new(batch, game, author)
        if key_hash:
            batch.save_creation(CreationRecord(key_hash, request_hash, salt, id, now))
        return Issued(game, keys_for(host, people), replayed=False)

    outcome = await games.store.write(Prefetch(creation=key_hash), work)
    if isinstance(outcome, Issued):
        return outcome
    game = await get(games, outcome.game_id)
    keys = await keys_to_show(games, game, derive_host_key(secret, outcome.salt))
    return Issued(game, keys, replayed=True)


def require_not_in_future(played_at: datetime | None) -> None:
    """Raise InvalidRequest if the time is over a day ahead, which no time zone can explain."""
    if played_at and played_at > datetime.now(UTC) + MAX_PLAYED_AHEAD:
        raise InvalidRequest.at(
            "/played_at",
            "This time is over a day ahead. Give the time at which the game was played, "
            "or leave it out.",
        )


def save_new(batch: Batch, game: StoredGame, author: Author) -> None:
    """Save a new game in the batch, with the first entry of its history."""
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
        numbers=game.stored_numbers or None,
    )
    batch.save(game, HistoryEntry(game.id, 0, game.created_at, author, change))
