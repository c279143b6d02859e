"""The names in a file say who threw each roll."""

import pytest

from onedie import formats
from onedie.errors import UnreadableRolls
from onedie.formats.seating import named_rolls, require_own_turns, seat_players
from onedie.formats.turns import may_lack_opening
from onedie.rules import Play, position_from_play
from tests.support.reading import lines, outcome, read, workbook

SHEET = [
    ["Roll", "Åse", "Bo"],
    [3, None, None],
    [4, None, 1],
    [3, 1, None],
    [6, None, 1],
    [1, 2, None],
]
SHEET_CSV = "Roll,Åse,Bo\n3,,\n4,,1\n3,1,\n6,,1\n1,2,\n"


@pytest.mark.parametrize(
    "text",
    [
        *(SHEET_CSV, SHEET_CSV + ",2,1", SHEET_CSV + "---\nTotal,2,1", workbook(A=SHEET)),
        SHEET_CSV.replace("Åse,Bo", "Total: Åse,Bo's score"),
        SHEET_CSV.replace("Åse,Bo", "Åse,Bo\nTarget,7,8"),
        SHEET_CSV.replace("Åse,Bo", "Åse (7),Bo (8)"),
        "Roll Åse Bo\n3\n4 - 1\n3 1 -\n6 - 1\n1 2 -",
        "Roll  Åse  Bo\n3\n4          1\n3     1\n6          1\n1     2",
        "Round;Kast;Åse;Bo;Notes\nStart;3;0;0;\n1;4;0;1;\n1;3;1;1;nice\n2;6;1;1;\n2;1;2;1;",
        "Start 3\nBo 4\nÅse 3\nbo 6\nÅSE 1",
        "Åse rolled a 3\nBo rolled a 4\nÅse rolled a 3\nBo rolled a 6\nÅse rolled a 1",
        "3 Åse\n4 Bo\n3 Åse\n6 Bo\n1 Åse",
        "No,Player,Roll\n5,Åse,1\n1,Start,3\n3,Åse,3\n2,Bo,4\n4,Bo,6",
        "Player,Round,Roll\nBo,2,6\nÅse,2,1\n,0,3\nÅse,1,3\nBo,1,4",
        "Player;Round;Roll\nBo;2,0;6\nÅse;2,0;1\n;0,0;3\nÅse;1,0;3\nBo;1,0;4",
        "Åse,Bo\n3,\n,4\n3,\n,6\n1,",
        "Start,Åse,Bo\n3,,\n,,4\n,3,\n,,6\n,1,",
        "["
        + ",".join(
            f'{{"name":"{n}","value":{v}}}'
            for n, v in zip(["Åse", "Bo"] * 3, "34361", strict=False)
        )
        + "]",
    ],
)
def test_layouts_that_show_the_order(text):
    assert (read(text), formats.read(text).players) == ("3 4 3 6 1", ["Bo", "Åse"])
    assert read(text, by_player=True) == "3 4 3 6 1"


@pytest.mark.parametrize(
    "text",
    [
        "Start: 3\nBo: 4 6\nÅse: 3 1",
        "3\nBo's rolls: 4, 6 = 2\nÅse's rolls: 3, 1 (2 points)",
        "Åse 3 3 1\nBo 4 6",
        "Start: 3\nBo (5): 4 6\nÅse (6): 3 1",
        "Start: 3\nBo\n4\n6\nÅse\n3\n1",
        "Start,3\nPlayer,Roll 1,Roll 2,Total\nBo,4,6,1\nÅse,3,1,2",
        "Bo Åse\n3\n4 3\n6 1",
        "Bo vs Åse\nStart: 3\n1. 4 3\n2. 6 1",
        "Round,Bo,Åse\nStart,,3\n1,4,3\n2,6,1\nSum,1,2",
        "Åse,Bo\n3,4\n3,6\n1,",
        "Start,Bo,Åse\n3,4,3\n,6,1",
        "Start: 3\nRound 1: Bo 4, Åse 3\nRound 2: Bo 6, Åse 1",
        "Player,Roll\nBo,4\nBo,6\nStart,3\nÅse,3\nÅse,1",
        "Player,Roll\nÅse,3\n,3\n,1\nBo,4\n,6",
        "Start 3\nBo got [4, 6]\nÅse got [3, 1]",
        '{"Åse": [3, 3, 1], "Bo": [4, 6]}',
    ],
)
def test_layouts_that_ask_and_are_then_dealt_out(text):
    with pytest.raises(UnreadableRolls, match="`by_player`"):
        formats.read(text)
    assert read(text, by_player=True) == "3 4 3 6 1"
    assert formats.read(text, by_player=True).players == ["Bo", "Åse"]


