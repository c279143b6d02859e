"""Turns a program's output into a Table: either log lines that share one shape, or JSON."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from onedie.formats.cells import TIME, fold, is_roll
from onedie.formats.messages import unreadable
from onedie.formats.number_words import in_digits
from onedie.formats.records import Line, Row, Table
from onedie.formats.tables import LABEL_WORD, labels_of
from onedie.formats.titles import is_score, is_title, statistic_in
from onedie.formats.vocabulary import DIE_FACES, NUMBER_WORDS, OTHER_HEADINGS, SCORE_WORDS
from onedie.rules.terms import MAX_PLAYERS

_GUESSES = frozenset({"higher", "lower", "høyere", "lavere"})
_GUESS = f"(?i:{'|'.join(sorted(_GUESSES))})"
# Matches several numbers that form one list, such as [3, 5] or 3, 5, 2.
_LIST = r"[\[(] ?\d++(?:[,; ]++\d++)++ ?[\])]|(?<=[:=] )\d(?:,? \d\b){2,}+|\d(?:, \d\b){2,}+"
# Matches one number with any guess beside it, such as 3, -0.5, h6 or 6 higher.
_NUMBER = (
    rf"(?:{_GUESS}[ :,]{{0,2}}|[hl↑↓] ?|[HL])?(?:(?<![^\s=:])-)?\d++(?:\.\d++)?+"
    rf"(?: {_GUESS}\b| \({_GUESS}\)|[hl]\b)?"
)
_VALUE = re.compile(
    rf"(?<![^\W_])(?:(?P<time>{TIME.pattern})|(?P<list>{_LIST})|{_NUMBER}(?![^\W_]))|[{DIE_FACES}]"
)
# Matches a # comment to the end of the line. The # of "Roll #1" does not start one. It also matches
# the points after a roll, as in "4 (1 point)" or "4 +1".
_NOTE = re.compile(r"#(?![0-9]).*|(?<=[0-9]),? \(?(?:\+[0-9]|[0-9]{1,2} (?:points?|poeng))\)?$")
# What may stand round a label, and is no part of it.
_LABEL_PUNCTUATION = " \t:;,.!?=<>|/()[]{}\"'*•→-–—"
# Matches a mark that may set a score or a correction apart, at the end of a label.
_MARK_BEFORE = re.compile(r"([*>=→–—-])\s*$")
_MAX_VALUES = 40
_LINES_TO_JUDGE_BY = 200


class _Entry(NamedTuple):
    """One line of a log, split into its values and the words between them."""

    line: Line
    # `labels[n]` has the words before `values[n]`, and the last label has those after all the
    # values.
    labels: list[list[str]]
    # The same labels as they were written, so that a name such as "D'Arcy" stays whole.
    written: list[str]
    values: list[str]
    # The marks such as * and -> that stand just before a value.
    marks: set[str]
    is_time: tuple[bool, ...]

    @property
    def shape(self) -> object:
        """The line's pattern: for each value, whether it is a time, and whether words precede it.

        In a log, the lines that have rolls share one pattern.
        """
        return self.is_time, *map(bool, self.labels[:-1])

    @property
    def words(self) -> list[str]:
        return [word for words in self.labels for word in words]


def log_table(lines: list[str]) -> Table | None:
    """Return a Table of a program's log, or None if the lines are not a log.

    The rows are the lines that follow the commonest pattern, such as "12:00 rolled 4", and any
    footers such as "Total 4". Raises UnreadableRolls for any other line that may hold a roll, or
    may be cut off before its roll.
    """
    written = [Line(n, text) for n, text in enumerate(lines, 1) if text.strip(' \t,;"-=_*')]
    if (model := _usual_entry(list(map(_entry, written[:_LINES_TO_JUDGE_BY])))) is None:
        return None
    entries = list(map(_entry, written))
    usual = [entry for entry in entries if entry.shape == model.shape]
    _refuse_other_pattern(usual, model)
    rows = list(map(_row_of, usual))
    others = []
    labels = {tuple(e.words) for e in usual}
    filled = [i for i in range(len(rows[0].cells)) if any(row.cells[i] for row in rows)]
    for row in rows:
        row.cells[:] = [row.cells[i] for i in filled]
    headings = _headings_of(rows, model)
    for entry in entries:
        number, text = entry.line
        if entry.shape == model.shape:
            others += [Line(number, note) for note in _NOTE.findall(text)]
        elif _is_remark(entry, model, labels) or (
            number < rows[0].line and not entry.words and is_title(text)
        ):
            others.append(entry.line)
        elif statistic_in(text):
            rows.append(Row(number, [text]))
        else:
            raise unreadable(number, "other_shape")
    return Table(rows[0].line, headings, sorted(rows), others, is_headed=False)


def _usual_entry(entries: list[_Entry]) -> _Entry | None:
    """Return a line that has the log's usual pattern, or None if the lines do not look like a log.

    In a log, most of the lines that have a roll share one pattern, with a time or some words.
    """
    entries = [entry for entry in entries if any(map(is_roll, entry.values))]
    for shape, count in Counter(entry.shape for entry in entries).most_common(1):
        model = [entry for entry in entries if entry.shape == shape][count // 2]
        is_log = any(model.is_time) or (model.words and (count > 1 or "[" in model.line.text))
        if is_log and 2 * count > len(entries) and len(model.values) <= _MAX_VALUES:
            return model
    return None


def _refuse_other_pattern(entries: list[_Entry], model: _Entry) -> None:
    """Raise UnreadableRolls for a line that has the shape of the rolls, but may be a score.

    It has a new mark as in "Ann -> 2", or a word for points as in "Ann: 2 points". Or it is one of
    the last few lines, whose words are all new, as in "Ann has 2" below "Ann rolled 4".
    """
    for number, text in (entry.line for entry in entries if entry.marks - model.marks):
        if not is_title(text) and not statistic_in(text):
            raise unreadable(number, "other_pattern", text)
    scores = [e for e in entries if not SCORE_WORDS.isdisjoint(map(str.lower, e.words))]
    if scores and len(scores) < len(entries):
        for entry in scores:
            # A line such as "Score: 2" is refused as a row, so that the columns are listed.
            if is_score(entry.line.text) and entry.words[0].lower() not in SCORE_WORDS:
                raise unreadable(entry.line.number, "other_shape")

    wordings = [tuple(map(str.lower, entry.words)) for entry in entries]
    repeats = Counter(wordings)
    new = list(takewhile(lambda words: repeats[words] == 1, reversed(wordings)))
    # The first line is left out, since the opening roll may have words of its own.
    earlier = wordings[1 : len(wordings) - len(new)]
    is_settled = len(earlier) > 2 and all(repeats[words] > 1 for words in earlier)
    if is_settled and 1 < len(new) <= MAX_PLAYERS:
        for entry in entries[-len(new) :]:
            if not statistic_in(entry.line.text):
                raise unreadable(entry.line.number, "other_pattern", entry.line.text)


def _row_of(entry: _Entry) -> Row:
    # A guess word beside a number has been parsed with that number. A guess word that is left over
    # belongs to no roll, so raise an error instead of dropping it.
    if lost := _GUESSES.intersection(map(fold, entry.words)):
        raise unreadable(entry.line.number, "stray_guess", min(lost))
    pairs = zip(entry.written, [*entry.values, ""], strict=True)
    return Row(entry.line.number, [cell for pair in pairs for cell in pair], entry.line.text)


def json_table(document: Any) -> Table:
    """Return a Table for a JSON document. Raises UnreadableRolls if it has no usable list.

    A list of objects gives one row for each object. An object with lists of numbers gives a single
    row, in which each cell holds one whole list.
    """
    lists = list(_lists_in(document, ""))
    tables = [items for _, items in lists if all(isinstance(item, dict) for item in items)]
    others = [(name, items) for name, items in lists if not isinstance(items[0], dict)]
    others = [(name, items) for name, items in others if is_roll(_cell(items))]
    if len(tables) == 1 and not others:
        names = list(dict.fromkeys(name for item in tables[0] for name in item))[:_MAX_VALUES]
        rows = [Row(1, [_cell(item.get(name)) for name in names]) for item in tables[0]]
        if all(any(row.cells) for row in rows):
            return Table(1, names, rows, [])
    if not others or any(isinstance(item, list) for _, items in others for item in items):
        raise unreadable(1, "json")
    row = Row(1, [_cell(items) for _, items in others])
    return Table(1, [name or "list" for name, _ in others], [row], [], is_headed=False)


def _entry(line: Line) -> _Entry:
    text = _NOTE.sub("", line.text)
    between = []
    values = []
    is_time = []
    start = 0
    for found in _VALUE.finditer(text):
        between.append(text[start : found.start()])
        values.append(f"[{found[0].strip('[]() ')}]" if found["list"] else found[0])
        is_time.append(bool(found["time"]))
        start = found.end()
    between.append(text[start:])
    labels = list(map(LABEL_WORD.findall, between))
    written = [
        t.strip(_LABEL_PUNCTUATION) if words else ""
        for t, words in zip(between, labels, strict=True)
    ]
    marks = {mark for text in between[:-1] for mark in _MARK_BEFORE.findall(text[-6:])}
    return _Entry(line, labels, written, values, marks, (*is_time,))


def _is_remark(entry: _Entry, model: _Entry, labels: set[tuple[str, ...]]) -> bool:
    """Return whether the line is a title or a prompt, and not a log line that has lost its roll."""
    words = entry.words
    usual = model.words
    if not words and not entry.values:
        return "?" not in entry.line.text
    is_cut = tuple(words) in labels or (len(usual) > 1 and words[: len(usual)] == usual)
    text = _NOTE.sub("", entry.line.text)
    ends_in_number = words and fold(words[-1]) in NUMBER_WORDS
    return is_title(in_digits(text) if ends_in_number else text) and not is_cut


def _headings_of(rows: list[Row], model: _Entry) -> list[str]:
    headings = labels_of(rows)
    for i, cell in enumerate(rows[0].cells):
        if (i and TIME.fullmatch(rows[0].cells[i - 1])) or not _VALUE.fullmatch(cell):
            headings[i] = ""
    # A word at the end of the line, as in "4 times" or "3 points", names the number before it.
    if (last := model.labels[-1]) and fold(last[0]) in OTHER_HEADINGS and len(headings) > 1:
        is_key = last[1:] and re.search(rf'\b{last[0]}"? ?[=:]', model.line.text)
        if not is_key:
            headings[-2] = last[0]
    return headings


def _lists_in(node: Any, name: str) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(node, dict):
        for key, value in node.items():
            yield from _lists_in(value, key)
    elif isinstance(node, list) and node:
        yield name, node


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(_cell(item) or 'null' for item in value)}]"
    return "" if value is None else str(value).strip()
