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
    "footer", ["Sum,3", ",\nTotal:,27", "Snitt,3", "Max,6\nMin,1\nAverage roll,3", "Max,6"]
)
def test_a_footer_is_no_roll(table, footer):
    assert read(table + footer) == EIGHT


@pytest.mark.parametrize(
    "text",
    [
        *(table + "Promedio,3" for table in TABLES),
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
    assert read("No,Value\n3,2\n1,3\n2,5") == read("Roll;Die\n2;5\n1;3\n3;2") == "3 5 2"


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