@pytest.mark.parametrize(
    ("text", "column"),
    [("Player,Roll\nÅse,3\nÅse,3\nBo,4\nBo,6", "Roll"), ("Åse: 3 3 1\nBo: 4 6 2", "2")],
)
def test_a_named_column_does_not_join_the_players_rolls(text, column):
    assert outcome(text, column)[1] == "grouped"


def test_rows_are_grouped_also_with_a_stray_name():
    text = "Player,Roll\nDad,3\nBo,4\nBo,6\nBo,2\nÅse,3\nÅse,1\nÅse,5"
    assert (outcome(text), read(text, by_player=True)) == ((2, "grouped"), "3 4 3 6 1 2 5")
    misspelt = text.replace("Dad", "Bo").replace("Åse,5", "Åse,5\nÅsa,2\nÅse,2")
    assert outcome(misspelt) == (2, "grouped")


@pytest.mark.parametrize(
    "text",
    [
        "Round,Roll,Parity\n1,3,Odd\n1,4,Even\n2,6,Even\n2,5,Odd",
        "Round,Player,Roll\n1,Al,3\n1,Bo,4\n2,Al,6\n2,,5",
        "Player,Roll\nAl,3\nBo,4\nStart,6\nAl,5",
        "INFO rolled 3\nINFO rolled 4\nWARN rolled 6\nWARN rolled 5",
        "Mon 3\nMon 4\nTue 6\nTue 5",
    ],
)
def test_other_labels_move_no_row(text):
    assert read(text) == "3 4 6 5"


def test_a_player_whose_name_is_a_titles_word_loses_no_rolls():
    text = "Start 3\nHi: 4\nHi: 6\nHi: 2\nDag: 3\nDag: 1\nDag: 5"
    assert (outcome(text), read(text, by_player=True)) == ((2, "grouped"), "3 4 3 6 1 2 5")


def test_a_sheets_last_row_that_lacks_its_roll_is_no_row_of_totals():
    assert outcome(SHEET_CSV + ",,1") == outcome(SHEET_CSV + ",2,2") == (7, "no_roll")


def test_a_line_for_each_player_may_be_dictated():
    text = "Start: three\nBo: four six two\nÅse: three one five"
    assert read(text, by_player=True) == "3 4 3 6 1 2 5"


def test_a_bad_first_roll_is_not_taken_for_the_headings():
    assert outcome("Åse,Bo\n,n/a\n4,\n,3\n6,\n,1") == (2, "not_a_face")


def test_labels_under_an_unknown_heading_ask_until_the_column_is_named():
    text = "Surface,Roll\nFelt,3\nFelt,4\nWood,3\nWood,6"
    assert (outcome(text), read(text, "Roll")) == ((2, "grouped"), "3 4 3 6")
    assert read(text.lower()) == read(text.replace("Surface", "Day")) == "3 4 3 6"


