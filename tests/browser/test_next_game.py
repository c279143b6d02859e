"""The end of a game, and the way to the next."""

import re

from playwright.sync_api import expect

from tests.support.plays import NAMES


def test_the_way_on_stays_in_view_and_leads_to_the_newest_game(new_phone, api):
    game = api.finished_game()
    second = game.next_game()
    second.rewrite([1] * 5)
    third = second.next_game()
    host, other = new_phone().seated(game), new_phone().open(f"/play/{game.id}")
    host.tap("Undo", "Cancel")
    assert game.get()["status"] == "finished"
    host.tap("Undo", "Undo anyway")
    other.shows(1, 1, 2, 2)
    expect(other.page.get_by_role("link", name="Go to the next game")).to_be_in_viewport(ratio=1)
    other.follow("Go to the next game")
    other.page.wait_for_url(f"**/{third.id}")


def test_the_deciding_roll_is_in_view_and_a_double_tap_does_nothing(phone, api):
    game = api.game(players=NAMES, rolls=[1, 2, 3, 6] * 10)
    box = phone.seated(game).button(5).bounding_box()
    for _ in range(2):
        phone.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    phone.sees("better than")
    expect(phone.page.locator("dialog[open]")).to_have_count(0)
    for part in ("#paper tbody tr:last-child", ".ending h2", "#rematch"):
        expect(phone.page.locator(part)).to_be_in_viewport(ratio=0.95)
    assert (game.get()["version"], game.get()["rematch_id"]) == (1, None)
    expect(phone.page.locator(".scale").first).to_have_text(re.compile(r"0 \d+ points"))


def test_the_chooser_describes_the_games_and_remembers_target_sums_rules(phone, api):
    first = api.finished_game(
        "target_sum", targets=[4, 9], house_rules={"target_scoring": "own_roll"}
    )
    second = first.next_game(variant="match")
    second.rewrite([1] * 5)
    phone.seated(first).open(f"/play/{second.id}").follow("Choose another game")
    phone.page.get_by_label("Which game?").select_option("runs")
    phone.sees("make a run in any order")
    phone.page.get_by_label("Which game?").select_option("target_sum")
    phone.page.get_by_label("Rolls each").fill("3")
    phone.tap("Start")
    third = phone.game(api).get()
    assert [player["target"] for player in third["players"]] == [4, 9]
    assert (third["house_rules"]["target_scoring"], third["house_rules"]["rolls_per_player"]) == (
        "own_roll",
        3,
    )
    phone.sees("your own roll and the number before")


def test_the_same_names_from_the_start_page_may_carry_the_wins_on(phone, api):
    phone.open("/new/match")
    for label, text in (("Player 1", "Åse"), ("Player 2", "Bo")):
        phone.page.get_by_label(label).fill(text)
    phone.tap("Start")
    first = phone.game(api)
    phone.sees("Åse takes the first turn")
    phone.page.keyboard.type("1" * 21)
    phone.shows(*[1] * 21)
    expect(phone.open("/new/runs").page.get_by_label("Carry on the wins")).to_be_checked()
    phone.tap("Start")
    assert phone.game(api).get("/series")["games"] == 1 and first.get()["rematch_id"]
