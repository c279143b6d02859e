"""Which column of a table holds the rolls."""

import re
from itertools import pairwise

from onedie.formats.cells import TIME, heading_of, is_roll
from onedie.formats.decoding import fold
from onedie.formats.vocabulary import (
    COUNT_HEADINGS,
    COUNTER_HEADINGS,
    COUNTING_HEADINGS,
    KNOWN_HEADINGS,
    MONTH,
    OTHER_HEADINGS,
    PLAYER_HEADINGS,
    ROLL_COLUMNS,
    ROLL_HEADINGS,
    SUM_HEADINGS,
    VALUE_HEADINGS,
    Table,
    UnclearColumn,
    counts_up,
    unreadable,
)
from onedie.rules.terms import FACES

# The first rows tell enough, and bound the work on a wide table.
ROWS_TO_JUDGE_BY = 50


def named_column(table: Table, column: str) -> int:
    """By its number from 1, its exact heading in any case, or its heading as it is looked up."""
    numbers = [str(i + 1) for i in range(len(table.headings))]
    for spelling in (str.strip, fold, heading_of):
        names = numbers if spelling is str.strip else list(map(spelling, table.headings))
        if names.count(wanted := spelling(column.strip())) == 1 and wanted:
            return names.index(wanted)
    raise UnclearColumn(unreadable(table.line, "no_such_column", column), table)


class Columns:
    """What the headings and the first rows show of each column."""

    def __init__(self, table: Table) -> None:
        self.table, self.length = table, len(table.rows)
        self.names = names = list(map(heading_of, table.headings))
        rows = table.rows[:ROWS_TO_JUDGE_BY]
        self.cells = cells = [[row.cell(i) for row in rows] for i in range(len(names))]
        # In 1.0 and 1,0 the counter is the part before the mark.
        self.counters = {
            i for i, c in enumerate(cells) if counts_up([re.split("[.,]", x)[0] for x in c])
        }
        self.with_faces = {i for i, column in enumerate(cells) if any(map(is_roll, column))}
        self.with_numbers = {i for i, column in enumerate(cells) if any(map(str.isdigit, column))}
        self.is_timed = any(map(_tells_time, cells))
        explaining = KNOWN_HEADINGS if table.is_headed else OTHER_HEADINGS
        self.unexplained = {
            i for i in self.with_faces - self.counters if names[i] not in explaining
        }

    def of_rolls(self) -> int:
        """Refuses a tally, and raises UnclearColumn if no one column is the rolls'."""
        headed = self._headed_as_rolls() if self.table.is_headed else None
        return self._only_one_left() if headed is None else headed

    def _headed_as_rolls(self) -> int | None:
        names, cells = self.names, self.cells
        candidates = {i for i, name in enumerate(names) if name in ROLL_COLUMNS}
        if len(candidates) > 1:
            # A column of colours or outcomes under "Die" or "Result" is no rival.
            candidates = candidates & self.with_faces or candidates
            if values := {i for i in candidates if names[i] in VALUE_HEADINGS}:
                full = {i for i in candidates if all(map(is_roll, cells[i]))}
                candidates = values | {i for i in full if not counts_up(sorted(cells[i]))}
            else:
                candidates = candidates - self.counters or candidates
        if len(candidates) > 1:
            raise self._unclear("two_roll_columns")
        if not candidates:
            return None

        (column,) = candidates
        others = {names[i] for i in self.with_numbers - self.counters - candidates}
        unknown = others - KNOWN_HEADINGS
        # A tally has each face once, beside its count.
        is_once_each = len(set(cells[column])) == self.length <= len(FACES)
        if is_once_each and (others & COUNT_HEADINGS or (unknown and self.length == len(FACES))):
            raise unreadable(self.table.line, "tally")
        only_counts = names[column] in ROLL_HEADINGS and column in self.counters and self.length > 1
        if only_counts and (unknown or others & SUM_HEADINGS):
            return None
        if any(not names[i] and all(map(is_roll, cells[i])) for i in self.unexplained):
            raise self._unclear("no_heading")
        return column

    def _only_one_left(self) -> int:
        """The one column with no other reason to hold faces, if each row is plainly one throw."""
        names, is_headed, left = self.names, self.table.is_headed, self.unexplained
        may_be_tally = bool(self.counters) and self.length == len(FACES)
        is_throws = self.is_timed or self._is_counted()
        if not is_headed:
            varying = {i for i, column in enumerate(self.cells) if len(set(column)) > 1}
            if len(left) > 1:
                # The 6 of "6-sided die" is part of a label, and so is the 5 of "June 5".
                left = {i for i in left if not MONTH.fullmatch(names[i])}
                left = left & varying if self.length > 4 else left
            labels = [
                self.cells[i] for i in varying if not re.match(r"[0-9[⚀-⚅]", self.cells[i][0])
            ]
            may_be_tally |= any(len(set(each)) == self.length == len(FACES) for each in labels)
            has_players = not PLAYER_HEADINGS.isdisjoint(names)
            is_labelled = any(names[i] for i in left) or (has_players and self.length > 4)
            is_throws |= is_labelled and not may_be_tally
            # A list for each player does not give the order of the throws.
            if any(cell[:1] == "[" for i in left for cell in self.cells[i]):
                is_throws &= not labels and not has_players
        if len(left) == 1 and is_throws:
            return min(left)
        is_narrow = len(names if is_headed else self.with_numbers) <= 2
        if is_narrow and (may_be_tally or COUNT_HEADINGS.intersection(names)):
            raise unreadable(self.table.line, "tally")
        raise self._unclear("two_roll_columns" if len(left) > 1 and self.counters else "no_heading")

    def _is_counted(self) -> bool:
        """Without a heading to say so, 1 to 6 may be faces, and a count to 3 may be rolls."""
        if self.table.is_headed:
            is_named = any(self.names[i] in {"", *COUNTER_HEADINGS} for i in self.counters)
        else:
            counting = self.counters | (self.with_numbers - self.with_faces)
            is_named = any(self.names[i] in COUNTING_HEADINGS for i in counting)
        is_long = self.length in (4, 5) or self.length > len(FACES)
        return is_named or (bool(self.counters) and (is_long or "0" in self.table.rows[0].cells))

    def _unclear(self, cause: str) -> UnclearColumn:
        return UnclearColumn(unreadable(self.table.line, cause), self.table)


def _tells_time(cells: list[str]) -> bool:
    """By the clock, or in numbers that are large and rise."""
    if all(re.fullmatch(r"[1-9][0-9]{2,18}(\.[0-9]+)?", cell) for cell in cells):
        return len(cells) > 2 and all(float(a) < float(b) for a, b in pairwise(cells))
    return all(map(TIME.fullmatch, cells))
