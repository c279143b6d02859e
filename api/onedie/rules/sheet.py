"""Sheet: all that follows from a Play.

These are dataclasses that pydantic serialises and describes. Nothing in them needs validating,
and a row is made for every throw of every request.
"""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from onedie.rules.terms import Guess, HouseRules, Kind, Source, Status
from onedie.rules.variants import VariantName


@dataclass(slots=True)
class Player:
    """A seat at the table, and how it stands."""

    seat: int
    name: str
    target: Annotated[int | None, Field(description="Null outside `target_sum`.")]
    score: int
    rolls_left: int


@dataclass(slots=True)
class Row:
    """One throw on the sheet."""

    index: int
    kind: Annotated[Kind, Field(description="A `tie` is no part of the column and uses no roll.")]
    value: int
    seat: Annotated[int | None, Field(description="Who rolled. Null for a shared opening roll.")]
    guess: Guess | None
    points: int
    scorer: Annotated[int | None, Field(description="The seat that gets the points, if any.")]
    total: Annotated[int | None, Field(description="The scorer's score after these points.")]
    uses: Annotated[list[int], Field(description="The earlier rolls that earned the points.")]
    source: Annotated[Source, Field(description="Whether it was logged, or rolled by the server.")]
    explanation: Annotated[str, Field(description="Why it scored as it did, for people.")]


@dataclass(slots=True)
class Next:
    """The throw that the game is waiting for."""

    kind: Kind
    seat: Annotated[int | None, Field(description="Whose turn. Null for a shared opening roll.")]
    previous: Annotated[int | None, Field(description="The last number in the column.")]
    needs_guess: Annotated[bool, Field(description="False while a guess stands.")]
    standing_guess: Annotated[Guess | None, Field(description="Announced, or left by a tie.")]


@dataclass(slots=True)
class Sheet:
    """The score sheet. Every variant has this one shape."""

    variant: VariantName
    status: Status
    house_rules: HouseRules
    players: list[Player]
    rolls: list[Row]
    next: Annotated[Next | None, Field(description="Null when the game is finished.")]
    winners: Annotated[list[int], Field(description="At the finish, the seats with the top score.")]
