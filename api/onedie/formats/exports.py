"""Reads the JSON and CSV files that onedie exports, with their players and settings."""

import csv
import math
import re
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

from onedie.errors import InvalidRequest
from onedie.formats.cells import is_roll
from onedie.formats.decoding import plain
from onedie.formats.messages import unreadable
from onedie.formats.names import spellings
from onedie.formats.records import Line, NamedRoll, Reading, Row, Turns, WrittenRoll
from onedie.formats.row_rolls import read_roll
from onedie.formats.sheet_csv import as_text, without_guards
from onedie.formats.tables import rows_under, split
from onedie.formats.titles import statistic_in
from onedie.rules import Play, Position, position_from_play
from onedie.rules.terms import DEFAULT_HOUSE_RULES, MAX_PLAYERS
from onedie.rules.validation_errors import validate
from onedie.wording import LANGUAGES, texts

# At most this many lines that contain "Total:" are tried as the row of headings.
_MAX_TRIES = 10
# Matches a whole CSV row that has been quoted as one cell, such as "2,Bo,,5".
_ONE_CELL = re.compile(r'"(?=.*[,;])(?:[^"]|"")*+"')


def read_json_export(document: dict[str, Any]) -> Reading:
    try:
        position = position_from_play(validate(Play, document))
    except InvalidRequest:
        raise unreadable(1, "json") from None
    settings = position.as_play()
    rolls = [WrittenRoll(**roll) for roll in settings.pop("rolls")]
    return _with_turns(Reading(rolls, settings=settings, position=position))


def read_sheet_export(lines: list[str], column: str | None) -> Reading | None:
    """Read a CSV score sheet that onedie exported, even if its rows have been sorted.

    Pass the lines exactly as they were written, so that the players' names stay unchanged.

    Returns None if this is some other file, or if `column` asks for a column other than "Value".
    Raises UnreadableRolls for missing or repeated rows, or broken settings.
    """
    for language in LANGUAGES:
        words = texts(language, "sheet")
        total = words["total_of"].format(name="").lower()
        with_total = (line for line in lines if total in line.lower())
        for line in islice(with_total, _MAX_TRIES):
            for separator in ",;\t":
                if _are_export_headings(line, separator, words, column):
                    start = lines.index(line) + 1
                    whole = _rejoined(lines, separator)
                    above = [Row(n + 1, split(whole[n], separator)) for n in range(start)]
                    below = rows_under(whole, start, separator)
                    return _with_turns(_read_sheet([*above, *below], start, words))
    return None


def _with_turns(reading: Reading) -> Reading:
    """Return the reading with the turn order that its settings give."""
    players = reading.settings["players"]
    first = reading.settings["house_rules"]["first_seat"]
    rolls = [NamedRoll(roll, 1) for roll in reading.rolls]
    if 0 < len(players) <= MAX_PLAYERS and len(set(spellings(players).values())) == len(players):
        reading.turns = Turns(players[first:] + players[:first], rolls, "shown")
    return reading


def _are_export_headings(
    line: str, separator: str, words: dict[str, Any], column: str | None
) -> bool:
    """Return whether the line has the headings of an export.

    Returns False if the user has chosen a `column` other than the export's "Value" column.
    """
    [whole] = _rejoined([line], separator)
    headings = [heading.lower() for heading in split(whole, separator)]
    if any(words[key].lower() not in headings for key in ("player", "guess", "value")):
        return False
    value_heading = words["value"].lower()
    value_number = str(headings.index(value_heading) + 1)
    return not column or column.strip().lower() in (value_heading, value_number)


def _rejoined(lines: list[str], separator: str) -> list[str]:
    """Repair a file that a spreadsheet opened with the wrong separator, and then saved.

    That leaves each row in one cell, or split at the wrong places. If any line shows this damage,
    all the lines are parsed again. Otherwise they are returned unchanged.
    """
    other = ";" if separator == "," else ","
    if not any(line.endswith(other) or _ONE_CELL.fullmatch(line) for line in lines):
        return lines
    with suppress(csv.Error):
        return [other.join(next(csv.reader([n], delimiter=other), [])).rstrip(other) for n in lines]
    return lines


