# Generated from openapi/openapi.json by openapi/generate.py. Do not edit.

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from onedie_sdk._base import Reply, Unlisted


class BestScore(Reply):
    """
    The highest score by a person in a variant, and who reached it first.
    """

    score: int
    name: str
    game_id: str


class Choice(Reply):
    """
    What the next throw would score with one guess.
    """

    guess: Annotated[
        Literal["higher", "lower"] | Unlisted | None,
        Field(description="Null in variants without guesses."),
    ]
    points: Annotated[
        list[int | None], Field(description="What faces 1 to 6 earn the roller. Null for a tie.")
    ]
    expected_points: float
    win_chance: Annotated[
        float | None,
        Field(
            description="The roller's chance of being among the winners after this guess. Null for one player, and in variants without guesses."
        ),
    ]


class DieStats(Reply):
    """
    Counts of the throws of real dice, ties included. The server's own rolls are left out.
    """

    faces: Annotated[list[int], Field(description="How many ones, twos and so on.")]
    p_value: Annotated[
        float | None,
        Field(
            description="How often a fair die is at least this uneven, by Pearson's chi-square test. Null under 30 throws. One fair die in twenty is under 0.05, and more are at some point if you keep looking as the throws come in."
        ),
    ]


class ForgottenPlayer(Reply):
    """
    The result of forgetting a person.
    """

    games: Annotated[int, Field(description="How many games this call changed.")]


class GroupLinks(Reply):
    """
    URLs that open the group on a phone or a screen.
    """

    board: str
    start: Annotated[str | None, Field(description="Starts a game. Null for an app's group.")]
    host: Annotated[str, Field(description="Holds the group's key.")]


class HouseRules(Reply):
    """
    The house rules that apply to a game.
    """

    rolls_per_player: Annotated[int, Field(description="How many times each player rolls.")]
    first_seat: Annotated[int, Field(description="The seat that takes the first turn.")]
    match: Annotated[
        Literal["any", "all"] | Unlisted,
        Field(description="`match_any`: match one earlier number, or all."),
    ]
    target_scoring: Annotated[
        Literal["any_roll", "own_roll"] | Unlisted,
        Field(description="`target_sum`: a target scores on anyone's roll, or on its owner's."),
    ]


class Keys(Reply):
    """
    The game's keys. They work for its rematches too.
    """

    seats: list[str]
    host: Annotated[str, Field(description="Does everything. It cannot be fetched later.")]


class Links(Reply):
    """
    URLs that open the game on a phone. All but `watch` contain a key.

    The paths are `/play/{id}` and `/join/{id}#{key}`, which will not change. They follow
    `ONEDIE_SHARE_URL` if it is set, and otherwise the address that you called.
    """

    watch: str
    host: str
    seats: list[str]


class LoggedThrow(Reply):
    """
    A throw that a write added or removed.
    """

    index: int
    value: int
    guess: Literal["higher", "lower"] | Unlisted | None
    source: Literal["client", "server", "computer"] | Unlisted


class Mistake(Reply):
    """
    One thing that is wrong with a request.
    """

    pointer: Annotated[
        str, Field(description="A JSON Pointer into the body, or `/` and a parameter's name.")
    ]
    detail: str


class Next(Reply):
    """
    The throw that the game is waiting for.
    """

    kind: Literal["opening", "turn"] | Unlisted
    seat: Annotated[int | None, Field(description="Whose turn. Null for a shared opening roll.")]
    previous: Annotated[int | None, Field(description="The last number in the column.")]
    needs_guess: Annotated[bool, Field(description="False while a guess stands.")]
    standing_guess: Annotated[
        Literal["higher", "lower"] | Unlisted | None,
        Field(
            description="The guess that the next roll will use, because it was announced or made before a tie."
        ),
    ]


class NextRoll(Reply):
    """
    The possible guesses for the next turn, and which is best.
    """

    best_guess: Annotated[
        Literal["higher", "lower"] | Unlisted | None,
        Field(
            description="The guess with the most expected points. It is not always the likeliest to win, so each choice has its own `win_chance`."
        ),
    ]
    choices: list[Choice]


