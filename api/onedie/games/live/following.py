"""Follows a selection, and misses no game however long the reader was away.

It reads the games in the order of their last change, in passes. A write can turn up later than the
time that it bears, so each pass starts OVERLAP before the previous one began.
"""

import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from datetime import UTC, datetime
from typing import Any, NamedTuple

from onedie.errors import InvalidRequest
from onedie.games.groups import groups
from onedie.games.groups.selections import time_from, time_text
from onedie.games.live.feed import OVERLAP
from onedie.games.service import GameService
from onedie.storage import Selection, StoredGame
from onedie.storage.selection import Cursor

_CHANGES_AT_A_TIME = 200
# 1798135200000000-1798135201000000-6f1c2a9e4b7d48c3a05e9d1b7c3f2e84
_BOOKMARK = re.compile(r"([0-9]{1,17})-([0-9]{1,17})-([0-9a-f]{32}|)")


class Bookmark(NamedTuple):
    """How far a reader has come: when its pass began, and where in the pass it is.

    With both, a reader that drops its connection again and again still gets to the pass's end.
    """

    began: datetime
    after: Cursor

    def __str__(self) -> str:
        return f"{time_text(self.began)}-{time_text(self.after[0])}-{self.after[1]}"


class Follower:
    """One reader of one selection. Make it with `begin`."""

    def __init__(self, games: GameService, selection: Selection, bookmark: Bookmark) -> None:
        self._games, self._selection = games, selection
        self.bookmark = bookmark
        # The version and the time of each game that a later pass may meet again.
        self._told: dict[str, tuple[int, datetime]] = {}

    @classmethod
    async def begin(
        cls, games: GameService, selection: Selection, resume: str | None
    ) -> "Follower":
        """From the bookmark `resume`, from the selection's `updated_after`, or else from now."""
        now = datetime.now(UTC)
        if resume:
            return cls(games, selection, _bookmark_from(resume))
        if selection.updated_after:
            return cls(games, selection, Bookmark(now, (selection.updated_after, "")))
        follower = cls(games, selection, Bookmark(now, (now - OVERLAP, "")))
        # What is there already is no news.
        while changes := await follower._next_changes():
            follower._told.update((row.id, (row.version, row.updated_at)) for row in changes)
            follower.bookmark = Bookmark(now, (changes[-1].updated_at, changes[-1].id))
        return follower

    async def changed_games(self) -> AsyncGenerator[StoredGame, None]:
        """Each game that changes, without end. `bookmark` then stands just after it.

        Raises GroupNotFound once the selection's group is deleted.
        """
        feed = self._games.feed
        async for game in self._finish_pass():
            yield game
        async with aclosing(feed.follow_owner(self._selection)) as changes:
            async for _ in changes:
                await feed.take_turn(self._selection)
                if self._selection.group_id:
                    await groups.get(self._games, self._selection.group_id)
                self.bookmark = Bookmark(datetime.now(UTC), (self.bookmark.began - OVERLAP, ""))
                async for game in self._finish_pass():
                    yield game

    async def _finish_pass(self) -> AsyncIterator[StoredGame]:
        began = self.bookmark.began
        while changes := await self._next_changes():
            news = [r.id for r in changes if self._told.get(r.id) != (r.version, r.updated_at)]
            games = {game.id: game for game in await self._games.store.games(news)}
            for row in changes:
                self.bookmark = Bookmark(began, (row.updated_at, row.id))
                # A game that has changed again may no longer be selected. The next pass sees to it.
                if (game := games.get(row.id)) and game.version == row.version:
                    self._told[game.id] = (game.version, game.updated_at)
                    yield game
            self._told = {id: told for id, told in self._told.items() if told[1] > began - OVERLAP}

    async def _next_changes(self) -> Any:
        store = self._games.store
        return await store.changes(self._selection, self.bookmark.after, _CHANGES_AT_A_TIME)


def _bookmark_from(text: str) -> Bookmark:
    if (match := _BOOKMARK.fullmatch(text)) is None:
        raise InvalidRequest.at(
            "/Last-Event-ID", "Send the id of an event from this stream unchanged, or leave it out."
        )
    began = min(time_from(match[1]), datetime.now(UTC))
    return Bookmark(max(began, time_from("0") + OVERLAP), (time_from(match[2]), match[3]))
