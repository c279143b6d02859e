"""Whole games, written down in every layout, give each roll to the player who threw it."""

import random
from itertools import zip_longest
from typing import NamedTuple

import pytest

from onedie import formats, local
from onedie.errors import UnreadableRolls
from onedie.formats.seating import named_rolls, players_in, require_own_turns, seat_players
from onedie.rules import VARIANTS, Play, position_from_play
from tests.support.reading import outcome

NAMES = [
    *("Ann", "Bo", "Åse", "NR", "Max", "Min", "Jan", "May", "Dag", "Summer", "Hi", "Tre", "Al"),
    *("Anne Li", "Emma B", "Emma K", "D'Arcy", "Anne-Marie", "小明", "Ølve", "june", "Red"),
]
TITLES = ["Game 3", "Friday 5 June", "Dice night", "2026-12-24", "Target 5", "Class 7B"]
OPENINGS = ["Start", "Opening roll", "Åpningskast"]
SEPARATORS = [",", ";", "\t"]


class Throw(NamedTuple):
    value: int
    guess: str | None
    name: str
    round: int
    is_tie: bool
    # Each player's total after this throw, and who scored by it.
    totals: dict[str, int]
    scorer: str | None

    @property
    def short(self):
        return f"{(self.guess or '')[:1]}{self.value}"


class Game(NamedTuple):
    variant: str
    # In seat order, which is the order of a sheet's columns.
    seated: list[str]
    in_turn: list[str]
    opening: int
    throws: list[Throw]

    @property
    def has_guesses(self):
        return self.throws[0].guess is not None

    def hand(self, name):
        return [throw for throw in self.throws if throw.name == name]


def play(dice):
    names = dice.sample(NAMES, dice.randint(2, 4))
    variant = dice.choice([*VARIANTS, "higher_lower"])
    first = dice.randrange(len(names))
    targets = dice.sample(range(4, 11), len(names)) if variant == "target_sum" else None
    game = local.Game(
        variant=variant, players=names, targets=targets, house_rules={"first_seat": first}
    )
    game.roll(opening := dice.randint(1, 6))
    while game.next:
        is_open = game.next.needs_guess and not game.next.standing_guess
        game.roll(dice.randint(1, 6), guess=dice.choice(["higher", "lower"]) if is_open else None)
    throws = []
    totals = dict.fromkeys(names, 0)
    for row in game.sheet().rolls[1:]:
        name = names[row.seat]
        scorer = names[row.scorer] if row.points else None
        totals = totals | {scorer: totals[scorer] + row.points} if scorer else totals
        turn = 1 + sum(throw.name == name and not throw.is_tie for throw in throws)
        throws.append(Throw(row.value, row.guess, name, turn, row.kind == "tie", totals, scorer))
    return Game(variant, names, names[first:] + names[:first], opening, throws)


def table(dice, rows):
    separator = dice.choice(SEPARATORS)
    return [separator.join(map(str, row)) for row in rows]


def typed(rows):
    widths = [max(len(str(row[i])) for row in rows) + 2 for i in range(len(rows[0]))]
    return ["".join(map(str.ljust, map(str, row), widths)).rstrip() for row in rows]


def paper_sheet(dice, game):
    blank = dice.choice(["", "", "-", 0])
    shows = dice.choice(
        [
            lambda throw, name: name in (throw.name, throw.scorer) and not throw.is_tie,
            lambda throw, name: name == throw.scorer,
            lambda throw, name: True,
        ]
    )
    rows = [[dice.choice(["Roll", "Kast", "Die", "Wurf"]), *game.seated]]
    rows += [[game.opening, *(blank for _ in game.seated)]]
    for throw in game.throws:
        totals = (throw.totals[name] if shows(throw, name) else blank for name in game.seated)
        rows.append([throw.short, *totals])
    if dice.random() < 0.3:
        rows.append([dice.choice(["Total", "Sum", ""]), *game.throws[-1].totals.values()])
    return typed(rows) if dice.random() < 0.3 else table(dice, rows)