class OwnSeat(Reply):
    """
    The caller's own seat in this game, and whether the caller is a host.
    """

    seat: Annotated[
        int | None, Field(description="Null for a host, and for a person who sits this game out.")
    ]
    is_host: Annotated[bool, Field(description="True for a host's, a group's or an app's key.")]


class PassedOver(Reply):
    """
    A part of the uploaded file that was skipped: one line, or the names of unused columns.
    """

    line: int
    text: str


class Player(Reply):
    """
    One player and their score so far.
    """

    seat: int
    name: str
    target: Annotated[int | None, Field(description="Null outside `target_sum`.")]
    score: int
    rolls_left: int


class PlayerStats(Reply):
    """
    One person's totals. People are told apart by `player_id`, or by name if they have none.

    The name is the one in the game that they played last. Two seats of one game are always two
    people.
    """

    player_id: str | None
    name: str
    games: int
    contests: Annotated[int, Field(description="Games with two or more players.")]
    wins: Annotated[int, Field(description="In contests. A shared win counts for each sharer.")]
    points: int


class Problem(Reply):
    """
    Why a request failed (RFC 9457). A request that gets a 4xx status has changed nothing.
    """

    type: str
    title: str
    status: int
    detail: Annotated[str, Field(description="What was wrong and what would be right, in English.")]
    code: Annotated[str, Field(description="Stable, for programs. More may be added.")]
    errors: Annotated[
        list[Mistake] | None,
        Field(description="With `invalid_request`: up to 20 things that are wrong."),
    ] = None
    version: Annotated[int | None, Field(description="With `version_conflict`.")] = None
    line: Annotated[int | None, Field(description="With `unreadable_rolls`, from 1.")] = None


class Prospects(Reply):
    """
    One player's likely final score, and their chance of winning.
    """

    seat: int
    expected_score: float
    distribution: Annotated[
        list[float], Field(description="The chance of each final score, from 0 up.")
    ]
    win_chance: Annotated[
        float | None, Field(description="Of being among the winners. Null for one player.")
    ]


class RenamedPlayer(Reply):
    """
    The result of renaming a person.
    """

    games: Annotated[int, Field(description="How many games this call changed.")]
    skipped: Annotated[
        list[str], Field(description="The ids of the games in which another player has the name.")
    ]


class Row(Reply):
    """
    One throw on the sheet.
    """

    index: int
    kind: Annotated[
        Literal["opening", "turn", "tie"] | Unlisted,
        Field(
            description="A `tie` is thrown again. It stays out of the column, and is not one of the player's rolls."
        ),
    ]
    value: int
    seat: Annotated[int | None, Field(description="Who rolled. Null for a shared opening roll.")]
    guess: Literal["higher", "lower"] | Unlisted | None
    points: int
    scorer: Annotated[int | None, Field(description="The seat that gets the points, if any.")]
    total: Annotated[int | None, Field(description="The scorer's score after these points.")]
    uses: Annotated[list[int], Field(description="The earlier rolls that earned the points.")]
    source: Annotated[
        Literal["client", "server", "computer"] | Unlisted,
        Field(description="Whose die it was: a client's, the server's, or a computer seat's."),
    ]
    explanation: Annotated[str, Field(description="Why it scored as it did, for people.")]


class SeatKeys(Reply):
    """
    A seat key for each of the game's players, in seat order.

    A key belongs to the person, and follows them if they move to another seat.
    """

    seats: list[str]
    links: Links


class SeriesPlayer(Reply):
    """
    One player's wins in a series. A shared win counts for each sharer.
    """

    seat: int
    name: str
    wins: int


class Sheet(Reply):
    """
    The score sheet. Every variant has this one shape.
    """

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
        | Unlisted
    )
    status: Literal["in_progress", "finished", "ended"] | Unlisted
    house_rules: HouseRules
    players: list[Player]
    rolls: list[Row]
    next: Annotated[Next | None, Field(description="Null when the game is finished or ended.")]
    winners: Annotated[list[int], Field(description="At the finish, the seats with the top score.")]


