"""Seats the players whom a user has given, so that each gets the rolls that a file says are theirs.

The page and the command line both call `seat_players`, and then `require_own_turns`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from onedie.formats.messages import unreadable
from onedie.formats.records import NamedRoll, Reading, Turns, WrittenRoll
from onedie.formats.turns import deal_again, fits, throwers
from onedie.rules import Setup, Throw
from onedie.rules.names import cross_game_name_keys


class Seating(NamedTuple):
    """Where the players whom a user has given sit, who starts, and the rolls that they get."""

    # For each seat, the index of its player among the names that were given.
    order: list[int]
    first_seat: int
    # The rolls in the order of play.
    rolls: list[WrittenRoll]
    # The file's turns with those rolls, or None if who threw is not to be checked.
    turns: Turns | None = None
    # The seat of each of the file's names. One that is none of the players' is left out.
    seats: dict[str, int] | None = None


def players_in(reading: Reading) -> tuple[list[str], int]:
    """Return the file's own players in seat order, and the seat that starts.

    The list is empty if the file says nothing of its players.
    """
    if reading.settings:
        return reading.settings["players"], reading.settings["house_rules"]["first_seat"]
    if (turns := reading.turns) is None:
        return [], 0
    # Columns with no names are seated from left to right, since that is how a user names them.
    names = turns.names if turns.has_names else sorted(turns.names)
    return names, names.index(turns.names[0])


def seat_players(reading: Reading, names: Sequence[str], first_seat: int | None) -> Seating:
    """Return how to seat the players with these names.

    A name that is in the file keeps that player's rolls, and the other names take the remaining
    places in order. If the file does not show who started, the order of `names` decides it.
    `first_seat` is an index into `names`, or None if the user has not said who starts.

    Raises UnreadableRolls if the file has a hand of rolls for each player, and those cannot be
    dealt out to these players.
    """
    in_file, usual_first = players_in(reading)
    given = list(range(len(names)))
    if first_seat is None and len(in_file) != len(names):
        usual_first = 0
    first = usual_first if first_seat is None else first_seat
    as_given = Seating(given, first, reading.rolls)
    turns = reading.turns
    # A lone name on every row may be whoever kept the log, and not the only player.
    if turns is None or first not in given or (len(in_file) == 1 and not reading.may_be_players):
        return as_given
    seats = _same_people(in_file, names)
    is_other_game = reading.settings and len(in_file) != len(names)
    # Players with other names take the rolls as they come, unless there are hands to deal to them.
    needs_dealing = turns.order == "dealt" and (len(names) > 1 or not turns.has_names)
    if is_other_game or not (seats or needs_dealing):
        return as_given
    if len(in_file) != len(names):
        if turns.order == "dealt":
            raise unreadable(turns.rolls[0].line, "player_count", str(len(in_file)))
        first = seats.get(turns.names[0], 0) if first_seat is None else first_seat
        return Seating(given, first, reading.rolls, turns, seats)

    free = (seat for seat in given if seat not in list(seats.values()))
    seats = {name: seats[name] if name in seats else next(free) for name in in_file}
    wanted = sorted(in_file, key=lambda name: (seats[name] - first) % len(names))
    if turns.order == "dealt":
        turns = deal_again(turns, wanted)
        return Seating(given, first, [each.roll for each in turns.rolls], turns, seats)
    if turns.order == "assumed" and fits(turns, wanted):
        return Seating(given, first, reading.rolls, turns, seats)

    # Seats go round in turn order. So keep the first name in seat 0, and let the others follow as
    # they do in the file.
    in_turn = [seats[name] for name in turns.names]
    order = in_turn[in_turn.index(0) :] + in_turn[: in_turn.index(0)]
    first = order.index(in_turn[0] if first_seat is None else first_seat)
    seats = {name: order.index(seat) for name, seat in seats.items()}
    # An export's rolls have no names of their own, so the user may still change who starts.
    return Seating(order, first, reading.rolls, None if reading.settings else turns, seats)


def named_rolls(seating: Seating) -> list[NamedRoll]:
    """Return the rolls with who must have thrown them, or [] if that is not to be checked."""
    if (turns := seating.turns) is None:
        return []
    if turns.order == "assumed":
        return turns.rolls
    names = ["", *throwers(turns)]
    return [NamedRoll(r.roll, r.line, name) for r, name in zip(turns.rolls, names, strict=True)]


def require_own_turns(seating: Seating, rolls: Sequence[NamedRoll], setup: Setup) -> None:
    """Raise UnreadableRolls at the first roll that the rules would give to another player.

    `rolls` are those of `named_rolls` that make one game, beginning with its opening roll.
    """
    # In Target Sum, a total stands under whoever got the points, who need not have thrown.
    if seating.turns is None or (seating.turns.from_totals and setup.rules.needs_targets):
        return
    seats = seating.seats or {}
    steps = setup.walk(Throw(each.roll.value, each.roll.guess) for each in rolls)
    for each, step in zip(rolls, steps, strict=False):
        if each.name and step.kind != "opening" and seats.get(each.name) != step.seat:
            raise unreadable(each.line, "out_of_turn", each.name)


def _same_people(in_file: Sequence[str], names: Sequence[str]) -> dict[str, int]:
    """Map each of the file's names that is also in `names` to its index there."""
    given = cross_game_name_keys([name.strip()[:200] for name in names])
    keys = zip(in_file, cross_game_name_keys([name[:200] for name in in_file]), strict=True)
    return {name: given.index(key) for name, key in keys if key in given}
