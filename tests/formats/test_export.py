import csv
import io

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from onedie.errors import InvalidRequest
from onedie.formats import read_rolls, sheet_csv
from onedie.rules import Play, score
from onedie.rules.validation_errors import validate
from onedie.wording import explainer
from tests.support.api import TWO, higher, ok
from tests.support.plays import plays

AWKWARD = ["Value", "a;Value;b", 'x",Roll', "#", "# 1", "4", "h6", "sep=;", "=1+1", "Verdi,Kast,Nr"]
NAME = st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["C"]), min_size=1)


@settings(max_examples=400)
@given(plays(), st.lists(NAME, min_size=4, max_size=4, unique=True), st.sampled_from(["en", "nb"]))
def test_export_and_read_are_inverses(play, names, language):
    try:
        play["players"] = names[: len(play["players"])]
        sheet = score(validate(Play, play), explainer(language))
    except InvalidRequest:
        assume(False)
    rolls = read_rolls(sheet_csv(sheet, language))
    assert [{"value": roll.value, "guess": roll.guess} for roll in rolls] == play["rolls"]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "1/2", "007", "1e5", "TRUE"])
def test_a_name_stays_text(name):
    content = sheet_csv(score(Play(variant="runs", players=[name], rolls=[1])), "en")
    assert list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))[1][1] == f"'{name}"


def test_no_cell_is_a_formula_under_the_other_separator_either():
    content = sheet_csv(score(Play(variant="runs", players=["x;=1+1"], rolls=[1])), "en")
    rows = csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=";")
    assert not any(cell.startswith("=") for row in rows for cell in row)


def test_the_csv_route(sqlite_api):
    game = sqlite_api.game("match", players=TWO, rolls=[4, 4])
    response = game.call("GET", "/export.csv")
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    assert response.headers["content-disposition"].startswith("attachment")
    assert response.content.decode().split("\r\n") == [
        "\ufeffNo,Player,Guess,Value,Points,Total: Åse,Total: Bo,Explanation",
        "1,,,4,0,,,4 opens the column.",
        "2,Åse,,4,1,1,,4 matches the 4 before it: 1 point.",
        "",
    ]


def test_the_json_export_is_taken_back(api):
    game = api.game("long_shot", players=TWO, rolls=[4, higher(4), 6], standing_guess="lower")
    exported = game.get("/export.json")
    assert "dice" not in exported and "source" not in exported["rolls"][0]
    assert api.game(**exported).get("/score") == game.get("/score") == ok(api.score(**exported))
