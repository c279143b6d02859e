"""Position: a Play that is known to be legal. Turn order and scoring start from here."""

from collections.abc import Callable
from functools import cache
from itertools import cycle
from operator import attrgetter
from typing import Any, NamedTuple

from onedie.rules.sheet import Next, Player, Row, Sheet
from onedie.rules.terms import Guess, HouseRules, Kind, Source
from onedie.rules.variants import MISS, VARIANTS, Kept, Score, Variant

# (variant, score, value, previous number, scorer's name) -> a sentence
Explain = Callable[[str, Score, int, int | None, str | None], str]

_OPENING = Score("opening")
_TIE = Score("tie")


class Throw(NamedTuple):
    value: int
    # Filled in on every throw of a turn, also where the caller left it out after a tie.
    guess: Guess | None = None
    source: Source = "client"
    # In a stored game, the seat, "host" or "app" whose key made it.
    author: int | str | None = None


class Setup(NamedTuple):
    variant: str
    players: tuple[str, ...]
    targets: tuple[int, ...] | None
    house_rules: HouseRules

    @property
    def rules(self) -> Variant:
        return VARIANTS[self.variant](self.house_rules, self.targets)

    @property
    def column_length(self) -> int:
        """Alone, the opening roll is one of the player's own. Otherwise it is nobody's."""
        seats = len(self.players)
        return seats * self.house_rules.rolls_per_player + (seats > 1)

    def seat_at(self, place: int) -> int | None:
        """Who rolls the number at this place in the column."""
        seats = len(self.players)
        if place == 0 and seats > 1:
            return None
        return (self.house_rules.first_seat + place - 1) % seats


class _Number(int):
    """A number in the column that remembers which throw it was."""

    index: int


_index_of = attrgetter("index")


@cache
def _number(value: int, index: int) -> _Number:
    number = _Number(value)
    number.index = index
    return number


class Position(NamedTuple):
    setup: Setup
    throws: tuple[Throw, ...] = ()
    announced: Guess | None = None

    @property
    def kinds(self) -> list[Kind]:
        rules, throws = self.setup.rules, self.throws
        kinds: list[Kind] = ["turn"] * len(throws)
        if throws:
            kinds[0] = "opening"
        if rules.needs_guess:
            for index in range(1, len(throws)):
                if rules.is_tie(throws[index - 1].value, throws[index].value):
                    kinds[index] = "tie"
        return kinds

    @property
    def column(self) -> list[int]:
        return [t.value for t, kind in zip(self.throws, self.kinds, strict=True) if kind != "tie"]

    @property
    def kept(self) -> Kept:
        rules = self.setup.rules
        kept: Kept = ()
        for value in self.column:
            kept = rules.keep(kept, value)
        return kept

    @property
    def next(self) -> Next | None:
        setup, kinds = self.setup, self.kinds
        place = len(kinds) - kinds.count("tie")
        if place == 0:
            return Next("opening", setup.seat_at(0), None, False, None)
        if place >= setup.column_length:
            return None
        last = self.throws[-1]
        standing = last.guess if kinds[-1] == "tie" else self.announced
        needs_guess = VARIANTS[setup.variant].needs_guess and standing is None
        return Next("turn", setup.seat_at(place), last.value, needs_guess, standing)

    def sheet(self, explain: Explain | None = None, *, from_row: int = 0) -> Sheet:
        """Score every throw. Without `explain`, the explanations are left empty.

        A caller that wants only the last rows saves the making of those before `from_row`.
        """
        setup = self.setup
        variant, rules, names = setup.variant, setup.rules, setup.players
        score_of, keep = rules.score, rules.keep
        scores = [0] * len(names)
        rolls_left = [setup.house_rules.rolls_per_player] * len(names)
        turns = cycle([setup.seat_at(place + 1) for place in range(len(names))])
        seat = setup.seat_at(0)
        rows = []
        kept: Kept = ()
        previous = None
        kinds = self.kinds
        for index, (value, guess, source, _) in enumerate(self.throws):
            kind = kinds[index]
            scorer = total = name = None
            if kind == "turn":
                score = score_of(kept, value, guess)
                if score is not MISS and seat is not None:
                    if score.scorer is not None:
                        name, score = names[score.scorer], rules.award(score, seat)
                    if score.points:
                        scorer = seat if score.scorer is None else score.scorer
                        total = scores[scorer] = scores[scorer] + score.points
            else:
                score = _TIE if kind == "tie" else _OPENING
            if index >= from_row:
                uses = sorted(map(_index_of, score.uses)) if total else []
                why = explain(variant, score, value, previous, name) if explain else ""
                points = score.points
                rows.append(
                    Row(index, kind, value, seat, guess, points, scorer, total, uses, source, why)
                )
            if kind != "tie":
                if seat is not None:
                    rolls_left[seat] -= 1
                kept, previous, seat = keep(kept, _number(value, index)), value, next(turns)

        upcoming = self.next
        targets = setup.targets or (None,) * len(names)
        return Sheet(
            variant=setup.variant,
            status="in_progress" if upcoming else "finished",
            house_rules=setup.house_rules,
            players=list(map(Player, range(len(names)), names, targets, scores, rolls_left)),
            rolls=rows,
            next=upcoming,
            winners=[] if upcoming else [s for s, n in enumerate(scores) if n == max(scores)],
        )

    def as_play(self) -> dict[str, Any]:
        """The Play that gives this position, as JSON."""
        setup = self.setup
        return {
            "variant": setup.variant,
            "players": list(setup.players),
            "targets": list(setup.targets) if setup.targets else None,
            "house_rules": setup.house_rules.as_dict(),
            "rolls": [{"value": throw.value, "guess": throw.guess} for throw in self.throws],
            "standing_guess": self.announced,
        }
