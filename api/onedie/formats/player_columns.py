"""Finds who threw each roll in a table that has a column for each player.

The columns hold either the players' running totals, as on the paper sheet, or their rolls.
"""

from dataclasses import replace
from itertools import accumulate, pairwise

from onedie.formats.cells import BLANKS, fold, heading_of, is_roll, items_of, whole_number
from onedie.formats.columns import Columns
from onedie.formats.messages import unreadable
from onedie.formats.names import (
    are_different_names,
    is_heading,
    name_above_totals,
    placeholders,
)
from onedie.formats.records import NamedRoll, Row, Turns
from onedie.formats.row_rolls import read_roll
from onedie.formats.turns import deal_grid, in_written_order
from onedie.formats.vocabulary import GUESS_WORDS, OPENING_WORDS
from onedie.rules.terms import FACES, MAX_PLAYERS

# The most that one roll can score, which is a run of all six faces.
_MOST_POINTS = len(FACES)


def totals_columns(columns: Columns, *, follows_opening: bool) -> list[int]:
    """Return the columns with a player's running totals, if the table is a score sheet.

    A sheet also has one full column of faces. The list is empty for any other table.
    """
    found = [i for i in range(len(columns.names)) if _may_have_totals(columns, i)]
    full = [i for i in columns.of_rolls if i not in found and all(map(is_roll, columns.cells[i]))]
    totals = [list(map(whole_number, columns.cells[i])) for i in found]
    if not full or len(found) > MAX_PLAYERS or all(n is None for each in totals for n in each):
        return []
    rises = [[b - a for a, b in pairwise(_carried(column))] for column in totals]
    for row in zip(*rises, strict=True):
        if sum(map(bool, row)) > 1 or max(row) > _MOST_POINTS:
            return []
    # In a short table, a column of rolls may never fall by chance. But it would have no gaps.
    has_gaps = any(not total for column in totals for total in column[1:-1])
    opens_with_no_points = follows_opening or not any(column[0] for column in totals)
    if columns.headed.intersection(full):
        return found if has_gaps or opens_with_no_points else []
    return found if has_gaps and len(found) > 1 else []


def has_closing_row(rows: list[Row], totals: list[int]) -> bool:
    """Return whether a sheet's last row has no roll, and only repeats everyone's total."""
    *above, last = rows
    reached = [_carried([whole_number(row.cell(i)) for row in above])[-1] for i in totals]
    has_only_totals = all(cell in BLANKS or i in totals for i, cell in enumerate(last.cells))
    return has_only_totals and reached == [whole_number(last.cell(i)) for i in totals]


def turns_from_totals(
    columns: Columns, chosen: int, totals: list[int], rolls: list[NamedRoll]
) -> Turns | None:
    """Return the turns that a sheet shows by where its totals stand.

    Returns None if the headings are not the different names of several players, or if a column
    under one more name has other numbers, so that its player would be left out.
    """
    others = columns.numeric - columns.counters - {chosen, *totals}
    if any(_is_name(columns.table.headings[i]) for i in others):
        return None
    names = [name_above_totals(columns.table.headings[i]) for i in totals]
    if not are_different_names(names):
        return None
    rows = columns.table.rows
    marked: dict[int, str] = {}
    for i, name in zip(totals, names, strict=True):
        written = [whole_number(row.cell(i)) for row in rows]
        for row, is_own_turn in enumerate(_own_turns(written)):
            if is_own_turn:
                marked[row] = "" if row in marked else name
    named = [NamedRoll(each.roll, each.line, marked.get(each.row, "")) for each in rolls]
    return replace(in_written_order(named, names), from_totals=True)


def has_one_roll_a_row(columns: Columns) -> bool:
    """Return whether the rolls are spread over two to four columns, with one in each row."""
    indexes = _with_opening_column(columns)
    filled = [[cell not in BLANKS for cell in columns.cells[i]] for i in indexes]
    is_spread = 2 <= len(columns.of_rolls) <= MAX_PLAYERS
    return is_spread and all(sum(row) == 1 for row in zip(*filled, strict=True))


def names_above(columns: Columns) -> dict[int, str]:
    """Return the name above each of two to four columns of rolls, or {} if they are not names."""
    names = [columns.table.headings[i] for i in columns.of_rolls]
    return dict(zip(columns.of_rolls, names, strict=True)) if are_different_names(names) else {}


