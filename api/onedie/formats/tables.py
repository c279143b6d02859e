"""Finds a table in lines of text: as CSV with or without headings, or as columns with spaces."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from onedie.formats.cells import counts_up, heading_of, is_roll
from onedie.formats.columns import ROWS_TO_JUDGE_BY, tells_time
from onedie.formats.messages import unreadable
from onedie.formats.records import Line, ListParts, Row, Table
from onedie.formats.titles import has_unexplained_face
from onedie.formats.tokens import has_other_words, is_only_rolls
from onedie.formats.vocabulary import DIE_FACES, KNOWN_HEADINGS, ROLL_COLUMNS
from onedie.rules.terms import FACES

MAX_LINES_ABOVE_HEADINGS = 50
_LONGEST_TYPED_ROW = 200
_MAX_TYPED_COLUMNS = 8

# Matches one word of a label, such as "#", "rolled", "1d6" or 🎲.
LABEL_WORD = re.compile(r"[^\W_]+|[#\U0001f300-\U0001faff]")
# Matches a number of one or two digits, a die face, or a dash for an empty cell.
_SHORT_CELL = re.compile(rf"[0-9]{{1,2}}|[{DIE_FACES}–—-]")
# Matches one heading in a line where a single space may be a part of a name.
_SPACED_APART = re.compile(r"\S+(?: \S+)*")
_SPACED = re.compile(r"\S+")


class _Headings(NamedTuple):
    line: int
    separator: str
    names: list[str]


def headed_table(
    lines: list[str], separators: str, wanted: Collection[str] = ROLL_COLUMNS
) -> Table | None:
    """Return the table under a line that has one of the `wanted` headings, or None."""
    headings = _find_headings(lines, separators, wanted)
    if headings is None:
        return None
    rows = list(rows_under(lines, headings.line, headings.separator))
    if rows and any(rows[0].cells[len(headings.names) :]) and _known_count(headings) < 2:
        # The first row is wider than the supposed headings, so they are really a title above a
        # list, such as "Dice, Friday" above "3, 5, 2".
        return None
    above = [Line(n, text) for n, text in enumerate(lines[: headings.line - 1], 1)]
    written = split(lines[headings.line - 1], headings.separator)
    return Table(headings.line, written, rows, _as_titles(above))


def separated_table(lines: list[Line], separators: str) -> Table | None:
    """Return the table in CSV lines that have no known headings, or None if they are not a table.

    The table starts where the lines begin to have rolls and the usual number of cells. If the line
    above that has as many cells, it is taken for headings in some other language.
    """
    for separator in separators:
        if not any(separator in line.text for line in lines):
            continue
        rows = [Row(n, split(text, separator) or [text], text) for n, text in lines]
        widths = [len(row.cells) if any(map(is_roll, row.cells)) else 0 for row in rows]
        width, count = next(iter(Counter(filter(None, widths)).most_common()), (0, 0))
        if width < 2:
            continue
        start = widths.index(width)
        # In a line such as "got 3, 5, 2", the commas separate rolls and not columns.
        if any(has_other_words(cell) and has_unexplained_face(cell) for cell in rows[start].cells):
            continue
        labels = {row.cells[0] for row in rows[start:]} - {""}
        while start and ((label := rows[start - 1].cells[0]) in labels or label.isdigit()):
            start -= 1
        # A row such as ",n/a" under full headings is a row with a bad roll, and not the headings.
        if (
            start > 1
            and "" in rows[start - 1].cells
            and sum(map(bool, rows[start - 2].cells)) == width
        ):
            start -= 1
        names = rows[start - 1].cells if start else []
        body = rows[start:]
        if len(names) == width and any(names[1:]):
            return Table(rows[start - 1].line, names, body, _as_titles(lines[: start - 1]))
        # A spreadsheet writes "3,5,2", with equally many cells on each line. People type "3, 5, 2".
        is_saved = not re.search(r"[,;] |\[", body[0].text) and set(widths[start:]) <= {0, width}
        has_columns = is_saved and sum(map(is_roll, body[0].cells[:9])) + _counts(body) > 1
        if count > 1 and (has_columns or not is_only_rolls(body[0].text)):
            headings = labels_of([row for row in body if len(row.cells) == width])
            return Table(body[0].line, headings, body, _as_titles(lines[:start]), is_headed=False)
    return None


def spaced_table(titles: list[Line], lines: list[Line]) -> Table | None:
    """Return the table in lines whose columns are separated by spaces, or None if there is none.

    All the lines must have the same number of cells. The last title must then have a heading for
    each column, or else the first column must hold row numbers or times. Dashes may fill the cells
    that have nothing.
    """
    rows = [Row(n, [cell.strip('",;') for cell in text.split()], text) for n, text in lines]
    width = len(rows[0].cells)
    names = titles[-1].text.split() if titles else []
    if len(rows) < 2 or width < 2 or any(len(row.cells) != width for row in rows):
        return None
    # Use the title as headings only if none of its words is a number, which rules out "Game 3". The
    # cells below it must also all be die symbols, or numbers of one or two digits.
    is_short = all(_SHORT_CELL.fullmatch(cell) for row in rows for cell in row.cells)
    if is_short and len(names) == width and not any(map(str.isdigit, names)):
        # A title such as "Red die" is one phrase, and not a heading for each column.
        looked_up = set(map(heading_of, names))
        is_phrase = looked_up & ROLL_COLUMNS and looked_up - KNOWN_HEADINGS
        return Table(titles[-1].number, names, rows, titles[:-1], is_headed=not is_phrase)
    return Table(rows[0].line, [""] * width, rows, titles, False) if _counts(rows) else None


def typed_sheet(lines: list[str], text: ListParts) -> Table | None:
    """Return the table that the lines make if each cell is put under the nearest heading.

    That is how a sheet is typed with spaces, where a cell that has nothing is just left blank:

        Roll  Ann  Bo
        3
        4     1
        3          1

    A row with a cell for every heading need not be aligned. Returns None if two cells would be
    under one heading.
    """
    if not text.titles or len(text.body) < 2:
        return None
    title = text.titles[-1].number
    if "\t" in lines[title - 1]:
        # Tabs between the headings make it a CSV table.
        return None
    typed = [lines[number - 1].partition("#")[0].expandtabs() for number, _ in text.body]
    heading_line = lines[title - 1][:_LONGEST_TYPED_ROW]
    headings = list(_SPACED_APART.finditer(heading_line))
    if len(headings) < max(2, *(len(row.split(None, 9)) for row in typed[:ROWS_TO_JUDGE_BY])):
        headings = list(_SPACED.finditer(heading_line))
    if not 1 < len(headings) <= _MAX_TYPED_COLUMNS:
        return None
    rows = []
    for (number, written), row in zip(text.body, typed, strict=True):
        if len(cells := row.split()) != len(headings):
            cells = [""] * len(headings)
            for cell in _SPACED.finditer(row):
                distances = [max(h.start() - cell.end(), cell.start() - h.end()) for h in headings]
                if cells[nearest := distances.index(min(distances))]:
                    return None
                cells[nearest] = cell[0]
        rows.append(Row(number, cells, written))
    return Table(title, [heading[0] for heading in headings], rows, text.titles[:-1])


def _counts(rows: list[Row]) -> bool:
    """Return whether the first column clearly holds row numbers or times, with rolls beside it."""
    firsts = [row.cells[0] for row in rows[:ROWS_TO_JUDGE_BY] if any(map(is_roll, row.cells[1:]))]
    is_counter = counts_up(firsts) and (len(firsts) > len(FACES) or "0" in firsts)
    return len(firsts) > 1 and (is_counter or tells_time(firsts))


def _as_titles(lines: list[Line]) -> list[Line]:
    """Return the non-empty lines above a table. Raises UnreadableRolls if one may hold a roll."""
    for number, text in lines:
        if has_unexplained_face(text.partition("#")[0]):
            raise unreadable(number, "above_headings")
    return [line for line in lines if line.text.strip(" \t;,")]


def rows_under(lines: list[str], start: int, separator: str) -> Iterator[Row]:
    """Yield the rows below the headings on line `start`, except blanks and repeated headings."""
    names = list(map(heading_of, split(lines[start - 1], separator)))
    body = (line.rstrip(" ") + "\n" for line in lines[start:])
    # Use strict mode, or an unclosed quote in a note would swallow the rolls below it.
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
    """Return a heading for each column: the word before it in over 70% of the rows, or ""."""
    rows = rows[:ROWS_TO_JUDGE_BY]
    labels = []
    for cells in zip(*(["", *row.cells[:-1]] for row in rows), strict=True):
        words = ([w for w in LABEL_WORD.findall(cell[-40:]) if not w.isdigit()] for cell in cells)
        word, count = Counter("".join(each[-1:]) for each in words).most_common(1)[0]
        labels.append(word if count > 0.7 * len(rows) else "")
    return labels


def split(line: str, separator: str) -> list[str]:
    """Split one line of CSV into stripped cells. Returns an empty list if the csv module fails."""
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except (csv.Error, ValueError):
        return []
    return [cell.strip() for cell in cells]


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
        # Prefer a later line, since a title such as "Dice;;" also looks like headings.
        headings = (each for each in readings if _are_headings(each.names, wanted))
        found = max(headings, key=_known_count, default=found)
    return found


def _are_headings(names: list[str], wanted: Collection[str]) -> bool:
    if len(names) < 2 or not any(name in wanted for name in names) or any(map(is_roll, names)):
        return False
    return names[0] == "#" or not names[0].startswith("#")


def _known_count(headings: _Headings) -> int:
    return sum(name in KNOWN_HEADINGS for name in headings.names)
