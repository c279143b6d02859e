"""Reads rolls that are typed as a plain list, and skips its titles, footers and labels."""

import re
from collections import Counter
from dataclasses import replace

from onedie.formats.cells import fold
from onedie.formats.list_checks import (
    names_in_titles,
    refuse_column_each,
    refuse_counter,
    refuse_points,
    refuse_short_dates,
)
from onedie.formats.messages import unreadable
from onedie.formats.names import are_different_names, placeholders
from onedie.formats.number_words import in_digits, list_with_digits
from onedie.formats.patterns import refuse_changed_pattern
from onedie.formats.records import Line, ListParts, NamedRoll, Options, Reading, Turns
from onedie.formats.titles import MAX_FOOTERS, NUMBER, is_footer, is_title, statistic_in
from onedie.formats.tokens import has_other_words, is_only_rolls, rolls_in
from onedie.formats.turns import deal_grid
from onedie.formats.vocabulary import (
    ROLL_HEADINGS,
    SCORE_WORDS,
    SPREADSHEET_ERROR,
    SUM_HEADINGS,
    VALUE_HEADINGS,
)
from onedie.rules.terms import MAX_PLAYERS

_HEADINGS = "|".join(sorted(VALUE_HEADINGS | ROLL_HEADINGS, key=len, reverse=True))
# Matches a word that leads into the rolls, as in "Rolls: 3 5 2" or "Roll 1: 3".
_LEAD_IN = re.compile(
    rf"(?:(?:my|our|mine|våre) )?(?:{_HEADINGS})\b(?: ?[:=,;\t]|(?= \d+ ?:))", re.I
)
# Matches an item's number in a numbered list: the "1." of "1. 3", or "1)", "1:" or "1 -".
_LABEL = re.compile(r"([0-9]{1,6})( ?[):]|\.(?![0-9])| [-–](?= ))")
# Matches a digit with only zeros for decimals, such as 3.0, 3,00 or 3.000e+00.
_DECIMAL_ZERO = re.compile(
    r"(?<![0-9])(?:(?<![0-9]\.)([0-9])\.0+(?:[eE]\+00?)?(?!\.?[0-9])"
    r"|(?<![0-9],)([0-9]),00?(?!,?[0-9]))"
)
# Matches the type names that R, numpy and pandas print with values, such as array or "dtype:
# int64".
_PRINTED_TYPE = re.compile(
    r"(?<![\w.])(?:c|(?:np\.)?(?:array|int\d+))(?=\()|(?:^Name: [^,]{0,40}, )?dtype[:=] ?\w+"
)
# Matches the index with which R starts each line of its output, such as [1] or [26].
_R_INDEX = re.compile(r"\[([0-9]{1,6}),?\](?= +\"?[0-9])")
_SCORE_WORD = "|".join(sorted(SCORE_WORDS))
# Matches a score after the last roll on a line, such as " (3 points)" or ". Score: 3".
_LAST_SCORE = re.compile(
    rf"(?<=[0-9])[ ,;.(=–-]+((?:{_SCORE_WORD}):? [0-9]+|[0-9]+ (?:{_SCORE_WORD}))[.)]?$", re.I
)
_FACE_WORDS = {"face", "number", "value", "verdi", "tall"}


