"""Tables as spreadsheets save them. Headings or contents say which column holds the rolls."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from onedie.formats.decoding import fold
from onedie.formats.titles import has_unexplained_face
from onedie.formats.vocabulary import (
    COUNT_HEADINGS,
    COUNTER_HEADINGS,
    DIE_FACES,
    GUESS_HEADINGS,
    GUESS_WORDS,
    OTHER_HEADINGS,
    ROLL_HEADINGS,
    ROLLS,
    SPREADSHEET_ERROR,
    SUM_HEADINGS,
    VALUE_HEADINGS,
    Line,
    Reading,
    WrittenRoll,
    counts_up,
    unreadable,
)
from onedie.rules.terms import FACES, Guess

MAX_LINES_ABOVE_HEADINGS = 50
_ROWS_TO_JUDGE_BY = 50

_ROLL_COLUMNS = VALUE_HEADINGS | ROLL_HEADINGS
_KNOWN_HEADINGS = _ROLL_COLUMNS | GUESS_HEADINGS | OTHER_HEADINGS
_WORD = r"[^\W\d]{1,10}"
# 4, 4.0, 4,00E+00, ⚃, the '4 and ="4" of a number kept as text, or a guess beside the number.
_ROLL_CELL = re.compile(
    rf"(?:({_WORD})[ :]{{0,3}})?['=\"+]{{0,2}}0?([1-6{DIE_FACES}])(?:[.,]0*)?"
    rf"(?:[eE]\+?00?)?\"? ?({_WORD})?"
)
# 3, 5; 2
_ONLY_ROLLS = re.compile(rf"[\s,;]*[1-6{DIE_FACES}][1-6{DIE_FACES}\s,;]*")
# Opening roll;4
_ROLL_WORD = re.compile(r"\b(?:open|start|first|roll\b|throw\b|åpn|første)", re.IGNORECASE)
# 14
_SHORT_NUMBER = re.compile(rf"[0-9]{{1,2}}|[{DIE_FACES}]")


class _Headings(NamedTuple):
    line: int
    separator: str
    names: list[str]


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_table(lines: list[str], separators: str) -> Reading | None:
    """None if no line has a known heading for a column of rolls."""
    headings = _find_headings(lines, separators)
    if headings is None:
        return None
    rows = list(_rows(lines, headings))
    if rows and _is_too_wide(rows[0], headings) and _known_count(headings) < 2:
        # "Dice, Friday" above "3, 5, 2" is a title above a list.
        return None
    above = [Line(n, text) for n, text in enumerate(lines[: headings.line - 1], 1)]
    for number, text in above:
        names_a_roll = _ROLL_WORD.search(text) and has_unexplained_face(text.partition("#")[0])
        if _ONLY_ROLLS.fullmatch(text) or names_a_roll:
            raise unreadable(number, "above_headings")
    reading = _read_rows(headings, rows)
    reading.other_lines[:0] = [line for line in above if line.text.strip(" \t;,")]
    return reading


def read_under_title(title: Line, lines: list[Line], separators: str) -> Reading | None:
    """As many names as the lines below have cells make a table, in whatever language.

    None if `title` is only a title.
    """
    for separator in (*separators, None):
        names = _split(title.text, separator)
        if len(names) < 2 or (sum(map(bool, names)) < 2 and names[0]):
            continue
        rows = [Row(line.number, _split(line.text, separator)) for line in lines]
        if separator:
            is_table = len(rows[0].cells) == len(names)
        else:
            # "Game 3" is no row of names, and "1. 3" or "352 644" no row of a table.
            cells = [cell for row in rows for cell in row.cells]
            is_grid = len(rows) > 1 and all(len(row.cells) == len(names) for row in rows)
            is_table = is_grid and all(map(_SHORT_NUMBER.fullmatch, cells))
            is_table = is_table and not any(map(str.isdigit, names))
        if is_table:
            return _read_rows(_Headings(title.number, "", list(map(_heading, names))), rows)
    return None


def _read_rows(headings: _Headings, rows: list[Row]) -> Reading:
    names, filled = headings.names, [row for row in rows if not _is_comment(row)]
    if not filled:
        raise unreadable(headings.line, "no_rolls")
    column = _roll_column(headings, filled)
    guess_columns = [i for i, name in enumerate(names) if name in GUESS_HEADINGS]
    if len(guess_columns) > 1:
        raise unreadable(headings.line, "two_guess_columns")
    others = [name for i, name in enumerate(names) if name and i not in (column, *guess_columns)]
    reading = Reading([], other_columns=others)
    for row in rows:
        if _is_comment(row):
            if len(row.cells) == len(names) and _is_roll(row.cell(column)):
                raise unreadable(row.line, "comment_or_row")
            reading.other_lines.append(Line(row.line, " ".join(row.cells)))
        elif _is_too_wide(row, headings):
            raise unreadable(row.line, "too_many_cells")
        else:
            reading.rolls.append(read_row(row, column, guess_columns))
    return reading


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


def _split(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return [cell.strip('"') for cell in line.split()]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except (csv.Error, ValueError):
        return []
    return [cell.strip() for cell in cells]


def _heading(cell: str) -> str:
    # Roll (1-6)
    name = re.sub(r"\(.*\)|\[.*\]", "", fold(cell)).replace("_", " ")
    return " ".join(name.split()).strip(" :.*'")


def _are_headings(candidate: _Headings) -> bool:
    names = candidate.names
    if len(names) < 2 or _ROLL_COLUMNS.isdisjoint(names) or any(map(_is_roll, names)):
        return False
    return names[0] == "#" or not names[0].startswith("#")


def _known_count(headings: _Headings) -> int:
    return sum(name in _KNOWN_HEADINGS for name in headings.names)


def _rows(lines: list[str], headings: _Headings) -> Iterator[Row]:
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
            yield Row(line, cells)


def _is_comment(row: Row) -> bool:
    first = row.cells[0]
    if SPREADSHEET_ERROR.fullmatch(first):
        return False
    # "#1" numbers its row.
    return first.startswith("#") and not (first[1:].isdigit() and any(row.cells[1:]))


def _is_too_wide(row: Row, headings: _Headings) -> bool:
    return any(row.cells[len(headings.names) :])


def _is_roll(cell: str) -> bool:
    match = _ROLL_CELL.fullmatch(cell)
    return match is not None and all(not w or fold(w) in GUESS_WORDS for w in match.group(1, 3))


def _roll_column(headings: _Headings, rows: list[Row]) -> int:
    names = headings.names
    # The first rows tell enough, and bound the work on a wide table.
    sample = rows[:_ROWS_TO_JUDGE_BY]
    columns = [[row.cell(i) for row in sample] for i in range(len(names))]
    # In 1.0 and 1,0 the counter is the part before the mark.
    counters = {i for i, c in enumerate(columns) if counts_up([re.split("[.,]", x)[0] for x in c])}
    with_faces = [i for i, cells in enumerate(columns) if any(map(_is_roll, cells))]
    with_numbers = [i for i, cells in enumerate(columns) if any(map(str.isdigit, cells))]
    unexplained = [i for i in with_faces if i not in counters and names[i] not in _KNOWN_HEADINGS]

    candidates = [i for i, name in enumerate(names) if name in _ROLL_COLUMNS]
    if len(candidates) > 1:
        # A column of colours or outcomes under "Die" or "Result" is no rival.
        candidates = [i for i in candidates if i in with_faces] or candidates
        if any(names[i] in VALUE_HEADINGS for i in candidates):
            full = {i for i in candidates if all(map(_is_roll, columns[i]))} - counters
            candidates = [i for i in candidates if names[i] in VALUE_HEADINGS or i in full]
        else:
            candidates = [i for i in candidates if i not in counters] or candidates
        if len(candidates) > 1:
            raise unreadable(headings.line, "two_roll_columns")

    if candidates:
        column = candidates[0]
        others = [names[i] for i in with_numbers if i != column and i not in counters]
        unknown = [name for name in others if name not in _KNOWN_HEADINGS]
        # A tally has each face once, beside its count.
        is_once_each = len(set(columns[column])) == len(rows) <= len(FACES)
        is_counted = COUNT_HEADINGS.intersection(others) or (unknown and len(rows) == len(FACES))
        if is_once_each and is_counted:
            raise unreadable(headings.line, "tally")
        only_counts = names[column] in ROLL_HEADINGS and column in counters and len(rows) > 1
        if not only_counts or not (unknown or SUM_HEADINGS.intersection(others)):
            if any(not names[i] and all(map(_is_roll, columns[i])) for i in unexplained):
                raise unreadable(headings.line, "no_heading")
            return column

    # No heading names the rolls. They are the one column that has no other reason to hold faces,
    # if a counter shows that each row is one throw. Six rows or very few may be a tally, or rolls.
    is_headed = any(names[i] in COUNTER_HEADINGS or not names[i] for i in counters)
    is_plain = is_headed or "0" in rows[0].cells or len(rows) in (4, 5) or len(rows) > len(FACES)
    if len(unexplained) == 1 and counters and is_plain:
        return unexplained[0]
    is_tally = COUNT_HEADINGS.intersection(names) or (counters and len(rows) == len(FACES))
    cause = "two_roll_columns" if len(unexplained) > 1 and counters else "no_heading"
    raise unreadable(headings.line, "tally" if is_tally and len(names) == 2 else cause)


def read_row(row: Row, column: int, guess_columns: list[int]) -> WrittenRoll:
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