def name_on_each_line(dice, game):
    shape = dice.choice(["{name}: {roll}", "{name} {roll}", "{name} rolled {roll}"])
    opening = dice.choice(
        [
            f"{dice.choice(OPENINGS)}: {game.opening}",
            str(game.opening),
            shape.format(name=dice.choice(game.seated), roll=game.opening),
        ]
    )
    return [opening, *(shape.format(name=throw.name, roll=throw.short) for throw in game.throws)]


def name_on_each_row(dice, game):
    opener = dice.choice(["", "Start", *game.seated])
    rows = [["No", dice.choice(["Player", "Navn", "Jugador"]), "Guess", "Roll", "Total"]]
    rows += [[1, opener, "", game.opening, ""]]
    for number, throw in enumerate(game.throws, 2):
        rows.append([number, throw.name, throw.guess or "", throw.value, throw.totals[throw.name]])
    start = dice.randint(0, 1)
    return table(dice, [row[start:] for row in rows])


def name_and_round(dice, game):
    rows = [
        [throw.name, throw.round, throw.short] for name in game.in_turn for throw in game.hand(name)
    ]
    if not game.has_guesses and dice.random() < 0.5:
        # Any order will do, if the names first appear in turn.
        firsts = [next(row for row in rows if row[0] == name) for name in game.in_turn]
        rows = firsts + dice.sample(
            [row for row in rows if row not in firsts], len(rows) - len(firsts)
        )
    opening = [*dice.choice([["", 0], ["Start", 0], ["Start", ""]]), game.opening]
    rows.insert(dice.choice([0, len(rows)]), opening)
    return table(dice, [["Player", dice.choice(["Round", "Runde"]), "Roll"], *rows])


def one_roll_a_row(dice, game):
    blank = dice.choice(["", "-"])
    written = [(dice.choice(game.seated), game.opening), *((t.name, t.short) for t in game.throws)]
    rows = [[roll if name == by else blank for name in game.seated] for by, roll in written]
    if dice.random() < 0.5:
        return table(dice, [game.seated, *rows])
    return table(dice, [["Kast", *game.seated], *([n, *row] for n, row in enumerate(rows, 1))])


def column_each(dice, game):
    hands = ([throw.short for throw in game.hand(name)] for name in game.in_turn)
    rows = [[game.opening, *[""] * (len(game.seated) - 1)], *zip_longest(*hands, fillvalue="")]
    if dice.random() < 0.5:
        numbered = ([n or "Start", *row] for n, row in enumerate(rows))
        return table(dice, [["Round", *game.in_turn], *numbered])
    if game.has_guesses or dice.random() < 0.5:
        return table(dice, [game.in_turn, *rows])
    return [" vs ".join(game.in_turn), *(" ".join(map(str, row)) for row in rows)]


def line_each(dice, game):
    mark, between = dice.choice([(": ", " "), (": ", ", "), (" ", " "), (";", ";"), ("\n", " ")])
    hands = (between.join(throw.short for throw in game.hand(name)) for name in game.in_turn)
    lines = (f"{name}{mark}{hand}" for name, hand in zip(game.in_turn, hands, strict=True))
    return [f"{dice.choice(OPENINGS)}: {game.opening}", *lines]


def grouped_rows(dice, game):
    rows = [[throw.name, throw.short] for name in game.in_turn for throw in game.hand(name)]
    if dice.random() < 0.5:
        return table(dice, [["Player", "Roll"], ["Start", game.opening], *rows])
    return [f"Start {game.opening}", *(f"{name}: {roll}" for name, roll in rows)]


IN_ORDER = [paper_sheet, name_on_each_line, name_on_each_row, name_and_round, one_roll_a_row]
BY_PLAYER = [column_each, line_each, grouped_rows]


