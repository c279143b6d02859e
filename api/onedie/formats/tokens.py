"""Reads rolls from a run of digits and guess words, and pairs each guess with its roll."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from onedie.formats.cells import TIME, fold
from onedie.formats.messages import unreadable
from onedie.formats.records import ROLLS, WrittenRoll
from onedie.formats.vocabulary import DIE_FACES, GUESS_WORDS
from onedie.rules.terms import Guess

# Matches a word in any alphabet, or an arrow that stands for a guess.
WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f])+|[↑↓⬆⬇]")
JOINING_WORDS = frozenset({"and", "then", "og", "så"})

# Splits a line into tokens: a decimal (4.5), a negative number (-5), a number (352), a face (⚂), a
# word (higher), a space or punctuation mark, or any other character.
_TOKEN = re.compile(
    rf"""(?P<decimal>(?<![0-9.])[0-9]++\.[0-9]++(?!\.[0-9]))
    |(?P<negative>(?<![^\s,;(\[])-[0-9]+)
    |(?P<number>[0-9]+)
    |(?P<face>[{DIE_FACES}])
    |(?P<word>{WORD.pattern})
    |(?P<mark>^\s*[*>]|->|=>|[\s,;:./|()\[\]{{}}"'“”‘’«»•·→&!\-–—])
    |(?P<other>.)""",
    re.VERBOSE,
)
# Matches a missing item between two separators, as in 3,,2.
_EMPTY_ITEM = re.compile(r"([,;]) *\1")


# What can stand between two tokens, from the nearest to the furthest apart.
_TOUCHING, _SPACE, _PUNCTUATION, _NEW_LINE = range(4)


class _Token(NamedTuple):
    line: int
    text: str
    guess: Guess | None
    # How far it is from the token before it, from _TOUCHING to _NEW_LINE.
    distance: int


def has_other_words(text: str) -> bool:
    """Return whether the text has a word other than a guess or a joining word such as "and"."""
    words = (fold(word) for word in WORD.findall(text))
    return any(word not in GUESS_WORDS and word not in JOINING_WORDS for word in words)


def is_only_rolls(text: str) -> bool:
    """Return whether the text has only numbers, guesses, separators and words such as "and".

    Returns False if it has a time or a date.
    """
    has_others = any(token.lastgroup == "other" for token in _TOKEN.finditer(text))
    return not (has_others or has_other_words(text) or TIME.search(text))


def rolls_in(lines: Iterable[tuple[int, str]], *, follows_opening: bool) -> list[WrittenRoll]:
    """Return the rolls on these (line number, text) pairs.

    Unless `follows_opening` is true, the first is the opening roll, which has no guess.

    Raises UnreadableRolls for anything else.
    """
    tokens = [token for number, text in lines for token in _tokens(number, text)]
    _refuse_doubtful_groups([token for token in tokens if not token.guess])
    guesses = _assign_guesses(tokens, follows_opening)
    rolls = []
    for place, token in enumerate(tokens):
        if not token.guess:
            if place in guesses and len(token.text) > 1:
                raise unreadable(token.line, "missing_space", token.text)
            for digit in token.text:
                rolls.append(ROLLS[digit, guesses.get(place)])
    return rolls


def _tokens(line: int, text: str) -> Iterator[_Token]:
    end = None
    after_number = False
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup
        found = match.group()
        if kind == "mark" or (kind == "word" and fold(found) in JOINING_WORDS):
            continue
        guess = GUESS_WORDS.get(fold(found)) if kind == "word" else None
        if kind == "negative" or (kind == "number" and found.strip("123456")):
            raise unreadable(line, "not_a_face", found)
        if kind not in ("number", "face") and not guess:
            raise unreadable(line, "decimal" if kind == "decimal" else "unknown_word", found)
        gap = None if end is None else text[end : match.start()]
        if gap and after_number and not guess and _EMPTY_ITEM.search(gap):
            raise unreadable(line, "empty_item")
        yield _Token(line, found, guess, _distance(gap))
        end = match.end()
        after_number = not guess


def _distance(gap: str | None) -> int:
    if gap is None:
        return _NEW_LINE
    if not gap:
        return _TOUCHING
    return _PUNCTUATION if gap.strip(" \t:-()[]") else _SPACE


def _refuse_doubtful_groups(numbers: list[_Token]) -> None:
    """Raise UnreadableRolls if digits that run together may be a typo or a sum.

    "35264 412" is eight rolls, but the 12 in "3 12 5" is ambiguous.
    """
    numbers = [token for token in numbers if token.text not in DIE_FACES]
    groups = [token for token in numbers if len(token.text) > 1]
    if not groups:
        return
    lone = len(numbers) - len(groups)
    # A last single digit is fine after longer groups, as in "35264 41253 6".
    is_remainder = lone == 1 and len(numbers[-1].text) == 1 and min(len(g.text) for g in groups) > 2
    are_sums = all(len(group.text) == 2 and group.text < "2" for group in groups)
    if are_sums or (lone and not is_remainder):
        raise unreadable(groups[0].line, "missing_space", groups[0].text)


def _assign_guesses(tokens: list[_Token], follows_opening: bool) -> dict[int, Guess | None]:
    """Return the guess for each number that has one, by the number's index in `tokens`.

    A guess goes to the nearer of its two neighbours, where a space is nearer than a comma. If both
    are equally near, it goes to the only one that can take it, or else to the same side as the
    other guesses. Raises UnreadableRolls if that does not settle it.
    """
    # Maps the index of each number that has a guess to the index of that guess.
    owners: dict[int, int] = {}

    def is_free(place: int) -> bool:
        return 0 <= place < len(tokens) and not tokens[place].guess and place not in owners

    def can_take_guess(place: int) -> bool:
        # Prefer not to give a guess to the opening roll, so in "4 higher 6" it is the 6's.
        return (place != 0 or follows_opening) and is_free(place)

    def give(guess: int, number: int) -> None:
        if not is_free(number):
            raise unreadable(tokens[guess].line, "stray_guess", tokens[guess].text)
        owners[number] = guess

    # First settle the guesses that are nearer to one neighbour than to the other.
    between = []
    for place, token in enumerate(tokens):
        if token.guess:
            distance_after = tokens[place + 1].distance if place + 1 < len(tokens) else _NEW_LINE
            if token.distance < distance_after:
                give(place, place - 1)
            elif token.distance > distance_after:
                give(place, place + 1)
            else:
                between.append(place)

    # Next, from left to right: a guess whose left number cannot take it goes to its right number.
    # Then from right to left: a guess whose right number cannot take it goes to its left number.
    free_on_left = []
    for place in between:
        if can_take_guess(place - 1):
            free_on_left.append(place)
        else:
            give(place, place + 1)
    free_on_both_sides = []
    for place in reversed(free_on_left):
        if can_take_guess(place + 1):
            free_on_both_sides.append(place)
        else:
            give(place, place - 1)

    # If all the settled guesses come before their numbers, or all come after, assume that the
    # remaining ones do the same.
    sides = {number - guess for number, guess in owners.items()}
    for place in reversed(free_on_both_sides):
        if len(sides) != 1:
            raise unreadable(tokens[place].line, "guess_between", tokens[place].text)
        give(place, place + min(sides))
    return {number: tokens[guess].guess for number, guess in owners.items()}
