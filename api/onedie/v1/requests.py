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
            "would wipe the real entries. Read the game again with the host, group or app key.",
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
_PLAYED_AT = (
    "When the game was played, as for a sheet from paper. It may be at most a day ahead. Without "
    "it, the time at which the game first finishes is used."
)
_LEFT_AS_IT_IS = WrapValidator(lambda given, _: given)
_METADATA = (
    "Your own strings, by name. Only a host can read them. The name "
    f"`{HIDDEN_METADATA}` is refused."
)
_PLAYER_IDS = (
    "Your own id, or null, for each seat. The ids must all differ, and only a host can read them."
)
_COMPUTER_SEATS = (
    "The seats that the server plays. At least one must be left to a person, who makes the "
    "opening roll. The computer uses the server's die whatever `dice` says, and makes the guess "
    "with the most expected points. It plays in the same write that made it its turn."
)
_EXPECTED = (
    "Write only if the game is still at this version. Otherwise the request gets "
    "`version_conflict`, with the current `version`."
)
_CURSOR = "`next_cursor` from the page before."


class GameInput(Play):
    """A Play to store as a new game, with the options that only a stored game has."""

    dice: Dice = Field(
        "either",
        description="Who may roll. `physical` takes only logged rolls. `server` takes only "
        "the server's, which come from a secure random source and cannot be "
        "changed. `either` takes both.",
    )
    metadata: Metadata | None = Field(None, description=_METADATA)
    player_ids: PlayerIds | None = Field(None, description=_PLAYER_IDS)
    computer_seats: SeatList | None = Field(None, description=_COMPUTER_SEATS)
    group: str | None = Field(
        None,
        description="The id of a group to put the game in. Its rematches stay in the group. "
        "No reply shows a game's group, since whoever has that id can see all its "
        "games.",
    )
    played_at: PlayedAt | None = Field(None, description=_PLAYED_AT)


class Plays(Input):
    """Several games to score."""

    # Each Play is validated later, as it is scored, so that a bad one does not fail the rest.
    plays: list[Annotated[Play, _LEFT_AS_IT_IS]] = Field(
        max_length=MAX_PLAYS, description="The games."
    )
    include_rolls: bool = Field(
        True, description="If false, each sheet's `rolls` is left empty, which is much faster."
    )


class Write(Input):
    """The body of a write. If it has `expected_version`, the game must be at that version."""

    expected_version: Version | None = Field(None, description=_EXPECTED)


class RollInput(Write):
    """A roll. With `value` it logs the throw of a real die, and without it the server rolls."""

    value: Face | None = Field(
        None, description="What the die showed. Leave it out to have the server roll."
    )
    guess: Guess | None = Field(None, description="Needed when `next.needs_guess` is true.")
    seat: Seat | None = Field(
        None, description="If you give this, the roll is refused unless it is this seat's turn."
    )


class NewGuess(Write):
    """A guess for the throw to come."""

    guess: Guess = Field(description="Higher or lower than `next.previous`.")


class Correction(Write):
    """What a roll should have been: its value, its guess, or both."""

    value: Face | None = Field(None, description="The right value.")
    guess: Guess | None = Field(
        None, description="The right guess. It applies to any ties in the same turn too."
    )


class Rewrite(Input):
    """The whole list of rolls, as it should be."""

    rolls: Rolls = Field(description="Every throw in order, as in a Play.")
    expected_version: Version = Field(description=_EXPECTED)


class GameUpdate(Write):
    """Changes to a game. Each field that is given replaces the old value."""

    players: Players | None = Field(
        None,
        description="As many names as before. Take a game between Ann and Bo. Anne and Bo "
        "renames Ann, who keeps her wins. Bo and Ann moves the two people, with "
        "their keys and their wins from other games, while this game's rolls, "
        "targets, computer seats and result stay with the seat. If Ann's seat "
        "keeps an id, nobody moves and both are renamed. Bo and Cy moves Bo, and "
        "seats a new person in place of Ann. Di and Bo, where Di has played "
        "earlier in the series, merges Ann and Di for good, unless they have sat "
        "in the same game.",
    )
    targets: Targets | None = Field(None, description="New targets. The game is scored again.")
    metadata: Metadata | None = Field(None, description=_METADATA)
    player_ids: PlayerIds | None = Field(
        None,
        description="Your own id, or null, for each seat. If you add or remove Ann's id, she "
        "stays the same person. If you change it from `u1` to `u2`, the seat "
        "belongs to a different person. If you give her the id of Di from an "
        "earlier game of the series, the two are merged unless they have sat in "
        "the same game.",
    )
    computer_seats: SeatList | None = Field(None, description=_COMPUTER_SEATS)
    whole_series: bool = Field(
        False,
        description="Make the changes to names, ids and metadata in every game of the series, "
        "or refuse and change none. It corrects each person wherever they sit, "
        "and moves nobody. So Bo and Ann in place of Ann and Bo exchanges their "
        "names in every game, and Ann stays the same person if her id changes "
        "from `u1` to `u2`. A value that you send unchanged is not copied to the "
        "other games.",
    )
    erase_old: bool = Field(
        False,
        description="Overwrite the changed values in the history, for good. If you send "
        "`players` with no name changed, every seat loses its earlier names, and "
        "the same goes for `player_ids` and `metadata`. That includes whoever had "
        "such a seat before its present player. With `whole_series`, the players' "
        "earlier values also go from the other games.",
    )


