"""Whether a line above the rolls is only a title, or may hold a roll."""

import re

from onedie.formats.decoding import fold
from onedie.formats.tokens import JOINING_WORDS, WORD
from onedie.formats.vocabulary import COUNTED_WORDS, DIE_FACES, GUESS_WORDS, MONTH, TITLE_WORDS

# 3, 14 or ⚂
NUMBER = re.compile(rf"[0-9]+|[{DIE_FACES}]")
# 2026-12-24 or 5.6.2026
_DATE = re.compile(r"\b(?:\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:19|20)\d\d)\b")
# 19:35, or the faces of the die as in (1-6)
_TIME_OR_RANGE = re.compile(r"\b\d\d?[:.]\d\d(?::\d\d)?\b|\(1 ?[-–] ?6\)")
# The 4 of "Åse 4", or 352, but not the 24 of a date, nor the digit of "d6" or "2nd".
_FACES = re.compile(
    rf"(?<![0-9])(?<![^\W\dhl])(?:[1-6]|[1-6]{{3,}}+)(?![0-9])(?![^\W\dhl])|[{DIE_FACES}]", re.I
)
# The "Game" of "Game #", and the "players" of " players"
_WORD_BEFORE = re.compile(rf"({WORD.pattern})[ .:;,#\t]{{0,3}}$")
_WORD_AFTER = re.compile(rf"[ .-]{{0,2}}({WORD.pattern})")
# Roll 1;Roll 2;Roll 3
_NUMBERED_HEADINGS = re.compile(
    r'.{0,20}?\b([^\W\d]{1,20}) 1"?[,;\t] ?"?\1 2(?:"?[,;\t] ?"?\1 \d)*"?'
)


def is_title(text: str) -> bool:
    if not _DATE.search(text) and not has_other_words(text):
        # A lone emoji or ornament may head the list, but never a guess.
        return not NUMBER.search(text) and not WORD.search(text) and "?" not in text
    return not has_unexplained_face(text) or _NUMBERED_HEADINGS.fullmatch(text) is not None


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
