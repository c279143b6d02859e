"""Finds the client's address and the request's path when the server is behind a proxy."""

import logging
from typing import Any

from starlette.types import Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from onedie.settings import SUB_PATH, Settings

_log = logging.getLogger("onedie.server")


class ProxyMiddleware:
    """Applies a trusted proxy's X-Forwarded headers and the sub-path to each request."""

    def __init__(self, app: Any, settings: Settings) -> None:
        self._app = app
        self._root_path = settings.root_path
        self._has_warned = False
        self._forwarded: Any = ProxyHeadersMiddleware(app, settings.trusted_proxies)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        root = self._root_path or scope.get("root_path", "")
        app = self._app
        forwarded = {name: v for name, v in scope["headers"] if name.startswith(b"x-forwarded-")}
        sender = (scope.get("client") or [None])[0]
        if forwarded and sender in self._forwarded.trusted_hosts:
            app = self._forwarded
            prefix = forwarded.get(b"x-forwarded-prefix", b"").decode("latin-1").rstrip("/")
            if prefix and SUB_PATH.fullmatch(prefix):
                root = prefix
        elif forwarded and not self._has_warned:
            self._has_warned = True
            _log.warning(
                "Ignoring X-Forwarded headers from %s. If that is your proxy, name it in "
                "ONEDIE_TRUSTED_PROXIES.",
                sender,
            )

        # Normalise the path. A proxy may or may not strip the sub-path, and may leave extra
        # slashes.
        path = scope["path"]
        if root and f"{path}/".startswith(f"{root}/"):
            path = path[len(root) :]
        path = "/" + path.strip("/")
        # A HEAD request is turned into a GET below. Do that on a copy of the scope, so that uvicorn
        # still sees HEAD and sends no body.
        scope = {**scope, "root_path": root, "path": root + path}
        if scope["method"] == "HEAD" and not path.endswith(("/events", "/stream")):
            scope["method"] = "GET"
        await app(scope, receive, send)


def own_path(scope: Scope) -> str:
    """Return the request's path without the sub-path that the server is mounted under."""
    return str(scope["path"][len(scope["root_path"]) :])
