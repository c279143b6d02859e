import json

import pytest

from onedie import local
from onedie_sdk import Client
from tests.support.api import ok, refused
from tests.support.reading import lines, outcome, read
from tests.support.servers import onedie

EIGHT = "3 5 2 6 4 4 1 2"
TABLES = [
    "No,Value\n" + lines("{n},{v}"),
    "Player,Roll\n" + lines("{p},{v}"),
    ",Value\n" + lines(",{v}"),
]
TWO_DICE = "Throw 1,Throw 2,Total\n3,5,8\n2,2,4\n"


@pytest.mark.parametrize("table", [*TABLES, "x,y\n" + lines("{n},{v}"), lines("{v}")])
@pytest.mark.parametrize(
    "footer", ["Sum,27", ",\nTotal:,27", "Snitt,3", "Max,6\nMin,1\nAverage roll,3", "Max,6"]
)
def test_a_footer_is_no_roll(table, footer):
    assert read(table + footer) == EIGHT


@pytest.mark.parametrize(
    "text",
    [
        *(table + label for table in TABLES for label in ("Promedio,3", "Sum,3", "Max,2")),
        *(table + ",3" for table in TABLES[:2]),
        TABLES[1] + "Sum,3\nBo,4",
        "Value,Note\n" + lines("{v},") + "3,Average",
    ],
)
def test_a_row_that_may_be_a_footer_is_refused(text):
    assert outcome(text) == (10, "footer_or_row")


def test_a_footers_label_may_stand_in_a_counter_on_the_right():
    assert read("Value,No\n" + lines("{v},{n}") + "3,Average") == EIGHT


def test_a_player_called_max_and_notes_and_figures_beside_the_table_lose_no_roll():
    assert read("Player,Value\nBo,3\nAl,5\nMax,2") == "3 5 2"
    assert read("Player,Value\n" + lines("{p},{v}").replace("Bo", "Max")) == EIGHT
    assert read("Note,Value\n,3\n,5\nsum is 7,2") == read("Note,Value\n,3\n,5\nnice,2") == "3 5 2"
    assert read("Value,,,\n3,,Sum,10\n5,,Count,3\n2,,Mean,3.3") == "3 5 2"


def test_a_table_that_was_sorted_goes_back_in_the_order_of_its_numbers():
    assert read("No,Value\n3,2\n1,3\n2,5") == "3 5 2"
    assert read("Roll;Die\n" + "".join(reversed(lines("{n};{v}").splitlines(True)))) == EIGHT
    # So few numbers may be rolls.
    assert outcome("Roll;Die\n2;5\n1;3\n3;2") == (1, "two_roll_columns")


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Round,Åse,Bo\n1,6,3\n2,6,5\n3,1,2", ["bo", "3", " BO "]),
        ("Dice;;\nPlayers;2;\nÅse;Bo;\n6;3;\n6;5;\n1;2;", ["Bo"]),
        ("Value,Other (red)\n1,3\n1,5\n4,2", ["other (RED)", "other", "2"]),
        ("Die 1,Die 2\n6,3\n6,5\n1,2", ["die 2", "2"]),
        ("Åse vs Bo\n6 3\n6 5\n1 2", ["2"]),
        ("1,3\n2,5\n3,2", ["2"]),
        ("3\n5 1\n2 1", ["1"]),
        ("Value\n3\n5\n2", ["value", "1"]),
        ("Red 6, blue 3\nRed 6, blue 5\nRed 1, blue 2", ["Blue", "4"]),
        ('{"a": [1, 1], "b": [3, 5, 2]}', ["B", "2"]),
    ],
)
def test_a_named_column_is_read_whatever_the_others_hold(text, columns):
    assert {read(text, column) for column in columns} == {"3 5 2"}


def test_a_named_column_must_be_one_and_hold_rolls():
    for column in ("0", "4", "Throw", "9" * 5000):
        assert outcome(TWO_DICE, column) == (1, "no_such_column")
    assert outcome("Die,Die\n3,5", "die") == (1, "no_such_column")
    assert outcome(TWO_DICE, "total") == (2, "not_a_face")
    assert outcome("Åse,Bo\n3,\n,6", "Åse") == (3, "no_roll")
    assert outcome("Åse,7\nBo,3", "2") == (1, "not_a_face")


def test_every_way_in_asks_for_the_column_and_takes_it(sqlite_api):
    asked = refused(sqlite_api.post("/v1/rolls/parse", content=TWO_DICE), 422, "unreadable_rolls")
    assert (
        "1 “Throw 1”, 2 “Throw 2”, 3 “Total”" in asked["detail"] and "`column`" in asked["detail"]
    )
    assert "--column" in onedie("score", "runs", given=TWO_DICE.encode()).stderr

    parsed = ok(sqlite_api.post("/v1/rolls/parse?column=2&unknown=1", content=TWO_DICE))
    scored = onedie("score", "runs", "--column", "throw 2", "--json", given=TWO_DICE.encode())
    for rolls in (parsed["rolls"], json.loads(scored.stdout)["rolls"]):
        assert [roll["value"] for roll in rolls] == [5, 2]
    with Client(str(sqlite_api.base_url)) as client:
        through_sdk = client.rolls.parse(TWO_DICE, column="Throw 2").rolls
    for rolls in (through_sdk, local.read_rolls(TWO_DICE, column=2)):
        assert [roll.value for roll in rolls] == [5, 2]


