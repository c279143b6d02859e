"""Whether a line above or below the rolls only frames them, or may hold a roll."""

import re

from onedie.formats.decoding import fold
from onedie.formats.tokens import JOINING_WORDS, WORD
from onedie.formats.vocabulary import (
    COUNTED_WORDS,
    DIE_FACES,
    EXTREMES,
    FOOTER_WORDS,
    GUESS_WORDS,
    MONTH,
    TITLE_WORDS,
)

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
# 3, 5, 2
_THREE_FACES = re.compile(r"\b[1-6](?:[ ,;\t]{1,2}[1-6]\b){2}")


def is_title(text: str) -> bool:
    if not _DATE.search(text) and not has_other_words(text):
        # A lone emoji or ornament may head the list, but never a guess.
        return not NUMBER.search(text) and not WORD.search(text) and "?" not in text
    return not has_unexplained_face(text)


def is_footer(text: str) -> bool:
    """Whether it starts with a label such as "Total" or "The sum is", and lists no rolls."""
    words = _label_of(text)
    is_label = len(words) <= 4 and not FOOTER_WORDS.isdisjoint(words)
    return is_label and not _THREE_FACES.search(text)


def footers_start(texts: list[str]) -> int:
    """Where the footers at the end start. After five rolls, a Max who plays has come before."""
    start = len(texts)
    while start > 1:
        label = _label_of(text := texts[start - 1])
        is_extreme = len(label) == 1 and label[0] in EXTREMES and start > 5
        is_extreme = is_extreme and list(map(_label_of, texts)).count(label) == 1
        if not (is_footer(text) or (is_extreme and not _THREE_FACES.search(text))):
            break
        start -= 1
    return start


def _label_of(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(NUMBER.split(text[:80], 1)[0])]


def has_other_words(text: str) -> bool:
    words = (fold(word) for word in WORD.findall(text))
    return any(word not in GUESS_WORDS and word not in JOINING_WORDS for word in words)


def has_unexplained_face(text: str) -> bool:
    """A date, a time, or a word as in "Game 3" and "2 players" explains a digit."""
    text = _TIME_OR_RANGE.sub("", _DATE.sub("", text))
    for face in _FACES.finditer(text):
        before = _WORD_BEFORE.search(text, max(0, face.start() - 20), face.start())
        after = _WORD_AFTER.match(text, face.end())
        first, second = (fold(word[1]) if word else "" for word in (before, after))
        is_named = first in TITLE_WORDS or second in COUNTED_WORDS
        if len(face[0]) > 1 or not (is_named or MONTH.fullmatch(first) or MONTH.fullmatch(second)):
            return True
    return False
