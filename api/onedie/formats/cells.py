"""What one cell of a table says: a heading, a time, or a roll with its guess."""

import re
import unicodedata

from onedie.formats.vocabulary import DIE_FACES, GUESS_WORDS

_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?:\.\d+|,\d{3}\b)?(?:Z|[+-]\d\d:?\d\d| ?[aApP][mM]\b)?"
# 19:04:01.512, 24.12.2026 or 2026-12-24T19:01:15Z
TIME = re.compile(
    rf"(?:\d{{4}}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{{2,4}})(?:[T ]{_CLOCK})?|{_CLOCK}"
)
_WORD = r"[^\W\d]{1,10}"
# 4, 4.0, 4,00E+00, ⚃, the '4 and ="4" of a number kept as text, or a guess beside the number.
ROLL_CELL = re.compile(
    rf"(?:({_WORD})[ :]{{0,3}})?['=\"+]{{0,2}}0?([1-6{DIE_FACES}])(?:[.,]0*)?"
    rf"(?:[eE]\+?00?)?\"? ?({_WORD})?"
)


def heading_of(cell: str) -> str:
    """The heading as it is looked up: "Roll (1-6)" is "roll"."""
    name = re.sub(r"\(.*\)|\[.*\]", "", fold(cell)).replace("_", " ")
    return " ".join(name.split()).strip(" :.*'")


def is_roll(cell: str) -> bool:
    """Whether the cell is a roll, or a list that starts with one."""
    match = ROLL_CELL.fullmatch(items_of(cell[:40] + "]" if cell[:1] == "[" else cell)[0])
    return match is not None and all(not w or fold(w) in GUESS_WORDS for w in match.group(1, 3))


def items_of(cell: str) -> list[str]:
    """Give the items of a list such as [3, 5], or else the cell alone."""
    is_list = cell[:1] == "[" and cell[-1] == "]"
    return (is_list and re.findall(r"[^\s,;\[\]]+", cell)) or [cell]


def counts_up(numbers: list[str]) -> bool:
    """Whether these are 1, 2, 3… or 0, 1, 2…"""
    start = 0 if numbers and numbers[0] == "0" else 1
    return all(number == str(count) for count, number in enumerate(numbers, start))


def fold(word: str) -> str:
    """The word as it is looked up. The cut keeps a flood of combining marks from costing time."""
    return unicodedata.normalize("NFC", word[:64]).casefold()