class Summary(Reply):
    """
    A Game without its rolls.
    """

    id: Annotated[str, Field(description="Whoever has it can watch.")]
    version: Annotated[
        int, Field(description="Starts at 0. Each write adds one, or far more after a restore.")
    ]
    dice: Literal["either", "physical", "server"] | Unlisted
    metadata: Annotated[
        dict[str, str],
        Field(
            description="Shown only to a host's, a group's or an app's key. If there is any, other readers get the single entry `onedie.hidden`, which no write accepts."
        ),
    ]
    created_at: AwareDatetime
    updated_at: AwareDatetime
    rematch_id: Annotated[str | None, Field(description="The game that followed this one.")]
    finished_at: Annotated[AwareDatetime | None, Field(description="Null unless it is finished.")]
    player_ids: Annotated[
        list[str | None],
        Field(description="By seat. All are null to a reader who may not see `metadata`."),
    ]
    computer_seats: Annotated[list[int], Field(description="The seats that the server plays.")]
    played_at: Annotated[
        AwareDatetime,
        Field(
            description="The time that was given, or else that of the game's first finish. Until that finish, it equals `created_at`."
        ),
    ]
    counted_winners: Annotated[
        list[int],
        Field(
            description="The seats whose win the statistics count. Unlike `winners`, it leaves out a game played alone, a seat in which the computer has rolled, and a forgotten seat."
        ),
    ]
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
        | Unlisted
    )
    status: Literal["in_progress", "finished", "ended"] | Unlisted
    house_rules: HouseRules
    players: list[Player]
    next: Next | None
    winners: list[int]


class SummaryList(Reply):
    """
    A page of summaries.
    """

    items: list[Summary]
    next_cursor: Annotated[str | None, Field(description="Null on the last page.")]


class VariantStats(Reply):
    """
    The scores in one variant.
    """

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
        | Unlisted
    )
    games: int
    scores: Annotated[list[int], Field(description="How many seats ended on each score, from 0.")]
    mean: float
    expected: Annotated[
        list[float] | None,
        Field(
            description="The share of seats that a fair die would end on each score. Null if the games have over 20 different set-ups, meaning numbers of players, targets and house rules."
        ),
    ]
    best: Annotated[
        BestScore | None, Field(description="Null if the computer rolled in every seat.")
    ]


class WrittenRoll(Reply):
    """
    A throw, and the guess made before it.
    """

    value: int
    guess: Literal["higher", "lower"] | Unlisted | None


class Change(Reply):
    """
    What a write set. Other fields are absent, and so are private ones without the right key.
    """

    removed: Annotated[
        list[LoggedThrow] | None, Field(description="With the indexes that they had.")
    ] = None
    added: list[LoggedThrow] | None = None
    guess: Annotated[
        Literal["higher", "lower"] | Unlisted | None,
        Field(description="The guess that was announced."),
    ] = None
    dropped_guess: Annotated[
        Literal["higher", "lower"] | Unlisted | None,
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
        | Unlisted
        | None
    ) = None
    house_rules: HouseRules | None = None
    players: list[str] | None = None
    targets: list[int] | None = None
    metadata: dict[str, str] | None = None
    rematch_id: str | None = None
    player_ids: list[str | None] | None = None
    computer_seats: list[int] | None = None
    ended: Annotated[bool | None, Field(description="False if it took the ending back.")] = None


