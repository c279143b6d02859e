"""Reads rolls that are typed as a plain list, and skips its titles, footers and labels."""

import re
from itertools import pairwise
from typing import NamedTuple

from onedie.formats.cells import counts_up, fold
from onedie.formats.messages import unreadable
from onedie.formats.records import Line, Reading
from onedie.formats.titles import MAX_FOOTERS, NUMBER, is_footer, is_title, statistic_in
from onedie.formats.tokens import WORD, has_other_words, rolls_in
from onedie.formats.vocabulary import (
    COUNT_HEADINGS,
    KNOWN_HEADINGS,
    ROLL_HEADINGS,
    SPREADSHEET_ERROR,
    SUM_HEADINGS,
    TITLE_WORDS,
    VALUE_HEADINGS,
)

_HEADINGS = "|".join(sorted(VALUE_HEADINGS | ROLL_HEADINGS, key=len, reverse=True))
# Matches a word that leads into the rolls, as in "Rolls: 3 5 2" or "Roll 1: 3".
_LEAD_IN = re.compile(
    rf"(?:(?:my|our|mine|våre) )?(?:{_HEADINGS})\b(?: ?[:=,;\t]|(?= \d+ ?:))", re.I
)
# Matches an item's number in a numbered list: the "1." of "1. 3", or "1)", "1:" or "1 -".
_LABEL = re.compile(r"([0-9]{1,6})( ?[):]|\.(?![0-9])| [-–](?= ))")
# Matches a digit with only zeros for decimals, such as 3.0, 3,00 or 3.000e+00.
_DECIMAL_ZERO = re.compile(
    r"(?<![0-9])(?:(?<![0-9]\.)([0-9])\.0+(?:[eE]\+00?)?(?!\.?[0-9])"
    r"|(?<![0-9],)([0-9]),00?(?!,?[0-9]))"
)
# Matches the type names that R, numpy and pandas print with values, such as array or "dtype:
# int64".
_PRINTED_TYPE = re.compile(
    r"(?<![\w.])(?:c|(?:np\.)?(?:array|int\d+))(?=\()|(?:^Name: [^,]{0,40}, )?dtype[:=] ?\w+"
)
# Matches the index with which R starts each line of its output, such as [1] or [26].
_R_INDEX = re.compile(r"\[([0-9]{1,6}),?\](?= +\"?[0-9])")
# Matches the end of a phrase such as "20 times".
_SO_MANY = re.compile(r"[0-9] (?:times|ganger)")
# Matches one number in brackets, such as (1).
_BRACKETED = re.compile(r"[(\[] ?[+-]?[0-9]+ ?[)\]]")
# Matches text such as 3,5, which may be two rolls or one decimal number.
_TWO_CELLS = re.compile(r'"?[0-9]"?[,;]"?[0-9]"?')
_FACE_WORDS = {"face", "number", "value", "verdi", "tall"}
_FACES_IN_ORDER = list("123456")
# Matches what may be a date at the start of a line, such as "5/6", "1/2/3", "5-6-26" or "5.6.".
_SHORT_DATE = re.compile(
    r"[0-9]{1,2}(?:([-–/])[0-9]{1,2}(?:\1[0-9]{1,2})?|\.[0-9]{1,2}\.[0-9]{0,2})(?![^\s:,;])"
)
# Matches what stands between the names in "Åse vs Bo" or "Åse, Bo and Cy".
_BETWEEN_NAMES = re.compile(r" (?:vs?\.?|versus|against|mot|and|og|[-–x]) |[,;&/|+\t]", re.I)
_NO_NAMES = KNOWN_HEADINGS | TITLE_WORDS


class ListParts(NamedTuple):
    """A text's non-empty lines, sorted by their role. `body` has the lines that hold the rolls."""

    titles: list[Line]
    body: list[Line]
    footers: list[Line]
    notes: list[Line]
    # True if the rolls are introduced by a word such as "Roll:". A word such as "Face" does not
    # count, since it may introduce a tally.
    has_lead_in: bool
    # The line numbers of lines that begin with a word such as "Roll:", or follow a divider like
    # "-----".
    set_apart: set[int]


