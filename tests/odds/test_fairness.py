import itertools
import random
from collections import Counter

import pytest

from onedie.odds.fairness import _exact_tails, judge


@pytest.mark.parametrize(("tables", "throws"), [(1, 41), (2, 21), (15, 21), (15, 41), (40, 82)])
def test_a_fair_class_is_suspected_about_one_time_in_twenty(tables, throws):
    dice, classes = random.Random(tables * throws), 3000

    def is_suspected():
        counts = [Counter(dice.choices(range(6), k=throws)) for _ in range(tables)]
        found = judge({str(n): [each[face] for face in range(6)] for n, each in enumerate(counts)})
        return bool(found.suspects) or found.verdict in ("suspicious", "unfair")

    assert 0.035 < sum(is_suspected() for _ in range(classes)) / classes < 0.062


def test_the_exact_chances_are_those_of_every_sequence():
    squares = [
        sum(n * n for n in Counter(s).values()) for s in itertools.product(range(6), repeat=6)
    ]
    assert _exact_tails(6) == {at: sum(s >= at for s in squares) / 6**6 for at in set(squares)}


def test_a_small_bias_at_every_table_shows_in_the_sum():
    found = judge({str(table): [3, 3, 3, 3, 3, 6] for table in range(15)})
    assert (found.suspects, found.verdict) == ({}, "unfair")