def split_list(raw_lines: list[str]) -> ListParts:
    """Split a text into the titles at its top, its lines of rolls, its footers and its # notes."""
    lines = []
    notes = []
    has_lead_in = False
    set_apart = set()
    for number, raw in enumerate(raw_lines, 1):
        written, mark, note = raw.partition("#")
        if error := SPREADSHEET_ERROR.match(raw, len(written)):
            raise unreadable(number, "not_a_face", error[0])
        if note.strip():
            notes.append(Line(number, mark + note))
        text = _DECIMAL_ZERO.sub(r"\1\2", _PRINTED_TYPE.sub("", written).strip())
        score = _LAST_SCORE.search(text, max(0, len(text) - 30))
        if score and is_only_rolls(text[: score.start()]):
            notes.append(Line(number, score[1]))
            text = text[: score.start()]
        lead_in = _LEAD_IN.match(text)
        if lead_in and not has_other_words(in_digits(text[lead_in.end() :])):
            # "Face 1: 3" may mean that face 1 came up three times. So a word like "Face" is no
            # proof that the numbers are rolls.
            has_lead_in = fold(lead_in[0]) not in _FACE_WORDS
            text = text[lead_in.end() :].strip()
            set_apart.add(number)
        if text.strip(' \t,;"-=_*'):
            lines.append(Line(number, text))

    lines = list_with_digits(lines)
    count = 0
    # Skip the titles. A "0" above a column of rolls counts as a title, since pandas prints that as
    # the heading of an unnamed column.
    while count < len(lines) and (is_title(lines[count].text) or _is_unnamed(lines, count)):
        count += 1
    end = len(lines)
    earliest = max(count + 1, end - MAX_FOOTERS)
    while end > earliest:
        last = lines[end - 1].text
        if not has_other_words(last) or not (statistic_in(last) or is_title(last)):
            break
        end -= 1
    if _has_recurring_label(lines[:count][-MAX_FOOTERS:] + lines[end:]):
        count, end = 0, len(lines)
    return ListParts(lines[:count], lines[count:end], lines[end:], notes, has_lead_in, set_apart)


def _has_recurring_label(lines: list[Line]) -> bool:
    """Return whether lines that look like titles are a player's rolls, as many "Dag: 2" are."""
    labels = Counter(NUMBER.sub("0", line.text) for line in lines if NUMBER.search(line.text))
    return any(count > 2 and has_other_words(label) for label, count in labels.items())


def read_list(text: ListParts, options: Options) -> Reading:
    """Read the rolls in a list, line by line. Titles, footers and # notes are skipped.

    With `options.by_player`, lines of two to four rolls are read as a column for each player.

    Raises UnreadableRolls if there are no rolls, or if a number is invalid or might be something
    other than a roll, such as a date, a row number or a sum.
    """
    titles, lines, footers, notes, has_lead_in, set_apart = text
    refuse_short_dates(lines)
    apart = [line for line in lines[1:] if line.number in set_apart]
    if len(lines) > 2 and apart == lines[-1:] and len(NUMBER.findall(apart[0].text)) == 1:
        raise unreadable(apart[0].number, "footer_or_row")
    items = _without_r_indexes(lines) or _without_labels(lines, has_lead_in)
    if not items and not options.by_player:
        refuse_counter(lines)
    items = items or lines
    rolls = rolls_in(items, follows_opening=options.opening is not None)
    if not rolls:
        raise unreadable(titles[-1].number if titles else 1, "no_rolls")
    for number, footer in footers:
        # Under a list, "Total: 3" is the score. Only in a table may Total be a row's name.
        if statistic_in(footer) not in SUM_HEADINGS and not is_footer(footer, rolls):
            raise unreadable(number, "footer_or_row")

    turns = None
    if options.by_player and 1 < len(items) < len(rolls):
        turns = _deal_columns(titles, items, options.opening)
        rolls = [each.roll for each in turns.rolls]
    else:
        refuse_points(items)
        refuse_column_each(titles, items)
        rolls = [options.opening.roll, *rolls] if options.opening else rolls
    refuse_changed_pattern(items)
    other_lines = sorted(notes + titles + footers)
    return Reading(rolls, other_lines, lines=[item.number for item in items], turns=turns)


def _deal_columns(titles: list[Line], items: list[Line], opening: NamedRoll | None) -> Turns:
    """Deal out lines that have a roll for each player, under a title that may have their names."""
    rows = [rolls_in([item], follows_opening=True) for item in items]
    count = max(map(len, rows))
    if count > MAX_PLAYERS:
        raise unreadable(items[0].number, "not_by_player")
    _, written = names_in_titles(titles, count) or (0, [])
    has_names = are_different_names(written)
    names = written if has_names else placeholders(count)
    grid = [
        [NamedRoll(roll, item.number, name) for roll, name in zip(row, names, strict=False)]
        for item, row in zip(items, rows, strict=True)
        if row
    ]
    return replace(deal_grid(opening, grid, names), has_names=has_names)


