"""Turns database outages into the Unavailable error that clients get."""

import logging

from sqlalchemy import exc

from onedie.errors import Unavailable
from onedie.logs import log_sparingly
from onedie.storage.connections.database import cause_of

# The errors for a database that is locked, full, stopped or unreachable.
OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError)

_log = logging.getLogger("onedie.storage")


def is_deadlock(error: BaseException) -> bool:
    """Return whether PostgreSQL aborted the transaction to break a deadlock."""
    return getattr(getattr(error, "orig", None), "sqlstate", None) == "40P01"


def unavailable(error: BaseException) -> Unavailable:
    """Log the outage, and return the error for the client."""
    cause = cause_of(error) or "no answer"
    log_sparingly(_log, logging.ERROR, "The database is unavailable: %s", cause)
    outage = Unavailable(
        "The database is not available just now. Send the same request again, with the same "
        "idempotency key."
    )
    outage.database_error = cause
    return outage


def overloaded() -> Unavailable:
    return Unavailable("Too many requests are waiting for the database. Send this one again.")
