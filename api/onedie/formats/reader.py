"""The one reader. It never guesses: what could mean two things is refused, with its line."""

import re

from onedie.formats.decoding import decode_lines
from onedie.formats.lists import read_list
from onedie.formats.tables import read_table
from onedie.formats.vocabulary import WrittenRoll, unreadable

MAX_BYTES = 256 * 1024

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
_JSON_OBJECT = re.compile(r'\s*(?:\[\s*)?\{\s*"\w+"\s*:')


def read_rolls(content: bytes) -> list[WrittenRoll]:
    """The rolls in a text or CSV file. Raises UnreadableRolls with the line and the cause."""
    if len(content) > MAX_BYTES:
        raise unreadable(1, "too_large", f"{MAX_BYTES // 1024} KiB")
    lines = decode_lines(content)
    if _JSON_OBJECT.match("".join(lines[:4])):
        raise unreadable(1, "json")
    separators = "\t;,"
    if named := _SEPARATOR_LINE.fullmatch(lines[0]):
        separators, lines[0] = named[1].strip('"') or separators, ""
    rolls = read_table(lines, separators)
    return read_list(lines) if rolls is None else rolls
