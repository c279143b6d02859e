import re
from datetime import UTC, datetime

from tests.support.api import TWO
from tests.support.pages import game_at, hidden_fields, start
from tests.support.reading import workbook


def upload(phone, content, **form):
    return phone.post("/import", files={"file": ("rolls.csv", content)}, data=form)


def sent_again(phone, page, **fields):
    """As the browser sends the form, with the text that is in its box."""
    text = re.search(r"<textarea[^>]*>\n(.*)</textarea>", page.text, re.DOTALL)[1]
    return phone.post("/import", data=hidden_fields(page) | {"text": text} | fields)


def test_uploads(phone):
    assert hidden_fields(upload(phone, "Nr;Kast\n1;3\n2;5".encode("utf-16")))["rolls"] == "3 5"
    assert hidden_fields(upload(phone, workbook(A=[[3], [5]])))["rolls"] == "3 5"
    assert "no .xlsx workbook" in upload(phone, b"PK\x03\x04").text
    assert "not both" in upload(phone, b"1", text="2").text
    assert "1,000 throws" in upload(phone, b"1" * 1001).text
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
    assert whole_class.count('name="column"') == 30 and "order they were" not in whole_class
    assert "order they were thrown" in upload(phone, b"Al,Bo\n3,1\n5,6").text
