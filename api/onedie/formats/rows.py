"""Reads the rolls in a table's rows, and skips its comments, titles and footers."""

import re
from collections import Counter
from itertools import pairwise

from onedie.errors import UnreadableRolls
from onedie.formats.cells import ROLL_CELL, fold, heading_of, is_roll, items_of
from onedie.formats.columns import Columns, named_column
from onedie.formats.messages import UnreadableTable, unreadable
from onedie.formats.records import ROLLS, Reading, Row, Table, WrittenRoll
from onedie.formats.titles import MAX_FOOTERS, is_footer, is_title, statistic_in
from onedie.formats.tokens import has_other_words
from onedie.formats.vocabulary import (
    ALSO_PEOPLES_NAMES,
    COUNTER_HEADINGS,
    COUNTING_HEADINGS,
    GUESS_HEADINGS,
    GUESS_WORDS,
    OTHER_HEADINGS,
    PLAYER_HEADINGS,
    ROLL_HEADINGS,
    SPREADSHEET_ERROR,
    STATISTICS,
    TITLE_WORDS,
)
from onedie.rules.terms import Guess


def read_table(table: Table, column: str | None = None) -> Reading:
    """Read the rolls in the named column, or else in the only column that can hold them.

    Raises UnreadableRolls. If the table has rows and several columns, that is an UnreadableTable,
    which lists the columns.
    """
    try:
        return _read(table, column)
    except UnreadableRolls as error:
        if len(table.headings) < 2 or not table.rows:
            raise
        raise UnreadableTable(error, table) from None


def read_row(row: Row, column: int, guess_columns: list[int]) -> WrittenRoll:
    """Return the roll in one row, with any guess from its own cell or from `guess_columns`.

    Raises UnreadableRolls if the cell is not a roll, or the guess is not clear.
    """
    cell = row.cell(column)
    if not cell:
        raise unreadable(row.line, "no_roll")
    match = ROLL_CELL.fullmatch(cell)
    if match is None or not is_roll(cell):
        raise unreadable(row.line, "not_a_face", cell)
    guesses = set[Guess]()
    for word in (*match.group(1, 3), *map(row.cell, guess_columns)):
        if word and word not in ("-", "–", "—"):
            if fold(word) not in GUESS_WORDS:
                raise unreadable(row.line, "not_a_guess", word)
            guesses.add(GUESS_WORDS[fold(word)])
    if len(guesses) > 1:
        raise unreadable(row.line, "two_guesses")
    return ROLLS[match[2], guesses.pop() if guesses else None]


def _read(table: Table, column: str | None) -> Reading:
    names = [heading_of(heading) for heading in table.headings]
    is_aside = _is_comment if table.is_headed else _is_subtitle
    skipped = [row for row in table.rows if is_aside(row)]
    rows, last_rows = _split_off_footers([row for row in table.rows if not is_aside(row)], names)
    if not rows:
        raise unreadable(table.line, "no_rolls")
    columns = Columns(table._replace(rows=rows))
    chosen = columns.find_roll_column() if column is None else named_column(table, column)
    if table.is_headed:
        _check_headings_and_comments(table, names, chosen, skipped)
    for row in rows:
        if any(row.cells[len(names) :]):
            raise unreadable(row.line, "too_many_cells")
    while column and len(rows) > 1 and _is_past_the_end(rows[-1], rows[-2], chosen):
        skipped.append(rows.pop())
    if not table.is_headed and (title := _title_among(rows, names, chosen)):
        skipped.append(title)
        rows = rows[1:]
    guesses = _guess_columns(columns)
    _refuse_odd_rows(rows, names, chosen, table.is_headed)
    in_order = _in_counted_order(rows, columns, chosen, is_strict=column is None)
    rolls = _rolls_in(in_order, chosen, guesses)

    for row in last_rows:
        if _is_footer_row(row, rows, rolls, names, chosen):
            skipped.append(row)
        else:
            rolls += _rolls_in([row], chosen, guesses)
    used = (chosen, *guesses)
    unused = [heading for i, heading in enumerate(table.headings) if heading and i not in used]
    lines = sorted(table.other_lines + [row.as_line() for row in skipped])
    return Reading(rolls, lines, unused, [row.line for row in rows], table, chosen)


