"""Streams the changes to a selection's games, so that a reader can keep a copy up to date.

It scans the games in the order of their last change, again and again, and each scan is called a
pass. A write can become visible after its timestamp, so each pass starts OVERLAP before the
previous one began. If a restore or a purge has lost changes, the reader gets a "reset" event.
"""

import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from onedie.errors import InvalidRequest
from onedie.games.access.privacy import RedactedGame, redact_for
from onedie.games.groups import groups
from onedie.games.groups.selections import time_from, time_text
from onedie.games.live.feed import OVERLAP
from onedie.games.service import GameService
from onedie.storage import Selection
from onedie.storage.queries.selection import Cursor
from onedie.storage.store import ChangePage, GameChange

_CHANGES_AT_A_TIME = 200
# Matches a cursor such as 1798135200000000-1798135201000000-6f1c2a9e4b7d48c3a05e9d1b7c3f2e84-0.
_STREAM_CURSOR = re.compile(r"([0-9]{1,17})-([0-9]{1,17})-([0-9a-f]{32}|)(?:-([0-9]{1,17}))?")
_NEVER = time_from("0")


class StreamCursor(NamedTuple):
    """A reader's place in a stream, which is sent as each event's id.

    The stream scans the changed games again and again. The cursor has the time when the current
    scan began, and the last change that it has read. A reader that reconnects can thus go on from
    the middle of a scan.
    """

    began: datetime
    after: Cursor
    # The time of the latest restore or purge that this reader has seen. It keeps the reader from
    # getting a second "reset" event for the same one.
    resync_before: datetime = _NEVER

    def __str__(self) -> str:
        place = f"{time_text(self.after[0])}-{self.after[1]}"
        return f"{time_text(self.began)}-{place}-{time_text(self.resync_before)}"


class ChangeEvent(NamedTuple):
    """An event that says a game has changed or is deleted, or that a full resync is needed."""

    kind: Literal["summary", "removed", "reset"]
    id: str | None = None
    game: RedactedGame | None = None


class Follower:
    """Follows one selection for one reader. Create it with `begin`."""

    def __init__(
        self, games: GameService, selection: Selection, key: str | None, cursor: StreamCursor
    ) -> None:
        self._games = games
        self._selection = selection
        self._key = key
        self.cursor = cursor
        # The last change that was sent for each game, so that overlapping passes do not repeat it.
        self._sent: dict[str, GameChange] = {}

    @classmethod
    async def begin(
        cls, games: GameService, selection: Selection, key: str | None, resume: str | None
    ) -> "Follower":
        """Return a new follower.

        It starts after the event whose id is `resume`. Without that, it starts at the selection's
        `updated_after`, or else now. Raises InvalidRequest if `resume` is malformed.
        """
        now = datetime.now(UTC)
        if resume:
            return cls(games, selection, key, _parse_cursor(resume))
        if selection.updated_after:
            return cls(games, selection, key, StreamCursor(now, (selection.updated_after, "")))
        follower = cls(games, selection, key, StreamCursor(now, (now - OVERLAP, "")))
        # A stream that starts now must not send earlier changes, so mark them as sent.
        async for changes, resync_before in follower._pages():
            follower._sent.update((change.id, change) for change in changes)
            after = changes[-1].cursor if changes else follower.cursor.after
            follower.cursor = StreamCursor(now, after, resync_before or _NEVER)
        return follower

    async def events(self) -> AsyncGenerator[ChangeEvent, None]:
        """Yield events for ever. After each, `self.cursor` is the place from which to resume.

        Raises GroupNotFound once the selection's group is deleted.
        """
        feed = self._games.feed
        async for event in self._finish_pass():
            yield event
        async with aclosing(feed.follow_owner(self._selection)) as changes:
            async for _ in changes:
                await feed.throttle(self._selection)
                if self._selection.group_id:
                    await groups.get(self._games, self._selection.group_id)
                began, _, resync_before = self.cursor
                self.cursor = StreamCursor(datetime.now(UTC), (began - OVERLAP, ""), resync_before)
                async for event in self._finish_pass():
                    yield event

    async def _finish_pass(self) -> AsyncIterator[ChangeEvent]:
        """Yield the events from the cursor to the end of the current pass."""
        next_start = self.cursor.began - OVERLAP
        async for changes, resync_before in self._pages():
            if resync_before and resync_before > self.cursor.resync_before:
                self.cursor = self.cursor._replace(resync_before=resync_before)
                if min(self.cursor.after[0], next_start) <= resync_before:
                    yield ChangeEvent("reset")
            unsent = [change for change in changes if self._sent.get(change.id) != change]
            found = await self._games.store.games([c.id for c in unsent if c.version is not None])
            games = {game.id: game for game in found}
            # Check the key after reading the games, so that a replaced key never sees a later
            # change.
            credentials = await self._games.credentials(self._key if games else None)
            for change in changes:
                self.cursor = self.cursor._replace(after=change.cursor)
                # Skip a game that has changed again, since it may no longer match the filters. If
                # it does, the next scan sends it.
                if (game := games.get(change.id)) and game.version == change.version:
                    self._sent[change.id] = change
                    yield ChangeEvent("summary", game.id, redact_for(credentials, game))
                elif change.version is None and self._sent.get(change.id) != change:
                    self._sent[change.id] = change
                    yield ChangeEvent("removed", change.id)
            self._sent = {id: sent for id, sent in self._sent.items() if sent.at > next_start}

    async def _pages(self) -> AsyncIterator[ChangePage]:
        """Yield pages of changes, from the cursor up to the newest change.

        The caller must move the cursor to the end of each page before it asks for the next.
        """
        read = self._games.store.changes
        is_full = True
        while is_full:
            page = await read(self._selection, self.cursor.after, _CHANGES_AT_A_TIME)
            is_full = len(page.games) == _CHANGES_AT_A_TIME
            yield page


def _parse_cursor(text: str) -> StreamCursor:
    if (match := _STREAM_CURSOR.fullmatch(text)) is None:
        raise InvalidRequest.at(
            "/Last-Event-ID", "Send the id of an event from this stream unchanged, or leave it out."
        )
    began = min(time_from(match[1]), datetime.now(UTC))
    after = (time_from(match[2]), match[3])
    return StreamCursor(max(began, _NEVER + OVERLAP), after, time_from(match[4] or "0"))
