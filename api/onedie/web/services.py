"""The long-lived objects of one server process."""

import asyncio

from starlette.requests import Request

from onedie.games import GameService
from onedie.games.service import Die
from onedie.settings import Settings
from onedie.web.file_reader import FileReader
from onedie.web.limits import Limits
from onedie.web.metrics import Metrics
from onedie.web.odds_cache import OddsCache


class Services:
    """What the routes of one process share: its games, limits, metrics and threads."""

    def __init__(self, settings: Settings, metrics: Metrics, die: Die) -> None:
        self.settings = settings
        self.metrics = metrics
        self.games = GameService(settings, die)
        self.limits = Limits(enabled=settings.rate_limits)
        self.download_lock = asyncio.Lock()
        self.odds = OddsCache()
        self.files = FileReader()

    async def close(self) -> None:
        self.odds.close()
        self.files.close()
        await self.games.close()


def services_of(request: Request) -> Services:
    """Return the Services of the app that is serving this request."""
    services: Services = request.app.state["services"]
    return services
