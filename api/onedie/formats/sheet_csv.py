"""Writes a score sheet as a CSV file that Excel opens correctly and the reader can read back."""

import csv
import io
import re

from onedie.formats.vocabulary import MONTH
from onedie.rules import VARIANTS, Sheet
from onedie.wording import Language, texts

# Matches each place where a spreadsheet could see the start of a formula such as =1+1, so that an
# apostrophe can be put there. It matches at a cell's start. It also matches after a comma or a
# semicolon, since a spreadsheet in another locale splits the line there. A formula that already has
# an apostrophe gets a second one, so that reading the file back can always remove one.
_FORMULA_START = re.compile(r"(^|[,;])(?=[\s\"']*[=+\-@＝＋－＠])")
# Matches an apostrophe that `as_text` added before a formula, as in x;'=1+1.
_GUARD = re.compile(r"(^|[,;])'(?=[\s\"']*[=+\-@＝＋－＠])")
# Matches text that a spreadsheet would convert, such as 007, 1/2, May 5, 5 pm, €5, 1e5 or TRUE.
_NOT_KEPT_AS_TEXT = re.compile(
    rf"(?=.*[0-9])(?:[ -@\[-`{{-~€£¥]|{MONTH.pattern}|[ap]m|kr)+|[0-9.,]+e[+-]?[0-9]+|true|false",
    re.I,
)


def sheet_csv(sheet: Sheet, language: Language) -> bytes:
    """Return the sheet as a CSV file, with the headings and the separator of `language`."""
    words = texts(language, "sheet")
    names = [player.name for player in sheet.players]
    out = io.StringIO()
    table = csv.writer(out, delimiter=words["separator"])
    totals = [as_text(words["total_of"].format(name=name)) for name in names]
    headings = [words[key] for key in ("number", "player", "guess", "value", "points")]
    settings = [f"{words['settings'][name]}: {value}" for name, value in _settings(sheet).items()]
    table.writerow([*headings, *totals, words["explanation"], *settings])
    for row in sheet.rolls:
        table.writerow(
            [
                row.index + 1,
                "" if row.seat is None else as_text(names[row.seat]),
                words[row.guess] if row.guess else "",
                row.value,
                row.points,
                *(row.total if seat == row.scorer else "" for seat in range(len(names))),
                as_text(row.explanation),
                *[""] * len(settings),
            ]
        )
    # Add a byte-order mark, or Excel reads the file in the computer's legacy encoding.
    return out.getvalue().encode("utf-8-sig")


def _settings(sheet: Sheet) -> dict[str, object]:
    """Return the game's settings, which are written in the row of headings.

    There they stay in place when the rows are sorted in a spreadsheet.
    """
    rules = sheet.house_rules
    upcoming = sheet.next
    is_after_tie = bool(sheet.rolls) and sheet.rolls[-1].kind == "tie"
    settings = {
        "variant": sheet.variant,
        "first_player": rules.first_seat + 1,
        "rolls_per_player": rules.rolls_per_player,
        "targets": " ".join(str(player.target) for player in sheet.players if player.target),
        **{rule: getattr(rules, rule) for rule in VARIANTS[sheet.variant].own_house_rules},
        "standing_guess": upcoming and not is_after_tie and upcoming.standing_guess,
    }
    return {name: value for name, value in settings.items() if value}


def without_guards(cell: str) -> str:
    """Remove the apostrophes that `as_text` put before formulas."""
    return _GUARD.sub(r"\1", cell)


def as_text(cell: str) -> str:
    """Add an apostrophe if a spreadsheet would take the cell for a formula, a number or a date.

    >>> as_text("=1+1"), as_text("007"), as_text("Ann")
    ("'=1+1", "'007", 'Ann')
    """
    guarded = _FORMULA_START.sub(r"\1'", cell)
    if guarded == cell and _NOT_KEPT_AS_TEXT.fullmatch(cell):
        return f"'{cell}"
    return guarded
