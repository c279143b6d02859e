"""Decides which column of a table holds the rolls."""

import re
from itertools import pairwise

from onedie.formats.cells import TIME, counts_up, fold, heading_of, is_roll
from onedie.formats.messages import unreadable
from onedie.formats.records import Table
from onedie.formats.tokens import has_other_words
from onedie.formats.vocabulary import (
    COUNT_HEADINGS,
    COUNTER_HEADINGS,
    COUNTING_HEADINGS,
    KNOWN_HEADINGS,
    OTHER_HEADINGS,
    PLAYER_HEADINGS,
    RESULT_HEADINGS,
    ROLL_COLUMNS,
    ROLL_HEADINGS,
    VALUE_HEADINGS,
)
from onedie.rules.terms import FACES

# Only this many rows are examined. That is enough, and it bounds the work on a large table.
ROWS_TO_JUDGE_BY = 50


def named_column(table: Table, column: str) -> int:
    """Return the index of the column that the user named, by its heading or its number from 1.

    Raises UnreadableRolls unless exactly one column fits.
    """
    numbers = [str(i + 1) for i in range(len(table.headings))]
    for spelling in (str.strip, fold, heading_of):
        names = numbers if spelling is str.strip else list(map(spelling, table.headings))
        if names.count(wanted := spelling(column.strip())) == 1 and wanted:
            return names.index(wanted)
    raise unreadable(table.line, "no_such_column", column)