def _check_headings_and_comments(
    table: Table, names: list[str], column: int, comments: list[Row]
) -> None:
    """Raise UnreadableRolls if the row of headings, or a comment, may really hold a roll."""
    if re.fullmatch("[1-9][0-9]?", names[column]):
        # A heading that is a number, such as 7, shows that this line is really the first row of
        # data. Report that number as an invalid roll.
        raise unreadable(table.line, "not_a_face", names[column])
    for row in comments:
        if len(row.cells) == len(names) and is_roll(row.cell(column)):
            raise unreadable(row.line, "comment_or_row")


def _is_footer_row(
    row: Row, rows_above: list[Row], rolls: list[WrittenRoll], names: list[str], column: int
) -> bool:
    """Return whether a row below the rolls is a footer such as "Max 6", and not one more roll.

    "Max" could also be a player, so two things are tested: whether the label stands out from the
    other rows' labels, and whether 6 is indeed the highest roll. Raises UnreadableRolls if the two
    tests disagree.
    """
    label = _label_of(row, names)
    number = row.cell(column) if any(row.cells[1:]) else ""
    may_be_player = statistic_in(label) in ALSO_PEOPLES_NAMES and is_roll(number)
    has_footer_label = True
    if may_be_player:
        has_footer_label = row in _with_own_label([*rows_above, row], names, column)
    if has_footer_label != is_footer(label, rolls, number):
        raise unreadable(row.line, "footer_or_row")
    return has_footer_label