def _read_sheet(table: list[Row], first_line: int, words: dict[str, Any]) -> Reading:
    headings = table[first_line - 1].cells
    places = {heading.lower(): i for i, heading in reversed(list(enumerate(headings)))}
    player, guess, value = (places[words[key].lower()] for key in ("player", "guess", "value"))

    def given(label: str) -> list[str]:
        prefix = label.lower()
        return [h[len(prefix) :].strip() for h in headings if h.lower().startswith(prefix)]

    names = [without_guards(f" {name}")[1:] for name in given(words["total_of"].format(name=""))]
    seats = {spelt: seat for seat, name in enumerate(names) for spelt in (name, as_text(name))}
    rows = list[Row]()
    others = list[Line]()
    counter = places.get(words["number"].lower())
    for row in (row for row in table if any(row.cells) and row.cells != headings):
        is_numbered = counter is not None and _number_in(row, counter) is not None
        if row.cell(player) in seats or _is_throw(row, value, is_numbered, first_line):
            rows.append(row)
        else:
            others.append(row.as_line())
    rows = rows if counter is None else _in_order(rows, counter)
    rolls = [read_roll(row.line, plain(row.cell(value)), [plain(row.cell(guess))]) for row in rows]
    stated = {
        key: found[0] for key, label in words["settings"].items() if (found := given(f"{label}:"))
    }
    if "variant" not in stated:
        # Release 1.0.0 exported no settings. So take the starter from the first row that has a
        # name, and make the game just long enough for the rolls, but no shorter than the default.
        first = next((row.cell(player) for row in rows if row.cell(player)), "")
        seat = seats.get(first, 0)
        ties = sum(bool(b.guess) and a.value == b.value for a, b in pairwise(rolls))
        each = math.ceil((len(rolls) - ties - (len(names) > 1)) / max(len(names), 1))
        rules = {
            "first_seat": seat,
            "rolls_per_player": max(each, DEFAULT_HOUSE_RULES.rolls_per_player),
        }
        if not rolls:
            raise unreadable(first_line, "no_rolls")
        return Reading(rolls, others, settings={"players": names, "house_rules": rules})

    reading = Reading(rolls, others, settings={"players": names})
    try:
        reading.settings |= _settings({key: text.lower() for key, text in stated.items()})
        validate(Play, reading.settings)
    except (KeyError, ValueError, InvalidRequest):
        raise unreadable(first_line, "broken_settings") from None
    # Edited rolls may break the rules. They are still returned, and scoring them reports why.
    with suppress(InvalidRequest):
        throws = [{"value": roll.value, "guess": roll.guess} for roll in rolls]
        reading.position = position_from_play(validate(Play, reading.settings | {"rolls": throws}))
    if reading.position:
        _require_seat_order(reading.position, rows, [seats.get(row.cell(player)) for row in rows])
    return reading


def _number_in(row: Row, column: int) -> int | None:
    found = re.fullmatch("([0-9]{1,9})(?:[.,]0*)?", row.cell(column))
    return int(found[1]) if found else None


def _is_throw(row: Row, value: int, is_numbered: bool, headings_line: int) -> bool:
    """Return whether a row without a known player's name is a throw, and not a title or a footer.

    `value` is the index of the "Value" column.
    """
    labels = [cell for cell in row.cells[:value] if cell]
    if any(map(statistic_in, labels)):
        return False
    if is_numbered:
        return bool(row.cell(value)) or row.line > headings_line
    return is_roll(plain(row.cell(value)))


def _in_order(rows: list[Row], counter: int) -> list[Row]:
    """Sort the rows by their row numbers, which are in the column with the index `counter`.

    Raises UnreadableRolls unless those numbers are exactly 1, 2, 3 and so on.
    """
    for row in rows:
        if _number_in(row, counter) is None:
            raise unreadable(row.line, "unnumbered_row")
    rows = sorted(rows, key=lambda row: _number_in(row, counter) or 0)
    for expected, row in enumerate(rows, 1):
        if (number := _number_in(row, counter) or 0) > expected:
            raise unreadable(row.line, "missing_row", str(expected))
        if number < expected:
            raise unreadable(row.line, "repeated_row", str(number))
    return rows


def _require_seat_order(position: Position, rows: list[Row], seats: list[int | None]) -> None:
    """Raise UnreadableRolls if a row names a player whose turn it is not.

    That happens if the columns of totals, from which the seats are read, have been reordered.
    """
    for row, seat, step in zip(rows, seats, position.steps, strict=True):
        if seat not in (None, step.seat):
            raise unreadable(row.line, "seat_order")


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
