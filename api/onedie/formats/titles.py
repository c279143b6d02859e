"""Decides whether a line above or below the rolls is a title or a footer, or may hold a roll."""

import re

from onedie.formats.cells import ROLL_CELL, fold
from onedie.formats.records import ROLLS, WrittenRoll
from onedie.formats.tokens import WORD, has_other_words
from onedie.formats.vocabulary import (
    COUNTED_WORDS,
    DIE_FACES,
    MONTH,
    OUTCOME_WORDS,
    PLAYER_HEADINGS,
    ROLL_COLUMNS,
    SCORE_WORDS,
    STATISTICS,
    SUM_HEADINGS,
    TARGET_WORDS,
    TITLE_WORDS,
)
from onedie.rules.terms import MAX_PLAYERS

# The most lines that can be footers. Each is checked against all the rolls, so this bounds the
# work.
MAX_FOOTERS = 20

# Matches a number or a die face, such as 3, 14 or ⚂.
NUMBER = re.compile(rf"[0-9]+|[{DIE_FACES}]")
# Matches a date, such as 2026-12-24 or 5.6.2026.
_DATE = re.compile(r"\b(?:\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:19|20)\d\d)\b")
# Matches digits that are never rolls: a time as in 19:35, a version as in v2.1, and "(1-6)".
_TIME_OR_RANGE = re.compile(r"\b\d\d?[:.]\d\d(?::\d\d)?\b|\bv\d[\d.]*|\(1 ?[-–] ?6\)")
# Matches what may be rolls: a digit from 1 to 6, as in "Åse 4", or three or more of them, as in
# 352. A two-digit number is taken for something else, and so is the digit in "d6" or "2nd".
_FACES = re.compile(
    rf"(?<![0-9])(?<![^\W\dhl])(?:[1-6]|[1-6]{{3,}}+)(?![0-9])(?![^\W\dhl])|[{DIE_FACES}]", re.I
)
# _WORD_BEFORE matches the word before a number, as in "Game #2". _WORD_AFTER matches the word after
# one, as in "2 players", but not in "2 player=Bo".
_WORD_BEFORE = re.compile(rf"({WORD.pattern})[ .:;,#\t]{{0,3}}$")
_WORD_AFTER = re.compile(rf"[ .-]{{0,2}}((?>{WORD.pattern}))(?!=)")
# Matches a whole or decimal number, such as 27 or 3,4.
_DECIMAL = re.compile(r"[0-9]+(?:[.,][0-9]+)?")
# Matches three faces in a row, such as "3, 5, 2".
_THREE_FACES = re.compile(r"\b[1-6](?:[ ,;\t]{1,2}[1-6]\b){2}")
# Matches a number of points, such as "4 points".
_POINTS = re.compile(r"\b(?:[0-9]+ (?:points|pts|poeng)|[01] point)\b", re.I)
# Words that make a heading above the scores, and words that may stand beside them.
_SCORE_HEADINGS = SCORE_WORDS | SUM_HEADINGS | {"result", "results", "resultat", "sluttresultat"}
_BESIDE_SCORE = PLAYER_HEADINGS | {"the", "my", "our", "final", "endelig", "mine", "våre"}
# A longer line is neither a score nor a heading.
_LONGEST_SCORE = 200


def is_title(text: str) -> bool:
    """Return whether a line is safe to skip as a title, because nothing in it can be a roll.

    >>> is_title("Game 2"), is_title("Ann 2")
    (True, False)
    """
    if not _DATE.search(text) and not has_other_words(text):
        # A line with no date and no ordinary words is a title only if it is a decoration like
        # "-----".
        return not NUMBER.search(text) and not WORD.search(text) and "?" not in text
    return not has_unexplained_face(text)


def is_score(text: str) -> bool:
    """Return whether a line gives only scores or targets, at most one for each player.

    >>> is_score("Score: Ann 4, Bo 1"), is_score("Ann: 4 points"), is_score("Ann: 4, 2 points")
    (True, True, False)
    """
    if len(text) > _LONGEST_SCORE or not 0 < len(numbers := NUMBER.findall(text)) <= MAX_PLAYERS:
        return False
    if len(_POINTS.findall(text)) == len(numbers):
        return True
    # What follows a colon may be anyone's name, as in "Score: ann 4, bo 1".
    label = WORD.findall(NUMBER.split(text, 1)[0].partition(":")[0])
    known = SCORE_WORDS | TARGET_WORDS | (OUTCOME_WORDS if len(numbers) > 1 else frozenset())
    others = [word for word in label if fold(word) not in known]
    # The other words may be names, as in "Ann's score", but not as in "Score 2, rolled 4".
    are_names = all(not word.islower() or word in {"s", *_BESIDE_SCORE} for word in others)
    has_rolls = any(fold(word) in ROLL_COLUMNS for word in WORD.findall(text))
    return len(others) < len(label) and are_names and not has_rolls


def is_score_heading(text: str) -> bool:
    """Return whether a line is a heading such as "Final score", with no numbers."""
    if len(text) > _LONGEST_SCORE or NUMBER.search(text) or "!" in text:
        return False
    words = set(map(fold, WORD.findall(text))) - _BESIDE_SCORE
    return bool(words) and words <= _SCORE_HEADINGS - {"point"}


def statistic_in(text: str) -> str | None:
    """Return the name of the statistic in a label such as "Total" or "The sum is", or None.

    A line that lists rolls, or has over four words before its number, has none.
    """
    words = [fold(word) for word in WORD.findall(NUMBER.split(text[:80], 1)[0])]
    if len(words) > 4 or _THREE_FACES.search(text):
        return None
    return next((word for word in words if word in STATISTICS), None)


def is_footer(label: str, rolls: list[WrittenRoll], number: str = "") -> bool:
    """Return whether a line under the rolls is safe to skip as a footer.

    A statistic such as "Max: 5" is safe if its number cannot be a face, or is about right for these
    rolls. Any other line is safe if it would pass as a title. `number` defaults to the first number
    in the label.
    """
    if (word := statistic_in(label)) is None:
        return is_title(label)
    number = number or next(iter(_DECIMAL.findall(label)), "")
    if (face := ROLL_CELL.fullmatch(number)) is None:
        return True
    return abs(STATISTICS[word]([roll.value for roll in rolls]) - ROLLS[face[2], None].value) < 1


def has_unexplained_face(text: str) -> bool:
    """Return whether the text has a digit that may be a roll.

    A digit in a date or a time is not a roll. Nor is one that a word explains, as in "Game 2", "2
    players" or "Points: 3".
    """
    if is_score(text):
        return False
    text = _TIME_OR_RANGE.sub("", _DATE.sub("", text))
    for face in _FACES.finditer(text):
        before = _WORD_BEFORE.search(text, max(0, face.start() - 20), face.start())
        after = _WORD_AFTER.match(text, face.end())
        first, second = (fold(word[1]) if word else "" for word in (before, after))
        # "Jan 2" may be a date, but "Jan: 2" is a player's roll.
        is_day = (before and MONTH.fullmatch(fold(before[0].rstrip(" .")))) or MONTH.fullmatch(
            second
        )
        if len(face[0]) > 1 or not (is_day or first in TITLE_WORDS or second in COUNTED_WORDS):
            return True
    return False
