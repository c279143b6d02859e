"""Finds the rows of a table that hold no roll: comments, titles and footers."""

import re
from collections import Counter
from itertools import pairwise

from onedie.formats.cells import fold, heading_of, is_roll
from onedie.formats.messages import unreadable
from onedie.formats.names import is_initials
from onedie.formats.records import Row, Table, WrittenRoll
from onedie.formats.titles import MAX_FOOTERS, is_footer, is_title, statistic_in
from onedie.formats.tokens import has_other_words
from onedie.formats.vocabulary import (
    ALSO_PEOPLES_NAMES,
    COUNTER_HEADINGS,
    COUNTING_HEADINGS,
    OPENING_WORDS,
    OTHER_HEADINGS,
    PLAYER_HEADINGS,
    SPREADSHEET_ERROR,
    STATISTICS,
    TARGET_WORDS,
    TITLE_WORDS,
)
from onedie.rules.terms import MAX_PLAYERS

_SUBTITLE_WORDS = TITLE_WORDS - ALSO_PEOPLES_NAMES
_NOT_OF_ROLLS = OTHER_HEADINGS - COUNTER_HEADINGS


def asides_in(table: Table) -> list[Row]:
    """Return the comments in a table with headings, or a log's subtitles such as "Game 2"."""
    if table.is_headed:
        return list(filter(_is_comment, table.rows))
    by_word: dict[str, list[Row]] = {}
    for row in table.rows:
        filled = list(filter(None, row.cells))
        if len(filled) == 2 and fold(filled[0]) in _SUBTITLE_WORDS and not is_initials(filled[0]):
            by_word.setdefault(fold(filled[0]), []).append(row)
    return [
        row
        for word, rows in by_word.items()
        if word in TARGET_WORDS or not _are_a_players_rolls(rows, len(table.rows))
        for row in rows
    ]


def _are_a_players_rolls(rows: list[Row], count: int) -> bool:
    """Return whether rows with a word such as "Set" are a player's, among `count` rows in all.

    They are if they come as often as a player's turns, and their numbers do not count up.
    """
    numbers = [re.sub("[^0-9]", "", "".join(row.cells))[:9] for row in rows]
    counts = all(b == "1" != a or int(b or 0) == int(a or 0) + 1 for a, b in pairwise(numbers))
    return not counts and len(rows) * (MAX_PLAYERS + 1) >= count


def split_off_footers(rows: list[Row], names: list[str]) -> tuple[list[Row], list[Row]]:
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


def is_footer_row(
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


def title_among(rows: list[Row], names: list[str], column: int) -> Row | None:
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


def refuse_odd_rows(rows: list[Row], names: list[str], column: int, is_headed: bool) -> None:
    """Raise UnreadableRolls if a row among the rolls looks like a summary, such as "Total 5".

    It also raises if the last row's label stands out from the others. In a table with no headings,
    that applies to every row, and so does a label like "Points" just before the roll.
    """
    openings = [row for row in (rows[0], rows[-1]) if _is_opening(row, column)]
    odd = [row for row in _with_own_label(rows, names, column) if row not in openings]
    if is_headed:
        odd = [row for row in odd if row is rows[-1]]
    if column > 0:
        for row in rows:
            label = _label_of(row, names)
            is_points = not is_headed and column == 1 and fold(label) in _NOT_OF_ROLLS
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


def check_headings_and_comments(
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


def is_past_the_end(row: Row, above: Row, column: int) -> bool:
    """Return whether the column of rolls has ended, and this row only continues longer columns."""
    return not row.cell(column) and all(above.cell(i) for i, c in enumerate(row.cells) if c)


def _is_comment(row: Row) -> bool:
    first = row.cells[0]
    # A first cell such as "#1" is a row's number, and not a comment.
    is_number = first[1:].isdigit() and any(row.cells[1:])
    return first.startswith("#") and not is_number and not SPREADSHEET_ERROR.fullmatch(first)


def _label_of(row: Row, names: list[str]) -> str:
    """Return the row's label, such as "Total", or "" for an ordinary numbered row.

    The label is in the column with a heading such as "No", or else in the first column.
    """
    counter = next((i for i, name in enumerate(names[:10]) if name in COUNTER_HEADINGS), 0)
    label = row.cell(counter) or next(filter(None, row.cells), "")
    return "" if sum(map(bool, row.cells)) > 1 and re.search("[0-9]", label) else label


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


def _is_opening(row: Row, column: int) -> bool:
    """Return whether the row has a label such as "Start", or is round 0."""
    return any(cell == "0" or heading_of(cell) in OPENING_WORDS for cell in row.cells[:column])
