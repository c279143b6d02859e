"""Turns rolls that are written as words, as dictation writes them, into digits."""

import re
from collections import Counter

from onedie.formats.cells import fold
from onedie.formats.messages import unreadable
from onedie.formats.records import Line
from onedie.formats.titles import NUMBER, has_unexplained_face
from onedie.formats.tokens import has_other_words, is_only_rolls
from onedie.formats.vocabulary import NUMBER_WORDS

_WORDS = "|".join(NUMBER_WORDS)
# Matches a number word, unless a colon shows that it is a name.
_NUMBER_WORD = re.compile(rf"\b(?:{_WORDS})\b(?!:)", re.I)
_RANGE = re.compile(r"[0-9] to [0-9]")
# Matches a line that ends in a number, such as "Ann: 4" or "Ann: four". It captures both parts.
_LABEL_AND_NUMBER = re.compile(rf"(.{{1,100}}[\s:,;=])([0-9]|{_WORDS})[.!]?\s*", re.I)


def in_digits(text: str) -> str:
    """Return the text with a digit for each number word."""
    return _NUMBER_WORD.sub(lambda word: _meaning(word[0])[1], text)


def list_with_digits(lines: list[Line]) -> list[Line]:
    """Return a list's lines, with digits in each line that has only numbers and number words.

    One word above a line of several digits stays as it is, since it is a heading. For example,
    "Fire" is Norwegian for four, but it is no roll above "3 5 2".

    Raises UnreadableRolls if the words are not all in one language.
    """
    changed = list(lines)
    words = list[Line]()
    for place, line in enumerate(lines):
        if _NUMBER_WORD.search(line.text) and is_only_rolls(digits := in_digits(line.text)):
            below = lines[place + 1].text if place + 1 < len(lines) else ""
            is_heading = len(NUMBER.findall(digits)) == 1 < len(NUMBER.findall(below))
            # "to" is Norwegian for two, but not in "1 to 6".
            if not is_heading and not _RANGE.fullmatch(line.text):
                changed[place] = Line(line.number, digits)
                words += [Line(line.number, word) for word in _NUMBER_WORD.findall(line.text)]
    _require_one_language(words)
    return changed


def rows_with_digits(lines: list[str]) -> list[str]:
    """Return the lines, with a digit for the word in a row such as "Ann: four".

    The word must end the line, and another line must have the same words before its number. Raises
    UnreadableRolls if the words are not all in one language.
    """
    if not _NUMBER_WORD.search("\n".join(lines)):
        return lines
    rows = {n: row for n, text in enumerate(lines) if (row := _LABEL_AND_NUMBER.fullmatch(text))}
    labels = {n: NUMBER.sub("0", row[1]) for n, row in rows.items()}
    repeats = Counter(labels.values())
    changed = list(lines)
    words = []
    for n, row in rows.items():
        is_row = repeats[labels[n]] > 1 and has_other_words(in_digits(row[1]))
        if is_row and not row[2].isdigit() and not has_unexplained_face(row[1]):
            changed[n] = row[1] + in_digits(row[2])
            words.append(Line(n + 1, row[2]))
    _require_one_language(words)
    return changed


def _meaning(word: str) -> tuple[str, str]:
    """Return a number word's language and digit."""
    # The regular expression also takes a few look-alike letters, such as the Turkish ı for i.
    return NUMBER_WORDS.get(fold(word), ("", word))


def _require_one_language(words: list[Line]) -> None:
    # In "four to six", the "to" may be a misheard "two", but also just a word.
    for number, word in words:
        if _meaning(word)[0] != _meaning(words[0].text)[0]:
            raise unreadable(number, "unknown_word", word)
