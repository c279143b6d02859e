"""Builds the ASGI app from the routes and the middleware."""

import asyncio
import signal
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from functools import partial
from typing import Any

from fastapi import FastAPI, Request
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse, Response
from starlette.routing import Match, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from onedie import phone, v1
from onedie.errors import MethodNotAllowed, NotFound, RequestError
from onedie.games.service import Die, fair_die
from onedie.phone.http.routing import error_page
from onedie.settings import Settings, load_settings
from onedie.storage.connections.database import Database
from onedie.storage.schema.migrate import migrate
from onedie.v1.openapi import openapi_document
from onedie.v1.problems import problem_response
from onedie.web import health_routes
from onedie.web.metrics import Metrics
from onedie.web.middleware.bursts import BurstMiddleware
from onedie.web.middleware.compression import CompressionMiddleware
from onedie.web.middleware.proxy_headers import ProxyMiddleware, own_path
from onedie.web.middleware.request_log import RequestLogMiddleware
from onedie.web.services import Services

# Routes are matched in order, so the most used ones are moved to the front.
_BUSIEST_PATHS = ("/v1/score", "/v1/games/{id}/rolls", "/phone/{id}/tap")
_LARGE_REPLY_BYTES = 8192
_EXPOSED_HEADERS = ["ETag", "Location", "Retry-After", "Idempotent-Replayed", "X-Request-ID"]


def create_app(
    settings: Settings | None = None,
    *,
    is_migrated: bool = False,
    on_stop: Callable[[], None] | None = None,
    die: Die = fair_die,
) -> FastAPI:
    """Return the ASGI app. If `settings` is None, the settings are read from the environment.

    The app migrates the database when it starts, unless `is_migrated` is true. `on_stop` is called
    at a stop signal, before the open requests have finished. `die` makes the server's rolls, and
    `onedie.testing` replaces it.
    """
    chosen = settings or load_settings()
    metrics = Metrics()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        if not is_migrated:
            with closing(Database(chosen.database_url)) as database:
                migrate(database)
        app.state["services"] = services = Services(chosen, metrics, die)
        await services.games.store.open()
        # Close the event streams when the stop signal comes. uvicorn runs the shutdown code after
        # `yield` only once all responses have ended, and a stream never ends by itself.
        _on_stop_signal(services.games.feed.close)
        if on_stop:
            _on_stop_signal(on_stop)
        yield
        await services.close()

    app = FastAPIOffline(title="onedie", redoc_url=None, redirect_slashes=False, lifespan=lifespan)
    # Add the routes directly, since include_router would match each request twice.
    routes: list[Any] = [
        *v1.ROUTES,
        *phone.ROUTES,
        *health_routes.router.routes,
        Route("/openapi.json", _document),
    ]
    app.router.routes[:0] = sorted(routes, key=lambda route: route.path not in _BUSIEST_PATHS)
    app.add_exception_handler(HTTPException, _no_such_route)
    app.add_exception_handler(RequestError, _refused)
    app.add_middleware(_ApiOrPages, origins=chosen.cors_origins)
    app.add_middleware(BurstMiddleware)
    app.add_middleware(RequestLogMiddleware, metrics, access_log=chosen.access_log)
    app.add_middleware(ProxyMiddleware, chosen)
    return app


class _ApiOrPages:
    """Applies CORS to the API but not to the pages, and compresses pages and large API replies."""

    def __init__(self, app: ASGIApp, origins: list[str]) -> None:
        self._app = app
        self._pages = CompressionMiddleware(app, minimum_size=500, level=6)
        self._api = CORSMiddleware(
            CompressionMiddleware(app, minimum_size=_LARGE_REPLY_BYTES, level=3),
            origins,
            ["*"],
            ["*"],
            expose_headers=_EXPOSED_HEADERS,
            max_age=7200,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and _is_api(scope):
            app = self._api
        elif scope["type"] == "http" and not _has_small_replies(own_path(scope)):
            app = self._pages
        await app(scope, receive, send)


def _has_small_replies(path: str) -> bool:
    """Return whether this is a route of the pages' scripts that is not worth compressing.

    Most of their replies fit in one packet. The odds do not, since they hold a game's charts.
    """
    return path.startswith("/phone/") and not path.endswith("/odds")


def _is_api(scope: Scope) -> bool:
    return f"{own_path(scope)}/".startswith(("/v1/", "/openapi.json/"))


def _document(request: Request) -> Response:
    """Serve the OpenAPI document. This is not async, so that the first build runs in a thread."""
    document = openapi_document()
    if root := request.scope["root_path"]:
        document = {**document, "servers": [{"url": root}, *document["servers"]]}
    return JSONResponse(document)


async def _no_such_route(request: Request, error: Any) -> Response:
    respond = problem_response if _is_api(request.scope) else partial(error_page, request)
    if error.status_code != 405:
        return respond(NotFound("No route has this path. /docs lists them."))
    routes = [route for route in request.app.routes if isinstance(route, Route)]
    at_this_path = [route for route in routes if route.matches(request.scope)[0] != Match.NONE]
    # Build the Allow header here, since Starlette lists only the first matching route's methods.
    allowed = ", ".join(sorted({m for route in at_this_path for m in route.methods or ()})) or "GET"
    response = respond(MethodNotAllowed(f"This path takes {allowed}."))
    response.headers["Allow"] = allowed
    return response


async def _refused(request: Request, error: Any) -> Response:
    return problem_response(error)


def _on_stop_signal(act: Callable[[], None]) -> None:
    """Wrap the handlers for SIGINT and SIGTERM, so that they also run `act` on the event loop.

    Does nothing outside the main thread, or for a signal that has no Python handler.
    """
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        earlier = signal.getsignal(number)
        if callable(earlier):

            def handle(*args: Any, earlier: Any = earlier) -> None:
                if not loop.is_closed():
                    loop.call_soon_threadsafe(act)
                earlier(*args)

            signal.signal(number, handle)
