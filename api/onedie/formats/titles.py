"""Whether a line above or below the rolls only frames them, or may hold a roll."""

import re

from onedie.formats.cells import ROLL_CELL, fold
from onedie.formats.records import ROLLS, WrittenRoll
from onedie.formats.tokens import WORD, has_other_words
from onedie.formats.vocabulary import COUNTED_WORDS, DIE_FACES, MONTH, STATISTICS, TITLE_WORDS

# Each footer is checked against all the rolls, so their number bounds the work.
MAX_FOOTERS = 20

# 3, 14 or ⚂
NUMBER = re.compile(rf"[0-9]+|[{DIE_FACES}]")
# 2026-12-24 or 5.6.2026
_DATE = re.compile(r"\b(?:\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:19|20)\d\d)\b")
# 19:35, v2.1, or the faces of the die as in (1-6)
_TIME_OR_RANGE = re.compile(r"\b\d\d?[:.]\d\d(?::\d\d)?\b|\bv\d[\d.]*|\(1 ?[-–] ?6\)")
# The 4 of "Åse 4", or 352, but not the 24 of a date, nor the digit of "d6" or "2nd".
_FACES = re.compile(
    rf"(?<![0-9])(?<![^\W\dhl])(?:[1-6]|[1-6]{{3,}}+)(?![0-9])(?![^\W\dhl])|[{DIE_FACES}]", re.I
)
# The "Game" of "Game #", and the "players" of " players", but not the key of " player=Bo"
_WORD_BEFORE = re.compile(rf"({WORD.pattern})[ .:;,#\t]{{0,3}}$")
_WORD_AFTER = re.compile(rf"[ .-]{{0,2}}((?>{WORD.pattern}))(?!=)")
# 27 or 3,4
_DECIMAL = re.compile(r"[0-9]+(?:[.,][0-9]+)?")
# 3, 5, 2
_THREE_FACES = re.compile(r"\b[1-6](?:[ ,;\t]{1,2}[1-6]\b){2}")


def is_title(text: str) -> bool:
    """Whether a line outside the rolls holds none."""
    if not _DATE.search(text) and not has_other_words(text):
        # A lone emoji or ornament may head the list, but never a guess.
        return not NUMBER.search(text) and not WORD.search(text) and "?" not in text
    return not has_unexplained_face(text)


def statistic_in(text: str) -> str | None:
    """The word of a label such as "Total" or "The sum is", unless the text lists rolls."""
    words = [fold(word) for word in WORD.findall(NUMBER.split(text[:80], 1)[0])]
    if len(words) > 4 or _THREE_FACES.search(text):
        return None
    return next((word for word in words if word in STATISTICS), None)


def is_footer(label: str, rolls: list[WrittenRoll], number: str = "") -> bool:
    """Whether the number is no face, or is the figure of these rolls that the label names.

    Without `number`, it is the first number in the label.
    """
    if (word := statistic_in(label)) is None:
        return is_title(label)
    number = number or next(iter(_DECIMAL.findall(label)), "")
    if (face := ROLL_CELL.fullmatch(number)) is None:
        return True
    return abs(STATISTICS[word]([roll.value for roll in rolls]) - ROLLS[face[2], None].value) < 1


def has_unexplained_face(text: str) -> bool:
    """Whether the text has a face that is no part of a date or a time, and has no word such as
    "Game" beside it.
    """
    text = _TIME_OR_RANGE.sub("", _DATE.sub("", text))
    for face in _FACES.finditer(text):
        before = _WORD_BEFORE.search(text, max(0, face.start() - 20), face.start())
        after = _WORD_AFTER.match(text, face.end())
        first, second = (fold(word[1]) if word else "" for word in (before, after))
        # "Jan 2" may be a date, but "Jan: 2" is none.
        is_day = (before and MONTH.fullmatch(fold(before[0].rstrip(" .")))) or MONTH.fullmatch(
            second
        )
        if len(face[0]) > 1 or not (is_day or first in TITLE_WORDS or second in COUNTED_WORDS):
            return True
    return False
