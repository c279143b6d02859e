"""Reading a request's body, up to the limit."""

from starlette.requests import ClientDisconnect, Request

from onedie.errors import InvalidRequest, TooLarge

MAX_BODY = 256 * 1024


async def read_body(request: Request, limit: int = MAX_BODY) -> bytes:
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared[:20]) > limit:
        raise _too_large()
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise _too_large()
    except ClientDisconnect:
        raise InvalidRequest.at("", "The connection closed before the body was whole.") from None
    return bytes(body)


def _too_large() -> TooLarge:
    return TooLarge(f"A body may be {MAX_BODY // 1024} KiB at most. Send less at a time.")
