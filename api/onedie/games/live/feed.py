"""What can be followed: one game, or all the games of an app or a group."""

import asyncio
import time
from collections.abc import AsyncGenerator, Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from onedie.concurrency import KeyedLock
from onedie.games.live.poller import Poller
from onedie.storage import Selection, Store, StoredGame

# A write can turn up this long after the time that it bears. Half is for its commit, which the
# database cuts off after 30 seconds, and half for the difference between the servers' clocks.
OVERLAP = timedelta(seconds=60)
# Between one watcher's reading and the next one's. Rolls come first, so it is longer beside them.
_GAP_SECONDS = 0.005
_GAP_BESIDE_WRITES_SECONDS = 0.045


class Snapshot(NamedTuple):
    """One version of a game. Its watchers share what they have rendered of it."""

    game: StoredGame
    rendered: dict[object, bytes]


class Feed:
    """The games, apps and groups that this process's streams follow."""

    def __init__(self, store: Store) -> None:
        self.closing = asyncio.Event()
        self._store = store
        self._games = Poller[str, Snapshot | None](self._changed_games)
        self._owners = Poller[Selection, object](self._changed_owners)
        self._owners_read_at = datetime.now(UTC)
        self._throttle_lock = asyncio.Lock()
        self._next_read_at = 0.0
        self._owner_locks = KeyedLock()

    def follow_game(self, game: StoredGame) -> AsyncGenerator[Snapshot | None, None]:
        """The game now and after each change, and None once it is deleted."""
        self.publish(game.id, game)
        return self._games.follow(game.id, Snapshot(game, {}))

    def follow_owner(self, selection: Selection) -> AsyncGenerator[object, None]:
        """Yields now, after any change to the selection's app or group, and now and then."""
        if not self._owners.states:
            self._owners_read_at = datetime.now(UTC)
        return self._owners.follow(selection.owner, "not yet read")

    def publish(self, game_id: str, game: StoredGame | None) -> None:
        """Tell of this process's own write, or with None of a deletion, before the next poll."""
        known = self._games.states.get(game_id)
        if known and (game is None or game.version > known.game.version):
            self._games.publish(game_id, game and Snapshot(game, {}))

    async def throttle(self, selection: Selection) -> None:
        """Wait until this watcher of many games may read what has changed.

        Owners take turns, so one with hundreds of watchers makes only its own wait.
        """
        async with self._owner_locks.hold(selection.owner), self._throttle_lock:
            gap = _GAP_BESIDE_WRITES_SECONDS if self._store.is_writing else _GAP_SECONDS
            # From when the last turn was due, so that a busy process's own delays do not add up.
            now = time.monotonic()
            self._next_read_at = max(self._next_read_at + gap, now)
            await asyncio.sleep(self._next_read_at - now)

    def close(self) -> None:
        self.closing.set()
        self._games.close()
        self._owners.close()

    async def _changed_games(
        self, known: Mapping[str, Snapshot | None]
    ) -> dict[str, Snapshot | None]:
        stamps = await self._store.stamps(known)
        # By the stamp and not the version, which is lower after a restore.
        changed = [id for id, was in known.items() if was and stamps.get(id) != was.game.stamp]
        found = {game.id: Snapshot(game, {}) for game in await self._store.games(changed)}
        return {id: found.get(id) for id in changed}

    async def _changed_owners(self, known: Mapping[Selection, object]) -> dict[Selection, object]:
        asked_at = datetime.now(UTC)
        # A mark also changes when a game falls out of this period. Starting it on a whole minute
        # makes that false alarm come once a minute at most.
        since = (self._owners_read_at - OVERLAP).replace(second=0, microsecond=0)
        marks = await self._store.activity(known, since)
        self._owners_read_at = asked_at
        return {owner: marks.get(owner) for owner in known if marks.get(owner) != known[owner]}