class Columns:
    """Classifies a table's columns by their headings and first rows. Its sets hold column
    indexes.
    """

    def __init__(self, table: Table) -> None:
        self.table = table
        self.length = len(table.rows)
        self.names = names = list(map(heading_of, table.headings))
        rows = table.rows[:ROWS_TO_JUDGE_BY]
        self.cells = cells = [[row.cell(i) for row in rows] for i in range(len(names))]
        self.numeric = {i for i, column in enumerate(cells) if any(map(str.isdigit, column))}
        self.counters = {i for i, column in enumerate(cells) if _is_counter(column)}
        self.is_timed = any(map(tells_time, cells))
        # The columns with a heading for rolls. A number after it is ignored, as in "Die 2".
        self.headed = {i for i, n in enumerate(names) if n.rstrip(" #0123456789") in ROLL_COLUMNS}

    def find_roll_column(self) -> int:
        """Return the index of the one column that can hold the rolls.

        Raises UnreadableRolls if there is none or there are several, or if the table may be a
        tally.
        """
        if self._may_be_tally():
            raise unreadable(self.table.line, "tally")
        left = self._strongest(set(filter(self._is_candidate, range(len(self.names)))))
        if len(left := left or self.headed - self.counters) == 1 and self._is_in_order(min(left)):
            return min(left)
        exact = [i for i in left if self.names[i] in ROLL_COLUMNS]
        if len(exact) > 1 or (self.counters and len(left - self.counters) > 1):
            raise unreadable(self.table.line, "two_roll_columns")
        may_count = self.counters and not self.table.is_headed and self.length <= len(FACES)
        is_bare = len(self.numeric) == len(self.names)
        raise unreadable(
            self.table.line, "counter_or_rolls" if may_count and is_bare else "no_heading"
        )

    def _is_candidate(self, i: int) -> bool:
        faces = sum(map(is_roll, self.cells[i]))
        filled = sum(map(bool, self.cells[i]))
        is_faces = faces > 0 and (i in self.headed or 2 * faces >= filled)
        return is_faces and self.names[i] not in OTHER_HEADINGS

    def _strongest(self, left: set[int]) -> set[int]:
        """Narrow the candidate columns down, by dropping those that look like counters or
        constants.
        """
        names = self.names
        cells = self.cells
        is_headed = self.table.is_headed
        # In a short table, real rolls may count up or stay the same by chance.
        numbering = {i for i in left if names[i] in ROLL_HEADINGS}
        is_sure = self.length > 3 or "0" in self.table.rows[0].cells
        counts = {
            i for i in self.counters if is_sure or (not names[i] if is_headed else i in numbering)
        }
        still = {i for i in left if len(set(cells[i])) == 1 and self.length > 4}
        idle = still | {i for i in numbering if i in self.counters or _counts_again(cells[i])}
        for weak in (counts, still - self.headed, idle if left & self.headed - idle else set()):
            left = left - weak or left
        values = {i for i in left & self.headed if names[i] in VALUE_HEADINGS - RESULT_HEADINGS}
        # An unnamed column of faces remains a rival, since "Dice" above three columns is a title.
        rivals = {
            i for i in left if i in self.headed or (not names[i] and all(map(is_roll, cells[i])))
        }
        return rivals if is_headed and values else left

    def _is_in_order(self, i: int) -> bool:
        """Return whether column `i`, the only candidate, can be read downwards as successive
        throws.
        """
        others = self.numeric - self.counters - {i}
        if (
            i in self.counters
            and self.length > 1
            and others
            and self.names[i] not in VALUE_HEADINGS
        ):
            return False
        if self.table.is_headed:
            return True
        labels = [column for column in self.cells if has_other_words(column[0])]
        if any(cell.startswith("[") for cell in self.cells[i]):
            # If each player has a list of their own, the order of the throws is unknown.
            return all(len(set(c)) == 1 for c in labels) and PLAYER_HEADINGS.isdisjoint(self.names)
        is_counted = self.counters and (self.length > len(FACES) or "0" in self.table.rows[0].cells)
        return bool(labels or self.is_timed or is_counted or len(self.numeric) < 2)

    def _may_be_tally(self) -> bool:
        """Return whether the table may be a tally, which lists each face once with its count."""
        names = self.names
        is_headed = self.table.is_headed
        distinct = {i for i, c in enumerate(self.cells) if len(set(c)) == self.length <= len(FACES)}
        faces = {i for i in distinct if all(map(is_roll, self.cells[i]))}
        if counts := {i for i in self.numeric if names[i] in COUNT_HEADINGS}:
            return bool(distinct - counts)
        numbering = {"", *COUNTER_HEADINGS} if is_headed else COUNTING_HEADINGS
        is_numbered = any(names[i] in numbering for i in self.counters)
        if self.length != len(FACES) or self.is_timed or is_numbered:
            return False
        sides = faces & (self.counters | self.headed) | (
            set() if is_headed else distinct - self.numeric
        )
        return any(names[i] not in KNOWN_HEADINGS for side in sides for i in self.numeric - {side})


def tells_time(cells: list[str]) -> bool:
    """Return whether a column holds times of day, dates, or large rising numbers like
    timestamps.
    """
    if all(re.fullmatch(r"[1-9][0-9]{2,18}(\.[0-9]+)?", cell) for cell in cells):
        return len(cells) > 2 and all(float(a) < float(b) for a, b in pairwise(cells))
    return all(map(TIME.fullmatch, cells))


def _is_counter(cells: list[str]) -> bool:
    """Return whether a column numbers its rows.

    It does if it counts up, or if it has over six numbers that all differ and one could be a face.
    """
    # Ignore any decimals, so that 1.0 and 1,0 count as 1.
    numbers = [re.split("[.,]", cell)[0] for cell in cells]
    is_distinct = len(set(numbers)) == len(numbers) > len(FACES) and all(map(str.isdigit, numbers))
    return counts_up(numbers) or (is_distinct and any(map(is_roll, numbers)))


def _counts_again(cells: list[str]) -> bool:
    """Return whether a column counts in a repeating pattern, as 1, 2, 3, 1, 2, 3 or 1, 1, 2, 2
    do.
    """
    places = range(len(cells))
    return any(
        cells in ([str(n % step + 1) for n in places], [str(n // step + 1) for n in places])
        for step in range(2, len(cells) // 2 + 1)
    )
