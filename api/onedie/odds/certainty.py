"""Finds the players whose result is certain, whatever is thrown and guessed from now on.

The odds cannot say this. They may be simulated, and they assume that players guess well.
"""

from functools import reduce
from itertools import permutations

from onedie.odds.next_roll import open_guesses
from onedie.rules import Position
from onedie.rules.terms import FACES
from onedie.rules.variant import State, Step

# A game with more ways to go on than this is taken to be open.
_MAX_STEPS = 3000

# `leads[a, b]` is the least lead that seat a can have over seat b. It is negative if a can trail.
_Leads = dict[tuple[int, int], int]


def certain_results(position: Position) -> list[bool | None]:
    """Return for each seat True if it must win, False if it cannot, and None if that is open.

    A shared win counts as a win. The game must be in progress.
    """
    seats = range(len(position.players))
    results: list[bool | None] = [None for _ in seats]
    if leads := _least_final_leads(position):
        for seat in seats:
            others = [other for other in seats if other != seat]
            if all(leads[seat, other] >= 0 for other in others):
                results[seat] = True
            elif any(leads[other, seat] > 0 for other in others):
                results[seat] = False
    return results


def _least_final_leads(position: Position) -> _Leads | None:
    """Play out every way to finish the game. Returns None if there are too many."""
    rules = position.setup.rules
    pairs = permutations(position.players, 2)
    reached = {position.state: {(a.seat, b.seat): a.score - b.score for a, b in pairs}}
    count = 0
    for _ in range(position.numbers_left):
        after: dict[State, _Leads] = {}
        for state, leads in reached.items():
            guesses = open_guesses(rules, state.standing_guess)
            steps = [rules.step(state, face, guess) for guess in guesses for face in FACES]
            # Ties are left out, since the same player just throws again.
            for step in (each for each in steps if each.kind != "tie"):
                now = _leads_after(leads, step)
                after[step.after] = _least_of(now, after.get(step.after, now))
                count += 1
            if count > _MAX_STEPS:
                return None
        reached = after
    return reduce(_least_of, reached.values())


def _leads_after(leads: _Leads, step: Step) -> _Leads:
    points = {step.scorer: step.score.points}
    return {(a, b): lead + points.get(a, 0) - points.get(b, 0) for (a, b), lead in leads.items()}


def _least_of(some: _Leads, others: _Leads) -> _Leads:
    return {pair: min(lead, others[pair]) for pair, lead in some.items()}
