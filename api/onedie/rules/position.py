"""Position: a Play that is known to be legal. Turn order and scoring start from here."""

from collections.abc import Callable
from typing import Any, NamedTuple

from onedie.rules.sheet import Next, Player, Row, Sheet
from onedie.rules.terms import Guess, HouseRules, Kind, Source
from onedie.rules.variants import VARIANTS, Kept, Score, Variant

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

    def sheet(self, explain: Explain | None = None) -> Sheet:
        """Score every throw. Without `explain`, the explanations are left empty."""
        setup = self.setup
        rules, names = setup.rules, setup.players
        scores = [0] * len(names)
        rolls_left = [setup.house_rules.rolls_per_player] * len(names)
        rows = []
        kept: Kept = ()
        previous = None
        place = 0
        for index, (throw, kind) in enumerate(zip(self.throws, self.kinds, strict=True)):
            value, guess, source, _ = throw
            seat = setup.seat_at(place)
            scorer = total = None
            uses = []
            if kind == "turn":
                assert seat is not None
                score = rules.score(kept, value, guess)
                if score.scorer is not None:
                    score = rules.award(score, seat)
                if score.points:
                    scorer = seat if score.scorer is None else score.scorer
                    total = scores[scorer] = scores[scorer] + score.points
                    uses = sorted([used.index for used in score.uses])  # type: ignore[attr-defined]
            else:
                score = _TIE if kind == "tie" else _OPENING
            name = None if score.scorer is None else names[score.scorer]
            why = explain(setup.variant, score, value, previous, name) if explain else ""
            rows.append(
                Row(index, kind, value, seat, guess, score.points, scorer, total, uses, source, why)
            )
            if kind != "tie":
                number = _Number(value)
                number.index = index
                kept, previous, place = rules.keep(kept, number), value, place + 1
                if seat is not None:
                    rolls_left[seat] -= 1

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
        setup, rules = self.setup, self.setup.house_rules
        return {
            "variant": setup.variant,
            "players": list(setup.players),
            "targets": list(setup.targets) if setup.targets else None,
            "house_rules": {name: getattr(rules, name) for name in rules.__slots__},
            "rolls": [{"value": throw.value, "guess": throw.guess} for throw in self.throws],
            "standing_guess": self.announced,
        }
