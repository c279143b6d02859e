"""The rules of the ten games. `score` turns a game's input (a Play) into its score sheet.

Glossary:

- crossed off: In Cross Off, a number that has been used for a point, and cannot be used again.
- kept: What a variant remembers of the earlier numbers.
- scorer, uses: The seat that gets a throw's points, and the earlier throws that helped to earn
  them.
- announced guess: A guess that has been made, for a throw that has not. It can still be changed.
- standing guess: The guess that the next throw must use. In a Play it is an announced one, in a
  `State` a tie's, and in `Next` either.
- Step: One scored throw, with the `State` that is needed to score the next.
- Node, Move: The cache of steps is a graph. A Node is one `State` of a variant, and a Move is a
  throw that leads from it to the next Node.
"""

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
