import csv
import io
import json
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from onedie.errors import InvalidRequest, UnreadableRolls
from onedie.formats import read, sheet_csv
from onedie.rules import Play, position_from_play, score
from onedie.rules.validation_errors import validate
from onedie.wording import explainer
from tests.support.api import TWO, higher, ok
from tests.support.plays import GUESSES, plays
from tests.support.reading import outcome, workbook
from tests.support.servers import onedie

AWKWARD = [
    *("Value", "a;Value;b", 'x",Roll', "#", "# 1", "4", "h6", "sep=;", "=1+1", "Verdi,Kast,Nr"),
    *("a，b", "＂x", "x;=1", "x;'=1", "'007", "007", "Game: runs", "Total: x", "👩‍👧", "a\xa0b"),
]
NAME = st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["C"]), min_size=1)


def saved_again(content, language, separator, encoding):
    """As a spreadsheet does it: the same cells, with its own separator, quotes and encoding."""
    old = {"en": ",", "nb": ";"}[language]
    rows, out = csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=old), io.StringIO()
    csv.writer(out, delimiter=separator, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(rows)
    return out.getvalue().encode(encoding)


@settings(max_examples=400)
@given(
    plays(),
    st.lists(NAME, min_size=4, max_size=4, unique=True),
    st.sampled_from(["en", "nb"]),
    st.none() | GUESSES,
    st.tuples(st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-16"])),
)
def test_export_and_read_are_inverses(play, names, language, guess, resaving):
    try:
        play["players"] = names[: len(play["players"])]
        position = position_from_play(validate(Play, play))
    except InvalidRequest:
        assume(False)
    if position.next and position.next.needs_guess:
        position = replace(position, announced=guess)
    sheet = sheet_csv(position.sheet(explainer(language)), language)
    as_json = json.dumps(position.as_play(), ensure_ascii=False).encode()
    for content in (sheet, saved_again(sheet, language, *resaving), as_json):
        reading = read(content)
        assert reading.position == position
        assert [{"value": r.value, "guess": r.guess} for r in reading.rolls] == play["rolls"]


FOOTERS = st.tuples(
    st.sampled_from(["Sum", "Average", "Total:", "Max", "Snitt", ""]),
    st.integers(0, 2),
    st.sampled_from(["3", "3.5", "27"]),
)


@settings(max_examples=400)
@given(plays(), st.sampled_from(["en", "nb"]), st.lists(FOOTERS, max_size=2), st.data())
def test_a_sorted_filtered_or_summed_sheet_is_never_another_game(play, language, footers, data):
    position, separator = position_from_play(validate(Play, play)), {"en": ",", "nb": ";"}[language]
    assume(position.throws)
    text = sheet_csv(position.sheet(explainer(language)), language).decode("utf-8-sig")
    headings, *rows = csv.reader(io.StringIO(text), delimiter=separator)
    by, key = data.draw(st.integers(0, len(headings) - 1)), data.draw(st.integers(0, 4))
    hidden = data.draw(st.none() | st.sampled_from([row[key] for row in rows]))
    kept = [row for row in rows if row[key] != hidden]
    table = [headings, *kept]
    for label, place, figure in footers:
        table.append([label if i == place else figure if i == 3 else "" for i in range(5)])
    # A spreadsheet may take the headings for a row, and sorts the footers with the rest.
    start = data.draw(st.integers(0, 1))
    table[start:] = sorted(
        table[start:], key=lambda row: row[by : by + 1], reverse=data.draw(st.booleans())
    )
    csv.writer(out := io.StringIO(), delimiter=separator).writerows(table)

    missing = next((n for n, row in enumerate(kept, 1) if row[0] != str(n)), None)
    if any(not label and figure == "3" for label, _, figure in footers):
        expected = "unnumbered_row", ""
    else:
        expected = missing and ("missing_row", str(missing))
    try:
        game = read(out.getvalue().encode()).position
    except UnreadableRolls as error:
        assert (error.cause, error.text) == expected
    else:
        assert not expected
        assert (game.setup, game.throws) == (position.setup, position.throws[: len(kept)])


def test_an_edited_value_is_taken_but_not_a_row_given_twice_or_to_another_player():
    sheet = sheet_csv(score(Play(variant="match", players=TWO, rolls=[1, 1, 2])), "en").decode()
    assert read(sheet.replace("3,Bo,,2", "3,Bo,,1")).position.players[1].score == 1
    assert (
        read(sheet.replace("1 opens the column.", '"A note\n3,5"')).position == read(sheet).position
    )
    assert read(sheet, "value").position == read(sheet).position
    assert outcome(sheet.replace("3,Bo", "2,Bo")) == (4, "repeated_row")
    assert outcome(sheet.replace("3,Bo", "3,Åse")) == (4, "seat_order")


def test_a_sheet_whose_players_columns_were_moved_is_refused():
    sheet = sheet_csv(score(Play(variant="match", players=TWO, rolls=[1, 1, 2])), "en")
    moved = sheet.replace("Total: Åse,Total: Bo".encode(), "Total: Bo,Total: Åse".encode())
    with pytest.raises(UnreadableRolls, match=r"Line 3: .* original order"):
        read(moved)


def test_a_sheet_of_the_first_release_gives_names_and_starter_but_no_game(sqlite_api):
    content = "No,Player,Guess,Value,Points,Total: Åse,Total: 007,Explanation\n"
    content += "1,,,3,0,,,x\n2,'007,,4,1,,1,x"
    rules = {"first_seat": 1, "rolls_per_player": 10}
    assert read(content.encode()).settings == {"players": ["Åse", "007"], "house_rules": rules}
    assert ok(sqlite_api.post("/v1/rolls/parse", content=content))["play"] is None


@pytest.mark.parametrize("export", ["/export.csv", "/export.json"])
def test_a_download_is_the_same_game_in_the_api_and_the_terminal(sqlite_api, export):
    rules = {"first_seat": 1, "rolls_per_player": 2, "target_scoring": "own_roll"}
    game = sqlite_api.game(
        "target_sum", players=TWO, targets=[8, 7], house_rules=rules, rolls=[3, 4, 3, 4, 1]
    )
    content = game.call("GET", export).content
    parsed = ok(sqlite_api.post("/v1/rolls/parse", content=content))
    assert parsed["play"] == game.get("/export.json")
    assert json.loads(onedie("score", "--json", "-f", "-", given=content).stdout) == game.get(
        "/score"
    )
    other = json.loads(onedie("score", "sevens", "--json", given=content).stdout)
    assert [(p["name"], p["score"]) for p in other["players"]] == [("Åse", 1), ("Bo", 2)]


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-1", "@SUM(A1)", "1/2", "007", "1e5", "TRUE", "May 5", "5 pm", "€5"]
)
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
        "\ufeffNo,Player,Guess,Value,Points,Total: Åse,Total: Bo,Explanation"
        ",Game: match,First player: 1,Rolls each: 10",
        "1,,,4,0,,,4 opens the column.,,,",
        "2,Åse,,4,1,1,,4 matches the 4 before it: 1 point.,,,",
        "",
    ]


def test_the_json_export_is_taken_back(api):
    game = api.game("long_shot", players=TWO, rolls=[4, higher(4), 6], standing_guess="lower")
    exported = game.get("/export.json")
    assert "dice" not in exported and "source" not in exported["rolls"][0]
    assert api.game(**exported).get("/score") == game.get("/score") == ok(api.score(**exported))


@pytest.mark.parametrize(("language", "other"), [("en", ";"), ("nb", ",")])
def test_a_sheet_that_was_opened_with_the_other_regions_separator(language, other):
    position = position_from_play(
        Play(variant="higher_lower", players=TWO, rolls=[3, higher(5), higher(2)])
    )
    text = sheet_csv(position.sheet(explainer(language)), language).decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(text), delimiter=other))
    rows = [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]
    for separator in {other, ","}:
        csv.writer(out := io.StringIO(), delimiter=separator).writerows(rows)
        assert read(out.getvalue().encode()).position == position
    assert read(workbook(A=rows)).position == position
