# Generated from openapi/openapi.json by openapi/generate.py. Do not edit.
"""The types of the methods' arguments."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal, NotRequired, TypedDict

from onedie_sdk import models
from onedie_sdk._base import Thrown, Unlisted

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
Status = Literal["in_progress", "finished", "ended"]


class HouseRulesInput(TypedDict):
    rolls_per_player: NotRequired[int | None]
    first_seat: NotRequired[int | None]
    match: NotRequired[Match | Unlisted | None]
    target_scoring: NotRequired[TargetScoring | Unlisted | None]


class Roll(TypedDict):
    value: int
    guess: NotRequired[Guess | Unlisted | None]


class Play(TypedDict):
    variant: Variant | Unlisted
    players: NotRequired[Sequence[str] | None]
    targets: NotRequired[Sequence[int] | None]
    house_rules: NotRequired[HouseRulesInput | models.HouseRules | None]
    rolls: NotRequired[Sequence[int | Roll | Thrown] | None]
    standing_guess: NotRequired[Guess | Unlisted | None]


class GameInput(TypedDict):
    variant: Variant | Unlisted
    players: NotRequired[Sequence[str] | None]
    targets: NotRequired[Sequence[int] | None]
    house_rules: NotRequired[HouseRulesInput | models.HouseRules | None]
    rolls: NotRequired[Sequence[int | Roll | Thrown] | None]
    standing_guess: NotRequired[Guess | Unlisted | None]
    dice: NotRequired[Dice | Unlisted | None]
    metadata: NotRequired[Mapping[str, str] | None]
    player_ids: NotRequired[Sequence[str | None] | None]
    computer_seats: NotRequired[Sequence[int] | None]
    group: NotRequired[str | None]
    played_at: NotRequired[datetime | None]


class RollInput(TypedDict):
    expected_version: NotRequired[int | None]
    value: NotRequired[int | None]
    guess: NotRequired[Guess | Unlisted | None]
    seat: NotRequired[int | None]


class Rewrite(TypedDict):
    rolls: Sequence[int | Roll | Thrown]
    expected_version: int


class GameUpdate(TypedDict):
    expected_version: NotRequired[int | None]
    players: NotRequired[Sequence[str] | None]
    targets: NotRequired[Sequence[int] | None]
    metadata: NotRequired[Mapping[str, str] | None]
    player_ids: NotRequired[Sequence[str | None] | None]
    computer_seats: NotRequired[Sequence[int] | None]
    whole_series: NotRequired[bool | None]
    erase_old: NotRequired[bool | None]


class Plays(TypedDict):
    plays: Sequence[Play | models.WrittenPlay]
    include_rolls: NotRequired[bool | None]


class Rematch(TypedDict):
    variant: NotRequired[Variant | Unlisted | None]
    targets: NotRequired[Sequence[int] | None]
    house_rules: NotRequired[HouseRulesInput | models.HouseRules | None]
    players: NotRequired[Sequence[str] | None]
    player_ids: NotRequired[Sequence[str | None] | None]
    computer_seats: NotRequired[Sequence[int] | None]
    dice: NotRequired[Dice | Unlisted | None]
    played_at: NotRequired[datetime | None]


class PlayerInput(TypedDict):
    expected_version: NotRequired[int | None]
    name: str
    player_id: NotRequired[str | None]
    target: NotRequired[int | None]


class Write(TypedDict):
    expected_version: NotRequired[int | None]


class NewGuess(TypedDict):
    expected_version: NotRequired[int | None]
    guess: Guess | Unlisted | None


class Correction(TypedDict):
    expected_version: NotRequired[int | None]
    value: NotRequired[int | None]
    guess: NotRequired[Guess | Unlisted | None]


class GroupInput(TypedDict):
    variant: NotRequired[Variant | Unlisted | None]
    house_rules: NotRequired[HouseRulesInput | models.HouseRules | None]
    dice: NotRequired[Dice | Unlisted | None]
    name: str


class GroupUpdate(TypedDict):
    variant: NotRequired[Variant | Unlisted | None]
    house_rules: NotRequired[HouseRulesInput | models.HouseRules | None]
    dice: NotRequired[Dice | Unlisted | None]
    name: NotRequired[str | None]
    open: NotRequired[bool | None]


class PlayerRenaming(TypedDict):
    player: NotRequired[str | None]
    player_id: NotRequired[str | None]
    group: NotRequired[str | None]
    name: str
    erase_old: NotRequired[bool | None]


class Who(TypedDict):
    player: NotRequired[str | None]
    player_id: NotRequired[str | None]
    group: NotRequired[str | None]
