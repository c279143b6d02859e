"""The types that the reader works with: lines, tables, and the result of a reading."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from onedie.formats.vocabulary import DIE_FACES
from onedie.rules import Position
from onedie.rules.terms import FACES, GUESSES, Dumpable, Guess

MAX_BYTES = 256 * 1024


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
    text: str = ""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def as_line(self) -> Line:
        return Line(self.line, self.text or " ".join(filter(None, self.cells)))


class Table(NamedTuple):
    line: int
    # Each column's heading as written. In a log with no headings, it is the word before the value,
    # such as "rolled" in "rolled 4", or else "".
    headings: list[str]
    rows: list[Row]
    other_lines: list[Line]
    is_headed: bool = True


class ListParts(NamedTuple):
    """A text's non-empty lines, sorted by their role. `body` has the lines that hold the rolls."""

    titles: list[Line]
    body: list[Line]
    footers: list[Line]
    notes: list[Line]
    # True if the rolls are introduced by a word such as "Roll:". A word such as "Face" does not
    # count, since it may introduce a tally.
    has_lead_in: bool
    # The line numbers of lines that begin with a word such as "Roll:".
    set_apart: set[int]


@dataclass
class Reading:
    """The rolls in a file, and what else the reader learned from it."""

    rolls: list[WrittenRoll]
    # What was skipped: lines such as titles and notes, and the headings of unused columns.
    other_lines: list[Line] = field(default_factory=list)
    other_columns: list[str] = field(default_factory=list)
    # The numbers of the lines that hold the rolls.
    lines: list[int] = field(default_factory=list)
    # The table that the rolls came from, if any, and the index of their column.
    table: Table | None = None
    column: int = 0
    # For a file that onedie exported, the fields of its Play other than the rolls.
    settings: dict[str, Any] = field(default_factory=dict)
    # For a file that onedie exported, the whole game, if its settings are complete and the rolls
    # fit them.
    position: Position | None = None


# Every possible WrittenRoll, by (the digit or die face that was written, the guess).
ROLLS = {
    (written, guess): WrittenRoll(face, guess)
    for face, picture in zip(FACES, DIE_FACES, strict=True)
    for written in (str(face), picture)
    for guess in (None, *GUESSES)
}
