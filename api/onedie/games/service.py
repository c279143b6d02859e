"""What every action needs."""

import secrets
from collections.abc import Callable

from onedie.concurrency import Throttle
from onedie.games.access.callers import AppKeys, Credentials
from onedie.games.access.keys import GROUP_KEY_PREFIX
from onedie.games.live.feed import Feed
from onedie.rules.terms import FACES
from onedie.settings import Settings
from onedie.storage import Store

# Gives the server's next throw.
Die = Callable[[], int]


def fair_die() -> int:
    """One throw that nobody can foresee."""
    return secrets.choice(FACES)


class GameService:
    """One server's store, feed, app keys and die."""

    def __init__(self, settings: Settings, die: Die = fair_die) -> None:
        self.store = Store(settings.database_url)
        self.feed = Feed(self.store)
        # For the commits that change many games, so that rolls keep most of the writer's time.
        self.bulk_throttle = Throttle()
        self.app_keys = AppKeys(settings.app_keys)
        self._public_games = settings.public_games
        self.die = die

    async def credentials(self, key: str | None) -> Credentials:
        """Whose key this is, as far as that can be told without a game."""
        found = self.app_keys.credentials(key)
        if key and key.startswith(GROUP_KEY_PREFIX) and not found.app:
            group = await self.store.group_with_key(found.key_hash or "")
            return found._replace(group_id=group.id if group else None)
        return found

    def allows_anonymous(self, *, in_group: bool = False) -> bool:
        """Whether someone with no app key may create a group, or a game in a group or in none."""
        return self._public_games is True or (self._public_games == "groups" and in_group)

    def authorize_creation(
        self, key: str | None, purpose: str, *, in_group: bool = False
    ) -> str | None:
        """The app that will own what this key creates. Refuses a key that is no app's."""
        if key or not self.allows_anonymous(in_group=in_group):
            return self.app_keys.require_app(key, purpose)
        return None

    async def close(self) -> None:
        self.feed.close()
        await self.store.close()
