"""Links and QR codes that seat other phones, and the page that such a link opens."""

from urllib.parse import quote

from starlette.responses import RedirectResponse, Response

from onedie import games
from onedie.games.access import MAX_KEY_SETS
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.views.qr_codes import Link, is_unreachable, site_for_others
from onedie.web.replies import links

routes = Routes()


@routes.add("GET", "/play/{id}/share")
async def show_links(context: PageContext, id: str) -> Response:
    viewer, site = await context.viewer_of(id), site_for_others(context)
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
        is_unreachable=is_unreachable(context),
        was_revoked="revoked" in context.sent,
    )


@routes.add("GET", "/join/{id}")
async def show_joining(context: PageContext, id: str) -> Response:
    if "#" in id:
        # A chat app has written the link's # as %23.
        id, _, key = id.partition("#")
        return context.go_to(f"/join/{quote(id)}#{quote(key)}")
    viewer = await context.viewer_of(id)
    return context.page("join.html", viewer=viewer, route=f"/{id}/join", onward=viewer.path)


@routes.add("POST", "/play/{id}/revoke")
async def replace_own_key(context: PageContext, id: str) -> Response:
    """The links hold this phone's own keys, so it first takes a new set.

    The old set is revoked by a second request. If this reply is lost, the phone is not locked out.
    """
    viewer = await context.viewer_of(id)
    call = games.WriteRequest(id, viewer.key)
    if len(viewer.game.key_sets) >= MAX_KEY_SETS:
        await games.revoke_keys(context.games, call)
    await context.keep_key(viewer.game, (await games.issue_keys(context.games, call)).keys.host)
    return RedirectResponse(f"{context.base}{viewer.path}/revoke/rest", 307)


@routes.add("POST", "/play/{id}/revoke/rest")
async def revoke_other_keys(context: PageContext, id: str) -> Response:
    viewer = await context.viewer_of(id)
    # After a double tap, a newer set is on its way to this phone, and that tap will revoke.
    if viewer.game.key_sets[-1:] != [viewer.require_caller().key_set]:
        return context.go_to(f"{viewer.path}/share")
    await games.revoke_keys(context.games, games.WriteRequest(id, viewer.key))
    return context.go_to(f"{viewer.path}/share?revoked")
