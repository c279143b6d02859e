"""A group's live board, and the same statistics for a phone's own games."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import timedelta
from typing import Any
from weakref import WeakValueDictionary

from msgspec.json import encode
from starlette.responses import Response

from onedie.errors import GroupNotFound, Unavailable
from onedie.games import groups, selections
from onedie.odds.fairness import verdict
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.pages.groups import is_host_of
from onedie.phone.script.routes import PING_SECONDS
from onedie.phone.script.state import answer
from onedie.phone.views.charts import chart_of_faces, chart_of_scores
from onedie.phone.views.qr_codes import Link, is_unreachable, site_for_others
from onedie.stats.statistics import personal_bests
from onedie.storage import Selection, StoredGame, StoredGroup
from onedie.web.replies import links
from onedie.web.replies.downloads import selection_download
from onedie.web.replies.streams import DELETED, EventStream, event
from onedie.wording import die_verdict

routes = Routes()

MAX_TABLES = 40
# A table leaves the board when it has been idle this much longer than the liveliest.
_SITTING = timedelta(hours=6)
_LEAST_REST_SECONDS = 0.4


class Board:
    """One group's board in one language. All its streams share one rendering."""

    def __init__(self, context: PageContext, group_id: str) -> None:
        self._context, self._group_id = context, group_id
        self._lock = asyncio.Lock()
        self._parts: dict[str, str] = {}
        self._read_at = self._rest_until = 0.0

    async def parts(self) -> dict[str, str]:
        """The HTML of each part, as of now or later."""
        asked_at = time.monotonic()
        async with self._lock:
            if self._read_at <= asked_at:
                await asyncio.sleep(self._rest_until - time.monotonic())
                await self._context.games.feed.take_turn()
                began = time.monotonic()
                group = await groups.get(self._context.games, self._group_id)
                self._parts, self._read_at = await _parts_of(self._context, group), began
                # A board with a great many games rests as long as it took.
                now = time.monotonic()
                self._rest_until = now + max(_LEAST_REST_SECONDS, now - began)
            return self._parts


_boards: WeakValueDictionary[object, Board] = WeakValueDictionary()


@routes.add("GET", "/group/{group_id}", framed=True)
async def show_board(context: PageContext, group_id: str) -> Response:
    group = await groups.get(context.games, group_id)
    if group.id in context.cookies.groups:
        context.cookies.keep_group(group.id)
    takes_tables = context.games.are_public and not group.app
    return await context.long_page(
        "board.html",
        group=group,
        parts=await _parts_of(context, group),
        start=Link(links.start_link(site_for_others(context), group.id)) if takes_tables else None,
        is_unreachable=is_unreachable(context),
        is_host=is_host_of(context, group),
        is_known=group.id in context.cookies.groups,
        data={"group": group.id},
    )


@routes.add("GET", "/phone/group/{group_id}/stream")
async def stream_board(context: PageContext, group_id: str) -> Response:
    place = (context.services, group_id, context.language, context.base)
    board = _boards.setdefault(place, Board(context, group_id))

    async def events() -> AsyncGenerator[bytes, None]:
        shown: dict[str, str] = {}
        try:
            group = await groups.get(context.games, group_id)
            async with aclosing(context.games.feed.follow_owner(Selection(group.id))) as changes:
                async for _ in changes:
                    parts = await board.parts()
                    if news := {
                        name: html for name, html in parts.items() if shown.get(name) != html
                    }:
                        yield event("board", "", encode(news))
                    shown = parts
        except GroupNotFound:
            yield DELETED
        except Unavailable:
            # The page connects again.
            return

    address = context.services.limits.address_of(context.request)
    return EventStream(context.services, address, events(), PING_SECONDS)


@routes.add("GET", "/phone/group/{group_id}/state")
async def poll_board(context: PageContext, group_id: str) -> Response:
    place = (context.services, group_id, context.language, context.base)
    return answer("found", board=await _boards.setdefault(place, Board(context, group_id)).parts())


@routes.add("GET", "/group/{group_id}/export.csv")
async def download_group(context: PageContext, group_id: str) -> Response:
    group = await groups.get(context.games, group_id)
    return selection_download(context.games, Selection(group.id), context.language, details=True)


@routes.add("GET", "/stats")
async def show_own_statistics(context: PageContext) -> Response:
    selection = await selections.of_keys(context.games, context.cookies.keys)
    bests = await personal_bests(context.games.store, selection)
    return await context.long_page(
        "stats.html", **await _statistics(context, selection), bests=bests
    )


@routes.add("GET", "/stats/export.csv")
async def download_own_games(context: PageContext) -> Response:
    selection = await selections.of_keys(context.games, context.cookies.keys)
    return selection_download(context.games, selection, context.language, details=True)


async def _parts_of(context: PageContext, group: StoredGroup) -> dict[str, str]:
    selection = Selection(group.id)
    values = {"group": group, "tables": await _tables(context, selection), "bests": {}}
    values |= await _statistics(context, selection)

    def render() -> dict[str, str]:
        names = ("name", "tables", "leaders", "charts")
        return {name: context.render(f"board/{name}.html", **values) for name in names}

    return await asyncio.to_thread(render)


async def _tables(context: PageContext, selection: Selection) -> list[StoredGame]:
    """The latest game of each series that is being played, in an order that stays put."""
    found: list[StoredGame] = []
    for some in (selection._replace(status="in_progress"), selection):
        found += (await selections.page(context.games, some, MAX_TABLES)).items
    latest = {game.series_id: game for game in sorted(found, key=lambda game: game.created_at)}
    liveliest = sorted(latest.values(), key=lambda game: game.updated_at, reverse=True)[:MAX_TABLES]
    tables = [game for game in liveliest if liveliest[0].updated_at - game.updated_at < _SITTING]
    return sorted(
        tables, key=lambda game: (game.position.setup.players[0].casefold(), game.series_id)
    )


async def _statistics(context: PageContext, selection: Selection) -> dict[str, Any]:
    stats = await context.services.statistics_of(selection)
    faces = stats.die.faces
    return {
        "stats": stats,
        "score_charts": [(variant, chart_of_scores(variant)) for variant in stats.variants],
        "face_chart": chart_of_faces(faces),
        "verdict": verdict(faces),
        "verdict_text": die_verdict(verdict(faces), sum(faces), context.language),
    }
