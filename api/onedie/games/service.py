"""The GameService holds the long-lived objects that every action on games needs."""

import secrets
from collections.abc import Callable

from onedie.concurrency import Throttle
from onedie.games.access.callers import AppKeys, Credentials
from onedie.games.access.keys import GROUP_KEY_PREFIX
from onedie.games.live.feed import Feed
from onedie.rules.terms import FACES
from onedie.settings import Settings
from onedie.storage import Store

# A function that returns the server's next throw.
Die = Callable[[], int]


def fair_die() -> int:
    """Return a cryptographically random throw."""
    return secrets.choice(FACES)


class GameService:
    """One server's store, feed, app keys and die."""

    def __init__(self, settings: Settings, die: Die = fair_die) -> None:
        self.store = Store(settings.database_url)
        self.feed = Feed(self.store)
        # Spaces out the commits that change many games, so that rolls get most of the writer's
        # time.
        self.bulk_throttle = Throttle()
        self.app_keys = AppKeys(settings.app_keys)
        self._public_games = settings.public_games
        self.die = die

    async def credentials(self, key: str | None) -> Credentials:
        """Return the key's Credentials, which name its app or its group if it has one."""
        found = self.app_keys.credentials(key)
        if key and key.startswith(GROUP_KEY_PREFIX) and not found.app:
            group = await self.store.group_with_key(found.key_hash or "")
            return found._replace(group_id=group.id if group else None)
        return found

    def allows_anonymous(self, *, in_group: bool = False) -> bool:
        """Return whether a request with no app key may create a game or a group.

        Pass `in_group` if it creates a game in an existing group.
        """
        return self._public_games is True or (self._public_games == "groups" and in_group)

    def authorize_creation(
        self, key: str | None, purpose: str, *, in_group: bool = False
    ) -> str | None:
        """Return the name of the app that will own a new game or group, or None if there is no key.

        Raises KeyInvalid if `key` is not an app key, and KeyRequired if it is missing and the
        server requires one.
        """
        if key or not self.allows_anonymous(in_group=in_group):
            return self.app_keys.require_app(key, purpose)
        return None

    async def close(self) -> None:
        self.feed.close()
        await self.store.close()