@pytest.mark.parametrize(
    ("text", "players"),
    [
        (lines("{p}: {v}").replace("Bo", "NR").replace("Åse", "Set"), ["NR", "Set"]),
        (lines("19:0{n} INFO player={p} die={v}").replace("Åse", "D'Arcy"), ["Bo", "D'Arcy"]),
        (lines("Emma {p}: {v}"), ["Emma Bo", "Emma Åse"]),
        (lines("Player {s}: {v}"), ["Player 2", "Player 1"]),
        (lines("{p}: {v}").replace("Åse", "👩\u200d🔬"), ["Bo", "👩\u200d🔬"]),
        ("Player,Roll\nBo,3\nBo,5", ["Bo"]),
        ("Player,Roll\nRed,3\nBlue,5\nRed,1", ["Blue", "Red"]),
        ("Player,Roll\nAl,3\nBo,4\nCy,5", ["Bo", "Cy", "Al"]),
        ("Start 3\nBo h3\nBo 5\nÅse l2\nBo h 2\nBo 4\nÅse 1 (lower)", ["Bo", "Åse"]),
        ("Bo: 3\nBo: 5\nBo: 2", None),
        (lines("{p}: {v}").replace("Bo", "Red").replace("Åse", "Blue"), None),
        ("Player,Roll\n" + "".join(f"{name},3\n" for name in "ABCDEABCDE"), None),
        ("Start 3\nBo 3\nBo 5\nÅse 2\nBo 1\nÅse 4\nBo 6\nÅse 1", None),
        ("Roll,Hit\n3,no\n4,yes\n6,no\n1,yes\n2,no", None),
        ("Die,Al,Bo,Cy\n3,,,\n4,3,,\n5,,4,\n1,,,5\n6,3,,\n2,,4,\n3,,,3\n1,3,,", None),
        ("Roll,Running\n3,\n4,1\n3,2", None),
        ("Value,Millis,Seq\n3,0,0\n4,2,3\n3,4,6\n1,5,7", None),
    ],
)
def test_which_labels_are_the_players(text, players):
    assert formats.read(text).players == players


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("Start 3\nBo: 4 6 2 2\nÅse: 3 1", 2, "uneven_rolls"),
        ("Start 3\nBo: 4 6\nÅse: 3 1 2", 3, "uneven_rolls"),
        ("Start 3\nBo: 4 6 2 - 1\nÅse: 3 1 2 - 2", 2, "other_pattern"),
        ("Bo,Åse\n3,\n4,3\n6,\n2,2", 4, "no_roll"),
        ("Name,Roll 1,Roll 2,Wins\nBo,4,6,1\nÅse,3,1,2", 2, "more_than_rounds"),
        ("Bo,Åse\n4,3\n6,7", 3, "not_a_face"),
        ("Bo,Åse,Cy\n4,3,2\n6,1,7\n2,2,9", 3, "not_a_face"),
        ("Bo,Åse,Cy\n1,3,2\n2,1,6\n3,2,5", 1, "counter_or_rolls"),
        ("Start 3\nBo: 4 2 1\nÅse: 5 1\n-----\n3", 5, "below_a_break"),
        ("Start 3\nBo: 4 2\nMax: 5", 2, "unknown_word"),
        ("Player,Round,Roll\nBo,1,4\nBo,3,6\nÅse,1,3\nÅse,2,1", 3, "missing_round"),
        ("A,B,C,D,E\n3,4,3,6,1\n2,2,5,6,1", 1, "not_by_player"),
        ("3 4 3 6 1 2\n2 2 5 6 1", 1, "not_by_player"),
    ],
)
def test_rolls_that_cannot_be_dealt_out_are_refused(text, line, cause):
    assert outcome(text, by_player=True) == (line, cause)


def test_columns_with_no_names_are_dealt_out_and_name_nobody():
    reading = formats.read("3,4\n3,6\n1,", by_player=True)
    assert ([roll.value for roll in reading.rolls], reading.players) == ([3, 4, 3, 6, 1], None)
    assert started(reading, ["Åse", "Bo"]) == "Bo 4, Åse 3, Bo 6, Åse 1"


