"""Reads the rolls in a table's rows, and who threw them."""

from itertools import pairwise

from onedie.errors import UnreadableRolls
from onedie.formats import named_rows, odd_rows, player_columns
from onedie.formats.cells import fold, heading_of, items_of, whole_number
from onedie.formats.columns import Columns, named_column
from onedie.formats.messages import MayBePlayers, UnreadableTable, unreadable
from onedie.formats.records import NamedRoll, Options, Reading, Row, Table, Turns
from onedie.formats.row_rolls import read_roll
from onedie.formats.vocabulary import (
    COUNTER_HEADINGS,
    GUESS_HEADINGS,
    GUESS_WORDS,
    KNOWN_HEADINGS,
    ROLL_HEADINGS,
)
from onedie.rules.terms import MAX_PLAYERS

# The most columns that a table may have. Each is examined, so this bounds the work.
MAX_COLUMNS = 256


def read_table(table: Table, options: Options) -> Reading:
    """Read the rolls in the named column, in each player's, or in the only one that can hold them.

    Raises UnreadableRolls. If the table has rows and several columns, that is an UnreadableTable,
    which lists the columns.
    """
    table = _without_empty_columns(table)
    try:
        return _read(table, options)
    except MayBePlayers:
        raise
    except UnreadableRolls as error:
        if len(table.headings) < 2 or not table.rows:
            raise
        raise listing_columns(error, table) from None


def shows_turns(table: Table, options: Options) -> bool:
    """Return whether the table is a score sheet, or has each roll in its own player's column."""
    columns = Columns(table)
    is_staggered = player_columns.has_one_roll_a_row(columns) and player_columns.names_above(
        columns
    )
    return bool(is_staggered or _totals_columns(table, options._replace(column=None)))


def listing_columns(error: UnreadableRolls, table: Table) -> UnreadableTable:
    """Return the error with a list of the table's columns, so that the user can choose."""
    table = table._replace(headings=table.headings[:MAX_COLUMNS])
    may_be_players = error.cause == "grouped" or (
        error.cause != "tally" and _may_be_players(Columns(table))
    )
    return UnreadableTable(error, table, may_be_players=may_be_players)


def _without_empty_columns(table: Table) -> Table:
    """Return the table without any empty columns past MAX_COLUMNS, which spreadsheets may save.

    Raises UnreadableRolls if one of them is not empty.
    """
    if len(table.headings) > MAX_COLUMNS:
        for line, cells, _ in (Row(table.line, table.headings), *table.rows):
            if any(cells[MAX_COLUMNS:]):
                raise unreadable(line, "too_many_columns", str(MAX_COLUMNS))
    return table._replace(headings=table.headings[:MAX_COLUMNS])


def _read(table: Table, options: Options) -> Reading:
    names = [heading_of(heading) for heading in table.headings]
    asides = odd_rows.asides_in(table)
    rows, footers = odd_rows.split_off_footers(_without(table.rows, asides), names)
    if not rows:
        raise unreadable(table.line, "no_rolls")
    for row in rows:
        if any(row.cells[len(names) :]):
            raise unreadable(row.line, "too_many_cells")
    totals = _totals_columns(table._replace(rows=rows), options)
    if totals and len(rows) > 1 and player_columns.has_closing_row(rows, totals):
        rows.pop()
    columns = Columns(table._replace(rows=rows))

    if not totals and not options.column and _has_column_each(columns, options.by_player):
        turns = player_columns.read_player_columns(columns, options.opening)
        reading = Reading([each.roll for each in turns.rolls], turns=turns)
        reading.lines = [row.line for row in rows]
        used = columns.of_rolls
    else:
        if options.column is None:
            chosen = columns.find_roll_column(totals, has_names=_has_named_lists(columns))
        else:
            chosen = named_column(table, options.column)
        if table.is_headed:
            odd_rows.check_headings_and_comments(table, names, chosen, asides)
        reading, used = _read_column(columns, chosen, totals, footers, options)

    read = set(reading.lines)
    skipped = [row.as_line() for row in table.rows if row.line not in read]
    reading.other_lines = sorted(table.other_lines + skipped)
    reading.other_columns = [h for i, h in enumerate(table.headings) if h and i not in used]
    reading.table = table
    reading.may_be_players = not totals and _may_be_players(columns)
    return reading


def _totals_columns(table: Table, options: Options) -> list[int]:
    """Return the columns of totals if the table is a score sheet, and else an empty list."""
    # The last row is left out, since it may only repeat the totals.
    rows = table.rows[:-1] if len(table.rows) > 3 else table.rows
    columns = Columns(table._replace(rows=rows))
    totals = player_columns.totals_columns(columns, follows_opening=options.opening is not None)
    return [] if options.column and named_column(table, options.column) in totals else totals