class PlayerInput(Write):
    """A player to add to a game that has not had its first turn."""

    name: Name = Field(description="Different from the other players' names.")
    player_id: PlayerId | None = Field(None, description="The caller's own id for this player.")
    target: Target | None = Field(None, description="For `target_sum` and no other.")


class Rematch(Input):
    """How the next game differs from this one."""

    variant: VariantName | None = Field(
        None, description="Leave it out to play the same variant again."
    )
    targets: Targets | None = Field(None, description="Needed when changing to `target_sum`.")
    house_rules: HouseRulesInput | None = Field(
        None, description="The house rules that are to change."
    )
    players: Players | None = Field(
        None,
        description="Who plays, in seat order. People are recognised by their id, or else by "
        "their name, and anyone else is new. Those who stay keep their id, target "
        "and computer seat, unless the request gives others. If someone with an "
        "id comes back after sitting out, send their id again. Someone whose "
        "games have all been deleted counts as new, and gets a new key.",
    )
    player_ids: PlayerIds | None = Field(None, description=_PLAYER_IDS)
    computer_seats: SeatList | None = Field(None, description=_COMPUTER_SEATS)
    dice: Dice | None = Field(None, description="Leave it out to keep the same kind of die.")
    played_at: PlayedAt | None = Field(None, description=_PLAYED_AT)


class Who(Input):
    """A person. Give either `player` or `player_id`."""

    player: Name | None = Field(
        None,
        description="The person's name, if they have no id. Names that differ only in case, "
        "in width, or in the form of an apostrophe or a dash are the same. It "
        "finds whoever has that name in some game now. If Bob has been corrected "
        "to Bo in every game, forgetting Bob erases that name from the histories, "
        "and Bo stays.",
    )
    player_id: PlayerId | None = Field(
        None,
        description="Your own id for the person. In each series it finds whoever has the id "
        "now, or else whoever had it last, unless they have had another id since. "
        "If you gave someone an id by mistake, remove it with `erase_old`, after "
        "which it no longer finds them.",
    )
    group: str | None = Field(
        None,
        description="The id of the group whose games are meant. Without it, the app key's "
        "games are.",
    )


class PlayerRenaming(Who):
    """A person, and their new name. Give either `player` or `player_id`."""

    name: Name = Field(
        description="The new name. If another person has it, a `player` is merged with them, "
        "while a `player_id` gets a number after the name in the games that they "
        "share."
    )
    erase_old: bool = Field(
        False, description="Also overwrite their earlier names in the histories, for good."
    )


class GroupSettings(Input):
    variant: VariantName | None = Field(
        None,
        description="The variant that the group's start page offers first. The group's games "
        "need not use it.",
    )
    house_rules: HouseRulesInput | None = Field(
        None, description="The house rules that the start page offers."
    )
    dice: Dice | None = Field(None, description="The kind of die that the start page offers.")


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
        description="False closes the group, which then refuses new games and rematches. For "
        "one hour, host and seat keys can play out a game that is in progress: "
        "they can roll, guess, edit the rolls, hand a seat to the computer, and "
        "end the game. Any other change or deletion by them gets `forbidden`, "
        "except that a host key can still issue and revoke keys. True opens the "
        "group again.",
    )


class Query(BaseModel):
    # Reject unknown parameters, or a misspelt filter would silently select every game.
    model_config = ConfigDict(extra="forbid")


class GameFilter(Query):
    group: str | None = Field(
        None,
        description="The id of the group whose games are meant. Without it, the app key's "
        "games are.",
    )
    status: Status | None = Field(None, description="Only games with this status.")
    variant: VariantName | None = Field(None, description="Only games of this variant.")
    player: str | None = Field(
        None, max_length=320, description="Only games with this name, in any case."
    )
    player_id: str | None = Field(
        None, description="Only games with this player id. Needs the group's key or the app key."
    )
    metadata: list[str] | None = Field(
        None,
        max_length=MAX_METADATA_ENTRIES,
        description="Only games with this entry, written as `name:value`. The first colon "
        "ends the name. Repeat it to require several. Needs the group's key or "
        "the app key.",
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
        False,
        description="Add the time of play, the seat counted from 0, the rolls per player, the "
        "target and `Won`. In a finished game of two or more, `Won` is 1 for the "
        "seats in `counted_winners` and 0 for the others.",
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
        None,
        description="The column that holds the rolls: its heading, or its number from 1. It "
        "is read whatever the other columns hold, unless the rows are grouped by "
        "player.",
    )
    by_player: bool = Field(
        False,
        description="True if each column, or each labelled line, holds one player's rolls. They "
        "are then dealt out in turn, in the order in which the players stand in the file.",
    )


class HistoryPaging(Query):
    limit: int = Field(500, ge=1, le=1000, description="The most writes on one page.")
    cursor: str | None = Field(None, description=_CURSOR)