def with_title_and_scores(dice, game, lines):
    totals = game.throws[-1].totals.items()
    footer = dice.choice(
        [
            *([], []),
            ["", "Final score", *(f"{name}: {total}" for name, total in totals)],
            ["-----", *(f"{name}: {total} points" for name, total in totals)],
            ["Score: " + ", ".join(f"{name} {total}" for name, total in totals)],
        ]
    )
    return "\n".join([*dice.sample(TITLES, dice.choice([0, 0, 1, 2])), *lines, *footer])


def throwers_when_seated(reading, game, names, first_seat):
    """Who gets which roll in a game that is started for these names, as the page starts it."""
    seating = seat_players(reading, names, first_seat)
    play = Play(
        variant=game.variant,
        players=[names[index] for index in seating.order],
        targets=list(range(2, 2 + len(names))) if game.variant == "target_sum" else None,
        house_rules={"first_seat": seating.first_seat},
        rolls=[roll.model_dump() for roll in seating.rolls],
    )
    position = position_from_play(play)
    require_own_turns(seating, named_rolls(seating), position.setup)
    turns = zip(position.steps[1:], position.throws[1:], strict=True)
    return [(play.players[step.seat], throw.value, throw.guess) for step, throw in turns]


@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3, 4))])
@pytest.mark.parametrize("layout", IN_ORDER + BY_PLAYER)
def test_no_roll_goes_to_another_player_and_few_files_are_refused(layout, seed):
    dice, files, refused = random.Random(seed), 100, []
    for _ in range(files):
        game = play(dice)
        text = with_title_and_scores(dice, game, layout(dice, game))
        if layout in BY_PLAYER:
            with pytest.raises(UnreadableRolls):
                formats.read(text)
        try:
            reading = formats.read(text, by_player=layout in BY_PLAYER)
        except UnreadableRolls as error:
            refused.append(f"{error.detail}\n{text}")
            continue
        rolls = [(game.opening, None), *((throw.value, throw.guess) for throw in game.throws)]
        assert [(roll.value, roll.guess) for roll in reading.rolls] == rolls, text
        if reading.turns is None and not any(throw.scorer for throw in game.throws):
            # A sheet with no total on it is just a column of rolls.
            assert layout is paper_sheet, text
            continue
        assert sorted(players_in(reading)[0]) == sorted(game.seated), text
        if layout is paper_sheet and game.variant == "target_sum":
            # There a total stands under whoever scored, and who threw changes no score.
            continue
        thrown = [(throw.name, throw.value, throw.guess) for throw in game.throws]
        assert throwers_when_seated(reading, game, game.in_turn, None) == thrown, text
        if reading.turns.order != "assumed":
            assert reading.players == game.in_turn, text
        if reading.turns.order != "assumed" and layout is not name_and_round and layout in IN_ORDER:
            shuffled = dice.sample(game.seated, len(game.seated))
            assert throwers_when_seated(reading, game, shuffled, None) == thrown, text
    assert len(refused) <= files / 20, "\n\n".join(refused[:3])


@pytest.mark.parametrize("count", [10, 12, 21, 41])
@pytest.mark.parametrize("width", [1, 3, 4, 5, 6, 10, 99])
def test_other_faces_in_the_same_list_do_not_change_the_verdict(count, width):
    dice = random.Random(count * 100 + width)
    for mark in (" ", ", ", ",", "-", " - ", "\t", "", ". ", "/"):
        verdicts = set()
        for _ in range(40):
            faces = [str(dice.randint(1, 6)) for _ in range(count)]
            rows = [faces[start : start + width] for start in range(0, count, width)]
            if [row[0] for row in rows[:3]] in (["1", "2"], ["1", "2", "3"]):
                # Lines that begin 1, 2, 3 may be numbered.
                continue
            found = outcome("\n".join(map(mark.join, rows)))
            assert isinstance(found, tuple) or found == " ".join(faces), rows
            verdicts.add(isinstance(found, tuple))
        assert len(verdicts) == 1, mark
        assert mark not in (" ", ", ", " - ") or verdicts == {False}, mark
