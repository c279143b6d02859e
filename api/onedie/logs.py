"""Rate-limited logging, for errors that can occur thousands of times a second."""

import logging
import time

QUIET_SECONDS = 1.0

_quiet_until: dict[str, float] = {}


def log_sparingly(logger: logging.Logger, level: int, message: str, *arguments: object) -> None:
    """Log as `logger.log` does, but drop the call if `message` was logged in the last second.

    Only the format string is compared, and not the arguments.
    """
    now = time.monotonic()
    if now >= _quiet_until.get(message, 0.0):
        _quiet_until[message] = now + QUIET_SECONDS
        logger.log(level, message, *arguments)
