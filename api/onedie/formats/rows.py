"""The rolls in a table: its rows in order, without comments and footers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from onedie.formats.cells import heading_of, is_roll, items_of, read_row
from onedie.formats.columns import ROWS_TO_JUDGE_BY, Columns, named_column
from onedie.formats.decoding import fold
from onedie.formats.frames import footers_start, is_footer
from onedie.formats.vocabulary import (
    COUNTER_HEADINGS,
    COUNTING_HEADINGS,
    DIE_FACES,
    FOOTER_WORDS,
    GUESS_HEADINGS,
    PLAYER_HEADINGS,
    SPREADSHEET_ERROR,
    Line,
    Reading,
    Row,
    Table,
    counts_up,
    unreadable,
)
from onedie.rules.terms import FACES

# -3.5 or [3, 5]
_BARE = re.compile(rf"[-0-9.,\[\] {DIE_FACES}]*")


def read_table(table: Table, column: str | None = None) -> Reading:
    """The rolls in the column that is named, or else in the only one that can hold them."""
    names = [heading_of(heading) for heading in table.headings]
    # A footer's label stands in the counter's column, or else first in its row.
    counter = next((i for i, name in enumerate(names) if name in COUNTER_HEADINGS), 0)
    end = footers_start(
        [next(_labels_in(row, [counter, *range(len(row.cells))]), "") for row in table.rows]
    )
    comments = {row.line for row in table.rows if table.is_headed and _is_comment(row)}
    rows = [row for row in table.rows[:end] if row.line not in comments]
    if not rows:
        raise unreadable(table.line, "no_rolls")
    judged = table._replace(rows=rows)
    chosen = Columns(judged).of_rolls() if column is None else named_column(judged, column)
    if table.is_headed and re.fullmatch("[1-9][0-9]?", names[chosen]):
        # What was taken for headings is a first row with an impossible roll.
        raise unreadable(table.line, "not_a_face", names[chosen])
    guesses = [i for i, name in enumerate(names) if name in GUESS_HEADINGS and table.is_headed]
    if len(guesses) > 1:
        raise unreadable(table.line, "two_guess_columns")

    passed = table.rows[end:]
    for row in table.rows[:end]:
        if row.line in comments:
            if len(row.cells) == len(names) and is_roll(row.cell(chosen)):
                raise unreadable(row.line, "comment_or_row")
            passed.append(row)
        elif any(row.cells[len(names) :]):
            raise unreadable(row.line, "too_many_cells")
    _refuse_doubtful_footers(rows, names, chosen)
    rows = _in_counted_order(rows, names, chosen)
    if not table.is_headed and column is None:
        _refuse_gaps(rows, names, chosen)
    rolls = [
        read_row(Row(row.line, [item, *map(row.cell, guesses)]), 0, [1] if guesses else [])
        for row in rows
        for item in items_of(row.cell(chosen))
    ]
    others = [name for i, name in enumerate(names) if name and i not in (chosen, *guesses)]
    lines = [Line(row.line, " ".join(filter(None, row.cells))) for row in passed]
    return Reading(rolls, sorted(table.other_lines + lines), others)


def is_log(table: Table) -> bool:
    """Whether each row has a label, a time or a count that goes past the faces.

    Other bare numbers are rather a list with a mistake.
    """
    rows = table.rows[:ROWS_TO_JUDGE_BY]
    labels = ([c for c in row.cells if not _BARE.fullmatch(c) and not is_roll(c)] for row in rows)
    if all(labels):
        return True
    columns = Columns(table)
    return columns.is_timed or (bool(columns.counters) and len(rows) > len(FACES))


def _is_comment(row: Row) -> bool:
    first = row.cells[0]
    if SPREADSHEET_ERROR.fullmatch(first):
        return False
    # "#1" numbers its row.
    return first.startswith("#") and not (first[1:].isdigit() and any(row.cells[1:]))


def _labels_in(row: Row, columns: Iterable[int]) -> Iterator[str]:
    """The filled cells. A note such as "sum is 7" is no label, unless it is the whole row."""
    is_alone = sum(map(bool, row.cells)) == 1
    cells = filter(None, map(row.cell, columns))
    return ("" if not is_alone and re.search("[0-9]", cell) else cell for cell in cells)


def _refuse_doubtful_footers(rows: list[Row], names: list[str], column: int) -> None:
    """A row with a label beside its number, or a last one that the counter has not counted."""
    doubtful = [row for row in rows if any(map(is_footer, _labels_in(row, range(column))))]
    last = [fold(cell).strip(":") for cell in rows[-1].cells if cell]
    if len(last) == 2 and last[1] in FOOTER_WORDS:
        doubtful.append(rows[-1])
    counted = [row.cells[0] for row in rows if row.cells[0].isdigit()]
    if column and len(counted) > max(1, len(rows) - 4) and counts_up(counted):
        doubtful += [row for row in rows[len(counted) :] if not row.cells[0].isdigit()]
    for i in [i for i in range(column) if names[i] in {"", *PLAYER_HEADINGS}][:3]:
        label, above = rows[-1].cell(i), Counter(row.cell(i) for row in rows[:-1])
        # No name, or a new one after the players have all had two turns, or one under a margin.
        is_settled = list(above) == [""] or ("" not in above and 1 not in above.values())
        if len(rows) > 2 and is_settled and label not in above and not re.search("[0-9]", label):
            doubtful.append(rows[-1])
    if doubtful:
        raise unreadable(doubtful[0].line, "footer_or_row")


def _in_counted_order(rows: list[Row], names: list[str], column: int) -> list[Row]:
    """Rows that were sorted by something else go back in the order of their numbers."""
    for i in [i for i, name in enumerate(names) if name in COUNTING_HEADINGS and i != column][:3]:
        ordered = sorted(rows, key=lambda row: row.cell(i).zfill(9))
        if counts_up([row.cell(i) for row in ordered]):
            return ordered
    return rows


def _refuse_gaps(rows: list[Row], names: list[str], column: int) -> None:
    """A log's counter may stand still or start again, but a jump means that a line is lost."""
    for i, name in enumerate(names):
        start = [row.cell(i) for row in rows[:ROWS_TO_JUDGE_BY]]
        if i != column and (name in COUNTING_HEADINGS or counts_up(start)):
            for before, row in pairwise(rows):
                pair = before.cell(i), row.cell(i)
                are_numbers = all(re.fullmatch("[0-9]{1,9}", cell) for cell in pair)
                if are_numbers and int(pair[1]) > int(pair[0]) + 1:
                    raise unreadable(row.line, "numbering")
