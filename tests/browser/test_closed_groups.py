"""What a table sees when its group is closed, before and after the hour for playing out."""

import json
from datetime import timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.api import ok, values
from tests.support.clock import let_pass
from tests.support.servers import eventually

FINAL = "The group is closed, so this game is final"
TOO_LATE = "Too late for the group"


@pytest.fixture
def group(api):
    return api.group()


@pytest.fixture
def close(sqlite_server, group):
    def closed(**ago):
        ok(group.call("PATCH", {"open": False}))
        if ago:
            let_pass(sqlite_server.database_url, group, timedelta(**ago))

    return closed


def look(phone, name):
    phone.is_accessible(name)
    phone.screenshot(f"closed {name}")


def choices_on(phone):
    buttons = phone.page.locator("#conflict button:visible")
    return buttons.evaluate_all("all => all.map(button => button.value)")


def downloaded_rolls(phone):
    with phone.page.expect_download() as download:
        phone.tap("Download the game")
    return values(json.loads(Path(download.value.path()).read_text(encoding="utf-8")))


def test_rematch_goes_from_every_open_page_and_comes_back_with_the_group(
    new_phone, api, group, close
):
    game = api.finished_game(group=group.id)
    host, guest = new_phone().join(game), new_phone().join(game, game.seats[1])
    teacher = new_phone().open(f"/group/{group.id}/join#{group.key}")
    teacher.page.wait_for_url(f"**/group/{group.id}")
    teacher.open(f"/play/{game.id}")
    close()
    for phone, said in ((host, FINAL), (guest, FINAL), (teacher, "closed to new games")):
        phone.sees(said)
        expect(phone.page.locator("#onward")).to_be_hidden()
    look(host, "finished")
    expect(host.page.locator("#paper a[href]")).to_have_count(0)
    expect(teacher.page.locator("#paper a[href]")).to_have_count(5)
    ok(group.call("PATCH", {"open": True}))
    host.tap("Rematch")
    eventually(lambda: game.get()["rematch_id"])


def test_a_table_plays_out_its_game_and_can_go_on_outside_the_group(phone, api, group, close):
    game = api.finished_game(rolls=[1, 1], group=group.id)
    phone.join(game)
    close()
    phone.sees("You can finish this game until")
    look(phone, "playing out")
    phone.tap(2, 2, 3)
    phone.shows(1, 1, 2, 2, 3)
    phone.sees(FINAL)
    phone.sees("Åse wins")
    expect(phone.page.locator("#onward")).to_be_hidden()
    phone.unfold("More")
    expect(phone.page.locator("#fix-names:visible, #change-players:visible")).to_have_count(0)
    phone.follow("Start a new table")
    phone.tap("Start a new table", 4)
    phone.shows(4)
    assert phone.game(api).id != game.id and group.ids() == [game.id]


def test_the_keypad_stops_when_the_hour_is_over(phone, api, group, close):
    game = api.game(rolls=[1, 1], group=group.id)
    close(minutes=59)
    phone.context.clock.install()
    phone.join(game).sees("You can finish this game until")
    phone.context.clock.fast_forward(60_000)
    phone.sees(FINAL)
    with game.unchanged():
        phone.press(4)
        phone.sees("Your 4 was not logged")
    look(phone, "unfinished")
    expect(phone.page.locator("#turn")).to_be_hidden()
    expect(phone.page.locator("#stop")).to_have_attribute("hidden", "")


@pytest.mark.parametrize("has_script", [True, False])
def test_a_stop_cannot_be_taken_back(new_phone, api, group, close, has_script):
    game = api.game(rolls=[1, 1], group=group.id)
    ok(game.end(key=group.key))
    close()
    phone = new_phone(java_script_enabled=has_script).seated(game)
    phone.sees(FINAL)
    expect(phone.button("Undo")).to_be_disabled()
    expect(phone.page.locator("#onward")).to_be_hidden()
    phone.open(f"/play/{game.id}/next").sees("closed to new games")


def test_the_start_page_does_not_offer_a_closed_groups_wins(phone, api, group, close):
    phone.join(api.finished_game(group=group.id))
    expect(phone.open("/new/runs").page.locator("#carrying")).to_be_visible()
    close()
    expect(phone.open("/new/runs").page.locator("#carrying")).to_be_hidden()


