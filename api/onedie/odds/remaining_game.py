"""The part of a game that has not been played yet, in the form that the solvers take."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from onedie.odds.transitions import Ints, TransitionTable, transitions_for
from onedie.rules import Position
from onedie.rules.terms import FACES


class RemainingGame(NamedTuple):
    transitions: TransitionTable
    # The equally likely starting states. There are six before the opening roll, and else one.
    starts: Ints
    # The seat that takes each of the remaining turns.
    rollers: list[int]
    scores: list[int]

    @classmethod
    def of(cls, position: Position) -> "RemainingGame":
        rules = position.setup.rules
        state = position.state
        turns = position.numbers_left
        if state.previous is None:
            starts = [rules.step(state, face, None).after for face in FACES]
            turns -= 1
        else:
            starts = [state.with_guess(position.announced)]
        transitions = transitions_for(rules)
        return cls(
            transitions,
            starts=np.array([transitions.id_of(start) for start in starts], np.intp),
            rollers=list(islice(rules.turn_order(state.seat), turns)),
            scores=[player.score for player in position.players],
        )
