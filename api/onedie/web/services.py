"""The long-lived parts of one server process."""

from starlette.requests import Request

from onedie import formats, odds
from onedie.games import Games
from onedie.rules import Position
from onedie.settings import Settings
from onedie.web.limits import Limits
from onedie.web.metrics import Metrics
from onedie.web.side_work import SideWorker

# Reading this much takes less time than handing it to a thread.
_SMALL_FILE = 1024


class Services:
    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self.settings = settings
        self.metrics = metrics
        self.games = Games(settings)
        self.limits = Limits(enabled=settings.rate_limits)
        self._odds = SideWorker("odds")
        self._reading = SideWorker("files")

    async def odds_of(self, position: Position) -> odds.Odds:
        return await self._odds.run(odds.odds_of, position)

    async def read_rolls(self, content: bytes) -> list[formats.WrittenRoll]:
        if len(content) <= _SMALL_FILE:
            return formats.read_rolls(content)
        return await self._reading.run(formats.read_rolls, content)

    async def close(self) -> None:
        self._odds.close()
        self._reading.close()
        await self.games.close()


def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services
