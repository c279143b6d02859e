"""What the odds say."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from onedie.rules.terms import Guess

Method = Literal["exact", "simulated"]


@dataclass(slots=True)
class Choice:
    """What the next throw would bring under one guess."""

    guess: Annotated[Guess | None, Field(description="Null in variants without guesses.")]
    points: Annotated[
        list[int | None], Field(description="What faces 1 to 6 earn the roller. Null for a tie.")
    ]
    expected_points: float


@dataclass(slots=True)
class NextRoll:
    """The choices for the turn to come."""

    best_guess: Annotated[Guess | None, Field(description="It has the most expected points.")]
    choices: list[Choice]


@dataclass(slots=True)
class Prospects:
    """How one player's game is likely to end."""

    seat: int
    expected_score: float
    distribution: Annotated[
        list[float], Field(description="The chance of each final score, from 0 up.")
    ]
    win_chance: Annotated[
        float | None, Field(description="Of being among the winners. Null for one player.")
    ]

    def percent_beaten_by(self, score: int) -> int:
        """Rounded down, and never to 100: no result is better than itself."""
        return min(99, int(sum(self.distribution[:score]) * 100 + 1e-9))


@dataclass(slots=True)
class Odds:
    """On a fair die, with every later guess made for the most expected points."""

    next_roll: Annotated[
        NextRoll | None, Field(description="Null before the opening roll and after the finish.")
    ]
    players: list[Prospects]
    score_method: Method
    win_method: Method
    margin: Annotated[
        float, Field(description="The widest 95% half-width of a simulated chance; else 0.")
    ]
