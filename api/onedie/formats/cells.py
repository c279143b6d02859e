"""Recognises what one cell of a table holds: a heading, a time, or a roll with its guess."""

import re
import unicodedata

from onedie.formats.vocabulary import DIE_FACES, GUESS_WORDS

# What people write in a cell that has nothing.
BLANKS = frozenset({"", "-", "–", "—"})
_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?:\.\d+|,\d{3}\b)?(?:Z|[+-]\d\d:?\d\d| ?[aApP][mM]\b)?"
# Matches a time or a date, such as 19:04:01.512, 24.12.2026 or 2026-12-24T19:01:15Z.
TIME = re.compile(
    rf"(?:\d{{4}}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{{2,4}})(?:[T ]{_CLOCK})?|{_CLOCK}"
)
_WORD = r"[^\W\d]{1,10}|[↑↓⬆⬇]"
# Matches a cell with a roll as spreadsheets write it, such as 4, 4.0, 4,00E+00, ⚃, '4 or ="4". It
# also captures any word before or after the face, such as the "higher" in "higher 4".
ROLL_CELL = re.compile(
    rf"(?:({_WORD})[ :,]{{0,3}})?['=\"+]{{0,2}}0?([1-6{DIE_FACES}])(?:[.,]0*)?"
    rf"(?:[eE]\+?00?)?\"? ?(?:\(?({_WORD})\)?)?"
)
_FIGURE = re.compile(r"[0-9]{1,9}(?:[.,][0-9]{0,20})?(?:[eE]\+?0?[0-9])?")


def heading_of(cell: str) -> str:
    """Return a heading in the form in which it is looked up in the vocabulary.

    >>> heading_of("Roll (1-6):")
    'roll'
    """
    name = re.sub(r"\(.*\)|\[.*\]", "", fold(cell)).replace("_", " ")
    return " ".join(name.split()).strip(" :.*'")


def is_roll(cell: str) -> bool:
    """Return whether the cell is a roll, or a bracketed list that starts with one."""
    match = ROLL_CELL.fullmatch(items_of(cell[:40] + "]" if cell[:1] == "[" else cell)[0])
    return match is not None and all(not w or fold(w) in GUESS_WORDS for w in match.group(1, 3))


def whole_number(cell: str) -> int | None:
    """Return the whole number in a cell such as 12, 12.0 or 1,2E+01, or None if it has none."""
    if not _FIGURE.fullmatch(cell):
        return None
    number = float(cell.replace(",", "."))
    return int(number) if number.is_integer() else None


def items_of(cell: str) -> list[str]:
    """Return the items of a cell such as "[3, 5]". Any other cell is its own single item."""
    is_list = cell[:1] == "[" and cell[-1] == "]"
    return (is_list and re.findall(r"[^\s,;\[\]]+", cell)) or [cell]


def counts_up(numbers: list[str]) -> bool:
    """Return whether these numbers are 1, 2, 3 and so on, or 0, 1, 2 and so on."""
    start = 0 if numbers and numbers[0] == "0" else 1
    return all(number == str(count) for count, number in enumerate(numbers, start))


def fold(word: str) -> str:
    """Return the word in lower case and in Unicode's NFC form, to look up in the vocabulary.

    It is cut to 64 characters first, since normalising a long run of accents is slow.
    """
    return unicodedata.normalize("NFC", word[:64]).casefold()
