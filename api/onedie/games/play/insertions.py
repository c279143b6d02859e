"""Inserts, removes or changes one roll in a way that may move the later rolls to other turns."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from onedie.games.access.callers import Caller
from onedie.games.access.finality import require_not_final
from onedie.games.play.die import require_throws_fit
from onedie.games.play.edits import corrected, require_owner_of, require_rewritable, rewrite_change
from onedie.games.service import Die, GameService
from onedie.games.writes import WriteRequest, Written, write
from onedie.odds import next_roll
from onedie.rules import Position, Roll, Setup, Throw
from onedie.rules.terms import Guess
from onedie.rules.validation import check_rolls
from onedie.storage import Change, StoredGame

EditKind = Literal["insert", "remove", "change"]


@dataclass(frozen=True)
class Edit:
    """An edit to make: insert a roll before `index`, or remove or change the roll at `index`."""

    kind: EditKind
    index: int
    value: int | None
    guess: Guess | None
    # The guesses that the player has confirmed, by the index of the first throw of the turn.
    answers: Mapping[int, Guess]
    # Further rolls to insert after the first.
    later: Sequence[Roll] = ()


class AmbiguousGuess(NamedTuple):
    """A turn whose guess the player should confirm after an edit.

    A guess carries over from a tie to the next throw, so adding or removing a tie can leave it in
    doubt. `start` is the index of the turn's first throw, and `guess` is the likeliest guess.
    """

    start: int
    guess: Guess


class Edited(NamedTuple):
    """The result of an edit."""

    position: Position
    ambiguous_guesses: list[AmbiguousGuess]
    # In a preview, how many throws the edit would drop, such as those that fall after the finish.
    # It is 0 if the preview stops early at a turn of the computer's.
    left_over: int
    # True if the computer's turn is next. A preview stops there, since it has no die.
    needs_die: bool


class _MarkedThrow(NamedTuple):
    """A throw, marked with whether the computer made it and whether it followed a tie."""

    throw: Throw
    by_computer: bool = False
    # True if this throw followed a tie, so that its guess was copied from the tie.
    inherits_guess: bool = False


async def save_edit(games: GameService, call: WriteRequest, edit: Edit) -> Written:
    """Make the edit and store it. Raises what `rewrite` does, and RollNotFound for a bad index."""

    def decide(game: StoredGame, caller: Caller) -> Change:
        require_rewritable(game, caller)
        require_owner_of(game.position, edit.index, caller)
        throws = edited(game, edit, games.die).position.throws
        signed = [t._replace(author=caller.author) if t.author is None else t for t in throws]
        return rewrite_change(game.position, signed)._replace(inserts=edit.kind == "insert" or None)

    return await write(games, call, {"action": "edit"}, decide, require_not_final)


def edited(game: StoredGame, edit: Edit, die: Die | None = None) -> Edited:
    """Return the game's position after the edit, with the guesses that the player should confirm.

    The edit may give the computer a new turn, for which `die` is rolled. With no `die`, as in a
    preview, the position stops before that turn. Raises InvalidRequest if a throw is left without a
    guess.
    """
    marked = _throws_after(edit, game.position)
    dealt, is_cut_short = _deal(game, marked, die)
    throws = [each.throw for each in dealt]
    ambiguous_guesses = list(_ambiguous_guesses(game, edit, dealt))
    for start, guess in ambiguous_guesses:
        throws[start] = throws[start]._replace(guess=guess)
    after = _position_of(game.position.setup, throws)
    left_over = 0 if is_cut_short else len(marked) - len(after.throws)
    needs_die = after.next is not None and after.next.seat in game.computer_seats
    return Edited(after, ambiguous_guesses, left_over, needs_die)


def _throws_after(edit: Edit, before: Position) -> list[_MarkedThrow]:
    """Return the throws with the edit made, before they are assigned to turns again."""
    index = edit.index
    marked = _marked_throws(before)
    if edit.kind == "change":
        changed = corrected(before, index, edit.value, edit.guess).throws
        marked = [each._replace(throw=throw) for each, throw in zip(marked, changed, strict=True)]
    elif edit.kind == "remove":
        removed = marked.pop(index)
        if before.kinds[index] == "tie" and index < len(marked):
            marked[index] = marked[index]._replace(inherits_guess=removed.inherits_guess)
    else:
        later = [_MarkedThrow(Throw(roll.value, roll.guess)) for roll in edit.later]
        marked[index:index] = [_MarkedThrow(Throw(edit.value or 0, edit.guess)), *later]
        if index == 0 and not later:
            # The inserted roll is now the opening roll, which takes no guess. The old opening roll
            # has become a turn, so give the edit's guess to that one.
            marked[1] = _MarkedThrow(marked[1].throw._replace(guess=edit.guess))
    return marked


def _ambiguous_guesses(
    game: StoredGame, edit: Edit, dealt: Sequence[_MarkedThrow]
) -> Iterator[AmbiguousGuess]:
    """Yield the turns whose guess the player should confirm after the edit.

    There are two cases, and the computer's turns are left out of both.

    1. The turn's first throw used to follow a tie, so its guess was only copied from that tie.
    2. A new tie has joined two turns, whose throws have different guesses.
    """
    throws = [each.throw for each in dealt]
    steps = list(game.position.setup.walk(throws))
    turn_starts = [n for n in range(1, len(steps)) if steps[n - 1].kind != "tie"]
    for start, stop in pairwise([*turn_starts, len(steps)]):
        first = dealt[start]
        has_mixed_guesses = len({throw.guess for throw in throws[start:stop]}) > 1
        if first.by_computer or not (first.inherits_guess or has_mixed_guesses):
            continue
        earlier = None
        if first.inherits_guess and edit.kind == "change":
            earlier = _guess_before_tie(game, start)
        guess = edit.answers.get(start) or earlier or first.throw.guess
        if guess:
            yield AmbiguousGuess(start, guess)


def _marked_throws(position: Position) -> list[_MarkedThrow]:
    follows_tie = [False, *(kind == "tie" for kind in position.kinds)]
    return [
        _MarkedThrow(t, t.source == "computer", follows_tie[n])
        for n, t in enumerate(position.throws)
    ]


def _deal(
    game: StoredGame, marked: Sequence[_MarkedThrow], die: Die | None
) -> tuple[list[_MarkedThrow], bool]:
    """Assign the throws to turns again.

    The computer's throws go to its turns, and people's to theirs.

    Returns the throws in their new order, and whether it stopped early because there was no `die`.
    """
    before = game.position
    setup = game.position.setup
    peoples = deque(each for each in marked if not each.by_computer)
    computers = deque(each for each in marked if each.by_computer)
    # A seat can pass between a person and the computer during a game. So record for each past turn
    # whether the computer played it.
    pairs = zip(before.throws, before.kinds, strict=True)
    played = [throw.source == "computer" for throw, kind in pairs if kind != "tie"]
    dealt: list[_MarkedThrow] = []
    state = setup.start
    turn = 0
    while turn < setup.column_length:
        is_seated = turn > 0 and state.seat in game.computer_seats
        is_its_turn = played[turn] if turn < len(played) else is_seated
        if is_its_turn and is_seated and peoples and not computers:
            if die is None:
                return dealt, True
            ahead = next_roll(Position(setup, tuple(each.throw for each in dealt)))
            guess = ahead.best_guess if ahead else None
            computers.append(_MarkedThrow(Throw(die(), guess, "computer"), by_computer=True))
        queue = computers if is_its_turn and computers else peoples
        if not queue:
            break
        each = queue.popleft()
        dealt.append(each)
        step = setup.rules.step(state, each.throw.value, each.throw.guess)
        state = step.after
        if step.kind != "tie":
            turn += 1
    return dealt, False


def _position_of(setup: Setup, throws: Sequence[Throw]) -> Position:
    """Return the position with these throws, copying each tie's guess to the throw after it."""
    pairs = zip(throws, setup.walk(throws), strict=False)
    position = Position(setup, tuple(throw._replace(guess=step.guess) for throw, step in pairs))
    require_throws_fit(len(position.throws))
    check_rolls(setup, [Roll(value=throw.value, guess=throw.guess) for throw in position.throws])
    return position


def _guess_before_tie(game: StoredGame, index: int) -> Guess | None:
    """Return the guess that the throw at `index` had before the last edit to it, or None.

    Changing a roll into a tie overwrites the next throw's guess. If the tie is later changed back,
    this function lets that guess be restored.
    """
    for edit in reversed(game.edits):
        if edit.added != len(edit.removed):
            return None
        if edit.start <= index < edit.start + edit.added:
            return edit.removed[index - edit.start].guess
    return None
