"""Every way in which onedie says no. An error changes nothing."""

from collections.abc import Iterable
from itertools import islice
from typing import ClassVar, NamedTuple

MAX_FIELD_ERRORS = 20


class CommandError(Exception):
    """A bad setting, port or database, told to the operator in one line."""


class RequestError(Exception):
    """An error that a request gets. The OpenAPI document shows each subclass's docstring."""

    code: ClassVar[str]

    def __init__(self, detail: str, *, cause: str = "other") -> None:
        super().__init__(detail)
        self.detail = detail
        # As a Mistake's, where the code alone says too little.
        self.cause = cause


class FieldError(NamedTuple):
    """One thing that is wrong with a request, at a JSON Pointer into it."""

    pointer: str
    detail: str
    # Lets a page say the same thing in the reader's language.
    cause: str = "other"


class InvalidRequest(RequestError):
    """A field or parameter is wrong; `errors` says which."""

    code = "invalid_request"

    def __init__(self, field_errors: Iterable[FieldError]) -> None:
        self.field_errors = list(islice(field_errors, MAX_FIELD_ERRORS))
        first, *others = self.field_errors
        place = f"{first.pointer}: " if first.pointer else ""
        more = f" See errors for {len(others)} more." if others else ""
        super().__init__(f"{place}{first.detail}{more}")

    @classmethod
    def at(cls, pointer: str, detail: str) -> "InvalidRequest":
        return cls([FieldError(pointer, detail)])


class UnreadableRolls(RequestError):
    """The text is ambiguous or impossible at `line`."""

    code = "unreadable_rolls"

    def __init__(self, detail: str, *, line: int, cause: str, text: str) -> None:
        super().__init__(detail, cause=cause)
        self.line = line
        self.text = text


class VersionConflict(RequestError):
    """The game is no longer at `expected_version`."""

    code = "version_conflict"

    def __init__(self, *, expected: int, version: int) -> None:
        super().__init__(
            f"The game is at version {version}, not {expected}. Read it again, and repeat the "
            "request with the new version if it still applies."
        )
        self.version = version


class TryLater(RequestError):
    """The same request may succeed after `retry_after` seconds."""

    def __init__(self, detail: str, *, retry_after: int = 1) -> None:
        super().__init__(detail)
        self.retry_after = retry_after


class RateLimited(TryLater):
    """This address has asked too much."""

    code = "rate_limited"


class Unavailable(TryLater):
    """The database is away, a queue is full, or the series' people are being changed."""

    code = "unavailable"
    # The database's own complaint, which is for the operator alone.
    database_error = ""


class MalformedJson(RequestError):
    """The body is not JSON."""

    code = "malformed_json"


class KeyRequired(RequestError):
    """No key was sent."""

    code = "key_required"


class KeyInvalid(RequestError):
    """The key does not open this."""

    code = "key_invalid"


class Forbidden(RequestError):
    """The key is for this game, but may not do this."""

    code = "forbidden"


class NotFound(RequestError):
    """Nothing has this path."""

    code = "not_found"


class GameNotFound(RequestError):
    """No game has this id."""

    code = "game_not_found"


class GroupNotFound(RequestError):
    """No group has this id."""

    code = "group_not_found"


class RollNotFound(RequestError):
    """No roll has this index."""

    code = "roll_not_found"


class MethodNotAllowed(RequestError):
    """This path takes other methods."""

    code = "method_not_allowed"


class NotYourTurn(RequestError):
    """The next roll is another seat's."""

    code = "not_your_turn"


class GameFinished(RequestError):
    """The game is finished, or has been ended."""

    code = "game_finished"


class GameInProgress(RequestError):
    """The game is under way."""

    code = "game_in_progress"


class GuessStands(RequestError):
    """Another guess stands for this throw."""

    code = "guess_stands"


class NothingToUndo(RequestError):
    """There is no roll or guess to take back."""

    code = "nothing_to_undo"


class RollsAreFinal(RequestError):
    """A game with the server's dice cannot be edited."""

    code = "rolls_are_final"


class CorrectionMovesTurns(RequestError):
    """The correction would make or unmake a tie; rewrite instead."""

    code = "correction_moves_turns"


class LimitReached(RequestError):
    """The game has all the throws, writes, rewrites, players or keys that it can take."""

    code = "limit_reached"


class RequestTimeout(RequestError):
    """The headers or the body did not arrive in time."""

    code = "request_timeout"


class PreconditionFailed(RequestError):
    """`If-Match` does not name the game as it is now."""

    code = "precondition_failed"


class HeadersTooLarge(RequestError):
    """The headers are over the limit."""

    code = "headers_too_large"


class TooLarge(RequestError):
    """The body is over the limit."""

    code = "too_large"


class UnsupportedMediaType(RequestError):
    """The body is not sent as JSON."""

    code = "unsupported_media_type"


class IdempotencyKeyReused(RequestError):
    """The idempotency key was used for another request."""

    code = "idempotency_key_reused"


class InternalError(RequestError):
    """The server failed."""

    code = "internal_error"
