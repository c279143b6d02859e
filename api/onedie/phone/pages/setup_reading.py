"""What a filled-in set-up form means. static/game/setup.js is its twin."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from onedie.errors import InvalidRequest, Mistake
from onedie.games.people.matching import seats_before
from onedie.games.people.seats import check_computer_seats
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.pages.setup_form import ROWS, Form
from onedie.rules import VARIANTS, Play, check
from onedie.rules.validation_errors import validate
from onedie.storage.records import Dice, Seating


class Chosen(NamedTuple):
    play: Play
    computer_seats: list[int]
    dice: Dice


async def chosen_in(context: PageContext, typed: Form, secret: str, before: Seating) -> Chosen:
    """`before` is how the table sat, if it is carried on. A refusal names the form's row."""
    names, rules = _names_in(context, typed), VARIANTS[typed["variant"]]
    rows = _in_their_seats(names, before)
    first = context.number("first_seat") or 0
    if first == "lots":
        # Drawn from the form's secret, so that a repeat of the form draws the same.
        first = random.Random(secret).choice(rows)
    elif isinstance(first, int) and (before or first == 0 or len(rows) == 1):
        first = min(rows, key=lambda row: (row - int(first)) % len(ROWS))
    if first not in rows:
        raise InvalidRequest([Mistake("/first_seat", "That row has no name.", "empty_seat")])
    house_rules = forms.house_rules_sent(context, rules.name) | {"first_seat": rows.index(first)}
    given = {
        "variant": rules.name,
        "players": [names[row] for row in rows],
        "targets": forms.targets_sent(context, rows) if rules.needs_targets else None,
        "house_rules": house_rules,
        "rolls": await forms.rolls_in(context, typed["rolls"]),
        "standing_guess": typed["standing_guess"] or None if rules.needs_guess else None,
    }
    try:
        setup = check(play := validate(Play, given)).setup
    except InvalidRequest as refusal:
        raise _by_row(refusal, rows) from None
    computers = [seat for seat, row in enumerate(rows) if typed[f"computer{row}"]]
    check_computer_seats(computers, setup)
    return Chosen(play, computers, forms.fields(dice=typed["dice"]).dice)


def _names_in(context: PageContext, typed: Form) -> dict[int, str]:
    """By row, those who play. The computer and a lone player need no name, except in a group."""
    names = {row: typed[f"player{row}"].strip() for row in ROWS}
    people = [row for row in ROWS if names[row] and not typed[f"computer{row}"]]
    computers = [row for row in ROWS if typed[f"computer{row}"]]
    if not people:
        if typed["group"]:
            raise InvalidRequest([Mistake("", "Give a name.", "name_needed")])
        people = [row for row in ROWS if row not in computers][:1]
        names |= dict.fromkeys(people, context.words["player_number"].format(number=1))
    computer = context.words["computer"].capitalize()
    for row in computers:
        names[row] = names[row] or (
            f"{computer} {row + 1}" if computer in names.values() else computer
        )
    rows = people[:1] if context.text("alone") and people else sorted(people + computers)
    return {row: names[row] for row in rows}


def _in_their_seats(names: dict[int, str], before: Seating) -> list[int]:
    """The rows in their order round the table, turned so that most keep their seat and its key."""
    rows = list(names)
    was = dict(
        zip(rows, seats_before(list(names.values()), [None] * len(rows), before), strict=True)
    )
    turns = [rows[n:] + rows[:n] for n in range(len(rows))]
    return max(turns, key=lambda turn: sum(was[row] == seat for seat, row in enumerate(turn)))


def _by_row(refusal: InvalidRequest, rows: Sequence[int]) -> InvalidRequest:
    """With an empty row above it, the second player may stand in the form's third row."""
    mistake = refusal.mistakes[0]
    field, _, seat = mistake.pointer.rpartition("/")
    if field in ("/players", "/targets"):
        return InvalidRequest([mistake._replace(pointer=f"{field}/{rows[int(seat)]}")])
    return refusal
