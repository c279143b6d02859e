"""An .xlsx workbook as the lines of CSV that its sheet with rolls would be saved as.

No list of limits on openpyxl's parser would be complete, so it runs in a process that is ended.
"""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from onedie.errors import UnreadableRolls
from onedie.formats.decoding import split_lines
from onedie.formats.messages import printable, unreadable
from onedie.formats.records import MAX_BYTES
from onedie.wording import Language, texts

MAX_SECONDS = 8

# What is wrong with a sheet that holds notes or a summary, and no rolls.
_HOLDS_NO_ROLLS = {"no_rolls", "tally", "sums", "no_such_column"}
# ,3,
_FACE_CELL = re.compile("(?<![^,])[1-6](?![^,])")


def sheet_with_rolls(
    content: bytes, read: Callable[[list[str]], object], language: Language
) -> list[str]:
    """The lines of the one visible sheet that `read` takes, or that has faces though it does not.

    Refuses a workbook in which several do, a damaged one, and one that is past a limit.
    """
    sheets = _sheets_in(content, f"# {texts(language, 'reading')['hidden_rows']}")
    if len(sheets) > 1:
        sheets = {name: lines for name, lines in sheets.items() if _has_rolls(lines, read)} or dict(
            [max(sheets.items(), key=lambda sheet: _faces_in(sheet[1]))]
        )
    if len(sheets) > 1:
        names = ", ".join(f"“{printable(name)}”" for name in sheets)
        raise unreadable(1, "several_sheets", names, most=200)
    return next(iter(sheets.values()), [""])


def _sheets_in(content: bytes, note_on_hidden_rows: str) -> dict[str, list[str]]:
    command = [
        sys.executable,
        "-P",
        str(Path(__file__).with_name("xlsx_worker.py")),
        str(MAX_BYTES),
    ]
    try:
        done = subprocess.run(
            command, input=content, capture_output=True, timeout=MAX_SECONDS, check=True
        )
    except subprocess.SubprocessError:
        raise unreadable(1, "large_workbook") from None
    if isinstance(found := json.loads(done.stdout), str):
        raise unreadable(1, found, f"{MAX_BYTES // 1024} KiB")
    return {name: split_lines(text + note_on_hidden_rows * hides) for name, text, hides in found}


def _has_rolls(lines: list[str], read: Callable[[list[str]], object]) -> bool:
    try:
        read(lines)
    except UnreadableRolls as error:
        return error.cause not in _HOLDS_NO_ROLLS and _faces_in(lines) > 2
    return True


def _faces_in(lines: list[str]) -> int:
    return sum(len(_FACE_CELL.findall(line)) for line in lines)
