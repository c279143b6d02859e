"""Builds a Selection from a request's filters, and lists the games that it selects."""

import re
from collections.abc import AsyncIterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from onedie.errors import InvalidRequest, KeyRequired
from onedie.games.access.callers import is_in_use
from onedie.games.access.keys import ID
from onedie.games.groups import groups
from onedie.games.queries import Page, read_cursor
from onedie.games.service import GameService
from onedie.storage import Selection, StoredGame
from onedie.storage.queries.rankings import Rankings

_EPOCH = datetime.fromtimestamp(0, UTC)
_LAST_TIME = datetime(9999, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_CURSOR = re.compile(rf"([0-9]{{1,17}})-({ID.pattern})")
_GAMES_AT_A_TIME = 100


async def select(
    games: GameService,
    key: str | None,
    *,
    group: str | None = None,
    metadata: Sequence[str] | None = None,
    **filters: Any,
) -> Selection:
    """Return a Selection of the group's games, or else those of the app whose key this is.

    `filters` are Selection's other fields. Filtering by `metadata` or `player_id` needs the key of
    the group or the app, and raises KeyRequired without it.

    Raises GroupNotFound for an unknown group, and InvalidRequest for a `metadata` entry that is not
    `name:value`. Raises KeyRequired or KeyInvalid if there is neither a group nor an app key.
    """
    if group is not None:
        owner = Selection(group_id=(await groups.get(games, group)).id)
    elif key:
        owner = Selection(app=games.app_keys.require_app(key, "A selection without group=ID"))
    else:
        raise KeyRequired(
            "Name a group with group=ID, or send an app key as Authorization: Bearer <key>."
        )
    entries = [entry.partition(":") for entry in metadata or ()]
    if not all(colon for _, colon, _ in entries):
        raise InvalidRequest.at("/metadata", "Write this filter as name:value, such as table:7.")
    for name, value in filters.items():
        if isinstance(value, datetime):
            # Clamp the time first, since one near year 1 or 9999 overflows when it is converted.
            filters[name] = min(max(value, _EPOCH), _LAST_TIME).astimezone(UTC)
    pairs = tuple((name, value) for name, _, value in entries)
    selection = owner._replace(metadata=pairs, **filters)
    await require_key_for_filters(games, key, selection)
    return selection


async def require_key_for_filters(
    games: GameService, key: str | None, selection: Selection
) -> None:
    """Raise KeyRequired if the selection filters by private data that this key may not see."""
    is_private = selection.metadata or selection.player_id is not None
    if is_private and not await is_owner(games, key, selection):
        raise KeyRequired(
            "Filtering by player_id or metadata needs the group's key or its app's: send "
            "Authorization: Bearer <key>."
        )


async def is_owner(games: GameService, key: str | None, selection: Selection) -> bool:
    """Return whether the key belongs to the selection's app or group, and may see private data."""
    if selection.group_id is None:
        return selection.app is not None and games.app_keys.credentials(key).app == selection.app
    return groups.can_manage(games, await groups.get(games, selection.group_id), key)


def listed_in(group_id: str) -> Selection:
    """Return a Selection of the games on a group's page "Every game".

    Players are offered only the names in these games, since the group's host can change those.
    """
    return Selection(group_id, omits_replaced=True)


async def of_keys(games: GameService, keys: Mapping[str, str]) -> Selection:
    """Return a Selection of the series that these keys open.

    `keys` maps series ids to keys. Invalid keys are ignored.
    """
    key_sets = await games.store.key_sets(keys)
    opened = [id for id, sets in key_sets.items() if is_in_use(keys[id], sets)]
    return Selection(series_ids=tuple(opened))


async def rankings_of_keys(games: GameService, keys: Mapping[str, str]) -> Rankings:
    """Return the rankings over all the series that these keys open.

    `keys` maps series ids to keys. Invalid keys are ignored.
    """
    return await games.store.rankings(await of_keys(games, keys))


async def page(
    games: GameService, selection: Selection, limit: int, cursor: str | None = None
) -> Page[StoredGame]:
    """Return one page of the selected games, newest first.

    Raises InvalidRequest for a bad cursor.
    """
    after = None
    if cursor:
        microseconds, last_id = read_cursor(_CURSOR, cursor)
        after = (time_from(microseconds), last_id)
    items = await games.store.selected_games(selection, after, limit + 1)
    return Page(items[:limit], len(items) > limit, lambda g: f"{time_text(g.created_at)}-{g.id}")


async def in_chunks(games: GameService, selection: Selection) -> AsyncIterator[list[StoredGame]]:
    """Yield all the selected games, oldest first, in lists of up to 100."""
    after = None
    read = games.store.selected_games
    while part := await read(selection, after, _GAMES_AT_A_TIME, newest_first=False):
        yield part
        after = (part[-1].created_at, part[-1].id)


def time_text(time: datetime) -> str:
    """Return a time as microseconds since 1970, for a cursor or an event's id."""
    return str((time - _EPOCH) // _MICROSECOND)


def time_from(text: str) -> datetime:
    """Parse a time that is written as microseconds since 1970."""
    return _EPOCH + int(text) * _MICROSECOND
