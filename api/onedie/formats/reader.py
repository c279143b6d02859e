"""The entry point for reading rolls from a file. It detects the file's kind, and calls its reader.

A file is one of onedie's exports, a table, or else a list. Titles such as "Game 2", footers such as
"Total 14" and # notes are skipped and reported. Any other line that might hold a roll is an error.
"""

import json
import re

from onedie.errors import UnreadableRolls
from onedie.formats.cells import heading_of
from onedie.formats.decoding import decode, plain, split_lines
from onedie.formats.exports import read_json_export, read_sheet_export
from onedie.formats.list_checks import refuse_sums, refuse_tally_across
from onedie.formats.lists import read_list, split_list
from onedie.formats.logs import json_table, log_table
from onedie.formats.messages import unreadable
from onedie.formats.number_words import rows_with_digits
from onedie.formats.player_lines import read_player_lines
from onedie.formats.records import (
    MAX_BYTES,
    ROLLS,
    Line,
    ListParts,
    NamedRoll,
    Options,
    Reading,
    Row,
    Table,
    WrittenRoll,
)
from onedie.formats.rows import listing_columns, read_table, shows_turns
from onedie.formats.surroundings import find_surroundings, refuse_second_block
from onedie.formats.tables import headed_table, separated_table, spaced_table, typed_sheet
from onedie.formats.tokens import is_only_rolls
from onedie.formats.workbooks import Stop, sheet_with_rolls
from onedie.wording import Language

# Matches the start of a JSON object or a list of objects, such as {"variant": or [{"value":
_JSON_OBJECT = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:')
# Matches the line with which Excel names a CSV file's separator, such as sep=;
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
# Matches the line under the headings of a Markdown table, such as |---|:-:|
_MARKDOWN_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+")
# Matches the line that opens or closes a block of code in Markdown, such as ```csv
_CODE_FENCE = re.compile(r" *```+[a-z]* *")
# Matches one word or number, such as 3, -3 or Åse.
_CELL = re.compile(r'(?:(?<!\S)-)?[^\s,;|/"()-]+')
_MAY_HAVE_COLUMNS = {"no_heading", "counter_or_rolls", "totals"}


def read(content: bytes | str, column: str | None = None, *, by_player: bool = False) -> Reading:
    """Read the rolls in a text, table, log, workbook or export, and who threw them.

    `column` names the column of rolls, by its heading or its number from 1. `by_player` says that
    each column or each labelled line holds one player's rolls. Raises UnreadableRolls with the line
    and the cause.
    """
    options = Options(column, by_player)
    return read_lines(lines_of(content, options), options)


def read_rolls(
    content: bytes | str, column: str | None = None, *, by_player: bool = False
) -> list[WrittenRoll]:
    """Return only the rolls that `read` finds.

    >>> [(roll.guess, roll.value) for roll in read_rolls("4 h6")]
    [(None, 4), ('higher', 6)]
    """
    return read(content, column, by_player=by_player).rolls


def lines_of(
    content: bytes | str, options: Options, language: Language = "en", stop: Stop | None = None
) -> list[str]:
    """Return the file's lines of text.

    For a workbook, it converts the sheet that has the rolls to CSV lines. `options` help to choose
    that sheet, and `language` is for a note on hidden rows.

    Raises UnreadableRolls if the file is too large or is not text, and ChildProcessError if the
    process that opens a workbook cannot start.
    """
    if len(content) > MAX_BYTES:
        raise unreadable(1, "too_large", f"{MAX_BYTES // 1024} KiB")
    if isinstance(content, str):
        return split_lines(content)
    if is_zip(content):
        return sheet_with_rolls(content, lambda lines: read_lines(lines, options), language, stop)
    return split_lines(decode(content)[0])


def is_zip(content: bytes | str) -> bool:
    """Return whether the content is a zip file, as an .xlsx workbook is."""
    return content[:4] == b"PK\x03\x04"


