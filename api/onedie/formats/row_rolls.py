"""Reads the roll and the guess in one row of a table."""

from collections.abc import Iterable

from onedie.formats.cells import BLANKS, ROLL_CELL, fold, is_roll
from onedie.formats.messages import unreadable
from onedie.formats.records import ROLLS, WrittenRoll
from onedie.formats.vocabulary import GUESS_WORDS
from onedie.rules.terms import Guess


def read_roll(line: int, cell: str, guess_cells: Iterable[str]) -> WrittenRoll:
    """Return the roll in a cell, with any guess from that cell or from `guess_cells`.

    Raises UnreadableRolls if the cell is not a roll, or the guess is not clear.
    """
    if not cell:
        raise unreadable(line, "no_roll")
    match = ROLL_CELL.fullmatch(cell)
    if match is None or not is_roll(cell):
        raise unreadable(line, "not_a_face", cell)
    guesses = set[Guess]()
    for word in (*match.group(1, 3), *guess_cells):
        if word and word not in BLANKS:
            if fold(word) not in GUESS_WORDS:
                raise unreadable(line, "not_a_guess", word)
            guesses.add(GUESS_WORDS[fold(word)])
    if len(guesses) > 1:
        raise unreadable(line, "two_guesses")
    return ROLLS[match[2], guesses.pop() if guesses else None]
