"""The ten games, as one pure function from a Play to a Sheet."""

from onedie.rules.play import Play, Roll
from onedie.rules.position import Position, Setup, Throw
from onedie.rules.sheet import Sheet
from onedie.rules.validation import position_from_play, score
from onedie.rules.variants import VARIANTS

__all__ = [
    "VARIANTS",
    "Play",
    "Position",
    "Roll",
    "Setup",
    "Sheet",
    "Throw",
    "position_from_play",
    "score",
]