class CreatedGame(Reply):
    """
    A new game, with its keys.
    """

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
        | Unlisted
    )
    status: Literal["in_progress", "finished", "ended"] | Unlisted
    house_rules: HouseRules
    players: list[Player]
    rolls: list[Row]
    next: Annotated[Next | None, Field(description="Null when the game is finished or ended.")]
    winners: Annotated[list[int], Field(description="At the finish, the seats with the top score.")]
    id: Annotated[str, Field(description="Whoever has it can watch.")]
    version: Annotated[
        int, Field(description="Starts at 0. Each write adds one, or far more after a restore.")
    ]
    dice: Literal["either", "physical", "server"] | Unlisted
    metadata: Annotated[
        dict[str, str],
        Field(
            description="Shown only to a host's, a group's or an app's key. If there is any, other readers get the single entry `onedie.hidden`, which no write accepts."
        ),
    ]
    created_at: AwareDatetime
    updated_at: AwareDatetime
    rematch_id: Annotated[str | None, Field(description="The game that followed this one.")]
    finished_at: Annotated[AwareDatetime | None, Field(description="Null unless it is finished.")]
    player_ids: Annotated[
        list[str | None],
        Field(description="By seat. All are null to a reader who may not see `metadata`."),
    ]
    computer_seats: Annotated[list[int], Field(description="The seats that the server plays.")]
    played_at: Annotated[
        AwareDatetime,
        Field(
            description="The time that was given, or else that of the game's first finish. Until that finish, it equals `created_at`."
        ),
    ]
    counted_winners: Annotated[
        list[int],
        Field(
            description="The seats whose win the statistics count. Unlike `winners`, it leaves out a game played alone, a seat in which the computer has rolled, and a forgotten seat."
        ),
    ]
    keys: Keys
    links: Links


class CreatedGroup(Reply):
    """
    A new group, with its key.
    """

    id: Annotated[str, Field(description="Whoever has it can see its games, and add one.")]
    name: str
    open: Annotated[bool, Field(description="Whether it takes new games.")]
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
        | Unlisted
        | None
    )
    house_rules: HouseRules
    dice: Literal["either", "physical", "server"] | Unlisted
    key: Annotated[str, Field(description="Host of all its games. It cannot be fetched later.")]
    links: GroupLinks


class Game(Reply):
    """
    A stored game: its score sheet, together with its id, version, times and metadata.
    """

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
        | Unlisted
    )
    status: Literal["in_progress", "finished", "ended"] | Unlisted
    house_rules: HouseRules
    players: list[Player]
    rolls: list[Row]
    next: Annotated[Next | None, Field(description="Null when the game is finished or ended.")]
    winners: Annotated[list[int], Field(description="At the finish, the seats with the top score.")]
    id: Annotated[str, Field(description="Whoever has it can watch.")]
    version: Annotated[
        int, Field(description="Starts at 0. Each write adds one, or far more after a restore.")
    ]
    dice: Literal["either", "physical", "server"] | Unlisted
    metadata: Annotated[
        dict[str, str],
        Field(
            description="Shown only to a host's, a group's or an app's key. If there is any, other readers get the single entry `onedie.hidden`, which no write accepts."
        ),
    ]
    created_at: AwareDatetime
    updated_at: AwareDatetime
    rematch_id: Annotated[str | None, Field(description="The game that followed this one.")]
    finished_at: Annotated[AwareDatetime | None, Field(description="Null unless it is finished.")]
    player_ids: Annotated[
        list[str | None],
        Field(description="By seat. All are null to a reader who may not see `metadata`."),
    ]
    computer_seats: Annotated[list[int], Field(description="The seats that the server plays.")]
    played_at: Annotated[
        AwareDatetime,
        Field(
            description="The time that was given, or else that of the game's first finish. Until that finish, it equals `created_at`."
        ),
    ]
    counted_winners: Annotated[
        list[int],
        Field(
            description="The seats whose win the statistics count. Unlike `winners`, it leaves out a game played alone, a seat in which the computer has rolled, and a forgotten seat."
        ),
    ]


class GameList(Reply):
    """
    A page of games.
    """

    items: list[Game]
    next_cursor: Annotated[str | None, Field(description="Null on the last page.")]


class Group(Reply):
    """
    A group of games, such as a class's or a club's, and the defaults on its start page.
    """

    id: Annotated[str, Field(description="Whoever has it can see its games, and add one.")]
    name: str
    open: Annotated[bool, Field(description="Whether it takes new games.")]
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
        | Unlisted
        | None
    )
    house_rules: HouseRules
    dice: Literal["either", "physical", "server"] | Unlisted


