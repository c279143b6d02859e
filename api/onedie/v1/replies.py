"""The types of the API's replies.

They declare no constraints, such as a maximum length. Those would be copied into the SDK, and an
old SDK would then reject a newer server's reply that exceeded them.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from onedie.formats import WrittenRoll
from onedie.rules.sheet import Next, Player, Row, Sheet
from onedie.rules.terms import Guess, HouseRules, Source, Status
from onedie.rules.variants import VariantName
from onedie.storage.records import Action, Dice
from onedie.v1.problems import Problem

Cursor = Annotated[str | None, Field(description="Null on the last page.")]
Version = Annotated[
    int, Field(description="Starts at 0. Each write adds one, or far more after a restore.")
]


@dataclass
class _Stored:
    id: Annotated[str, Field(description="Whoever has it can watch.")]
    version: Version
    dice: Dice
    metadata: Annotated[
        dict[str, str],
        Field(
            description="Shown only to a host's, a group's or an app's key. If there is any, other "
            "readers get the single entry `onedie.hidden`, which no write accepts."
        ),
    ]
    created_at: datetime
    updated_at: datetime
    rematch_id: Annotated[str | None, Field(description="The game that followed this one.")]
    finished_at: Annotated[datetime | None, Field(description="Null unless it is finished.")]
    player_ids: Annotated[
        list[str | None],
        Field(description="By seat. All are null to a reader who may not see `metadata`."),
    ]
    computer_seats: Annotated[list[int], Field(description="The seats that the server plays.")]
    played_at: Annotated[
        datetime,
        Field(
            description="The time that was given, or else that of the game's first finish. Until "
            "that finish, it equals `created_at`."
        ),
    ]
    counted_winners: Annotated[
        list[int],
        Field(
            description="The seats whose win the statistics count. Unlike `winners`, it leaves out "
            "a game played alone, a seat in which the computer has rolled, and a forgotten seat."
        ),
    ]


@dataclass
class Game(_Stored, Sheet):
    """A stored game: its score sheet, together with its id, version, times and metadata."""


@dataclass
class Summary(_Stored):
    """A Game without its rolls."""

    variant: VariantName
    status: Status
    house_rules: HouseRules
    players: list[Player]
    next: Next | None
    winners: list[int]


@dataclass(slots=True)
class Links:
    """URLs that open the game on a phone. All but `watch` contain a key.

    The paths are `/play/{id}` and `/join/{id}#{key}`, which will not change. They follow
    `ONEDIE_SHARE_URL` if it is set, and otherwise the address that you called.
    """

    watch: str
    host: str
    seats: list[str]


@dataclass(slots=True)
class SeatKeys:
    """A seat key for each of the game's players, in seat order.

    A key belongs to the person, and follows them if they move to another seat.
    """

    seats: list[str]
    links: Links


@dataclass(slots=True)
class OwnSeat:
    """The caller's own seat in this game, and whether the caller is a host."""

    seat: Annotated[
        int | None, Field(description="Null for a host, and for a person who sits this game out.")
    ]
    is_host: Annotated[bool, Field(description="True for a host's, a group's or an app's key.")]


@dataclass(slots=True)
class Keys:
    """The game's keys. They work for its rematches too."""

    seats: list[str]
    host: Annotated[str, Field(description="Does everything. It cannot be fetched later.")]


@dataclass(slots=True)
class IssuedKeys(Keys):
    """One more set of keys to the game's series."""

    links: Links


@dataclass
class CreatedGame(Game):
    """A new game, with its keys."""

    keys: Keys
    links: Links


@dataclass(slots=True)
class RollResult:
    """One roll, any computer rolls that followed it, and the state of the game afterwards."""

    roll: Row
    ties: Annotated[
        list[Row], Field(description="Any ties that the server's die threw before `roll`.")
    ]
    computer_rolls: Annotated[
        list[Row],
        Field(description="The computer's rolls after `roll`. The scores and `next` include them."),
    ]
    version: Version
    status: Status
    players: list[Player]
    next: Next | None
    winners: list[int]


@dataclass(slots=True)
class GameList:
    """A page of games."""

    items: list[Game]
    next_cursor: Cursor


@dataclass(slots=True)
class SummaryList:
    """A page of summaries."""

    items: list[Summary]
    next_cursor: Cursor


