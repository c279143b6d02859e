"""After any evening, forgetting one person takes all that is theirs and nothing else."""

import pytest

from tests.support.evenings import Evening
from tests.support.series import Series

EVENINGS_IN_A_TEST = 100


def forget_someone_after_an_evening(seed):
    evening = Evening(seed, Series).play(actions=5 + seed % 25)
    series = evening.table
    values, keys = series.values(), set(series.keys)
    human, who = evening.someone_to_forget(values)
    numbers = {
        number
        for place, game in enumerate(evening.games)
        for number, seat in zip(series.numbers(place), game, strict=True)
        if seat.human is human
    }
    assert len(numbers) <= 1

    series.forget(**who)
    assert series.seats() == evening.seats_without(human)
    assert series.values() == values - human.values
    assert series.keys == keys - numbers

    games = list(series.games)
    assert series.forget(**who).games == games


@pytest.mark.parametrize("first_seed", range(0, 500, EVENINGS_IN_A_TEST))
def test_forgetting_takes_all_of_one_person_and_nothing_of_the_others(first_seed):
    for seed in range(first_seed, first_seed + EVENINGS_IN_A_TEST):
        try:
            forget_someone_after_an_evening(seed)
        except AssertionError as failure:
            failure.add_note(f"The seed was {seed}.")
            raise
