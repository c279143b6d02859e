"""The Feed lets streams follow one game, or all the games of an app or a group."""

import asyncio
import time
from collections.abc import AsyncGenerator, Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from onedie.concurrency import KeyedLock
from onedie.games.live.poller import Poller
from onedie.storage import Selection, Store, StoredGame

# A write can become visible this long after its timestamp, so each poll looks back this far. Its
# commit may take 30 seconds, and the servers' clocks may differ by 30 more.
OVERLAP = timedelta(seconds=60)
# The least time between two watchers' database reads. The longer gap below applies while the server
# is writing, so that reads do not delay rolls.
_GAP_SECONDS = 0.005
_GAP_BESIDE_WRITES_SECONDS = 0.045


class Snapshot(NamedTuple):
    """One version of a game, with a cache of its renderings that all its watchers share."""

    game: StoredGame
    rendered: dict[object, bytes]


class Feed:
    """Tracks the games, apps and groups that streams follow, and polls them for changes."""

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
        """Yield the game now and whenever it has changed, and None once it is deleted.

        Closing or opening its group counts as a change. Only the newest version is yielded, so a
        slow reader skips some.
        """
        self.publish(game.id, game)
        return self._games.follow(game.id, Snapshot(game, {}))

    def follow_owner(self, selection: Selection) -> AsyncGenerator[object, None]:
        """Yield now, and after each change to any game of the selection's app or group.

        It may also yield when nothing has changed. The value itself means nothing.
        """
        if not self._owners.states:
            self._owners_read_at = datetime.now(UTC)
        return self._owners.follow(selection.owner, "not yet read")

    def publish(self, game_id: str, game: StoredGame | None) -> None:
        """Tell the watchers of this one game about this process's own write, at once.

        `game` is None for a deletion. Watchers of a whole app or group learn of it at the next
        poll.
        """
        known = self._games.states.get(game_id)
        if known and (game is None or game.version > known.game.version):
            self._games.publish(game_id, game and Snapshot(game, {}))

    async def throttle(self, selection: Selection) -> None:
        """Wait until this watcher may read from the database.

        Watchers' reads are spaced out so that they do not slow down rolls. Only one watcher of each
        app or group is in line at a time, so a group with hundreds of watchers delays only itself.
        """
        async with self._owner_locks.hold(selection.owner), self._throttle_lock:
            gap = _GAP_BESIDE_WRITES_SECONDS if self._store.is_writing else _GAP_SECONDS
            # Count from when the last read was due, so that the event loop's own delays do not add
            # up.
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
        # Compare stamps and not versions, since a restore can lower a game's version.
        copies = (snapshot.game for snapshot in known.values() if snapshot)
        changed = [g.id for g in copies if stamps.get(g.id) != (g.stamp, g.group_closed_at)]
        found = {game.id: Snapshot(game, {}) for game in await self._store.games(changed)}
        return {id: found.get(id) for id in changed}

    async def _changed_owners(self, known: Mapping[Selection, object]) -> dict[Selection, object]:
        asked_at = datetime.now(UTC)
        # A watcher is woken when the activity of its app or group after `since` differs from the
        # last poll's. Moving `since` can cause that too, so round it down to a whole minute.
        since = (self._owners_read_at - OVERLAP).replace(second=0, microsecond=0)
        marks = await self._store.activity(known, since)
        self._owners_read_at = asked_at
        return {owner: marks.get(owner) for owner in known if marks.get(owner) != known[owner]}
