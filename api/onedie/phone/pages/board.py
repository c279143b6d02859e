"""The routes for a group's live board, and for the statistics of a phone's own games."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from urllib.parse import urlencode

from msgspec.json import encode
from starlette.responses import Response

from onedie.errors import GroupNotFound, Unavailable
from onedie.games.groups import groups, selections
from onedie.phone.api.routes import PING_SECONDS
from onedie.phone.api.state import answer
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.pages.groups import is_host_of
from onedie.phone.views.board import Board, board_of, results_view
from onedie.phone.views.periods import (
    PERIODS,
    day_query,
    new_lesson,
    period_chosen,
    period_sent,
)
from onedie.phone.views.qr_codes import Link, is_unreachable, site_for_others
from onedie.web.replies import links
from onedie.web.replies.downloads import SelectionDownload
from onedie.web.replies.streams import DELETED, EventStream, event

routes = Routes()

# The first event of a stream. It is sent at once, so that the page can tell a slow board from a
# proxy that buffers the stream.
_HELLO = event("ping", "", b"{}")


@routes.add("GET", "/group/{group_id}", embeddable=True)
async def show_board(context: PageContext, group_id: str) -> Response:
    group = await groups.get(context.games, group_id)
    if group.id in context.cookies.groups:
        context.cookies.keep_group(group.id)
    period = period_chosen(context, group.id)
    is_host = is_host_of(context, group)
    takes_tables = context.games.allows_anonymous(in_group=True) and not group.app
    return await context.long_page(
        "board.html",
        group=group,
        period=period,
        periods=PERIODS,
        parts=await board_of(context, period.of(group.id), is_host).parts(is_urgent=True),
        start=Link(links.start_link(site_for_others(context), group.id)) if takes_tables else None,
        is_unreachable=is_unreachable(context),
        is_host=is_host,
        # The language button comes back to this address. The other periods are kept in a cookie.
        here=f"/group/{group.id}" + (f"?{day_query(period.at)}" if period.at else ""),
        is_known=group.id in context.cookies.groups,
        data={"group": group.id, "period": period._asdict()},
    )


@routes.add("POST", "/group/{group_id}/lesson")
async def start_lesson(context: PageContext, group_id: str) -> Response:
    """Redirect to the group's board, showing only the games from now until midnight.

    "Now" is taken from the server's clock, as the games' times are.
    """
    group = await groups.get(context.games, group_id)
    bounds = new_lesson(context).bounds
    return context.go_to(f"/group/{group.id}?period=lesson&{urlencode(bounds)}")


@routes.add("GET", "/phone/group/{group_id}/stream")
async def stream_board(context: PageContext, group_id: str) -> Response:
    async def events() -> AsyncGenerator[bytes, None]:
        shown: dict[str, str] = {}
        try:
            board = await _requested_board(context, group_id)
            yield _HELLO
            async with aclosing(context.games.feed.follow_owner(board.selection)) as changes:
                async for _ in changes:
                    parts = await board.parts()
                    if news := {n: html for n, html in parts.items() if shown.get(n) != html}:
                        yield event("board", "", encode(news))
                    shown = parts
        except GroupNotFound:
            yield DELETED
        except Unavailable:
            # End the stream quietly. The page will reconnect.
            return

    address = context.services.limits.address_of(context.request)
    return EventStream(context.services, address, events(), PING_SECONDS)


@routes.add("GET", "/phone/group/{group_id}/state")
async def poll_board(context: PageContext, group_id: str) -> Response:
    board = await _requested_board(context, group_id)
    return answer("found", board=await board.parts())


@routes.add("GET", "/group/{group_id}/export.csv")
async def download_group(context: PageContext, group_id: str) -> Response:
    selection = period_sent(context).of((await groups.get(context.games, group_id)).id)
    return SelectionDownload(context.services, selection, context.language, details=True)


@routes.add("GET", "/stats")
async def show_own_statistics(context: PageContext) -> Response:
    rankings = await selections.rankings_of_keys(context.games, context.cookies.keys)
    return await context.long_page(
        "stats.html", **await results_view(context, rankings), group=None, is_host=False
    )


@routes.add("GET", "/stats/export.csv")
async def download_own_games(context: PageContext) -> Response:
    selection = await selections.of_keys(context.games, context.cookies.keys)
    return SelectionDownload(context.services, selection, context.language, details=True)


async def _requested_board(context: PageContext, group_id: str) -> Board:
    """Return this viewer's board, for the period that the page's script has sent."""
    group = await groups.get(context.games, group_id)
    return board_of(context, period_sent(context).of(group.id), is_host_of(context, group))
