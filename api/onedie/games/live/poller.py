"""Polls the database for changes, and wakes this process's watchers.

The watchers share one poll, a few times a second. That works on both databases, and behind a
transaction pooler, where PostgreSQL's LISTEN does not.
"""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from typing import Generic, TypeVar

from onedie.errors import Unavailable

POLL_SECONDS = 0.3

Topic = TypeVar("Topic")
State = TypeVar("State")

_log = logging.getLogger("onedie.feed")


class Poller(Generic[Topic, State]):
    """Holds the newest state of each followed topic. A slow watcher skips states, so none queue up.

    `fetch_changed` is given the known states, and returns the new states of the topics that
    changed.
    """

    def __init__(
        self, fetch_changed: Callable[[Mapping[Topic, State]], Awaitable[Mapping[Topic, State]]]
    ) -> None:
        self._fetch_changed = fetch_changed
        self.states: dict[Topic, State] = {}
        self._wakeups: dict[Topic, set[asyncio.Event]] = {}
        self._polling: asyncio.Task[None] | None = None

    async def follow(self, topic: Topic, first: State) -> AsyncGenerator[State, None]:
        """Yield the topic's state now, and its newest state whenever that has changed.

        `first` becomes the topic's state if nobody is following the topic yet.
        """
        wakeup = asyncio.Event()
        wakeups = self._wakeups.setdefault(topic, set())
        wakeups.add(wakeup)
        self.states.setdefault(topic, first)
        self._polling = self._polling or asyncio.create_task(self._poll())
        try:
            while True:
                wakeup.clear()
                yield self.states[topic]
                await wakeup.wait()
        finally:
            wakeups.remove(wakeup)
            if not wakeups:
                del self._wakeups[topic], self.states[topic]

    def publish(self, topic: Topic, state: State) -> None:
        if topic in self.states:
            self.states[topic] = state
            for wakeup in self._wakeups[topic]:
                wakeup.set()

    def close(self) -> None:
        if self._polling:
            self._polling.cancel()

    async def _poll(self) -> None:
        while self.states:
            await asyncio.sleep(POLL_SECONDS)
            known = dict(self.states)
            try:
                for topic, state in (await self._fetch_changed(known)).items():
                    # Skip a topic that was published during the query, since that state may be
                    # newer.
                    if self.states.get(topic) is known[topic]:
                        self.publish(topic, state)
            except Unavailable:
                continue
            except Exception:
                _log.exception("Could not look for changes to what is watched")
        self._polling = None
