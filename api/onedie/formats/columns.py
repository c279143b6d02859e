"""Decides which column of a table holds the rolls."""

import re
from itertools import pairwise

from onedie.formats.cells import BLANKS, TIME, counts_up, fold, heading_of, is_roll
from onedie.formats.messages import unreadable
from onedie.formats.names import is_initials
from onedie.formats.records import Table
from onedie.formats.tokens import has_other_words
from onedie.formats.vocabulary import (
    COUNT_HEADINGS,
    COUNTER_HEADINGS,
    COUNTING_HEADINGS,
    KNOWN_HEADINGS,
    MONTH,
    OPENING_WORDS,
    OTHER_HEADINGS,
    PLAYER_HEADINGS,
    RESULT_HEADINGS,
    ROLL_COLUMNS,
    ROLL_HEADINGS,
    SCORE_WORDS,
    SUM_HEADINGS,
    VALUE_HEADINGS,
)
from onedie.rules.terms import FACES

# Only this many rows are used to decide what each column holds, which bounds the work.
ROWS_TO_JUDGE_BY = 50


def named_column(table: Table, column: str) -> int:
    """Return the index of the column that the user named, by its heading or its number from 1.

    Raises UnreadableRolls unless exactly one column fits.
    """
    column = column.strip()
    numbers = [str(i + 1) for i in range(len(table.headings))]
    if column in numbers:
        return numbers.index(column)
    # Try the heading as it is written first, so that "Die (red)" is not taken for "Die (blue)".
    for normalise in (fold, heading_of):
        names = [normalise(heading) for heading in table.headings]
        wanted = normalise(column)
        if wanted and names.count(wanted) == 1:
            return names.index(wanted)
    raise unreadable(table.line, "no_such_column", column)


