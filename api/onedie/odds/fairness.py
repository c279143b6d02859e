"""Whether a die's throws look fair."""

import math
from collections.abc import Sequence
from typing import Literal

Verdict = Literal["too_few", "fair", "suspicious", "unfair"]

# The test needs five throws to be expected of each face.
FEWEST_THROWS = 30
# One fair die in twenty falls below the first, and one in a thousand below the second.
_SUSPICIOUS, _UNFAIR = 0.05, 0.001


def p_value(faces: Sequence[int]) -> float | None:
    """How often a fair die gives counts of ones to sixes at least this uneven.

    This is Pearson's chi-square test. It gives None for too few throws.
    """
    throws = sum(faces)
    if throws < FEWEST_THROWS:
        return None
    statistic = sum((6 * count - throws) ** 2 for count in faces) / (6 * throws)
    # With five degrees of freedom, the distribution's tail has this closed form.
    tail = math.sqrt(2 * statistic / math.pi) * math.exp(-statistic / 2) * (1 + statistic / 3)
    return min(1.0, math.erfc(math.sqrt(statistic / 2)) + tail)


def verdict(faces: Sequence[int]) -> Verdict:
    """What can honestly be said of a die with these counts."""
    chance = p_value(faces)
    if chance is None:
        return "too_few"
    return "unfair" if chance < _UNFAIR else "suspicious" if chance < _SUSPICIOUS else "fair"
