"""Tests whether a die's throws look fair."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

Verdict = Literal["too_few", "fair", "suspicious", "unfair"]

# The chi-square test needs an expected count of five for each face.
FEWEST_THROWS = 30
# Thresholds for the p-value. One fair die in 20 is called suspicious, and one in 1,000 unfair.
_SUSPICIOUS = 0.05
_UNFAIR = 0.001
# When several dice are judged, a die needs this many throws to be tested alone. With under 45
# throws an exact test is used, since the chi-square formula is too rough there.
_FEWEST_AT_A_TABLE = 10
_FEWEST_FOR_FORMULA = 45


class Judgement(NamedTuple):
    """The result of testing several dice for fairness."""

    # Maps the id of each die that is suspicious or unfair by itself to its verdict, the most uneven
    # first. It is empty if there is only one die.
    suspects: dict[str, Verdict]
    # The verdict on all the dice that are not in `suspects`, with their counts added together.
    verdict: Verdict
    throws: int


def p_value(faces: Sequence[int]) -> float | None:
    """Return the probability that a fair die gives counts at least as uneven as these.

    `faces` has the number of ones, twos and so on. This is Pearson's chi-square test. Returns None
    for under 30 throws.

    >>> round(p_value([10, 4, 4, 4, 4, 4]), 2)
    0.31
    """
    throws = sum(faces)
    if throws < FEWEST_THROWS:
        return None
    statistic = sum((6 * count - throws) ** 2 for count in faces) / (6 * throws)
    # This is the closed form of the chi-square tail for five degrees of freedom.
    tail = math.sqrt(2 * statistic / math.pi) * math.exp(-statistic / 2) * (1 + statistic / 3)
    return min(1.0, math.erfc(math.sqrt(statistic / 2)) + tail)


def verdict(faces: Sequence[int]) -> Verdict:
    """Return the verdict on a die with these counts of ones to sixes."""
    return _verdict(p_value(faces))


def judge(tables: Mapping[str, Sequence[int]]) -> Judgement:
    """Test whether the dice are fair. `tables` maps each die's id to its counts of each face.

    With several dice, every die that has enough throws is first tested alone. The counts of those
    that pass, or have too few throws, are then added up and tested as one. The tests are corrected
    so that fair dice raise a false alarm only one time in twenty, however many there are.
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
    if chance < _UNFAIR:
        return "unfair"
    return "suspicious" if chance < _SUSPICIOUS else "fair"


def _among(tests: int, chance: float) -> float:
    """Correct a p-value for the number of tests that are made (Šidák's correction)."""
    return 1 - (1 - min(chance, 1)) ** tests


def _chance_at_table(faces: Sequence[int]) -> float:
    """Return the p-value for one die, by the exact test if it has few throws."""
    if sum(faces) < _FEWEST_FOR_FORMULA:
        return _exact_tails(sum(faces))[sum(count * count for count in faces)]
    return p_value(faces) or 0.0


@cache
def _exact_tails(throws: int) -> dict[int, float]:
    """Return a table of exact p-values for this many throws.

    Its keys are sums of the six squared face counts. Each value is the probability that a fair die
    gives that sum or more.
    """
    ways: Counter[int] = Counter()
    for counts in _partitions(throws, 6, throws):
        orders = math.prod(map(math.factorial, (*counts, *Counter(counts).values())))
        ways[sum(count * count for count in counts)] += math.factorial(throws) * 720 // orders
    tails = {}
    total = 0
    for squares in sorted(ways, reverse=True):
        total += ways[squares]
        tails[squares] = total / 6**throws
    return tails


def _partitions(total: int, parts: int, most: int) -> Iterator[tuple[int, ...]]:
    """Yield each way to write `total` as a sum of `parts` numbers, of which none is above `most`.

    The numbers in each sum are in falling order, and may be zero.

    >>> list(_partitions(3, 2, 3))
    [(2, 1), (3, 0)]
    """
    if not parts:
        yield ()
        return
    for first in range(math.ceil(total / parts), min(total, most) + 1):
        yield from ((first, *rest) for rest in _partitions(total - first, parts - 1, first))
