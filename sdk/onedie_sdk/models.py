# Generated from openapi/openapi.json by openapi/generate.py. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field


class Choice(BaseModel):
    """
    What the next throw would bring under one guess.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    guess: Annotated[
        Literal["higher", "lower"] | str | None,
        Field(description="Null in variants without guesses."),
    ]
    points: Annotated[
        list[int | None], Field(description="What faces 1 to 6 earn the roller. Null for a tie.")
    ]
    expected_points: float


class HouseRules(BaseModel):
    """
    What the table agreed on before the game.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    rolls_per_player: Annotated[int, Field(description="How many times each player rolls.")]
    first_seat: Annotated[int, Field(description="The seat that takes the first turn.")]
    match: Annotated[
        Literal["any", "all"] | str,
        Field(description="`match_any`: match one earlier number, or all."),
    ]
    target_scoring: Annotated[
        Literal["any_roll", "own_roll"] | str,
        Field(description="`target_sum`: a target scores on anyone's roll, or on its owner's."),
    ]


class Keys(BaseModel):
    """
    The game's keys. They also open its rematches.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    seats: list[str]
    host: Annotated[str, Field(description="Does everything. It cannot be fetched later.")]


class LoggedThrow(BaseModel):
    """
    A throw that a write added or removed.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    index: int
    value: int
    guess: Literal["higher", "lower"] | str | None
    source: Literal["client", "server"] | str


class Mistake(BaseModel):
    """
    One thing that is wrong with a request.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    pointer: Annotated[
        str, Field(description="A JSON Pointer into the body, or `/` and a parameter's name.")
    ]
    detail: str


class Next(BaseModel):
    """
    The throw that the game is waiting for.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    kind: Literal["opening", "turn", "tie"] | str
    seat: Annotated[int | None, Field(description="Whose turn. Null for a shared opening roll.")]
    previous: Annotated[int | None, Field(description="The last number in the column.")]
    needs_guess: Annotated[bool, Field(description="False while a guess stands.")]
    standing_guess: Annotated[
        Literal["higher", "lower"] | str | None, Field(description="Announced, or left by a tie.")
    ]


class NextRoll(BaseModel):
    """
    The choices for the turn to come.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    best_guess: Annotated[
        Literal["higher", "lower"] | str | None,
        Field(description="It has the most expected points."),
    ]
    choices: list[Choice]


class Player(BaseModel):
    """
    A seat at the table, and how it stands.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    seat: int
    name: str
    target: Annotated[int | None, Field(description="Null outside `target_sum`.")]
    score: int
    rolls_left: int


class Problem(BaseModel):
    """
    Why a request was refused (RFC 9457). A refused request changes nothing.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    type: str
    title: str
    status: int
    detail: Annotated[str, Field(description="What was wrong and what would be right, in English.")]
    code: Annotated[str, Field(description="Stable, for programs. More may be added.")]
    errors: Annotated[list[Mistake] | None, Field(description="With `invalid_request`.")] = None
    version: Annotated[int | None, Field(description="With `version_conflict`.")] = None
    line: Annotated[int | None, Field(description="With `unreadable_rolls`, from 1.")] = None


class Prospects(BaseModel):
    """
    How one player's game is likely to end.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    seat: int
    expected_score: float
    distribution: Annotated[
        list[float], Field(description="The chance of each final score, from 0 up.")
    ]
    win_chance: Annotated[
        float | None, Field(description="Of being among the winners. Null for one player.")
    ]


class Row(BaseModel):
    """
    One throw on the sheet.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    index: int
    kind: Annotated[
        Literal["opening", "turn", "tie"] | str,
        Field(description="A `tie` is no part of the column and uses no roll."),
    ]
    value: int
    seat: Annotated[int | None, Field(description="Who rolled. Null for a shared opening roll.")]
    guess: Literal["higher", "lower"] | str | None
    points: int
    scorer: Annotated[int | None, Field(description="The seat that gets the points, if any.")]
    total: Annotated[int | None, Field(description="The scorer's score after these points.")]
    uses: Annotated[list[int], Field(description="The earlier rolls that earned the points.")]
    source: Annotated[
        Literal["client", "server"] | str,
        Field(description="Whether it was logged, or rolled by the server."),
    ]
    explanation: Annotated[str, Field(description="Why it scored as it did, for people.")]


class SeatKeys(BaseModel):
    """
    A key for each seat, which plays and mends for that seat.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    seats: list[str]


