"""Reads a text that has a line of rolls for each player, such as "Ann: 4 6 5" above "Bo: 3 1 2"."""

import re
from dataclasses import replace
from typing import NamedTuple

from onedie.formats.cells import TIME, counts_up, fold, heading_of
from onedie.formats.messages import MayBePlayers, unreadable
from onedie.formats.names import (
    are_names,
    is_heading,
    name_above_totals,
    placeholders,
    spellings,
    without_shared_words,
)
from onedie.formats.number_words import in_digits
from onedie.formats.patterns import refuse_changed_pattern
from onedie.formats.records import Line, NamedRoll, Options, Reading
from onedie.formats.titles import MAX_FOOTERS, NUMBER, is_title, statistic_in
from onedie.formats.tokens import WORD, has_other_words, is_only_rolls, rolls_in
from onedie.formats.turns import deal
from onedie.formats.vocabulary import (
    ALSO_PEOPLES_NAMES,
    COUNTING_HEADINGS,
    DIE_FACES,
    GUESS_WORDS,
    PLAYER_HEADINGS,
    SCORE_WORDS,
    SUM_HEADINGS,
)
from onedie.rules.terms import FACES, MAX_PLAYERS

# Matches a line's label: all before a colon, "Player 2", or else all before the first number.
_LABEL = re.compile(
    rf"[^:,;\t]{{1,100}}:|(?:player|spiller) [0-9]\b|[^0-9{DIE_FACES}]{{1,100}}", re.I
)
# Matches a guess at the end of a label, where it belongs to the first roll, as in "Ann h4".
_LAST_GUESS = re.compile(rf"(?<=[\s,;])(?:{'|'.join(GUESS_WORDS)})\s?$")
_TOTAL_WORD = "|".join(sorted(SCORE_WORDS | SUM_HEADINGS))
# Matches a score at the end of a line, such as "= 5", "(5 points)" or "total 5".
_LAST_SCORE = re.compile(
    rf"(?:=|\b(?:{_TOTAL_WORD})\b:?) ?[0-9]{{1,3}}\)?$|\b[0-9]{{1,3}} (?:{_TOTAL_WORD})\)?$", re.I
)
_LAST_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,3}$")
_HAS_LETTER = re.compile(r"[^\W\d_]")
# What may stand round a label or at the end of a line, and is no part of it.
_MARKS = ' \t:;,=>|(["*•-–—'


class _Hand(NamedTuple):
    """One player's label, and their lines of rolls."""

    label: str
    lines: list[Line]
    # True if the label has a line of its own above the rolls, as a title does.
    is_above: bool


def read_player_lines(lines: list[str], options: Options) -> Reading | None:
    """Deal out the rolls of a text that has a line for each player. Returns None for other texts.

    The rolls may go on over more lines, and the name may stand alone above them. Unless
    `options.by_player` is true it raises MayBePlayers, since the lines may be separate games.
    """
    found = _hands_in(lines)
    if found is None:
        return None
    hands, other_lines, rounds = found
    labels = without_shared_words([name_above_totals(hand.label) or hand.label for hand in hands])
    has_one_each = len(set(spellings(labels).values())) == len(hands)
    # A single line such as "Ann: 3 5 2" is one player's only if the user says so.
    are_enough = len(hands) > 1 or (options.by_player and not hands[0].is_above)
    are_alike = len({hand.is_above for hand in hands}) == 1 and all(map(_has_several_rolls, hands))
    are_labelled = any(map(_is_plain_label, labels)) and not any(map(is_heading, labels))
    if not (has_one_each and are_enough and are_alike and are_labelled):
        return None
    if not options.by_player:
        raise MayBePlayers(hands[0].lines[0].number)

    has_names = are_names(labels)
    rolls = list[NamedRoll]()
    for hand, name in zip(hands, labels if has_names else placeholders(len(hands)), strict=True):
        for line in hand.lines:
            written = rolls_in([line], follows_opening=True)
            if rounds and len(written) > rounds:
                raise unreadable(line.number, "more_than_rounds")
            rolls += [NamedRoll(roll, line.number, name) for roll in written]
        refuse_changed_pattern(hand.lines)
    turns = replace(deal(options.opening, rolls), has_names=has_names)
    dealt = [each.roll for each in turns.rolls]
    # A ruled line may stand between two players' rolls, but not among the last player's.
    return Reading(dealt, other_lines, lines=[line.number for line in hands[-1].lines], turns=turns)


