"""The HTTP status of each error."""

from onedie import errors

STATUSES: dict[type[errors.RequestError], int] = {
    errors.MalformedJson: 400,
    errors.KeyRequired: 401,
    errors.KeyInvalid: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.GameNotFound: 404,
    errors.GroupNotFound: 404,
    errors.RollNotFound: 404,
    errors.MethodNotAllowed: 405,
    errors.RequestTimeout: 408,
    errors.NotYourTurn: 409,
    errors.GameFinished: 409,
    errors.GameInProgress: 409,
    errors.VersionConflict: 409,
    errors.GuessStands: 409,
    errors.NothingToUndo: 409,
    errors.RollsAreFinal: 409,
    errors.CorrectionMovesTurns: 409,
    errors.LimitReached: 409,
    errors.PreconditionFailed: 412,
    errors.TooLarge: 413,
    errors.UnsupportedMediaType: 415,
    errors.InvalidRequest: 422,
    errors.UnreadableRolls: 422,
    errors.IdempotencyKeyReused: 422,
    errors.RateLimited: 429,
    errors.HeadersTooLarge: 431,
    errors.InternalError: 500,
    errors.Unavailable: 503,
}


def status_for(error: errors.RequestError) -> int:
    """Return the HTTP status of the error's class, or of its nearest base class."""
    return next(STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES)


def headers_for(error: errors.RequestError) -> dict[str, str]:
    """Return the headers that this error needs: Retry-After or WWW-Authenticate."""
    if isinstance(error, errors.TryLater):
        return {"Retry-After": str(error.retry_after)}
    return {"WWW-Authenticate": "Bearer"} if STATUSES.get(type(error)) == 401 else {}
