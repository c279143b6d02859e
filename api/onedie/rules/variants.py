"""The ten rule sets. `Variant` explains the hooks that they override."""

from typing import TYPE_CHECKING, ClassVar, Literal

from onedie.rules.variant import MISS, Example, Kept, Score, Turn, Variant

# For Cross off. Maps each face to (pair, sign). The pairs are 1 and 6, 2 and 5, and 3 and 4. The
# sign is 1 for the lower face of the pair, and -1 for the higher.
_PAIRS = {1: (0, 1), 6: (0, -1), 2: (1, 1), 5: (1, -1), 3: (2, 1), 4: (2, -1)}


class PairVariant(Variant):
    """A variant that gives one point when `pairs(previous number, this number)` is true."""

    def pairs(self, previous: int, value: int) -> bool:
        raise NotImplementedError

    def score(self, turn: Turn) -> Score:
        return Score("hit", 1, (turn.previous,)) if self.pairs(turn.previous, turn.value) else MISS


class Match(PairVariant):
    name = "match"
    number = 1
    example = (2, 4, 4, 1)

    def pairs(self, previous: int, value: int) -> bool:
        return value == previous


class NoMatch(PairVariant):
    name = "no_match"
    number = 2
    example = (4, 2, 2, 5)

    def pairs(self, previous: int, value: int) -> bool:
        return value != previous


class MatchAny(Variant):
    name = "match_any"
    number = 3
    example = (4, 2, 4, 4)
    own_house_rules = ("match",)

    def score(self, turn: Turn) -> Score:
        if self.house_rules.match == "all":
            return (
                Score("all", 1, turn.kept) if set(turn.kept) == {turn.value} else Score("not_all")
            )
        return Score("hit", 1, (turn.value,)) if turn.value in turn.kept else MISS

    def keep(self, kept: Kept, value: int) -> Kept:
        if self.house_rules.match == "all":
            # Once two kept numbers differ, no roll can match them all, so stop adding to them.
            return kept if len(set(kept)) > 1 else (*kept, value)
        return tuple(sorted({*kept, value}))

    def simplify(self, kept: Kept) -> Kept:
        # The chances of future scores depend only on how many different numbers have been thrown.
        return tuple(range(1, len(set(kept)) + 1))


class WithinOne(PairVariant):
    name = "within_one"
    number = 4
    example = (4, 5, 1, 1)

    def pairs(self, previous: int, value: int) -> bool:
        return abs(value - previous) <= 1


class HigherLower(Variant):
    name = "higher_lower"
    number = 5
    example: ClassVar[Example] = (2, ("higher", 5), ("lower", 6))
    needs_guess = True

    def is_tie(self, previous: int, value: int) -> bool:
        return value == previous

    def score(self, turn: Turn) -> Score:
        outcome = "higher" if turn.value > turn.previous else "lower"
        if turn.guess != outcome:
            return Score(f"not_{turn.guess}")
        return Score(outcome, 1, (turn.previous,))


class LongShot(HigherLower):
    name = "long_shot"
    number = 6
    example = (4, ("higher", 6), ("lower", 3))

    def score(self, turn: Turn) -> Score:
        score = super().score(turn)
        is_against_the_odds = turn.previous in ((4, 5) if turn.guess == "higher" else (2, 3))
        if score.points and is_against_the_odds:
            return Score(f"bold_{turn.guess}", 2, score.uses)
        return score


class Sevens(PairVariant):
    name = "sevens"
    number = 7
    example = (3, 4, 3, 5)

    def pairs(self, previous: int, value: int) -> bool:
        return previous + value == 7


class CrossOff(Variant):
    name = "cross_off"
    number = 8
    example = (3, 1, 4, 3, 6)
    crosses_off = True
    has_few_states = False
    is_seat_independent = True

    # `kept` holds three balances: ones minus sixes, twos minus fives, and threes minus fours. A
    # first balance of 2, say, means that two ones are not crossed off, so a 6 would score.
    def score(self, turn: Turn) -> Score:
        pair, sign = _PAIRS[turn.value]
        return Score("hit", 1, (7 - turn.value,)) if turn.kept[pair] * sign < 0 else MISS

    def keep(self, kept: Kept, value: int) -> Kept:
        pair, sign = _PAIRS[value]
        waiting = list(kept or (0, 0, 0))
        waiting[pair] += sign
        return tuple(waiting)

    def simplify(self, kept: Kept) -> Kept:
        # `kept` has a balance for each pair that makes 7, such as ones minus sixes. Neither the
        # order of the three nor their signs affect the odds.
        return tuple(sorted(map(abs, kept)))


class TargetSum(Variant):
    name = "target_sum"
    number = 9
    example = (5, 3, 5, 1)
    example_targets = (8,)
    needs_targets = True
    own_house_rules = ("target_scoring",)

    def score(self, turn: Turn) -> Score:
        total = turn.previous + turn.value
        if total not in self.targets:
            return MISS
        owner = self.targets.index(total)
        if self.house_rules.target_scoring == "own_roll" and owner != turn.seat:
            return Score("not_own")
        return Score("hit", 1, (turn.previous,), scorer=owner)


class Runs(Variant):
    name = "runs"
    number = 10
    example = (2, 3, 1, 4)
    is_seat_independent = True

    def score(self, turn: Turn) -> Score:
        numbers = (*turn.kept, turn.value)
        for length in range(len(numbers), 2, -1):
            last = numbers[-length:]
            if sorted(last) == list(range(min(last), min(last) + length)):
                return Score("hit", length, last[:-1])
        return MISS

    def keep(self, kept: Kept, value: int) -> Kept:
        # Keep only the numbers that can still be part of a run. A run has at most six numbers, and
        # no number twice.
        since_repeat = kept[kept.index(value) + 1 :] if value in kept else kept
        return (*since_repeat, value)[-5:]

    def simplify(self, kept: Kept) -> Kept:
        # Replacing each number n by 7 - n keeps every run a run, so the two states score alike.
        return min(kept, tuple(7 - number for number in kept))


VARIANTS: dict[str, type[Variant]] = {
    variant.name: variant
    for variant in (
        Match,
        NoMatch,
        MatchAny,
        WithinOne,
        HigherLower,
        LongShot,
        Sevens,
        CrossOff,
        TargetSum,
        Runs,
    )
}

if TYPE_CHECKING:
    VariantName = str
else:
    VariantName = Literal[tuple(VARIANTS)]