class Columns:
    """Classifies a table's columns by their headings and their first rows."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.length = len(table.rows)
        self.names = [heading_of(heading) for heading in table.headings]
        indexes = range(len(self.names))
        rows = table.rows[:ROWS_TO_JUDGE_BY]
        self.cells = [[row.cell(i) for row in rows] for i in indexes]
        self.has_times = any(map(tells_time, self.cells))
        # The indexes of the columns that have a whole number in some cell.
        self.numeric = {i for i in indexes if any(map(str.isdigit, self.cells[i]))}
        # The indexes of the columns that seem to number the rows.
        self.counters = {i for i in indexes if _is_counter(self.cells[i])}
        # The indexes of the columns with a heading for rolls, such as "Value" or "Die 2".
        self.headed = {i for i in indexes if self.names[i].rstrip(" #0123456789") in ROLL_COLUMNS}
        for i in indexes:
            # "NR" heads a player's column, unless that column numbers the rows.
            if is_initials(table.headings[i]) and not self._rises(i):
                self.names[i] = table.headings[i]
        # The indexes of the columns that may hold rolls, or just numbers from 1 to 6.
        self._candidates = {i for i in indexes if self._is_candidate(i)}
        # The indexes of the columns that may each hold one player's rolls, or one die's.
        self.of_rolls = [i for i in sorted(self._candidates) if self._may_be_own_rolls(i)]

    def find_roll_column(self, totals: list[int], *, has_names: bool) -> int:
        """Return the index of the one column that can hold the rolls.

        `totals` are columns that are known to hold totals. `has_names` is true if some column may
        say who threw each row.

        Raises UnreadableRolls if none or several can, or if the table may be a tally.
        """
        if not totals and self._may_be_tally():
            raise unreadable(self.table.line, "tally")
        candidates = self._narrow_down(self._candidates.difference(totals))
        if not candidates:
            candidates = self.headed - self.counters
        if len(candidates) == 1:
            [only] = candidates
            if totals or self._is_in_order(only, has_names):
                return only
        raise unreadable(self.table.line, self._cause_of_doubt(candidates))

    def _cause_of_doubt(self, candidates: set[int]) -> str:
        """Return the error's cause, such as "no_heading", when no column can be chosen."""
        with_roll_heading = [i for i in candidates if self.names[i] in ROLL_COLUMNS]
        besides_counters = candidates - self.counters
        if len(with_roll_heading) > 1 or (self.counters and len(besides_counters) > 1):
            return "two_roll_columns"
        # In up to six rows with no headings, 1, 2, 3 may be either row numbers or rolls.
        is_short = self.length <= len(FACES)
        is_all_numbers = len(self.numeric) == len(self.names)
        if self.counters and is_short and is_all_numbers and not self.table.is_headed:
            return "counter_or_rolls"
        return "no_heading"

    def _is_candidate(self, i: int) -> bool:
        """Return whether column `i` may hold the rolls.

        Under a heading such as "Value", a single roll is enough. Otherwise at least half of the
        filled cells must be rolls. A heading such as "Score" rules the column out, and so does the
        month in a log line that begins "Dec 5 19:04:01".
        """
        rolls = sum(map(is_roll, self.cells[i]))
        filled = sum(cell not in BLANKS for cell in self.cells[i])
        before_time = i + 1 < len(self.cells) and TIME.fullmatch(self.cells[i + 1][0])
        is_day = before_time and not self.table.is_headed and MONTH.fullmatch(self.names[i])
        if not rolls or is_day or self.names[i] in OTHER_HEADINGS:
            return False
        return i in self.headed or 2 * rolls >= filled

    def _may_be_own_rolls(self, i: int) -> bool:
        """Return whether candidate `i` holds neither row numbers, totals nor the opening roll."""
        heading = self.names[i]
        is_numbering = heading in {"", *ROLL_HEADINGS} and _counts_again(self.cells[i])
        counts = i in self.counters and (self.length > 2 or heading in {"", *ROLL_HEADINGS})
        has_score_word = not (SCORE_WORDS | SUM_HEADINGS).isdisjoint(heading.split())
        return not (is_numbering or counts or has_score_word or heading in OPENING_WORDS)

    def _rises(self, i: int) -> bool:
        numbers = [int(cell) for cell in self.cells[i] if re.fullmatch("[0-9]{1,9}", cell)]
        is_full = len(numbers) >= len(self.cells[i]) - 1
        return i in self.counters or (is_full and all(a < b for a, b in pairwise(numbers)))

    def _narrow_down(self, candidates: set[int]) -> set[int]:
        """Return the candidate columns, without those that look like row numbers or constants.

        Columns with a heading such as "Value" are preferred. At least one candidate is always kept.
        """
        # A heading such as "Roll" may stand over the rolls, or over their numbers 1, 2, 3.
        may_number = {i for i in candidates if self.names[i] in ROLL_HEADINGS}
        numbering = {i for i in may_number if i in self.counters or _counts_again(self.cells[i])}
        # In up to four rows, real rolls may all be the same by chance.
        constant = {i for i in candidates if self.length > 4 and len(set(self.cells[i])) == 1}
        patterned = numbering | constant
        has_better_column = bool((candidates & self.headed) - patterned)

        candidates = _without(candidates, self._sure_counters(candidates))
        candidates = _without(candidates, constant - self.headed)
        if has_better_column:
            candidates = _without(candidates, patterned)

        headed = candidates & self.headed
        has_value_heading = any(self.names[i] in VALUE_HEADINGS - RESULT_HEADINGS for i in headed)
        if not (self.table.is_headed and has_value_heading):
            return candidates
        # A title "Dice,," above rows like "3,5,2" parses as the headings "Dice", "" and "". Reading
        # only the first column would lose most of the rolls. So columns of rolls with a blank
        # heading stay candidates, and the table is refused as ambiguous.
        unnamed = {i for i in candidates if not self.names[i] and all(map(is_roll, self.cells[i]))}
        return headed | unnamed

    def _sure_counters(self, candidates: set[int]) -> set[int]:
        """Return the columns that surely hold row numbers, and not rolls that happen to be 1, 2, 3.

        Counting up is proof enough if there are over three rows, or if the first row has a 0.
        Otherwise the column's heading must also be blank. In a log, it must have a label such as
        "Roll", or come before the rolls as in "Toss 2: 5".
        """
        if self.length > 3 or self._starts_with_zero():
            return self.counters
        if self.table.is_headed:
            return {i for i in self.counters if not self.names[i]}
        rolls = min(candidates - self.counters, default=0)
        return {
            i for i in self.counters if self.names[i] in ROLL_HEADINGS or self._numbers(i, rolls)
        }

    def _numbers(self, counter: int, rolls: int) -> bool:
        """Return whether, in a short log, column `counter` numbers the rolls in column `rolls`."""
        is_log = len(self.numeric) < len(self.names)
        # "Red 1, blue 5" above "Red 2, blue 3" may be two dice.
        may_be_dice = self.names[counter] and self.names[rolls] and self.length < 3
        # "Team 1: [3, 5]" above "Team 2: [6, 1]" may be two players.
        may_be_players = self.cells[rolls][0].startswith("[") and not self.has_times
        return is_log and counter < rolls and not may_be_dice and not may_be_players

    def _starts_with_zero(self) -> bool:
        return "0" in self.table.rows[0].cells

    def _is_in_order(self, i: int, has_names: bool) -> bool:
        """Return whether column `i` can be read downwards as one throw after another."""
        counts_up = i in self.counters and self.length > 1
        has_other_numbers = bool(self.numeric - self.counters - {i})
        if counts_up and has_other_numbers and self.names[i] not in VALUE_HEADINGS:
            return False
        if self.table.is_headed:
            return True
        label_columns = [cells for cells in self.cells if _is_label(cells[0])]
        if any(cell.startswith("[") for cell in self.cells[i]):
            # The cells are whole lists, as in "Ann [3, 5]" above "Bo [2, 6]". Different labels
            # that are not names may still mean one list for each player, in an unknown order.
            has_one_label = all(len(set(cells)) == 1 for cells in label_columns)
            return has_names or (has_one_label and PLAYER_HEADINGS.isdisjoint(self.names))
        is_numbered = self.counters and (self.length > len(FACES) or self._starts_with_zero())
        return bool(label_columns or self.has_times or is_numbered or len(self.numeric) < 2)

    def _may_be_tally(self) -> bool:
        """Return whether the table may be a tally, which lists each face once with its count."""
        if self.length > len(FACES):
            return False
        # A tally's column of faces has a different value in each row.
        all_different = {i for i, cells in enumerate(self.cells) if len(set(cells)) == self.length}
        counts = {i for i in self.numeric if self.names[i] in COUNT_HEADINGS}
        if counts:
            return bool(all_different - counts)

        # No column has a heading like "Count". So suspect a tally only if there are exactly six
        # rows.
        row_number_headings = {"", *COUNTER_HEADINGS} if self.table.is_headed else COUNTING_HEADINGS
        is_numbered = any(self.names[i] in row_number_headings for i in self.counters)
        if self.length != len(FACES) or self.has_times or is_numbered:
            return False
        face_columns = {i for i in all_different if all(map(is_roll, self.cells[i]))}
        face_columns &= self.counters | self.headed
        if not self.table.is_headed:
            # The faces may also be written as words.
            face_columns |= all_different - self.numeric
        may_be_counts = {i for i in self.numeric if self.names[i] not in KNOWN_HEADINGS}
        return any(may_be_counts - {faces} for faces in face_columns)


