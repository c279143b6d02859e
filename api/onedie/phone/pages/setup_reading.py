"""Turns a submitted set-up form into a game's set-up. static/game/setup.js is the twin."""

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from onedie.errors import FieldError, InvalidRequest
from onedie.formats import Reading
from onedie.formats.seating import named_rolls, players_in, require_own_turns, seat_players
from onedie.games.people.matching import Roster, match_players
from onedie.games.people.seats import check_computer_seats
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.pages.setup_form import ROWS, Form
from onedie.rules import VARIANTS, Play, position_from_play
from onedie.rules.names import clean_name
from onedie.rules.terms import MAX_THROWS
from onedie.rules.validation_errors import validate
from onedie.storage import StoredGame
from onedie.storage.records import FORGOTTEN, Dice


class ChosenSetup(NamedTuple):
    play: Play
    computer_seats: list[int]
    dice: Dice


def read_setup(
    context: PageContext, typed: Form, secret: str, reading: Reading, *, is_carried: bool
) -> ChosenSetup:
    """Return the set-up that the form describes, with the rolls in `reading`.

    If the reading says who threw, the players are seated so that each gets their own rolls.

    Pass `is_carried` if the game continues a series. Then, if the player who was due to start has
    left, the next one starts. `secret` seeds a random choice of who starts.

    Raises InvalidRequest. In a pointer such as /players/2, the number is the form's row and not a
    seat. Raises UnreadableRolls if a roll would go to another player than the reading names.
    """
    names = _names_in(context, typed)
    rules = VARIANTS[typed["variant"]]
    rows = list(names)
    first = context.number("first_seat") or 0
    if first == "lots":
        # Seed the draw with the form's secret, so that a repeated request picks the same starter.
        first = random.Random(secret).choice(rows)
    elif isinstance(first, int) and (is_carried or first == 0 or len(rows) == 1):
        first = min(rows, key=lambda row: (row - int(first)) % len(ROWS))
    if first not in rows:
        raise InvalidRequest([FieldError("/first_seat", "That row has no name.", "empty_seat")])
    # The form always has some row as the starter. That is the player's choice only if it is not the
    # row that the form was filled in with.
    is_chosen = not reading.turns or context.text("first_seat") not in (
        "",
        str(players_in(reading)[1]),
    )
    seating = seat_players(reading, list(names.values()), rows.index(first) if is_chosen else None)
    rows = [rows[index] for index in seating.order]
    house_rules = forms.house_rules_sent(context, rules.name) | {"first_seat": seating.first_seat}
    given = {
        "variant": rules.name,
        "players": [names[row] for row in rows],
        "targets": forms.targets_sent(context, rows) if rules.needs_targets else None,
        "house_rules": house_rules,
    }
    played = {
        "rolls": [roll.model_dump() for roll in seating.rolls[: MAX_THROWS + 1]],
        "standing_guess": reading.settings.get("standing_guess") if rules.needs_guess else None,
    }
    try:
        setup = position_from_play(validate(Play, given)).setup
        # Check the turns first, since a doubled line would otherwise show only as too many rolls.
        require_own_turns(seating, named_rolls(seating), setup)
        play = validate(Play, given | played)
        position_from_play(play)
    except InvalidRequest as error:
        raise _by_row(error, rows) from None
    computers = [seat for seat, row in enumerate(rows) if typed[f"computer{row}"]]
    check_computer_seats(computers, setup)
    return ChosenSetup(play, computers, forms.fields(dice=typed["dice"]).dice)


def _names_in(context: PageContext, typed: Form) -> dict[int, str]:
    """Return the players' names, by their row in the form. "Play alone" keeps only the first.

    A computer with no name gets a default one. If no person has a name, the first is called "Player
    1", except in a group, where that raises InvalidRequest.
    """
    names = {row: typed[f"player{row}"].strip() for row in ROWS}
    people = [row for row in ROWS if names[row] and not typed[f"computer{row}"]]
    computers = [row for row in ROWS if typed[f"computer{row}"]]
    if not people:
        if typed["group"]:
            raise InvalidRequest([FieldError("", "Give a name.", "name_needed")])
        people = [row for row in ROWS if row not in computers][:1]
        names |= dict.fromkeys(people, context.words["player_number"].format(number=1))
    computer = context.words["computer"].capitalize()
    for row in computers:
        names[row] = names[row] or (
            f"{computer} {row + 1}" if computer in names.values() else computer
        )
    rows = people[:1] if context.text("alone") and people else sorted(people + computers)
    return {row: names[row] for row in rows}


class UnclearNames(InvalidRequest):
    """Some rows have a new name, and the host must say if it is a correction or someone else."""

    def __init__(self, old_names: Mapping[int, str]) -> None:
        super().__init__([FieldError("", "Say who is meant.", "unclear_names")])
        # Maps each of those rows to the old name that its new name may be correcting.
        self.old_names = old_names


def corrections_in(
    context: PageContext, typed: Form, last: StoredGame, roster: Roster
) -> dict[int, str]:
    """Return the names that the host has corrected, by their seat in the last game.

    If a player is missing and there is an unknown name, the host must say whether it is a
    correction or someone else. A name is paired with the player whose row it has, and any others
    are paired in order. Raises UnclearNames if the host has not answered yet.
    """
    names = _names_in(context, typed)
    found = match_players([(None, name) for name in names.values()], last.people, roster)
    staying = {FORGOTTEN, *(person.number for person in found if person)}
    rows = [
        row
        for row, person in zip(names, found, strict=True)
        if person is None and not typed[f"computer{row}"]
    ]
    seats = [
        seat
        for seat, person in enumerate(last.people)
        if person.number not in staying and seat not in last.computer_seats
    ]
    other_rows = [row for row in rows if row not in seats]
    other_seats = [seat for seat in seats if seat not in rows]
    seat_of = {row: row for row in rows if row in seats}
    seat_of |= dict(zip(other_rows, other_seats, strict=False))
    meant = {row: context.text(f"meant{row}") for row in seat_of}
    if not all(meant.values()):
        raise UnclearNames({row: last.people[seat].name for row, seat in seat_of.items()})
    return {seat_of[row]: clean_name(names[row]) for row in seat_of if meant[row] == "same"}


def _by_row(error: InvalidRequest, rows: Sequence[int]) -> InvalidRequest:
    """Return the error, changed to point at a row of the form instead of a seat.

    For example, if only rows 0 and 2 are filled in, /players/1 becomes /players/2.
    """
    field_error = error.field_errors[0]
    field, _, seat = field_error.pointer.rpartition("/")
    if field in ("/players", "/targets"):
        return InvalidRequest([field_error._replace(pointer=f"{field}/{rows[int(seat)]}")])
    return error
