import json
from collections import Counter
from dataclasses import replace

import pytest

from onedie.games.play import die
from onedie.odds import exact, odds_of, solver, transitions
from onedie.rules import VARIANTS, Play, Position, Throw, position_from_play
from onedie.rules.variant import MISS, Score, Variant
from tests.support.api import TWO, higher, ok
from tests.support.needs import ROOT
from tests.support.plays import RULE_SETS, settings_of

CASES = json.loads((ROOT / "tests/cases/odds.json").read_text(encoding="utf-8"))
EACH_RULE_SET = pytest.mark.parametrize(("variant", "house_rules"), RULE_SETS, ids=str)


def position(variant, seats, rolls=(), standing_guess=None, **house_rules):
    settings = settings_of(variant, seats, **house_rules)
    return position_from_play(Play(**settings, rolls=list(rolls), standing_guess=standing_guess))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["play"]["variant"])
def test_each_case(sqlite_api, case):
    odds = ok(sqlite_api.call("POST", "/odds", case["play"]))
    assert odds["score_method"] == "exact"
    for player, expected in zip(odds["players"], case["odds"]["players"], strict=True):
        assert sum(player["distribution"]) == pytest.approx(1, abs=1e-12)
        for name, value in expected.items():
            assert player[name] == pytest.approx(value, abs=1e-9, rel=0)


def rollers_points(position):
    row = position.sheet().rolls[-1]
    return row.points if row.scorer == row.seat else 0


def endings(start):
    """The chance of each list of final scores, by putting every throw through the rules."""
    upcoming = start.next
    if upcoming is None:
        return {tuple(player.score for player in start.sheet().players): 1.0}

    def throws_under(guess):
        after = (Position(start.setup, (*start.throws, Throw(f, guess))) for f in range(1, 7))
        return [later for later in after if later.kinds[-1] != "tie"]

    guesses = ("higher", "lower") if upcoming.needs_guess else (upcoming.standing_guess,)
    choices = [throws_under(guess) for guess in guesses]
    best = max(choices, key=lambda after: sum(map(rollers_points, after)))
    chances = Counter()
    for later in best:
        for scores, chance in endings(later).items():
            chances[scores] += chance / len(best)
    return chances


def assert_equals_enumeration(start):
    odds, chances = odds_of(start), endings(start)
    assert (odds.score_method, odds.win_method, odds.margin) == ("exact", "exact", 0)
    for seat, player in enumerate(odds.players):
        best = max(scores[seat] for scores in chances)
        spread = [sum(c for s, c in chances.items() if s[seat] == n) for n in range(best + 1)]
        wins = sum(chance for scores, chance in chances.items() if scores[seat] == max(scores))
        assert player.distribution == pytest.approx(spread, abs=1e-12)
        assert player.win_chance == (pytest.approx(wins, abs=1e-12) if odds.players[1:] else None)


@EACH_RULE_SET
@pytest.mark.parametrize(
    ("seats", "each", "column"),
    [
        (1, 4, []),
        (2, 2, [2]),
        (2, 4, [1, 4, 5, 2, 3]),
        (3, 2, [6, 1, 6]),
        (4, 2, [5, 2, 3, 5, 4, 6]),
    ],
)
def test_exact_equals_plain_enumeration(variant, house_rules, seats, each, column):
    rolls = [*column[:1], *map(higher, column[1:])] if VARIANTS[variant].needs_guess else column
    house_rules = {"rolls_per_player": each, "first_seat": seats - 1, **house_rules}
    assert_equals_enumeration(position(variant, seats, rolls, **house_rules))


def test_a_standing_guess_binds_the_next_turn_only():
    for start in (
        position("long_shot", 2, [5], "higher", rolls_per_player=2),
        position("long_shot", 2, [5, higher(5)], rolls_per_player=2),
    ):
        assert_equals_enumeration(start)
        assert [choice.guess for choice in odds_of(start).next_roll.choices] == ["higher"]


def test_an_eleventh_variant_has_odds_without_new_code(monkeypatch):
    class NewHigh(Variant):
        def score(self, turn):
            gain = turn.value - turn.kept[0]
            return Score("hit", gain, turn.kept) if gain > 0 else MISS

        def keep(self, kept, value):
            return (max((*kept, value)),)

    monkeypatch.setitem(VARIANTS, "new_high", NewHigh)
    setup = position("match", 2, rolls_per_player=2).setup._replace(variant="new_high")
    assert_equals_enumeration(Position(setup, (Throw(2),)))


class Contrary(Variant):
    """Overrides every hook. The count of ties depends on the number before, and wrong guesses pay
    the next player."""

    crosses_off = True

    def is_tie(self, previous, value):
        return value > previous + 2

    def score(self, turn):
        if turn.value not in turn.kept:
            return MISS
        is_own = (turn.guess == "lower") == (turn.value + turn.seat > 3)
        scorer = None if is_own else (turn.seat + 1) % self.seats
        return Score("hit", turn.value, (turn.value,), scorer)

    def keep(self, kept, value):
        return tuple(sorted({*kept} ^ {value}))

    def simplify(self, kept):
        raise AssertionError("A variant with ties is not simplified.")


