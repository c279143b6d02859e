"""The models of the API's request bodies and query parameters."""

import re
from datetime import UTC, datetime
from typing import Annotated

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    WrapValidator,
)
from pydantic_core import PydanticCustomError

from onedie.games.people.patch_planner import MAX_METADATA_ENTRIES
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
from onedie.rules.terms import MAX_PLAYERS, ROLLS_PER_PLAYER, Guess, Status
from onedie.rules.variants import VariantName
from onedie.storage.records import Dice

# The name of the entry that a reply has in place of metadata that its reader may not see.
HIDDEN_METADATA = "onedie.hidden"


def _not_hidden(name: str) -> str:
    if name == HIDDEN_METADATA:
        raise PydanticCustomError(
            "hidden_metadata",
            "This entry stands for metadata that was hidden when you read the game, so this write "
            "would wipe the real entries. Read it again with its host's, group's or app's key.",
        )
    return name


MetadataName = Annotated[str, Field(min_length=1, max_length=40), AfterValidator(_not_hidden)]
Metadata = Annotated[
    dict[MetadataName, Annotated[str, Field(max_length=500)]],
    Field(max_length=MAX_METADATA_ENTRIES),
]
PlayerIds = Annotated[list[PlayerId | None], Field(min_length=1, max_length=MAX_PLAYERS)]
SeatList = Annotated[list[Seat], Field(max_length=MAX_PLAYERS)]
Version = Annotated[int, Field(ge=0, le=2**31 - 1)]


def _no_bare_date(given: object) -> object:
    if isinstance(given, str) and re.fullmatch("[0-9]{8}", given):
        # Reject a date such as 20261224, which pydantic would read as seconds since 1970.
        raise PydanticCustomError("datetime_type", "")
    return given


def _written_time(given: object) -> object:
    if not isinstance(given, str) or not re.match("[0-9]{4}-", given):
        raise PydanticCustomError("datetime_type", "")
    return given


def _in_utc(time: datetime) -> datetime:
    if not _YEARS[0] <= time.year <= _YEARS[1]:
        raise PydanticCustomError("year", "Give a time from the year 1900 up to now.")
    return time.astimezone(UTC)


Time = Annotated[AwareDatetime, BeforeValidator(_no_bare_date)]
PlayedAt = Annotated[
    AwareDatetime, Field(strict=False), BeforeValidator(_written_time), AfterValidator(_in_utc)
]

MAX_PLAYS = 1000

_YEARS = (1900, 9000)
_PLAYED_AT = "When it was played, as for a sheet from paper. Absent, when it first finishes."
_LEFT_AS_IT_IS = WrapValidator(lambda given, _: given)
_METADATA = (
    "The caller's own strings by name. Only a host, its group or its app reads them. The name "
    f"`{HIDDEN_METADATA}` is refused."
)
_PLAYER_IDS = "The caller's own id, or null, for each seat. They are as private as metadata."
_COMPUTER_SEATS = "The seats that the server plays. At least one must be left to a person."
_EXPECTED = "Write only if the game is still at this version; else `version_conflict`."
_CURSOR = "`next_cursor` from the page before."


class GameInput(Play):
    """A Play to store as a new game, with the options that only a stored game has."""

    dice: Dice = Field(
        "either",
        description="`physical` takes only logged rolls, and `server` only the server's own, "
        "which are final.",
    )
    metadata: Metadata | None = Field(None, description=_METADATA)
    player_ids: PlayerIds | None = Field(None, description=_PLAYER_IDS)
    computer_seats: SeatList | None = Field(None, description=_COMPUTER_SEATS)
    group: str | None = Field(None, description="The id of a group to put the game in.")
    played_at: PlayedAt | None = Field(None, description=_PLAYED_AT)


class Plays(Input):
    """Several games to score."""

    # Each Play is validated later, as it is scored, so that a bad one does not fail the rest.
    plays: list[Annotated[Play, _LEFT_AS_IT_IS]] = Field(
        max_length=MAX_PLAYS, description="The games."
    )
    include_rolls: bool = Field(True, description="False leaves each sheet's `rolls` empty.")


class Write(Input):
    """The body of a write. If it has `expected_version`, the game must be at that version."""

    expected_version: Version | None = Field(None, description=_EXPECTED)


class RollInput(Write):
    """A roll. With `value` it logs the throw of a real die, and without it the server rolls."""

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
    """Changes to a game. Each field that is given replaces the old value."""

    players: Players | None = Field(
        None,
        description="New names, as many as before. If they reorder the players, the people move "
        "with their wins and keys, and the rolls stay with the seat. A seat that keeps its id "
        "keeps its person.",
    )
    targets: Targets | None = Field(None, description="New targets. The game is scored again.")
    metadata: Metadata | None = Field(None, description=_METADATA)
    player_ids: PlayerIds | None = Field(None, description=_PLAYER_IDS)
    computer_seats: SeatList | None = Field(None, description=_COMPUTER_SEATS)
    whole_series: bool = Field(
        False,
        description="Also make this game's changes to names, ids and metadata entries in every "
        "game of the series. It corrects each person wherever they sit, and moves nobody.",
    )
    erase_old: bool = Field(
        False,
        description="Also overwrite in the history, for good, the earlier values of what changes, "
        "and of each field that is sent again unchanged.",
    )


