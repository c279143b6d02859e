"""Finds the table in lines that a spreadsheet saved, or that are laid out like it."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from onedie.formats.cells import heading_of, is_roll
from onedie.formats.columns import ROWS_TO_JUDGE_BY
from onedie.formats.frames import has_other_words, has_unexplained_face
from onedie.formats.vocabulary import (
    DIE_FACES,
    KNOWN_HEADINGS,
    ROLL_COLUMNS,
    Line,
    Row,
    Table,
    unreadable,
)

MAX_LINES_ABOVE_HEADINGS = 50

# 3, 5; 2
_ONLY_ROLLS = re.compile(rf"[\s,;]*[1-6{DIE_FACES}][1-6{DIE_FACES}\s,;]*")
# Opening roll;4
_ROLL_WORD = re.compile(r"\b(?:open|start|first|roll\b|throw\b|åpn|første)", re.IGNORECASE)
# #, rolled, 1d6 or 🎲
LABEL_WORD = re.compile(r"[^\W_]+|[#\U0001f300-\U0001faff]")
# 14
_SHORT_NUMBER = re.compile(rf"[0-9]{{1,2}}|[{DIE_FACES}]")


class _Headings(NamedTuple):
    line: int
    separator: str
    names: list[str]


def headed_table(
    lines: list[str], separators: str, wanted: Collection[str] = ROLL_COLUMNS
) -> Table | None:
    """None if no line has one of the `wanted` headings."""
    headings = _find_headings(lines, separators, wanted)
    if headings is None:
        return None
    rows = list(rows_under(lines, headings.line, headings.separator))
    if rows and any(rows[0].cells[len(headings.names) :]) and _known_count(headings) < 2:
        # "Dice, Friday" above "3, 5, 2" is a title above a list.
        return None
    above = [Line(n, text) for n, text in enumerate(lines[: headings.line - 1], 1)]
    for number, text in above:
        names_a_roll = _ROLL_WORD.search(text) and has_unexplained_face(text.partition("#")[0])
        if _ONLY_ROLLS.fullmatch(text) or names_a_roll:
            raise unreadable(number, "above_headings")
    written = split(lines[headings.line - 1], headings.separator)
    return Table(headings.line, written, rows, [line for line in above if line.text.strip(" \t;,")])


def table_under(title: Line, lines: list[Line], separators: str) -> Table | None:
    """As many names as the lines below have cells make a table, in whatever language.

    None if `title` is only a title.
    """
    for separator in (*separators, None):
        names = split(title.text, separator)
        if len(names) < 2 or (sum(map(bool, names)) < 2 and names[0]):
            continue
        rows = _rows_of(lines, separator)
        if not rows:
            continue
        if separator:
            is_table = len(rows[0].cells) == len(names)
        else:
            # "Game 3" is no row of names, and "1. 3" or "352 644" no row of a table.
            cells = [cell for row in rows for cell in row.cells]
            is_grid = len(rows) > 1 and all(len(row.cells) == len(names) for row in rows)
            is_table = is_grid and all(map(_SHORT_NUMBER.fullmatch, cells))
            is_table = is_table and not any(map(str.isdigit, names))
        if is_table:
            # The "rolls" of "My rolls" heads no column of its own.
            looked_up = set(map(heading_of, names))
            is_phrase = looked_up & ROLL_COLUMNS and looked_up - KNOWN_HEADINGS and not separator
            return Table(title.number, names, rows, [], is_headed=not is_phrase)
    return None


def separated_table(lines: list[Line], separators: str) -> Table | None:
    """Lines with a roll among the same number of cells. The first may hold headings."""
    for separator in separators:
        rows = _rows_of(lines, separator) if lines and separator in lines[0].text else []
        if len(rows) < 2 or len({len(row.cells) for row in rows}) > 1 or len(rows[0].cells) < 2:
            continue
        first = rows[0]
        # The commas of "got 3, 5, 2" part no cells.
        is_sentence = any(has_other_words(c) and has_unexplained_face(c) for c in rows[1].cells)
        if any(map(is_roll, rows[1].cells)) and not is_sentence:
            if all(has_other_words(cell) or not cell for cell in first.cells):
                return Table(first.line, first.cells, rows[1:], [])
            return Table(first.line, labels_of(rows), rows, [], is_headed=False)
    return None


def rows_under(lines: list[str], start: int, separator: str) -> Iterator[Row]:
    """Those below the headings on line `start`, apart from empty ones and the headings again."""
    names = list(map(heading_of, split(lines[start - 1], separator)))
    body = (line.rstrip(" ") + "\n" for line in lines[start:])
    # Strict, or a quote left open in a note would swallow the rolls below it.
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = start + reader.line_num + 1
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:
            raise unreadable(line, "broken_quotes") from None
        is_repeat = len(cells) == len(names) and all(
            heading_of(cell) == name for cell, name in zip(cells, names, strict=True)
        )
        if any(cells) and not is_repeat:
            yield Row(line, cells)


def labels_of(rows: list[Row]) -> list[str]:
    """For each column, the word that stands before it in every row, or ""."""
    rows = rows[:ROWS_TO_JUDGE_BY]
    before = (
        {
            "".join([w for w in LABEL_WORD.findall(cell[-40:]) if not w.isdigit()][-1:])
            for cell in cells
        }
        for cells in zip(*(["", *row.cells[:-1]] for row in rows), strict=True)
    )
    return [words.pop() if len(words) == 1 else "" for words in before]


def split(line: str, separator: str | None) -> list[str]:
    """The cells of one line. With no separator, spaces part them."""
    if separator is None:
        return [cell.strip('"') for cell in line.split()]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except (csv.Error, ValueError):
        return []
    return [cell.strip() for cell in cells]


def _rows_of(lines: list[Line], separator: str | None) -> list[Row]:
    rows = (Row(line.number, split(line.text, separator) or [line.text]) for line in lines)
    return [row for row in rows if any(row.cells)]


def _find_headings(lines: list[str], separators: str, wanted: Collection[str]) -> _Headings | None:
    found = None
    written = ((number, line) for number, line in enumerate(lines, 1) if line.strip(" \t;,"))
    for number, line in islice(written, MAX_LINES_ABOVE_HEADINGS):
        if found:
            under = zip(found.names, split(line, found.separator), strict=False)
            if any(name in wanted and is_roll(cell) for name, cell in under):
                break
        readings = [
            _Headings(number, separator, [heading_of(cell) for cell in split(line, separator)])
            for separator in separators
        ]
        # A later line wins, since a title such as "Dice;;" also looks like headings.
        headings = (each for each in readings if _are_headings(each.names, wanted))
        found = max(headings, key=_known_count, default=found)
    return found


def _are_headings(names: list[str], wanted: Collection[str]) -> bool:
    if len(names) < 2 or not any(name in wanted for name in names) or any(map(is_roll, names)):
        return False
    return names[0] == "#" or not names[0].startswith("#")


def _known_count(headings: _Headings) -> int:
    return sum(name in KNOWN_HEADINGS for name in headings.names)
