"""What is left of a game, in terms of a table of transitions."""

from typing import NamedTuple

import numpy as np

from onedie.odds.transitions import Ints, TransitionTable, transitions_for
from onedie.rules import Position
from onedie.rules.terms import FACES


class RemainingGame(NamedTuple):
    transitions: TransitionTable
    # Equally likely: the one state of the game, or one for each opening roll.
    starts: Ints
    # Who takes each of the remaining turns.
    rollers: list[int]
    scores: list[int]

    @classmethod
    def of(cls, position: Position) -> "RemainingGame":
        setup, column, upcoming = position.setup, position.column, position.next
        transitions = transitions_for(setup)
        if column:
            standing = upcoming.standing_guess if upcoming else None
            starts = [transitions.state_of(position.kept, column[-1], standing)]
        else:
            starts = [
                transitions.state_of(transitions.rules.keep((), face), face) for face in FACES
            ]
        places = range(max(len(column), 1), setup.column_length)
        rollers = [setup.seat_at(place) or 0 for place in places]
        scores = [player.score for player in position.sheet().players]
        return cls(transitions, np.array(starts, np.intp), rollers, scores)