@pytest.mark.parametrize("has_script", [True, False])
def test_no_page_invites_a_table_to_go_on_after_the_hour(new_phone, api, group, close, has_script):
    game = api.game(rolls=[1, 1], group=group.id)
    phone = new_phone(java_script_enabled=has_script).seated(game)
    phone.open(f"/group/{group.id}/start")
    close()
    phone.open("/").sees("Carry on")
    expect(phone.open(f"/play/{game.id}").page.locator(".tap-hint:not([hidden])")).to_have_count(1)
    close(hours=1)
    phone.open(f"/play/{game.id}").sees(FINAL)
    expect(phone.page.locator(".tap-hint:not([hidden])")).to_have_count(0)
    phone.open("/").sees("Earlier games")
    expect(phone.page.get_by_text("Carry on")).to_have_count(0)
    phone.open("/new/runs").sees("is closed, so this game will not count there")
    phone.screenshot("closed set-up")


def test_the_set_up_form_does_not_ask_a_table_to_finish_a_final_game(phone, api, group, close):
    phone.join(api.game(rolls=[1, 1], group=group.id))
    expect(phone.open("/new/runs").page.locator("#unfinished")).to_be_visible()
    close(hours=1)
    expect(phone.open("/new/runs").page.locator("#unfinished")).to_be_hidden()


def test_taps_that_come_too_late_are_explained_and_can_be_downloaded(phone, api, group, close):
    game = api.game(rolls=[1], group=group.id)
    phone.join(game).go_offline()
    phone.tap(4, 5, 2)
    close(hours=1)
    phone.context.set_offline(False)
    phone.sees(TOO_LATE)
    assert choices_on(phone) == ["download", "retry", "drop_all", "separate"]
    phone.sees("If the group is opened again, press Try again.")
    expect(phone.page.locator("#conflict .marked, #theirs:visible")).to_have_count(0)
    look(phone, "too late")
    assert downloaded_rolls(phone) == [1, 4, 5, 2]
    assert values(game.get()) == [1]
    ok(group.call("PATCH", {"open": True}))
    phone.tap("Try again")
    phone.shows(1, 4, 5, 2)


def test_a_wrong_last_roll_that_was_undone_offline_does_not_become_final(phone, api, group, close):
    game = api.finished_game(rolls=[1, 2, 3, 4], group=group.id)
    phone.context.clock.install()
    phone.join(game).go_offline()
    phone.tap(4)
    phone.context.clock.fast_forward(2000)
    phone.tap_starting("Undo")
    phone.context.clock.fast_forward(2000)
    phone.tap(5)
    phone.has_on_screen(1, 2, 3, 4, 5)
    phone.context.clock.fast_forward(60_000)
    close()
    phone.context.set_offline(False)
    phone.shows(1, 2, 3, 4, 5)
    phone.sees(FINAL)
    assert values(game.get()) == [1, 2, 3, 4, 5]


def test_taps_for_a_game_that_the_teacher_stopped_can_be_kept_outside_the_group(
    phone, api, group, close
):
    game = api.game(rolls=[1], group=group.id)
    phone.join(game).go_offline()
    phone.tap(4, 5)
    ok(game.end(key=group.key))
    close()
    phone.context.set_offline(False)
    phone.sees(TOO_LATE)
    assert choices_on(phone) == ["download", "drop_all", "separate"]
    assert downloaded_rolls(phone) == [1, 4, 5]
    phone.tap("Keep mine as a separate table")
    eventually(lambda: game.id not in phone.page.url)
    phone.shows(1, 4, 5)
    assert values(phone.game(api).get()) == [1, 4, 5] and group.ids() == [game.id]


@pytest.mark.parametrize("rolls", [[], [1, 2, 3]])
def test_an_offline_rematch_raises_a_question_only_if_it_was_played(
    phone, api, group, close, rolls
):
    game = api.finished_game(group=group.id)
    phone.join(game).go_offline()
    phone.tap("Rematch", *rolls)
    close()
    phone.context.set_offline(False)
    if rolls:
        phone.sees(TOO_LATE)
        assert choices_on(phone) == ["download", "retry", "separate", "discard"]
        assert downloaded_rolls(phone) == rolls
    else:
        phone.sees("The next game was not started")
        phone.sees(FINAL)
        look(phone, "rematch")
        expect(phone.page.locator("#conflict")).to_be_hidden()
        assert phone.game(api).id == game.id
