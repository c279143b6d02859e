"""Turns errors into RFC 9457 problem documents, and describes them in the OpenAPI document."""

from itertools import groupby
from typing import Annotated, Any, NotRequired

from pydantic import Field
from starlette.responses import JSONResponse
from typing_extensions import TypedDict

from onedie import errors
from onedie.web.replies.statuses import STATUSES, headers_for, status_for

MEDIA_TYPE = "application/problem+json"

COMMON_ERRORS = (
    errors.RequestTimeout,
    errors.RateLimited,
    errors.HeadersTooLarge,
    errors.InternalError,
)
BODY_ERRORS = (
    errors.MalformedJson,
    errors.TooLarge,
    errors.UnsupportedMediaType,
    errors.InvalidRequest,
)
# The errors of any route with a game's id in its path. They include NotFound, since an id with a
# slash in it matches no route.
GAME_ERRORS = (errors.GameNotFound, errors.NotFound, errors.Unavailable)
WRITE_ERRORS = (*BODY_ERRORS, *GAME_ERRORS, errors.VersionConflict, errors.LimitReached)

_HEADERS = {
    401: {"WWW-Authenticate": "`Bearer`."},
    429: {"Retry-After": "Seconds to wait."},
    503: {"Retry-After": "Seconds to wait."},
}


class Mistake(TypedDict):
    """One thing that is wrong with a request."""

    pointer: Annotated[
        str, Field(description="A JSON Pointer into the body, or `/` and a parameter's name.")
    ]
    detail: str


class Problem(TypedDict):
    """Why a request failed (RFC 9457). A request that gets a 4xx status has changed nothing."""

    type: str
    title: str
    status: int
    detail: Annotated[str, Field(description="What was wrong and what would be right, in English.")]
    code: Annotated[str, Field(description="Stable, for programs. More may be added.")]
    errors: NotRequired[
        Annotated[
            list[Mistake],
            Field(description="With `invalid_request`: up to 20 things that are wrong."),
        ]
    ]
    version: NotRequired[Annotated[int, Field(description="With `version_conflict`.")]]
    line: NotRequired[Annotated[int, Field(description="With `unreadable_rolls`, from 1.")]]


def problem(error: errors.RequestError) -> Problem:
    document = Problem(
        type=f"urn:onedie:problem:{error.code}",
        title=error.code.replace("_", " ").capitalize().replace("json", "JSON"),
        status=status_for(error),
        detail=error.detail,
        code=error.code,
    )
    if isinstance(error, errors.InvalidRequest):
        document["errors"] = [
            Mistake(pointer=each.pointer, detail=each.detail) for each in error.field_errors
        ]
    elif isinstance(error, errors.VersionConflict):
        document["version"] = error.version
    elif isinstance(error, errors.UnreadableRolls):
        document["line"] = error.line
    return document


def problem_response(error: errors.RequestError) -> JSONResponse:
    """Return the response for an error, with its status and headers."""
    document = problem(error)
    return JSONResponse(document, document["status"], headers_for(error), MEDIA_TYPE)


def problems(*kinds: type[errors.RequestError]) -> dict[int | str, dict[str, Any]]:
    """Return the OpenAPI `responses` for a route that can raise these errors."""
    possible = [error for error in STATUSES if error in (*kinds, *COMMON_ERRORS)]
    return {
        status: _response(list(group)) | with_headers(_HEADERS.get(status, {}))
        for status, group in groupby(possible, STATUSES.__getitem__)
    }


def with_headers(descriptions: dict[str, str]) -> dict[str, Any]:
    """Return the `headers` part of an OpenAPI response, or an empty dict if there are none."""
    headers = {
        name: {"description": text, "schema": {"type": "string"}}
        for name, text in descriptions.items()
    }
    return {"headers": headers} if headers else {}


def _response(kinds: list[type[errors.RequestError]]) -> dict[str, Any]:
    content = {
        "schema": {"$ref": "#/components/schemas/Problem"},
        "examples": {r.code: {"$ref": f"#/components/examples/{r.code}"} for r in kinds},
    }
    lines = (f"- `{error.code}`: {error.__doc__}" for error in kinds)
    return {"description": "\n".join(lines), "content": {MEDIA_TYPE: content}}
