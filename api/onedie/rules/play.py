"""The input models. A Play is a game's settings and throws, as a caller sends them."""

import json
from itertools import islice
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    model_validator,
)

from onedie.rules.names import MAX_GROUP_NAME_LENGTH, MAX_NAME_LENGTH, clean_name, require_plain
from onedie.rules.sheet import Row
from onedie.rules.terms import (
    DEFAULT_HOUSE_RULES,
    FACES,
    MAX_PLAYERS,
    MAX_THROWS,
    ROLLS_PER_PLAYER,
    TARGETS,
    Guess,
    Match,
    TargetScoring,
)
from onedie.rules.variants import VARIANTS, VariantName

# An input object is cut to this many fields before validation, so that a million unknown fields do
# not each get an error. No model has this many, so such an input is still rejected.
_MAX_FIELDS = 40
_ONLY_IN_A_ROW = [name for name in Row.__struct_fields__ if name not in ("value", "guess")]


def _allow_null_where_optional(schema: dict[str, Any]) -> None:
    for name, field in schema["properties"].items():
        if name not in schema.get("required", ()) and "anyOf" not in field:
            notes = {"description": field.pop("description")} if "description" in field else {}
            # Move the default into the description, because openapi-typescript makes a field
            # required if its schema has a `default`.
            if (default := field.pop("default", None)) is not None:
                notes["description"] += f" The default is `{json.dumps(default)}`."
                notes["x-default"] = default
            schema["properties"][name] = {"anyOf": [field, {"type": "null"}], **notes}


class Input(BaseModel):
    """The base class of request bodies and forms. Types are strict, and null means absent.

    Unknown fields are rejected. If they were ignored, a typo such as {"vlaue": 4} would be a
    request with no value, and the server would roll instead.
    """

    model_config = ConfigDict(
        extra="forbid", strict=True, json_schema_extra=_allow_null_where_optional
    )

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, given: Any) -> Any:
        if isinstance(given, dict) and len(given) > _MAX_FIELDS:
            given = dict(islice(given.items(), _MAX_FIELDS))
        if isinstance(given, dict) and None in given.values():
            known = cls.model_fields
            return {key: v for key, v in given.items() if v is not None or key not in known}
        return given


Face = Annotated[int, Field(ge=FACES[0], le=FACES[-1])]
Seat = Annotated[int, Field(ge=0, le=MAX_PLAYERS - 1)]
Name = Annotated[
    str,
    # `clean_name` checks the real length, after trimming. `min_length=0` limits nothing, but any
    # length constraint makes pydantic reject a lone surrogate, which is what we want.
    Field(min_length=0, json_schema_extra={"minLength": 1, "maxLength": MAX_NAME_LENGTH}),
    AfterValidator(clean_name),
]
Players = Annotated[list[Name], Field(min_length=1, max_length=MAX_PLAYERS)]
Target = Annotated[int, Field(ge=TARGETS[0], le=TARGETS[-1])]
Targets = Annotated[list[Target], Field(min_length=1, max_length=MAX_PLAYERS)]
PlayerId = Annotated[str, Field(min_length=1, max_length=100), AfterValidator(require_plain)]
GroupName = Annotated[
    str,
    Field(min_length=0, json_schema_extra={"minLength": 1, "maxLength": MAX_GROUP_NAME_LENGTH}),
    AfterValidator(lambda name: clean_name(name, MAX_GROUP_NAME_LENGTH)),
]


def _describe_roll(schema: dict[str, Any]) -> None:
    _allow_null_where_optional(schema)
    schema["patternProperties"] = {f"^({'|'.join(_ONLY_IN_A_ROW)})$": {}}


class Roll(Input):
    """A throw, with the guess that was made before it. A Row from a reply is accepted too."""

    model_config = ConfigDict(json_schema_extra=_describe_roll)

    value: Face = Field(description="What the die showed.")
    guess: Guess | None = Field(None, description="Only in `higher_lower` and `long_shot`.")

    @model_validator(mode="before")
    @classmethod
    def _pass_over_a_rows_fields(cls, given: Any) -> Any:
        if isinstance(given, dict) and not given.keys().isdisjoint(_ONLY_IN_A_ROW):
            return {name: value for name, value in given.items() if name not in _ONLY_IN_A_ROW}
        return given


def _form_of(roll: object) -> str:
    return "object" if type(roll) in (dict, Roll) else "number"


# A roll is a number or an object. The discriminator picks which to validate it as, so that a bad
# roll gets one error and not two.
Rolls = Annotated[
    list[
        Annotated[
            Annotated[Face, Tag("number")] | Annotated[Roll, Tag("object")],
            Discriminator(_form_of),
        ]
    ],
    Field(max_length=MAX_THROWS),
]


class HouseRulesInput(Input):
    """Optional changes to the rules. Changing one that the variant does not have is an error."""

    rolls_per_player: int = Field(
        DEFAULT_HOUSE_RULES.rolls_per_player,
        ge=ROLLS_PER_PLAYER[0],
        le=ROLLS_PER_PLAYER[-1],
        description="How many times each player rolls.",
    )
    first_seat: Seat = Field(
        DEFAULT_HOUSE_RULES.first_seat, description="Who takes the first turn."
    )
    match: Match = Field(
        DEFAULT_HOUSE_RULES.match, description="`match_any` only: match one earlier number, or all."
    )
    target_scoring: TargetScoring = Field(
        DEFAULT_HOUSE_RULES.target_scoring,
        description="`target_sum` only: a target scores on anyone's roll, or on its owner's.",
    )


class Play(Input):
    """A game's settings and its throws so far."""

    variant: VariantName = Field(description="Which of the games is played.")
    players: Players = Field(
        default_factory=lambda: ["Player 1"],
        description='One to four names, in seat order. The default is `["Player 1"]`. A name '
        "has 1 to 40 characters after trimming, of which one must be visible and "
        "none a control character. Two names must differ in more than case or "
        "invisible characters.",
    )
    targets: Targets | None = Field(
        None, description="For `target_sum` only: a different target from 2 to 12 for each player."
    )
    house_rules: HouseRulesInput = Field(
        default_factory=HouseRulesInput, description="Departures from the usual rules."
    )
    rolls: Rolls = Field(
        default_factory=list,
        description="Every roll so far, including the opening roll and ties. In "
        "`higher_lower` and `long_shot`, each roll after the first needs a guess, "
        "unless it follows a tie. A reply's `rolls` can be sent back as they are.",
    )
    standing_guess: Guess | None = Field(
        None, description="A guess announced for the throw to come."
    )


def example_play(name: str) -> Play:
    """Return the short example game for the variant with this name."""
    variant = VARIANTS[name]
    return Play(
        variant=name,
        targets=list(variant.example_targets) if variant.example_targets else None,
        rolls=[
            roll if isinstance(roll, int) else Roll(guess=roll[0], value=roll[1])
            for roll in variant.example
        ],
    )
