"""Tells this process's watchers when something may have changed among an app's or group's games.

One query a few times a second serves all of them, whichever server wrote.
"""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from onedie.errors import Unavailable
from onedie.games.live.feed import POLL_SECONDS
from onedie.storage import Selection, Store

# A write can turn up this long after the time that it bears. Half is for its commit, which the
# database cuts off after 30 seconds, and half for the difference between the servers' clocks.
OVERLAP = timedelta(seconds=60)
# Between one watcher's reading and the next one's. Rolls come first, so it is longer beside them.
_GAP_SECONDS = 0.005
_GAP_BESIDE_WRITES_SECONDS = 0.2

_log = logging.getLogger("onedie.feed")


@dataclass
class _Watched:
    mark: object = "not yet read"
    bells: set[asyncio.Event] = field(default_factory=set)


class Activity:
    """The apps and groups that this process's streams follow."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._watched: dict[Selection, _Watched] = {}
        self._polling: asyncio.Task[None] | None = None
        self._turns = asyncio.Lock()

    @contextmanager
    def watch(self, selection: Selection) -> Iterator[asyncio.Event]:
        """A bell that is set after any change to the selection's app or group, and now and then."""
        owner = Selection(selection.group_id, selection.app)
        watched, bell = self._watched.setdefault(owner, _Watched()), asyncio.Event()
        watched.bells.add(bell)
        if self._polling is None:
            self._polling = asyncio.create_task(self._poll())
        try:
            yield bell
        finally:
            watched.bells.remove(bell)
            if not watched.bells:
                del self._watched[owner]

    async def take_turn(self) -> None:
        """Wait until this watcher may read what has changed."""
        async with self._turns:
            is_writing = self._store.is_writing
            await asyncio.sleep(_GAP_BESIDE_WRITES_SECONDS if is_writing else _GAP_SECONDS)

    def close(self) -> None:
        if self._polling:
            self._polling.cancel()

    async def _poll(self) -> None:
        answered_at = datetime.now(UTC)
        while self._watched:
            await asyncio.sleep(POLL_SECONDS)
            asked_at, owners = datetime.now(UTC), dict(self._watched)
            # It moves once a minute. Always moving, it would ring as each game fell behind it.
            since = (answered_at - OVERLAP).replace(second=0, microsecond=0)
            try:
                marks = await self._store.activity(owners, since)
            except Unavailable:
                continue
            except Exception:
                _log.exception("Could not look for changes to the watched groups")
                continue
            answered_at = asked_at
            for owner, watched in owners.items():
                if watched.mark != marks.get(owner):
                    watched.mark = marks.get(owner)
                    for bell in watched.bells:
                        bell.set()
        self._polling = None
