"""Chances, found by running the rules. numpy is loaded at the first question, not at start."""

from onedie.odds.next_roll import next_roll
from onedie.odds.results import Odds
from onedie.rules import Position

__all__ = ["Odds", "next_roll", "odds_of"]


def odds_of(position: Position) -> Odds:
    """The odds from this position on. It may take a second, so keep it off the event loop."""
    from onedie.odds.solver import solve

    return solve(position)