def read_lines(written: list[str], options: Options) -> Reading:
    """Read the lines that `lines_of` returns. It is otherwise like `read`."""
    written = ["" if _CODE_FENCE.fullmatch(line) else line for line in written]
    if _JSON_OBJECT.match("".join(written[:50])) and (reading := _read_json(written, options)):
        return reading
    if exported := read_sheet_export(written, options.column):
        return exported
    lines = list(map(plain, written))
    separators = "\t;,"
    if named := _SEPARATOR_LINE.fullmatch(lines[0]):
        separators = named[1].strip('"') or separators
        lines[0] = ""
    elif any(map(_MARKDOWN_RULE.fullmatch, lines[:50])):
        separators = "|"
        inner = (line.strip().removeprefix("|").removesuffix("|") for line in lines)
        lines = [line if line.strip(" |:-") else "" for line in inner]

    surroundings = find_surroundings(rows_with_digits(lines))
    if opening := surroundings.opening:
        options = options._replace(opening=NamedRoll(ROLLS[opening.text, None], opening.number))
    reading = _read_block(surroundings.lines, separators, options)
    refuse_second_block(reading, surroundings)
    reading.other_lines = sorted(reading.other_lines + surroundings.passed_over)
    return reading


def _read_block(lines: list[str], separators: str, options: Options) -> Reading:
    """Read the table or the list that is left when the surroundings have been taken out."""
    column = options.column
    table = None
    if column:
        table = headed_table(lines, separators, {heading_of(column)} - {""})
    table = table or headed_table(lines, separators)
    if table:
        return read_table(table, options)
    if (options.by_player or not column) and (reading := read_player_lines(lines, options)):
        return reading
    text = split_list(lines)
    if not column:
        refuse_tally_across(text)
    table = _table_in(lines, text, separators, options)
    if column and not table:
        table = _table_of_words(text)
    if text.titles and text.body and not column and not (table and table.is_headed):
        refuse_sums(text.titles[-1])
    if table:
        return read_table(table, options)
    try:
        return read_list(text, options)
    except UnreadableRolls as error:
        if error.cause in _MAY_HAVE_COLUMNS:
            raise listing_columns(error, _table_of_words(text)) from None
        raise


def _table_in(lines: list[str], text: ListParts, separators: str, options: Options) -> Table | None:
    """Return the table in lines that have no known headings, or None if they are a plain list."""
    if (sheet := typed_sheet(lines, text)) and shows_turns(sheet, options):
        return _with_footers_and_notes(sheet, text)
    if not text.body or not all(is_only_rolls(line.text) for line in text.body):
        bare = (Line(n, line.partition("#")[0]) for n, line in enumerate(lines, 1))
        table = separated_table([line for line in bare if line.text.strip(" \t,;-=_*")], separators)
        return (
            table._replace(other_lines=table.other_lines + text.notes)
            if table
            else log_table(lines)
        )
    if text.has_lead_in:
        return None
    rows = [_with_outer_tabs(line, lines[line.number - 1]) for line in text.titles + text.body]
    table = separated_table(rows, separators) or spaced_table(text.titles, text.body)
    return table and _with_footers_and_notes(table, text)


def _with_outer_tabs(line: Line, written: str) -> Line:
    """Put back the tabs that were stripped from a line, since they stand for empty cells."""
    before = len(written) - len(written.lstrip("\t"))
    after = len(written) - len(written.rstrip("\t"))
    return Line(line.number, "\t" * before + line.text + "\t" * after)


def _with_footers_and_notes(table: Table, text: ListParts) -> Table:
    footers = [Row(number, [footer]) for number, footer in text.footers]
    return table._replace(rows=table.rows + footers, other_lines=table.other_lines + text.notes)


def _read_json(lines: list[str], options: Options) -> Reading | None:
    """Read the lines as one JSON document. Returns None if they are several, as in a JSON log."""
    try:
        document = json.loads("\n".join(lines))
        if isinstance(document, dict) and "variant" in document:
            return read_json_export(document)
        table = json_table(document)
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") == "Extra data":
            return None
        raise unreadable(getattr(error, "lineno", 1), "json") from None
    return read_table(table, options)


def _table_of_words(text: ListParts) -> Table:
    """Return a table with a row for each line of rolls, and a cell for each word or number.

    This lets the user pick a column even in a file that is not a real table.
    """
    rows = [Row(number, _CELL.findall(line)) for number, line in text.body]
    if not (rows := [row for row in rows if row.cells]):
        raise unreadable(1, "no_rolls")
    width = max(len(row.cells) for row in rows)
    headings = [text.titles[-1].text.strip('",;')] if text.titles and width == 1 else [""] * width
    return _with_footers_and_notes(
        Table(rows[0].line, headings, rows, text.titles, is_headed=False), text
    )
