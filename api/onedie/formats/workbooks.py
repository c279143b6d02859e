"""An .xlsx workbook as the lines of CSV that its sheet with rolls would be saved as."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterator
from datetime import datetime, time
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from openpyxl import load_workbook

from onedie.errors import UnreadableRolls
from onedie.formats.decoding import split_lines
from onedie.formats.vocabulary import MAX_BYTES, printable, unreadable

MAX_UNPACKED_BYTES = 4 * 1024 * 1024
MAX_CELLS = 30_000
MAX_SHEETS = 50
# A filled cell takes two or three elements of XML, and each costs time and memory to parse.
_MAX_ELEMENTS = 4 * MAX_CELLS
# Formatting alone can reach a sheet's last row, which is number 1,048,576.
_MAX_EMPTY_CELLS = 3_000_000

# A part that only this other kind of packed file has.
_OTHER_KINDS = {
    "content.xml": "open_document",
    "Index/Document.iwa": "numbers",
    "Index.zip": "numbers",
    "word/document.xml": "document",
}
# What is wrong with a sheet that holds notes or a summary, and no rolls.
_HOLDS_NO_ROLLS = {"no_rolls", "tally", "sums", "no_such_column"}
# ,3,
_FACE_CELL = re.compile("(?<![^,])[1-6](?![^,])")

# These tell of formatting that would be lost in saving, and nothing is saved.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def sheet_with_rolls(content: bytes, read: Callable[[list[str]], object]) -> list[str]:
    """The lines of the one visible sheet that `read` takes, or that has faces though it does not.

    Refuses a workbook in which several do, a damaged one, and one that is past a limit.
    """
    try:
        sheets = dict(_sheets_in(_unpacked(content)))
    except UnreadableRolls:
        raise
    except Exception:
        # zipfile, zlib, the XML parser and openpyxl each have their own errors for a damaged file.
        raise unreadable(1, "workbook") from None
    if len(sheets) > 1:
        sheets = {name: lines for name, lines in sheets.items() if _has_rolls(lines, read)} or dict(
            [max(sheets.items(), key=lambda sheet: _faces_in(sheet[1]))]
        )
    if len(sheets) > 1:
        names = ", ".join(f"“{printable(name)}”" for name in sheets)
        raise unreadable(1, "several_sheets", names, most=200)
    return next(iter(sheets.values()), [""])


def _has_rolls(lines: list[str], read: Callable[[list[str]], object]) -> bool:
    try:
        read(lines)
    except UnreadableRolls as refusal:
        return refusal.cause not in _HOLDS_NO_ROLLS and _faces_in(lines) > 2
    return True


def _faces_in(lines: list[str]) -> int:
    return sum(len(_FACE_CELL.findall(line)) for line in lines)


def _unpacked(content: bytes) -> io.BytesIO:
    """The workbook's XML, as a zip file without compression. Its own sizes are not trusted."""
    unpacked, room, elements, sheets = io.BytesIO(), MAX_UNPACKED_BYTES, 0, 0
    with ZipFile(io.BytesIO(content)) as packed, ZipFile(unpacked, "w") as stored:
        for name in packed.namelist():
            if name in _OTHER_KINDS:
                raise unreadable(1, _OTHER_KINDS[name])
        for name in dict.fromkeys(packed.namelist()):
            is_usual = packed.getinfo(name).compress_type in (ZIP_STORED, ZIP_DEFLATED)
            if is_usual and name.endswith((".xml", ".rels")):
                with packed.open(name) as part:
                    xml = part.read(room + 1)
                room -= len(xml)
                if room < 0:
                    raise unreadable(1, "large_workbook", f"{MAX_UNPACKED_BYTES // 2**20} MiB")
                elements += xml.count(b"<") - xml.count(b"</")
                sheets += len(re.findall(rb"[<:]sheet\s", xml.replace(b"\0", b"")))
                stored.writestr(name, xml)
    if sheets > MAX_SHEETS:
        raise unreadable(1, "many_sheets", str(MAX_SHEETS))
    if elements > _MAX_ELEMENTS:
        raise _too_many_cells()
    return unpacked


def _sheets_in(file: io.BytesIO) -> Iterator[tuple[str, list[str]]]:
    book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    seen = cells = size = 0
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        # The extent that a sheet claims may be far too large, or too small.
        sheet.reset_dimensions()
        rows, width = dict[int, list[str]](), 0
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            seen += len(values) or 1
            if values and values.count(None) < len(values):
                row = rows[number] = list(map(_as_text, values))
                while row and not row[-1]:
                    row.pop()
                width, size = max(width, len(row)), size + sum(map(len, row))
                if cells + number * width > MAX_CELLS:
                    raise _too_many_cells()
            if seen > _MAX_EMPTY_CELLS:
                raise _too_many_cells()
            if size > MAX_BYTES:
                raise unreadable(1, "too_large", f"{MAX_BYTES // 1024} KiB")
        if width:
            cells += max(rows) * width
            yield sheet.title, _as_csv([rows.get(n + 1, []) for n in range(max(rows))], width)


def _as_text(value: object) -> str:
    """On one line, so that a refusal's line is the sheet's row."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime) and value.time() == time.min:
        value = value.date()
    return "" if value is None else " ".join(str(value)[: MAX_BYTES + 1].splitlines())


def _as_csv(rows: list[list[str]], width: int) -> list[str]:
    out = io.StringIO()
    csv.writer(out).writerows(row + [""] * (width - len(row)) if any(row) else [] for row in rows)
    return split_lines(out.getvalue())


def _too_many_cells() -> UnreadableRolls:
    return unreadable(1, "many_cells", str(MAX_CELLS))