def read_player_columns(columns: Columns, opening: NamedRoll | None) -> Turns:
    """Read two to four columns that each hold one player's rolls.

    Rows with one roll each are read in order, and full columns are dealt out in turn. Raises
    UnreadableRolls if a cell is not a roll, or a roll is missing.
    """
    names = names_above(columns)
    has_names = bool(names)
    names = names or dict(zip(columns.of_rolls, placeholders(len(columns.of_rolls)), strict=True))
    guesses = _guess_column_of_each(columns)
    name_of = {i: names.get(i, "") for i in _with_opening_column(columns)}
    rows = [
        [
            NamedRoll(read_roll(row.line, item, [row.cell(guesses[i])]), row.line, name)
            for i, name in name_of.items()
            for item in items_of(row.cell(i))
            if item not in BLANKS
        ]
        for row in columns.table.rows
    ]
    for row, rolls in zip(columns.table.rows, rows, strict=True):
        if not rolls:
            raise unreadable(row.line, "no_roll")
    if all(len(rolls) == 1 for rolls in rows):
        in_order = [*filter(None, [opening]), *(rolls[0] for rolls in rows)]
        return replace(in_written_order(in_order, list(names.values())), has_names=has_names)
    _refuse_player_left_out(columns)
    return replace(deal_grid(opening, rows, list(names.values())), has_names=has_names)


def _refuse_player_left_out(columns: Columns) -> None:
    """Raise UnreadableRolls if a column with a name and some faces was not taken for rolls."""
    table = columns.table
    taken = _with_opening_column(columns)
    for i, heading in enumerate(table.headings):
        if i in taken or not _is_name(heading) or not any(map(is_roll, columns.cells[i])):
            continue
        if i not in columns.counters:
            # Reading the column raises at its first cell that is not a roll.
            for row in table.rows:
                read_roll(row.line, row.cell(i), [])
        # In up to six rows, a player may really have thrown 1, 2, 3.
        if len(table.rows) <= len(FACES):
            raise unreadable(table.line, "counter_or_rolls")


def _is_name(heading: str) -> bool:
    return bool(heading) and not is_heading(heading) and name_above_totals(heading) == heading


def _with_opening_column(columns: Columns) -> list[int]:
    """Return the players' columns, after any column such as "Start" that has the opening roll."""
    openings = [i for i, name in enumerate(columns.names) if name in OPENING_WORDS]
    return openings[:1] + columns.of_rolls


def _guess_column_of_each(columns: Columns) -> dict[int, int]:
    """Return the column that has the guesses for each column of rolls.

    There may be one for each player, or one for all. If there is none, the index is past the end.
    """
    words = [set(map(fold, cells)) - BLANKS for cells in columns.cells]
    found = [i for i, each in enumerate(words) if each and each <= GUESS_WORDS.keys()]
    none = len(columns.names)
    if len(found) < 2:
        found = (found or [none]) * len(columns.of_rolls)
    if len(found) != len(columns.of_rolls):
        raise unreadable(columns.table.line, "two_guess_columns")
    of_players = dict(zip(columns.of_rolls, found, strict=True))
    return dict.fromkeys(_with_opening_column(columns), none) | of_players


def _may_have_totals(columns: Columns, i: int) -> bool:
    """Return whether column `i` has a name above numbers that never fall."""
    name = name_above_totals(columns.table.headings[i])
    cells = [cell for cell in columns.cells[i] if cell not in BLANKS]
    if not name or i in columns.counters or None in (numbers := list(map(whole_number, cells))):
        return False
    scored = list(filter(None, numbers))
    is_name = not is_heading(name) and heading_of(name) not in OPENING_WORDS and not name.isdigit()
    return is_name and scored == sorted(scored)


def _carried(written: list[int | None]) -> list[int]:
    """Return a player's total before the first row, and after each row."""
    return list(accumulate((total or 0 for total in written), max, initial=0))


def _own_turns(written: list[int | None]) -> list[bool]:
    """Return, for each row, whether this player's column shows that it was their turn.

    People write a total in one of three ways: only in their own rows, with 0 in the other rows, or
    in every row. In the last case, only a rise shows anything.
    """
    for is_written in ([n is not None for n in written], [bool(n) for n in written]):
        has_gap = any(above and not below for above, below in pairwise(is_written[1:]))
        if has_gap:
            return is_written
    return [after > before for before, after in pairwise(_carried(written))]
