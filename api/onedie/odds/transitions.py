"""A variant as a state machine in numpy arrays: where each face leads, and what it scores.

The arrays are filled on demand by calling `Variant.step`, so they hold only reachable states.
"""

import math
from collections import OrderedDict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from onedie.odds.next_roll import expected_points, open_guesses
from onedie.rules.terms import FACES, Guess
from onedie.rules.variant import Kept, State, Step, Variant

Ints = NDArray[np.intp]

MAX_TABLES = 64
MAX_CACHED_STATES = 60_000

# Identifies a State without its seat: what the variant remembers of earlier throws, the previous
# number and the standing guess.
_Key = tuple[Kept, int | None, Guess | None]


class TransitionTable:
    """The transitions of one variant.

    A state has several equally likely branches, one for each face that is not a tie.
    `moves[state, branch]` is the next state. `outcomes[roller, state, branch]` is the index of a
    row in `payouts()`.
    """

    def __init__(self, rules: Variant) -> None:
        self.rules = rules
        counts = {sum(not rules.is_tie(previous, face) for face in FACES) for previous in FACES}
        self.branches = math.lcm(*counts)
        self.moves: Ints = np.zeros((64, self.branches), np.intp)
        self.outcomes = np.zeros((rules.seats, 64, self.branches), np.uint16)
        self._has_ties = counts != {len(FACES)}
        self._is_filled = np.zeros((rules.seats, 64), bool)
        self._keys: list[_Key] = []
        self._state_ids: dict[_Key, int] = {}
        self._outcome_ids: dict[tuple[int, int | None], int] = {}
        self._by_roller: dict[tuple[int, ...], Ints] = {}

    def __len__(self) -> int:
        return len(self._keys)

    @property
    def outcome_count(self) -> int:
        return len(self._outcome_ids)

    def id_of(self, state: State) -> int:
        """Return the state's row in the table, adding it if it is new. Its seat is ignored."""
        if self._has_ties:
            key: _Key = (state.kept, state.previous, state.standing_guess)
        else:
            # Only ties depend on which face came before, and this variant has none, so any face
            # will do.
            key = (self.rules.simplify(state.kept), FACES[0], state.standing_guess)
        id = self._state_ids.setdefault(key, len(self._keys))
        if id == len(self._keys):
            self._keys.append(key)
            if id == len(self.moves):
                self.moves = np.pad(self.moves, ((0, id), (0, 0)))
                self.outcomes = np.pad(self.outcomes, ((0, 0), (0, id), (0, 0)))
                self._is_filled = np.pad(self._is_filled, ((0, 0), (0, id)))
        return id

    def fill(self, states: Ints, roller: int) -> None:
        """Compute any missing transitions from these states, for a turn by the seat `roller`."""
        is_filled = self._is_filled[roller].take(states)
        if not is_filled.all():
            for id in np.unique(states[~is_filled]).tolist():
                self._fill(id, roller)

    def payouts(self) -> Ints:
        """Return an array of the points that each seat gets, as [outcome, seat]."""
        table = np.zeros((self.outcome_count, self.rules.seats), np.intp)
        for (points, scorer), id in self._outcome_ids.items():
            if scorer is not None:
                table[id, scorer] = points
        return table

    def _fill(self, id: int, roller: int) -> None:
        kept, previous, standing = self._keys[id]
        state = State(roller, kept, previous, standing)
        choices = [self._turns(state, guess) for guess in open_guesses(self.rules, standing)]
        steps = max(choices, key=expected_points) if len(choices) > 1 else choices[0]
        # Compute this before indexing `self.moves`, since `id_of` may replace that array.
        moves = [self.id_of(step.after) for step in steps]
        self.moves[id] = moves
        if not self.rules.is_seat_independent:
            self.outcomes[roller, id] = self._ids_of((s.score.points, s.scorer) for s in steps)
            self._is_filled[roller, id] = True
            return
        points = tuple(step.score.points for step in steps)
        if points not in self._by_roller:
            seats = range(self.rules.seats)
            paid = [self._ids_of((n, seat if n else None) for n in points) for seat in seats]
            self._by_roller[points] = np.array(paid)
        self.outcomes[:, id] = self._by_roller[points]
        self._is_filled[:, id] = True

    def _ids_of(self, outcomes: Iterable[tuple[int, int | None]]) -> list[int]:
        return [self._outcome_ids.setdefault(each, len(self._outcome_ids)) for each in outcomes]

    def _turns(self, state: State, guess: Guess | None) -> list[Step]:
        steps = (self.rules.step(state, face, guess) for face in FACES)
        turns = [step for step in steps if step.kind != "tie"]
        return turns * (self.branches // len(turns))


_tables: OrderedDict[Variant, TransitionTable] = OrderedDict()


def transitions_for(rules: Variant) -> TransitionTable:
    """Return the transition table for these rules.

    It comes from a cache, which limits both the number of tables and their total size.
    """
    table = _tables.pop(rules, None)
    if table is None or len(table) > MAX_CACHED_STATES:
        table = TransitionTable(rules)
    while len(_tables) >= MAX_TABLES or sum(map(len, _tables.values())) > MAX_CACHED_STATES:
        _tables.popitem(last=False)
    _tables[rules] = table
    return table
