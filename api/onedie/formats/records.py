"""The types that the reader works with: lines, tables, and the result of a reading."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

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


class NamedRoll(NamedTuple):
    """A roll together with its line, and with who threw it if the file says so."""

    roll: WrittenRoll
    line: int
    name: str = ""
    # The index of its row, if it is from a table. The rows of JSON may all be on one line.
    row: int = -1


@dataclass(frozen=True)
class Turns:
    """What a file says of who threw its rolls."""

    # One to four names, beginning with whoever takes the first turn.
    names: list[str]
    # Every roll in the order of play, the opening roll included.
    rolls: list[NamedRoll]
    # How the order of `names` is known:
    #   shown:   the file fits no other order.
    #   assumed: the file fits others too, as a sheet does on which nobody has scored.
    #   dealt:   the file lists each player's rolls separately, so another order changes `rolls`.
    #   broken:  the file fits no order, since some roll is out of turn.
    order: Literal["shown", "assumed", "dealt", "broken"]
    # False if the file names nobody, so that `names` are only "Player 1", "Player 2" and so on.
    has_names: bool = True
    # True if a roll's name only says whose total stands beside it.
    from_totals: bool = False


class Options(NamedTuple):
    """What is known before the rolls are read."""

    # The column of rolls that the user has named, by its heading or its number from 1.
    column: str | None = None
    # True if the user has said that each column or labelled line holds one player's rolls.
    by_player: bool = False
    # The opening roll, if it stood on a line of its own above the others.
    opening: NamedRoll | None = None


@dataclass
class Reading:
    """The rolls in a file, and what else the reader learned from it."""

    rolls: list[WrittenRoll]
    # What was skipped: lines such as titles and notes, and the headings of unused columns.
    other_lines: list[Line] = field(default_factory=list)
    other_columns: list[str] = field(default_factory=list)
    # The numbers of the lines that hold the rolls.
    lines: list[int] = field(default_factory=list)
    # The table that the rolls came from, if any, and the index of their column if it is just one.
    table: Table | None = None
    column: int | None = None
    # True if that table can also be read as one column for each player.
    may_be_players: bool = False
    # Who threw the rolls, if the file says so.
    turns: Turns | None = None
    # For a file that onedie exported, the fields of its Play other than the rolls.
    settings: dict[str, Any] = field(default_factory=dict)
    # For a file that onedie exported, the whole game, if its settings are complete and the rolls
    # fit them.
    position: Position | None = None

    @property
    def players(self) -> list[str] | None:
        """The names in turn order, or None if the file has none or they do not go round."""
        turns = self.turns
        return turns.names if turns and turns.has_names and turns.order != "broken" else None


# Every possible WrittenRoll, by (the digit or die face that was written, the guess).
ROLLS = {
    (written, guess): WrittenRoll(face, guess)
    for face, picture in zip(FACES, DIE_FACES, strict=True)
    for written in (str(face), picture)
    for guess in (None, *GUESSES)
}
