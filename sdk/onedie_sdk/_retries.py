"""Decides whether and when to retry a call. It does no I/O, so both clients share it."""

import logging
import random

import httpx

from onedie_sdk._call import Call
from onedie_sdk._errors import ApiError, ConnectionFailed, OnedieError

FIRST_WAIT_SECONDS = 0.25
LONGEST_WAIT_SECONDS = 8.0
# If Retry-After is longer than this, the call raises at once, with the wait in `retry_after`.
LONGEST_RETRY_AFTER_SECONDS = 60.0

# Use the system's randomness, which leaves the caller's seed alone and differs after a fork.
_jitter = random.SystemRandom()

_log = logging.getLogger("onedie_sdk")
_log.addHandler(logging.NullHandler())


class Retries:
    def __init__(self, call: Call, base_url: str, most: float) -> None:
        self._call = call
        self._most = most
        self._server = base_url
        self._made = 0

    def wait_after(self, failure: ApiError | httpx.RequestError) -> float:
        """Return the seconds to wait before the next attempt.

        Raises if the call should not be retried.
        """
        asked = 0.0
        if isinstance(failure, ApiError):
            asked = failure.retry_after or 0.0
            may_pass = failure.status == 429 or failure.status >= 500
            if not may_pass or asked > LONGEST_RETRY_AFTER_SECONDS or self._made >= self._most:
                raise failure
        elif "CERTIFICATE_VERIFY_FAILED" in str(failure):
            raise ConnectionFailed(
                f"The certificate of {self._server} is not trusted ({failure}). Set SSL_CERT_FILE "
                "to the certificate of the authority that signed it. With mkcert, that is "
                "rootCA.pem in the folder that `mkcert -CAROOT` prints."
            ) from failure
        elif self._made >= self._most:
            raise self._gave_up(failure) from failure
        backoff = min(FIRST_WAIT_SECONDS * 2 ** min(self._made, 10), LONGEST_WAIT_SECONDS)
        self._made += 1
        wait = float(asked + _jitter.uniform(backoff / 2, backoff))
        cause = (
            f"{failure.status} {failure.code}"
            if isinstance(failure, ApiError)
            else type(failure).__name__
        )
        call = self._call
        _log.warning(
            "Retry %d of %s %s in %.2f s, after %s", self._made, call.method, call.path, wait, cause
        )
        return wait

    def has_deleted(self, failure: ApiError) -> bool:
        """Return whether this is a retried DELETE that found nothing to delete.

        That counts as success, since an earlier attempt has probably deleted it.
        """
        is_gone = failure.code in ("game_not_found", "group_not_found")
        return self._call.method == "DELETE" and self._made > 0 and is_gone

    def _gave_up(self, failure: httpx.RequestError) -> OnedieError:
        cure = "Check the address, and that the server is running: `onedie serve` starts one."
        if isinstance(failure, httpx.PoolTimeout):
            cure = (
                "All the connections of your httpx client are busy, and each open watch holds one. "
                "Raise its limits."
            )
        message = f"No reply from {self._server} ({str(failure) or type(failure).__name__}). {cure}"
        if self._call.idempotency_key:
            message += " To repeat this write safely, pass this error's idempotency_key."
        return ConnectionFailed(message)
