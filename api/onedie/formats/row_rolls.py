"""Reads the roll and the guess in one row of a table."""

from onedie.formats.cells import BLANKS, ROLL_CELL, fold, is_roll
from onedie.formats.messages import unreadable
from onedie.formats.records import ROLLS, Row, WrittenRoll
from onedie.formats.vocabulary import GUESS_WORDS
from onedie.rules.terms import Guess


def read_row(row: Row, column: int, guess_columns: list[int]) -> WrittenRoll:
    """Return the roll in one row, with any guess from its own cell or from `guess_columns`.

    Raises UnreadableRolls if the cell is not a roll, or the guess is not clear.
    """
    cell = row.cell(column)
    if not cell:
        raise unreadable(row.line, "no_roll")
    match = ROLL_CELL.fullmatch(cell)
    if match is None or not is_roll(cell):
        raise unreadable(row.line, "not_a_face", cell)
    guesses = set[Guess]()
    for word in (*match.group(1, 3), *map(row.cell, guess_columns)):
        if word and word not in BLANKS:
            if fold(word) not in GUESS_WORDS:
                raise unreadable(row.line, "not_a_guess", word)
            guesses.add(GUESS_WORDS[fold(word)])
    if len(guesses) > 1:
        raise unreadable(row.line, "two_guesses")
    return ROLLS[match[2], guesses.pop() if guesses else None]