class HistoryEntry(Reply):
    """
    One write to a game.
    """

    version: Annotated[
        int, Field(description="Starts at 0. Each write adds one, or far more after a restore.")
    ]
    at: AwareDatetime
    action: (
        Literal[
            "create",
            "roll",
            "guess",
            "undo",
            "correct",
            "rewrite",
            "update",
            "rematch",
            "add_player",
            "end",
            "issue_keys",
            "revoke_keys",
            "take_seat",
        ]
        | Unlisted
    )
    by: Annotated[
        int | Literal["host", "app"] | Unlisted, Field(description="A seat, `host` or `app`.")
    ]
    change: Change


class IssuedKeys(Reply):
    """
    One more set of keys to the game's series.
    """

    seats: list[str]
    host: Annotated[str, Field(description="Does everything. It cannot be fetched later.")]
    links: Links


class Odds(Reply):
    """
    The chances in a game. They assume a fair die, and guesses made for the most points.
    """

    next_roll: Annotated[
        NextRoll | None, Field(description="Null before the opening roll and after the finish.")
    ]
    players: list[Prospects]
    score_method: Literal["exact", "simulated"] | Unlisted
    win_method: Literal["exact", "simulated"] | Unlisted
    margin: Annotated[
        float,
        Field(
            description="How far off a simulated chance may be, at 95% confidence. It is 0 if all are exact."
        ),
    ]


class RollResult(Reply):
    """
    One roll, any computer rolls that followed it, and the state of the game afterwards.
    """

    roll: Row
    ties: Annotated[
        list[Row], Field(description="Any ties that the server's die threw before `roll`.")
    ]
    computer_rolls: Annotated[
        list[Row],
        Field(description="The computer's rolls after `roll`. The scores and `next` include them."),
    ]
    version: Annotated[
        int, Field(description="Starts at 0. Each write adds one, or far more after a restore.")
    ]
    status: Literal["in_progress", "finished", "ended"] | Unlisted
    players: list[Player]
    next: Next | None
    winners: list[int]


class ScoredPlay(Reply):
    """
    The score sheet for one Play, or the error in it. One of the two is null.
    """

    sheet: Sheet | None
    problem: Problem | None


class ScoredPlays(Reply):
    """
    One item for each Play, in the same order.
    """

    items: list[ScoredPlay]


class Series(Reply):
    """
    The wins over a series, which is a game and all its rematches.
    """

    games: Annotated[int, Field(description="How many of them are finished.")]
    players: list[SeriesPlayer]
    latest_id: Annotated[str, Field(description="The newest game of the series.")]


class Stats(Reply):
    """
    Statistics over the finished games that match the filters.
    """

    games: int
    players: Annotated[
        list[PlayerStats],
        Field(description="The 200 with the most wins, without seats that the computer rolled in."),
    ]
    variants: list[VariantStats]
    die: DieStats


class WrittenPlay(Reply):
    """
    A Play with every field written out. `/v1/score` and `/v1/games` take it as it is.
    """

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
        | Unlisted
    )
    players: list[str]
    targets: list[int] | None
    house_rules: HouseRules
    rolls: list[WrittenRoll]
    standing_guess: Literal["higher", "lower"] | Unlisted | None


class History(Reply):
    """
    A page of a game's writes, oldest first.
    """

    items: list[HistoryEntry]
    next_cursor: Annotated[str | None, Field(description="Null on the last page.")]


class ParsedRolls(Reply):
    """
    The rolls that a file holds, in order.
    """

    rolls: list[WrittenRoll]
    passed_over: Annotated[list[PassedOver], Field(description="The first 100, in order.")]
    play: Annotated[
        WrittenPlay | None, Field(description="Null unless the file is one that onedie exported.")
    ] = None
    players: Annotated[
        list[str] | None,
        Field(
            description="The names in turn order, beginning with whoever takes the first turn after the opening roll. Null if the file does not say who threw, if its names do not go round, or if it has more than four."
        ),
    ] = None


class Variant(Reply):
    """
    One of the rule sets.
    """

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
        | Unlisted
    )
    number: int
    name: str
    rules: str
    needs_guess: bool
    needs_targets: bool
    example: WrittenPlay


class VariantList(Reply):
    """
    All the variants. They always fit on one page.
    """

    items: list[Variant]
    next_cursor: Annotated[str | None, Field(description="Null on the last page.")]
