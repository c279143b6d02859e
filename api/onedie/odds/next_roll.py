"""One turn ahead: what each face would score, and which guess is best."""

from collections.abc import Sequence

from onedie.odds.results import Choice, NextRoll
from onedie.rules import Position
from onedie.rules.terms import FACES, GUESSES, Guess
from onedie.rules.variants import Variant


def next_roll(position: Position) -> NextRoll | None:
    upcoming = position.next
    if upcoming is None or upcoming.kind == "opening" or upcoming.seat is None:
        return None
    rules, kept, seat = position.setup.rules, position.kept, upcoming.seat
    choices = []
    for guess in open_guesses(rules, upcoming.standing_guess):
        points = [
            None
            if rules.is_tie(upcoming.previous, face)
            else rules.payout(rules.score(kept, face, guess), seat).get(seat, 0)
            for face in FACES
        ]
        counted = [earned for earned in points if earned is not None]
        choices.append(Choice(guess, points, sum(counted) / len(counted)))
    # A guess has no bearing on later turns, so the best for this turn is the best for the game.
    return NextRoll(max(choices, key=lambda choice: choice.expected_points).guess, choices)


def open_guesses(rules: Variant, standing: Guess | None) -> Sequence[Guess | None]:
    return GUESSES if rules.needs_guess and not standing else (standing,)
