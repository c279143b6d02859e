"""What the reader works with: lines, the rows of a table, and what it has read."""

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
    # As written. Without a row of headings, the word that usually stands before a column, or "".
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
    # The table that the rolls were taken from, and its column of rolls.
    table: Table | None = None
    column: int = 0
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