def split_list(raw_lines: list[str]) -> ListParts:
    """Split a text into the titles at its top, its lines of rolls, its footers and its # notes."""
    lines = []
    notes = []
    has_lead_in = False
    set_apart = set()
    for number, raw in enumerate(raw_lines, 1):
        written, mark, note = raw.partition("#")
        if error := SPREADSHEET_ERROR.match(raw, len(written)):
            raise unreadable(number, "not_a_face", error[0])
        if note.strip():
            notes.append(Line(number, mark + note))
        text = _DECIMAL_ZERO.sub(r"\1\2", _PRINTED_TYPE.sub("", written).strip())
        if (lead_in := _LEAD_IN.match(text)) and not has_other_words(text[lead_in.end() :]):
            # "Face 1: 3" may mean that face 1 came up three times. So a word like "Face" is no
            # proof that the numbers are rolls.
            has_lead_in = fold(lead_in[0]) not in _FACE_WORDS
            text = text[lead_in.end() :].strip()
            set_apart.add(number)
        if text.strip(' \t,;"-=_*'):
            lines.append(Line(number, text))
        elif text.strip(' \t,;"'):
            set_apart.add(number + 1)

    count = 0
    # Skip the titles. A "0" above a column of rolls counts as a title, since pandas prints that as
    # the heading of an unnamed column.
    while count < len(lines) and (is_title(lines[count].text) or _is_unnamed(lines, count)):
        count += 1
    end = len(lines)
    earliest = max(count + 1, end - MAX_FOOTERS)
    while end > earliest:
        last = lines[end - 1].text
        if not has_other_words(last) or not (statistic_in(last) or is_title(last)):
            break
        end -= 1
    return ListParts(lines[:count], lines[count:end], lines[end:], notes, has_lead_in, set_apart)


def read_list(text: ListParts) -> Reading:
    """Read the rolls in a list, line by line. Titles, footers and # notes are skipped.

    Raises UnreadableRolls if there are no rolls, or if a number is invalid or might be something
    other than a roll, such as a date, a row number or a sum.
    """
    titles, lines, footers, notes, has_lead_in, set_apart = text
    _refuse_short_dates(lines)
    apart = [line for line in lines[1:] if line.number in set_apart]
    if len(lines) > 2 and apart == lines[-1:] and len(NUMBER.findall(apart[0].text)) == 1:
        raise unreadable(apart[0].number, "footer_or_row")
    items = _without_r_indexes(lines) or _without_labels(lines, has_lead_in)
    if not items:
        _refuse_counter(lines)
        items = lines
    rolls = rolls_in(items)
    if not rolls:
        raise unreadable(titles[-1].number if titles else 1, "no_rolls")
    for number, footer in footers:
        if not is_footer(footer, rolls):
            raise unreadable(number, "footer_or_row")
    _refuse_points(items)
    _refuse_column_each(titles, items)
    return Reading(rolls, sorted(notes + titles + footers))


def refuse_sums(title: Line) -> None:
    """Raise UnreadableRolls if the title says that sums or counts follow, as "Sum of 2d6" does."""
    words = {fold(word) for word in re.findall(r"\w+", _SO_MANY.sub("", title.text))}
    if words & (SUM_HEADINGS | COUNT_HEADINGS) and not words & {"øyne", "terningøyne"}:
        raise unreadable(title.number, "sums" if words & SUM_HEADINGS else "tally")


def _refuse_short_dates(lines: list[Line]) -> None:
    """Raise UnreadableRolls if a line starts with something like 5/6 that seems to be a date.

    For example, it raises for "5/6 3 2", where the other rolls are written without a slash.
    """
    dates = [_SHORT_DATE.match(line.text) for line in lines]
    dated = [(line, date[0]) for line, date in zip(lines, dates, strict=True) if date]
    if not dated:
        return
    rest = "\n".join(n.text[d.end() if d else 0 :] for n, d in zip(lines, dates, strict=True))
    mark = re.escape(dated[0][1].lstrip("0123456789")[0])
    is_unlike = NUMBER.search(rest) and not re.search(f"[0-9]{mark}[0-9]", rest)
    is_heading = dated[0][1] == lines[0].text and len(lines) > 1 and not dates[1]
    is_pairs = len(dated) > 1 and len(NUMBER.findall(rest)) == 1
    if (is_unlike and not is_pairs) or is_heading:
        raise unreadable(dated[0][0].number, "short_date", dated[0][1])


