"""Reads onedie's own two exports back into the game that they came from."""

import csv
import json
import re
from contextlib import suppress
from itertools import pairwise
from typing import Any

from onedie import compat
from onedie.errors import InvalidRequest
from onedie.formats.decoding import plain
from onedie.formats.sheet_csv import as_text, without_guards
from onedie.formats.tables import Row, read_row
from onedie.formats.vocabulary import Reading, WrittenRoll, unreadable
from onedie.rules import Play, check
from onedie.rules.terms import USUAL_RULES
from onedie.rules.validation_errors import validate
from onedie.wording import LANGUAGES, texts

# {"variant": or [{"value":
_JSON_OBJECT = re.compile(r'\s*(?:\[\s*)?\{\s*"\w+"\s*:')
_LINES_ABOVE_HEADINGS = 10


def read_export(lines: list[str]) -> Reading | None:
    """None if the lines are no export. They must be as written, since names are taken from them."""
    if _JSON_OBJECT.match("".join(lines[:4])):
        return _read_json("\n".join(lines))
    for number, line in enumerate(lines[:_LINES_ABOVE_HEADINGS], 1):
        for words in (texts(language, "sheet") for language in LANGUAGES):
            for separator in (
                ",;\t" if words["total_of"].format(name="").lower() in line.lower() else ""
            ):
                with suppress(csv.Error):
                    rows = csv.reader(
                        lines[number - 1 :], delimiter=separator, skipinitialspace=True
                    )
                    if reading := _read_sheet(list(rows), number, words):
                        return reading
    return None


def _read_json(text: str) -> Reading:
    try:
        position = check(validate(Play, json.loads(text)))
    except (ValueError, RecursionError, InvalidRequest) as error:
        raise unreadable(getattr(error, "lineno", 1), "json") from None
    settings = position.as_play()
    rolls = [WrittenRoll(**roll) for roll in settings.pop("rolls")]
    return Reading(rolls, settings=settings, position=position)


def _read_sheet(table: list[list[str]], first_line: int, words: dict[str, Any]) -> Reading | None:
    headings = [cell.strip() for cell in table[0]]
    folded = [heading.lower() for heading in headings]
    needed = [words[key].lower() for key in ("player", "guess", "value")]
    if not set(needed) <= set(folded):
        return None
    player, guess, value = map(folded.index, needed)

    def given(label: str) -> list[str]:
        prefix = label.lower()
        return [h[len(prefix) :].strip() for h in headings if h.lower().startswith(prefix)]

    rows = [
        Row(n, [cell.strip() for cell in cells])
        for n, cells in enumerate(table[1:], first_line + 1)
    ]
    rows = [row for row in rows if any(row.cells) and row.cells != headings]
    rows = [row for row in rows if not row.cells[0].startswith("#") or row.cell(value)]
    rolls = [read_row(Row(row.line, list(map(plain, row.cells))), value, [guess]) for row in rows]
    names = [without_guards(f" {name}")[1:] for name in given(words["total_of"].format(name=""))]
    stated = {
        key: found[0] for key, label in words["settings"].items() if (found := given(f"{label}:"))
    }
    if "variant" not in stated:
        # The first named row shows who started.
        first = next((row.cell(player) for row in rows if row.cell(player)), "")
        seat = next((n for n, name in enumerate(names) if first in (name, as_text(name))), 0)
        ties = sum(bool(b.guess) and a.value == b.value for a, b in pairwise(rolls))
        each = compat.rolls_each_in_old_sheet(len(rolls) - ties, len(names))
        rules = {"first_seat": seat, "rolls_per_player": max(each, USUAL_RULES.rolls_per_player)}
        if not rolls:
            raise unreadable(first_line, "no_rolls")
        return Reading(rolls, settings={"players": names, "house_rules": rules})

    reading = Reading(rolls, settings={"players": names})
    try:
        reading.settings |= _settings({key: text.lower() for key, text in stated.items()})
        validate(Play, reading.settings)
    except (KeyError, ValueError, InvalidRequest):
        raise unreadable(first_line, "broken_settings") from None
    _require_seat_order(rows, player, names, reading.settings["house_rules"]["first_seat"])
    # Rolls that were edited may no longer fit, and whoever plays them is then told why.
    with suppress(InvalidRequest):
        throws = [{"value": roll.value, "guess": roll.guess} for roll in rolls]
        reading.position = check(validate(Play, reading.settings | {"rolls": throws}))
    return reading


def _require_seat_order(rows: list[Row], column: int, names: list[str], first_seat: int) -> None:
    """The seats are taken from the order of the totals' columns, which someone may have moved."""
    seats = {as_text(name): seat for seat, name in enumerate(names)}
    seen: set[int] = set()
    for row in rows:
        if (seat := seats.get(row.cell(column))) is not None and seat not in seen:
            if seat != (first_seat + len(seen)) % len(names):
                raise unreadable(row.line, "seat_order")
            seen.add(seat)


def _settings(stated: dict[str, str]) -> dict[str, Any]:
    return {
        "variant": stated["variant"],
        "targets": [int(target) for target in stated.get("targets", "").split()] or None,
        "standing_guess": stated.get("standing_guess"),
        "house_rules": {
            "first_seat": int(stated["first_player"]) - 1,
            "rolls_per_player": int(stated["rolls_per_player"]),
            **{rule: stated[rule] for rule in ("match", "target_scoring") if rule in stated},
        },
    }
