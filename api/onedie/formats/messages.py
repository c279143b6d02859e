"""Builds the reader's errors, and its list of the lines that it skipped."""

from onedie.errors import UnreadableRolls
from onedie.formats.cells import heading_of, is_roll
from onedie.formats.records import Line, Reading, Table
from onedie.formats.vocabulary import KNOWN_HEADINGS
from onedie.formats.xlsx_worker import UNSAVED
from onedie.wording import why_unreadable

MAX_COLUMNS_LISTED = 60
MAX_PASSED_OVER = 100


class UnreadableTable(UnreadableRolls):
    """The error for a table with several columns. It lists them, so that the user can name one."""

    def __init__(self, error: UnreadableRolls, table: Table) -> None:
        first = max(table.rows[:5], key=lambda row: len(row.cells))
        headings = list(enumerate(table.headings[:MAX_COLUMNS_LISTED]))
        listed = ", ".join(
            f"{i + 1} “{printable(name)}”" if name else f"{i + 1} ({printable(first.cell(i))})"
            for i, name in headings
        )
        unknown = [i for i, name in headings if heading_of(name) not in KNOWN_HEADINGS]
        with_faces = [i for i in unknown if any(is_roll(row.cell(i)) for row in table.rows[:5])]
        # Two to four columns of rolls may be one for each player. Choosing one column would then
        # give only that player's rolls, so the error message warns of that.
        self.may_be_players = 2 <= len(with_faces) <= 4
        self.table = table
        detail = (
            f"{error.detail} The columns are {listed}{'…' * (len(table.headings) > len(headings))}."
            " If one holds all the rolls, give its heading or number as `column` (`--column` on the"
            " command line)."
        )
        if self.may_be_players:
            detail += " If each player has a column, write the rolls in the order they were thrown."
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
