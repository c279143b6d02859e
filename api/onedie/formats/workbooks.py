"""Converts the sheet with rolls in an .xlsx workbook to lines of CSV.

A hostile file can make openpyxl use any amount of time or memory, so it runs in a subprocess with
limits on both.
"""

import json
import os
import re
import sys
from collections.abc import Callable
from concurrent.futures import Future
from subprocess import PIPE, Popen, TimeoutExpired

from onedie.errors import UnreadableRolls
from onedie.formats import xlsx_worker
from onedie.formats.decoding import split_lines
from onedie.formats.messages import printable, unreadable
from onedie.formats.records import MAX_BYTES
from onedie.wording import Language, texts

# Another thread completes this future to kill the worker, when the workbook is no longer wanted.
Stop = Future[None]

MAX_SECONDS = 8
_DID_NOT_START = "The workbook was not read, because the process that opens it did not start."

# If reading a sheet fails with one of these causes, it holds only notes or a summary, and no rolls.
_HOLDS_NO_ROLLS = {"no_rolls", "tally", "sums", "no_such_column"}
# Matches a CSV cell that is a single digit from 1 to 6.
_FACE_CELL = re.compile("(?<![^,])[1-6](?![^,])")


def sheet_with_rolls(
    content: bytes, read: Callable[[list[str]], object], language: Language, stop: Stop | None
) -> list[str]:
    """Return the CSV lines of the workbook's visible sheet that has the rolls.

    If there are several sheets, each is tried with `read`. If none has rolls, it returns the one
    with the most faces, so that reading it gives a useful error.

    Raises UnreadableRolls if several sheets have rolls, or if the workbook is damaged or too large.
    Raises ChildProcessError if the subprocess cannot start.
    """
    sheets = _sheets_in(content, f"# {texts(language, 'reading')['hidden_rows']}", stop)
    if len(sheets) > 1:
        with_rolls = {name: lines for name, lines in sheets.items() if _has_rolls(lines, read)}
        # If none has rolls, pick the likeliest, so that reading it gives a useful error.
        likeliest = max(sheets, key=lambda name: _faces_in(sheets[name]))
        sheets = with_rolls or {likeliest: sheets[likeliest]}
    if len(sheets) > 1:
        names = ", ".join(f"“{printable(name)}”" for name in sheets)
        raise unreadable(1, "several_sheets", names, most=200)
    return next(iter(sheets.values()), [""])


def _sheets_in(content: bytes, note_on_hidden_rows: str, stop: Stop | None) -> dict[str, list[str]]:
    found = json.loads(_run_worker(content, stop))
    if isinstance(found, str):
        raise unreadable(1, found, f"{MAX_BYTES // 1024} KiB")
    return {name: split_lines(text + note_on_hidden_rows * hides) for name, text, hides in found}


def _run_worker(content: bytes, stop: Stop | None) -> bytes:
    """Return the JSON that the worker prints for this workbook.

    Raises UnreadableRolls if the worker runs out of time or memory, and ChildProcessError if it
    fails before it has looked at the workbook.
    """
    command = [sys.executable, "-P", xlsx_worker.__file__, str(MAX_BYTES)]
    environment = os.environ | {
        # This program may have found its libraries by adding to sys.path.
        "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
        # Free-threaded Python would reserve a gigabyte at its start, and could then fill that
        # without meeting the limit on growth.
        "MIMALLOC_ARENA_RESERVE": "0",
    }
    try:
        worker = Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment)
    except OSError as error:
        raise ChildProcessError(f"{_DID_NOT_START} {error}") from error
    with worker:
        if stop:
            stop.add_done_callback(lambda _: worker.kill())
        try:
            output, errors = worker.communicate(content, MAX_SECONDS)
        except TimeoutExpired:
            worker.kill()
            output, errors = worker.communicate()
    _, ready, result = output.partition(xlsx_worker.READY)
    if not ready:
        last_words = errors.decode(errors="replace").strip().rpartition("\n")[2]
        reason = last_words or f"It ended with status {worker.returncode}."
        raise ChildProcessError(f"{_DID_NOT_START} {reason}")
    if worker.returncode:
        raise unreadable(1, "large_workbook")
    return result


def _has_rolls(lines: list[str], read: Callable[[list[str]], object]) -> bool:
    try:
        read(lines)
    except UnreadableRolls as error:
        return error.cause not in _HOLDS_NO_ROLLS and _faces_in(lines) > 2
    return True


def _faces_in(lines: list[str]) -> int:
    return sum(len(_FACE_CELL.findall(line)) for line in lines)