def _hands_in(lines: list[str]) -> tuple[list[_Hand], list[Line], int] | None:
    """Return the hands, the lines passed over, and how many rounds a heading numbers, if one does.

    Returns None as soon as the text turns out to be of another kind.
    """
    hands = list[_Hand]()
    others = list[Line]()
    title = None
    has_totals = False
    rounds = 0
    for number, raw in enumerate(lines, 1):
        text, mark, note = raw.partition("#")
        others += [Line(number, mark + note)] if note.strip() else []
        if not (text := text.strip(' \t,;"')):
            continue
        label, rest = _split(text)
        if not hands and _numbers_the_rounds(label, text):
            rounds = len(NUMBER.findall(text))
            has_totals = fold(WORD.findall(f"x {text}")[-1]) in SCORE_WORDS | SUM_HEADINGS
            others.append(Line(number, text))
            title = None
        elif (label or not hands) and _holds_no_rolls(text, rest):
            title = Line(number, text)
            others.append(title)
        else:
            if label:
                hands.append(_Hand(label, [], is_above=False))
            elif title and not NUMBER.search(title.text):
                others.remove(title)
                hands.append(_Hand(title.text.strip(_MARKS), [], is_above=True))
            elif title or not hands:
                return None
            title = None
            end = max(0, len(rest) - 30)
            if score := (_LAST_NUMBER if has_totals else _LAST_SCORE).search(rest, end):
                others.append(Line(number, score[0].rstrip(")")))
                rest = rest[: score.start()].rstrip(_MARKS)
            hands[-1].lines.append(Line(number, rest))
        if len(hands) > MAX_PLAYERS or len(others) > 2 * MAX_FOOTERS:
            return None
    return (hands, sorted(others), rounds) if hands else None


def _split(text: str) -> tuple[str, str]:
    """Split a line into its label, which may be "", and the rest."""
    if not _HAS_LETTER.search(text[:100]):
        return "", text
    found = _LABEL.match(text)
    guess = found and _LAST_GUESS.search(found[0])
    end = guess.start() if guess else found.end() if found else 0
    label = text[:end].strip(_MARKS)
    # One capitalised word may be a name even if it is also a guess or a number, as Hi and Tre are.
    if not (_is_plain_label(label) or (label[1:].isalpha() and label.istitle())):
        return "", in_digits(text)
    return label, in_digits(text[end:]).strip(' \t,;"')


def _is_plain_label(label: str) -> bool:
    return has_other_words(in_digits(label))


def _holds_no_rolls(text: str, rest: str) -> bool:
    """Return whether a line is a title or a footer. `rest` is the line without its label."""
    # "Max" and "Min" are more likely to be players here.
    is_statistic = statistic_in(text) not in (None, *ALSO_PEOPLES_NAMES)
    has_words_for_rolls = len(NUMBER.findall(rest[:200])) > 2 and not NUMBER.search(text)
    is_other_title = (
        is_title(text) and not has_words_for_rolls and not is_only_rolls(in_digits(text))
    )
    return is_statistic or not NUMBER.search(rest) or is_other_title


def _numbers_the_rounds(label: str, text: str) -> bool:
    """Return whether a line heads the rolls with their numbers, as "Round,1,2,3" does."""
    numbers = NUMBER.findall(text[:1000])
    heading = heading_of(next(iter(WORD.findall(label)), ""))
    # A bare 1 to 6 may be the faces of a tally.
    is_headed = heading in COUNTING_HEADINGS | PLAYER_HEADINGS or (
        not label and len(numbers) > len(FACES)
    )
    return is_headed and len(numbers) > 1 and counts_up(numbers) and ":" not in text


def _has_several_rolls(hand: _Hand) -> bool:
    # Above a single roll, a word such as "Six" is one more roll.
    lines = hand.lines[: 50 if _is_plain_label(hand.label) else 1]
    text = " ".join(line.text for line in lines)[:200]
    has_several = len("".join(NUMBER.findall(text))) > 1
    return has_several and not has_other_words(text.rpartition(" ")[0]) and not TIME.search(text)