def _refuse_column_each(titles: list[Line], items: list[Line]) -> None:
    """Raise UnreadableRolls if each player may have a column of their own.

    For example, it raises for "Ann Bo" above several lines that have two rolls each.
    """
    rows = [NUMBER.findall(item.text) for item in items]
    width = len(rows[0])
    is_grid = all(len(row) == width for row in rows[:-1]) and len(rows[-1]) <= width
    if len(rows) > 1 and width > 1 and is_grid and all(len(n) == 1 for n in rows[0]):
        for number, text in titles:
            words = [word for word in WORD.findall(text) if fold(word) not in _NO_NAMES]
            capitalised = list(filter(str.istitle, words))
            # Also try splitting at spaces alone, which keeps "Anne-Marie" one name.
            spaced = text.split() if text.istitle() else []
            for names in (_BETWEEN_NAMES.split(text), spaced, capitalised):
                if sum(map(has_other_words, names)) == width:
                    raise unreadable(number, "no_heading")


def _is_unnamed(lines: list[Line], index: int) -> bool:
    is_column = len(lines) > 2 and all(len(NUMBER.findall(line.text)) <= 2 for line in lines[:3])
    return index == 0 and is_column and lines[0].text.lstrip(",;") == "0"


def _without_r_indexes(lines: list[Line]) -> list[Line] | None:
    """Return the lines without the index, such as [1], that R prints at the start of each line.

    Returns None if no line has one. Raises UnreadableRolls if the indexes do not add up.
    """
    indexes = [_R_INDEX.match(line.text) for line in lines]
    if not any(indexes):
        return None
    items = list[Line]()
    count = 0
    for line, index in zip(lines, indexes, strict=True):
        if index is None or int(index[1]) not in (1, count + 1, len(items) + 1):
            raise unreadable(line.number, "numbering")
        items.append(Line(line.number, line.text[index.end() :]))
        count = (count if index[1] != "1" else 0) + len(NUMBER.findall(items[-1].text))
    return items


def _without_labels(lines: list[Line], has_lead_in: bool) -> list[Line] | None:
    """Return the items of a numbered list without their numbers, or None if it is not such a list.

    Raises UnreadableRolls if the numbering has a gap, or if the list may be a tally.
    """
    labels = [_LABEL.match(line.text) for line in lines]
    if not any(label and _labels_something(label) for label in labels):
        return None
    items: list[Line] = []
    expected = None
    for line, label in zip(lines, labels, strict=True):
        if label is None:
            raise unreadable(line.number, "numbering")
        count = int(label[1])
        mark = label[2]
        start = label.end()
        # The numbers must follow on, except that a second game may start again at 1.
        if expected not in (None, count) and (count != 1 or expected == 2):
            raise unreadable(line.number, "numbering")
        # Several items may share a line: "1. 3  2. 5".
        while (end := line.text.find(f" {count + 1}{mark}", start)) >= 0:
            items.append(Line(line.number, line.text[start:end]))
            count += 1
            start = end + len(f" {count}{mark}")
        items.append(Line(line.number, line.text[start:]))
        expected = count + 1
    if len(items) == 1 and expected not in (1, 2):
        raise unreadable(lines[0].number, "numbering")
    for item in items:
        if not NUMBER.search(item.text):
            raise unreadable(item.number, "no_roll")
    # Six items from "1: 3" to "6: 2" may be a tally of the faces. "Roll 1: 3" and "1. 3" are not.
    if len(items) == 6 and expected == 7 and not has_lead_in:
        has_two_digits = any(len(n) == 2 for item in items for n in NUMBER.findall(item.text))
        if mark.strip() not in ".)" or has_two_digits:
            raise unreadable(lines[0].number, "tally")
    return items