def _rolls_in(rows: list[Row], column: int, guesses: list[int]) -> list[WrittenRoll]:
    return [
        read_row(Row(row.line, [item, *map(row.cell, guesses)]), 0, [1] if guesses else [])
        for row in rows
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


def _is_comment(row: Row) -> bool:
    first = row.cells[0]
    # A first cell such as "#1" is a row's number, and not a comment.
    is_number = first[1:].isdigit() and any(row.cells[1:])
    return first.startswith("#") and not is_number and not SPREADSHEET_ERROR.fullmatch(first)


def _is_subtitle(row: Row) -> bool:
    """Return whether the row is a subtitle such as "Round 2"."""
    filled = list(filter(None, row.cells))
    return len(filled) == 2 and fold(filled[0]) in TITLE_WORDS - ALSO_PEOPLES_NAMES


def _is_past_the_end(row: Row, above: Row, column: int) -> bool:
    """Return whether the column of rolls has ended, and this row only continues longer columns."""
    return not row.cell(column) and all(above.cell(i) for i, c in enumerate(row.cells) if c)


def _label_of(row: Row, names: list[str]) -> str:
    """Return the row's label, such as "Total", or "" for an ordinary numbered row.

    The label is in the column with a heading such as "No", or else in the first column.
    """
    counter = next((i for i, name in enumerate(names[:10]) if name in COUNTER_HEADINGS), 0)
    label = row.cell(counter) or next(filter(None, row.cells), "")
    return "" if sum(map(bool, row.cells)) > 1 and re.search("[0-9]", label) else label


def _split_off_footers(rows: list[Row], names: list[str]) -> tuple[list[Row], list[Row]]:
    """Split the rows into the rolls and the last few that may be footers.

    A row whose label occurs more than once is not a footer, since that label is a player's name.
    """
    labels = [_label_of(row, names) for row in rows]
    end = len(rows)
    seen = Counter(labels)
    while end > max(1, len(rows) - MAX_FOOTERS) and seen[label := labels[end - 1]] == 1:
        is_alone = sum(map(bool, rows[end - 1].cells)) == 1 and not label.startswith(("#", "="))
        if not (statistic_in(label) or (is_alone and has_other_words(label) and is_title(label))):
            break
        end -= 1
    return rows[:end], rows[end:]


def _with_own_label(rows: list[Row], names: list[str], column: int) -> list[Row]:
    """Return the rows whose label stands out, such as the last in Ann, Bo, Ann, Bo, Total.

    The list is usually empty. It is also empty if more than two rows have a unique label.
    """
    found = []
    for i in range(min(column, 3)):
        if names[i] in {"", *PLAYER_HEADINGS, *COUNTING_HEADINGS} or rows[0].cell(i).isdigit():
            labels = [re.sub("[0-9][0-9.:,]*", "0", fold(row.cell(i))) for row in rows]
            counts = Counter(labels)
            own = [n for n, label in enumerate(labels) if counts[label] == 1]
            # A unique label suggests a title or a footer. But in Ann, Bo, Cy, Ann, the unique names
            # are just players. So require that some label occurs three times, or that the unique
            # ones are all in the first or last row.
            is_settled = max(counts.values()) > 2 or set(own) <= {0, len(rows) - 1}
            found += [rows[n] for n in own if is_settled and len(own) < min(3, len(rows))]
    return found


def _title_among(rows: list[Row], names: list[str], column: int) -> Row | None:
    """Return the first row if it is a title, such as "June 5" above "Bo 3", and else None.

    Raises UnreadableRolls if it may be either a title or a roll.
    """
    first = rows[0]
    label = rows[0].cells[:column]
    if not is_title(first.as_line().text) or any(r.cells[:column] == label for r in rows[1:]):
        return None
    if first in _with_own_label(rows, names, column):
        return first
    if column == 1:
        raise unreadable(first.line, "other_shape")
    return None


def _refuse_odd_rows(rows: list[Row], names: list[str], column: int, is_headed: bool) -> None:
    """Raise UnreadableRolls if a row among the rolls looks like a summary, such as "Total 5".

    It also raises if the last row's label stands out from the others. In a table with no headings,
    that applies to every row, and so does a label like "Points" just before the roll.
    """
    odd = _with_own_label(rows, names, column)
    if is_headed:
        odd = [row for row in odd if row is rows[-1]]
    if column > 0:
        for row in rows:
            label = _label_of(row, names)
            is_points = not is_headed and column == 1 and fold(label) in OTHER_HEADINGS
            is_statistic = statistic_in(label) not in (None, *ALSO_PEOPLES_NAMES)
            if is_points or is_statistic:
                odd.append(row)
    # The label may also follow the number, as in "5 total".
    last = [fold(cell).strip(":") for cell in rows[-1].cells if cell]
    if len(last) == 2 and last[1] in STATISTICS.keys() - ALSO_PEOPLES_NAMES:
        odd.append(rows[-1])
    if odd:
        first_odd = min(odd)
        may_be_footer = is_headed or first_odd is rows[-1]
        raise unreadable(first_odd.line, "footer_or_row" if may_be_footer else "other_shape")


def _in_counted_order(rows: list[Row], columns: Columns, chosen: int, is_strict: bool) -> list[Row]:
    """Return the rows in the order of their row numbers.

    They are sorted only if a column with a heading such as "No" numbers them with no gap or repeat.
    If `is_strict`, a gap raises UnreadableRolls, unless the heading is "id".
    """
    named = {i for i, name in enumerate(columns.names) if name in COUNTER_HEADINGS}
    ordering = named | {i for i in columns.counters if columns.names[i] in ROLL_HEADINGS}
    for i in sorted((named | columns.counters) - {chosen})[:3]:
        if not all(re.fullmatch("[0-9]{1,9}", row.cell(i)) for row in rows):
            continue
        numbered = [(int(row.cell(i)), row) for row in rows]
        can_order = i in ordering and len(dict(numbered)) == len(rows)
        if can_order:
            numbered.sort()
        # A number that repeats, or starts again at 1, is not a gap.
        gaps = [row for (a, _), (b, row) in pairwise(numbered) if b > 1 and b not in (a, a + 1)]
        is_counter = i in ordering or len(gaps) * 4 < len(rows)
        if gaps and is_strict and is_counter and columns.names[i] != "id":
            raise unreadable(gaps[0].line, "numbering")
        if can_order and not gaps:
            return [row for _, row in numbered]
    return rows
