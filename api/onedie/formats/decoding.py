"""Bytes to lines of plain text, whatever saved them."""

import codecs
import re
import unicodedata

from onedie.formats.vocabulary import unreadable

_NOT_TEXT = {
    # The first bytes of .xlsx and .xls files.
    "workbook": re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
    # %PDF-1.4
    "document": re.compile(rb"\s*(%PDF|\{\\rtf|<\?xml|<!doctype|<html|<table)", re.IGNORECASE),
    # The first bytes of PNG, JPEG, GIF, TIFF, WebP and HEIC files.
    "photo": re.compile(rb"(?s)\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|RIFF....WEBP|....ftyp"),
}
# UTF-32's little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# \r\n
_LINE_END = re.compile("\r{0,2}\n|[\r\v\f\x85\u2028\u2029]")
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


def decode_lines(content: bytes) -> list[str]:
    """The lines as they were written. Refuses what is not text."""
    # Old Windows programs end a file with Ctrl-Z.
    text = _decode(content).rstrip("\x1a").removeprefix("\ufeff")
    lines = _LINE_END.split(text)
    if _CONTROL.search(text):
        raise unreadable(next(n for n, ln in enumerate(lines, 1) if _CONTROL.search(ln)), "binary")
    return lines


def plain(line: str) -> str:
    """With ordinary digits, spaces and punctuation in the place of their look-alikes."""
    return line if line.isascii() else line.translate(_PLAIN)


def fold(word: str) -> str:
    """For looking a word up. The cut keeps a flood of combining marks from costing time."""
    return unicodedata.normalize("NFC", word[:64]).casefold()


def encoding_of(content: bytes) -> str | None:
    """The wide encoding that a file's start shows it to have, if any. Refuses what is not text."""
    for cause, signature in _NOT_TEXT.items():
        if signature.match(content):
            raise unreadable(1, cause)
    encoding = next((name for mark, name in _MARKS if content.startswith(mark)), None)
    if encoding is None and b"\0" in content:
        # UTF-16 without its mark: the high byte of a digit is zero, and that of a die face "&".
        encoding = "utf-16-le" if content[1::2].count(0) > content[::2].count(0) else "utf-16-be"
        if (content.count(0) + content.count(b"&")) * 4 < len(content):
            encoding = None
    return encoding


def _decode(content: bytes) -> str:
    encoding = encoding_of(content)
    try:
        return content.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding:
            raise unreadable(1, "binary") from None
        return content.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")
