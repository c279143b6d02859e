"""The base class of the variants, and `step`, the server's one function that scores a throw.

The sheet, the validation, the odds and the server's die all use `step`, so none of them has its own
idea of turn order, ties or points. The phone has a copy in phone/static/game/rules.js.
"""

from collections.abc import Iterator
from typing import ClassVar

from msgspec import Struct

from onedie.rules.terms import Guess, HouseRules, ThrowKind

# What a variant remembers of the earlier numbers in order to score the later ones.
Kept = tuple[int, ...]
Example = tuple[int | tuple[Guess, int], ...]


# Each call of `step` makes these records, so they are msgspec's Structs, which are quick to make.
# They cannot be part of a cycle, so `gc=False` spares the garbage collector from visiting them.
class Turn(Struct, frozen=True, gc=False):
    """The input to `Variant.score`: one throw, and what came before it."""

    kept: Kept
    value: int
    guess: Guess | None
    seat: int

    @property
    def previous(self) -> int:
        """The previous number. Valid only if the variant keeps its numbers in the order thrown."""
        return self.kept[-1]


class Score(Struct, frozen=True, gc=False):
    """The result of `Variant.score`: the points for one turn, and why."""

    # The key of the explanation in wording/*/rules.toml, such as "hit".
    reason: str
    points: int = 0
    # The values of the earlier numbers that earned the points.
    uses: tuple[int, ...] = ()
    # The seat that gets the points. None means the player who rolled.
    scorer: int | None = None


MISS = Score("miss")


class State(Struct, frozen=True, gc=False):
    """Everything about the throws so far that is needed to score the next one."""

    # The seat that takes the next turn.
    seat: int
    kept: Kept = ()
    # The last number thrown, or None before the opening roll.
    previous: int | None = None
    # After a tie, the guess that the player must keep for the next throw.
    standing_guess: Guess | None = None

    def with_guess(self, guess: Guess | None) -> "State":
        """Return this state with `guess` standing, unless another guess stands already."""
        return State(self.seat, self.kept, self.previous, self.standing_guess or guess)


class Step(Struct, frozen=True, gc=False):
    """One throw, scored."""

    kind: ThrowKind
    # The seat that threw. None for the opening roll of a game with several players.
    seat: int | None
    guess: Guess | None
    score: Score
    # The seat that gets the points, or None if the throw scored nothing.
    scorer: int | None
    after: State


class Variant:
    """The rules of one game, for `seats` players.

    A subclass overrides the hooks `score`, `keep`, `is_tie` and `simplify`, but never `step`.

    Steps are cached, so a hook may depend only on its arguments, `targets`, `seats` and
    `house_rules`. It must not read `rolls_per_player` or `first_seat`, since games that differ in
    those share one instance.
    """

    name: ClassVar[str]
    number: ClassVar[int]
    example: ClassVar[Example]
    example_targets: ClassVar[tuple[int, ...] | None] = None
    needs_guess: ClassVar[bool] = False
    needs_targets: ClassVar[bool] = False
    # Whether a scoring roll and the numbers that it used are crossed off the sheet.
    crosses_off: ClassVar[bool] = False
    # Whether the same states recur often, so that the variant's steps are worth caching.
    has_few_states: ClassVar[bool] = True
    # A variant may set this if a turn scores the same for every seat, and only the roller gets
    # points. It speeds up the odds, which then score each state once instead of once for each seat.
    is_seat_independent: ClassVar[bool] = False
    own_house_rules: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self, house_rules: HouseRules, targets: tuple[int, ...] | None, seats: int
    ) -> None:
        self.house_rules = house_rules
        self.targets = targets or ()
        self.seats = seats

    def score(self, turn: Turn) -> Score:
        """Hook: return the score for one turn. It is never called for an opening roll or a tie."""
        raise NotImplementedError

    def keep(self, kept: Kept, value: int) -> Kept:
        """Hook: return the numbers to remember after `value` has been thrown.

        Keep as few as possible, since the odds treat each different result as a separate state.
        """
        return (value,)

    def is_tie(self, previous: int, value: int) -> bool:
        """Return whether the throw is a tie, which does not count and is thrown again.

        A variant may override this.
        """
        return False

    def simplify(self, kept: Kept) -> Kept:
        """Return a canonical form of `kept`, so that states that will score alike are equal.

        A variant without ties may override this. Only the odds call it, to have fewer states.
        """
        return kept

    def step(self, state: State, value: int, guess: Guess | None) -> Step:
        """Score one throw, and return its Step, which includes the state after it.

        After a tie, the tie's guess is used and `guess` is ignored. This validates nothing.
        """
        seat = state.seat
        if state.previous is None:
            after = State(seat, self.keep((), value), value)
            return Step("opening", self.opening_seat, None, Score("opening"), None, after)
        guess = state.standing_guess or guess
        if self.is_tie(state.previous, value):
            return Step("tie", seat, guess, Score("tie"), None, state.with_guess(guess))
        score = self.score(Turn(state.kept, value, guess, seat))
        scorer = seat if score.scorer is None else score.scorer
        after = State(self._seat_after(seat), self.keep(state.kept, value), value)
        return Step("turn", seat, guess, score, scorer if score.points else None, after)

    @property
    def opening_seat(self) -> int | None:
        """The seat that the opening roll belongs to: 0 in a game played alone, and else None."""
        return 0 if self.seats == 1 else None

    def turn_order(self, seat: int) -> Iterator[int]:
        """Yield the seats in turn order for ever, starting with `seat`."""
        while True:
            yield seat
            seat = self._seat_after(seat)

    def _seat_after(self, seat: int) -> int:
        return (seat + 1) % self.seats
