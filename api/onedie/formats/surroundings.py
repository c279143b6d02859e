"""Finds what stands round and between the rolls, whether they are a list, a table or a log.

That is a labelled opening roll above them, headings such as "Round 2" and ruled lines among them,
and the scores below them.
"""

import re
from bisect import bisect
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from onedie.formats.cells import fold
from onedie.formats.messages import unreadable
from onedie.formats.number_words import in_digits
from onedie.formats.records import Line, Reading
from onedie.formats.titles import (
    MAX_FOOTERS,
    NUMBER,
    has_unexplained_face,
    is_score,
    is_score_heading,
    statistic_in,
)
from onedie.formats.tokens import WORD, has_other_words
from onedie.formats.vocabulary import ALSO_PEOPLES_NAMES, DIE_FACES, NUMBER_WORDS, OPENING_WORDS
from onedie.rules.terms import MAX_PLAYERS

# Only this many lines are searched for the opening roll, or for earlier scores.
_LINES_TO_SEARCH = 50
_FACE = f"[1-6{DIE_FACES}]"
_NUMBER_WORD = "|".join(NUMBER_WORDS)
_OPENING = "|".join(sorted(OPENING_WORDS))
# Matches a line with only the opening roll, such as "Start: 3", "Start;3;;" or "3 (opening)".
_LABELLED_OPENING = re.compile(
    rf"\W*+(?:(?:{_OPENING})\W*?({_FACE})|({_FACE}) \((?:{_OPENING}))\W*+(?:#.*)?", re.I
)
_BARE_FACE = re.compile(rf"\s*+({_FACE})[\s,;]*+")
# Matches a few words and then only rolls, and captures those words without any guess.
_NAME_AND_ROLLS = re.compile(
    rf"([^0-9]{{2,60}}?)[\s:,;]+(?:(?:higher|lower|høyere|lavere|[hl]) ?)?"
    rf"{_FACE}[0-9hl\s,;-]*(?:[=(].*)?"
)
# Matches a line such as "Round 2" or "== Runde 3 ==". "Round: 2" is left out, since that is how a
# player's roll is written.
_ROUND_HEADING = re.compile(
    rf"[\s=*_-]*+(?:round|runde|omgang) #?(?:[0-9]+|{_NUMBER_WORD}|ten|ni|ti)[\s,;:=*_.-]*+", re.I
)
# Matches a ruled line such as "-----" or "===,===".
_RULE = re.compile(r'[\s,;"]*+[-=_*~–—─]{2}[-=_*~–—─\s,;"]*+')


class Surroundings(NamedTuple):
    # The file's lines, in which all that is listed below has been made blank.
    lines: list[str]
    # The opening roll, if it has a line of its own above the others. Its text is just the face.
    opening: Line | None
    # The round headings, the targets and the scores.
    passed_over: list[Line]
    # The numbers of the ruled lines.
    rules: list[int]


def find_surroundings(lines: list[str]) -> Surroundings:
    """Take the opening roll, the round headings, the ruled lines and the scores out of a text."""
    written = [Line(number, text) for number, text in enumerate(lines, 1) if text.strip(" \t,;")]
    rounds = [line for line in written if _ROUND_HEADING.fullmatch(line.text)]
    rules = [line.number for line in written if _RULE.fullmatch(line.text)]
    taken = {*rules, *(line.number for line in rounds)}
    rest = [line for line in written if line.number not in taken]
    opening = _opening_in(rest)
    last_round = rounds[-1].number if rounds else 0
    scores = _targets_in(rest) + _scores_in(rest, last_round)
    taken |= {line.number for line in (*scores, *filter(None, [opening]))}
    # A ruled line above or below "Round 2" is a part of that heading.
    beside_rounds = {line.number + step for line in rounds for step in (-2, -1, 1)}
    return Surroundings(
        ["" if number in taken else text for number, text in enumerate(lines, 1)],
        opening,
        rounds + scores,
        [number for number in rules if number not in beside_rounds],
    )


