"""What a variant is, and `step`, the one function that scores a throw.

The sheet, the checks, the odds and the server's die all fold `step`. So turn order, ties and who
gets the points are stated here and nowhere else.
"""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from onedie.rules.terms import Guess, HouseRules, ThrowKind

# The earlier numbers that can still bear on a score, or a variant's own summary of them.
Kept = tuple[int, ...]
Example = tuple[int | tuple[Guess, int], ...]


class Turn(NamedTuple):
    """What a variant is asked to score."""

    kept: Kept
    value: int
    guess: Guess | None
    seat: int

    @property
    def previous(self) -> int:
        """The number before, for a variant that keeps its numbers in the column's order."""
        return self.kept[-1]


class Score(NamedTuple):
    """What a variant says of a turn."""

    # The name of a sentence in the wording.
    reason: str
    points: int = 0
    # The values of the earlier numbers that earned the points.
    uses: tuple[int, ...] = ()
    # The seat that gets the points, if that may be another than the roller's.
    scorer: int | None = None


MISS = Score("miss")


class State(NamedTuple):
    """All that the throws so far mean for the next one."""

    # Who takes the next turn.
    seat: int
    kept: Kept = ()
    # The last number in the column, or None before the opening roll.
    previous: int | None = None
    # The guess that a tie left standing.
    standing_guess: Guess | None = None


class Step(NamedTuple):
    """One throw, scored."""

    kind: ThrowKind
    # Who threw. None for a shared opening roll.
    seat: int | None
    guess: Guess | None
    score: Score
    # Who gets the points. None if there are none.
    scorer: int | None
    after: State


class Variant:
    """One rule set, for a table of `seats` players. Subclasses override the hooks, never `step`.

    The hooks must depend on their arguments and these attributes alone, since steps are cached.
    """

    name: ClassVar[str]
    number: ClassVar[int]
    example: ClassVar[Example]
    example_targets: ClassVar[tuple[int, ...] | None] = None
    needs_guess: ClassVar[bool] = False
    needs_targets: ClassVar[bool] = False
    # Whether a scoring roll and the numbers that it used are crossed off the sheet.
    crosses_off: ClassVar[bool] = False
    # Whether the same states come up again and again, so that its steps are worth caching.
    has_few_states: ClassVar[bool] = True
    # Whether a turn scores the same for every seat, and pays only its roller. The odds then ask
    # about each state once, and not once for each seat.
    is_seat_independent: ClassVar[bool] = False
    own_house_rules: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self, house_rules: HouseRules, targets: tuple[int, ...] | None, seats: int
    ) -> None:
        self.house_rules = house_rules
        self.targets = targets or ()
        self.seats = seats

    def score(self, turn: Turn) -> Score:
        """Hook: what the turn earns. It is never asked about an opening roll or a tie."""
        raise NotImplementedError

    def keep(self, kept: Kept, value: int) -> Kept:
        """Hook: which numbers still matter once `value` has joined the column.

        Keep as few as possible, since each different answer is a state for the odds.
        """
        return (value,)

    def is_tie(self, previous: int, value: int) -> bool:
        """Hook: whether to throw again. A tie stays out of the column and uses up no roll."""
        return False

    def simplify(self, kept: Kept) -> Kept:
        """Optional hook: one stand-in for all the `kept` with the same prospects.

        Only the odds ask, to have fewer states, and only in a variant that has no ties.
        """
        return kept

    def step(self, state: State, value: int, guess: Guess | None) -> Step:
        """Score one throw. Gives its kind, its points and their reason, and the state after it.

        A guess that stands after a tie takes the place of `guess`. Nothing is refused here.
        """
        seat = state.seat
        if state.previous is None:
            after = State(seat, self.keep((), value), value)
            return Step("opening", self.opening_seat, None, Score("opening"), None, after)
        guess = state.standing_guess or guess
        if self.is_tie(state.previous, value):
            return Step(
                "tie", seat, guess, Score("tie"), None, state._replace(standing_guess=guess)
            )
        score = self.score(Turn(state.kept, value, guess, seat))
        scorer = seat if score.scorer is None else score.scorer
        after = State(self._seat_after(seat), self.keep(state.kept, value), value)
        return Step("turn", seat, guess, score, scorer if score.points else None, after)

    @property
    def opening_seat(self) -> int | None:
        """The seat of the opening roll, which has one only in a game that is played alone."""
        return 0 if self.seats == 1 else None

    def turn_order(self, seat: int) -> Iterator[int]:
        """Who takes each turn, without end, starting with `seat`."""
        while True:
            yield seat
            seat = self._seat_after(seat)

    def _seat_after(self, seat: int) -> int:
        return (seat + 1) % self.seats
