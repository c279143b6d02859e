"""What the forms send, in the rules' own types."""

from collections.abc import Iterable
from typing import Protocol

from onedie.phone.context import PageContext
from onedie.rules import Roll
from onedie.rules.play import Face, Input, Players, Targets
from onedie.rules.terms import MAX_THROWS, Guess
from onedie.rules.validation_errors import validate
from onedie.rules.variants import VariantName
from onedie.storage.records import Dice

# The likeliest sums.
USUAL_TARGETS = (7, 6, 8, 5)


class Thrown(Protocol):
    @property
    def value(self) -> int: ...
    @property
    def guess(self) -> Guess | None: ...


class Fields(Input):
    value: Face | None = None
    guess: Guess | None = None
    variant: VariantName | None = None
    players: Players | None = None
    targets: Targets | None = None
    dice: Dice = "either"


def fields(**given: object) -> Fields:
    return validate(Fields, {name: value for name, value in given.items() if value != ""})


def throw_sent(context: PageContext) -> Fields:
    return fields(value=context.number("value"), guess=context.text("guess"))


def targets_sent(context: PageContext, seats: Iterable[int]) -> list[int | str | None]:
    return [context.number(f"target{seat}") for seat in seats]


def rolls_as_text(rolls: Iterable[Thrown]) -> str:
    """Carries a list of rolls in one hidden field."""
    return " ".join(f"{(roll.guess or '')[:1]}{roll.value}" for roll in rolls)


async def rolls_sent(context: PageContext) -> list[int | Roll]:
    text = context.text("rolls")
    found = await context.services.read_rolls(text.encode()) if text else []
    return [Roll(value=roll.value, guess=roll.guess) for roll in found[: MAX_THROWS + 1]]