def _read_column(
    columns: Columns, chosen: int, totals: list[int], footers: list[Row], options: Options
) -> tuple[Reading, list[int]]:
    """Read one column of rolls. Returns the reading, and the columns that were used for it.

    `footers` are the last rows, each of which is either passed over or read as one more roll.
    """
    table = columns.table
    names = [heading_of(heading) for heading in table.headings]
    rows = list(table.rows)
    while options.column and len(rows) > 1 and odd_rows.is_past_the_end(rows[-1], rows[-2], chosen):
        rows.pop()
    if not totals:
        if not table.is_headed and odd_rows.title_among(rows, names, chosen):
            del rows[0]
        odd_rows.refuse_odd_rows(rows, names, chosen, table.is_headed)
    guesses = _guess_columns(columns)
    rolls = _rolls_in(rows, chosen, guesses)
    for row in footers:
        if not odd_rows.is_footer_row(row, rows, [each.roll for each in rolls], names, chosen):
            rolls += _rolls_in([row], chosen, guesses, len(rows))
            rows.append(row)

    columns = Columns(table._replace(rows=rows))
    rolls, turns, naming = _in_order_of_play(columns, chosen, totals, rolls, options)
    lines = [row.line for row in rows]
    reading = Reading([each.roll for each in rolls], lines=lines, column=chosen, turns=turns)
    return reading, [chosen, *guesses, *naming]


def _in_order_of_play(
    columns: Columns, chosen: int, totals: list[int], rolls: list[NamedRoll], options: Options
) -> tuple[list[NamedRoll], Turns | None, list[int]]:
    """Return the rolls in order, who threw them, and the columns from which that was read."""
    opening = [options.opening] if options.opening else []
    found = named_rows.name_column(columns, rolls, options)
    may_sort = found and (options.by_player or not found.is_doubtful)
    if (
        found
        and may_sort
        and (turns := named_rows.sorted_by_round(columns, chosen, opening, found))
    ):
        return turns.rolls, turns, [found.column]
    in_order = _in_counted_order(columns, chosen, found.rolls if found else rolls, options)
    rolls = opening + in_order
    if found:
        turns = named_rows.turns_by_name(rolls, found, by_player=options.by_player)
        return turns.rolls, turns, [found.column]
    if totals and (turns := player_columns.turns_from_totals(columns, chosen, totals, rolls)):
        return rolls, turns, totals
    if options.column and (name := player_columns.names_above(columns).get(chosen)):
        return rolls, Turns([name], [each._replace(name=name) for each in rolls], "shown"), []
    return rolls, None, []


def _has_column_each(columns: Columns, by_player: bool) -> bool:
    """Return whether the table is to be read as one column of rolls for each player.

    Raises UnreadableRolls if `by_player` is true, and there are more such columns than players.
    """
    if len(columns.of_rolls) < 2 or named_rows.has_names(columns):
        return False
    if by_player and len(columns.of_rolls) > MAX_PLAYERS:
        raise unreadable(columns.table.line, "not_by_player")
    return by_player or player_columns.has_one_roll_a_row(columns)


def _may_be_players(columns: Columns) -> bool:
    """Return whether the user should be offered to read the table as a column for each player."""
    unknown = [i for i in columns.of_rolls if columns.names[i] not in KNOWN_HEADINGS]
    return 2 <= len(unknown) == len(columns.of_rolls) <= MAX_PLAYERS and (
        not named_rows.has_names(columns)
    )


def _has_named_lists(columns: Columns) -> bool:
    """Return whether the rows are like "Ann [3, 5]" and "Bo [2, 6]"."""
    has_lists = any(cell.startswith("[") for cell in columns.table.rows[0].cells)
    return has_lists and named_rows.has_names(columns)


def _without(rows: list[Row], others: list[Row]) -> list[Row]:
    taken = set(map(id, others))
    return [row for row in rows if id(row) not in taken]


def _rolls_in(rows: list[Row], column: int, guesses: list[int], start: int = 0) -> list[NamedRoll]:
    return [
        NamedRoll(read_roll(row.line, item, map(row.cell, guesses)), row.line, "", n)
        for n, row in enumerate(rows, start)
        for item in items_of(row.cell(column))
    ]


def _guess_columns(columns: Columns) -> list[int]:
    if columns.table.is_headed:
        found = [i for i, name in enumerate(columns.names) if name in GUESS_HEADINGS]
    else:
        words = [set(map(fold, filter(None, cells))) for cells in columns.cells]
        found = [i for i, each in enumerate(words) if each and each <= GUESS_WORDS.keys()]
    if len(found) > 1:
        raise unreadable(columns.table.line, "two_guess_columns")
    return found


def _in_counted_order(
    columns: Columns, chosen: int, rolls: list[NamedRoll], options: Options
) -> list[NamedRoll]:
    """Return the rolls in the order of their rows' numbers.

    They are sorted only if a column with a heading such as "No" numbers them with no gap or repeat.
    A gap raises UnreadableRolls, unless the heading is "id" or the user has named the column.
    """
    rows = columns.table.rows
    named = {i for i, name in enumerate(columns.names) if name in COUNTER_HEADINGS}
    ordering = named | {i for i in columns.counters if columns.names[i] in ROLL_HEADINGS}
    for i in sorted((named | columns.counters) - {chosen})[:3]:
        numbers = [n for row in rows if (n := whole_number(row.cell(i))) is not None]
        if len(numbers) < len(rows):
            continue
        numbered = list(zip(numbers, rows, strict=True))
        can_order = i in ordering and len(set(numbers)) == len(rows)
        if can_order:
            numbered.sort()
        # A number that repeats, or starts again at 1, is not a gap.
        gaps = [row for (a, _), (b, row) in pairwise(numbered) if b > 1 and b not in (a, a + 1)]
        is_counter = i in ordering or len(gaps) * 4 < len(rows)
        if gaps and options.column is None and is_counter and columns.names[i] != "id":
            raise unreadable(gaps[0].line, "numbering")
        if can_order and not gaps:
            return sorted(rolls, key=lambda each: numbers[each.row])
    return rolls