class PlayerInput(Write):
    """A player to add to a game that has not had its first turn."""

    name: Name = Field(description="Different from the other players' names.")
    player_id: PlayerId | None = Field(None, description="The caller's own id for this player.")
    target: Target | None = Field(None, description="For `target_sum` and no other.")


class Rematch(Input):
    """How the next game differs from this one."""

    variant: VariantName | None = Field(None, description="Absent, the same variant again.")
    targets: Targets | None = Field(None, description="Needed when changing to `target_sum`.")
    house_rules: HouseRulesInput | None = Field(None, description="Those that are to change.")
    players: Players | None = Field(
        None,
        description="Who plays, in seat order. Those who stay keep their id, target and computer "
        "seat, unless the request gives others. Needs the host key, as the next three do.",
    )
    player_ids: PlayerIds | None = Field(None, description=_PLAYER_IDS)
    computer_seats: SeatList | None = Field(None, description=_COMPUTER_SEATS)
    dice: Dice | None = Field(None, description="Absent, the same kind of die again.")
    played_at: PlayedAt | None = Field(None, description=_PLAYED_AT)


class Who(Input):
    """A person. Give either `player` or `player_id`."""

    player: Name | None = Field(None, description="A name, in the seats that have no id.")
    player_id: PlayerId | None = Field(None, description="The caller's own id for the person.")
    group: str | None = Field(None, description="This group's games. Absent, the app key's.")


class PlayerRenaming(Who):
    """A person, and their new name. Give either `player` or `player_id`."""

    name: Name = Field(description="The new name. Another person's name merges the two.")
    erase_old: bool = Field(
        False, description="Also overwrite their earlier names in the histories, for good."
    )


class GroupSettings(Input):
    variant: VariantName | None = Field(None, description="What its start page offers first.")
    house_rules: HouseRulesInput | None = Field(None, description="Offered with the variant.")
    dice: Dice | None = Field(None, description="Offered with the variant.")


class GroupInput(GroupSettings):
    """The name and settings of a new group, such as a class, a family, a club or a chat channel."""

    name: GroupName = Field(description="Shown on its board.")


class GroupUpdate(GroupSettings):
    """Changes to a group. A field that is left out or null keeps its old value.

    A new variant does reset any house rules that do not belong to it.
    """

    name: GroupName | None = Field(None, description="Shown on its board.")
    open: bool | None = Field(
        None,
        description="False closes the group, which then refuses new games. For one hour, host and "
        "seat keys can play out a game that is in progress. Apart from that, they can no longer "
        "change or delete a game.",
    )


class Query(BaseModel):
    # Reject unknown parameters, or a misspelt filter would silently select every game.
    model_config = ConfigDict(extra="forbid")


class GameFilter(Query):
    group: str | None = Field(None, description="This group's games. Absent, the app key's.")
    status: Status | None = Field(None, description="Only games with this status.")
    variant: VariantName | None = Field(None, description="Only games of this variant.")
    player: str | None = Field(
        None, max_length=320, description="Only games with this name, in any case."
    )
    player_id: str | None = Field(None, description="Only games with this player id. Needs a key.")
    metadata: list[str] | None = Field(
        None,
        max_length=MAX_METADATA_ENTRIES,
        description="Only games with each `name:value`. Needs a key.",
    )
    created_after: Time | None = Field(None, description="Only games created later.")
    created_before: Time | None = Field(None, description="Only games created earlier.")
    finished_after: Time | None = Field(None, description="Only games finished later.")
    updated_after: Time | None = Field(None, description="Only games changed later.")
    finished_before: Time | None = Field(None, description="Only games finished earlier.")
    played_after: Time | None = Field(None, description="Only games played then or later.")
    played_before: Time | None = Field(None, description="Only games played earlier.")
    rolls_per_player: int | None = Field(
        None,
        ge=ROLLS_PER_PLAYER[0],
        le=ROLLS_PER_PLAYER[-1],
        description="Only games with this many rolls each.",
    )


class ExportFilter(GameFilter):
    details: bool = Field(
        False, description="Add the time of play, the seat, the rolls each, the target and who won."
    )


class EventFilter(GameFilter):
    unselected: bool = Field(
        False,
        description="Also send an `unselected` event for each changed game that does not "
        "match the filters, so that you can drop it from a copy.",
    )
    follow: bool = Field(
        True,
        description="If false, the stream sends the changes so far and a `caught_up` event, and "
        "then ends.",
    )


class GamePaging(GameFilter):
    limit: int = Field(50, ge=1, le=200, description="The most games on one page.")
    cursor: str | None = Field(None, description=_CURSOR)


class ReadingOptions(BaseModel):
    # This model ignores unknown query parameters, as POST /v1/rolls/parse always has.
    column: str | None = Field(
        None, description="The column that holds the rolls: its heading, or its number from 1."
    )
    by_player: bool = Field(
        False,
        description="True if each column, or each labelled line, holds one player's rolls. They "
        "are then dealt out in turn, in the order in which the players stand in the file.",
    )


class HistoryPaging(Query):
    limit: int = Field(500, ge=1, le=1000, description="The most writes on one page.")
    cursor: str | None = Field(None, description=_CURSOR)