def refuse_second_block(reading: Reading, surroundings: Surroundings) -> None:
    """Raise UnreadableRolls if a ruled line or a heading cuts the last rolls off from the others.

    What follows such a line may be the scores. A prompt that recurs cuts nothing off, and nor
    do three or more ruled lines at even distances.
    """
    rows = sorted(set(reading.lines))
    blocks = [list(block) for _, block in groupby(rows, lambda n: bisect(surroundings.rules, n))]
    is_evenly_ruled = len(blocks) > 3 and len(set(map(len, blocks[1:]))) == 1
    if len(blocks) > 1 and not is_evenly_ruled:
        raise unreadable(blocks[-1][0], "below_a_break")

    beside_rolls = set(rows)
    remarks = [
        line
        for line in reading.other_lines
        if line.number not in beside_rolls and not line.text.lstrip().startswith("#")
    ]
    repeats = Counter(_words_in(line.text) for line in remarks)
    for number, text in remarks:
        place = bisect(rows, number)
        if 0 < place < len(rows) and is_score_heading(text):
            raise unreadable(rows[place], "below_a_break")
        if 0 < place < len(rows) and repeats[_words_in(text)] == 1:
            above = rows[max(0, place - MAX_PLAYERS) : place]
            labels = [_words_in(surroundings.lines[row - 1]) for row in (*above, rows[place])]
            if len(rows) - place <= MAX_PLAYERS or labels[-1] not in labels[:-1]:
                raise unreadable(rows[place], "below_a_break")


def _words_in(text: str) -> tuple[str, ...]:
    return tuple(map(fold, WORD.findall(text[:200])))


def _has_face(line: Line) -> bool:
    return has_unexplained_face(line.text[:200].partition("#")[0])


def _opening_in(lines: list[Line]) -> Line | None:
    """Return the first line with a face, if that is the opening roll and is unlike the next lines.

    It is either labelled as in "Start: 3", or it is a bare face above lines with different names.
    """
    for line in lines[:-1][:_LINES_TO_SEARCH]:
        if labelled := _LABELLED_OPENING.fullmatch(in_digits(line.text[:200])):
            return Line(line.number, labelled[1] or labelled[2])
        if _has_face(line):
            break
    rows = (line for line in lines[:_LINES_TO_SEARCH] if _has_face(line))
    if (first := next(rows, None)) and (bare := _BARE_FACE.fullmatch(first.text)):
        below = [line for line in lines[:_LINES_TO_SEARCH] if line.number > first.number]
        labels = {
            _name_before_rolls(line) for line in below[:MAX_PLAYERS] if NUMBER.search(line.text)
        }
        if len(labels) > 1 and "" not in labels and has_other_words(" ".join(labels)):
            return Line(first.number, bare[1])
    return None


def _name_before_rolls(line: Line) -> str:
    """Return the name in a line such as "Ann: 4" or "Ann 4 6 5", or "" for any other line."""
    found = _NAME_AND_ROLLS.fullmatch(line.text[:200].strip())
    is_statistic = statistic_in(line.text) not in (None, *ALSO_PEOPLES_NAMES)
    return found[1] if found and not is_statistic and not is_score(line.text) else ""


def _targets_in(lines: list[Line]) -> list[Line]:
    """Return the lines above the first roll that give targets, such as "Target,7,8"."""
    top = lines[:_LINES_TO_SEARCH]
    first = next((place for place, line in enumerate(top) if _has_face(line)), 0)
    return [line for line in top[:first] if is_score(line.text)]


def _scores_in(lines: list[Line], last_round: int) -> list[Line]:
    """Return the last lines that give scores.

    Each either says so, as "Points: 3" does, or is one of a few under a heading like "Final score".
    That heading must come after line `last_round`, which heads the last round.
    """
    last = lines[-MAX_FOOTERS:]
    for place, line in enumerate(last):
        if line.number > last_round and is_score_heading(line.text):
            above = lines[: len(lines) - len(last) + place][-_LINES_TO_SEARCH:]
            if any(each.text == line.text for each in above):
                continue
            below = [each for each in last[place:] if NUMBER.search(each.text)]
            numbers = sum(len(NUMBER.findall(e.text[:200])) for e in below if not is_score(e.text))
            rolls = sum(len(NUMBER.findall(each.text[:200])) for each in filter(_has_face, above))
            if numbers <= MAX_PLAYERS and rolls > max(2, numbers):
                return _scores_in(above, last_round) + last[place:]

    end = len(lines)
    while end > len(lines) - len(last) and _may_be_footer(lines[end - 1]):
        end -= 1
    # If lines further up look the same, then these are just the last rows of a log.
    if not end or any(is_score(line.text) for line in lines[:end][-MAX_PLAYERS:][1:]):
        return []
    return [line for line in lines[end:] if is_score(line.text)]


def _may_be_footer(line: Line) -> bool:
    return is_score(line.text) or not _has_face(line) or bool(statistic_in(line.text))
