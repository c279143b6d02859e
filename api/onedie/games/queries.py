"""Reads games and their histories. Anyone who has a game's id may read it."""

import re
from collections.abc import AsyncIterator, Callable, Mapping
from typing import Generic, NamedTuple, TypeVar

from onedie.errors import InvalidRequest
from onedie.games import changes
from onedie.games.access.callers import find_caller
from onedie.games.access.privacy import public_entry, sees_private
from onedie.games.service import GameService
from onedie.games.writes import no_such_game, require_found, require_valid_id
from onedie.storage import HistoryEntry, StoredGame

T = TypeVar("T")

_HISTORY_CURSOR = re.compile(r"v([0-9]{1,10})")


class Page(NamedTuple, Generic[T]):
    """One page of a longer list."""

    items: list[T]
    has_more: bool
    # Returns the cursor for the items after a given item, so that a reply can stop at any item.
    cursor_after: Callable[[T], str]


async def get(games: GameService, game_id: str) -> StoredGame:
    """Return the game. Raises GameNotFound."""
    return require_found(await games.store.game(require_valid_id(game_id)))


async def of_series(
    games: GameService, keys: Mapping[str, str], *, status: str | None = None, limit: int
) -> list[StoredGame]:
    """Return up to `limit` of the games that these keys open, the most recently played first.

    `keys` maps each series id to a key, and `status` is an optional filter. Games whose key is no
    longer valid are dropped after the limit is applied.
    """
    recent = await games.store.games_of_series(keys, status, limit) if keys else []
    credentials = games.app_keys.credentials
    return [game for game in recent if find_caller(game, credentials(keys[game.series_id]))]


async def history(
    games: GameService, game_id: str, key: str | None, *, limit: int, cursor: str | None
) -> Page[HistoryEntry]:
    """Return a page of the game's history, oldest first, without what this key may not see.

    Raises GameNotFound, and InvalidRequest for a bad cursor.
    """
    first = int(read_cursor(_HISTORY_CURSOR, cursor)[0]) if cursor else 0
    game = await get(games, game_id)
    items = await games.store.entries(game_id, first=first, limit=limit)
    if not sees_private(await games.credentials(key), game):
        items = list(map(public_entry, items))
    has_more = bool(items) and items[-1].version < game.version
    return Page(items, has_more, lambda entry: f"v{entry.version + 1}")


async def history_between(
    games: GameService, game: StoredGame, first: int, last: int
) -> AsyncIterator[HistoryEntry]:
    """Yield the history entries from version `first` to version `last`, inclusive.

    Raises GameNotFound if the game is deleted meanwhile.
    """
    while first <= last:
        entries = await games.store.entries(game.id, first=first, limit=last + 1 - first)
        if not entries:
            raise no_such_game()
        # The store reads a number of entries, and not a range of versions. Versions jump after a
        # database is restored, so the read may go past `last`.
        for entry in entries:
            if entry.version <= last:
                yield entry
        first = entries[-1].version + 1


async def game_at(games: GameService, game: StoredGame, version: int) -> StoredGame:
    """Return the game with its position and its version rewound to an earlier `version`.

    It replays the history. Do not rely on the other fields, such as `rematch_id` and the keys,
    which may keep their present values.
    """
    then = game._replace(edits=())
    async for entry in history_between(games, game, 0, min(version, game.version)):
        then = changes.apply(then, entry)
    return then


def read_cursor(form: re.Pattern[str], cursor: str) -> tuple[str, ...]:
    """Return the parts of the cursor that the regular expression `form` captures.

    Raises InvalidRequest if the cursor does not match it.
    """
    if (match := form.fullmatch(cursor)) is None:
        raise InvalidRequest.at("/cursor", "Send next_cursor from the page before, unchanged.")
    return match.groups()
