"""A game that is played one throw at a time, for bots and simulations."""

from collections.abc import Iterable
from typing import Never

from onedie import errors
from onedie.local._arguments import (
    HouseRulesArgument,
    InputError,
    RollArgument,
    as_input_error,
    as_json,
    position_from_keywords,
    position_of,
)
from onedie.local._extras import require_extra
from onedie.local._starts import start_from_settings, start_of
from onedie.odds import Odds, odds_of
from onedie.rules import Position, Sheet, Throw
from onedie.rules.graph import Move, node_of
from onedie.rules.sheet import Next
from onedie.rules.terms import FACES, GUESSES, MAX_THROWS, Guess
from onedie.wording import explainer, language_for


class Game:
    """A game to play one throw at a time. It takes the same keywords as `score`.

    `next` describes the throw that comes next, and is None once the game is finished.

    >>> game = Game(variant="sevens")
    >>> game.roll(3), game.roll(4), game.scores
    (0, 1, [1])
    """

    # Without slots, `copy` would fill an instance dictionary, which makes each later throw slower.
    # `__dict__` is still there, for attributes that the caller adds.
    __slots__ = (
        "__dict__",
        "__weakref__",
        "_language",
        "_moves",
        "_node",
        "_numbers_left",
        "_scores",
        "_start",
        "next",
    )

    def __init__(
        self,
        *,
        variant: str,
        players: Iterable[str] | None = None,
        targets: Iterable[int] | None = None,
        house_rules: HouseRulesArgument | None = None,
        rolls: Iterable[RollArgument] | None = None,
        standing_guess: Guess | None = None,
        language: str | None = None,
        **unknown: Never,
    ) -> None:
        if rolls is None and standing_guess is None and not unknown:
            position = None
            start = start_from_settings(
                variant=variant, players=players, targets=targets, house_rules=house_rules
            )
        else:
            position = position_from_keywords(
                variant, players, targets, house_rules, rolls, standing_guess, unknown
            )
            start = start_of(position.setup)
        self._language = language
        self._start = start
        # The throws so far, and the state that they have led to.
        self._moves: list[Move] = []
        self._node = start.node
        self._numbers_left = start.column_length
        self._scores = [0] * len(start.setup.players)
        self.next: Next | None = start.node.next
        if position:
            self._play_up_to(position)

    @property
    def scores(self) -> list[int]:
        """Each seat's score, in seat order."""
        return self._scores.copy()

    @property
    def winners(self) -> list[int]:
        """The seats with the top score. It is empty until the game is finished."""
        top = None if self._numbers_left else max(self._scores)
        return [seat for seat, score in enumerate(self._scores) if score == top]

    @property
    def guesses(self) -> tuple[Guess | None, ...]:
        """The guesses that can be passed to `roll` for the next throw.

        If a guess already stands, as after a tie, it is the only one. The tuple is `(None,)` if the
        throw takes no guess, and empty once the game is finished.
        """
        if self.next is None:
            return ()
        return GUESSES if self.next.needs_guess else (self.next.standing_guess,)

    def __repr__(self) -> str:
        setup = self._start.setup
        scores = dict(zip(setup.players, self._scores, strict=True))
        return f"<Game of {setup.variant} after {len(self._moves)} throws: {scores}>"

    def roll(self, value: int, guess: Guess | None = None) -> int:
        """Play one throw, and return the points that it scored.

        In Target Sum, the points go to the owner of the target, who need not be the roller. Raises
        InputError, and changes nothing, if the rules do not allow the throw.
        """
        # Check the types first, or the cache would take True for a 1, and 2.0 for a 2.
        if type(value) is not int or not (guess is None or type(guess) is str):
            value, guess = self._as_plain(value, guess)
        move = self._node.moves.get((value, guess))
        if move is None or not self._numbers_left or len(self._moves) == MAX_THROWS:
            move = self._new_move(value, guess)

        step = move.step
        self._moves.append(move)
        self._node = move.node
        if step.kind != "tie":
            self._numbers_left -= 1
        self.next = move.node.next if self._numbers_left else None
        if step.scorer is None:
            return 0
        points = step.score.points
        self._scores[step.scorer] += points
        return points

    def undo(self) -> None:
        """Take back the last throw. Raises InputError if there is none.

        A guess that was announced for the next throw is dropped too.
        """
        if not self._moves:
            raise InputError(errors.NothingToUndo.code, "The game has no throw to take back.")
        step = self._moves.pop().step
        self._node = self._moves[-1].node if self._moves else self._start.node
        self.next = self._node.next
        if step.scorer is not None:
            self._scores[step.scorer] -= step.score.points
        if step.kind != "tie":
            self._numbers_left += 1

    def odds(self) -> Odds:
        """Return the odds for the rest of the game."""
        require_extra("odds")
        return odds_of(self._position())

    def sheet(self) -> Sheet:
        """Return the score sheet so far. This scores the whole game again."""
        return self._position().sheet(explainer(language_for(self._language or "")))

    def copy(self) -> "Game":
        """Return a copy that can be played on without changing this game."""
        other = object.__new__(type(self))
        other._language = self._language
        other._start = self._start
        other._moves = self._moves.copy()
        other._node = self._node
        other._numbers_left = self._numbers_left
        other._scores = self._scores.copy()
        other.next = self.next
        vars(other).update(vars(self))
        return other

    __copy__ = copy

    def _play_up_to(self, position: Position) -> None:
        for throw in position.throws:
            # Not `self.roll`, since a subclass that overrides it has not finished its `__init__`.
            Game.roll(self, throw.value, throw.guess)
        if position.announced:
            state = self._node.state.with_guess(position.announced)
            self._node = node_of(self._node.rules, state)
            self.next = self._node.next

    def _position(self) -> Position:
        throws = tuple(Throw(move.value, move.step.guess) for move in self._moves)
        # A guess that stands was left by a tie, or else it was announced.
        is_after_tie = self._moves and self._moves[-1].step.kind == "tie"
        announced = None if is_after_tie else self._node.state.standing_guess
        return Position(self._start.setup, throws, announced)

    def _as_plain(self, value: object, guess: object) -> tuple[int, Guess | None]:
        """Convert a throw of other types, such as numpy's, to an int and a str or None.

        Raises InputError if it cannot be a throw.
        """
        plain_value, plain_guess = as_json(value), as_json(guess)
        if type(plain_value) is not int or plain_guess not in (None, *GUESSES):
            self._validate(plain_value, plain_guess)
        return plain_value, plain_guess

    def _new_move(self, value: int, guess: Guess | None) -> Move:
        """Return a new Move for this throw. Raises InputError if the throw is not allowed."""
        has_room = self._numbers_left and len(self._moves) < MAX_THROWS
        # These quick checks pass every legal throw. The full validation raises the right error.
        if not (has_room and value in FACES and self._node.allows(guess)):
            self._validate(value, guess)
        return self._node.new_move(value, guess)

    def _validate(self, value: object, guess: object) -> None:
        """Validate a throw the slow way, by scoring the whole game with it.

        Raises the same InputError that `score` would.
        """
        play = self._position().as_play()
        announced = play.pop("standing_guess")
        if announced and guess not in (None, announced):
            pointer = f"/rolls/{len(self._moves)}/guess"
            with as_input_error():
                raise errors.InvalidRequest.at(pointer, f'The guess "{announced}" stands.')
        guess = announced or guess
        # Add the throw as a caller of `score` would, so that the error has the same pointer. A dict
        # is always wrapped, or it would be accepted as a whole roll.
        is_bare = guess is None and not isinstance(value, dict)
        play["rolls"].append(value if is_bare else {"value": value, "guess": guess})
        position_of(play)
