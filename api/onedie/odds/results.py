"""The types in which the odds are returned."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from onedie.rules.terms import Dumpable, Guess

Method = Literal["exact", "simulated"]


@dataclass(slots=True)
class Choice(Dumpable):
    """What the next throw would score with one guess."""

    guess: Annotated[Guess | None, Field(description="Null in variants without guesses.")]
    points: Annotated[
        list[int | None], Field(description="What faces 1 to 6 earn the roller. Null for a tie.")
    ]
    expected_points: float
    win_chance: Annotated[
        float | None,
        Field(
            description="The roller's chance of being among the winners after this guess. Null "
            "for one player, and in variants without guesses."
        ),
    ]


@dataclass(slots=True)
class NextRoll(Dumpable):
    """The possible guesses for the next turn, and which is best."""

    best_guess: Annotated[
        Guess | None,
        Field(
            description="The guess with the most expected points. It is not always the likeliest "
            "to win, so each choice has its own `win_chance`."
        ),
    ]
    choices: list[Choice]


@dataclass(slots=True)
class Prospects(Dumpable):
    """One player's likely final score, and their chance of winning."""

    seat: int
    expected_score: float
    distribution: Annotated[
        list[float], Field(description="The chance of each final score, from 0 up.")
    ]
    win_chance: Annotated[
        float | None, Field(description="Of being among the winners. Null for one player.")
    ]

    def percent_beaten_by(self, score: int) -> int:
        """Return the chance that this player's final score is below `score`, as a percentage.

        It is rounded down, and is at most 99.
        """
        return min(99, int(sum(self.distribution[:score]) * 100 + 1e-9))


@dataclass(slots=True)
class Odds(Dumpable):
    """The chances in a game. They assume a fair die, and guesses made for the most points."""

    next_roll: Annotated[
        NextRoll | None, Field(description="Null before the opening roll and after the finish.")
    ]
    players: list[Prospects]
    score_method: Method
    win_method: Method
    margin: Annotated[
        float,
        Field(
            description="How far off a simulated chance may be, at 95% confidence. It is 0 if all "
            "are exact."
        ),
    ]


def guess_for_the_win(odds: Odds) -> Guess | None:
    """Return the guess that is likelier to win than the one with the most expected points.

    Returns None if there is no such guess, or if the difference is within the margin of error.
    """
    if odds.next_roll is None:
        return None
    chances = {choice.guess: choice.win_chance or 0.0 for choice in odds.next_roll.choices}
    to_beat = chances[odds.next_roll.best_guess] + max(odds.margin, 1e-9)
    return next((guess for guess, chance in chances.items() if chance > to_beat), None)
