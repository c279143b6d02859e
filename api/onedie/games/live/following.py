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
from onedie.games.groups.selections import require_key_for_filters, time_from, time_text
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
    """One event of the stream. The route `GET /v1/events` describes each kind."""

    kind: Literal["summary", "unselected", "removed", "reset", "caught_up"]
    id: str | None = None
    game: RedactedGame | None = None


class Follower:
    """Follows one selection for one reader. Create it with `begin`."""

    def __init__(
        self,
        games: GameService,
        selection: Selection,
        key: str | None,
        cursor: StreamCursor,
        tells_unselected: bool,
    ) -> None:
        self._games = games
        self._selection = selection
        self._key = key
        self.cursor = cursor
        self._tells_unselected = tells_unselected
        # The last change that was sent for each game, so that overlapping passes do not repeat it.
        self._sent: dict[str, GameChange] = {}

    @classmethod
    async def begin(
        cls,
        games: GameService,
        selection: Selection,
        key: str | None,
        resume: str | None,
        *,
        tells_unselected: bool,
    ) -> "Follower":
        """Return a new follower.

        It starts after the event whose id is `resume`. Without that, it starts at the selection's
        `updated_after`, or else now. With `tells_unselected`, it also tells of the changed games
        that do not match the filters. Raises InvalidRequest if `resume` is malformed.
        """
        now = datetime.now(UTC)
        start = StreamCursor(now, (selection.updated_after or now - OVERLAP, ""))
        cursor = _parse_cursor(resume) if resume else start
        follower = cls(games, selection, key, cursor, tells_unselected)
        if resume or selection.updated_after:
            return follower
        # A stream that starts now must not send earlier changes, so mark them as sent.
        async for changes, resync_before in follower._pages():
            follower._sent.update((change.id, change) for change in changes)
            after = changes[-1].cursor if changes else follower.cursor.after
            follower.cursor = StreamCursor(now, after, resync_before or _NEVER)
        return follower

    async def events(self, *, follow: bool) -> AsyncGenerator[ChangeEvent, None]:
        """Yield events. After each, `self.cursor` is the place from which to resume.

        With `follow`, it goes on for ever. Without it, the last event is "caught_up". That comes
        after every change from the stream's start up to the time of this call.

        Raises GroupNotFound once the selection's group is deleted, and KeyRequired once a key that
        the filters need has been replaced.
        """
        async for event in self._finish_pass():
            yield event
        # `follow_owner` yields once at the start, so one new pass is always made. That pass finds
        # any write that was committed late, with a time that the cursor had already passed.
        async with aclosing(self._games.feed.follow_owner(self._selection)) as changes:
            async for _ in changes:
                await self._start_pass()
                async for event in self._finish_pass():
                    yield event
                if not follow:
                    break
        yield ChangeEvent("caught_up")

    async def _start_pass(self) -> None:
        """Wait for this reader's turn to read, and move the cursor to the start of a new pass."""
        await self._games.feed.throttle(self._selection)
        if self._selection.group_id:
            await groups.get(self._games, self._selection.group_id)
        began, _, resync_before = self.cursor
        self.cursor = StreamCursor(datetime.now(UTC), (began - OVERLAP, ""), resync_before)

    async def _finish_pass(self) -> AsyncIterator[ChangeEvent]:
        """Yield the events from the cursor to the end of the current pass."""
        next_start = self.cursor.began - OVERLAP
        async for changes, resync_before in self._pages():
            if resync_before and resync_before > self.cursor.resync_before:
                self.cursor = self.cursor._replace(resync_before=resync_before)
                if min(self.cursor.after[0], next_start) <= resync_before:
                    yield ChangeEvent("reset")
            unsent = [change for change in changes if self._sent.get(change.id) != change]
            games = await self._selected_games([c.id for c in unsent if c.version is not None])
            for change in unsent:
                self.cursor = self.cursor._replace(after=change.cursor)
                if game := games.get(change.id):
                    # The game may have changed again since the page was read, so record the change
                    # that is really sent.
                    change = GameChange(game.updated_at, game.id, game.version)
                    yield ChangeEvent("summary", game.id, game)
                elif change.version is None:
                    yield ChangeEvent("removed", change.id)
                elif self._tells_unselected:
                    yield ChangeEvent("unselected", change.id)
                if change.at > next_start:
                    self._sent[change.id] = change
            if changes:
                self.cursor = self.cursor._replace(after=changes[-1].cursor)
        self._sent = {id: sent for id, sent in self._sent.items() if sent.at > next_start}

    async def _selected_games(self, ids: list[str]) -> dict[str, RedactedGame]:
        """Return those of these games that match the filters now, by id, redacted for the key."""
        if not ids:
            return {}
        found = await self._games.store.games(ids, matching=self._selection)
        # Check the key after reading the games, so that a replaced key never sees a later change.
        await require_key_for_filters(self._games, self._key, self._selection)
        credentials = await self._games.credentials(self._key if found else None)
        return {game.id: redact_for(credentials, game) for game in found}

    async def _pages(self) -> AsyncIterator[ChangePage]:
        """Yield pages of changes, from the cursor up to the newest change.

        The caller must move the cursor to the end of each page before it asks for the next.
        """
        scanned = self._selection
        if self._tells_unselected:
            # Drop every filter but `updated_after`. A later pass looks back by OVERLAP, and must
            # not report the games that were last changed before the stream's start.
            scanned = scanned.owner._replace(updated_after=scanned.updated_after)
        is_full = True
        while is_full:
            page = await self._games.store.changes(scanned, self.cursor.after, _CHANGES_AT_A_TIME)
            is_full = len(page.games) == _CHANGES_AT_A_TIME
            yield page


def _parse_cursor(text: str) -> StreamCursor:
    if (match := _STREAM_CURSOR.fullmatch(text)) is None:
        raise InvalidRequest.at(
            "/Last-Event-ID",
            "Send the id of an event from this stream unchanged, or leave it out. In the SDK, that "
            "is the cursor of a change.",
        )
    began = min(time_from(match[1]), datetime.now(UTC))
    after = (time_from(match[2]), match[3])
    return StreamCursor(max(began, _NEVER + OVERLAP), after, time_from(match[4] or "0"))
