"""Creates, changes and deletes groups.

Anyone who has a group's id can see its games. The group's key acts as the host of each of them.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

from onedie.errors import Forbidden, GroupNotFound, InvalidRequest, KeyInvalid, KeyRequired
from onedie.games.access.keys import ID, derive_group_key, digest, generate_group_key, random_id
from onedie.games.service import GameService
from onedie.games.writes import fingerprint, require_same_request, require_secret
from onedie.rules.terms import DEFAULT_HOUSE_RULES, HouseRules
from onedie.rules.validation import house_rule_errors, house_rules_for_variant
from onedie.storage import Batch, Prefetch, Selection, StoredGroup
from onedie.storage.queries.boards import BoardChanges, BoardState
from onedie.storage.records import Dice

T = TypeVar("T")


class GroupSettings(NamedTuple):
    """The settings to give a group.

    A field that is None is not changed, though house rules are adjusted to fit a new variant. A
    `variant` of "" clears the group's variant.
    """

    name: str | None = None
    variant: str | None = None
    house_rules: Mapping[str, Any] | None = None
    dice: Dice | None = None
    is_open: bool | None = None


class NewGroup(NamedTuple):
    """A group and its key. `replayed` is true if an earlier copy of the request made the key."""

    group: StoredGroup
    key: str
    replayed: bool


async def create(
    games: GameService, settings: GroupSettings, key: str | None, idempotency_key: str | None
) -> NewGroup:
    """Store a new group, and return it with its key. `key` is the caller's app key, if any.

    A retry with the same idempotency key returns the same group. If the group's key has been
    replaced since, the retry raises KeyInvalid.

    Also raises KeyInvalid if `key` is not an app key, and KeyRequired if it is missing and the
    server requires one. Raises InvalidRequest for bad house rules or too short an idempotency key.
    """
    app = games.authorize_creation(key, "Creating a group")
    secret = require_secret(idempotency_key)
    creation_hash = idempotency_key and digest(f"group\n{app or ''}\n{idempotency_key}")
    request_hash = fingerprint(settings._asdict())

    def work(batch: Batch) -> NewGroup:
        if creation_hash and (earlier := batch.groups.created_by(creation_hash)):
            require_same_request(earlier.request_hash, request_hash)
            return _replayed(earlier, secret)
        salt, group_key = generate_group_key(secret)
        now = datetime.now(UTC)
        blank = StoredGroup(
            id=random_id(),
            name="",
            app=app,
            key_hash=digest(group_key),
            created_at=now,
            updated_at=now,
            salt=salt,
            creation_hash=creation_hash,
            request_hash=request_hash,
        )
        group = _with_settings(blank, settings)
        batch.groups.add(group)
        return NewGroup(group, group_key, replayed=False)

    return await games.store.write(Prefetch(), work)


async def get(games: GameService, group_id: str) -> StoredGroup:
    """Return the group. Raises GroupNotFound."""
    return _require_found(next(iter(await among(games, [group_id])), None))


async def among(games: GameService, ids: Collection[str]) -> list[StoredGroup]:
    """Return those of these groups that exist, in the same order."""
    valid = [id for id in ids if ID.fullmatch(id)]
    found = {group.id: group for group in await games.store.groups(valid)} if valid else {}
    return [found[id] for id in valid if id in found]


async def board_changes(
    games: GameService, selection: Selection, known: BoardState
) -> BoardChanges:
    """Return what has changed on a group's board since `known`. Raises GroupNotFound."""
    return _require_found(await games.store.board_changes(selection, known))


async def update(
    games: GameService, group_id: str, key: str | None, settings: GroupSettings
) -> StoredGroup:
    """Change the given settings, and return the group.

    Raises what `get_authorized` does, and InvalidRequest if the house rules do not fit the variant.
    """
    await get_authorized(games, group_id, key)

    def work(batch: Batch) -> StoredGroup:
        group = _with_settings(_get_authorized_in(games, batch, group_id, key), settings)
        group = group._replace(updated_at=datetime.now(UTC))
        batch.groups.replace(group)
        return group

    return await games.store.write(Prefetch(group_id=group_id), work)


async def delete(games: GameService, group_id: str, key: str | None) -> None:
    """Delete the group, but not its games. Raises what `get_authorized` does."""
    await get_authorized(games, group_id, key)

    def work(batch: Batch) -> None:
        batch.groups.delete(_get_authorized_in(games, batch, group_id, key).id)

    await games.store.write(Prefetch(group_id=group_id), work)


