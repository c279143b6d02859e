"""Renders a group's board in parts, once for everyone who watches the same group and period."""

import asyncio
import time
from typing import Any
from weakref import WeakValueDictionary

from onedie.games.access.keys import digest
from onedie.games.groups import groups
from onedie.phone.http.context import PageContext
from onedie.phone.views.charts import chart_of_faces, chart_of_scores
from onedie.phone.views.periods import day_query, milliseconds_of
from onedie.stats.results import results_of
from onedie.storage import Selection, StoredGame
from onedie.storage.queries.boards import BoardState
from onedie.storage.queries.rankings import Rankings
from onedie.storage.records import StoredGroup
from onedie.storage.schema.derived import counted_winners
from onedie.wording import die_verdict

_MIN_REST_SECONDS = 0.4
# How long to keep a Board alive after its last use, so that the next poll can reuse it.
_KEPT_SECONDS = 5


class Board:
    """The cached HTML of a group's board, for one period and one language.

    The group's hosts share one, in which the names are links, and all other viewers share another.
    Get it with `board_of`.
    """

    def __init__(self, context: PageContext, selection: Selection, is_host: bool) -> None:
        self._context = context
        self.selection = selection
        self._is_host = is_host
        self._lock = asyncio.Lock()
        self._parts: dict[str, str] = {}
        self._cards: dict[str, str] = {}
        self._state = BoardState()
        self._read_at = self._rest_until = 0.0

    async def parts(self, *, is_urgent: bool = False) -> dict[str, str]:
        """Return the up-to-date HTML of each part of the board, by the part's name.

        It first waits in `Feed.throttle`, so that redrawing does not delay the storing of rolls.
        Pass `is_urgent` to skip that wait, as when someone is loading the page.
        """
        asked_at = time.monotonic()
        asyncio.get_running_loop().call_later(_KEPT_SECONDS, lambda: self)
        async with self._lock:
            if self._read_at <= asked_at:
                await asyncio.sleep(self._rest_until - time.monotonic())
                if not is_urgent:
                    await self._context.games.feed.throttle(self.selection)
                began = time.monotonic()
                self._parts = self._parts | await self._changed_parts()
                # Rest for at least as long as the redraw took, so that a huge board cannot hog the
                # server.
                self._read_at = began
                now = time.monotonic()
                self._rest_until = now + max(_MIN_REST_SECONDS, now - began)
            return self._parts

    async def _changed_parts(self) -> dict[str, str]:
        context = self._context
        group, state, games, rankings, last_played_at = await groups.board_changes(
            context.games, self.selection, self._state
        )
        results = await results_view(context, rankings) if rankings else {}

        def render() -> tuple[dict[str, str], dict[str, str]]:
            known = self._cards | {game.id: self._card_of(group, game) for game in games}
            cards = {id: known[id] for id in state.stamps}
            latest_day = last_played_at and day_query(milliseconds_of(last_played_at))
            values = {
                "group": group,
                "is_host": self._is_host,
                "cards": cards.values(),
                "latest_day": latest_day,
                **results,
            }
            names = ("name", "tables", *(("leaders", "scores", "die") if results else ()))
            return cards, {name: context.render(f"board/{name}.html", **values) for name in names}

        # Assign the results here and not in the thread, which runs on even if this task is
        # cancelled.
        self._cards, parts = await asyncio.to_thread(render)
        self._state = state
        return parts

    def _card_of(self, group: StoredGroup, game: StoredGame) -> str:
        game = game._replace(position=game.position.without_cache())
        return self._context.render(
            "board/card.html",
            game=game,
            group=group,
            is_host=self._is_host,
            table=digest(game.series_id)[:16],
            winners=counted_winners(game),
        )


_boards: WeakValueDictionary[object, Board] = WeakValueDictionary()


def board_of(context: PageContext, selection: Selection, is_host: bool) -> Board:
    place = (context.services, selection, is_host, context.language, context.base)
    return _boards.setdefault(place, Board(context, selection, is_host))


async def results_view(context: PageContext, rankings: Rankings) -> dict[str, Any]:
    """Return the template values for the leaderboard, the charts of scores and the die's chart."""
    results = await results_of(context.games.store, rankings, context.services.odds.from_start)
    _, verdict, throws = results.judgement
    return {
        "results": results,
        "score_charts": [
            chart_of_scores(each.category.scores, each.expected) for each in results.scores
        ],
        "face_chart": chart_of_faces(results.faces),
        "verdict_text": die_verdict(verdict, throws, context.language),
    }
