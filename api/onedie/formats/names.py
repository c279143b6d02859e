"""Decides which labels and headings in a file are players' names."""

import re
from collections.abc import Iterable, Sequence

from onedie.formats.cells import fold, heading_of
from onedie.formats.tokens import WORD
from onedie.formats.vocabulary import (
    ALSO_PEOPLES_NAMES,
    COUNTER_HEADINGS,
    GUESS_WORDS,
    KNOWN_HEADINGS,
    NOT_PLAYERS,
    NOTE_HEADINGS,
    PLAYER_HEADINGS,
    SCORE_WORDS,
    SUM_HEADINGS,
    TITLE_WORDS,
)
from onedie.rules.names import loose_name_key
from onedie.rules.terms import MAX_PLAYERS

# A label is cut to this length. That is still too long for a name, so starting a game refuses it.
_LONGEST_LABEL = 200
# Matches one word of a label. The s of "Ann's" is a word of its own.
_WORD = re.compile(r"""[^\s:;,=|()\[\]"'’-]+""")
# Matches the part of a heading that says it has totals, as in "Ann's score" or "Total: Ann". It
# also matches a remark in brackets, such as the target in "Ann (7)".
_SCORE_WORD = "|".join(sorted(SCORE_WORDS | SUM_HEADINGS))
_OF_TOTALS = re.compile(rf"(?:['’]s)?[ _]*\b(?:{_SCORE_WORD})\b[ :_]*| *\(.*\)", re.I)
_HEADING_WORDS = KNOWN_HEADINGS | NOTE_HEADINGS | (TITLE_WORDS - ALSO_PEOPLES_NAMES)


def placeholders(count: int) -> list[str]:
    """Return names for players whom the file does not name."""
    return [f"Player {number + 1}" for number in range(count)]


def is_initials(label: str) -> bool:
    """Return whether a label that would head the row numbers may be initials, as "NR" may."""
    return label.isupper() and fold(label) in COUNTER_HEADINGS and len(label) == 2


def is_heading(label: str) -> bool:
    """Return whether a label is a known heading, such as "Points" or "Die 2", and so no name."""
    heading = heading_of(label)
    word = heading.rstrip(" #0123456789")
    is_numbered_player = word != heading and word in PLAYER_HEADINGS
    return word in _HEADING_WORDS and not is_numbered_player and not is_initials(label)


def are_names(labels: Sequence[str]) -> bool:
    """Return whether these labels may be the players' names.

    They are not if one is a word for a score, if all are guesses, or if all are colours,
    weekdays or known headings. So "Red" and "Blue" are not, but "Red" and "Ann" are.
    """
    words = [heading_of(label) for label in labels]
    are_words = all((label and not label.isascii()) or WORD.search(label) for label in labels)
    has_score = not (SCORE_WORDS | SUM_HEADINGS).isdisjoint(words)
    are_things = all(
        is_heading(label) or not NOT_PLAYERS.isdisjoint(word.split())
        for label, word in zip(labels, words, strict=True)
    )
    are_guesses = all(word in GUESS_WORDS for word in words)
    return are_words and not (has_score or are_things or are_guesses)


def are_different_names(headings: Sequence[str]) -> bool:
    """Return whether these headings of columns are the names of two to four players."""
    if not 1 < len(headings) <= MAX_PLAYERS or max(map(len, headings)) > _LONGEST_LABEL:
        return False
    are_different = len(set(spellings(headings).values())) == len(headings)
    return are_different and are_names(headings) and not any(map(is_heading, headings))


def name_above_totals(heading: str) -> str:
    """Return the name in a heading such as "Ann", "Ann's score" or "Total: Ann"."""
    return _OF_TOTALS.sub("", heading[:_LONGEST_LABEL]).strip()


def spellings(labels: Iterable[str]) -> dict[str, str]:
    """Map each label to its first spelling, so that "Ann" and "ann" are one player."""
    first: dict[str, str] = {}
    cut = {label: label[:_LONGEST_LABEL] for label in labels}
    return {label: first.setdefault(loose_name_key(name), name) for label, name in cut.items()}


def without_shared_words(labels: Sequence[str]) -> list[str]:
    """Return the part of each label that tells it from the others.

    A shared word with a capital letter is kept, since it may be a part of the name.

    >>> without_shared_words(["INFO Emma B rolled a", "INFO Emma K rolled a"])
    ['Emma B', 'Emma K']
    """
    words = [list(_WORD.finditer(label[:_LONGEST_LABEL])) for label in labels]
    for end in (0, -1):
        while len(words) > 1 and all(len(each) > 1 for each in words):
            word, *others = {each[end][0] for each in words}
            # The "Player" of "Player 2" stays, since a bare number is no name.
            has_number = any(each[1][0].isdigit() for each in words) and end == 0
            if others or has_number or (word.istitle() and fold(word) not in KNOWN_HEADINGS):
                break
            for each in words:
                del each[end]
    return [
        label[each[0].start() : each[-1].end()] if each else label
        for label, each in zip(labels, words, strict=True)
    ]
