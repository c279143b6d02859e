"""Compresses replies, and lets caches tell the compressed ones from the plain ones."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# How an ETag ends for a client that accepts gzip.
_GZIP_ENDING = '-gzip"'


class CompressionMiddleware:
    """Compresses replies of at least `minimum_size` bytes, for a client that accepts gzip.

    Such a client gets an ETag of its own, since one strong ETag may not name two different bodies.
    That goes for small replies too, because a 304 must have the same ETag and Vary as its 200, and
    has no body whose size could decide.
    """

    def __init__(self, app: ASGIApp, *, minimum_size: int, level: int) -> None:
        self._plain = app
        self._compressing = GZipMiddleware(app, minimum_size, compresslevel=level)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        accepts_gzip = "gzip" in Headers(scope=scope).get("accept-encoding", "")
        # Skip GZipMiddleware if it has nothing to do, since it slows every reply.
        app = self._compressing if accepts_gzip else self._plain
        if scope["method"] != "GET":
            await app(scope, receive, send)
            return

        async def send_labelled(message: Message) -> None:
            if message["type"] == "http.response.start":
                _label(MutableHeaders(scope=message), accepts_gzip=accepts_gzip)
            await send(message)

        if accepts_gzip:
            _restore_plain_tags(MutableHeaders(scope=scope))
        await app(scope, receive, send_labelled)


def _label(reply: MutableHeaders, *, accepts_gzip: bool) -> None:
    if "Accept-Encoding" not in reply.get("vary", ""):
        reply.add_vary_header("Accept-Encoding")
    if accepts_gzip and "etag" in reply:
        reply["etag"] = reply["etag"].removesuffix('"') + _GZIP_ENDING


def _restore_plain_tags(request: MutableHeaders) -> None:
    """Take the ending off the tags in If-None-Match, so that a route recognises its own."""
    if tags := request.getlist("if-none-match"):
        request["if-none-match"] = ", ".join(tags).replace(_GZIP_ENDING, '"')
