"""Decodes a file's bytes, and splits the text into lines."""

import re

from onedie.formats.messages import unreadable

_NOT_TEXT = {
    "workbook": re.compile(rb"PK\x03\x04"),
    # The first bytes of an .xls file, and of an .xlsx file with a password.
    "old_workbook": re.compile(rb"\xd0\xcf\x11\xe0"),
    # The start of a PDF, RTF, XML or HTML document.
    "document": re.compile(rb"\s*(%PDF|\{\\rtf|<\?xml|<!doctype|<html|<table)", re.IGNORECASE),
    # The first bytes of PNG, JPEG, GIF, TIFF, WebP and HEIC files.
    "photo": re.compile(rb"(?s)\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|RIFF....WEBP|....ftyp"),
}
_ENCODINGS = ["utf-8", "windows-1252"]
# Matches any line ending, also the \r\r\n that a double conversion leaves.
_LINE_END = re.compile("\r{0,2}\n|[\r\v\f\x85\u2028\u2029]")
# Matches a terminal's colour code, such as \x1b[31m.
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# Matches a control character, other than a tab or a line ending.
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f]")
# Maps look-alike characters to plain ones. Unicode's NFKC is not used, since it would also turn ²
# and ½ into digits, which would then be read as rolls.
_PLAIN: dict[int, int | str | None] = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys((0xA0, *range(0x2000, 0x200B), 0x202F, 0x3000), " "),
    # Remove invisible marks, and the characters that turn a digit or a die face into an emoji.
    **dict.fromkeys((0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF, 0xFE0E, 0x20E3, 0xAD)),
    ord("、"): ",",
    ord("。"): ".",
    ord("−"): "-",
}
# Matches joiners and emoji marks, unless they follow an emoji or a letter that may be in a name.
_NEEDLESS_JOINERS = re.compile("(?<![^\x00-\x7f⚀-⚅↑↓⬆⬇])[\u200c\u200d\ufe0f]+")


def decode(content: bytes) -> tuple[str, str]:
    """Return the file's text and the name of its encoding.

    Raises UnreadableRolls if it is not text.
    """
    for cause, signature in _NOT_TEXT.items():
        if signature.match(content):
            raise unreadable(1, cause)
    # Import this only now, so that `onedie.local` loads in onedie-slim without its extra `files`.
    from bs4 import UnicodeDammit

    found = UnicodeDammit(content or b" ", user_encodings=_ENCODINGS)
    encoding = found.original_encoding or "utf-8"
    if found.contains_replacement_characters or not encoding.startswith(("utf-", *_ENCODINGS)):
        raise unreadable(1, "binary")
    return found.unicode_markup or "", encoding


def split_lines(text: str) -> list[str]:
    """Split the text into lines, and remove colour codes.

    Raises UnreadableRolls if it has a control character that text files do not have, such as NUL.
    """
    # Old Windows programs end a file with Ctrl-Z.
    text = _COLOUR.sub("", text.rstrip("\x1a").removeprefix("\ufeff"))
    lines = _LINE_END.split(text)
    if _CONTROL.search(text):
        raise unreadable(next(n for n, ln in enumerate(lines, 1) if _CONTROL.search(ln)), "binary")
    return lines


def plain(line: str) -> str:
    """Return the line with look-alike digits, spaces and punctuation replaced by plain ones."""
    return line if line.isascii() else _NEEDLESS_JOINERS.sub("", line.translate(_PLAIN))
