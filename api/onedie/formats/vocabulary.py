"""The words that the reader knows, and how it says that it cannot read something."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from onedie.errors import UnreadableRolls
from onedie.rules import Position
from onedie.rules.terms import FACES, GUESSES, Dumpable, Guess
from onedie.wording import why_unreadable

MAX_BYTES = 256 * 1024
MOST_COLUMNS_LISTED = 20
DIE_FACES = "⚀⚁⚂⚃⚄⚅"
# What a spreadsheet writes where a formula failed. It stands for a roll, and is no comment.
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|I/T|NAME\?|NAVN\?|[A-Z/0]{3,8}!)")  # #DIV/0!

_HIGHER = "h hi high higher up over above høy høyt høyere hoyere hoeyere høgare høgre opp ↑ ⬆"
_LOWER = "l lo low lower down under below lav lavt lavere lågare lægre ned ↓ ⬇"
GUESS_WORDS: dict[str, Guess] = {
    **dict.fromkeys(_HIGHER.split(), "higher"),
    **dict.fromkeys(_LOWER.split(), "lower"),
}


def _phrases(listed: str) -> frozenset[str]:
    return frozenset(listed.split(", "))


VALUE_HEADINGS = _phrases(
    "value, values, die, dice, d6, face, pips, rolled, result, die value, dice value, roll value, "
    "die roll, dice roll, die rolls, dice rolls, verdi, verdier, terning, terninger, terningkast, "
    "terningverdi, number rolled, rolled value, face value, die face, roll result, outcome, "
    "utfall, terningøyne, øyne, antall øyne, resultat"
)
# These head a column of rolls, but just as often one that counts them.
ROLL_HEADINGS = _phrases("roll, rolls, throw, throws, number, numbers, kast, tall, slag, trill")
GUESS_HEADINGS = _phrases(
    "guess, guesses, guessed, call, bet, higher/lower, higher or lower, h/l, gjett, gjettet, "
    "gjetning, gjetting, tipp, tips, høyere/lavere, høyere eller lavere"
)
# What stands under these was added up or counted, and is no list of throws.
COUNT_HEADINGS = _phrases(
    "count, counts, tally, frequency, frequencies, freq, times, occurrences, antall, frekvens, "
    "hyppighet, ganger"
)
SUM_HEADINGS = _phrases("sum, sums, total, totals, 2d6, 3d6, summer, totalt")
COUNTER_HEADINGS = _phrases("#, no, nr, n, id, index, turn, round, trial, tur, runde")
PLAYER_HEADINGS = _phrases("player, name, spiller, navn")
OTHER_HEADINGS = (
    _phrases("game, seat, point, points, score, scored, scores, spill, poeng")
    | PLAYER_HEADINGS
    | COUNT_HEADINGS
    | SUM_HEADINGS
    | COUNTER_HEADINGS
)
ROLL_COLUMNS = VALUE_HEADINGS | ROLL_HEADINGS
COUNTING_HEADINGS = COUNTER_HEADINGS | ROLL_HEADINGS
KNOWN_HEADINGS = ROLL_COLUMNS | GUESS_HEADINGS | OTHER_HEADINGS
# What labels a figure under the rolls. Max and Min may also be players.
FOOTER_WORDS = _phrases(
    "sum, total, totals, subtotal, average, avg, mean, median, mode, count, minimum, maximum, std, "
    "stdev, deviation, variance, summer, totalt, snitt, gjennomsnitt, antall, typetall, maks"
)
EXTREMES = _phrases("max, min, highest, lowest, høyeste, laveste")
# After these, a lone digit in a title is not a roll.
TITLE_WORDS = _phrases(
    "game, variant, round, no, nr, day, night, evening, week, table, sheet, page, part, set, log, "
    "test, match, spill, runde, omgang, dag, kveld, spillkveld, uke, bord, tabell, ark, side, "
    "del, d, class, group, session, players, klasse, gruppe, spillere"
)
# Before these, likewise.
COUNTED_WORDS = _phrases(
    "player, players, people, kids, die, dice, games, rounds, rolls, sided, sides, spiller, "
    "spillere, terning, terninger, spill, runder, kast, sider, am, pm, times, throws, ganger"
)
MONTH = re.compile(
    r"(?:jan|febr?)(?:uary?)?|mar(?:ch|s)?|apr(?:il)?|ma[iy]|jun[ei]?|jul[iy]?|aug(?:ust)?"
    r"|(?:sept?|nov|de[cs])(?:ember)?|o[ck]t(?:ober)?"
)  # June, okt


@dataclass(frozen=True, slots=True)
class WrittenRoll(Dumpable):
    """A throw, and the guess made before it."""

    value: int
    guess: Guess | None


class Line(NamedTuple):
    number: int
    text: str


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Table(NamedTuple):
    line: int
    # As written. Without a row of headings, the word that always stands before a column, or "".
    headings: list[str]
    rows: list[Row]
    other_lines: list[Line]
    is_headed: bool = True


@dataclass
class Reading:
    """What a file holds."""

    rolls: list[WrittenRoll]
    # What was passed over: titles and notes, and the headings of other columns.
    other_lines: list[Line] = field(default_factory=list)
    other_columns: list[str] = field(default_factory=list)
    # If onedie exported the file: the fields of its Play, apart from the rolls, that it gives.
    settings: dict[str, Any] = field(default_factory=dict)
    # And the whole game, if those are complete and the rolls fit them.
    position: Position | None = None


# By the digit or the die face that was written, and the guess.
ROLLS = {
    (written, guess): WrittenRoll(face, guess)
    for face, picture in zip(FACES, DIE_FACES, strict=True)
    for written in (str(face), picture)
    for guess in (None, *GUESSES)
}


class UnclearColumn(UnreadableRolls):
    """Naming one of the columns of `table` would settle it."""

    def __init__(self, refusal: UnreadableRolls, table: Table) -> None:
        first = max(table.rows[:5], key=lambda row: len(row.cells))
        columns = [
            f"{i + 1} “{printable(heading)}”"
            if heading
            else f"{i + 1} ({printable(first.cell(i))})"
            for i, heading in enumerate(table.headings[:MOST_COLUMNS_LISTED])
        ]
        listed = ", ".join(columns) + ("…" if table.headings[MOST_COLUMNS_LISTED:] else "")
        detail = (
            f"{refusal.detail} The columns are {listed}. If one holds all the rolls, give its "
            "heading or number as `column` (`--column` on the command line)."
        )
        super().__init__(detail, line=refusal.line, cause=refusal.cause, text=refusal.text)
        self.table = table


def unreadable(line: int, cause: str, text: str = "", *, most: int = 30) -> UnreadableRolls:
    text = printable(text, most)
    detail = why_unreadable(line, cause, text, "en")
    return UnreadableRolls(detail, line=line, cause=cause, text=text)


def printable(text: str, most: int = 30) -> str:
    """A short piece of a file that is safe in terminals and logs."""
    text = "".join(c if c.isprintable() else " " for c in text.strip()[: most + 1])
    return text if len(text) <= most else text[:most] + "…"


def counts_up(numbers: list[str]) -> bool:
    """Whether these are 1, 2, 3… or 0, 1, 2…"""
    start = 0 if numbers and numbers[0] == "0" else 1
    return all(number == str(count) for count, number in enumerate(numbers, start))
