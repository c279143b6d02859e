"""ETags, and the If-Match and If-None-Match headers (RFC 9110, section 13).

Compressing a response changes its tag. Our own CompressionMiddleware and Caddy make it "…-gzip",
and nginx makes it W/"…". Our tags identify the game's state, so those forms are accepted too.
"""

import re

from starlette.requests import Request

from onedie import __version__
from onedie.storage import StoredGame
from onedie.wording import Language

_TAG = re.compile(r'(?:W/)?"([^"-]+)-([^"-]+)(?:-[a-z]+)*"')


def etag_of(game: StoredGame, language: Language, *, is_private: bool) -> str:
    """Return the game's ETag. It differs by language, and by whether private data is shown.

    It also differs by release, so that a cache does not keep a reply that lacks a newer field.
    """
    return f'"{game.stamp}-{language}{"private" if is_private else ""}.{__version__}"'


def is_unchanged(request: Request, etag: str) -> bool:
    """Return whether the request's `If-None-Match` matches this ETag.

    "*" matches, and so does a form of the ETag that a proxy has altered, such as W/"…".
    """
    return any(_TAG.sub(r'"\1-\2"', tag) in (etag, "*") for tag in _tags(request, "if-none-match"))


def expected_stamps(request: Request) -> list[str] | None:
    """Return the game stamps that the ETags in the request's `If-Match` contain.

    Returns None if the header is missing or is "*". Malformed ETags are skipped, so the list may be
    empty, and then no game matches it.
    """
    tags = _tags(request, "if-match")
    if not tags or "*" in tags:
        return None
    return [match[1] for tag in tags if (match := _TAG.fullmatch(tag))]


def _tags(request: Request, header: str) -> list[str]:
    return [tag.strip() for line in request.headers.getlist(header) for tag in line.split(",")]
