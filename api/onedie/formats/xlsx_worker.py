"""A program that reads a workbook on standard input, and prints its visible sheets as JSON.

Once it has started it prints READY, and whatever goes wrong after that is the workbook's fault. It
then prints a list with [name, CSV text, whether rows are hidden] for each sheet, or else a string
with the cause of the failure. It imports nothing from onedie, so that it starts quickly.
"""

import csv
import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from pathlib import Path
from typing import Any
from zipfile import ZipFile

# Written in the place of a formula whose result was not saved in the file.
UNSAVED = "#UNSAVED!"
READY = b"onedie: ready\n"
# How much the worker may grow after it has started.
MAX_MEMORY = 256 * 1024 * 1024
# The worker's limit on CPU time. Its parent normally kills it sooner, but may itself have been
# killed.
MAX_PROCESSOR_SECONDS = 10

# Recognises zip files that are not Excel workbooks. It maps the name of a file inside the zip to
# the cause that the error gives.
_OTHER_KINDS = {
    "content.xml": "open_document",
    "Index/Document.iwa": "numbers",
    "Index.zip": "numbers",
    "word/document.xml": "document",
}
# Matches Strict Open XML's namespaces, which are replaced since openpyxl does not know them.
_STRICT = re.compile(rb"purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")


def sheets_in(content: bytes, room: int) -> str | list[tuple[str, str, bool]]:
    """Return (name, CSV text, has hidden rows) for each visible sheet that is not empty.

    Returns an error's cause instead if the file is another kind of zip file, or if the CSV has more
    than `room` characters in all. A damaged workbook raises.
    """
    from openpyxl import load_workbook

    file = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as packed, ZipFile(file, "w") as usual:
        for name in packed.namelist():
            if name in _OTHER_KINDS:
                return _OTHER_KINDS[name]
            if name.endswith((".xml", ".rels")):
                xml = _STRICT.sub(rb"schemas.openxmlformats.org/\1/2006/", packed.read(name))
                usual.writestr(name, xml)
    # openpyxl gives either the formulas or their saved values, so open the workbook once for each.
    written = load_workbook(file, read_only=True, data_only=False)
    saved = load_workbook(file, read_only=True, data_only=True)
    found = []
    for sheet, values in zip(written.worksheets, saved.worksheets, strict=True):
        if sheet.sheet_state == "visible" and (rows := dict(_rows_of(sheet, values))):
            width = max(map(len, rows.values()))
            out = io.StringIO()
            for number in range(1, max(rows) + 1):
                row = rows.get(number, [])
                csv.writer(out).writerow(row and row + [""] * (width - len(row)))
                if out.tell() > room:
                    return "too_large"
            room -= out.tell()
            xml = sheet._get_source().read()  # type: ignore[attr-defined]
            hides = re.search(rb'<(\w+:)?row [^<>]*hidden="[1t]', xml) is not None
            found.append((sheet.title, out.getvalue(), hides))
    return found


def _rows_of(sheet: Any, values: Any) -> Iterator[tuple[int, list[str]]]:
    """Yield the row number and the cells of each row that is not empty.

    An ordinary formula gives its saved value, or "#UNSAVED!" if it has none. A row that only
    summarises the rows above it, as with =MAX(B2:B9), becomes a # comment.
    """
    # Ignore the size that the sheet declares, which may be far too large or too small.
    sheet.reset_dimensions()
    values.reset_dimensions()
    for number, (cells, saved) in enumerate(zip(sheet.rows, values.rows, strict=True), 1):
        row = list[str]()
        has_summary = False
        for cell, value in zip(cells, saved, strict=True):
            formula = str(getattr(cell.value, "text", cell.value)) if cell.data_type == "f" else ""
            if formula and _is_summary(formula, cell):
                row.append(formula)
                has_summary = True
            elif formula and value.value is None and value.data_type == "n":
                row.append(UNSAVED)
            else:
                row.append(_as_text(value.value))
        while row and not row[-1]:
            row.pop()
        if has_summary and not any(map(str.isdigit, row)):
            row = [f"# {' '.join(filter(None, row))}".replace(",", " ").replace('"', "'")]
        if row:
            yield number, row


def _is_summary(formula: str, cell: Any) -> bool:
    """Return whether the formula refers to several cells above it in its own column.

    For example, =MAX(B2:B9) does in cell B10.
    """
    rows = re.findall(rf"(?<![A-Z!])\$?{cell.column_letter}\$?([0-9]+)", formula)
    return sum(int(row) < cell.row for row in rows) > 1


def _as_text(value: object) -> str:
    """Return a cell's value as one line of text, so that line numbers match the sheet's rows."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime) and value.time() == time.min:
        value = value.date()
    return "" if value is None else " ".join(str(value).splitlines())


def _limit_resources() -> None:
    """Limit this process's CPU time and, on Linux, the growth of its memory.

    The limit on memory covers all address space, and builds of Python differ much in what they take
    as they start. So it is set above the present size, which only Linux tells.
    """
    # Windows has no such module. A lower limit that is set already cannot be raised, and stays.
    with suppress(ImportError, OSError):
        import resource

        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_CPU, (MAX_PROCESSOR_SECONDS,) * 2)
        size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (size + MAX_MEMORY,) * 2)


if __name__ == "__main__":
    # Stop openpyxl from importing numpy, which is slow and is not needed.
    sys.modules["numpy"] = None  # type: ignore[assignment]
    import openpyxl  # noqa: F401 (Import it now, so that a failure is not blamed on the workbook.)

    _limit_resources()
    sys.stdout.buffer.write(READY)
    sys.stdout.flush()
    try:
        result = sheets_in(sys.stdin.buffer.read(), int(sys.argv[1]))
    except MemoryError:
        result = "large_workbook"
    except Exception:
        # zipfile, zlib, the XML parser and openpyxl each have their own errors for a damaged file.
        result = "workbook"
    json.dump(result, sys.stdout)