def _without(candidates: set[int], unlikely: set[int]) -> set[int]:
    """Return `candidates - unlikely`, or `candidates` unchanged if that would be empty."""
    return (candidates - unlikely) or candidates


def _is_label(cell: str) -> bool:
    # A time may have letters too, as in 2026-12-24T19:01Z.
    return cell == "#" or (has_other_words(cell) and not TIME.fullmatch(cell))


def tells_time(cells: list[str]) -> bool:
    """Return whether a column holds times, dates, or large rising numbers like timestamps."""
    if all(re.fullmatch(r"[1-9][0-9]{2,18}(\.[0-9]+)?", cell) for cell in cells):
        return len(cells) > 2 and all(float(a) < float(b) for a, b in pairwise(cells))
    return all(map(TIME.fullmatch, cells))


def _is_counter(cells: list[str]) -> bool:
    """Return whether a column seems to hold row numbers.

    Row numbers count up, as 1, 2, 3 does. Shuffled ones are recognised too, if there are at least
    seven, none repeats, and at least one is from 1 to 6.
    """
    # Ignore any decimals, so that 1.0 and 1,0 count as 1.
    numbers = [re.split("[.,]", cell)[0] for cell in cells]
    if len(numbers) > 3 and not numbers[0].isdigit():
        # The opening roll's row may have no number.
        del numbers[0]
    if counts_up(numbers):
        return True
    are_many = len(numbers) > len(FACES) and all(map(str.isdigit, numbers))
    all_differ = len(set(numbers)) == len(numbers)
    return are_many and all_differ and any(map(is_roll, numbers))


def _counts_again(cells: list[str]) -> bool:
    """Return whether a column counts in a pattern such as 1, 2, 3, 1, 2, 3 or 1, 1, 2, 2.

    The opening roll's row may come first, with a 0 or with no number.
    """
    cells = cells[1:] if cells[0] != "1" and not is_roll(cells[0]) else cells
    rows = range(len(cells))
    for period in range(2, len(cells) // 2 + 1):
        restarting = [str(row % period + 1) for row in rows]
        repeating = [str(row // period + 1) for row in rows]
        if cells in (restarting, repeating):
            return True
    return False
