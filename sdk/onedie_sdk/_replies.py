"""Turns HTTP responses into models or exceptions."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

import httpx
from pydantic import ValidationError

from onedie_sdk._base import LastResponse, Reply, remember
from onedie_sdk._errors import ApiError, UnexpectedReply, error_class
from onedie_sdk.models import Problem

Model = TypeVar("Model", bound=Reply)


def parse(content: bytes, model: type[Model], response: LastResponse) -> Model:
    """Return the JSON content as a `model`. Raises UnexpectedReply if it does not fit."""
    try:
        reply = model.model_validate_json(content)
    except ValidationError as error:
        raise UnexpectedReply(
            f"The reply is not a {model.__name__}. Check that the base URL is a onedie server's, "
            "and that no login page stands in the way."
        ) from error
    remember(reply, response)
    return reply


def require_media_type(response: httpx.Response, expected: str) -> None:
    given = response.headers.get("content-type", "missing")
    if not given.startswith(expected):
        raise UnexpectedReply(
            f"The reply's Content-Type is {given}, and should be {expected}. Check the base URL."
        )


def api_error(response: httpx.Response) -> ApiError:
    """Return the exception for an error response, whether onedie or a proxy sent it."""
    status = response.status_code
    headers = response.headers
    wait = _seconds(headers.get("retry-after", ""))
    request_id = headers.get("x-request-id")
    try:
        problem = Problem.model_validate_json(response.content)
    except ValidationError:
        cure = "Try again later." if status >= 429 else "Check the base URL."
        if response.has_redirect_location:
            cure = f"It redirects to {headers['location']}; change the base URL to match."
        detail = f"A proxy or another server answered {response.reason_phrase or status}. {cure}"
        return error_class(status)(
            status, "http_error", detail, retry_after=wait, request_id=request_id
        )
    fields = problem.model_dump(exclude_unset=True)
    errors = problem.errors or ()
    return error_class(status)(
        status, problem.code, problem.detail, errors, fields, wait, request_id
    )


def _seconds(retry_after: str) -> float | None:
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return max(0.0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError):
        return None
