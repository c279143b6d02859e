"""Refuses a list in which the way of writing changes, since what follows may not be rolls.

In "4 2 6 -> 3" the 3 is a score, and a line "*6" in a chat corrects the line above it.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from onedie.formats.cells import fold
from onedie.formats.messages import unreadable
from onedie.formats.records import Line
from onedie.formats.titles import NUMBER
from onedie.formats.tokens import JOINING_WORDS, WORD

# Matches a guess with any brackets or colon that belong to it, such as "(higher)" or "høyere:".
_GUESS = re.compile(rf"\(?(?:{WORD.pattern})\)?:?")
# Matches the end of a gap that has a guess for the next number, as in " higher ".
_GUESS_FOR_NEXT = re.compile(rf"(?:{WORD.pattern})[ :]*$")
# Matches the gap between two bracketed groups, as in "[3, 5], [2, 6]".
_BETWEEN_GROUPS = re.compile(r"[)\]}].*[(\[{]")
_NO_MARKS = str.maketrans("", "", " \t\"'“”‘’«»")
# People who type or dictate mix these separators freely. "" is a plain space.
_LOOSE_MARKS = {"", ",", "."}
# A list with more separators than this has no pattern.
_MAX_MARKS = 5
# Matches a mark at the start of a line. "* " is a bullet, and differs from the "*" of "*6".
_BULLET = re.compile(r"[*>=:→–—•-] ?")
# Matches a result such as 5-4.
_RESULT = re.compile(r"[0-9] ?[-–:] ?[0-9]")
# How many rolls a whole game for two players has.
_WHOLE_GAME = 21


class _Gap(NamedTuple):
    """What stands between two numbers on a line."""

    # Its punctuation, such as "," or "->". It is None if the gap says nothing of the pattern.
    mark: str | None
    # True if the next number has a guess before it, which no score has.
    has_guess: bool


def refuse_changed_pattern(lines: list[Line]) -> None:
    """Raise UnreadableRolls if a new separator or a new mark sets some numbers apart."""
    marks = set[str]()
    count = 0
    for line in lines:
        numbers = NUMBER.findall(line.text)
        if any(len(number) > 1 for number in numbers):
            # Digits that run together count as if they had spaces between them.
            marks.add("")
        if len(numbers) > 1:
            _refuse_new_separator(line, numbers, marks, count)
        count += len(numbers)
    _refuse_new_bullet(lines)
    _refuse_result_below(lines, count)


def _refuse_result_below(lines: list[Line], count: int) -> None:
    """Raise UnreadableRolls for a last line such as "5-4" under rolls that also have dashes.

    It may also be the end of a list that wraps. So it is refused only if the rest of the `count`
    numbers make a game for two: 21 of them, or on one line any odd number from 7.
    """
    above = count - 2
    is_game_above = above == _WHOLE_GAME or (len(lines) == 2 and above > 6 and above % 2)
    if is_game_above and _RESULT.fullmatch(lines[-1].text):
        raise unreadable(lines[-1].number, "other_pattern", lines[-1].text)


def _refuse_new_separator(line: Line, numbers: list[str], marks: set[str], above: int) -> None:
    """Raise UnreadableRolls if the line has a separator that is not in `marks`, or else add it.

    A new separator is fine if it divides the rolls into groups, as in "3 5, 2 6, 4 4". It is
    taken to do so if at least as many rolls come after it as before it. `above` is the number of
    rolls on earlier lines.
    """
    written = NUMBER.split(line.text)[1:-1]
    gaps = [_gap(text[:40]) for text in written]
    for place, (mark, has_guess) in enumerate(gaps, 1):
        if mark is None or mark in marks:
            continue
        before, after = len("".join(numbers[:place])), len("".join(numbers[place:]))
        has_old_marks = any(gap.mark in marks for gap in gaps) or after + before > len(numbers)
        is_grouping = has_old_marks and (
            after >= before + max(0, above - 1) or len(numbers[place]) > 2
        )
        goes_on_as_before = any(gap.mark in marks for gap in gaps[place:])
        is_slip = mark in _LOOSE_MARKS and after > 2 and goes_on_as_before
        if (marks and not (has_guess or is_grouping or is_slip)) or len(marks) == _MAX_MARKS:
            raise unreadable(line.number, "other_pattern", written[place - 1] + numbers[place])
        marks.add(mark)


@lru_cache(maxsize=256)
def _gap(text: str) -> _Gap:
    is_joined = "&" in text or any(fold(word) in JOINING_WORDS for word in WORD.findall(text))
    if not text or is_joined or _BETWEEN_GROUPS.search(text):
        return _Gap(None, has_guess=False)
    # Repeats are dropped, so that ", higher," has the same mark as ",".
    mark = "".join(dict.fromkeys(_GUESS.sub("", text).translate(_NO_MARKS)))
    return _Gap(mark, has_guess=bool(_GUESS_FOR_NEXT.search(text)))


def _refuse_new_bullet(lines: list[Line]) -> None:
    """Raise UnreadableRolls if a later line starts with a mark that the first lines do not have."""
    bullets = [found[0] if (found := _BULLET.match(line.text)) else "" for line in lines]
    # An opening roll may stand alone above the bullets.
    has_opening = len(lines) > 2 and len(NUMBER.findall(lines[0].text)) == 1
    usual = {"", bullets[0], bullets[1] if has_opening and bullets[2] else ""}
    for line, bullet in zip(lines, bullets, strict=True):
        if bullet not in usual:
            raise unreadable(line.number, "other_pattern", line.text)
