"""Tells this process's watchers when their game changes.

The process's own writes are published at once. Those of other processes are found by asking for
the versions of the watched games a few times a second, which works on both databases and behind
a transaction pooler, where LISTEN does not.
"""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from onedie.errors import Unavailable
from onedie.storage import Store, StoredGame

POLL_SECONDS = 0.3

_log = logging.getLogger("onedie.feed")


class Channel:
    """The newest version of one game. There is no queue, so a slow watcher builds no backlog."""

    def __init__(self, game: StoredGame) -> None:
        self.game = game
        self.is_deleted = False
        # Lets watchers share the work of rendering this version.
        self.rendered: dict[object, bytes] = {}
        self.bells: set[asyncio.Event] = set()

    def show(self, game: StoredGame) -> None:
        self.game, self.rendered = game, {}
        self.ring()

    def ring(self) -> None:
        for bell in self.bells:
            bell.set()


class Feed:
    """The channels of the games that this process's streams follow."""

    def __init__(self, store: Store) -> None:
        self.closing = asyncio.Event()
        self._store = store
        self._channels: dict[str, Channel] = {}
        self._polling: asyncio.Task[None] | None = None

    @contextmanager
    def watch(self, game: StoredGame) -> Iterator[tuple[Channel, asyncio.Event]]:
        """The game's channel, and a bell that is set whenever the channel changes."""
        channel = self._channels.setdefault(game.id, Channel(game))
        self.publish(game)
        bell = asyncio.Event()
        channel.bells.add(bell)
        if self._polling is None:
            self._polling = asyncio.create_task(self._poll())
        try:
            yield channel, bell
        finally:
            channel.bells.remove(bell)
            if not channel.bells:
                del self._channels[game.id]

    def publish(self, game: StoredGame) -> None:
        channel = self._channels.get(game.id)
        if channel and game.version > channel.game.version:
            channel.show(game)

    def publish_deletion(self, game_id: str) -> None:
        if channel := self._channels.get(game_id):
            channel.is_deleted = True
            channel.ring()

    def close(self) -> None:
        self.closing.set()
        if self._polling:
            self._polling.cancel()

    async def _poll(self) -> None:
        while self._channels:
            await asyncio.sleep(POLL_SECONDS)
            try:
                await self._catch_up()
            except Unavailable:
                continue
            except Exception:
                _log.exception("Could not look for changes to the watched games")
        self._polling = None

    async def _catch_up(self) -> None:
        known = {id: channel.game for id, channel in self._channels.items()}
        stamps = await self._store.stamps(known)
        for game_id in known.keys() - stamps.keys():
            self.publish_deletion(game_id)
        changed = [id for id, stamp in stamps.items() if stamp != known[id].stamp]
        for game in await self._store.games(changed):
            channel = self._channels.get(game.id)
            # Read after the channel's game, this one is right even if its version is lower, as it
            # is after a restore.
            if channel and (channel.game is known[game.id] or game.version > channel.game.version):
                channel.show(game)
