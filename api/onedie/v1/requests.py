"""What the routes take."""

from typing import Annotated

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, WrapValidator

from onedie.games.renaming import MAX_METADATA_ENTRIES
from onedie.rules.play import (
    Face,
    GroupName,
    HouseRulesInput,
    Input,
    Name,
    Play,
    PlayerId,
    Players,
    Rolls,
    Seat,
    Target,
    Targets,
)
from onedie.rules.terms import MAX_PLAYERS, Guess, Status
from onedie.rules.variants import VariantName
from onedie.storage.records import Dice

Metadata = Annotated[
    dict[Annotated[str, Field(min_length=1, max_length=40)], Annotated[str, Field(max_length=500)]],
    Field(max_length=MAX_METADATA_ENTRIES),
]
PlayerIds = Annotated[list[PlayerId | None], Field(min_length=1, max_length=MAX_PLAYERS)]
Seats = Annotated[list[Seat], Field(max_length=MAX_PLAYERS)]
Version = Annotated[int, Field(ge=0, le=2**31 - 1)]

MAX_PLAYS = 1000

_LEFT_AS_IT_IS = WrapValidator(lambda given, _: given)
_METADATA = "The caller's own strings by name. Whoever can read the game can read them."
_PLAYER_IDS = "The caller's own id, or null, for each seat. Whoever can watch can read them."
_COMPUTER_SEATS = "The seats that the server plays. At least one must be left to a person."
_EXPECTED = "Write only if the game is still at this version; else `version_conflict`."
_CURSOR = "`next_cursor` from the page before."


class GameInput(Play):
    """A Play to store, and how it is to be played on."""

    dice: Dice = Field(
        "either",
        description="`physical` takes only logged rolls, and `server` only the server's own, "
        "which are final.",
    )
    metadata: Metadata | None = Field(None, description=_METADATA)
    player_ids: PlayerIds | None = Field(None, description=_PLAYER_IDS)
    computer_seats: Seats | None = Field(None, description=_COMPUTER_SEATS)
    group: str | None = Field(None, description="The id of a group to put the game in.")


class Plays(Input):
    """Several games to score."""

    # Each is checked as it is scored, so that a bad one does not fail the rest.
    plays: list[Annotated[Play, _LEFT_AS_IT_IS]] = Field(
        max_length=MAX_PLAYS, description="The games."
    )
    include_rolls: bool = Field(True, description="False leaves each sheet's `rolls` empty.")


class Write(Input):
    """The condition that any write can carry."""

    expected_version: Version | None = Field(None, description=_EXPECTED)


class RollInput(Write):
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
    player_ids: PlayerIds | None = Field(None, description=_PLAYER_IDS)
    computer_seats: Seats | None = Field(None, description=_COMPUTER_SEATS)
    whole_series: bool = Field(
        False,
        description="Also change, in every game of the series, the names, ids and metadata "
        "entries that differ from this game's.",
    )
    erase_old: bool = Field(
        False, description="Also overwrite the earlier values of those in the history, for good."
    )


class PlayerInput(Write):
    """A latecomer."""

    name: Name = Field(description="Different from the other players' names.")
    player_id: PlayerId | None = Field(None, description="The caller's own id for this player.")
    target: Target | None = Field(None, description="For `target_sum` and no other.")


class Rematch(Input):
    """How the next game differs from this one."""

    variant: VariantName | None = Field(None, description="Absent, the same variant again.")
    targets: Targets | None = Field(None, description="Needed when changing to `target_sum`.")
    house_rules: HouseRulesInput | None = Field(None, description="Those that are to change.")


class GroupSettings(Input):
    variant: VariantName | None = Field(None, description="What its start page offers first.")
    house_rules: HouseRulesInput | None = Field(None, description="Offered with the variant.")
    dice: Dice | None = Field(None, description="Offered with the variant.")


class GroupInput(GroupSettings):
    """A class, a family, a club or a chat channel."""

    name: GroupName = Field(description="Shown on its board.")


class GroupUpdate(GroupSettings):
    """Each field that is given replaces the old value."""

    name: GroupName | None = Field(None, description="Shown on its board.")
    open: bool | None = Field(None, description="False refuses new games and rematches.")


class Query(BaseModel):
    # A misspelt filter must not pass for no filter.
    model_config = ConfigDict(extra="forbid")


class GameFilter(Query):
    group: str | None = Field(None, description="This group's games. Absent, the app key's.")
    status: Status | None = Field(None, description="Only games with this status.")
    variant: VariantName | None = Field(None, description="Only games of this variant.")
    player: str | None = Field(
        None, max_length=320, description="Only games with this name, in any case."
    )
    player_id: str | None = Field(None, description="Only games with this player id.")
    metadata: list[str] | None = Field(
        None, max_length=MAX_METADATA_ENTRIES, description="Only games with each `name:value`."
    )
    created_after: AwareDatetime | None = Field(None, description="Only games created later.")
    created_before: AwareDatetime | None = Field(None, description="Only games created earlier.")
    finished_after: AwareDatetime | None = Field(None, description="Only games finished later.")
    updated_after: AwareDatetime | None = Field(None, description="Only games changed later.")


class GamePaging(GameFilter):
    limit: int = Field(50, ge=1, le=200, description="The most games on one page.")
    cursor: str | None = Field(None, description=_CURSOR)


class HistoryPaging(Query):
    limit: int = Field(500, ge=1, le=1000, description="The most writes on one page.")
    cursor: str | None = Field(None, description=_CURSOR)