def test_the_api_the_sdk_and_python_take_by_player(sqlite_api):
    text = "Start: 3\nBo: 4 6\nÅse: 3 1"
    asked = refused(sqlite_api.post("/v1/rolls/parse", content=text), 422, "unreadable_rolls")
    assert asked["line"] == 2 and "`by_player`" in asked["detail"]
    with Client(str(sqlite_api.base_url)) as client:
        parsed = client.rolls.parse(text, by_player=True)
        sheet = client.score(variant="sevens", players=parsed.players, rolls=parsed.rolls)
        assert client.rolls.parse("3 5").players is None
    assert [(player.name, player.score) for player in sheet.players] == [("Bo", 1), ("Åse", 2)]
    assert [roll.value for roll in local.read_rolls(text, by_player=True)] == [3, 4, 3, 6, 1]
    unclear = sqlite_api.post("/v1/rolls/parse?by_player=perhaps", content=text)
    refused(unclear, 422, "invalid_request")


@pytest.mark.parametrize(
    ("text", "rolls"),
    [
        ("Jan: 2\nBo: 5\nJan: 3\nBo: 1", "2 5 3 1"),
        ("May 2\nDag 5\nMay 3\nDag 1", "2 5 3 1"),
        ("June 5\nBo 2\nAl 5\nBo 3\nAl 1", "2 5 3 1"),
        ("Round 1\nBo 2\nAl 5\nRound 2\nBo 3\nAl 1", "2 5 3 1"),
        ("Player,Roll\nAl,3\nBo,4\nSummer,5", "3 4 5"),
        ("Player,Roll,Die 1\nAl,1,6\nAl,2,2\nBo,1,5\nBo,2,3", "6 5 2 3"),
        ("Round,Table,Roll\n" + lines("{n},2,{v}"), EIGHT),
        (lines("{n},h,{v}", [3] * 7), " ".join(["h3"] * 7)),
    ],
)
def test_a_line_that_is_shaped_like_the_rows_is_a_row(text, rolls):
    assert read(text) == rolls


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("Player,Roll,Result\nAl,3,1\nBo,1,1\nAl,2,2\nBo,4,3", 1, "two_roll_columns"),
        ("Value,Die 2\n3,1\n5,1", 1, "no_heading"),
        ("Round,Red,Blue,Result\n1,3,1,3\n2,5,1,5", 1, "two_roll_columns"),
        ("Round,Summer,Bo\n1,3,1\n2,5,1", 1, "two_roll_columns"),
        ("3,1,6\n5,1,4\n2,6,3", 1, "no_heading"),
        ("No,Value\n1,3\n2,5\n4,2\n5,6", 4, "numbering"),
        ("1.Start, 2.Left, 3.Right\n1,0,0\n0,3,5\n0,6,2", 1, "no_heading"),
        ("5,1s:,2\n1,2s:,2\n1,3s:,1\n6,,\n2,,", 1, "no_heading"),
        ("Player,Value\nBo,3\nAl,5\nMax,5", 4, "footer_or_row"),
        ("Player,Value\nBo,3\nAl,7", 3, "not_a_face"),
        ("Jan 2\nBo 5\nAl 3", 1, "other_shape"),
        (lines("You rolled {v}\nScore: {s}"), 2, "other_shape"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_columns(text, line, cause):
    assert outcome(text) == (line, cause)
    with pytest.raises(local.InputError, match=r"The columns are 1 .*, 2 "):
        local.read_rolls(text)


def test_a_table_has_at_most_256_columns_with_anything_in_them():
    assert read("Value" + "," * 20_000 + "\n3\n5" + "," * 20_000) == "3 5"
    assert read("Value" + ",note" * 255 + "\n3\n5") == "3 5"
    assert outcome("Value" + ",note" * 256 + "\n3\n5") == (1, "too_many_columns")


def test_a_named_column_may_be_shorter_than_its_neighbours():
    assert read("No,Red,Blue\n1,3,1\n2,5,6\n3,2,\n4,6,", "Blue") == "1 6"


def test_the_api_and_the_terminal_tell_what_was_passed_over(sqlite_api):
    text = "Game 3\nNote,Value\nBo,3\nBo,5\nSum,8\n"
    told = [(1, "Game 3"), (2, "Columns: Note"), (5, "Sum 8")]
    parsed = ok(sqlite_api.post("/v1/rolls/parse", content=text))
    assert [(each["line"], each["text"]) for each in parsed["passed_over"]] == told
    printed = onedie("score", "runs", given=text.encode()).stderr.splitlines()
    assert printed == [f"onedie: Passed over line {line}: {text}" for line, text in told]
    many = ok(sqlite_api.post("/v1/rolls/parse", content="3 # a note\n" * 9000))
    assert (len(many["rolls"]), len(many["passed_over"])) == (9000, 100)


@pytest.mark.parametrize("table", [TABLES[1], lines("{v}")])
def test_a_file_has_at_most_twenty_footers(table):
    footers = [f"Average {letter * 2},3\n" for letter in "abcdefghijklmnopqrstu"]
    assert read(table + "".join(footers[:20])) == EIGHT
    with pytest.raises(local.InputError):
        local.read_rolls(table + "".join(footers))
