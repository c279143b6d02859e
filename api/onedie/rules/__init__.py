"""The rules of the ten games. `score` turns a game's input (a Play) into its score sheet."""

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
