"""The ten rule sets. `Variant` explains the hooks that they override."""

from typing import TYPE_CHECKING, ClassVar, Literal

from onedie.rules.variant import MISS, Example, Kept, Score, Turn, Variant


class PairVariant(Variant):
    """One point if the number and the one before it make the right pair."""

    def pairs(self, previous: int, value: int) -> bool:
        raise NotImplementedError

    def score(self, turn: Turn) -> Score:
        return Score("hit", 1, (turn.previous,)) if self.pairs(turn.previous, turn.value) else MISS


class Match(PairVariant):
    name, number, example = "match", 1, (2, 4, 4, 1)

    def pairs(self, previous: int, value: int) -> bool:
        return value == previous


class NoMatch(PairVariant):
    name, number, example = "no_match", 2, (4, 2, 2, 5)

    def pairs(self, previous: int, value: int) -> bool:
        return value != previous


class MatchAny(Variant):
    name, number, example = "match_any", 3, (4, 2, 4, 4)
    own_house_rules = ("match",)

    def score(self, turn: Turn) -> Score:
        if self.house_rules.match == "all":
            return (
                Score("all", 1, turn.kept) if set(turn.kept) == {turn.value} else Score("not_all")
            )
        return Score("hit", 1, (turn.value,)) if turn.value in turn.kept else MISS

    def keep(self, kept: Kept, value: int) -> Kept:
        if self.house_rules.match == "all":
            # Once two numbers differ, nothing can equal them all.
            return kept if len(set(kept)) > 1 else (*kept, value)
        return tuple(sorted({*kept, value}))

    def simplify(self, kept: Kept) -> Kept:
        # Only the count of different numbers bears on what is to come.
        return tuple(range(1, len(set(kept)) + 1))


class WithinOne(PairVariant):
    name, number, example = "within_one", 4, (4, 5, 1, 1)

    def pairs(self, previous: int, value: int) -> bool:
        return abs(value - previous) <= 1


class HigherLower(Variant):
    name, number = "higher_lower", 5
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
    name, number, example = "long_shot", 6, (4, ("higher", 6), ("lower", 3))

    def score(self, turn: Turn) -> Score:
        score = super().score(turn)
        is_against_the_odds = turn.previous in ((4, 5) if turn.guess == "higher" else (2, 3))
        if score.points and is_against_the_odds:
            return Score(f"bold_{turn.guess}", 2, score.uses)
        return score


class Sevens(PairVariant):
    name, number, example = "sevens", 7, (3, 4, 3, 5)

    def pairs(self, previous: int, value: int) -> bool:
        return previous + value == 7


class CrossOff(Variant):
    name, number, example = "cross_off", 8, (3, 1, 4, 3, 6)
    crosses_off = True

    def score(self, turn: Turn) -> Score:
        partner = 7 - turn.value
        return Score("hit", 1, (partner,)) if partner in turn.kept else MISS

    def keep(self, kept: Kept, value: int) -> Kept:
        free = list(kept)
        if 7 - value in free:
            free.remove(7 - value)
        else:
            free.append(value)
        return tuple(sorted(free))

    def simplify(self, kept: Kept) -> Kept:
        # The three ways to make 7 are alike, so only the sizes of their waiting piles matter.
        small, middle, large = sorted(kept.count(low) + kept.count(7 - low) for low in (1, 2, 3))
        return (1,) * large + (2,) * middle + (3,) * small


class TargetSum(Variant):
    name, number, example = "target_sum", 9, (5, 3, 5, 1)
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
    name, number, example = "runs", 10, (2, 3, 1, 4)

    def score(self, turn: Turn) -> Score:
        numbers = (*turn.kept, turn.value)
        for length in range(len(numbers), 2, -1):
            last = numbers[-length:]
            if sorted(last) == list(range(min(last), min(last) + length)):
                return Score("hit", length, last[:-1])
        return MISS

    def keep(self, kept: Kept, value: int) -> Kept:
        # No run reaches back past a repeated number, or further than five.
        since_repeat = kept[kept.index(value) + 1 :] if value in kept else kept
        return (*since_repeat, value)[-5:]

    def simplify(self, kept: Kept) -> Kept:
        # A run turned upside down is still a run.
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
