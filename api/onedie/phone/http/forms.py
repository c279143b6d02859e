"""Validates the fields that the pages' forms send."""

import re
from collections.abc import Iterable
from typing import Any, Protocol

from onedie.phone.http.context import PageContext
from onedie.rules import VARIANTS
from onedie.rules.play import Face, GroupName, HouseRulesInput, Input, Players, Targets
from onedie.rules.terms import Guess
from onedie.rules.validation_errors import validate
from onedie.rules.variants import VariantName
from onedie.storage.records import Dice

# The default targets for the four seats, which are the likeliest sums of two rolls.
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
    group_name: GroupName | None = None


def fields(**given: object) -> Fields:
    return validate(Fields, {name: value for name, value in given.items() if value != ""})


def throw_sent(context: PageContext) -> Fields:
    return fields(value=context.number("value"), guess=context.text("guess"))


def targets_sent(context: PageContext, seats: Iterable[int]) -> list[int | str | None]:
    return [context.number(f"target{seat}") for seat in seats]


def numbers_sent(context: PageContext, name: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]{1,4}", context.text(name))]


def house_rules_sent(context: PageContext, variant: str) -> dict[str, Any]:
    """Return the form's house rules that apply to the variant, apart from who starts."""
    given = {rule: context.text(rule) or None for rule in VARIANTS[variant].own_house_rules}
    given_length = {"rolls_per_player": context.number("rolls_per_player")}
    return validate(HouseRulesInput, given | given_length).model_dump(exclude_unset=True)


def rolls_as_text(rolls: Iterable[Thrown]) -> str:
    """Return the rolls as text for a hidden field, such as "4 h6 l2"."""
    return " ".join(f"{(roll.guess or '')[:1]}{roll.value}" for roll in rolls)
