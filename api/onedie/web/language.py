"""Which language to answer in."""

from functools import lru_cache

from starlette.requests import Request

from onedie.wording import Language

_SPOKEN: dict[str, Language] = {"en": "en", "*": "en", "nb": "nb", "no": "nb", "nn": "nb"}
_LONGEST_HEADER = 500


def accepted_language(request: Request) -> Language:
    """The best language for the request's `Accept-Language`, or else English."""
    return _choose(request.headers.get("accept-language", "")[:_LONGEST_HEADER])


@lru_cache(maxsize=256)
def _choose(header: str) -> Language:
    best: Language = "en"
    best_weight = 0.0
    for entry in header.lower().replace(" ", "").split(","):
        tag, _, quality = entry.partition(";q=")
        language = _SPOKEN.get(tag.replace("_", "-").partition("-")[0])
        try:
            weight = float(quality or 1)
        except ValueError:
            continue
        if language and weight > best_weight:
            best, best_weight = language, weight
    return best
