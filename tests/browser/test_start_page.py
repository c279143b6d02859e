"""The start page, its forms and the links that lead in."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect


def test_the_start_page_has_local_times(new_phone, api):
    game = api.game()
    phone = new_phone(timezone_id="Pacific/Kiritimati").seated(game).open()
    local = datetime.fromisoformat(game.get()["updated_at"]) + timedelta(hours=14)
    expect(phone.page.locator("time")).to_contain_text(f"{local:%b} {local.day}")


@pytest.mark.parametrize("script", [True, False])
def test_enter_starts_nothing_and_the_language_wipes_nothing(new_phone, script):
    phone = new_phone(java_script_enabled=script).open("/new/runs")
    phone.page.get_by_label("Player 1").fill("Åse")
    phone.page.keyboard.press("Enter")
    phone.tap("Norsk")
    expect(phone.page.get_by_label("Spiller 1")).to_have_value("Åse")


def test_pasted_text_outlasts_the_language_and_back_and_can_be_edited(phone):
    box = phone.open().page.locator("#text")
    expect(phone.page.get_by_text("Paste or upload")).to_be_in_viewport()
    phone.unfold("Paste or upload")
    box.fill("Game 3\n2 3")
    phone.tap("Norsk", "English")
    phone.sees("Line 1: Game 3")
    expect(phone.page.get_by_label("Which game?")).to_have_value("")
    phone.page.get_by_label("Which game?").select_option("runs")
    phone.unfold("Edit the text")
    box.fill("2 3 1")
    phone.tap("Start")
    phone.sees("3 rolls were read")
    phone.tap("Start")
    phone.shows(2, 3, 1)
    phone.page.go_back()
    expect(box).to_have_value("2 3 1")


@pytest.mark.parametrize("kind", ["CSV", "JSON"])
def test_a_download_comes_back_as_the_same_game(phone, api, kind):
    names = ["Å，se", "＂Bo"]
    game = api.game(
        "sevens",
        players=names,
        rolls=[3, 4, 1, 6, 2],
        house_rules={"first_seat": 1, "rolls_per_player": 2},
    )
    phone.seated(game).unfold("More")
    phone.tap("Norsk")
    phone.unfold("Mer")
    with phone.page.expect_download() as download:
        phone.follow(kind)
    assert ("Verdi" in download.value.path().read_text(encoding="utf-8")) == (kind == "CSV")
    phone.open().unfold("Lim inn")
    phone.page.locator("#file").set_input_files(download.value.path())
    phone.tap("Les kastene", "Start")
    assert phone.game(api).get("/score") == game.get("/score")


def test_a_link_whose_hash_was_escaped_opens(phone, api):
    game = api.game()
    phone.open(f"/join/{game.id}%23{game.host}").tap(3)
    phone.shows(3)
