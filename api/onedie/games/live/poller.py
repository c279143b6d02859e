"""Tells this process's watchers when what they follow changes, whichever server wrote.

One query a few times a second serves all of them. That works on both databases, and behind a
transaction pooler, where LISTEN does not.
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
    """The newest state of each followed topic. With no queue, a slow watcher builds no backlog.

    `look` takes the states that are known, and gives those that have changed.
    """

    def __init__(
        self, look: Callable[[Mapping[Topic, State]], Awaitable[Mapping[Topic, State]]]
    ) -> None:
        self._look = look
        self.states: dict[Topic, State] = {}
        self._bells: dict[Topic, set[asyncio.Event]] = {}
        self._polling: asyncio.Task[None] | None = None

    async def follow(self, topic: Topic, first: State) -> AsyncGenerator[State, None]:
        """The topic's state now and after each change. It is `first` if nobody follows it yet."""
        bell, bells = asyncio.Event(), self._bells.setdefault(topic, set())
        bells.add(bell)
        self.states.setdefault(topic, first)
        self._polling = self._polling or asyncio.create_task(self._poll())
        try:
            while True:
                bell.clear()
                yield self.states[topic]
                await bell.wait()
        finally:
            bells.remove(bell)
            if not bells:
                del self._bells[topic], self.states[topic]

    def publish(self, topic: Topic, state: State) -> None:
        if topic in self.states:
            self.states[topic] = state
            for bell in self._bells[topic]:
                bell.set()

    def close(self) -> None:
        if self._polling:
            self._polling.cancel()

    async def _poll(self) -> None:
        while self.states:
            await asyncio.sleep(POLL_SECONDS)
            known = dict(self.states)
            try:
                for topic, state in (await self._look(known)).items():
                    # What was published during the query may be newer than its answer.
                    if self.states.get(topic) is known[topic]:
                        self.publish(topic, state)
            except Unavailable:
                continue
            except Exception:
                _log.exception("Could not look for changes to what is watched")
        self._polling = None
