"""Refuses a list whose numbers may be something other than rolls, such as dates or totals."""

import re
from itertools import pairwise

from onedie.formats.cells import counts_up, fold
from onedie.formats.messages import unreadable
from onedie.formats.records import Line, ListParts
from onedie.formats.titles import MAX_FOOTERS, NUMBER
from onedie.formats.tokens import WORD
from onedie.formats.vocabulary import (
    COUNT_HEADINGS,
    DIE_FACES,
    KNOWN_HEADINGS,
    MONTH,
    SUM_HEADINGS,
    TITLE_WORDS,
)

# Matches words that only seem to announce sums or counts: "20 times", and a variant's name.
_HARMLESS = re.compile(r"[0-9] (?:times|ganger)|target[ _-]sum", re.I)
# Matches one number in brackets, such as (1).
_BRACKETED = re.compile(r"[(\[] ?[+-]?[0-9]+ ?[)\]]")
# Matches text such as 3,5, which may be two rolls or one decimal number.
_TWO_CELLS = re.compile(r'"?[0-9]"?[,;]"?[0-9]"?')
_FACES_IN_ORDER = list("123456")
_DIGITS = str.maketrans(DIE_FACES, "123456")
# Matches a count or a share, such as 14 or 16.7.
_FIGURE = re.compile(r"[0-9]+(?:\.[0-9]+)?")
# Matches a word that is repeated with the next number, as in "Roll 1, Roll 2".
_NUMBERED_WORD = re.compile(r"\b(?!face|side)([^\W\d]+) ?1\W+\1 ?2", re.I)
_PLURAL_FACES = re.compile(r"ones\W+twos\W+threes|enere\W+toere\W+treere", re.I)
# Matches a face with its count, such as "1=14" or "1s: 14", and captures the face.
_FACE_AND_COUNT = re.compile(r"(?<![0-9])([1-6])(?:'?s|-?ere)? ?[=:x×] ?[0-9]+")
# Matches what may be a date at the start of a line, such as "5/6", "1/2/3", "5-6-26" or "5.6.".
_SHORT_DATE = re.compile(
    r"[0-9]{1,2}(?:([-–/])[0-9]{1,2}(?:\1[0-9]{1,2})?|\.[0-9]{1,2}\.[0-9]{0,2})(?![^\s:,;])"
)
# Matches what stands between the names in "Åse vs Bo" or "Åse, Bo and Cy".
_BETWEEN_NAMES = re.compile(r" (?:vs?\.?|versus|against|mot|and|og|[-–x]) |[,;&/|+\t]", re.I)
_NO_NAMES = KNOWN_HEADINGS | TITLE_WORDS


def refuse_sums(title: Line) -> None:
    """Raise UnreadableRolls if the title says that sums or counts follow, as "Sum of 2d6" does."""
    words = {fold(word) for word in re.findall(r"\w+", _HARMLESS.sub("", title.text))}
    if words & (SUM_HEADINGS | COUNT_HEADINGS) and not words & {"øyne", "terningøyne"}:
        raise unreadable(title.number, "sums" if words & SUM_HEADINGS else "tally")


def refuse_tally_across(text: ListParts) -> None:
    """Raise UnreadableRolls if the lines may be a count of each face that runs across the page.

    That is "1=4 2=3 3=6" and so on, or a line with the faces in order above up to four lines of
    counts.
    """
    if len(text.body) > 5:
        return
    for line, below in pairwise([*text.titles[-1:], *text.body[:2], *text.footers[:1]]):
        faces = _FIGURE.findall(line.text[:200].translate(_DIGITS))
        # "Roll 1, Roll 2" and so on are six throws, and not the six faces.
        is_faces = faces == _FACES_IN_ORDER and not _NUMBERED_WORD.search(line.text[:200])
        # The counts may end in their total.
        has_counts = len(_FIGURE.findall(below.text[:200])) in (6, 7)
        if has_counts and (is_faces or _PLURAL_FACES.search(line.text[:200])):
            raise unreadable(line.number, "tally")
    if len(text.body) == 1 and _FACE_AND_COUNT.findall(text.body[0].text) == _FACES_IN_ORDER:
        raise unreadable(text.body[0].number, "tally")


def refuse_short_dates(lines: list[Line]) -> None:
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


def names_in_titles(titles: list[Line], count: int) -> tuple[int, list[str]] | None:
    """Return the line and the names of a title with `count` names, such as "Ann vs Bo"."""
    for number, text in reversed(titles[-MAX_FOOTERS:]):
        text = text[:200]
        if NUMBER.search(text) and any(MONTH.fullmatch(fold(word)) for word in text.split()):
            # It is a date, such as "Friday 5 June".
            continue
        words = [word for word in WORD.findall(text) if fold(word) not in _NO_NAMES]
        capitalised = list(filter(str.istitle, words))
        # Also try splitting at spaces alone, which keeps "Anne-Marie" one name.
        spaced = text.split() if all(word[0].isupper() for word in text.split()) else []
        for parts in (_BETWEEN_NAMES.split(text), spaced, capitalised):
            if len(names := [part.strip(' ":') for part in parts if WORD.search(part)]) == count:
                return number, names
    return None


def refuse_column_each(titles: list[Line], items: list[Line]) -> None:
    """Raise UnreadableRolls if each player may have a column of their own.

    For example, it raises for "Ann Bo" above several lines that have two rolls each.
    """
    rows = [NUMBER.findall(item.text) for item in items]
    if len(rows) > 1 and len(rows[0]) == 1:
        # The opening roll stands alone.
        rows = rows[1:]
    width = len(rows[0])
    is_grid = all(len(row) == width for row in rows[:-1]) and len(rows[-1]) <= width
    has_columns = len(rows) > 1 and width > 1 and is_grid and all(len(n) == 1 for n in rows[0])
    if has_columns and (title := names_in_titles(titles, width)):
        raise unreadable(title[0], "no_heading")


def refuse_counter(lines: list[Line]) -> None:
    """Raise UnreadableRolls if a list of several lines may hold something other than plain rolls.

    It looks for numbered rows, and for decimals such as 4,5.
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
    is_rising = widths == {2} and len(lines) > 3 and all(a < b for a, b in pairwise(firsts))
    if (could_be_numbered and counts_up(firsts)) or is_rising:
        raise unreadable(lines[0].number, "counter_or_rolls")
    if max(widths) == 2:
        for line in lines:
            if _TWO_CELLS.fullmatch(line.text):
                raise unreadable(line.number, "decimal", line.text)


def refuse_points(lines: list[Line]) -> None:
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
    if _is_wrapped(widths):
        return
    if 2 <= max(widths) <= 5 and (_is_ragged(widths) or _has_running_totals(rows)):
        first_wide = next(n for n, width in enumerate(widths) if width > 1)
        raise unreadable(lines_with_numbers[first_wide].number, "totals")


def _is_wrapped(widths: list[int]) -> bool:
    """Return whether lines with these counts of numbers are a list that wraps at three or more.

    Such a list has no totals, since the totals of two players would begin with a blank or a 0.
    """
    *full, last = widths[1:] if widths[0] == 1 else widths
    return len(set(full)) == 1 and full[0] >= max(3, last)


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