async def replace_key(
    games: GameService, group_id: str, key: str | None, idempotency_key: str | None
) -> NewGroup:
    """Give the group a new key, and revoke the old one. Raises what `get_authorized` does.

    An exact retry of the latest such request returns the same new key, although the key that it
    sends may be revoked by then.
    """
    secret = require_secret(idempotency_key)
    asker = games.app_keys.credentials(key)
    idempotency_id = idempotency_key and digest(f"{asker.app or asker.key_hash}\n{idempotency_key}")

    def repeated_in(group: StoredGroup) -> NewGroup | None:
        if idempotency_id and group.replacement_hash == idempotency_id:
            return _replayed(group, secret)
        _require_key(games, group, key)
        return None

    def work(batch: Batch) -> NewGroup:
        group = _get_in(batch, group_id)
        return repeated_in(group) or save_new_key(batch, group, secret, idempotency_id)

    earlier = repeated_in(await get(games, group_id))
    return earlier or await games.store.write(Prefetch(group_id=group_id), work)


def save_new_key(
    batch: Batch, group: StoredGroup, secret: str, idempotency_id: str | None = None
) -> NewGroup:
    """Save a locked group with a new key that is derived from `secret`, and return both."""
    salt, key = generate_group_key(secret)
    group = group._replace(key_hash=digest(key), salt=salt, replacement_hash=idempotency_id)
    group = group._replace(updated_at=datetime.now(UTC))
    batch.groups.replace(group)
    return NewGroup(group, key, replayed=False)


def _replayed(group: StoredGroup, secret: str) -> NewGroup:
    """Derive the key that an earlier request issued. Raises KeyInvalid if it has been replaced."""
    key = derive_group_key(secret, group.salt)
    if not is_key_of(group, key):
        raise KeyInvalid(
            "This idempotency key was used before, and the group's key that it returned has been "
            "replaced since then. Use the current key."
        )
    return NewGroup(group, key, replayed=True)


async def get_authorized(games: GameService, group_id: str, key: str | None) -> StoredGroup:
    """Return the group, without locking it, if `key` is its own or its app's.

    Raises GroupNotFound, KeyRequired or KeyInvalid.
    """
    return _require_key(games, await get(games, group_id), key)


def is_key_of(group: StoredGroup, key: str | None) -> bool:
    """Return whether this is the group's own key."""
    return key is not None and digest(key) == group.key_hash


def can_manage(games: GameService, group: StoredGroup, key: str | None) -> bool:
    """Return whether this is the group's own key or its app's."""
    is_its_app = group.app is not None and games.app_keys.credentials(key).app == group.app
    return is_its_app or is_key_of(group, key)


def house_rules_of(group: StoredGroup) -> HouseRules:
    """Return the house rules that the group's start page offers as its defaults."""
    return replace(DEFAULT_HOUSE_RULES, **group.house_rules or {})


def require_group_accepts_game(batch: Batch, group_id: str, app: str | None) -> None:
    """Raise GroupNotFound or Forbidden unless the group accepts a new game from this app."""
    require_accepts_game_of(_get_in(batch, group_id), app)


def require_accepts_game_of(group: StoredGroup, app: str | None) -> None:
    """Raise Forbidden unless the group is open and belongs to `app`. None stands for no app."""
    if group.app and group.app != app:
        raise Forbidden(
            "This group takes only the games of the app that made it. Send its key.",
            cause="group_of_app",
        )
    if app and not group.app:
        raise Forbidden(
            "This group was made without an app key, so it does not accept an app's games. Leave "
            "the app key out, or use it to make a new group."
        )
    require_open(group)


def require_open(group: StoredGroup) -> None:
    """Raise Forbidden if the group is closed."""
    if not group.is_open:
        raise Forbidden(
            "This group is closed to new games. To open it, PATCH it with open set to "
            "true, using the group's key.",
            cause="group_closed",
        )


def _with_settings(group: StoredGroup, settings: GroupSettings) -> StoredGroup:
    given = {name: value for name, value in settings._asdict().items() if value is not None}
    group = group._replace(**given)
    if group.is_open:
        group = group._replace(closed_at=None)
    elif group.closed_at is None:
        group = group._replace(closed_at=datetime.now(UTC))
    if not group.variant:
        return group._replace(variant=None)
    if settings.house_rules is None:
        return group._replace(
            house_rules=house_rules_for_variant(house_rules_of(group), group.variant)
        )
    if field_errors := list(house_rule_errors(house_rules_of(group), group.variant)):
        raise InvalidRequest(field_errors)
    return group


def _get_authorized_in(
    games: GameService, batch: Batch, group_id: str, key: str | None
) -> StoredGroup:
    return _require_key(games, _get_in(batch, group_id), key)


def _require_key(games: GameService, group: StoredGroup, key: str | None) -> StoredGroup:
    if not key:
        raise KeyRequired("This needs the group's key: send Authorization: Bearer <key>.")
    if not can_manage(games, group, key):
        raise KeyInvalid(
            "This key is not for this group, or has been replaced. Use the group's current key."
        )
    return group


def _get_in(batch: Batch, group_id: str) -> StoredGroup:
    return _require_found(batch.groups.get(group_id) if ID.fullmatch(group_id) else None)


def _require_found(found: T | None) -> T:
    if found is None:
        raise GroupNotFound("No group has this id. Check the id; the group may have been deleted.")
    return found