def _is_unnamed(lines: list[Line], index: int) -> bool:
    is_column = len(lines) > 2 and all(len(NUMBER.findall(line.text)) <= 2 for line in lines[:3])
    return index == 0 and is_column and lines[0].text.lstrip(",;") == "0"


def _without_r_indexes(lines: list[Line]) -> list[Line] | None:
    """Return the lines without the index, such as [1], that R prints at the start of each line.

    Returns None if no line has one. Raises UnreadableRolls if the indexes do not add up.
    """
    indexes = [_R_INDEX.match(line.text) for line in lines]
    if not any(indexes):
        return None
    items = list[Line]()
    count = 0
    for line, index in zip(lines, indexes, strict=True):
        if index is None or int(index[1]) not in (1, count + 1, len(items) + 1):
            raise unreadable(line.number, "numbering")
        items.append(Line(line.number, line.text[index.end() :]))
        count = (count if index[1] != "1" else 0) + len(NUMBER.findall(items[-1].text))
    return items


def _without_labels(lines: list[Line], has_lead_in: bool) -> list[Line] | None:
    """Return the items of a numbered list without their numbers, or None if it is not such a list.

    Raises UnreadableRolls if the numbering has a gap, or if the list may be a tally.
    """
    labels = [_LABEL.match(line.text) for line in lines]
    marked = [label for label in labels if label and NUMBER.search(label.string, label.end())]
    # In "3 - 5 - 2" above "6 - 4", the first line shows that the dashes only separate rolls.
    if not marked or _is_chain(marked[0]):
        return None
    if labels[0] is None and len(NUMBER.findall(lines[0].text)) > 2 and marked == labels[-1:]:
        # A last line such as "5:4" under plain rolls is a result, and not a numbered item.
        return None
    items: list[Line] = []
    expected = None
    for line, label in zip(lines, labels, strict=True):
        if line is lines[0] and NUMBER.fullmatch(line.text) and marked[0][1] == "1":
            # The opening roll stands above the numbered rolls.
            items.append(line)
            continue
        if label is None:
            raise unreadable(line.number, "numbering")
        count = int(label[1])
        mark = label[2]
        start = label.end()
        # The numbers must follow on, except that a second game may start again at 1.
        if expected not in (None, count) and (count != 1 or expected == 2):
            raise unreadable(line.number, "numbering")
        # Several items may share a line: "1. 3  2. 5".
        while (end := line.text.find(f" {count + 1}{mark}", start)) >= 0:
            items.append(Line(line.number, line.text[start:end]))
            count += 1
            start = end + len(f" {count}{mark}")
        items.append(Line(line.number, line.text[start:]))
        expected = count + 1
    if len(items) == 1 and expected not in (1, 2):
        raise unreadable(lines[0].number, "numbering")
    for item in items:
        if not NUMBER.search(item.text):
            raise unreadable(item.number, "no_roll")
    # Six items from "1: 3" to "6: 2" may be a tally of the faces. "Roll 1: 3" and "1. 3" are not.
    if len(items) == 6 and expected == 7 and not has_lead_in:
        has_two_digits = any(len(n) == 2 for item in items for n in NUMBER.findall(item.text))
        if mark.strip() not in ".)" or has_two_digits:
            raise unreadable(lines[0].number, "tally")
    return items


def _is_chain(label: re.Match[str]) -> bool:
    """Return whether the mark after a line's first number only separates rolls, as in "3. 5. 2."

    Returns False for "1. 3", where it marks an item number.
    """
    rest = label.string[label.end() :].strip()
    following = _LABEL.match(rest)
    # In "3. 5. 2" the dots only separate rolls, which shows in the second number having the same
    # mark. But if the line ends at that mark, as in "1. 3.", the first number is an item number.
    return following is not None and following[2] == label[2] and following.end() < len(rest)
