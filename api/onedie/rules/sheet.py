"""The score sheet and its parts. msgspec serialises them, and pydantic makes their schemas."""

from dataclasses import dataclass, make_dataclass
from functools import cache
from typing import Annotated, Any, Literal

from msgspec import Struct
from pydantic import Field, GetCoreSchemaHandler

from onedie.rules.terms import Dumpable, Guess, HouseRules, Source, Status, ThrowKind
from onedie.rules.variants import VariantName


@dataclass(slots=True)
class Player(Dumpable):
    """One player and their score so far."""

    seat: int
    name: str
    target: Annotated[int | None, Field(description="Null outside `target_sum`.")]
    score: int
    rolls_left: int


class Row(Struct, Dumpable):
    """One throw on the sheet."""

    index: int
    kind: Annotated[
        ThrowKind,
        Field(
            description="A `tie` is thrown again. It stays out of the column, and is not one of "
            "the player's rolls."
        ),
    ]
    value: int
    seat: Annotated[int | None, Field(description="Who rolled. Null for a shared opening roll.")]
    guess: Guess | None
    points: int
    scorer: Annotated[int | None, Field(description="The seat that gets the points, if any.")]
    total: Annotated[int | None, Field(description="The scorer's score after these points.")]
    uses: Annotated[list[int], Field(description="The earlier rolls that earned the points.")]
    source: Annotated[
        Source,
        Field(description="Whose die it was: a client's, the server's, or a computer seat's."),
    ]
    explanation: Annotated[str, Field(description="Why it scored as it did, for people.")]

    @classmethod
    def __get_pydantic_core_schema__(cls, _: object, handler: GetCoreSchemaHandler) -> Any:
        return handler.generate_schema(_row_as_dataclass())


@cache
def _row_as_dataclass() -> type:
    """Return a dataclass with Row's fields, from which pydantic builds Row's schema.

    Row is a msgspec Struct for speed, and pydantic cannot describe a Struct.
    """
    notes = {"__doc__": Row.__doc__, "__module__": __name__}
    return make_dataclass("Row", list(Row.__annotations__.items()), namespace=notes)


@dataclass(frozen=True, slots=True)
class Next(Dumpable):
    """The throw that the game is waiting for."""

    kind: Literal["opening", "turn"]
    seat: Annotated[int | None, Field(description="Whose turn. Null for a shared opening roll.")]
    previous: Annotated[int | None, Field(description="The last number in the column.")]
    needs_guess: Annotated[bool, Field(description="False while a guess stands.")]
    standing_guess: Annotated[
        Guess | None,
        Field(
            description="The guess that the next roll will use, because it was announced or made "
            "before a tie."
        ),
    ]


@dataclass(slots=True)
class Sheet(Dumpable):
    """The score sheet. Every variant has this one shape."""

    variant: VariantName
    status: Status
    house_rules: HouseRules
    players: list[Player]
    rolls: list[Row]
    next: Annotated[Next | None, Field(description="Null when the game is finished or ended.")]
    winners: Annotated[list[int], Field(description="At the finish, the seats with the top score.")]
