"""Links and QR codes that seat other phones, and the page that such a link opens."""

from typing import NamedTuple
from urllib.parse import quote

import segno
from markupsafe import Markup
from starlette.responses import Response

from onedie import games
from onedie.phone.context import PageContext
from onedie.phone.routing import Routes

routes = Routes()

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


class Link(NamedTuple):
    url: str

    @property
    def code(self) -> Markup:
        code = segno.make_qr(self.url, error="m")
        return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))


@routes.add("GET", "/play/{id}/share")
async def show_links(context: PageContext, id: str) -> Response:
    viewer, url = await context.viewer_of(id), context.request.url
    is_local, share_url = url.hostname in _THIS_MACHINE, context.services.settings.share_url
    site = (share_url if is_local and share_url else f"{url.scheme}://{url.netloc}") + context.base
    seat_keys = {}
    if viewer.is_host:
        seat_keys = dict(
            enumerate(await games.seat_keys(context.games, games.WriteRequest(id, viewer.key)))
        )
    return await context.long_page(
        "share.html",
        viewer=viewer,
        names=viewer.game.position.setup.players,
        seats={seat: Link(f"{site}/join/{id}#{key}") for seat, key in seat_keys.items()},
        host=Link(f"{site}/join/{id}#{viewer.key}") if viewer.is_host else None,
        view=Link(site + viewer.path),
        is_unreachable=is_local and not share_url,
    )


@routes.add("GET", "/join/{id}")
async def show_joining(context: PageContext, id: str) -> Response:
    if "#" in id:
        # A chat app has written the link's # as %23.
        id, _, key = id.partition("#")
        return context.go_to(f"/join/{quote(id)}#{quote(key)}")
    return context.page("join.html", viewer=await context.viewer_of(id))
