"""`local.Game`, a throw at a time. OpenSpiel is compared if it is there: `--with open_spiel`."""

import json
import random
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from statistics import median

import psutil

from onedie import local
from tests.benchmarks import stepping_loop
from tests.benchmarks.stepping_loop import FACES, THROWS_TIMED, throws_a_second
from tests.support.plays import RULE_SETS, settings_of

_dice = random.Random(5)
# One timing takes milliseconds, so each round has many, and the two sides take turns.
_TIMINGS_A_ROUND = 10
# The throws in a game of Long shot for two, on average: the opening roll, 20 turns and 4 ties.
_THROWS_A_GAME = 25


def _pig_rate(pig):
    """A throw is two actions there: the choice to roll, and the face."""
    throws, started = 0, time.perf_counter()
    while throws < THROWS_TIMED:
        state = pig.new_initial_state()
        for _ in range(_THROWS_A_GAME):
            if not state.is_terminal():
                state.apply_action(0)
                state.apply_action(FACES[throws] - 1)
                throws += 1
    return throws / (time.perf_counter() - started)


def _share(bench, ours, theirs):
    """Returns our median share of their rate, and our median rate. The first pair only warms up."""
    _, *rates = [(ours(), theirs()) for _ in range(bench.rounds * _TIMINGS_A_ROUND + 1)]
    return median(a / b for a, b in rates), median(a for a, _ in rates)


def _late_over_early(settings):
    """Turns 391 to 400 against turns 4 to 13, in the same 200 games."""
    early, late = [], []
    for _ in range(200):
        game, seconds = local.Game(**settings), []
        while game.next:
            value, guess = _dice.randint(1, 6), "lower" if game.next.needs_guess else None
            started = time.perf_counter()
            game.roll(value, guess)
            seconds.append(time.perf_counter() - started)
        early += seconds[4:14]
        late += seconds[-11:-1]
    return median(late) / median(early)


def _against_open_spiel(bench):
    try:
        import pyspiel
    except ImportError:
        print("throws against OpenSpiel's: not measured, since open_spiel is not installed")
        return
    pig = partial(_pig_rate, pyspiel.load_game("pig"))
    long_shot = {"variant": "long_shot", "players": ["Åse", "Bo"]}
    for how, copies, least in (("keywords", False, 0.7), ("copy()", True, 1.0)):
        share, rate = _share(bench, partial(throws_a_second, long_shot, copies), pig)
        print(f"  ({rate:,.0f} throws a second)")
        bench.report(f"Long shot from {how}, share of OpenSpiel's Pig", share, least=least)


@contextmanager
def _timer_in(python):
    """Yields `throws_a_second`, as the release that is installed for this Python runs it."""

    def rate(*arguments):
        print(json.dumps(arguments), file=process.stdin, flush=True)
        return float(process.stdout.readline())

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([python, "-P", stepping_loop.__file__], **pipes) as process:
        yield rate


def _against_the_earlier_release(bench):
    if bench.against is None:
        print("throws against an earlier release: not measured, since --against is not given")
        return
    shares = {}
    with _timer_in(sys.executable) as new, _timer_in(bench.against.with_name("python")) as old:
        for variant, rules in RULE_SETS:
            for seats, length, copies in ((2, 10, False), (4, 100, True)):
                settings = settings_of(variant, seats, rolls_per_player=length, **rules)
                sides = (partial(each, settings, copies) for each in (new, old))
                shares[f"{variant}{rules or ''} of {length} rolls"], _ = _share(bench, *sides)
    print(
        f"  (the worst is {min(shares, key=shares.get)}; the median {median(shares.values()):.1f})"
    )
    bench.report("throws, worst share of the earlier release's", min(shares.values()), least=1.0)


async def stepping(bench):
    ratios = {
        variant + str(rules or ""): _late_over_early(
            settings_of(variant, 4, rolls_per_player=100, **rules)
        )
        for variant, rules in RULE_SETS
        if rules.get("match") != "all"
    }
    print(f"  (the worst is {max(ratios, key=ratios.get)})")
    bench.report("a throw at turn 400, against one at turn 4", max(ratios.values()), most=1.2)
    _against_open_spiel(bench)
    _against_the_earlier_release(bench)


def _random_settings():
    variant, rules = _dice.choice(RULE_SETS)
    seats = _dice.randint(1, 4)
    settings = settings_of(variant, seats, first_seat=_dice.randrange(seats), **rules)
    settings["players"] = [f"Player {seat}.{_dice.randrange(1000)}" for seat in range(seats)]
    if "targets" in settings:
        settings["targets"] = _dice.sample(range(2, 13), seats)
    return settings


async def random_games(bench):
    """A million games of all kinds, while one early game is kept and copied from time to time."""
    kept, sizes = local.Game(**settings_of("runs", 4)), []
    for _ in range(10):
        for number in range(100_000):
            game = local.Game(**_random_settings()) if number % 10 else kept.copy()
            while game.next:
                game.roll(_dice.randint(1, 6), _dice.choice(game.guesses))
        sizes.append(psutil.Process().memory_info().rss / 1e6)
    print(f"  (megabytes: {', '.join(f'{size:.0f}' for size in sizes)})")
    what = "memory after a million random games, against after 200,000"
    bench.report(what, sizes[-1] / sizes[1], most=1.05)
