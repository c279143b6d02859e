"""Tables as spreadsheets save them. The rolls are in the column whose heading says so."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from onedie.formats.decoding import fold
from onedie.formats.vocabulary import (
    DIE_FACES,
    GUESS_HEADINGS,
    GUESS_WORDS,
    OTHER_HEADINGS,
    ROLL_HEADINGS,
    ROLLS,
    SPREADSHEET_ERROR,
    VALUE_HEADINGS,
    WrittenRoll,
    counts_up,
    unreadable,
)
from onedie.rules.terms import Guess

MAX_LINES_ABOVE_HEADINGS = 50
MAX_COLUMNS_OF_ROLLS = 8

_ROLL_COLUMNS = VALUE_HEADINGS | ROLL_HEADINGS
_KNOWN_HEADINGS = _ROLL_COLUMNS | GUESS_HEADINGS | OTHER_HEADINGS
_WORD = r"[^\W\d]{1,10}"
# 4, 4.0, 4,00E+00, ⚃, the '4 and ="4" of a number kept as text, or a guess beside the number.
_ROLL_CELL = re.compile(
    rf"(?:({_WORD})[ :]{{0,3}})?['=\"+]{{0,2}}0?([1-6{DIE_FACES}])(?:[.,]0*)?"
    rf"(?:[eE]\+?00?)?\"? ?({_WORD})?"
)
_ONLY_ROLLS = re.compile(rf"[\s,;]*[1-6{DIE_FACES}][1-6{DIE_FACES}\s,;]*")


class _Headings(NamedTuple):
    line: int
    separator: str
    names: list[str]


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_table(lines: list[str], separators: str) -> list[WrittenRoll] | None:
    """None if no line reads as the headings of a table of rolls."""
    headings = _find_headings(lines, separators)
    if headings is None:
        return None
    rows = list(_rows(lines, headings))
    if rows and _is_too_wide(rows[0], headings) and _known_count(headings) < 2:
        # "Dice, Friday" above "3, 5, 2" is a title above a list.
        return None
    for number, line in enumerate(lines[: headings.line - 1], 1):
        if _ONLY_ROLLS.fullmatch(line):
            raise unreadable(number, "above_headings")

    column = _roll_column(headings, [row for row in rows if not _is_comment(row)])
    guess_columns = [i for i, name in enumerate(headings.names) if name in GUESS_HEADINGS]
    if len(guess_columns) > 1:
        raise unreadable(headings.line, "two_guess_columns")
    rolls = []
    for row in rows:
        if _is_comment(row):
            if len(row.cells) == len(headings.names) and _is_roll(row.cell(column)):
                raise unreadable(row.line, "comment_or_row")
        elif _is_too_wide(row, headings):
            raise unreadable(row.line, "too_many_cells")
        else:
            rolls.append(_read_row(row, column, guess_columns))
    return rolls


def _find_headings(lines: list[str], separators: str) -> _Headings | None:
    found = None
    written = ((number, line) for number, line in enumerate(lines, 1) if line.strip(" \t;,"))
    for number, line in islice(written, MAX_LINES_ABOVE_HEADINGS):
        if found and _has_roll_under(found, line):
            break
        readings = [
            _Headings(number, separator, [_heading(cell) for cell in _split(line, separator)])
            for separator in separators
        ]
        # A later line wins, since a title such as "Dice;;" also looks like headings.
        found = max(filter(_are_headings, readings), key=_known_count, default=found)
    return found


def _has_roll_under(headings: _Headings, line: str) -> bool:
    cells = zip(headings.names, _split(line, headings.separator), strict=False)
    return any(name in _ROLL_COLUMNS and _is_roll(cell) for name, cell in cells)


def _split(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except (csv.Error, ValueError):
        return []
    return [cell.strip() for cell in cells]


def _heading(cell: str) -> str:
    name = re.sub(r"\(.*\)|\[.*\]", "", fold(cell)).replace("_", " ")
    return " ".join(name.split()).strip(" :.*'")


def _are_headings(candidate: _Headings) -> bool:
    names = candidate.names
    if len(names) < 2 or _ROLL_COLUMNS.isdisjoint(names) or any(map(_is_roll, names)):
        return False
    return names[0] == "#" or not names[0].startswith("#")


def _known_count(headings: _Headings) -> int:
    return sum(name in _KNOWN_HEADINGS for name in headings.names)


def _rows(lines: list[str], headings: _Headings) -> Iterator[_Row]:
    body = (line.rstrip(" ") + "\n" for line in lines[headings.line :])
    # Strict, or a quote left open in a note would swallow the rolls below it.
    reader = csv.reader(body, delimiter=headings.separator, skipinitialspace=True, strict=True)
    while True:
        line = headings.line + reader.line_num + 1
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:
            raise unreadable(line, "broken_quotes") from None
        is_repeat = len(cells) == len(headings.names) and all(
            _heading(cell) == name for cell, name in zip(cells, headings.names, strict=True)
        )
        if any(cells) and not is_repeat:
            yield _Row(line, cells)


def _is_comment(row: _Row) -> bool:
    first = row.cells[0]
    if SPREADSHEET_ERROR.fullmatch(first):
        return False
    # "#1" numbers its row.
    return first.startswith("#") and not (first[1:].isdigit() and any(row.cells[1:]))


def _is_too_wide(row: _Row, headings: _Headings) -> bool:
    return any(row.cells[len(headings.names) :])


def _is_roll(cell: str) -> bool:
    match = _ROLL_CELL.fullmatch(cell)
    return match is not None and all(not w or fold(w) in GUESS_WORDS for w in match.group(1, 3))


def _roll_column(headings: _Headings, rows: list[_Row]) -> int:
    names = headings.names

    def is_counter(column: int) -> bool:
        return counts_up([re.split("[.,]", row.cell(column))[0] for row in rows])

    def could_be_rolls(column: int) -> bool:
        return all(_is_roll(row.cell(column)) for row in rows) and not is_counter(column)

    candidates = [i for i, name in enumerate(names) if name in _ROLL_COLUMNS]
    if len(candidates) > MAX_COLUMNS_OF_ROLLS:
        raise unreadable(headings.line, "two_roll_columns")
    if len(candidates) > 1:
        # A column of colours or outcomes under "Die" or "Result" is no rival.
        filled = [i for i in candidates if any(_is_roll(row.cell(i)) for row in rows)]
        candidates = filled or candidates
        if any(names[i] in VALUE_HEADINGS for i in candidates):
            candidates = [i for i in candidates if names[i] in VALUE_HEADINGS or could_be_rolls(i)]
        else:
            candidates = [i for i in candidates if not is_counter(i)] or candidates
        if len(candidates) > 1:
            raise unreadable(headings.line, "two_roll_columns")

    column = candidates[0]
    only_counts = names[column] in ROLL_HEADINGS and len(rows) > 1 and is_counter(column)
    for other, name in enumerate(names[: len(rows[0].cells)] if rows else ()):
        is_rival = not name or (only_counts and name not in _KNOWN_HEADINGS)
        if other != column and is_rival and could_be_rolls(other):
            raise unreadable(headings.line, "no_heading")
    return column


def _read_row(row: _Row, column: int, guess_columns: list[int]) -> WrittenRoll:
    cell = row.cell(column)
    if not cell:
        raise unreadable(row.line, "no_roll")
    match = _ROLL_CELL.fullmatch(cell)
    if match is None or not _is_roll(cell):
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
