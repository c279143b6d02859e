"""The long-lived parts of one server process."""

import asyncio
from functools import partial

from starlette.requests import Request

from onedie import formats, odds
from onedie.formats.reader import is_packed, lines_of
from onedie.games import GameService
from onedie.games.service import Die
from onedie.rules import Position, Setup
from onedie.settings import Settings
from onedie.stats.results import Results, results_of
from onedie.stats.statistics import Stats, statistics_of
from onedie.storage import Selection
from onedie.storage.rankings import Rankings
from onedie.web.cpu_pool import CpuPool
from onedie.web.limits import Limits
from onedie.web.metrics import Metrics
from onedie.wording import Language

# Reading this much takes less time than handing it to a thread.
_SMALL_FILE = 1024
_RECENT_ODDS = 128
_RECENT_SETUPS = 512


class Services:
    """What the routes of one process share: its games, limits, metrics and threads."""

    def __init__(self, settings: Settings, metrics: Metrics, die: Die) -> None:
        self.settings = settings
        self.metrics = metrics
        self.games = GameService(settings, die)
        self.limits = Limits(enabled=settings.rate_limits)
        self.rendering_downloads = asyncio.Lock()
        self._odds = CpuPool("odds")
        self._recent_odds: dict[Position, asyncio.Task[odds.Odds]] = {}
        self._odds_by_setup: dict[Setup, odds.Odds] = {}
        self._reading = CpuPool("files")
        # Apart, since one of these may take its whole time limit.
        self._workbooks = CpuPool("workbooks")

    async def odds_of(self, position: Position) -> odds.Odds:
        """Every phone at a table asks within a moment, so they share one answer."""
        task = self._recent_odds.get(position)
        if task is None or (task.done() and (task.cancelled() or task.exception())):
            task = self._recent_odds[position] = asyncio.create_task(
                self._odds.run(odds.odds_of, position)
            )
            if len(self._recent_odds) > _RECENT_ODDS:
                del self._recent_odds[next(iter(self._recent_odds))]
        return await asyncio.shield(task)

    async def _odds_from_start(self, setup: Setup) -> odds.Odds:
        """Kept apart from the odds of games in play, which would soon push these out."""
        known = self._odds_by_setup
        if (found := known.get(setup)) is None:
            found = known[setup] = await self.odds_of(Position(setup))
            if len(known) > _RECENT_SETUPS:
                del known[next(iter(known))]
        return found

    async def statistics_of(self, selection: Selection) -> Stats:
        return await statistics_of(self.games.store, selection, self._odds_from_start)

    async def results_of(self, rankings: Rankings) -> Results:
        return await results_of(self.games.store, rankings, self._odds_from_start)

    async def read_file(self, content: bytes | str, column: str | None = None) -> formats.Reading:
        if len(content) <= _SMALL_FILE and not is_packed(content):
            return formats.read(content, column)
        return await self._pool_for(content).run(partial(formats.read, column=column), content)

    async def text_of_file(self, content: bytes, language: Language) -> str:
        lines = await self._pool_for(content).run(partial(lines_of, language=language), content)
        return "\r\n".join(lines)

    def _pool_for(self, content: bytes | str) -> CpuPool:
        return self._workbooks if is_packed(content) else self._reading

    async def close(self) -> None:
        self._odds.close()
        self._reading.close()
        self._workbooks.close()
        await self.games.close()


def services_of(request: Request) -> Services:
    """The services of the app that is serving this request."""
    services: Services = request.app.state["services"]
    return services
