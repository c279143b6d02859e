"""Computes the odds exactly if that is cheap enough, and otherwise by simulation."""

import math
import threading
from dataclasses import replace
from hashlib import sha256

import numpy as np

from onedie.odds.exact import ExactSolver, Floats
from onedie.odds.next_roll import next_roll
from onedie.odds.remaining_game import RemainingGame
from onedie.odds.results import Method, Odds, Prospects
from onedie.odds.simulation import every_ending, sample_endings
from onedie.rules import Position

# The transition tables are shared and are modified as they are used, so only one thread may compute
# odds at a time.
_one_at_a_time = threading.Lock()


def solve(position: Position) -> Odds:
    """Return the odds of a position in a game that has not been ended early.

    With several players, each possible guess also gets the roller's chance of winning with it.
    """
    with _one_at_a_time:
        seed = _seed(position)
        odds = _solve(position, seed)
        ahead = odds.next_roll
        if ahead and ahead.best_guess and len(odds.players) > 1:
            for choice in ahead.choices:
                # Use the same seed for both guesses, so that random noise does not decide between
                # them.
                guessed = replace(position, announced=choice.guess)
                after = odds if choice.guess == ahead.best_guess else _solve(guessed, seed)
                choice.win_chance = after.players[position.state.seat].win_chance
        return odds


def _solve(position: Position, seed: int) -> Odds:
    remaining = RemainingGame.of(position)
    seats = len(remaining.scores)
    exact = ExactSolver.within_budget(remaining)
    distributions = _distributions(exact, remaining.scores) if exact else None
    wins = _two_player_win_chances(exact, remaining.scores) if exact and seats == 2 else None
    score_method: Method = "exact"
    win_method: Method = "exact"
    margin = 0.0

    if distributions is None or (wins is None and seats > 1):
        method: Method = "exact"
        endings = every_ending(remaining)
        if endings is None:
            endings = sample_endings(remaining, seed, is_small=exact is not None)
            method = "simulated"
            # Report the worst case of the 95% margin of error, which is at a probability of a half.
            margin = 1.96 * math.sqrt(0.25 / endings.shape[1])
        if distributions is None:
            score_method = method
            distributions = [np.bincount(scores) / len(scores) for scores in endings]
        if wins is None and seats > 1:
            win_method = method
            wins = (endings == endings.max(axis=0)).mean(axis=1).tolist()

    players = [
        Prospects(
            seat,
            math.fsum(score * chance for score, chance in enumerate(chances.tolist())),
            np.trim_zeros(np.minimum(chances, 1.0), "b").tolist(),
            min(wins[seat], 1.0) if wins else None,
        )
        for seat, chances in enumerate(distributions)
    ]
    return Odds(next_roll(position), players, score_method, win_method, margin)


def _distributions(exact: ExactSolver, scores: list[int]) -> list[Floats] | None:
    distributions = exact.distributions(np.identity(len(scores), np.intp))
    if distributions is None:
        return None
    return [
        np.concatenate([np.zeros(score + lowest), chances])
        for score, (lowest, chances) in zip(scores, distributions, strict=True)
    ]


def _two_player_win_chances(exact: ExactSolver, scores: list[int]) -> list[float] | None:
    """Return the two players' chances of winning, or None if that is too much work.

    A draw counts as a win for both, so the chances may add up to more than 1.
    """
    distributions = exact.distributions(np.array([[1, -1]]))
    if distributions is None:
        return None
    lowest, chances = distributions[0]
    leads = scores[0] - scores[1] + lowest + np.arange(len(chances))
    return [float(chances[leads >= 0].sum()), float(chances[leads <= 0].sum())]


def _seed(position: Position) -> int:
    # Leave the names out, so that the same rolls get the same odds whoever plays.
    play = position.as_play() | {"players": len(position.setup.players)}
    return int.from_bytes(sha256(repr(play).encode()).digest()[:8])