@dataclass(slots=True)
class Group:
    """A group of games, such as a class's or a club's, and the defaults on its start page."""

    id: Annotated[str, Field(description="Whoever has it can see its games, and add one.")]
    name: str
    open: Annotated[bool, Field(description="Whether it takes new games.")]
    variant: VariantName | None
    house_rules: HouseRules
    dice: Dice


@dataclass(slots=True)
class GroupLinks:
    """URLs that open the group on a phone or a screen."""

    board: str
    start: Annotated[str | None, Field(description="Starts a game. Null for an app's group.")]
    host: Annotated[str, Field(description="Holds the group's key.")]


@dataclass(slots=True)
class CreatedGroup(Group):
    """A new group, with its key."""

    key: Annotated[str, Field(description="Host of all its games. It cannot be fetched later.")]
    links: GroupLinks


@dataclass(slots=True)
class ScoredPlay:
    """The score sheet for one Play, or the error in it. One of the two is null."""

    sheet: Sheet | None
    problem: Problem | None


@dataclass(slots=True)
class ScoredPlays:
    """One item for each Play, in the same order."""

    items: list[ScoredPlay]


class WrittenPlay(TypedDict):
    """A Play with every field written out. `/v1/score` and `/v1/games` take it as it is."""

    variant: VariantName
    players: list[str]
    targets: list[int] | None
    house_rules: HouseRules
    rolls: list[WrittenRoll]
    standing_guess: Guess | None


@dataclass(slots=True)
class Variant:
    """One of the rule sets."""

    variant: VariantName
    number: int
    name: str
    rules: str
    needs_guess: bool
    needs_targets: bool
    example: WrittenPlay


@dataclass(slots=True)
class VariantList:
    """All the variants. They always fit on one page."""

    items: list[Variant]
    next_cursor: Cursor


@dataclass(slots=True)
class PassedOver:
    """A part of the uploaded file that was skipped: one line, or the names of unused columns."""

    line: int
    text: str


@dataclass(slots=True)
class ParsedRolls:
    """The rolls that a file holds, in order."""

    rolls: list[WrittenRoll]
    passed_over: Annotated[list[PassedOver], Field(description="The first 100, in order.")]
    play: Annotated[
        WrittenPlay | None, Field(description="Null unless the file is one that onedie exported.")
    ] = None
    players: Annotated[
        list[str] | None,
        Field(
            description="The names in turn order, beginning with whoever takes the first turn "
            "after the opening roll. Null if the file does not say who threw, if its names do not "
            "go round, or if it has more than four."
        ),
    ] = None


@dataclass(slots=True)
class SeriesPlayer:
    """One player's wins in a series. A shared win counts for each sharer."""

    seat: int
    name: str
    wins: int


@dataclass(slots=True)
class Series:
    """The wins over a series, which is a game and all its rematches."""

    games: Annotated[int, Field(description="How many of them are finished.")]
    players: list[SeriesPlayer]
    latest_id: Annotated[str, Field(description="The newest game of the series.")]


@dataclass(slots=True)
class ForgottenPlayer:
    """The result of forgetting a person."""

    games: Annotated[int, Field(description="How many games this call changed.")]


@dataclass(slots=True)
class RenamedPlayer(ForgottenPlayer):
    """The result of renaming a person."""

    skipped: Annotated[
        list[str], Field(description="The ids of the games in which another player has the name.")
    ]


@dataclass(slots=True)
class LoggedThrow:
    """A throw that a write added or removed."""

    index: int
    value: int
    guess: Guess | None
    source: Source


class Change(TypedDict, total=False):
    """What a write set. Other fields are absent, and so are private ones without the right key."""

    removed: Annotated[list[LoggedThrow], Field(description="With the indexes that they had.")]
    added: list[LoggedThrow]
    guess: Annotated[Guess, Field(description="The guess that was announced.")]
    dropped_guess: Annotated[Guess, Field(description="An announced guess that was taken back.")]
    variant: VariantName
    house_rules: HouseRules
    players: list[str]
    targets: list[int]
    metadata: dict[str, str]
    rematch_id: str
    player_ids: list[str | None]
    computer_seats: list[int]
    ended: Annotated[bool, Field(description="False if it took the ending back.")]


@dataclass(slots=True)
class HistoryEntry:
    """One write to a game."""

    version: Version
    at: datetime
    action: Action
    by: Annotated[int | Literal["host", "app"], Field(description="A seat, `host` or `app`.")]
    change: Change


@dataclass(slots=True)
class History:
    """A page of a game's writes, oldest first."""

    items: list[HistoryEntry]
    next_cursor: Cursor
