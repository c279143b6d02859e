"""The page with links and QR codes for other phones, and the page that such a link opens."""

from contextlib import suppress
from urllib.parse import quote

from starlette.responses import Response

from onedie import games
from onedie.errors import KeyInvalid, KeyRequired
from onedie.games.access.keys import derive_replacement_key, random_id
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.http.viewers import viewer_of
from onedie.phone.views.qr_codes import Link, is_unreachable, site_for_others
from onedie.web.replies import links

routes = Routes()


@routes.add("GET", "/play/{id}/share")
async def show_links(context: PageContext, id: str) -> Response:
    viewer = await viewer_of(context, id)
    site = site_for_others(context)
    names = viewer.game.position.setup.players
    host = None
    seats = {}
    if viewer.owns_keys:
        context.cookies.set_value("spare", context.cookies.value("spare") or random_id())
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
        is_unreachable=is_unreachable(context),
        was_revoked="revoked" in context.sent,
    )


@routes.add("GET", "/join/{id}")
async def show_joining(context: PageContext, id: str) -> Response:
    if "#" in id:
        # A chat app has encoded the link's # as %23, so redirect to the real link.
        id, _, key = id.partition("#")
        return context.go_to(f"/join/{quote(id)}#{quote(key)}")
    viewer = await viewer_of(context, id)
    return context.page("join.html", viewer=viewer, route=f"/{id}/join", onward=viewer.path)


@routes.add("POST", "/play/{id}/revoke")
async def replace_links(context: PageContext, id: str) -> Response:
    """Revoke the host and seat links, and give this phone a new host key in the same write.

    The new key is derived from the old key and from a random secret in the phone's "spare" cookie.
    So it can be worked out again if the reply is lost.
    """
    viewer = await viewer_of(context, id)
    spare = context.cookies.value("spare")
    viewer.require_caller()
    if not spare:
        raise KeyRequired("This phone has not kept its spare secret.")
    # The form says which key the phone had when the page was drawn. If the phone has another by
    # now, this is a double tap, so do not replace the keys twice.
    if viewer.key and context.text("replaces") == viewer.key_fingerprint:
        # Write to the newest game, since that is the one that the other phones are watching.
        newest = await games.latest_id(context.games, viewer.game)
        with suppress(KeyInvalid):
            call = games.WriteRequest(newest, viewer.key)
            await games.replace_keys(context.games, call, derive_replacement_key(viewer.key, spare))
        (await viewer_of(context, id)).require_caller()
    return context.go_to(f"{viewer.path}/share?revoked")