def _labels_something(label: re.Match[str]) -> bool:
    """Return whether a line's leading number is an item number, as in "1. 3".

    Returns False for "3. 5. 2." and "3 - 5 - 2", where the punctuation only separates rolls.
    """
    rest = label.string[label.end() :].strip()
    following = _LABEL.match(rest)
    # In "3. 5. 2" the dots only separate rolls, which shows in the second number having the same
    # mark. But if the line ends at that mark, as in "1. 3.", the first number is an item number.
    is_chain = following and following[2] == label[2] and following.end() < len(rest)
    return bool(NUMBER.search(rest)) and not is_chain


def _refuse_counter(lines: list[Line]) -> None:
    """Raise UnreadableRolls if a list of several lines may hold something other than plain rolls.

    It looks for numbered rows, decimals such as 4,5, and a line of faces above a line of counts.
    """
    if len(lines) < 2:
        return
    numbers = [NUMBER.findall(line.text) for line in lines]
    widths = set(map(len, numbers))
    firsts = [found[0] for found in numbers if found]
    is_grid = len(widths) == 1 and min(widths) > 1
    # Two lines of rolls often begin with 1 and 2 by chance. So with only two lines, suspect row
    # numbers only if both lines have two numbers, or both have three.
    could_be_numbered = min(widths) > 1 and (len(lines) > 2 or (is_grid and max(widths) < 4))
    is_rising = is_grid and len(lines) > 3 and all(a < b for a, b in pairwise(firsts))
    if (could_be_numbered and counts_up(firsts)) or is_rising:
        raise unreadable(lines[0].number, "counter_or_rolls")
    if widths == {6} and len(lines) == 2 and numbers[0] == _FACES_IN_ORDER:
        raise unreadable(lines[0].number, "tally")
    if max(widths) == 2:
        for line in lines:
            if _TWO_CELLS.fullmatch(line.text):
                raise unreadable(line.number, "decimal", line.text)


def _refuse_points(lines: list[Line]) -> None:
    """Raise UnreadableRolls if some of the numbers look like points or sums, and not rolls.

    The signs are brackets round only some numbers, extra numbers beside only some rolls, columns
    that never decrease, and a single two-digit number on every line.
    """
    lines_with_numbers = [line for line in lines if NUMBER.search(line.text)]
    rows = [NUMBER.findall(line.text) for line in lines_with_numbers]
    widths = [len(numbers) for numbers in rows]
    bracketed = [line for line in lines for _ in _BRACKETED.finditer(line.text)]
    if 0 < len(bracketed) < sum(widths):
        raise unreadable(bracketed[0].number, "totals")
    if len(rows) < 2:
        return
    if all(len(numbers) == 1 and len(numbers[0]) == 2 for numbers in rows):
        raise unreadable(lines_with_numbers[0].number, "sums")
    if 2 <= max(widths) <= 5 and (_is_ragged(widths) or _has_running_totals(rows)):
        first_wide = next(n for n, width in enumerate(widths) if width > 1)
        raise unreadable(lines_with_numbers[first_wide].number, "totals")


def _is_ragged(widths: list[int]) -> bool:
    """Return whether the lines look like rolls with points beside some of them.

    `widths` is the count of numbers on each line. In a plain list that wraps, only the last line is
    short, or the first if it is the opening roll.
    """
    lone_in_middle = widths[1:-1].count(1)
    if max(widths) == 2:
        return lone_in_middle > 0 or widths[0] == widths[-1] == 1
    return lone_in_middle > 1


def _has_running_totals(rows: list[list[str]]) -> bool:
    """Return whether each row looks like a roll followed by running totals.

    That takes at least three rows, in which every column after the first has one-digit numbers that
    never decrease.
    """
    if len(rows[0]) == 1:
        # The opening roll has no total beside it.
        rows = rows[1:]
    columns = list(zip(*(numbers[1:] for numbers in rows), strict=False))
    if not columns or len(rows) <= 2:
        return False
    never_fall = all(list(column) == sorted(column) for column in columns)
    return never_fall and all(len(number) == 1 for column in columns for number in column)
