"""The scoring function against the written rules, restated here over the whole column."""

import itertools

import pytest
from hypothesis import given, settings

from onedie.rules import VARIANTS, Play, score
from onedie.rules.play import example_play
from onedie.rules.variant import State
from tests.support.plays import plays


def longest_run(column):
    lengths = range(3, min(len(column), 6) + 1)
    tails = (sorted(column[-length:]) for length in lengths)
    return max((len(t) for t in tails if t == list(range(t[0], t[0] + len(t)))), default=0)


def points_by_the_book(play, column, guess, seat):
    """The points for the column's last number, and who gets them."""
    *earlier, value = column
    previous, rules = earlier[-1], play["house_rules"]
    is_right = guess == ("higher" if value > previous else "lower")
    is_bold = (guess, previous) in {("higher", 4), ("higher", 5), ("lower", 2), ("lower", 3)}
    if play["variant"] == "target_sum":
        owners = [s for s, target in enumerate(play["targets"]) if target == previous + value]
        if rules.get("target_scoring") == "own_roll":
            owners = [s for s in owners if s == seat]
        return (1, owners[0]) if owners else (0, None)
    points = {
        "match": value == previous,
        "no_match": value != previous,
        "match_any": set(earlier) == {value} if rules.get("match") == "all" else value in earlier,
        "within_one": value in (previous - 1, previous, previous + 1),
        "higher_lower": is_right,
        "long_shot": is_right * (1 + is_bold),
        "sevens": value + previous == 7,
        "cross_off": earlier.count(7 - value) > earlier.count(value),
        "runs": longest_run(column),
    }[play["variant"]]
    return int(points), seat if points else None


@settings(max_examples=600)
@given(plays(most_rolls_each=10))
def test_every_roll_scores_by_the_book(play):
    sheet = score(Play(**play))
    seats = len(play["players"])
    turns = itertools.islice(itertools.cycle(range(seats)), play["house_rules"]["first_seat"], None)
    column, totals, seat = [], [0] * seats, next(turns)
    for row in sheet.rolls:
        if row.kind == "tie":
            assert (row.value, row.points, row.seat) == (column[-1], 0, seat)
            continue
        column.append(row.value)
        if len(column) > 1:
            points, scorer = points_by_the_book(play, column, row.guess, seat)
            assert (row.seat, row.points, row.scorer) == (seat, points, scorer)
            assert bool(row.uses) == bool(points)
            if points:
                totals[scorer] += points
                assert row.total == totals[scorer]
            seat = next(turns)
    assert [player.score for player in sheet.players] == totals


def test_runs_agree_with_sorting_on_every_short_column():
    rules = VARIANTS["runs"](None, None, 1)
    for column in itertools.product(range(1, 7), repeat=6):
        state = State(0)
        for value in column:
            step = rules.step(state, value, None)
            state = step.after
        assert step.score.points == longest_run(column), column


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_example_shows_a_score(variant):
    assert score(example_play(variant)).players[0].score > 0
