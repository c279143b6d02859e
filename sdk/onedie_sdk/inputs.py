# Generated from openapi/openapi.json by openapi/generate.py. Do not edit.
"""The types of the methods' arguments."""

from typing import Literal, NotRequired, TypedDict

Variant = Literal[
    "match",
    "no_match",
    "match_any",
    "within_one",
    "higher_lower",
    "long_shot",
    "sevens",
    "cross_off",
    "target_sum",
    "runs",
]
Match = Literal["any", "all"]
TargetScoring = Literal["any_roll", "own_roll"]
Guess = Literal["higher", "lower"]
Dice = Literal["either", "physical", "server"]
Status = Literal["in_progress", "finished"]


class HouseRulesInput(TypedDict):
    rolls_per_player: NotRequired[int | None]
    first_seat: NotRequired[int | None]
    match: NotRequired[Match | None]
    target_scoring: NotRequired[TargetScoring | None]


class Roll(TypedDict):
    value: int
    guess: NotRequired[Guess | None]
