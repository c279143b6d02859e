"""Plays many games to their end at once with numpy: every possible one, or a random sample."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from onedie.odds.remaining_game import RemainingGame
from onedie.odds.transitions import Ints

# This many games give a 95% margin of error under 0.005.
MAX_GAMES = 40_000
MAX_TURNS_IN_ALL = 4_000_000
MAX_STATES_VISITED = 6_000
# The most games to simulate at once, so that the arrays stay in the processor's cache.
_LARGEST_ROUND = 10_000
_FIRST_ROUND = 250
# The four seats' scores are packed into one 64-bit integer, so that a turn is one addition.
_SCORE_BITS = 16


def every_ending(remaining: RemainingGame) -> Ints | None:
    """Return the final scores, as [seat, game], of every way that the game can go on.

    Returns None if there are over MAX_GAMES ways.
    """
    shape = (len(remaining.starts), *[remaining.transitions.branches] * len(remaining.rollers))
    if shape[0] * remaining.transitions.branches ** len(remaining.rollers) > MAX_GAMES:
        return None
    starts, *faces = np.indices(shape).reshape(len(shape), -1)
    return _play(remaining, starts, faces, visited=None)


def sample_endings(remaining: RemainingGame, seed: int, *, is_small: bool) -> Ints:
    """Play random games to the end, and return their final scores, indexed as [seat, game].

    It plays up to 40,000 games, and fewer if many turns are left. Unless `is_small` is true, it
    also stops early if the games reach so many different states that going on would be slow.
    """
    random = np.random.default_rng(seed)
    branches = remaining.transitions.branches
    turns = len(remaining.rollers)
    games_left = min(MAX_GAMES, MAX_TURNS_IN_ALL // turns)
    # The simulation stops at a limit on the states that it has visited. Count cached states too, so
    # that the number of games does not depend on earlier requests.
    visited: set[int] | None = None if is_small else set()
    size = _LARGEST_ROUND if is_small else _FIRST_ROUND
    rounds = []
    while games_left and len(visited or ()) <= MAX_STATES_VISITED:
        size = min(size, games_left, _LARGEST_ROUND)
        starts = random.integers(len(remaining.starts), size=size)
        faces = (random.integers(branches, size=size, dtype=np.uint16) for _ in range(turns))
        rounds.append(_play(remaining, starts, faces, visited))
        games_left -= size
        size *= 6
    return np.concatenate(rounds, axis=1)


def _play(
    remaining: RemainingGame,
    starts: Ints,
    faces: Iterable[NDArray[np.integer]],
    visited: set[int] | None,
) -> Ints:
    """Play one game for each of `starts`, and return the final scores as [seat, game].

    `faces` yields one array for each remaining turn, which picks that turn's throw in every game.
    The states that are reached are added to `visited`.
    """
    transitions = remaining.transitions
    seats = len(remaining.scores)
    shifts = np.arange(seats) * _SCORE_BITS
    states = remaining.starts[starts]
    totals = np.zeros(len(starts), np.int64)
    seen = np.zeros(0, bool)
    payouts: Ints = np.zeros(0, np.intp)
    for roller, face in zip(remaining.rollers, faces, strict=True):
        transitions.fill(states, roller)
        if len(payouts) != transitions.outcome_count:
            payouts = (transitions.payouts() << shifts).sum(axis=1)
        if visited is not None:
            if len(seen) < len(transitions.moves):
                seen = np.pad(seen, (0, len(transitions.moves) - len(seen)))
            seen[states] = True
        cells = states * transitions.branches
        cells += face
        totals += payouts.take(transitions.outcomes[roller].take(cells))
        states = transitions.moves.take(cells)
    if visited is not None:
        visited.update(np.flatnonzero(seen).tolist())
    gained: Ints = (totals >> shifts[:, None]) & ((1 << _SCORE_BITS) - 1)
    gained += np.array(remaining.scores)[:, None]
    return gained
