"""The exceptions that a call can raise."""

from collections.abc import Sequence
from typing import Any

from onedie_sdk.models import Mistake


class OnedieError(Exception):
    """The base class for a call that failed on the server or on the network.

    If the call took an idempotency key, `idempotency_key` is the one that it used. Repeating the
    call with that key is safe, whether or not the first one went through.
    """

    idempotency_key: str | None = None


class ConnectionFailed(OnedieError):
    """No complete response arrived, even after the retries."""


class UnexpectedReply(OnedieError):
    """A response had a success status, but is not what a onedie server sends."""


class ApiError(OnedieError):
    """The server answered with an error. If a proxy sent the error, `code` is "http_error"."""

    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        errors: Sequence[Mistake] = (),
        problem: dict[str, Any] | None = None,
        retry_after: float | None = None,
        request_id: str | None = None,
    ) -> None:
        # The required arguments go to the base class, so that the error can be pickled.
        super().__init__(status, code, detail)
        self.status = status
        self.code = code
        self.detail = detail
        self.errors = list(errors)
        self.problem = problem or {}
        self.version: int | None = self.problem.get("version")
        self.line: int | None = self.problem.get("line")
        self.retry_after = retry_after
        self.request_id = request_id

    def __str__(self) -> str:
        others = "".join(f"\n  {error.pointer}: {error.detail}" for error in self.errors[1:])
        return f"{self.status} {self.code}: {self.detail}{others}"


class AuthenticationError(ApiError):
    """401: the key is missing, wrong or revoked."""


class PermissionDeniedError(ApiError):
    """403: the key may not do this."""


class NotFoundError(ApiError):
    """404: something was not found, such as a game, a group or a roll. `code` says what."""


class ConflictError(ApiError):
    """409: the game is not in a state that allows this."""


class InvalidRequestError(ApiError):
    """400 or 422: the request itself is wrong."""


class RateLimitError(ApiError):
    """429. The retries are used up, or the server asked for a wait of over a minute."""


class ServerError(ApiError):
    """500 or above, even after the retries."""


def error_class(status: int) -> type[ApiError]:
    by_status = {
        400: InvalidRequestError,
        401: AuthenticationError,
        403: PermissionDeniedError,
        404: NotFoundError,
        409: ConflictError,
        422: InvalidRequestError,
        429: RateLimitError,
    }
    return by_status.get(status, ServerError if status >= 500 else ApiError)
