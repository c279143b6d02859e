"""Chooses the language of a response."""

from starlette.requests import Request

from onedie.wording import Language, language_for

_LONGEST_HEADER = 500


def accepted_language(request: Request) -> Language:
    """Return the best language for the request's `Accept-Language`, or else English."""
    return language_for(request.headers.get("accept-language", "")[:_LONGEST_HEADER])
