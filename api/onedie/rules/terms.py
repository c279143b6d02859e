"""The basic types and limits of the games."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from msgspec import to_builtins
from pydantic import Field

Guess = Literal["higher", "lower"]
ThrowKind = Literal["opening", "turn", "tie"]
Source = Literal["client", "server", "computer"]
Status = Literal["in_progress", "finished", "ended"]
Match = Literal["any", "all"]
TargetScoring = Literal["any_roll", "own_roll"]

FACES = range(1, 7)
GUESSES: tuple[Guess, ...] = ("higher", "lower")
TARGETS = range(2, 13)
MAX_PLAYERS = 4
MAX_THROWS = 1000
ROLLS_PER_PLAYER = range(2, 101)


class Dumpable:
    """Adds `model_dump`, so that `onedie.local`'s results can be used like the SDK's replies."""

    __slots__ = ()

    def model_dump(self, *, mode: str = "python") -> dict[str, Any]:
        """Return the object as plain dicts and lists. `mode` is accepted but has no effect."""
        dumped: dict[str, Any] = to_builtins(self)
        return dumped


@dataclass(frozen=True, slots=True)
class HouseRules(Dumpable):
    """The house rules that apply to a game."""

    rolls_per_player: Annotated[int, Field(description="How many times each player rolls.")]
    first_seat: Annotated[int, Field(description="The seat that takes the first turn.")]
    match: Annotated[Match, Field(description="`match_any`: match one earlier number, or all.")]
    target_scoring: Annotated[
        TargetScoring,
        Field(description="`target_sum`: a target scores on anyone's roll, or on its owner's."),
    ]

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


DEFAULT_HOUSE_RULES = HouseRules(
    rolls_per_player=10, first_seat=0, match="any", target_scoring="any_roll"
)
