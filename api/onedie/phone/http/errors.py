"""How the pages and their scripts are told of an error."""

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
from onedie.wording import Language, texts, why_unreadable


def error_text(error: RequestError, language: Language) -> str:
    """The error in the phone's language."""
    if isinstance(error, UnreadableRolls):
        return why_unreadable(error.line, error.cause, error.text, language)
    words = texts(language, "pages")["refusals"]
    if isinstance(error, InvalidRequest):
        pointer, _, cause = error.field_errors[0]
        steps = pointer.split("/")
        sentence = words.get(cause) or words.get(steps[-1], words["invalid_request"])
        return str(sentence.format(number=next((int(s) + 1 for s in steps if s.isdigit()), 0)))
    return str(words.get(error.cause) or words.get(error.code, words["internal_error"]))


def error_for_script(error: RequestError, language: Language) -> dict[str, Any]:
    """Give the error as the answer that the pages' scripts expect."""
    return {
        "outcome": "refused",
        "refusal": {"code": error.code, "why": error_text(error, language)},
    }


def status_of(error: RequestError) -> int:
    # A 401 would have to name a way to log in, and the pages have none.
    if isinstance(error, Forbidden | KeyRequired | KeyInvalid):
        return 403
    return status_for(error)
