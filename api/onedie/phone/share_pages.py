"""Links and QR codes that seat other phones, and the page that such a link opens."""

from typing import NamedTuple
from urllib.parse import quote

import segno
from markupsafe import Markup
from starlette.responses import Response

from onedie import games
from onedie.phone.context import PageContext
from onedie.phone.routing import Routes
from onedie.web import links

routes = Routes()


class Link(NamedTuple):
    url: str

    @property
    def code(self) -> Markup:
        code = segno.make_qr(self.url, error="m")
        return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))


@routes.add("GET", "/play/{id}/share")
async def show_links(context: PageContext, id: str) -> Response:
    viewer, request = await context.viewer_of(id), context.request
    # The address that this phone uses works for the others at its table too, unless it is local.
    site = links.site_of(request) if links.is_local(request) else context.site
    names, host, seats = viewer.game.position.setup.players, None, {}
    if viewer.owns_keys:
        keys = (await games.own_keys(context.games, games.WriteRequest(id, viewer.key))).keys
        people = [seat for seat in range(len(names)) if seat not in viewer.game.computer_seats]
        seats = {seat: Link(links.join_link(site, id, keys.seats[seat])) for seat in people}
        host = Link(links.join_link(site, id, keys.host))
    return await context.long_page(
        "share.html",
        viewer=viewer,
        names=names,
        seats=seats,
        host=host,
        view=Link(links.watch_link(site, id)),
        is_unreachable=links.is_local(request) and site == context.site,
    )


@routes.add("GET", "/join/{id}")
async def show_joining(context: PageContext, id: str) -> Response:
    if "#" in id:
        # A chat app has written the link's # as %23.
        id, _, key = id.partition("#")
        return context.go_to(f"/join/{quote(id)}#{quote(key)}")
    return context.page("join.html", viewer=await context.viewer_of(id))
