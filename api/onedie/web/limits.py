"""Rate limits for each IP address, and caps on open streams and downloads, in one process."""

import logging
import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Literal

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.requests import Request

from onedie.errors import RateLimited, Unavailable
from onedie.logs import log_sparingly
from onedie.web.open_files import max_streams

RequestKind = Literal["new games", "writes", "other requests"]

# The limits for one IP address, which are enough for about 1,200 phones. Each kind of request is
# counted by itself, so that reads never use up the allowance for rolls.
REQUESTS_PER_MINUTE: dict[RequestKind, int] = {
    "new games": 2000,
    "writes": 20_000,
    "other requests": 60_000,
}
OPEN_STREAMS = 2500
# How many CSV exports of many games may run at once, in all and for one group or app. These limits
# apply even when the rate limits are off.
DOWNLOADS = 16
DOWNLOADS_OF_ONE_OWNER = 4

_log = logging.getLogger("onedie.server")


def kind_of_request(*, creates: bool, is_write: bool) -> RequestKind:
    """Return which rate limit a route counts against.

    `is_write` is true for a route that changes something and needs a key.
    """
    if creates:
        return "new games"
    return "writes" if is_write else "other requests"


class Limits:
    def __init__(self, *, enabled: bool) -> None:
        self._enabled = enabled
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._rates = {
            kind: RateLimitItemPerMinute(most) for kind, most in REQUESTS_PER_MINUTE.items()
        }
        self._streams: Counter[str | None] = Counter()
        self._downloads: list[object] = []

    def address_of(self, request: Request) -> str | None:
        """Return the address that the request counts against, or None if limits are off."""
        if not self._enabled:
            return None
        client = request.scope.get("client")
        return str(client[0]) if client else "unknown"

    def admit(self, address: str | None, kind: RequestKind) -> None:
        """Count one request. Raises RateLimited if the address has made too many of its kind."""
        rate = self._rates[kind]
        if address is None or self._limiter.hit(rate, kind, address):
            return
        reset = self._limiter.get_window_stats(rate, kind, address).reset_time
        wait = max(1, math.ceil(reset - time.time()))
        _log_limit(address, f"{rate.amount:,} {kind} a minute")
        raise RateLimited(
            f"One address may make {rate.amount:,} {kind} a minute. Wait {wait} s, or use an app "
            "key.",
            retry_after=wait,
        )

    def admit_stream(self, address: str | None) -> None:
        """Raise Unavailable or RateLimited if the server or address has too many streams."""
        if (count := self._streams.total()) >= max_streams():
            message = (
                "Refusing new streams: %d are open. Raise the limit on open files (ulimit -n)."
            )
            log_sparingly(_log, logging.WARNING, message, count)
            raise Unavailable(
                "The server holds all the streams that it can. Try again shortly.", retry_after=5
            )
        if address is not None and self._streams[address] >= OPEN_STREAMS:
            _log_limit(address, f"{OPEN_STREAMS:,} open streams")
            raise RateLimited(
                f"One address may hold {OPEN_STREAMS:,} streams. Close one, or use an app key.",
                retry_after=5,
            )

    def reserve_download(self, owner: object) -> ExitStack:
        """Reserve a slot for one export of a group's or an app's games.

        Close the result to free it.

        Raises Unavailable if too many exports are running.
        """
        if (
            self._downloads.count(owner) >= DOWNLOADS_OF_ONE_OWNER
            or len(self._downloads) >= DOWNLOADS
        ):
            raise Unavailable(
                f"At most {DOWNLOADS_OF_ONE_OWNER} exports of one group or app run at a time, and "
                f"{DOWNLOADS} in all. Try again shortly.",
                retry_after=5,
            )
        self._downloads.append(owner)
        place = ExitStack()
        place.callback(self._downloads.remove, owner)
        return place

    @contextmanager
    def holding_stream(self, address: str | None) -> Iterator[None]:
        self._streams[address] += 1
        try:
            yield
        finally:
            self._streams[address] -= 1
            if not self._streams[address]:
                del self._streams[address]


def _log_limit(address: str, limit: str) -> None:
    log_sparingly(_log, logging.WARNING, "The address %s has met the limit of %s.", address, limit)
