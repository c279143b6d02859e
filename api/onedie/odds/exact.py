"""Computes exact score distributions by dynamic programming, from the last turn backwards."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from onedie.odds.remaining_game import RemainingGame
from onedie.odds.transitions import Ints

Floats = NDArray[np.float64]

# Past these limits the odds are simulated instead. They count work and not time, so that a request
# gets the same answer on any machine.
MAX_STATES_IN_A_TURN = 1_400
MAX_STATES_IN_ALL = 40_000
MAX_WORK = 120_000_000
# For estimating the work: looking up a state costs about as much as this many additions.
_LOOKUP_WORK = 20


class _Turn(NamedTuple):
    """One remaining turn: the states that it can start in, and where each can lead."""

    states: Ints
    # `moves[branch, i]` is the index of the next turn's state that follows `states[i]`. A branch is
    # one of the faces that are not a tie.
    moves: Ints
    states_after: int


class _Gains(NamedTuple):
    """One turn, and how much each of its outcomes adds to a weighted sum of the players' scores.

    With the weights [1, -1], for example, a gain is the change in the first player's lead.
    """

    turn: _Turn
    gains: Ints
    # The greatest gain minus the least.
    span: int


class Distribution(NamedTuple):
    """A probability distribution. `chances[n]` is the probability of the value `lowest + n`."""

    lowest: int
    chances: Floats


class ExactSolver:
    """The reachable states of each remaining turn. Build one with `within_budget`."""

    def __init__(self, remaining: RemainingGame, first: Ints, turns: list[_Turn]) -> None:
        self._first = first
        self._turns = turns
        self._rollers = remaining.rollers
        self._transitions = remaining.transitions

    @classmethod
    def within_budget(cls, remaining: RemainingGame) -> "ExactSolver | None":
        """Return a solver for the rest of the game, or None if it has too many states."""
        transitions = remaining.transitions
        states, first = np.unique(remaining.starts, return_inverse=True)
        turns: list[_Turn] = []
        is_settled = False
        visited = 0
        for roller in remaining.rollers:
            visited += len(states)
            if len(states) > MAX_STATES_IN_A_TURN or visited > MAX_STATES_IN_ALL:
                return None
            if not is_settled:
                transitions.fill(states, roller)
                after, moves = np.unique(transitions.moves[states].T, return_inverse=True)
                turn = _Turn(states, moves.reshape(-1, len(states)), len(after))
                # If a turn ends in the same set of states that it began in, so will every later
                # turn, and they can reuse this one.
                is_settled = np.array_equal(after, states)
                states = after
            turns.append(turn)
        return cls(remaining, first, turns)

    def distributions(self, weightings: Ints) -> list[Distribution] | None:
        """Return the distribution of the remaining points for each row of `weightings`.

        A row has a weight for each seat. [1, 0] gives seat 0's points, and [1, -1] gives its lead
        over seat 1. Returns None if that would be too much work.
        """
        plans = [self._steps_back(weights) for weights in weightings]
        if sum(map(_work, plans)) > MAX_WORK:
            return None
        return [self._distribution(steps) for steps in plans]

    def _steps_back(self, weights: Ints) -> list[_Gains]:
        """Return what each remaining turn can add to a weighted sum of the scores, last turn first.

        `weights` has one number for each seat. With [1, -1], the sum is the first player's lead.
        """
        # Take the range of gains from this turn's outcomes only. The cached transition table also
        # has outcomes from earlier requests, which must not affect the answer.
        table = self._transitions
        steps: dict[tuple[int, int], _Gains] = {}
        for turn, roller in zip(self._turns, self._rollers, strict=True):
            if (id(turn), roller) not in steps:
                table.fill(turn.states, roller)
                gains = (table.payouts() @ weights).take(table.outcomes[roller, turn.states].T)
                steps[id(turn), roller] = _Gains(turn, gains, int(gains.max() - gains.min()))
        pairs = zip(reversed(self._turns), reversed(self._rollers), strict=True)
        return [steps[id(turn), roller] for turn, roller in pairs]

    def _distribution(self, steps: list[_Gains]) -> Distribution:
        # The table has a row for each state, with the distribution of the points still to come.
        table = np.ones((self._turns[-1].states_after if self._turns else 1, 1))
        lowest = 0
        for turn, gains, span in steps:
            least = int(gains.min())
            lowest += least
            rows = turn.moves
            if span:
                # Make one copy of the table for each possible gain, shifted right by that gain.
                states, width = table.shape
                shifted = np.zeros((span + 1, states, width + span))
                for shift in range(span + 1):
                    shifted[shift, :, shift : shift + width] = table
                table = shifted.reshape(-1, width + span)
                rows = rows + (gains - least) * states
            total = table.take(rows[0], axis=0)
            for face_rows in rows[1:]:
                total += table.take(face_rows, axis=0)
            total *= 1 / len(rows)
            table = total
        return Distribution(lowest, table[self._first].mean(axis=0))


def _work(steps: list[_Gains]) -> int:
    """Estimate how many additions it takes to compute one distribution."""
    work = 0
    width = 1
    for turn, _, span in steps:
        width += span
        work += turn.moves.size * (width + _LOOKUP_WORK)
    return work
