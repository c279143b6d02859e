"""Middleware for request ids, metrics and the access log."""

import logging
import os
import re
import time
from http import HTTPMethod

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from onedie.errors import InternalError
from onedie.games.access.keys import ID
from onedie.web.metrics import Metrics

_GIVEN_ID = re.compile(rb"[\w.-]{1,64}")
_METHODS = frozenset(HTTPMethod.__members__)

_log = logging.getLogger("onedie")
_access_log = logging.getLogger("onedie.access")


class RequestLogMiddleware:
    """Gives each request an id, and records its reply in the metrics and the access log."""

    def __init__(self, app: ASGIApp, metrics: Metrics, *, access_log: bool) -> None:
        self._app = app
        self._metrics = metrics
        self._logs = access_log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = time.perf_counter()
        request_id = scope["request_id"] = _request_id(scope)

        async def send_observed(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [
                    *message["headers"],
                    (b"x-request-id", request_id.encode()),
                    (b"x-content-type-options", b"nosniff"),
                ]
                self._record(scope, message["status"], time.perf_counter() - started)
            await send(message)

        return await self._app(scope, receive, send_observed)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # Record the route's pattern and not the URL. A key that was put in a URL by mistake then
        # stays out of the log, and the metrics have few different labels.
        route = getattr(scope.get("route"), "path", "other")
        method = scope["method"] if scope["method"] in _METHODS else "OTHER"
        self._metrics.observe(method, route, status, seconds)
        if self._logs:
            game_id = scope.get("path_params", {}).get("id", "")
            if ID.fullmatch(game_id):
                route = route.replace("{id}", game_id)
            line = "%s %s %d %.1fms request=%s"
            _access_log.info(line, method, route, status, seconds * 1000, scope["request_id"])


def internal_error(request: Request) -> InternalError:
    """Log the current exception, and return an error that gives the client no details."""
    request_id = request.scope["request_id"]
    _log.exception("A request failed: request=%s", request_id)
    return InternalError(
        f"The server failed; its log has the cause under request={request_id}. A write can be "
        "repeated safely with the same idempotency key."
    )


def _request_id(scope: Scope) -> str:
    for name, value in scope["headers"]:
        if name == b"x-request-id" and _GIVEN_ID.fullmatch(value):
            return str(value.decode())
    return os.urandom(8).hex()
