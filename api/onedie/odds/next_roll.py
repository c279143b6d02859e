"""Looks one turn ahead: what each face would score, and which guess is best."""

from collections.abc import Sequence

from onedie.odds.results import Choice, NextRoll
from onedie.rules import Position
from onedie.rules.terms import FACES, GUESSES, Guess
from onedie.rules.variant import Step, Variant


def next_roll(position: Position) -> NextRoll | None:
    """Return what each face would score under each possible guess.

    Returns None before the opening roll, and when the game is over.
    """
    upcoming = position.next
    if upcoming is None or upcoming.kind == "opening":
        return None
    rules = position.setup.rules
    choices = []
    for guess in open_guesses(rules, upcoming.standing_guess):
        steps = [rules.step(position.state, face, guess) for face in FACES]
        points = [None if step.kind == "tie" else _rollers_points(step) for step in steps]
        choices.append(Choice(guess, points, expected_points(steps), win_chance=None))
    # A guess does not affect later turns. So the guess with the most expected points in this turn
    # also gives the highest expected final score.
    return NextRoll(max(choices, key=lambda choice: choice.expected_points).guess, choices)


def expected_points(steps: Sequence[Step]) -> float:
    """Return the roller's mean points over equally likely steps, leaving out ties."""
    points = [_rollers_points(step) for step in steps if step.kind != "tie"]
    return sum(points) / len(points)


def _rollers_points(step: Step) -> int:
    return step.score.points if step.scorer == step.seat else 0


def open_guesses(rules: Variant, standing: Guess | None) -> Sequence[Guess | None]:
    """Return the guesses that the player can choose from.

    That is only the `standing` guess if there is one, and `(None,)` in a variant with no guesses.
    """
    return GUESSES if rules.needs_guess and not standing else (standing,)
