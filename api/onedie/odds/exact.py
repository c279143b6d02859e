"""Exact distributions, by working backwards from the last turn over the reachable states."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from onedie.odds.remaining_game import RemainingGame
from onedie.odds.transitions import Ints

Floats = NDArray[np.float64]

# The budgets count work, not time, so that a request gets the same answer on any machine.
MAX_STATES_IN_A_TURN = 1_400
MAX_STATES_IN_ALL = 40_000
MAX_WORK = 120_000_000
# Looking up a state costs about as much as adding this many chances.
_LOOKUP_WORK = 20


class _Turn(NamedTuple):
    states: Ints
    # By way and state. A move is a state's index among those of the next turn.
    moves: Ints
    states_after: int


# A turn, what each of its moves gains, and how far the greatest gain lies above the least.
_Gains = tuple[_Turn, Ints, int]


class Distribution(NamedTuple):
    """`chances[n]` is the chance of `lowest + n`."""

    lowest: int
    chances: Floats


class ExactSolver:
    def __init__(self, remaining: RemainingGame, first: Ints, turns: list[_Turn]) -> None:
        self._first, self._turns, self._rollers = first, turns, remaining.rollers
        self._transitions = remaining.transitions

    @classmethod
    def within_budget(cls, remaining: RemainingGame) -> "ExactSolver | None":
        transitions = remaining.transitions
        states, first = np.unique(remaining.starts, return_inverse=True)
        turns: list[_Turn] = []
        is_settled, visited = False, 0
        for roller in remaining.rollers:
            visited += len(states)
            if len(states) > MAX_STATES_IN_A_TURN or visited > MAX_STATES_IN_ALL:
                return None
            if not is_settled:
                transitions.fill(states, roller)
                after, moves = np.unique(transitions.moves[states].T, return_inverse=True)
                turn = _Turn(states, moves.reshape(-1, len(states)), len(after))
                # Once a turn leads to the states that it started from, all later turns are alike.
                is_settled, states = np.array_equal(after, states), after
            turns.append(turn)
        return cls(remaining, first, turns)

    def distributions(self, weightings: Ints) -> list[Distribution] | None:
        """Give the distribution of the points to come, summed with each row of weights by seat."""
        plans = [self._steps_back(weights) for weights in weightings]
        if sum(map(_work, plans)) > MAX_WORK:
            return None
        return [self._distribution(steps) for steps in plans]

    def _steps_back(self, weights: Ints) -> list[_Gains]:
        # The span comes from the outcomes of that turn alone, not from all that the table has
        # met, which depends on earlier requests.
        table = self._transitions
        steps: dict[tuple[int, int], _Gains] = {}
        for turn, roller in zip(self._turns, self._rollers, strict=True):
            if (id(turn), roller) not in steps:
                table.fill(turn.states, roller)
                gains = (table.payouts() @ weights).take(table.outcomes[roller, turn.states].T)
                steps[id(turn), roller] = (turn, gains, int(gains.max() - gains.min()))
        pairs = zip(reversed(self._turns), reversed(self._rollers), strict=True)
        return [steps[id(turn), roller] for turn, roller in pairs]

    def _distribution(self, steps: list[_Gains]) -> Distribution:
        # One row for each state: the chance of each sum of the points still to come from it.
        table = np.ones((self._turns[-1].states_after if self._turns else 1, 1))
        lowest = 0
        for turn, gains, span in steps:
            least = int(gains.min())
            lowest += least
            rows = turn.moves
            if span:
                # One copy of the table for each gain, shifted by it.
                states, width = table.shape
                shifted = np.zeros((span + 1, states, width + span))
                for shift in range(span + 1):
                    shifted[shift, :, shift : shift + width] = table
                table, rows = shifted.reshape(-1, width + span), rows + (gains - least) * states
            total = table.take(rows[0], axis=0)
            for face_rows in rows[1:]:
                total += table.take(face_rows, axis=0)
            total *= 1 / len(rows)
            table = total
        return Distribution(lowest, table[self._first].mean(axis=0))


def _work(steps: list[_Gains]) -> int:
    work, width = 0, 1
    for turn, _, span in steps:
        width += span
        work += turn.moves.size * (width + _LOOKUP_WORK)
    return work
