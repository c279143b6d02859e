"""Works out the players' turn order from the names on the rolls, or deals each player's rolls out.

The first roll is the opening roll, which is nobody's turn. After it the players take turns, except
that a tie in a guessing game is followed by another roll from the same player.
"""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, pairwise, permutations

from onedie.errors import UnreadableRolls
from onedie.formats.messages import unreadable
from onedie.formats.records import NamedRoll, Turns


def is_guessing(rolls: Sequence[NamedRoll]) -> bool:
    """Return whether the rolls are from a guessing game, the only kind that has ties."""
    return any(each.roll.guess for each in rolls)


def turn_numbers(rolls: Sequence[NamedRoll]) -> list[int]:
    """Return the number of the turn, from 0, to which each roll after the opening roll belongs."""
    has_ties = is_guessing(rolls)
    ends_turn = (not (has_ties and a.roll.value == b.roll.value) for a, b in pairwise(rolls))
    return list(accumulate(ends_turn, initial=0))[:-1]


def names_in(rolls: Sequence[NamedRoll]) -> list[str]:
    """Return the names on these rolls, each once, in the order in which they first appear."""
    return list(dict.fromkeys(each.name for each in rolls if each.name))


def in_written_order(rolls: list[NamedRoll], names: list[str]) -> Turns:
    """Return the turns of rolls that stand in the order of play.

    `names` are the players, in the order to assume if the rolls do not show one.
    """
    places = _places(rolls, len(names))
    fitting = [order for order in _orders_of(names) if _fits(order, places)]
    if not fitting:
        return Turns(list(dict.fromkeys([*names_in(rolls[1:]), *names])), rolls, "broken")
    return Turns(fitting[0], rolls, "assumed" if fitting[1:] else "shown")


def deal(opening: NamedRoll | None, rolls: list[NamedRoll], *, is_complete: bool = False) -> Turns:
    """Deal out rolls that are in order for each player, but not between the players.

    The players go in the order in which their names first appear. If `opening` is None, the opening
    roll is the first roll of the player who has most, and the next player starts.

    Raises UnreadableRolls if someone has rolls left over. Before that, other orders are tried if
    the ties may show the right one, or if `is_complete` says that no roll is missing.
    """
    names = names_in(rolls)
    if opening is None:
        hands = [[each for each in rolls if each.name == name] for name in names]
        # In a guessing game, ties make the counts uneven, but only the opening roll has no guess.
        hand = max(hands, key=lambda hand: (not hand[0].roll.guess, len(hand)))
        opening = hand[0]
        rolls = [each for each in rolls if each is not opening]
        after = names.index(opening.name) + 1
        names = names[after:] + names[:after]
    turns = Turns(names, [opening, *rolls], "dealt")
    if is_complete or is_guessing(rolls):
        for order in _orders_of(names):
            with suppress(UnreadableRolls):
                return deal_again(turns, order)
    return deal_again(turns, names)


def deal_grid(opening: NamedRoll | None, rows: list[list[NamedRoll]], names: list[str]) -> Turns:
    """Deal out the rolls of a grid that has a column for each of `names`.

    The opening roll may be in the first row, either alone or with no name. Raises UnreadableRolls
    if a roll is missing, or if another has no name.
    """
    if opening is None and not rows[0][0].name and rows[0][1:]:
        opening, *first_round = rows[0]
        rows = [first_round, *rows[1:]]
    if opening is None and len(rows[0]) == 1:
        opening = rows[0][0]._replace(name="")
        rows = rows[1:]
    rolls = [each for row in rows for each in row]
    for each in rolls:
        if not each.name:
            raise unreadable(each.line, "other_shape")
    # Only a tie gives one player a row that the others do not have.
    if not is_guessing(rolls):
        for row, below in pairwise(rows):
            if set(names_in(below)) - set(names_in(row)):
                raise unreadable(row[0].line, "no_roll")
    return deal(opening, sorted(rolls, key=lambda each: names.index(each.name)))


def deal_again(turns: Turns, names: list[str]) -> Turns:
    """Return the turns if the players go in this order, and each keeps their own rolls.

    Raises UnreadableRolls if someone then has rolls left over.
    """
    opening, *later = turns.rolls
    hands = {name: deque(each for each in later if each.name == name) for name in names}
    has_ties = is_guessing(later)
    dealt = [opening]
    turn = 0
    while hand := hands[names[turn % len(names)]]:
        dealt.append(hand.popleft())
        turn += not (has_ties and dealt[-1].roll.value == dealt[-2].roll.value)
    if left_over := next(filter(None, hands.values()), None):
        raise unreadable(left_over[0].line, "uneven_rolls", left_over[0].name)
    return replace(turns, names=names, rolls=dealt)


def fits(turns: Turns, names: Sequence[str]) -> bool:
    """Return whether every named roll is in turn if the players go in this order."""
    return _fits(names, _places(turns.rolls, len(names)))


def throwers(turns: Turns) -> list[str]:
    """Return who threw each roll after the opening roll."""
    if turns.order == "broken":
        return [each.name for each in turns.rolls[1:]]
    return [turns.names[turn % len(turns.names)] for turn in turn_numbers(turns.rolls)]


def may_lack_opening(turns: Turns) -> bool:
    """Return whether the first roll has a name, and with it all players have equally many turns."""
    players = len(turns.names)
    if players == 1 or len(turns.rolls) < 2 or turns.rolls[0].name != turns.names[-1]:
        return False
    # Add the last turn, since turns count from 0, and the opening roll.
    return (turn_numbers(turns.rolls)[-1] + 2) % players == 0


def _orders_of(names: list[str]) -> list[list[str]]:
    """Return every order of the names. First come those that only change who starts."""
    rotations = [names[start:] + names[:start] for start in range(len(names))]
    return rotations + [
        list(order) for order in permutations(names) if list(order) not in rotations
    ]


def _places(rolls: Sequence[NamedRoll], players: int) -> set[tuple[int, str]]:
    """Return each name together with each place in the turn order at which it has a roll."""
    turns = zip(turn_numbers(rolls), rolls[1:], strict=True)
    return {(turn % players, each.name) for turn, each in turns if each.name}


def _fits(names: Sequence[str], places: set[tuple[int, str]]) -> bool:
    return all(names[place] == name for place, name in places)
