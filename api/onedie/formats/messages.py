"""Builds the reader's errors, and its list of the lines that it skipped."""

from onedie.errors import UnreadableRolls
from onedie.formats.records import Line, Reading, Table
from onedie.formats.xlsx_worker import UNSAVED
from onedie.wording import why_unreadable

MAX_COLUMNS_LISTED = 60
MAX_PASSED_OVER = 100
_ABOUT_BY_PLAYER = (
    " If each player of one game has a column or a line of their own, give `by_player`"
    " (`--by-player` on the command line), and the rolls are dealt out in turn."
)


class MayBePlayers(UnreadableRolls):
    """The error for rolls that stand together player by player. They may be separate games."""

    may_be_players = True

    def __init__(self, line: int) -> None:
        error = unreadable(line, "grouped")
        super().__init__(error.detail + _ABOUT_BY_PLAYER, line=line, cause=error.cause, text="")


class UnreadableTable(UnreadableRolls):
    """The error for a table with several columns. It lists them, so that the user can name one.

    If `may_be_players` is true, it first offers `by_player`, since naming one player's column would
    lose the others' rolls.
    """

    def __init__(self, error: UnreadableRolls, table: Table, *, may_be_players: bool) -> None:
        first = max(table.rows[:5], key=lambda row: len(row.cells))
        headings = list(enumerate(table.headings[:MAX_COLUMNS_LISTED]))
        listed = ", ".join(
            f"{i + 1} “{printable(name)}”" if name else f"{i + 1} ({printable(first.cell(i))})"
            for i, name in headings
        )
        self.may_be_players = may_be_players
        self.table = table
        detail = (
            f"{error.detail}{_ABOUT_BY_PLAYER * may_be_players}"
            f" The columns are {listed}{'…' * (len(table.headings) > len(headings))}."
            " If one holds all the rolls, give its heading or number as `column` (`--column` on the"
            " command line)."
        )
        super().__init__(detail, line=error.line, cause=error.cause, text=error.text)


def unreadable(line: int, cause: str, text: str = "", *, most: int = 30) -> UnreadableRolls:
    """Return the error for a line.

    `cause` is a key in reading.toml, whose sentence may quote `text`.
    """
    cause = "unsaved" if text == UNSAVED else cause
    text = printable(text, most)
    detail = why_unreadable(line, cause, text, "en")
    return UnreadableRolls(detail, line=line, cause=cause, text=text)


def passed_over(reading: Reading) -> list[Line]:
    """Return up to 100 of the lines that the reader skipped, to show to the user.

    If the table has unused columns, it adds a line such as "Columns: Date, Notes".
    """
    lines = reading.other_lines[:MAX_PASSED_OVER]
    if reading.table and reading.other_columns:
        lines.append(Line(reading.table.line, f"Columns: {', '.join(reading.other_columns)}"))
    return [Line(number, printable(text, 200)) for number, text in sorted(lines)[:MAX_PASSED_OVER]]


def printable(text: str, most: int = 30) -> str:
    """Return text from a file, made safe for a terminal or a log.

    If it has more than `most` characters, the rest are replaced by "…".
    """
    text = "".join(c if c.isprintable() else " " for c in text.strip()[: most + 1])
    return text if len(text) <= most else text[:most] + "…"
