"""Whether a die's throws look fair."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

Verdict = Literal["too_few", "fair", "suspicious", "unfair"]

# The test needs five throws to be expected of each face.
FEWEST_THROWS = 30
# One fair die in twenty falls below the first, and one in a thousand below the second.
_SUSPICIOUS, _UNFAIR = 0.05, 0.001
# A table's die is judged from one short game on, and exactly while its throws are few.
_FEWEST_AT_A_TABLE, _FEWEST_FOR_FORMULA = 10, 45


class Judgement(NamedTuple):
    """What can honestly be said of the dice of several tables."""

    # The tables whose own die stands out, the most uneven first.
    suspects: dict[str, Verdict]
    # Of all the other tables' throws together.
    verdict: Verdict
    throws: int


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
    return _verdict(p_value(faces))


def judge(tables: Mapping[str, Sequence[int]]) -> Judgement:
    """Judges each table's counts, and then the rest together.

    Fair dice are suspected one time in twenty, however many the tables are. Half of that risk goes
    to the tables, and half to the sum.
    """
    if (throws := sum(map(sum, tables.values()))) < FEWEST_THROWS:
        return Judgement({}, "too_few", throws)
    if len(tables) == 1:
        return Judgement({}, _verdict(_chance_at_table(*tables.values())), throws)
    tested = {name: faces for name, faces in tables.items() if sum(faces) >= _FEWEST_AT_A_TABLE}
    parts = 2 if tested else 1
    chances = {
        name: _among(parts * len(tested), _chance_at_table(faces)) for name, faces in tested.items()
    }
    suspects = sorted(
        (name for name in chances if chances[name] < _SUSPICIOUS), key=chances.__getitem__
    )
    others = [faces for name, faces in tables.items() if chances.get(name, 1) >= _SUSPICIOUS]
    pooled = [sum(counts) for counts in zip(*others, strict=True)]
    chance = p_value(pooled)
    if chance is not None:
        chance = _among(parts, chance)
    return Judgement({n: _verdict(chances[n]) for n in suspects}, _verdict(chance), sum(pooled))


def _verdict(chance: float | None) -> Verdict:
    if chance is None:
        return "too_few"
    return "unfair" if chance < _UNFAIR else "suspicious" if chance < _SUSPICIOUS else "fair"


def _among(tests: int, chance: float) -> float:
    """How often at least one of so many tests gives a result this unlikely."""
    return 1 - (1 - min(chance, 1)) ** tests


def _chance_at_table(faces: Sequence[int]) -> float:
    if sum(faces) < _FEWEST_FOR_FORMULA:
        return _exact_tails(sum(faces))[sum(count * count for count in faces)]
    return p_value(faces) or 0.0


@cache
def _exact_tails(throws: int) -> dict[int, float]:
    """How often a fair die's counts reach each sum of squares, which is the test's order."""
    ways: Counter[int] = Counter()
    for counts in _partitions(throws, 6, throws):
        orders = math.prod(map(math.factorial, (*counts, *Counter(counts).values())))
        ways[sum(count * count for count in counts)] += math.factorial(throws) * 720 // orders
    tails, total = {}, 0
    for squares in sorted(ways, reverse=True):
        total += ways[squares]
        tails[squares] = total / 6**throws
    return tails


def _partitions(total: int, parts: int, most: int) -> Iterator[tuple[int, ...]]:
    """Each way to write `total` as so many numbers in falling order."""
    if not parts:
        yield ()
        return
    for first in range(math.ceil(total / parts), min(total, most) + 1):
        yield from ((first, *rest) for rest in _partitions(total - first, parts - 1, first))
