"""The service worker, the manifest and the pages that let the site work without a connection."""

import json
from datetime import UTC, datetime

from starlette.responses import JSONResponse, Response

from onedie.phone.http.assets import asset_path, files, release
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.http.viewers import Viewer
from onedie.phone.pages.play import game_view
from onedie.phone.views.odds import odds_for_page
from onedie.rules import VARIANTS, Play, position_from_play
from onedie.storage import StoredGame
from onedie.storage.queries.series import Standing

routes = Routes()

_ALWAYS_ASK = {"Cache-Control": "no-cache"}


@routes.add("GET", "/play/local-{rest:path}")
async def show_empty_game(context: PageContext, rest: str) -> Response:
    """Show the game page with no game in it.

    Its script fills it in from the phone's own storage.
    """
    position = position_from_play(Play(variant="match"))
    now = datetime.now(UTC)
    blank = StoredGame(
        id="local-", series_id="", position=position, key_sets=[], created_at=now, updated_at=now
    )
    return context.page(
        "play.html",
        **game_view(context, Viewer(blank, key=None, caller=None)),
        **await odds_for_page(context, position),
        standing=Standing(0, []),
        lacks=None,
        notice=None,
        data={},
    )


@routes.add("GET", "/offline")
async def show_offline(context: PageContext) -> Response:
    return context.page("offline.html")


@routes.add("GET", "/worker.js")
async def service_worker(context: PageContext) -> Response:
    setups = [
        f"/new/{variant}" for variant in VARIANTS if context.games.allows_anonymous(in_group=True)
    ]
    kept = {
        "version": release(),
        "base": context.base,
        "assets": [asset_path(name) for name in files() if name != "worker.js"],
        "pages": ["/", "/play/local-", "/offline", "/how-to-play", *setups],
    }
    source = f"self.RELEASE = {json.dumps(kept)};\n".encode() + files()["worker.js"]
    # Allow the scope /dice as well as /dice/ under a sub-path, since people type both.
    headers = _ALWAYS_ASK | {"Service-Worker-Allowed": context.base or "/"}
    return Response(source, headers=headers, media_type="text/javascript")


@routes.add("GET", "/manifest.webmanifest")
async def manifest(context: PageContext) -> Response:
    icon = {
        "src": context.base + asset_path("icons/icon-512.png"),
        "sizes": "512x512",
        "type": "image/png",
    }
    content = {
        "name": "onedie",
        "description": context.words["tagline"],
        "start_url": f"{context.base}/",
        "display": "standalone",
        "background_color": "#f3ecdf",
        "theme_color": "#f3ecdf",
        "icons": [icon | {"purpose": "any maskable"}],
    }
    return JSONResponse(content, headers=_ALWAYS_ASK, media_type="application/manifest+json")
