"""Computes the odds of a game by running its rules. numpy is imported on first use."""

from onedie.odds.next_roll import next_roll
from onedie.odds.results import Odds, Prospects
from onedie.rules import Position

__all__ = ["Odds", "next_roll", "odds_of"]


def odds_of(position: Position) -> Odds:
    """Return the odds from this position on. It may take a second, so run it in a thread."""
    if position.is_ended:
        return _odds_after_ending(position)
    from onedie.odds.solver import solve

    return solve(position)


def _odds_after_ending(position: Position) -> Odds:
    """Return the odds of a game that was ended early: the scores stay, and nobody wins."""
    no_chance = 0.0 if len(position.players) > 1 else None
    players = [
        Prospects(player.seat, float(player.score), [*[0.0] * player.score, 1.0], no_chance)
        for player in position.players
    ]
    return Odds(None, players, "exact", "exact", 0.0)
