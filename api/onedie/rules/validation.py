"""Holds a well-formed Play against the rules, and names each place where it breaks them."""

from collections.abc import Iterator, Sequence
from typing import Any

from onedie.errors import InvalidRequest, Mistake
from onedie.rules.names import likeness
from onedie.rules.play import Play, Roll
from onedie.rules.position import Explain, Position, Setup, Throw
from onedie.rules.sheet import Sheet
from onedie.rules.terms import FACES, GUESSES, USUAL_RULES, Guess, HouseRules
from onedie.rules.variants import VARIANTS

GUESS_NEEDED = 'This throw needs a guess: "higher" or "lower".'

_THROWS = {guess: {face: Throw(face, guess) for face in FACES} for guess in (None, *GUESSES)}
_OWNERS = {rule: name for name, variant in VARIANTS.items() for rule in variant.own_house_rules}


def score(play: Play, explain: Explain | None = None) -> Sheet:
    return check(play).sheet(explain)


def check(play: Play) -> Position:
    setup = Setup(
        play.variant,
        tuple(play.players),
        tuple(play.targets) if play.targets else None,
        HouseRules(**vars(play.house_rules)),
    )
    mistakes = list(_setup_mistakes(setup))
    position = Position(setup, _read_throws(setup, play.rolls, mistakes))
    if play.standing_guess:
        upcoming = position.next
        if upcoming and upcoming.needs_guess:
            position = position._replace(announced=play.standing_guess)
        else:
            mistakes.append(Mistake("/standing_guess", why_no_guess(position)))
    if mistakes:
        raise InvalidRequest(mistakes)
    return position


def check_setup(setup: Setup) -> Setup:
    if mistakes := list(_setup_mistakes(setup)):
        raise InvalidRequest(mistakes)
    return setup


def check_rolls(setup: Setup, rolls: Sequence[int | Roll]) -> tuple[Throw, ...]:
    mistakes: list[Mistake] = []
    throws = _read_throws(setup, rolls, mistakes)
    if mistakes:
        raise InvalidRequest(mistakes)
    return throws


def why_no_guess(position: Position) -> str:
    """For a position whose next throw needs no guess."""
    if not position.setup.rules.needs_guess:
        return f"{position.setup.variant} is played without guesses; leave the guess out."
    if not position.throws:
        return "The opening roll has no guess; leave it out."
    if (upcoming := position.next) is None:
        return "The game is finished, so there is no throw to guess at."
    return f'The guess "{upcoming.standing_guess}" stands after a tie; leave this one out.'


def settings_that_apply(house_rules: HouseRules, variant: str) -> dict[str, Any]:
    """The house rules that can be carried over to `variant`."""
    return {
        rule: value
        for rule, value in house_rules.as_dict().items()
        if rule not in _OWNERS or rule in VARIANTS[variant].own_house_rules
    }


def _setup_mistakes(setup: Setup) -> Iterator[Mistake]:
    variant, seats = VARIANTS[setup.variant], len(setup.players)
    for seat in _repeats([likeness(name) for name in setup.players]):
        detail = "Another player has this name, apart from case or invisible characters. Change it."
        yield Mistake(f"/players/{seat}", detail, "name_taken")

    if not variant.needs_targets:
        if setup.targets:
            yield Mistake("/targets", f"{variant.name} is played without targets; leave them out.")
    elif len(setup.targets or ()) != seats:
        detail = f"{variant.name} needs one target from 2 to 12 for each player, {seats} in all."
        yield Mistake("/targets", detail, "targets_needed")
    else:
        for seat in _repeats(setup.targets or ()):
            detail = "Another player has this target. Each player names a different one."
            yield Mistake(f"/targets/{seat}", detail, "target_taken")

    if setup.house_rules.first_seat >= seats:
        detail = f"No player has this seat; the seats are 0 to {seats - 1}."
        yield Mistake("/house_rules/first_seat", detail, "empty_seat")
    for rule, owner in _OWNERS.items():
        is_usual = getattr(setup.house_rules, rule) == getattr(USUAL_RULES, rule)
        if not is_usual and rule not in variant.own_house_rules:
            detail = f"This house rule belongs to {owner}, not {variant.name}; leave it out."
            yield Mistake(f"/house_rules/{rule}", detail)


def _repeats(items: Sequence[object]) -> list[int]:
    return [index for index, item in enumerate(items) if item in items[:index]]


def _read_throws(
    setup: Setup, rolls: Sequence[int | Roll], mistakes: list[Mistake]
) -> tuple[Throw, ...]:
    rules, places_left = setup.rules, setup.column_length
    throws: list[Throw] = []
    previous = None
    standing: Guess | None = None
    needs_guess, after_tie = rules.needs_guess, False
    for index, roll in enumerate(rolls):
        if not places_left:
            detail = (
                f"The game is finished after {index} throws, but {len(rolls)} were given. Remove "
                "the rest, or raise house_rules.rolls_per_player."
            )
            mistakes.append(Mistake(f"/rolls/{index}", detail, "too_many_rolls"))
            break
        value, guess = (roll, None) if isinstance(roll, int) else (roll.value, roll.guess)
        if not (needs_guess and index):
            if guess:
                detail = why_no_guess(Position(setup))
                mistakes.append(Mistake(f"/rolls/{index}/guess", detail, "needless_guess"))
        elif after_tie:
            if guess and standing and guess != standing:
                detail = f'The guess "{standing}" stands after a tie. Repeat it or leave it out.'
                mistakes.append(Mistake(f"/rolls/{index}/guess", detail, "changed_guess"))
            guess = standing
        elif not guess:
            mistakes.append(Mistake(f"/rolls/{index}", GUESS_NEEDED, "missing_guess"))
        throws.append(_THROWS[guess][value])
        after_tie = needs_guess and rules.is_tie(previous, value)
        previous, standing = value, guess
        places_left -= not after_tie
    return tuple(throws)
