"""Entity tags, and the two headers that send them back (RFC 9110, section 13).

A proxy that compresses changes a tag: nginx to W/"…", and Caddy to "…-gzip". Ours name the game's
state and not its bytes, so such a tag is as good as the one that it came from.
"""

import re

from starlette.requests import Request

from onedie.storage import StoredGame
from onedie.wording import Language

_TAG = re.compile(r'(?:W/)?"([^"-]+)-([a-z]+)(?:-[a-z]+)*"')


def etag_of(game: StoredGame, language: Language, *, is_private: bool) -> str:
    """The tag of one state of a game, in one language and for one audience."""
    return f'"{game.stamp}-{language}{"private" if is_private else ""}"'


def is_unchanged(request: Request, etag: str) -> bool:
    """Whether `If-None-Match` names this tag."""
    return any(_TAG.sub(r'"\1-\2"', tag) in (etag, "*") for tag in _tags(request, "if-none-match"))


def expected_stamps(request: Request) -> list[str] | None:
    """The states of a game that `If-Match` accepts, in any language. None accepts all."""
    tags = _tags(request, "if-match")
    if not tags or "*" in tags:
        return None
    return [match[1] for tag in tags if (match := _TAG.fullmatch(tag))]


def _tags(request: Request, header: str) -> list[str]:
    return [tag.strip() for line in request.headers.getlist(header) for tag in line.split(",")]
