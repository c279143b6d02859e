"""A Position is a game's set-up and its throws so far. This module scores one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from onedie.rules.graph import next_throw, node_of, rules_of
from onedie.rules.sheet import Next, Player, Row, Sheet
from onedie.rules.terms import (
    FACES,
    Guess,
    HouseRules,
    Source,
    Status,
    ThrowKind,
)
from onedie.rules.variant import Score, State, Step, Variant
from onedie.rules.variants import VARIANTS

# A function that explains a score in words. Its arguments are the variant's name, the Score, the
# value thrown, the previous number, and in Target Sum the name of the target's owner.
Explain = Callable[[str, Score, int, int | None, str | None], str]


class Throw(NamedTuple):
    """One throw of the die, as it is stored."""

    value: int
    # The guess for this throw, if the variant has guesses. A throw after a tie has the tie's guess.
    guess: Guess | None = None
    source: Source = "client"
    # Whose key logged the throw: a seat number, "host" or "app". None if the game is not stored.
    author: int | str | None = None


class Setup(NamedTuple):
    """The settings that scoring depends on: the variant, players, targets and house rules."""

    variant: str
    players: tuple[str, ...]
    targets: tuple[int, ...] | None
    house_rules: HouseRules

    @property
    def rules(self) -> Variant:
        """The Variant that scores this set-up. Set-ups that score alike share one instance."""
        return rules_of(self.variant, self.house_rules, self.targets, len(self.players))

    @property
    def column_length(self) -> int:
        """How many throws a finished game has, counting the opening roll but no ties."""
        rolls = len(self.players) * self.house_rules.rolls_per_player
        return rolls + (self.rules.opening_seat is None)

    @property
    def start(self) -> State:
        return State(self.house_rules.first_seat)

    def walk(self, throws: Iterable[Throw]) -> Iterator[Step]:
        """Score the throws in order, and yield a Step for each. Stops when the game is finished."""
        node = node_of(self.rules, self.start)
        numbers_left = self.column_length
        for throw in throws:
            value, guess = throw.value, throw.guess
            move = node.moves.get((value, guess)) or node.new_move(value, guess)
            yield move.step
            node = move.node
            if move.step.kind != "tie":
                numbers_left -= 1
                if not numbers_left:
                    return


@dataclass(frozen=True)
class Position:
    """A game at one moment. Use `position_from_play` to build one from unchecked input."""

    setup: Setup
    throws: tuple[Throw, ...] = ()
    # A guess that was announced for the throw to come.
    announced: Guess | None = None
    # True if the game was ended early. It then has no next throw and no winners.
    is_ended: bool = False

    @cached_property
    def steps(self) -> list[Step]:
        """The scored Step for each throw. Throws after the finish have none."""
        return list(self.setup.walk(self.throws))

    @property
    def state(self) -> State:
        return self.steps[-1].after if self.steps else self.setup.start

    @property
    def kinds(self) -> list[ThrowKind]:
        return [step.kind for step in self.steps]

    @cached_property
    def numbers_left(self) -> int:
        """How many more throws the game needs in order to finish, not counting ties."""
        return self.setup.column_length - len(self.steps) + self.kinds.count("tie")

    @property
    def status(self) -> Status:
        if self.is_ended:
            return "ended"
        return "in_progress" if self.numbers_left else "finished"

    @property
    def next(self) -> Next | None:
        """The throw that comes next, or None if the game is finished or ended."""
        if self.is_ended or not self.numbers_left:
            return None
        return next_throw(self.setup.rules, self.state.with_guess(self.announced))

    @cached_property
    def players(self) -> list[Player]:
        """Each seat's score and rolls left."""
        setup = self.setup
        targets = setup.targets or (None,) * len(setup.players)
        rolls = setup.house_rules.rolls_per_player
        players = [
            Player(seat, name, targets[seat], score=0, rolls_left=rolls)
            for seat, name in enumerate(setup.players)
        ]
        for step in self.steps:
            if step.scorer is not None:
                players[step.scorer].score += step.score.points
            if step.seat is not None and step.kind != "tie":
                players[step.seat].rolls_left -= 1
        return players

    @property
    def winners(self) -> list[int]:
        """The seats with the top score. It is empty until the game is finished."""
        if self.numbers_left:
            return []
        scores = [player.score for player in self.players]
        return [seat for seat, score in enumerate(scores) if score == max(scores)]

    def sheet(self, explain: Explain | None = None, *, from_row: int = 0) -> Sheet:
        """Return the score sheet, leaving out the rows before `from_row`.

        Without `explain`, the explanations are empty.
        """
        return Sheet(
            variant=self.setup.variant,
            status=self.status,
            house_rules=self.setup.house_rules,
            players=self.players,
            rolls=self._rows(explain, from_row) if from_row < len(self.throws) else [],
            next=self.next,
            winners=self.winners,
        )

    def without_cache(self) -> "Position":
        """Return an equal Position that shares no cached results with this one.

        A Position keeps its scoring in memory for as long as it lives. When listing many games, use
        a short-lived copy, so that this memory is freed after each game.
        """
        return replace(self)

    def as_play(self) -> dict[str, Any]:
        """Return this position as a JSON-ready dict that validates as a Play."""
        setup = self.setup
        return {
            "variant": setup.variant,
            "players": list(setup.players),
            "targets": list(setup.targets) if setup.targets else None,
            "house_rules": setup.house_rules.as_dict(),
            "rolls": [{"value": throw.value, "guess": throw.guess} for throw in self.throws],
            "standing_guess": self.announced,
        }

    def _rows(self, explain: Explain | None, first: int) -> list[Row]:
        setup = self.setup
        crosses_off = VARIANTS[self.setup.variant].crosses_off
        totals = [0] * len(setup.players)
        # For each face, the indexes of the throws that had it, except ties and crossed-off throws.
        showing: dict[int, list[int]] = {face: [] for face in FACES}
        rows = []
        previous = None
        for index, (throw, step) in enumerate(zip(self.throws, self.steps, strict=True)):
            score = step.score
            total = None
            uses = []
            if step.scorer is not None:
                total = totals[step.scorer] = totals[step.scorer] + score.points
                uses = _latest_showing(score.uses, showing)
            if index >= first:
                name = None if score.scorer is None else setup.players[score.scorer]
                why = explain(setup.variant, score, throw.value, previous, name) if explain else ""
                rows.append(
                    Row(
                        index=index,
                        kind=step.kind,
                        value=throw.value,
                        seat=step.seat,
                        guess=step.guess,
                        points=score.points,
                        scorer=step.scorer,
                        total=total,
                        uses=uses,
                        source=throw.source,
                        explanation=why,
                    )
                )
            if crosses_off and score.points:
                for face in score.uses:
                    showing[face].pop()
            elif step.kind != "tie":
                showing[throw.value].append(index)
            previous = step.after.previous
        return rows


def _latest_showing(faces: tuple[int, ...], showing: dict[int, list[int]]) -> list[int]:
    """Return the indexes of the latest throws that have these faces, in rising order.

    A face that is listed twice gets its two latest throws. `showing` maps each face to the indexes
    of the throws that had it.

    >>> _latest_showing((4, 2), {2: [0, 3], 4: [1]})
    [1, 3]
    """
    indexes = []
    for face in set(faces):
        indexes += showing[face][-faces.count(face) :]
    return sorted(indexes)
