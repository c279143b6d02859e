"""The sheet as a table that Excel opens rightly and the reader takes back."""

import csv
import io
import re

from onedie.rules import Sheet
from onedie.wording import Language, texts

# Also after a separator, since a spreadsheet set to another region splits on the other one.
_FORMULA_START = re.compile(r"(^|[,;])(?=[\s\"]*[=+\-@＝＋－＠])")
_NOT_KEPT_AS_TEXT = re.compile(r"[^A-Za-z]*[0-9][^A-Za-z]*|[0-9.,]+e[+-]?[0-9]+|true|false", re.I)


def sheet_csv(sheet: Sheet, language: Language) -> bytes:
    """The sheet as a CSV file, with the headings and the separator of `language`."""
    words = texts(language, "sheet")
    names = [player.name for player in sheet.players]
    out = io.StringIO()
    table = csv.writer(out, delimiter=words["separator"])
    totals = [_as_text(words["total_of"].format(name=name)) for name in names]
    headings = [words[key] for key in ("number", "player", "guess", "value", "points")]
    table.writerow([*headings, *totals, words["explanation"]])
    for row in sheet.rolls:
        table.writerow(
            [
                row.index + 1,
                "" if row.seat is None else _as_text(names[row.seat]),
                words[row.guess] if row.guess else "",
                row.value,
                row.points,
                *(row.total if seat == row.scorer else "" for seat in range(len(names))),
                _as_text(row.explanation),
            ]
        )
    # Without the mark, Excel reads the file in the computer's legacy encoding.
    return out.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from taking the cell as a formula, number or date."""
    guarded = _FORMULA_START.sub(r"\1'", cell)
    if guarded == cell and cell.isascii() and _NOT_KEPT_AS_TEXT.fullmatch(cell):
        return f"'{cell}"
    return guarded
