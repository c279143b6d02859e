"""A variant as a table: from each state, where each face leads and what it scores.

The table is filled by asking the rules, and only for states that some question has reached.
"""

from collections import OrderedDict
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from onedie.odds.next_roll import open_guesses
from onedie.rules import Setup
from onedie.rules.terms import FACES, Guess
from onedie.rules.variants import Kept, Score, Variant

Ints = NDArray[np.intp]

MAX_TABLES = 64
MAX_CACHED_STATES = 60_000

# The kept numbers, the previous number where it makes a tie, and a guess that stands.
_State = tuple[bytes, int | None, Guess | None]


class TransitionTable:
    def __init__(self, rules: Variant) -> None:
        self.rules = rules
        # A tie is only thrown again, so the other faces share its chance equally.
        self.ways = sum(not rules.is_tie(FACES[0], face) for face in FACES)
        self.moves: Ints = np.zeros((64, self.ways), np.intp)
        self.outcomes: Ints = np.zeros_like(self.moves)
        self._is_filled = np.zeros(len(self.moves), bool)
        self._states: list[_State] = []
        self._state_ids: dict[_State, int] = {}
        self._outcome_ids: dict[tuple[int, int | None], int] = {}

    def __len__(self) -> int:
        return len(self._states)

    @property
    def outcome_count(self) -> int:
        return len(self._outcome_ids)

    def state_of(self, kept: Kept, previous: int, standing: Guess | None = None) -> int:
        if self.rules.needs_guess:
            state: _State = (bytes(kept), previous, standing)
        else:
            state = (bytes(self.rules.simplify(kept)), None, None)
        id = self._state_ids.setdefault(state, len(self._states))
        if id == len(self._states):
            self._states.append(state)
            if id == len(self.moves):
                self.moves, self.outcomes, self._is_filled = (
                    np.concatenate([table, np.zeros_like(table)])
                    for table in (self.moves, self.outcomes, self._is_filled)
                )
        return id

    def fill(self, states: Ints) -> None:
        is_filled = self._is_filled.take(states)
        if not is_filled.all():
            for id in np.unique(states[~is_filled]).tolist():
                self._fill(id)

    def payouts(self, roller: int, seats: int) -> Ints:
        """The points by outcome and seat."""
        table = np.zeros((self.outcome_count, seats), np.intp)
        for (points, scorer), id in self._outcome_ids.items():
            for seat, paid in self.rules.payout(Score("", points, (), scorer), roller).items():
                table[id, seat] = paid
        return table

    def _fill(self, id: int) -> None:
        packed, previous, standing = self._states[id]
        rules, kept, ids = self.rules, tuple(packed), self._outcome_ids
        faces = [face for face in FACES if not rules.is_tie(previous, face)]
        scores = max(
            ([rules.score(kept, face, g) for face in faces] for g in open_guesses(rules, standing)),
            key=lambda scores: sum(score.points for score in scores),
        )
        moves = [self.state_of(rules.keep(kept, face), face) for face in faces]
        self.moves[id] = moves
        self.outcomes[id] = [ids.setdefault((s.points, s.scorer), len(ids)) for s in scores]
        self._is_filled[id] = True


_tables: OrderedDict[object, TransitionTable] = OrderedDict()


def transitions_for(setup: Setup) -> TransitionTable:
    # Turn order and length are no part of a variant's scoring.
    house_rules = replace(setup.house_rules, rolls_per_player=0, first_seat=0)
    key = (setup.variant, house_rules, setup.targets)
    transitions = _tables.pop(key, None)
    if transitions is None or len(transitions) > MAX_CACHED_STATES:
        transitions = TransitionTable(setup.rules)
    while len(_tables) >= MAX_TABLES or sum(map(len, _tables.values())) > MAX_CACHED_STATES:
        _tables.popitem(last=False)
    _tables[key] = transitions
    return transitions
