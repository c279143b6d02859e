"""What the routes take."""

from typing import Annotated

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from onedie.rules.play import Face, Input, Play, Players, Rolls, Seat, Targets
from onedie.rules.terms import Guess, Status
from onedie.rules.variants import VariantName
from onedie.storage.records import Dice

Metadata = Annotated[
    dict[Annotated[str, Field(min_length=1, max_length=40)], Annotated[str, Field(max_length=500)]],
    Field(max_length=16),
]
Version = Annotated[int, Field(ge=0, le=2**31 - 1)]

_METADATA = "The caller's own strings by name. Whoever can read the game can read them."
_EXPECTED = "Write only if the game is still at this version; else `version_conflict`."
_CURSOR = "`next_cursor` from the page before."


class NewGame(Play):
    """A Play to store, and how it is to be played on."""

    dice: Dice = Field(
        "either",
        description="`physical` takes only logged rolls, and `server` only the server's own, "
        "which are final.",
    )
    metadata: Metadata | None = Field(None, description=_METADATA)


class Write(Input):
    """The condition that any write can carry."""

    expected_version: Version | None = Field(None, description=_EXPECTED)


class NewRoll(Write):
    """A roll to log, or a request that the server roll."""

    value: Face | None = Field(None, description="What the die showed. Absent, the server rolls.")
    guess: Guess | None = Field(None, description="Needed when `next.needs_guess` is true.")
    seat: Seat | None = Field(None, description="Roll only if this is `next.seat`.")


class NewGuess(Write):
    """A guess for the throw to come."""

    guess: Guess = Field(description="Higher or lower than `next.previous`.")


class Correction(Write):
    """What a roll should have been: its value, its guess, or both."""

    value: Face | None = Field(None, description="The right value.")
    guess: Guess | None = Field(None, description="The right guess, also for its turn's ties.")


class Rewrite(Input):
    """The whole list of rolls, as it should be."""

    rolls: Rolls = Field(description="Every throw in order, as in a Play.")
    expected_version: Version = Field(description=_EXPECTED)


class GameUpdate(Write):
    """Each field that is given replaces the old value."""

    players: Players | None = Field(None, description="New names, as many as before.")
    targets: Targets | None = Field(None, description="New targets. The game is scored again.")
    metadata: Metadata | None = Field(None, description=_METADATA)


class Rematch(Input):
    """How the next game differs from this one."""

    variant: VariantName | None = Field(None, description="Absent, the same variant again.")
    targets: Targets | None = Field(None, description="Needed when changing to `target_sum`.")


class Query(BaseModel):
    # A misspelt filter must not pass for no filter.
    model_config = ConfigDict(extra="forbid")


class GameFilter(Query):
    status: Status | None = Field(None, description="Only games with this status.")
    variant: VariantName | None = Field(None, description="Only games of this variant.")
    created_after: AwareDatetime | None = Field(None, description="Only games created later.")
    limit: int = Field(50, ge=1, le=200, description="The most games on one page.")
    cursor: str | None = Field(None, description=_CURSOR)


class HistoryPaging(Query):
    limit: int = Field(500, ge=1, le=1000, description="The most writes on one page.")
    cursor: str | None = Field(None, description=_CURSOR)