@pytest.mark.parametrize("needs_guess", [False, True])
def test_sheet_odds_and_server_die_agree_on_any_variant(monkeypatch, needs_guess):
    kind = type("Made", (Contrary,), {"needs_guess": needs_guess})
    monkeypatch.setitem(VARIANTS, f"contrary {needs_guess}", kind)
    setup = position("match", 3, rolls_per_player=2).setup._replace(
        variant=f"contrary {needs_guess}"
    )
    guess = "higher" if needs_guess else None
    start = Position(setup, (Throw(1), *(Throw(value, guess) for value in (6, 2, 1, 2, 3))))
    rows = start.sheet().rolls
    assert [(row.kind, row.seat) for row in rows[1:3]] == [("tie", 0), ("turn", 0)]
    assert (rows[3].scorer, rows[3].points, rows[3].uses) == (1, 1, [0])
    assert_equals_enumeration(start)

    faces = iter([6, 6, 3])
    thrown = die.roll_until_no_tie(faces.__next__, start, Throw(0, guess))
    rows = Position(setup, (*start.throws, *thrown)).sheet().rolls[6:]
    assert [(row.kind, row.seat, row.points) for row in rows] == [("tie", 1, 0)] * 2 + [
        ("turn", 1, 3)
    ]


@EACH_RULE_SET
@pytest.mark.parametrize("seats", [1, 2, 3, 4])
def test_what_is_exact_in_ten_roll_games(variant, house_rules, seats):
    odds = odds_of(position(variant, seats, **house_rules))
    assert odds.score_method == "exact"
    assert odds.win_method == ("exact" if seats < 3 else "simulated")
    assert 0 < odds.margin <= 0.005 if seats > 2 else odds.margin == 0


def test_simulations_agree_with_the_exact_figures_within_their_margin(monkeypatch):
    starts = [position(variant, 2, **house_rules) for variant, house_rules in RULE_SETS]
    truths = [odds_of(start) for start in starts]
    monkeypatch.setattr(exact, "MAX_STATES_IN_ALL", 0)
    win_errors = []
    for start, truth in zip(starts, truths, strict=True):
        simulated = odds_of(start)
        assert (simulated.score_method, simulated.win_method) == ("simulated", "simulated")
        for guessed, known in zip(simulated.players, truth.players, strict=True):
            assert sum(guessed.distribution) == pytest.approx(1)
            win_errors.append(abs(guessed.win_chance - known.win_chance) / simulated.margin)
            for a, b in zip(guessed.distribution, known.distribution, strict=False):
                assert abs(a - b) < 2 * simulated.margin
    # The margin holds 95 times in 100, so one or two of these 24 may lie just outside it.
    assert sum(error > 1 for error in win_errors) <= 2 and max(win_errors) < 2


@pytest.mark.parametrize("each", [10, 100])
def test_the_answer_depends_on_neither_the_cache_nor_the_names(each):
    start = position("cross_off", 4, [1, 1, 2], rolls_per_player=each)
    transitions._tables.clear()
    cold = odds_of(start)
    transitions._tables.clear()
    odds_of(position("cross_off", 3, [4] * 20))
    assert odds_of(replace(start, setup=start.setup._replace(players=tuple("abcd")))) == cold
    assert (cold.margin > 0.005) == (each == 100)
    assert solver._seed(start) != solver._seed(replace(start, throws=()))


def test_the_cache_is_bounded():
    for target in range(2, 13):
        for other in set(range(2, 13)) - {target}:
            odds_of(
                position_from_play(Play(variant="target_sum", players=TWO, targets=[target, other]))
            )
    assert len(transitions._tables) == transitions.MAX_TABLES


def test_the_next_roll(api):
    game = api.game("long_shot")
    assert game.get("/odds")["next_roll"] is None
    game.roll(4)
    assert game.get("/odds")["next_roll"] == {
        "best_guess": "higher",
        "choices": [
            {
                "guess": "higher",
                "points": [0, 0, 0, None, 2, 2],
                "expected_points": 0.8,
                "win_chance": None,
            },
            {
                "guess": "lower",
                "points": [1, 1, 1, None, 0, 0],
                "expected_points": 0.6,
                "win_chance": None,
            },
        ],
    }
    paying_another = api.game("target_sum", players=TWO, targets=[7, 8], rolls=[5])
    assert paying_another.get("/odds")["next_roll"]["choices"][0]["points"] == [0, 1, 0, 0, 0, 0]


def test_a_finished_game_is_certain(api):
    odds = api.finished_game().get("/odds")
    assert odds["next_roll"] is None
    found = [(player["distribution"], player["win_chance"]) for player in odds["players"]]
    assert found == [([0, 0, 1], 1), ([1], 0)]
