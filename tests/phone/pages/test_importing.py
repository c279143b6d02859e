import html
import re
from datetime import UTC, datetime

import pytest

from tests.support.api import TWO
from tests.support.pages import game_at, hidden_fields, start
from tests.support.reading import workbook


def upload(phone, content, **form):
    return phone.post("/import", files={"file": ("rolls.csv", content)}, data=form)


def sent_again(phone, page, **fields):
    """As the browser sends the form, with the text that is in its box."""
    text = re.search(r"<textarea[^>]*>\n(.*)</textarea>", page.text, re.DOTALL)[1]
    return phone.post("/import", data=hidden_fields(page) | {"text": html.unescape(text)} | fields)


def test_uploads(phone):
    assert hidden_fields(upload(phone, "Nr;Kast\n1;3\n2;5".encode("utf-16")))["rolls"] == "3 5"
    assert hidden_fields(upload(phone, workbook(A=[[3], [5]])))["rolls"] == "3 5"
    assert "not an .xlsx workbook" in upload(phone, b"PK\x03\x04").text
    assert "not both" in upload(phone, b"1", text="2").text
    assert "1,000 rolls" in upload(phone, b"1" * 1001).text
    broken = phone.post("/import", content=b"x", headers={"Content-Type": "multipart/form-data"})
    assert broken.status_code == 422


def test_a_large_file_is_told_the_limit_beside_the_form(phone):
    for size in (300_000, 600_000):
        page = upload(phone, b"1" * size)
        assert page.status_code == 413 and "256 KiB" in page.text
        assert 'type="file"' in page.text and "workbook" not in page.text


def test_an_export_fills_the_form_once_and_joins_a_group_only_when_chosen(phone):
    group = phone.group()
    phone.get(f"/group/{group.id}/start")
    game = game_at(phone, start(phone, group=group.id, player0="Al"))
    page = upload(phone, phone.finished_game().call("GET", "/export.csv").content)
    assert '<option value="" selected>' in page.text and f'value="{TWO[1]}"' in page.text

    form = {"variant": "runs", "player0": "Cy", "dice": "either", "rolls_per_player": 10}
    edited = re.search(r"<textarea[^>]*>\n(.*)</textarea>", page.text, re.DOTALL)[1] + "\r\n"
    page = sent_again(phone, page, **form, text=edited)
    assert 'value="Cy"' in page.text
    assert game_at(phone, sent_again(phone, page, **form, start="")).names() == ["Cy"]
    assert group.ids() == [game.id]
    assert f'value="{group.id}" selected' in phone.get("/new/runs").text
    chosen = game_at(phone, sent_again(phone, page, **form, group=group.id, start=""))
    assert group.ids() == [chosen.id, game.id]


def test_the_day_of_play(phone):
    page, form = upload(phone, b"3 5"), {"variant": "runs", "dice": "either", "start": ""}

    def played_at(day):
        return game_at(phone, sent_again(phone, page, **form, played_on=day)).get()["played_at"]

    assert played_at("2020-06-05").startswith("2020-06-05T12:00")
    for day in ("", "2999-01-01"):
        assert abs(datetime.now(UTC) - datetime.fromisoformat(played_at(day))).days == 0
    for day in ("5/6", "0026-06-05"):
        assert "Give the day as a date" in sent_again(phone, page, **form, played_on=day).text


def test_the_columns_are_offered_after_a_reading_and_after_any_error(phone):
    page = upload(phone, b"Value,Spare\n3,1\n5,6")
    assert (hidden_fields(page)["rolls"], page.text.count('name="column"')) == ("3 5", 2)
    assert "Spare" in page.text
    page = sent_again(phone, page, column=2)
    assert hidden_fields(page)["rolls"] == hidden_fields(sent_again(phone, page))["rolls"] == "1 6"
    assert hidden_fields(sent_again(phone, page, text="4 2"))["rolls"] == "4 2"
    assert upload(phone, b"Value,Spare\n7,1\n5,6").text.count('name="column"') == 2

    pupils = ",".join(f"Pupil {chr(65 + n)}" for n in range(30))
    whole_class = upload(phone, f"{pupils}\n{','.join('3' * 30)}".encode()).text
    assert whole_class.count('name="column"') == 30 and "One for each" not in whole_class


