"""Turns an error into the text, JSON and status that the pages and their scripts get."""

from typing import Any

from onedie.errors import (
    Forbidden,
    InvalidRequest,
    KeyInvalid,
    KeyRequired,
    RequestError,
    UnreadableRolls,
)
from onedie.web.replies.statuses import status_for
from onedie.wording import Language, page_texts, why_unreadable


def error_text(error: RequestError, language: Language) -> str:
    """Return the error's message in the phone's language."""
    if isinstance(error, UnreadableRolls):
        return why_unreadable(error.line, error.cause, error.text, language)
    words = page_texts(language)["refusals"]
    if isinstance(error, InvalidRequest):
        pointer, _, cause = error.field_errors[0]
        steps = pointer.split("/")
        sentence = words.get(cause) or words.get(steps[-1], words["invalid_request"])
        return str(sentence.format(number=next((int(s) + 1 for s in steps if s.isdigit()), 0)))
    return str(words.get(error.cause) or words.get(error.code, words["internal_error"]))


def error_for_script(error: RequestError, language: Language) -> dict[str, Any]:
    """Return the error as the JSON that the pages' scripts expect."""
    return {
        "outcome": "refused",
        "refusal": {"code": error.code, "cause": error.cause, "why": error_text(error, language)},
    }


def status_of(error: RequestError) -> int:
    # Use 403 and not 401, since a 401 must offer a way to log in, and the pages have none.
    if isinstance(error, Forbidden | KeyRequired | KeyInvalid):
        return 403
    return status_for(error)
