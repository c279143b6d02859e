"""Works out what the import page shows of a reading: the rolls, and who threw the first ones."""

from contextlib import suppress
from typing import NamedTuple

from onedie.errors import UnreadableRolls
from onedie.formats import Reading, WrittenRoll
from onedie.formats.seating import players_in, seat_players
from onedie.formats.turns import may_lack_opening, throwers
from onedie.phone.http.context import PageContext
from onedie.phone.pages.setup_form import ROWS, Form

# How many rolls after the opening roll are shown with a name. That is a round of four players.
_NAMED_ROLLS = 4


class Preview(NamedTuple):
    rolls: list[WrittenRoll]
    # Who threw the first few rolls after the opening roll. It is empty if that is not known.
    throwers: list[str]
    # The key of the text that says how sure those names are, or None if they are sure.
    note: str | None
    may_lack_opening: bool = False


def preview_of(context: PageContext, reading: Reading, typed: Form) -> Preview:
    """Return the preview. Rolls that must be dealt out are dealt in the form's order of players."""
    turns = reading.turns
    if turns is None:
        return Preview(
            reading.rolls, [], "one_column" if reading.may_be_players else "names_unknown"
        )
    if turns.order == "broken":
        return Preview(reading.rolls, [], "names_out_of_turn")
    may_lack = may_lack_opening(turns)
    rolls = reading.rolls
    if turns.order == "dealt":
        rows = [str(row) for row in ROWS if typed[f"player{row}"].strip()]
        names = [typed[f"player{row}"] for row in rows]
        first = rows.index(typed["first_seat"]) if typed["first_seat"] in rows else None
        # If the form's players do not fit the rolls, starting the game says why.
        with suppress(UnreadableRolls):
            seating = seat_players(reading, names, first)
            turns, rolls = seating.turns or turns, seating.rolls
    names = [shown_name(context, reading, name) for name in throwers(turns)[:_NAMED_ROLLS]]
    if len(turns.names) == 1:
        return Preview(rolls, names, "one_column" if reading.may_be_players else None)
    # If the opening roll is missing, no other order fits, and the question about it comes first.
    is_sure = turns.order == "shown" or may_lack
    return Preview(rolls, names, None if is_sure else "start_assumed", may_lack)


def shown_name(context: PageContext, reading: Reading, name: str) -> str:
    """Return a name from the reading, or "Player 2" in the page's language if it has no names."""
    if reading.turns is None or reading.turns.has_names:
        return name
    number = players_in(reading)[0].index(name) + 1
    return str(context.words["player_number"].format(number=number))
