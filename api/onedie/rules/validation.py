"""Checks a Play against the rules of its variant, after pydantic has checked its types."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from onedie.errors import FieldError, InvalidRequest
from onedie.rules.names import name_key
from onedie.rules.play import Play, Roll
from onedie.rules.position import Explain, Position, Setup, Throw
from onedie.rules.sheet import Sheet
from onedie.rules.terms import DEFAULT_HOUSE_RULES, FACES, GUESSES, HouseRules
from onedie.rules.variants import VARIANTS

GUESS_NEEDED = 'This roll needs a guess: "higher" or "lower".'

_THROWS = {guess: {face: Throw(face, guess) for face in FACES} for guess in (None, *GUESSES)}
_VARIANT_OF_RULE = {
    rule: name for name, variant in VARIANTS.items() for rule in variant.own_house_rules
}


def score(play: Play, explain: Explain | None = None) -> Sheet:
    """Return the score sheet of a Play. Raises InvalidRequest if the Play breaks the rules.

    >>> score(Play(variant="runs", rolls=[2, 3, 1])).players[0].score
    3
    """
    return position_from_play(play).sheet(explain)


def position_from_play(play: Play) -> Position:
    """Return the Position that a Play describes. Raises InvalidRequest if it breaks the rules."""
    setup = Setup(
        play.variant,
        tuple(play.players),
        tuple(play.targets) if play.targets else None,
        HouseRules(**vars(play.house_rules)),
    )
    field_errors = list(_setup_errors(setup))
    position = _read_throws(setup, play.rolls, field_errors)
    if play.standing_guess:
        upcoming = position.next
        if upcoming and upcoming.needs_guess:
            position = replace(position, announced=play.standing_guess)
        else:
            field_errors.append(FieldError("/standing_guess", why_no_guess(position)))
    if field_errors:
        raise InvalidRequest(field_errors)
    return position


def check_setup(setup: Setup) -> Setup:
    """Return `setup` unchanged. Raises InvalidRequest if its variant cannot be played with it."""
    if field_errors := list(_setup_errors(setup)):
        raise InvalidRequest(field_errors)
    return setup


def check_rolls(setup: Setup, rolls: Sequence[int | Roll]) -> tuple[Throw, ...]:
    """Return the rolls as Throws. Raises InvalidRequest for a bad guess or a roll past the end."""
    field_errors: list[FieldError] = []
    throws = _read_throws(setup, rolls, field_errors).throws
    if field_errors:
        raise InvalidRequest(field_errors)
    return throws


def why_no_guess(position: Position) -> str:
    """Return the error message for a guess that is sent when the next throw takes none."""
    if not position.setup.rules.needs_guess:
        return f"{position.setup.variant} is played without guesses; leave the guess out."
    if not position.throws:
        return "The opening roll has no guess; leave it out."
    if (upcoming := position.next) is None:
        return "The game is finished, so there is no roll to guess at."
    return f'The guess "{upcoming.standing_guess}" stands after a tie; leave this one out.'


def house_rules_for_variant(house_rules: HouseRules, variant: str) -> dict[str, Any]:
    """Return the house rules as a dict, without those that belong only to other variants."""
    return {
        rule: value
        for rule, value in house_rules.as_dict().items()
        if rule not in _VARIANT_OF_RULE or rule in VARIANTS[variant].own_house_rules
    }


def name_errors(names: Sequence[str]) -> Iterator[FieldError]:
    """Yield an error for each name that an earlier seat has too."""
    for seat in _repeats([name_key(name) for name in names]):
        detail = "Another player has this name, apart from case or invisible characters. Change it."
        yield FieldError(f"/players/{seat}", detail, "name_taken")


def _setup_errors(setup: Setup) -> Iterator[FieldError]:
    variant = VARIANTS[setup.variant]
    seats = len(setup.players)
    yield from name_errors(setup.players)

    if not variant.needs_targets:
        if setup.targets:
            yield FieldError(
                "/targets", f"{variant.name} is played without targets; leave them out."
            )
    elif len(setup.targets or ()) != seats:
        detail = f"{variant.name} needs one target from 2 to 12 for each player, {seats} in all."
        yield FieldError("/targets", detail, "targets_needed")
    else:
        for seat in _repeats(setup.targets or ()):
            detail = "Another player has this target. Each player names a different one."
            yield FieldError(f"/targets/{seat}", detail, "target_taken")

    if setup.house_rules.first_seat >= seats:
        detail = f"No player has this seat; the seats are 0 to {seats - 1}."
        yield FieldError("/house_rules/first_seat", detail, "empty_seat")
    yield from house_rule_errors(setup.house_rules, setup.variant)


def house_rule_errors(house_rules: HouseRules, variant: str) -> Iterator[FieldError]:
    """Yield an error for each changed house rule that belongs to a different variant."""
    for rule, owner in _VARIANT_OF_RULE.items():
        is_usual = getattr(house_rules, rule) == getattr(DEFAULT_HOUSE_RULES, rule)
        if not is_usual and rule not in VARIANTS[variant].own_house_rules:
            detail = f"This house rule belongs to {owner}, not {variant}; leave it out."
            yield FieldError(f"/house_rules/{rule}", detail)


def _repeats(items: Sequence[object]) -> list[int]:
    """Return the indexes of the items that also occur earlier in the list."""
    return [index for index, item in enumerate(items) if item in items[:index]]


def _read_throws(
    setup: Setup, rolls: Sequence[int | Roll], field_errors: list[FieldError]
) -> Position:
    """Return the position after these rolls, and append any errors to `field_errors`."""
    given = Position(setup, tuple(map(_throw_of, rolls)))
    steps = given.steps
    has_guesses = setup.rules.needs_guess or any(throw.guess for throw in given.throws)
    if has_guesses:
        field_errors.extend(_guess_errors(given))
    if len(steps) < len(rolls):
        detail = (
            f"The game is finished after {len(steps)} rolls, but {len(rolls)} were given. Remove "
            "the rest, or raise house_rules.rolls_per_player."
        )
        field_errors.append(FieldError(f"/rolls/{len(steps)}", detail, "too_many_rolls"))
    if not has_guesses:
        return given
    pairs = zip(given.throws, steps, strict=False)
    return Position(setup, tuple(_THROWS[step.guess][throw.value] for throw, step in pairs))


def _throw_of(roll: int | Roll) -> Throw:
    return _THROWS[None][roll] if isinstance(roll, int) else _THROWS[roll.guess][roll.value]


def _guess_errors(given: Position) -> Iterator[FieldError]:
    needs_guess = given.setup.rules.needs_guess
    is_after_tie = False
    for index, (throw, step) in enumerate(zip(given.throws, given.steps, strict=False)):
        if step.kind == "opening" or not needs_guess:
            if throw.guess:
                detail = why_no_guess(Position(given.setup))
                yield FieldError(f"/rolls/{index}/guess", detail, "needless_guess")
        elif throw.guess and throw.guess != step.guess:
            detail = f'The guess "{step.guess}" stands after a tie. Repeat it or leave it out.'
            yield FieldError(f"/rolls/{index}/guess", detail, "changed_guess")
        elif not step.guess and not is_after_tie:
            yield FieldError(f"/rolls/{index}", GUESS_NEEDED, "missing_guess")
        is_after_tie = step.kind == "tie"
