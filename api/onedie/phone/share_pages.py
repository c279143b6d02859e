"""Links and QR codes that seat other phones, and the page that such a link opens."""

import asyncio
from typing import NamedTuple

import segno
from markupsafe import Markup
from starlette.responses import JSONResponse, Response

from onedie import games
from onedie.games.auth import Credentials, recognise
from onedie.games.keys import digest
from onedie.phone.routing import Context, new_router

router = new_router()

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


class Link(NamedTuple):
    url: str

    @property
    def code(self) -> Markup:
        code = segno.make_qr(self.url, error="m")
        return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))


@router.get("/play/{id}/share")
async def show_links(context: Context, id: str) -> Response:
    viewer, url = await context.viewer_of(id), context.request.url
    is_local, share_url = url.hostname in _THIS_MACHINE, context.services.settings.share_url
    site = (share_url if is_local and share_url else f"{url.scheme}://{url.netloc}") + context.base
    seat_keys = {}
    if viewer.is_host:
        seat_keys = dict(
            enumerate(await games.seat_keys(context.games, games.WriteRequest(id, viewer.key)))
        )
    # Drawing the codes takes tens of milliseconds.
    return await asyncio.to_thread(
        context.page,
        "share.html",
        viewer=viewer,
        names=viewer.game.position.setup.players,
        seats={seat: Link(f"{site}/join/{id}#{key}") for seat, key in seat_keys.items()},
        host=Link(f"{site}/join/{id}#{viewer.key}") if viewer.is_host else None,
        view=Link(site + viewer.path),
        is_unreachable=is_local and not share_url,
    )


@router.get("/join/{id}")
async def show_joining(context: Context, id: str) -> Response:
    return context.page("join.html", viewer=await context.viewer_of(id))


@router.post("/phone/{id}/join")
async def take_seat(context: Context, id: str) -> Response:
    viewer, key = await context.viewer_of(id), context.text("key")
    if recognise(viewer.game, Credentials(digest(key), None)) is None:
        return JSONResponse({"refused": "key_invalid", "why": context.words["bad_link"]})
    if not viewer.is_host:
        context.cookies.keep_key(viewer.game.series_id, key)
    return JSONResponse({"written": True})
