"""Links and QR codes that seat other phones, and the page that such a link opens."""

from typing import NamedTuple

import segno
from markupsafe import Markup
from starlette.responses import JSONResponse, Response

from onedie import games
from onedie.games.callers import Credentials, recognise
from onedie.games.keys import digest
from onedie.phone.routing import VisitDep, new_router

router = new_router()

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


class Link(NamedTuple):
    url: str

    @property
    def code(self) -> Markup:
        code = segno.make_qr(self.url, error="m")
        return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))


@router.get("/play/{id}/share")
async def show_links(visit: VisitDep, id: str) -> Response:
    place, url = await visit.place_at(id), visit.request.url
    is_local, share_url = url.hostname in _THIS_MACHINE, visit.services.settings.share_url
    site = (share_url if is_local and share_url else f"{url.scheme}://{url.netloc}") + visit.base
    seat_keys = {}
    if place.is_host:
        seat_keys = dict(enumerate(await games.seat_keys(visit.games, games.Call(id, place.key))))
    return visit.page(
        "share.html",
        place=place,
        names=place.game.position.setup.players,
        seats={seat: Link(f"{site}/join/{id}#{key}") for seat, key in seat_keys.items()},
        host=Link(f"{site}/join/{id}#{place.key}") if place.is_host else None,
        view=Link(site + place.path),
        is_unreachable=is_local and not share_url,
    )


@router.get("/join/{id}")
async def show_joining(visit: VisitDep, id: str) -> Response:
    return visit.page("join.html", place=await visit.place_at(id))


@router.post("/phone/{id}/join")
async def take_seat(visit: VisitDep, id: str) -> Response:
    place, key = await visit.place_at(id), visit.text("key")
    if recognise(place.game, Credentials(digest(key), None)) is None:
        return JSONResponse({"refused": "key_invalid", "why": visit.words["bad_link"]})
    if not place.is_host:
        visit.cookies.keep_key(place.game.series_id, key)
    return JSONResponse({"written": True})
