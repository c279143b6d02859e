"""The one reader.

Every digit from 1 to 6 is a roll, or has a reason not to be, or the file is refused. The reasons
are few: a `#` before it, a heading over it, a word such as "Game" or "Total" beside it, or that it
counts the lines. What was passed over is listed, so that a person can check it.
"""

import json
import re

from onedie.errors import UnreadableRolls
from onedie.formats.cells import heading_of
from onedie.formats.decoding import decode, plain, split_lines
from onedie.formats.exports import read_json_export, read_sheet_export
from onedie.formats.lists import Framed, framed, read_list
from onedie.formats.logs import json_table, log_table
from onedie.formats.rows import is_log, read_table
from onedie.formats.tables import headed_table, separated_table, table_under
from onedie.formats.vocabulary import (
    MAX_BYTES,
    Reading,
    Row,
    Table,
    UnclearColumn,
    WrittenRoll,
    unreadable,
)

# {"variant": or [{"value":
_JSON_OBJECT = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:')
# sep=;
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
# |---|:-:|
_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+")
# 3, -3 or Åse
_CELL = re.compile(r'(?:(?<!\S)-)?[^\s,;|/"()-]+')
# Why a list is refused when it is surely no log, when it has columns, and when it may have.
_NO_THROWS = {"tally", "sums", "short_date"}
_HAS_COLUMNS = {"no_heading", "counter_or_rolls", "totals"}
_NOT_A_LIST = {"unknown_word", "not_a_face", "missing_space", "decimal", "no_rolls"}


def read(content: bytes | str, column: str | None = None) -> Reading:
    """What a text, table, log, workbook or export holds.

    `column` names the column of rolls, by its heading or its number from 1. Raises
    UnreadableRolls with the line and the cause.
    """
    return _read_lines(lines_of(content, column), column)


def read_rolls(content: bytes | str, column: str | None = None) -> list[WrittenRoll]:
    """The rolls alone. Refuses what `read` refuses."""
    return read(content, column).rolls


def lines_of(content: bytes | str, column: str | None = None) -> list[str]:
    """The file as lines of text. For a workbook, those of the CSV of its sheet with rolls."""
    if len(content) > MAX_BYTES:
        raise unreadable(1, "too_large", f"{MAX_BYTES // 1024} KiB")
    if isinstance(content, str):
        return split_lines(content)
    if is_packed(content):
        # Only this needs openpyxl, which is slow to import.
        from onedie.formats.workbooks import sheet_with_rolls

        return sheet_with_rolls(content, lambda lines: _read_lines(lines, column))
    return split_lines(str(decode(content)))


def is_packed(content: bytes | str) -> bool:
    """Whether it is a zip file, as a workbook is. Its size then says little of its cost."""
    return content[:4] == b"PK\x03\x04"


def _read_lines(written: list[str], column: str | None) -> Reading:
    if _JSON_OBJECT.match("".join(written[:50])) and (reading := _read_json(written, column)):
        return reading
    if exported := read_sheet_export(written, column):
        return exported
    lines, separators = list(map(plain, written)), "\t;,"
    if named := _SEPARATOR_LINE.fullmatch(lines[0]):
        separators, lines[0] = named[1].strip('"') or separators, ""
    elif any(map(_MARKDOWN_RULE.fullmatch, lines[:50])):
        separators = "|"
        inner = (line.strip().removeprefix("|").removesuffix("|") for line in lines)
        lines = [line if line.strip(" |:-") else "" for line in inner]

    table = headed_table(lines, separators, {heading_of(column)} - {""}) if column else None
    if table := table or headed_table(lines, separators):
        return read_table(table, column)
    text = framed(lines)
    if text.titles and (table := table_under(text.titles[-1], text.body, separators)):
        return read_table(table._replace(other_lines=text.notes + text.titles[:-1]), column)
    if column is not None:
        return read_table(_loose_table(lines, text, separators) or _spaced_table(text), column)
    try:
        return read_list(text)
    except UnreadableRolls as refusal:
        if refusal.cause in _NO_THROWS:
            raise
        table = _loose_table(lines, text, separators)
        if table and (table.is_headed or is_log(table)):
            try:
                return read_table(table)
            except UnclearColumn:
                if refusal.cause in _HAS_COLUMNS | _NOT_A_LIST:
                    raise
        if refusal.cause in _HAS_COLUMNS:
            raise UnclearColumn(refusal, table or _spaced_table(text)) from None
        raise


def _read_json(lines: list[str], column: str | None) -> Reading | None:
    """None for a document on each line, which is a log."""
    try:
        document = json.loads("\n".join(lines))
        if isinstance(document, dict) and "variant" in document:
            return read_json_export(document)
        table = json_table(document)
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") == "Extra data":
            return None
        raise unreadable(getattr(error, "lineno", 1), "json") from None
    return read_table(table, column)


def _loose_table(lines: list[str], text: Framed, separators: str) -> Table | None:
    table = None if text.is_led_in else separated_table(text.body, separators)
    if table:
        return table._replace(other_lines=text.notes + text.titles)
    table = log_table(lines)
    return table if table and is_log(table) else None


def _spaced_table(text: Framed) -> Table:
    """Any lines at all, with a cell for each word."""
    rows = [Row(number, _CELL.findall(line)) for number, line in text.body]
    if not (rows := [row for row in rows if row.cells]):
        raise unreadable(1, "no_rolls")
    width = max(len(row.cells) for row in rows)
    headings = [text.titles[-1].text.strip('",;')] if text.titles and width == 1 else [""] * width
    return Table(rows[0].line, headings, rows, text.notes + text.titles, is_headed=False)
