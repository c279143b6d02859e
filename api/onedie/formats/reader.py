"""The one reader.

Every digit from 1 to 6 is a roll, or has a reason not to be, or the file is refused. The reasons
are few: a `#` before it, a heading over it, a word such as "Game" beside it, or that it counts the
lines. What was passed over is listed, so that a person can check it.
"""

import re

from onedie.formats.decoding import decode_lines, plain
from onedie.formats.exports import read_export
from onedie.formats.lists import read_list
from onedie.formats.tables import read_table
from onedie.formats.vocabulary import Reading, WrittenRoll, unreadable

MAX_BYTES = 256 * 1024

# sep=;
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
# |---|:-:|
_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+")


def read(content: bytes) -> Reading:
    """What a text, CSV or exported file holds. Raises UnreadableRolls with the line and cause."""
    if len(content) > MAX_BYTES:
        raise unreadable(1, "too_large", f"{MAX_BYTES // 1024} KiB")
    written = decode_lines(content)
    if exported := read_export(written):
        return exported
    lines, separators = list(map(plain, written)), "\t;,"
    if named := _SEPARATOR_LINE.fullmatch(lines[0]):
        separators, lines[0] = named[1].strip('"') or separators, ""
    elif any(map(_MARKDOWN_RULE.fullmatch, lines[:50])):
        separators = "|"
        cells = (line.strip().removeprefix("|").removesuffix("|") for line in lines)
        lines = [line if line.strip(" |:-") else "" for line in cells]
    return read_table(lines, separators) or read_list(lines, separators)


def read_rolls(content: bytes) -> list[WrittenRoll]:
    """The rolls alone. Refuses what `read` refuses."""
    return read(content).rolls
