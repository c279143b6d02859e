"""`local.Game`, a throw at a time. OpenSpiel is compared if it is there: `--with open_spiel`."""

import random
import time
from statistics import median

from onedie import local
from tests.support.plays import RULE_SETS, settings_of

_dice = random.Random(5)


def _our_rate():
    """Throws a second in two-player games of Runs, with setting each game up."""
    throws, started = 0, time.perf_counter()
    for _ in range(2000):
        game = local.Game(variant="runs", players=["a", "b"])
        while game.next:
            game.roll(_dice.randint(1, 6))
            throws += 1
    return throws / (time.perf_counter() - started)


def _pig_rate(pig):
    """A throw is two actions there: the choice to roll, and the face."""
    throws, started = 0, time.perf_counter()
    for _ in range(2000):
        state = pig.new_initial_state()
        for _ in range(21):
            if not state.is_terminal():
                state.apply_action(0)
                state.apply_action(_dice.randint(1, 6) - 1)
                throws += 1
    return throws / (time.perf_counter() - started)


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
    try:
        import pyspiel
    except ImportError:
        print("throws against OpenSpiel's: not measured, since open_spiel is not installed")
        return
    pig = pyspiel.load_game("pig")
    rates = [(_our_rate(), _pig_rate(pig)) for _ in range(bench.rounds + 1)][1:]
    print(f"  ({median(ours for ours, _ in rates):,.0f} throws a second)")
    share = median(ours / theirs for ours, theirs in rates)
    bench.report("throws through local.Game, share of OpenSpiel's pig", share, least=0.15)