def names_in(page):
    return re.findall(r'name="player[0-3]" value="([^"]+)"', page.text)


def text_of(page):
    return " ".join(re.sub("<[^>]+>", "", page.text).split())


def started(phone, page, *names, **fields):
    """Who threw what in the game that the page starts, or else the page that is shown again."""
    form = {"variant": "sevens", "dice": "either", "first_seat": 0, "start": ""}
    form |= {f"player{row}": name for row, name in enumerate(names or names_in(page))}
    reply = sent_again(phone, page, **form | fields)
    if reply.status_code != 303:
        return reply
    game = game_at(phone, reply)
    return ", ".join(f"{game.names()[r['seat']]} {r['value']}" for r in game.get()["rolls"][1:])


BO_STARTS = "Player,Roll\nÅse,3\nBo,4\nÅse,5\nBo,2\nÅse,1\n".encode()
LINE_EACH = "Start: 3\nÅse: 4 2\nBo: 5 1".encode()


def test_the_files_names_replace_the_last_tables_and_keep_their_rolls(phone):
    start(phone, player0="Cy", player1="Di", player2="Ed")
    page = upload(phone, BO_STARTS)
    assert names_in(page) == ["Bo", "Åse"] and "Opening Bo Åse Bo Åse" in text_of(page)
    assert "Draw lots" not in page.text
    for names in (("Bo", "Åse"), ("Åse", "Bo"), ("", "åse", "", "BO")):
        assert started(phone, page, *names).title() == "Bo 4, Åse 5, Bo 2, Åse 1"
    assert started(phone, page, "Åsa", "Bo") == "Bo 4, Åsa 5, Bo 2, Åsa 1"


def test_the_last_tables_names_are_not_offered_as_the_files(phone):
    start(phone, player0="Cy", player1="Di")
    page = upload(phone, b"3 5 2")
    assert names_in(page) == ["Cy", "Di"] and "does not say who threw" in page.text
    assert names_in(upload(phone, BO_STARTS + "Åse,6".encode())) == ["Bo", "Åse"]
    assert names_in(sent_again(phone, upload(phone, b"3,5\n2,6"), column=1)) == []


def test_targets_move_with_players_who_are_seated_again(phone):
    page = upload(phone, b"Start 6\nAl 1\nBo 2\nCy 3\nAl 4")
    form = {"variant": "target_sum", "dice": "either", "start": "", "first_seat": 0}
    form |= {"player0": "Cy", "player1": "Bo", "player2": "Al"}
    reply = sent_again(phone, page, **form, target0=5, target1=6, target2=7)
    players = game_at(phone, reply).get()["players"]
    assert [(each["name"], each["target"]) for each in players] == [("Cy", 5), ("Al", 7), ("Bo", 6)]


def test_targets_follow_their_players_when_an_edit_changes_who_started(phone):
    form = {"variant": "target_sum", "player0": "Bo", "player1": "Åse", "target0": 10, "target1": 4}
    page = sent_again(phone, upload(phone, BO_STARTS), **form, text="Start 3\nÅse 4\nBo 5\nÅse 2")
    assert names_in(page) == ["Åse", "Bo"]
    assert re.findall("<option selected>([0-9]+)", page.text)[:2] == ["4", "10"]


def test_one_for_each_player_outlasts_adding_the_opening_roll(phone):
    lines = "Åse: 4 2\nBo: 5 1"
    page = sent_again(phone, upload(phone, lines.encode()), by_player="")
    assert "may be missing" in page.text and "We assume" not in page.text
    assert hidden_fields(sent_again(phone, page, text=f"Start: 3\n{lines}"))["rolls"] == "3 4 5 2 1"


