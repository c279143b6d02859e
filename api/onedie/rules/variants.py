"""The ten rule sets.

A variant says what a number scores against the earlier numbers that still matter, and which of
them still matter afterwards. That keeps scoring linear and gives the odds a state to enumerate.
"""

from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from onedie.rules.terms import Guess, HouseRules

Kept = tuple[int, ...]
Example = tuple[int | tuple[Guess, int], ...]


class Score(NamedTuple):
    # Names a sentence in the wording.
    reason: str
    points: int = 0
    # Items of `kept` themselves, not equal numbers: each remembers its place in the column.
    uses: Kept = ()
    # Only where the points may go to someone other than the roller.
    scorer: int | None = None


class Variant:
    name: ClassVar[str]
    number: ClassVar[int]
    example: ClassVar[Example]
    example_targets: ClassVar[tuple[int, ...] | None] = None
    needs_guess: ClassVar[bool] = False
    needs_targets: ClassVar[bool] = False
    crosses_off: ClassVar[bool] = False
    own_house_rules: ClassVar[tuple[str, ...]] = ()

    def __init__(self, house_rules: HouseRules, targets: tuple[int, ...] | None) -> None:
        self.house_rules = house_rules
        self.targets = targets or ()

    def score(self, kept: Kept, value: int, guess: Guess | None) -> Score:
        raise NotImplementedError

    def keep(self, kept: Kept, value: int) -> Kept:
        return (value,)

    def is_tie(self, previous: int | None, value: int) -> bool:
        """A tie is thrown again. It stays out of the column and uses up no roll."""
        return self.needs_guess and value == previous

    def award(self, score: Score, seat: int) -> Score:
        """What becomes of a score that names its scorer, when `seat` rolled it."""
        return score

    def payout(self, score: Score, seat: int) -> dict[int, int]:
        """The points by seat, when `seat` rolled this score."""
        if score.scorer is not None:
            score = self.award(score, seat)
        return {seat if score.scorer is None else score.scorer: score.points}

    def simplify(self, kept: Kept) -> Kept:
        """One stand-in for all the columns with the same prospects. It only speeds up the odds."""
        return kept


class PairVariant(Variant):
    """One point if the number and the one before it make the right pair."""

    def pairs(self, previous: int, value: int) -> bool:
        raise NotImplementedError

    def score(self, kept: Kept, value: int, guess: Guess | None) -> Score:
        return Score("hit", 1, kept) if self.pairs(kept[0], value) else MISS


MISS = Score("miss")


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

    def score(self, kept: Kept, value: int, guess: Guess | None) -> Score:
        if self.house_rules.match == "all":
            return Score("all", 1, kept) if kept[0] == kept[-1] == value else Score("not_all")
        return Score("hit", 1, (kept[kept.index(value)],)) if value in kept else MISS

    def keep(self, kept: Kept, value: int) -> Kept:
        if self.house_rules.match == "any":
            return (*(number for number in kept if number != value), value)
        # Once two numbers differ, nothing can equal them all.
        return kept if kept and kept[0] != kept[-1] else (*kept, value)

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

    def score(self, kept: Kept, value: int, guess: Guess | None) -> Score:
        outcome = "higher" if value > kept[0] else "lower"
        return Score(outcome, 1, kept) if guess == outcome else Score(f"not_{guess}")


class LongShot(HigherLower):
    name, number, example = "long_shot", 6, (4, ("higher", 6), ("lower", 3))

    def score(self, kept: Kept, value: int, guess: Guess | None) -> Score:
        score = super().score(kept, value, guess)
        if score.points and kept[0] in ((4, 5) if guess == "higher" else (2, 3)):
            return Score(f"bold_{guess}", 2, kept)
        return score


class Sevens(PairVariant):
    name, number, example = "sevens", 7, (3, 4, 3, 5)

    def pairs(self, previous: int, value: int) -> bool:
        return previous + value == 7


class CrossOff(Variant):
    name, number, example = "cross_off", 8, (3, 1, 4, 3, 6)
    crosses_off = True

    # `kept` has the newest number first, so the partner found is the most recent.
    def score(self, kept: Kept, value: int, guess: Guess | None) -> Score:
        return Score("hit", 1, (kept[kept.index(7 - value)],)) if 7 - value in kept else MISS

    def keep(self, kept: Kept, value: int) -> Kept:
        if 7 - value not in kept:
            return (value, *kept)
        partner = kept.index(7 - value)
        return kept[:partner] + kept[partner + 1 :]

    def simplify(self, kept: Kept) -> Kept:
        # The three ways to make 7 are alike, so only the sizes of their waiting piles matter.
        count = bytes(kept).count
        small, middle, large = sorted(
            (count(1) + count(6), count(2) + count(5), count(3) + count(4))
        )
        return (3,) * small + (2,) * middle + (1,) * large


class TargetSum(Variant):
    name, number, example = "target_sum", 9, (5, 3, 5, 1)
    example_targets = (8,)
    needs_targets = True
    own_house_rules = ("target_scoring",)

    def score(self, kept: Kept, value: int, guess: Guess | None) -> Score:
        total = kept[0] + value
        return Score("hit", 1, kept, self.targets.index(total)) if total in self.targets else MISS

    def award(self, score: Score, seat: int) -> Score:
        if self.house_rules.target_scoring == "own_roll" and score.scorer != seat:
            return Score("not_own")
        return score


class Runs(Variant):
    name, number, example = "runs", 10, (2, 3, 1, 4)

    def score(self, kept: Kept, value: int, guess: Guess | None) -> Score:
        longest = MISS
        low = high = value
        for count, number in enumerate(reversed(kept), 1):
            if number == value:
                break
            if number < low:
                low = number
            elif number > high:
                high = number
            if high - low == count > 1:
                longest = Score("hit", count + 1, kept[-count:])
        return longest

    def keep(self, kept: Kept, value: int) -> Kept:
        # No run reaches back past a repeated number.
        start = kept.index(value) + 1 if value in kept else -4
        return kept[start:] + (value,)  # noqa: RUF005 (twice as fast as unpacking)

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
