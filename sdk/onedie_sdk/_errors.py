"""What a call can raise."""

from collections.abc import Sequence
from typing import Any

from onedie_sdk.models import Mistake


class OnedieError(Exception):
    """Any failure of a call.

    After a write, `idempotency_key` is the key that it used. Repeating the call with that key is
    safe, whether or not the first one went through.
    """

    idempotency_key: str | None = None


class ConnectionFailed(OnedieError):
    """No whole reply came, even after the retries."""


class UnexpectedReply(OnedieError):
    """Something answered with success, but not as onedie does."""


class ApiError(OnedieError):
    """The server refused, or a proxy did: then `code` is "http_error"."""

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