def test_the_opening_roll_may_be_missing_if_all_have_equally_many():
    def may_lack(text):
        return may_lack_opening(formats.read(text, by_player=True).turns)

    assert may_lack(lines("{p}: {v}")) and may_lack("Åse: 3 5\nBo: 4 6")
    assert may_lack("Roll,Åse,Bo\n4,1,\n3,,1\n6,1,\n1,,2")
    assert not may_lack(lines("{p}: {v}") + "Åse: 1") and not may_lack(SHEET_CSV)
    assert not may_lack("Start 2\n" + lines("{p}: {v}") + "Åse: 1")


def started(reading, names, first_seat=None):
    """The turns of the game that is started for these names."""
    seating = seat_players(reading, names, first_seat)
    players = [names[index] for index in seating.order]
    rolls = [roll.value for roll in seating.rolls]
    rules = {"first_seat": seating.first_seat}
    position = position_from_play(
        Play(variant="runs", players=players, house_rules=rules, rolls=rolls)
    )
    require_own_turns(seating, named_rolls(seating), position.setup)
    turns = zip(position.steps[1:], rolls[1:], strict=True)
    return ", ".join(f"{players[step.seat]} {value}" for step, value in turns)


THREE = "Start 6\nAl 1\nBo 2\nCy 3\nAl 4\nBo 5"


@pytest.mark.parametrize("names", ["Al Bo Cy", "Bo Cy Al", "Cy Bo Al", "al Cy Bo"])
def test_the_same_people_in_any_order_keep_their_own_rolls(names):
    assert started(formats.read(THREE), names.split()).title() == "Al 1, Bo 2, Cy 3, Al 4, Bo 5"


def test_new_names_take_the_places_that_are_left():
    reading = formats.read(THREE)
    assert started(reading, ["Cy", "Alice", "Bo"]) == "Alice 1, Bo 2, Cy 3, Alice 4, Bo 5"
    assert started(reading, ["X", "Y"], 1) == "Y 1, X 2, Y 3, X 4, Y 5"


def test_another_order_deals_the_rolls_again():
    reading = formats.read("Start 3\nÅse: 4 6\nBo: 5 1", by_player=True)
    assert started(reading, ["Åse", "Bo"]) == "Åse 4, Bo 5, Åse 6, Bo 1"
    assert started(reading, ["X"]) == "X 4, X 5, X 6, X 1"
    for names, first_seat in ((["Bo", "Åse"], None), (["Åse", "Bo"], 1)):
        assert started(reading, names, first_seat) == "Bo 5, Åse 4, Bo 1, Åse 6"


def test_a_sheet_with_no_points_takes_the_given_order():
    reading = formats.read("Roll,Åse,Bo\n3,0,0\n1,0,0\n5,0,0")
    assert started(reading, ["Bo", "Åse"]) == "Bo 1, Åse 5"


@pytest.mark.parametrize(
    ("text", "column", "names", "first_seat", "line", "cause"),
    [
        (THREE, None, "Al Bo Cy", 1, 2, "out_of_turn"),
        (THREE, None, "Al Bo", None, 4, "out_of_turn"),
        (THREE + "\nCy 1\nAl 2\nCy 6", None, "Al Bo Cy", None, 9, "out_of_turn"),
        (SHEET_CSV + "2,3,", None, "Åse Bo", None, 7, "out_of_turn"),
        ("Åse,Bo\n3,4\n5,6\n1,2", "Åse", "Åse Bo", None, 4, "out_of_turn"),
        (
            "Player,Round,Roll\n,0,3\nAl,1,4\nAl,2,6\nBo,1,3\nBo,2,1",
            None,
            "Al",
            None,
            2,
            "player_count",
        ),
    ],
)
def test_a_roll_that_would_go_to_another_player_is_refused(
    text, column, names, first_seat, line, cause
):
    with pytest.raises(UnreadableRolls) as raised:
        started(formats.read(text, column), names.split(), first_seat)
    assert (raised.value.line, raised.value.cause) == (line, cause)


def test_whoever_kept_the_log_need_not_be_the_only_player():
    assert started(formats.read("Player,Roll\nBo,3\nBo,5\nBo,1"), ["Al", "Bo"]) == "Al 5, Bo 1"
