"""Finds who threw each roll in a table or a log that has a name on each row."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby, islice, pairwise
from typing import NamedTuple

from onedie.formats.cells import BLANKS, TIME, heading_of, whole_number
from onedie.formats.columns import Columns
from onedie.formats.messages import MayBePlayers, unreadable
from onedie.formats.names import are_names, is_heading, spellings, without_shared_words
from onedie.formats.records import NamedRoll, Options, Turns
from onedie.formats.turns import deal, in_written_order, is_guessing, names_in, turn_numbers
from onedie.formats.vocabulary import COUNTING_HEADINGS, OPENING_WORDS, PLAYER_HEADINGS, TITLE_WORDS
from onedie.rules.terms import MAX_PLAYERS

# Only the first columns are searched for names, which bounds the work.
_COLUMNS_TO_SEARCH = 12
# A column with more different labels than this has no names. It allows for other spellings.
_MAX_LABELS = 3 * MAX_PLAYERS


class NameColumn(NamedTuple):
    """The column that says who threw."""

    column: int
    # The table's rolls with their names. A roll labelled "Start" may have been put first.
    rolls: list[NamedRoll]
    # True if the heading is unknown, so that the labels may be something other than names.
    is_doubtful: bool


def has_names(columns: Columns) -> bool:
    """Return whether the first rows have labels that are likely to be names."""
    first_rows = (_names_of(columns, i, columns.cells[i]) for i in _likely_columns(columns))
    return any(first_rows)


def name_column(columns: Columns, rolls: list[NamedRoll], options: Options) -> NameColumn | None:
    """Return the column with the names of one to four players, or None if there is none.

    Under a heading such as "Player", the labels are names. Elsewhere there must be several labels,
    which recur in turn, or stand together, or come with rounds.
    """
    likely = _likely_columns(columns)
    opening = [options.opening] if options.opening else []
    for i in likely or range(min(len(columns.names), _COLUMNS_TO_SEARCH)):
        cells = [row.cell(i) for row in columns.table.rows]
        if not (name_of := _names_of(columns, i, cells)):
            continue
        named = [NamedRoll(r.roll, r.line, name_of.get(cells[r.row], ""), r.row) for r in rolls]
        named = named if opening else _with_opening_first(named, cells)
        whole = opening + named
        if likely:
            are_apart = _are_grouped(whole) or bool(_rounds(columns, columns.headed))
        else:
            # Under an unknown heading, grouped labels may be places or methods. They are not names
            # if they are in lower case, or if the user has named the column of rolls.
            may_be_names = not options.column and not min(name_of.values()).islower()
            are_apart = may_be_names and _are_grouped(whole)
        are_players = _is_under_player(columns, i) or are_apart or _recur_in_turn(whole)
        if are_players and len(names_in(whole[1:])) <= MAX_PLAYERS:
            return NameColumn(i, named, is_doubtful=not likely)
    return None


def _with_opening_first(rolls: list[NamedRoll], labels: list[str]) -> list[NamedRoll]:
    """Move a roll with a label such as "Start" to the front, if sorting has put it elsewhere.

    In the middle of rows that take turns it stays, since there it opens a second game.
    """
    of_opening = {label for label in set(labels) if heading_of(label) in OPENING_WORDS}
    openings = [each for each in rolls if labels[each.row] in of_opening]
    if len(openings) != 1:
        return rolls
    moved = openings + [each for each in rolls if each is not openings[0]]
    return moved if openings[0] is rolls[-1] or _are_grouped(moved) else rolls


def turns_by_name(rolls: list[NamedRoll], column: NameColumn, *, by_player: bool) -> Turns:
    """Return the turns of these rolls, the opening roll included.

    If they are grouped by name, they are dealt out if `by_player` is true, and else it raises
    UnreadableRolls.
    """
    if not _are_grouped(rolls):
        return _as_written(rolls)
    if not by_player:
        line = next(each.line for each in rolls if each.name)
        raise unreadable(line, "grouped") if column.is_doubtful else MayBePlayers(line)
    # Under a merged cell, only the first of a player's rows has the name.
    opening, *later = accumulate(
        rolls, lambda above, each: each._replace(name=each.name or above.name)
    )
    if opening.name in names_in(later):
        return deal(None, [opening, *later])
    return deal(opening, later)


def sorted_by_round(
    columns: Columns, chosen: int, opening: list[NamedRoll], column: NameColumn
) -> Turns | None:
    """Return the turns of rows that have a name and a round, but are not in the order of play.

    `opening` has the opening roll if that stood above the rows. Returns None if no column has
    rounds, or if the rows need no sorting. Raises UnreadableRolls if a player's round is missing.
    """
    if not (rounds := _rounds(columns, {chosen})):
        return None
    openings = opening + [each for each in column.rolls if not each.name or each.row not in rounds]
    later = [each for each in column.rolls if each.name and each.row in rounds]
    numbers = [rounds[each.row] for each in later]
    rolls = opening + column.rolls
    is_in_order = numbers == sorted(numbers) and openings in ([], rolls[:1])
    # A row with no name in a later round is a roll whose name was forgotten.
    has_nameless = any(rounds.get(each.row, 0) > 1 for each in openings)
    if len(openings) > 1 or has_nameless or (is_in_order and _as_written(rolls).order != "broken"):
        return None
    # A player has a round twice if the file has several games, or if they tied in that round.
    turns = [(each.name, rounds[each.row]) for each in later]
    if is_guessing(rolls):
        turns = [turn for turn, _ in groupby(turns)]
    if len(set(turns)) < len(turns) or len(names_in(later)) < 2:
        return None
    names = names_in(later)
    later.sort(key=lambda each: (names.index(each.name), rounds[each.row]))
    _require_every_round(later, rounds)
    return deal(next(iter(openings), None), later, is_complete=True)


def _as_written(rolls: list[NamedRoll]) -> Turns:
    names = names_in(rolls[1:])
    opener = rolls[0].name
    # Whoever threw the opening roll is a player too, unless a whole round has passed them by.
    is_first_round = max(turn_numbers(rolls), default=-1) < len(names)
    if (
        opener
        and opener not in names
        and len(names) < MAX_PLAYERS
        and (is_first_round or not names)
    ):
        names.append(opener)
    return in_written_order(rolls, names)


def _are_grouped(rolls: list[NamedRoll]) -> bool:
    """Return whether each player's rolls stand together, or each row has several of them."""
    named = [each for each in rolls if each.name]
    runs = [name for name, _ in groupby(each.name for each in named)]
    if len(set(runs)) < 2:
        return False
    if len({each.row for each in named}) < len(named):
        return True
    starts = [rolls.index(next(run)) for _, run in islice(groupby(named, lambda r: r.name), 9)]
    lengths = [end - start for start, end in pairwise([*starts, len(rolls)])]
    is_tidy = len(runs) == len(set(runs)) and lengths[0] > 1
    # A misspelt name, or another on the opening roll, adds a run or two.
    is_nearly_tidy = len(runs) <= len(set(runs)) + 1 and sum(n > 2 for n in lengths) > 1
    if not (is_tidy or is_nearly_tidy):
        return False
    # At the start of a game, a tie or the opening roll can give a player two rolls together.
    return not all(each.name for each in rolls[1:]) or _as_written(rolls).order == "broken"


