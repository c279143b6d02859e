"""Rolls as people type them: which lines and digits are rolls, and which only frame them."""

import re
from typing import NamedTuple

from onedie.formats.decoding import fold
from onedie.formats.tokens import JOINING_WORDS, WORD, rolls_in
from onedie.formats.vocabulary import (
    DIE_FACES,
    GUESS_WORDS,
    ROLL_HEADINGS,
    SPREADSHEET_ERROR,
    TITLE_WORDS,
    VALUE_HEADINGS,
    WrittenRoll,
    counts_up,
    unreadable,
)

_HEADINGS = "|".join(sorted(VALUE_HEADINGS | ROLL_HEADINGS, key=len, reverse=True))
# "Rolls: 3 5 2", or the "Roll" of "Roll 1: 3".
_LEAD_IN = re.compile(
    rf"(?:(?:my|our|mine|våre) )?(?:{_HEADINGS})\b(?: ?[:=,;\t]|(?= \d+ ?:))", re.I
)
_DATE = re.compile(r"\b(?:\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:19|20)\d\d)\b")
_TIME = re.compile(r"\b\d\d?[:.]\d\d(?::\d\d)?\b")
_NUMBER = re.compile(rf"[0-9]+|[{DIE_FACES}]")
_FACE = rf"(?<![0-9])[1-6](?![0-9])|[{DIE_FACES}]"
_LOOKS_LIKE_ROLLS = re.compile(
    rf"^\W{{0,3}}(?:{_FACE})|(?:{_FACE})\W{{0,3}}(?:{_FACE})|(?<![0-9])[1-6]{{3,}}+(?![0-9])"
)
_LAST_FACE = re.compile(rf"(?:({WORD.pattern})[ .]{{0,2}})?(?:{_FACE})\W{{0,9}}$")
_LABEL = re.compile(r"([0-9]{1,6})( ?[):]|\.(?![0-9])| [-–](?= ))")
_DECIMAL_ZERO = re.compile(
    r"(?<![0-9])(?:(?<![0-9]\.)([0-9])\.0+(?!\.?[0-9])|(?<![0-9],)([0-9]),00?(?!,?[0-9]))"
)
_LONE_FACES = frozenset(f"123456{DIE_FACES}")
_TWO_CELLS = re.compile(r'"?[0-9]"?[,;]"?[0-9]"?')


class Line(NamedTuple):
    number: int
    text: str


def read_list(raw_lines: list[str]) -> list[WrittenRoll]:
    lines = []
    for number, raw in enumerate(raw_lines, 1):
        written = raw.partition("#")[0]
        if error := SPREADSHEET_ERROR.match(raw, len(written)):
            raise unreadable(number, "not_a_face", error[0])
        text = _DECIMAL_ZERO.sub(r"\1\2", written.strip())
        if lead_in := _LEAD_IN.match(text):
            rest = text[lead_in.end() :].strip()
            text = text if _has_other_words(rest) else rest
        if text.strip(' \t,;"-=_*'):
            lines.append(Line(number, text))

    titles = 0
    while titles < len(lines) and _is_title(lines[titles].text):
        titles += 1
    title, lines = lines[titles - 1] if titles else None, lines[titles:]
    if title and lines:
        _refuse_unknown_headings(title, lines)
    rolls = rolls_in(_without_labels(lines) or _without_counter(lines))
    if not rolls:
        raise unreadable(title.number if title else 1, "no_rolls")
    return rolls


def _has_other_words(text: str) -> bool:
    words = (fold(word) for word in WORD.findall(text))
    return any(word not in GUESS_WORDS and word not in JOINING_WORDS for word in words)


def _is_title(text: str) -> bool:
    """Words above the rolls, unless some of their digits could be rolls too."""
    undated, dates = _DATE.subn("", text)
    if not dates and not _has_other_words(text):
        # A lone emoji or ornament may head the list, but never a guess.
        return not _NUMBER.search(text) and not WORD.search(text) and "?" not in text
    undated = _TIME.sub("", undated)
    if _LOOKS_LIKE_ROLLS.search(undated):
        # "5 June 2026" is a date.
        return re.fullmatch(r"[1-6]\.? [^\W\d]{3,9},? (?:19|20)\d\d", text) is not None
    last = _LAST_FACE.search(undated[-40:])
    return last is None or fold(last[1] or "") in TITLE_WORDS


def _refuse_unknown_headings(title: Line, lines: list[Line]) -> None:
    """As many names above as there are numbers below make a table, and none says "roll"."""
    for separator in ("\t", ";", ",", None):
        names = [name for name in title.text.split(separator) if name.strip()]
        if len(names) < 2:
            continue
        widths = [len(line.text.split(separator)) for line in lines]
        if separator and widths[0] == len(names):
            raise unreadable(title.number, "no_heading")
        # "Game 3" is no row of names, and "1. 3" or "352 644" no row of a table.
        is_grid = len(lines) > 1 and set(widths) == {len(names)} and not _NUMBER.search(title.text)
        if is_grid and all(
            cell in _LONE_FACES for ln in lines for cell in ln.text.split(separator)
        ):
            raise unreadable(title.number, "no_heading")


def _without_labels(lines: list[Line]) -> list[Line] | None:
    """The items of a numbered list, or None if this is not one."""
    labels = [_LABEL.match(line.text) for line in lines]
    if not any(label and _labels_something(label) for label in labels):
        return None
    items: list[Line] = []
    expected = None
    for line, label in zip(lines, labels, strict=True):
        if label is None:
            raise unreadable(line.number, "numbering")
        count, mark, start = int(label[1]), label[2], label.end()
        # A second game may start over at 1.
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
        if not _NUMBER.search(item.text):
            raise unreadable(item.number, "no_roll")
    return items


def _labels_something(label: re.Match[str]) -> bool:
    """In "3. 5. 2." and "3 - 5 - 2" the mark only parts the rolls."""
    rest = label.string[label.end() :].strip()
    following = _LABEL.match(rest)
    # A second mark that ends the line makes no chain: "1. 3." is an item with a full stop.
    is_chain = following and following[2] == label[2] and following.end() < len(rest)
    return bool(_NUMBER.search(rest)) and not is_chain


def _without_counter(lines: list[Line]) -> list[Line]:
    """Refuses what looks like a table without headings, unless its first column plainly counts."""
    if len(lines) < 2:
        return lines
    numbers = [_NUMBER.findall(line.text) for line in lines]
    widths = {len(found) for found in numbers}
    is_grid = len(widths) == 1 and min(widths) > 1
    # Two long lines start with 1 and 2 by chance too often for that to mean anything.
    could_be_numbered = is_grid and (len(lines) > 2 or max(widths) < 4)
    if could_be_numbered and counts_up([found[0] for found in numbers]):
        if widths == {2} and int(numbers[-1][0]) > 6:
            return [Line(n, _NUMBER.sub("", text, count=1)) for n, text in lines]
        raise unreadable(lines[0].number, "counter_or_rolls")
    if is_grid and all("\t" in line.text for line in lines):
        raise unreadable(lines[0].number, "no_heading")
    if max(widths) == 2:
        for line in lines:
            if _TWO_CELLS.fullmatch(line.text):
                raise unreadable(line.number, "no_heading" if is_grid else "decimal", line.text)
    return lines
