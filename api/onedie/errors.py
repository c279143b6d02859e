"""The errors that a request or a command can raise."""

from collections.abc import Iterable
from itertools import islice
from typing import ClassVar, NamedTuple

MAX_FIELD_ERRORS = 20


class CommandError(Exception):
    """A command cannot run, such as for a bad setting. The message is printed on one line."""


class RequestError(Exception):
    """The base class of the errors that are sent to a client.

    The docstring of each subclass becomes its description in the OpenAPI document.
    """

    code: ClassVar[str]

    def __init__(self, detail: str, *, cause: str = "other") -> None:
        super().__init__(detail)
        self.detail = detail
        # A finer reason than `code`, such as "group_closed". The pages pick their text by it.
        self.cause = cause


class FieldError(NamedTuple):
    """One error in a request. `pointer` is a JSON Pointer to the field, such as /rolls/7."""

    pointer: str
    detail: str
    # A code such as "name_taken", by which the pages pick a text in the reader's language.
    cause: str = "other"


class InvalidRequest(RequestError):
    """A field or a parameter is invalid. The reply's `errors` lists the first 20 such problems."""

    code = "invalid_request"

    def __init__(self, field_errors: Iterable[FieldError]) -> None:
        self.field_errors = list(islice(field_errors, MAX_FIELD_ERRORS))
        first, *others = self.field_errors
        place = f"{first.pointer}: " if first.pointer else ""
        more = f" See errors for {len(others)} more." if others else ""
        super().__init__(f"{place}{first.detail}{more}")

    @classmethod
    def at(cls, pointer: str, detail: str) -> "InvalidRequest":
        """Return the error for a single invalid field."""
        return cls([FieldError(pointer, detail)])


class UnreadableRolls(RequestError):
    """The file is ambiguous, or cannot be read as rolls. The reply's `line` says where."""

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

    def __init__(self, detail: str, *, retry_after: int = 1, cause: str = "other") -> None:
        super().__init__(detail, cause=cause)
        self.retry_after = retry_after


class RateLimited(TryLater):
    """Too many requests have come from this IP address."""

    code = "rate_limited"


class Unavailable(TryLater):
    """The database is down, the server is busy, or the game's players are being changed."""

    code = "unavailable"
    # The database's own error message. Commands print it, but clients never see it.
    database_error = ""


class MalformedJson(RequestError):
    """The body is not valid JSON, or has the same field twice."""

    code = "malformed_json"


class KeyRequired(RequestError):
    """This needs a key, and none was sent that gives access to it."""

    code = "key_required"


class KeyInvalid(RequestError):
    """The key is wrong, has been revoked, or is for another game or group."""

    code = "key_invalid"


class Forbidden(RequestError):
    """The caller does not have permission to do this."""

    code = "forbidden"


class NotFound(RequestError):
    """Nothing exists at this path."""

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
    """This path does not support this HTTP method."""

    code = "method_not_allowed"


class NotYourTurn(RequestError):
    """The next roll is another seat's."""

    code = "not_your_turn"


class GameFinished(RequestError):
    """The game is finished, or has been ended."""

    code = "game_finished"


class GameInProgress(RequestError):
    """The game is in progress, so it is too early for a rematch, or too late to add a player."""

    code = "game_in_progress"


class GuessStands(RequestError):
    """The roll already has a different guess, which was announced or carried over from a tie."""

    code = "guess_stands"


class NothingToUndo(RequestError):
    """There is no roll or guess to take back."""

    code = "nothing_to_undo"


class RollsAreFinal(RequestError):
    """In a game where only the server rolls, the rolls, guesses and targets cannot be edited."""

    code = "rolls_are_final"


class CorrectionMovesTurns(RequestError):
    """The correction would move later rolls to other turns. Replace all the rolls instead."""

    code = "correction_moves_turns"


class LimitReached(RequestError):
    """The game has reached its limit of throws, writes, rewrites, players or keys."""

    code = "limit_reached"


class RequestTimeout(RequestError):
    """The headers or the body did not arrive in time."""

    code = "request_timeout"


class PreconditionFailed(RequestError):
    """The ETag in `If-Match` is not the game's current one."""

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
