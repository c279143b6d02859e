"""Every way in which onedie says no. A refusal changes nothing."""

from collections.abc import Iterable
from itertools import islice
from typing import ClassVar, NamedTuple

MAX_MISTAKES = 20


class CannotRun(Exception):
    """A bad setting, port or database, told to the operator in one line."""


class Refusal(Exception):
    code: ClassVar[str]

    def __init__(self, detail: str) -> None:
        super().__init__(detail)
        self.detail = detail


class Mistake(NamedTuple):
    pointer: str
    detail: str
    # Lets a page say the same thing in the reader's language.
    cause: str = "other"


class InvalidRequest(Refusal):
    code = "invalid_request"

    def __init__(self, mistakes: Iterable[Mistake]) -> None:
        self.mistakes = list(islice(mistakes, MAX_MISTAKES))
        first, *others = self.mistakes
        place = f"{first.pointer}: " if first.pointer else ""
        more = f" See errors for {len(others)} more." if others else ""
        super().__init__(f"{place}{first.detail}{more}")

    @classmethod
    def at(cls, pointer: str, detail: str) -> "InvalidRequest":
        return cls([Mistake(pointer, detail)])


class UnreadableRolls(Refusal):
    code = "unreadable_rolls"

    def __init__(self, detail: str, *, line: int, cause: str, text: str) -> None:
        super().__init__(detail)
        self.line = line
        self.cause = cause
        self.text = text


class VersionConflict(Refusal):
    code = "version_conflict"

    def __init__(self, *, expected: int, version: int) -> None:
        super().__init__(
            f"The game is at version {version}, not {expected}. Read it again, and repeat the "
            "request with the new version if it still applies."
        )
        self.version = version


class TryLater(Refusal):
    def __init__(self, detail: str, *, retry_after: int = 1) -> None:
        super().__init__(detail)
        self.retry_after = retry_after


class RateLimited(TryLater):
    code = "rate_limited"


class Unavailable(TryLater):
    code = "unavailable"


class MalformedJson(Refusal):
    code = "malformed_json"


class KeyRequired(Refusal):
    code = "key_required"


class KeyInvalid(Refusal):
    code = "key_invalid"


class Forbidden(Refusal):
    code = "forbidden"


class NotFound(Refusal):
    code = "not_found"


class GameNotFound(Refusal):
    code = "game_not_found"


class RollNotFound(Refusal):
    code = "roll_not_found"


class MethodNotAllowed(Refusal):
    code = "method_not_allowed"


class NotYourTurn(Refusal):
    code = "not_your_turn"


class GameFinished(Refusal):
    code = "game_finished"


class GameInProgress(Refusal):
    code = "game_in_progress"


class GuessStands(Refusal):
    code = "guess_stands"


class NothingToUndo(Refusal):
    code = "nothing_to_undo"


class RollsAreFinal(Refusal):
    code = "rolls_are_final"


class CorrectionMovesTurns(Refusal):
    code = "correction_moves_turns"


class LimitReached(Refusal):
    code = "limit_reached"


class TooLarge(Refusal):
    code = "too_large"


class UnsupportedMediaType(Refusal):
    code = "unsupported_media_type"


class IdempotencyKeyReused(Refusal):
    code = "idempotency_key_reused"


class InternalError(Refusal):
    code = "internal_error"