def _recur_in_turn(rolls: list[NamedRoll]) -> bool:
    """Return whether the labels recur in turn. A few may be out of turn, as when a row is lost."""
    names = list(dict(zip(turn_numbers(rolls), (r.name for r in rolls[1:]), strict=True)).values())
    followers = Counter(pair for pair in pairwise(names) if all(pair) and pair[0] != pair[1])
    # For each name, count the times that its most usual follower came next.
    in_turn = sum({name: count for (name, _), count in reversed(followers.most_common())}.values())
    recurs = len(set(names)) < len(names) or rolls[0].name in names
    return recurs and len(set(names)) > 1 and 4 * in_turn >= 3 * (len(names) - 1)


def _rounds(columns: Columns, of_rolls: set[int]) -> dict[int, int]:
    """Return each row's round by the row's index, or {} if no column has rounds.

    The columns `of_rolls` are not searched. The opening roll, which has no round or round 0, is
    left out. It also returns {} if some column numbers the rows, since that gives their order.
    """
    indexes = [i for i, name in enumerate(columns.names) if name in COUNTING_HEADINGS - {"id"}]
    found = list(_numbers_in(columns, [i for i in indexes if i not in of_rolls][:3]))
    if any(len(set(rounds.values())) == len(rounds) for rounds in found):
        return {}
    return next(iter(found), {})


def _numbers_in(columns: Columns, indexes: list[int]) -> Iterator[dict[int, int]]:
    for i in indexes:
        cells = [whole_number(row.cell(i)) for row in columns.table.rows]
        numbers = {row: number for row, number in enumerate(cells) if number is not None}
        if len(zeros := [row for row, number in numbers.items() if not number]) == 1:
            del numbers[zeros[0]]
        if len(numbers) >= len(cells) - 1:
            yield numbers


def _require_every_round(rolls: list[NamedRoll], rounds: dict[int, int]) -> None:
    first = min(rounds[each.row] for each in rolls)
    for name, hand in groupby(rolls, lambda each: each.name):
        previous = first - 1
        for each in hand:
            if rounds[each.row] > previous + 1:
                raise unreadable(each.line, "missing_round", name)
            previous = rounds[each.row]


def _likely_columns(columns: Columns) -> list[int]:
    """Return the column under a heading such as "Player", or else those that have no heading."""
    indexes = range(len(columns.names))
    if headed := [i for i in indexes if _is_under_player(columns, i)]:
        return headed[:1]
    table = columns.table
    unheaded = (
        i for i in indexes[:_COLUMNS_TO_SEARCH] if not (table.is_headed and table.headings[i])
    )
    return [i for i in unheaded if i not in columns.numeric and any(columns.cells[i])]


def _is_under_player(columns: Columns, i: int) -> bool:
    # In a log, a column's heading is the word before its number, as in "Player 2".
    return columns.names[i] in PLAYER_HEADINGS and (columns.table.is_headed or i in columns.numeric)


def _names_of(columns: Columns, i: int, cells: list[str]) -> dict[str, str]:
    """Map the labels in these cells of column `i` to names. Returns {} if they are not names."""
    table = columns.table
    heading = table.headings[i]
    is_known = is_heading(heading) or columns.names[i] in TITLE_WORDS
    labels = [label for label in dict.fromkeys(cells) if label not in BLANKS]
    if len(labels) > _MAX_LABELS:
        return {}
    labels = [label for label in labels if heading_of(label) not in OPENING_WORDS]
    if _is_under_player(columns, i):
        names = [f"{heading} {label}" if label.isdigit() else label for label in labels]
    elif i in columns.numeric or (table.is_headed and is_known):
        return {}
    else:
        names = labels if table.is_headed else without_shared_words(labels)
        if len(names) < 2 or any(map(TIME.fullmatch, labels)) or not are_names(names):
            return {}
    spelt = spellings(names)
    return {label: spelt[name] for label, name in zip(labels, names, strict=True)}
