"""Reads a request's body, up to a limit on its size."""

from starlette.requests import Request
from starlette.types import Receive

from onedie.errors import InvalidRequest, TooLarge

MAX_BODY = 256 * 1024
MAX_BULK_BODY = 2 * 1024 * 1024


async def read_body(request: Request, limit: int = MAX_BODY) -> bytes:
    """Return the whole body.

    Raises TooLarge past `limit`, and InvalidRequest if it is incomplete.
    """
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared[:20]) > limit:
        raise _too_large(limit)
    body = bytearray()
    has_more = True
    while has_more:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise _incomplete()
        body += message.get("body", b"")
        has_more = message.get("more_body", False)
        if len(body) > limit:
            raise _too_large(limit)
    # Check that the whole body came, since an ASGI server may drop the body of a request with an
    # Upgrade header. Without this check, a logged roll would arrive with no value, and the server
    # would roll a random one instead.
    if declared.isdecimal():
        is_whole = len(body) == int(declared[:20])
    else:
        is_whole = bool(body) or not {"transfer-encoding", "upgrade"} <= set(request.headers)
    if not is_whole:
        raise _incomplete()
    return bytes(body)


async def wait_for_disconnect(receive: Receive) -> None:
    """Return when the client has gone. Any of the body that is still unread is dropped."""
    while (await receive())["type"] != "http.disconnect":
        pass


def _incomplete() -> InvalidRequest:
    return InvalidRequest.at("", "The body did not arrive whole. Send the request again.")


def _too_large(limit: int) -> TooLarge:
    size = "2 MiB" if limit == MAX_BULK_BODY else f"{MAX_BODY // 1024} KiB"
    return TooLarge(f"This body may be {size} at most. Send less at a time.")