class SeriesPlayer(BaseModel):
    """
    One player's wins in a series. A shared win counts for each sharer.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    seat: int
    name: str
    wins: int


class Sheet(BaseModel):
    """
    The score sheet. Every variant has this one shape.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    variant: (
        Literal[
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
        | str
    )
    status: Literal["in_progress", "finished"] | str
    house_rules: HouseRules
    players: list[Player]
    rolls: list[Row]
    next: Annotated[Next | None, Field(description="Null when the game is finished.")]
    winners: Annotated[list[int], Field(description="At the finish, the seats with the top score.")]


class WrittenRoll(BaseModel):
    """
    A throw, and the guess made before it.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    value: int
    guess: Literal["higher", "lower"] | str | None


class Change(BaseModel):
    """
    What a write changed. What it left alone is absent.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    removed: Annotated[
        list[LoggedThrow] | None, Field(description="With the indexes that they had.")
    ] = None
    added: list[LoggedThrow] | None = None
    guess: Annotated[
        Literal["higher", "lower"] | str | None, Field(description="The guess that was announced.")
    ] = None
    dropped_guess: Annotated[
        Literal["higher", "lower"] | str | None,
        Field(description="An announced guess that was taken back."),
    ] = None
    variant: (
        Literal[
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
        | str
        | None
    ) = None
    house_rules: HouseRules | None = None
    players: list[str] | None = None
    targets: list[int] | None = None
    metadata: dict[str, str] | None = None
    rematch_id: str | None = None


class CreatedGame(BaseModel):
    """
    A new game, with its keys.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    variant: (
        Literal[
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
        | str
    )
    status: Literal["in_progress", "finished"] | str
    house_rules: HouseRules
    players: list[Player]
    rolls: list[Row]
    next: Annotated[Next | None, Field(description="Null when the game is finished.")]
    winners: Annotated[list[int], Field(description="At the finish, the seats with the top score.")]
    id: Annotated[str, Field(description="Whoever has it can watch.")]
    version: Annotated[int, Field(description="Starts at 0, and rises by one with each write.")]
    dice: Literal["either", "physical", "server"] | str
    metadata: dict[str, str]
    created_at: AwareDatetime
    updated_at: AwareDatetime
    rematch_id: Annotated[str | None, Field(description="The game that followed this one.")]
    keys: Keys


class Game(BaseModel):
    """
    A stored game: its sheet, and what is kept with it.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    variant: (
        Literal[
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
        | str
    )
    status: Literal["in_progress", "finished"] | str
    house_rules: HouseRules
    players: list[Player]
    rolls: list[Row]
    next: Annotated[Next | None, Field(description="Null when the game is finished.")]
    winners: Annotated[list[int], Field(description="At the finish, the seats with the top score.")]
    id: Annotated[str, Field(description="Whoever has it can watch.")]
    version: Annotated[int, Field(description="Starts at 0, and rises by one with each write.")]
    dice: Literal["either", "physical", "server"] | str
    metadata: dict[str, str]
    created_at: AwareDatetime
    updated_at: AwareDatetime
    rematch_id: Annotated[str | None, Field(description="The game that followed this one.")]


class GameList(BaseModel):
    """
    A page of games.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    items: list[Game]
    next_cursor: Annotated[str | None, Field(description="Null on the last page.")]


class HistoryEntry(BaseModel):
    """
    One write to a game.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    version: Annotated[int, Field(description="Starts at 0, and rises by one with each write.")]
    at: AwareDatetime
    action: (
        Literal["create", "roll", "guess", "undo", "correct", "rewrite", "update", "rematch"] | str
    )
    by: Annotated[int | Literal["host", "app"] | str, Field(description="A seat, `host` or `app`.")]
    change: Change


class Odds(BaseModel):
    """
    On a fair die, with every later guess made for the most expected points.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    next_roll: Annotated[
        NextRoll | None, Field(description="Null before the opening roll and after the finish.")
    ]
    players: list[Prospects]
    score_method: Literal["exact", "simulated"] | str
    win_method: Literal["exact", "simulated"] | str
    margin: Annotated[
        float, Field(description="The widest 95% half-width of a simulated chance; else 0.")
    ]


class RollResult(BaseModel):
    """
    One roll, and how the game stood just after it.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    roll: Row
    ties: Annotated[list[Row], Field(description="What the server's die threw first.")]
    version: Annotated[int, Field(description="Starts at 0, and rises by one with each write.")]
    status: Literal["in_progress", "finished"] | str
    players: list[Player]
    next: Next | None
    winners: list[int]


class Series(BaseModel):
    """
    The standing over a chain of rematches.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    games: Annotated[int, Field(description="How many of them are finished.")]
    players: list[SeriesPlayer]


class WrittenPlay(BaseModel):
    """
    A Play with every field written out. `/v1/score` and `/v1/games` take it as it is.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    variant: (
        Literal[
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
        | str
    )
    players: list[str]
    targets: list[int] | None
    house_rules: HouseRules
    rolls: list[WrittenRoll]
    standing_guess: Literal["higher", "lower"] | str | None


class History(BaseModel):
    """
    A page of a game's writes, oldest first.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    items: list[HistoryEntry]
    next_cursor: Annotated[str | None, Field(description="Null on the last page.")]


class ParsedRolls(BaseModel):
    """
    The rolls that a file holds, in order.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    rolls: list[WrittenRoll]
    play: Annotated[
        WrittenPlay | None, Field(description="Null unless the file is one that onedie exported.")
    ] = None


class Variant(BaseModel):
    """
    One of the rule sets.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    variant: (
        Literal[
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
        | str
    )
    number: int
    name: str
    rules: str
    needs_guess: bool
    needs_targets: bool
    example: WrittenPlay


class VariantList(BaseModel):
    """
    A page of variants.
    """

    model_config = ConfigDict(
        extra="allow",
    )
    items: list[Variant]
    next_cursor: Annotated[str | None, Field(description="Null on the last page.")]
