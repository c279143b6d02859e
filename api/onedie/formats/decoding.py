"""Bytes to lines of plain text, whatever saved them."""

import re

from bs4 import UnicodeDammit

from onedie.formats.messages import unreadable

_NOT_TEXT = {
    "workbook": re.compile(rb"PK\x03\x04"),
    # The first bytes of an .xls file, and of an .xlsx file with a password.
    "old_workbook": re.compile(rb"\xd0\xcf\x11\xe0"),
    # %PDF-1.4
    "document": re.compile(rb"\s*(%PDF|\{\\rtf|<\?xml|<!doctype|<html|<table)", re.IGNORECASE),
    # The first bytes of PNG, JPEG, GIF, TIFF, WebP and HEIC files.
    "photo": re.compile(rb"(?s)\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|RIFF....WEBP|....ftyp"),
}
_ENCODINGS = ["utf-8", "windows-1252"]
# \r\n
_LINE_END = re.compile("\r{0,2}\n|[\r\v\f\x85\u2028\u2029]")
# The \x1b[31m with which a log turns red in a terminal
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# The escape in \x1b[2J
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f]")
# Not NFKC, which would also turn ² and ½ into rolls.
_PLAIN: dict[int, int | str | None] = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys((0xA0, *range(0x2000, 0x200B), 0x202F, 0x3000), " "),
    # Invisible marks, and the parts that make a digit or a die face an emoji.
    **dict.fromkeys((*range(0x200B, 0x2010), 0x2060, 0xFEFF, 0xFE0E, 0xFE0F, 0x20E3, 0xAD)),
    ord("、"): ",",
    ord("。"): ".",
    ord("−"): "-",
}


def decode(content: bytes) -> tuple[str, str]:
    """The text and its encoding, which its byte-order mark may name. Refuses what is not text."""
    for cause, signature in _NOT_TEXT.items():
        if signature.match(content):
            raise unreadable(1, cause)
    found = UnicodeDammit(content or b" ", user_encodings=_ENCODINGS)
    encoding = found.original_encoding or "utf-8"
    if found.contains_replacement_characters or not encoding.startswith(("utf-", *_ENCODINGS)):
        raise unreadable(1, "binary")
    return found.unicode_markup or "", encoding


def split_lines(text: str) -> list[str]:
    """The lines as they were written, without colours. Refuses other control characters."""
    # Old Windows programs end a file with Ctrl-Z.
    text = _COLOUR.sub("", text.rstrip("\x1a").removeprefix("\ufeff"))
    lines = _LINE_END.split(text)
    if _CONTROL.search(text):
        raise unreadable(next(n for n, ln in enumerate(lines, 1) if _CONTROL.search(ln)), "binary")
    return lines


def plain(line: str) -> str:
    """With ordinary digits, spaces and punctuation in the place of their look-alikes."""
    return line if line.isascii() else line.translate(_PLAIN)