def test_an_export_with_no_rolls_or_with_one_name_twice(phone):
    game = phone.game(players=["Åse", "Bo"])
    assert started(phone, upload(phone, game.call("GET", "/export.json").content)) == ""
    twice = upload(phone, b"No,Player,Guess,Value,Total: Al,Total: Al\n1,,,3,,\n2,Al,,4,1,")
    assert started(phone, twice, "Bo", "Al") == "Bo 4"


def test_an_exports_players_keep_their_rolls_in_another_order(phone):
    game = phone.game(players=["Åse", "Bo"], rolls=[3, 4, 5], house_rules={"first_seat": 1})
    page = upload(phone, game.call("GET", "/export.csv").content)
    assert started(phone, page, "Bo", "Åse", first_seat=1) == "Bo 4, Åse 5"


@pytest.mark.parametrize(
    ("content", "fields", "line"),
    [(BO_STARTS + "Åse,6".encode(), {}, 7), (BO_STARTS, {"first_seat": 1}, 3)],
)
def test_a_roll_out_of_turn_is_refused_with_its_line(phone, content, fields, line):
    again = started(phone, upload(phone, content), **fields)
    assert f"Line {line}: this roll is by" in again.text and f'"line":{line}' in again.text


@pytest.mark.parametrize(
    "content",
    [
        LINE_EACH,
        "Åse,Bo\n3,\n4,5\n2,1".encode(),
        "Player,Roll\nStart,3\nÅse,4\nÅse,2\nBo,5\nBo,1".encode(),
    ],
)
def test_one_for_each_player_is_the_first_choice_and_another_order_deals_again(phone, content):
    page = upload(phone, content)
    assert re.search('name="(by_player|column)"', page.text)[1] == "by_player"
    page = sent_again(phone, page, by_player="")
    assert "assume that Åse did" in text_of(page)
    assert started(phone, page) == "Åse 4, Bo 5, Åse 2, Bo 1"
    assert started(phone, page, "Bo", "Åse") == "Bo 5, Åse 4, Bo 1, Åse 2"
    assert started(phone, page, first_seat=1) == "Bo 5, Åse 4, Bo 1, Åse 2"
    assert "the rolls of 2 players" in started(phone, page, "Åse", "Bo", "Cy").text
    again = started(phone, page, first_seat=1, variant="")
    assert "assume that Bo did" in text_of(again) and "Opening Bo Åse" in text_of(again)


def test_one_players_column_is_not_dealt_to_everyone(phone):
    page = sent_again(phone, upload(phone, "Åse,Bo\n4,5\n2,1\n6,6".encode()), column=1)
    assert names_in(page) == ["Åse"] and "Only one column" in page.text
    assert "another player&#39;s turn" in started(phone, page, "Åse", "Bo").text
    assert names_in(sent_again(phone, page, by_player="")) == ["Bo", "Åse"]


def test_grouped_rows_keep_the_column_that_was_picked_first(phone):
    page = upload(phone, b"Player,Red,Blue\nStart,1,3\nAl,1,4\nAl,6,2\nBo,3,5\nBo,2,1")
    assert 'name="by_player"' not in page.text
    page = sent_again(phone, page, column=3)
    assert 'name="by_player" value="3"' in page.text
    assert started(phone, sent_again(phone, page, by_player=3)) == "Al 4, Bo 5, Al 2, Bo 1"


def test_the_page_asks_if_the_opening_roll_may_be_missing(phone):
    page = upload(phone, BO_STARTS + b"Bo,6")
    assert "opening roll may be missing" in page.text
    assert "tick the box" in started(phone, page).text
    assert started(phone, page, has_opening="yes") == "Bo 4, Åse 5, Bo 2, Åse 1, Bo 6"
    assert "may be missing" not in upload(phone, BO_STARTS).text
