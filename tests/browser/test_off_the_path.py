"""Back, double taps, other phones' edits, and screens that are not the usual one."""

import re
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, higher, lower, values
from tests.support.plays import NAMES

pytestmark = pytest.mark.slow

WITH_AND_WITHOUT_SCRIPT = pytest.mark.parametrize("script", [True, False])


def guesses(game):
    return [roll["guess"] for roll in game.get()["rolls"]]


@pytest.mark.parametrize(
    ("edit", "rolls"), [("Remove this", [1, 2, 3]), ("Insert a", [1, 6, 2, 2, 3])]
)
def test_back_after_an_edit_does_not_make_it_again(phone, api, edit, rolls):
    game = api.game(rolls=[1, 2, 2, 3])
    phone.seated(game).follow("Correct roll 2")
    phone.follow(edit)
    if edit == "Insert a":
        phone.tap(6)
    expect(phone.page.locator("tr.coming" if edit == "Insert a" else "tr.going")).to_have_count(1)
    phone.tap("Save")
    phone.shows(*rolls)
    phone.page.go_back()
    phone.sees("Nothing more was changed")
    assert values(game.get()) == rolls


@WITH_AND_WITHOUT_SCRIPT
def test_undo_takes_back_what_was_done_last_and_says_what(new_phone, api, script):
    game = api.game(rolls=[1, 2, 3])
    game.correct(0, value=6)
    game.rewrite([6, 2, 5, 3])
    game.roll(4)
    phone = new_phone(java_script_enabled=script).seated(game)
    for what, left in [
        ("the 4", [6, 2, 5, 3]),
        ("the inserted roll", [6, 2, 3]),
        ("the change to #1", [1, 2, 3]),
        ("the 3", [1, 2]),
    ]:
        expect(phone.page.locator("#undoes")).to_have_text(what)
        phone.tap("Undo")
        phone.shows(*left)
    assert values(game.get()) == [1, 2]


def test_guesses_outlast_a_tie_that_comes_and_goes(phone, api):
    game = api.game("higher_lower", rolls=[4, higher(5), lower(2), higher(6)])
    phone.seated(game)
    for value in (4, 5):
        phone.follow("Correct roll 2")
        phone.tap(value)
        phone.sees("What was guessed for roll")
        phone.tap("Save")
        phone.shows(4, value, 2, 6)
    assert guesses(game) == [None, "higher", "lower", "higher"]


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


def test_slow_odds_are_said_to_be_coming_and_hold_up_no_tap(phone, api):
    held = []
    phone.context.route("**/odds", lambda route: held.append(route))
    game = api.game(players=TWO, rolls=[1, 2, 3], house_rules={"rolls_per_player": 2})
    phone.seated(game).tap(4, 5)
    phone.shows(1, 2, 3, 4, 5)
    phone.sees("Working out the odds")
    held[0].continue_()
    phone.sees("better than")


def test_the_chooser_describes_the_games_and_remembers_target_sums_rules(phone, api):
    first = api.finished_game(
        "target_sum", targets=[4, 9], house_rules={"target_scoring": "own_roll"}
    )
    second = first.next_game(variant="match")
    second.rewrite([1] * 5)
    phone.seated(first).open(f"/play/{second.id}").follow("Choose another game")
    phone.page.get_by_label("Which game?").select_option("runs")
    phone.sees("make a run, in any order")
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


def test_a_choice_that_came_second_is_told(phone, api):
    game = api.finished_game()
    phone.seated(game).follow("Choose another game")
    phone.sees("Which game?")
    game.next_game(variant="runs")
    phone.tap("Start")
    phone.sees("Another phone started the next game first")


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


def test_hints_and_chances_say_what_is_true(phone, api):
    phone.context.add_cookies([{"name": "onedie_odds", "value": "on", "url": phone.site}])
    phone.seated(api.game("target_sum", players=TWO, targets=[7, 8], rolls=[5]))
    expect(phone.button(3)).to_have_accessible_description("1 for Bo")
    phone.sees("A shared win counts for each")


def test_the_guess_for_the_win_is_told_where_it_is_not_the_one_for_points(phone, api):
    phone.context.add_cookies([{"name": "onedie_odds", "value": "on", "url": phone.site}])
    game = api.game("long_shot", players=TWO, house_rules={"rolls_per_player": 2}, rolls=[1])
    phone.seated(game).tap("Higher", 2, "Higher", 1, "Higher", 2)
    phone.sees("Higher for points, lower for the win")


def test_the_start_page_has_local_times(new_phone, api):
    game = api.game()
    phone = new_phone(timezone_id="Pacific/Kiritimati").seated(game).open()
    local = datetime.fromisoformat(game.get()["updated_at"]) + timedelta(hours=14)
    expect(phone.page.locator("time")).to_contain_text(f"{local:%b} {local.day}")


def test_a_tap_outside_the_open_menu_only_closes_it(phone, api):
    game = api.game()
    box = phone.seated(game).button(4).bounding_box()
    phone.unfold("More")
    expect(phone.page.locator(".guarded")).to_have_count(0)
    phone.page.touchscreen.tap(box["x"] + 5, box["y"] + 40)
    phone.tap(2)
    phone.shows(2)


@WITH_AND_WITHOUT_SCRIPT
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


def test_a_live_roll_leaves_a_reader_where_they_scrolled(phone, api):
    game = api.game(players=NAMES, rolls=[1, 2] * 15)
    row = phone.seated(game).page.locator("#paper tbody tr").nth(3)
    row.scroll_into_view_if_needed()
    before = row.bounding_box()["y"]
    game.roll(6)
    phone.shows(*[1, 2] * 15, 6)
    assert row.bounding_box()["y"] == pytest.approx(before, abs=2)


def test_a_link_whose_hash_was_escaped_opens(phone, api):
    game = api.game()
    phone.open(f"/join/{game.id}%23{game.host}").tap(3)
    phone.shows(3)


def test_no_heading_breaks_inside_a_word(phone, api):
    page = phone.seated(api.game(players=["Margaret", "Computer"], rolls=[1])).page
    is_whole = (
        "all => all.every(name => name.scrollWidth <= name.clientWidth && name.clientHeight < 20)"
    )
    assert page.locator("thead bdi").evaluate_all(is_whole)


def test_the_winners_name_has_the_winners_colour(phone, api):
    page = phone.seated(api.finished_game(rolls=[1, 2, 2, 3, 3])).page
    colour = page.locator(".scores .seat1 .who").evaluate("name => getComputedStyle(name).color")
    expect(page.locator("#verdict bdi")).to_have_css("color", colour)


def test_four_players_at_twice_the_text_keep_their_names_and_columns(phone, api):
    page = phone.seated(api.game(players=NAMES, rolls=[1, 2, 3])).page
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    is_whole = "all => all.every(name => name.scrollWidth <= name.clientWidth)"
    assert page.locator(".scores bdi").evaluate_all(is_whole)
    for part in page.locator("thead .total, #paper tbody tr:last-child, #pad button:visible").all():
        expect(part).to_be_in_viewport(ratio=0.95)


def test_the_smallest_screen_keeps_two_rows_of_the_sheet_with_the_odds_on(new_phone, api):
    phone = new_phone(viewport={"width": 320, "height": 568})
    phone.context.add_cookies([{"name": "onedie_odds", "value": "on", "url": phone.site}])
    phone.seated(api.game("long_shot", players=TWO, rolls=[1, higher(6), lower(2), higher(3)]))
    phone.sees("Best guess")
    assert phone.page.locator("#paper").bounding_box()["height"] > 110


def test_a_screen_reader_hears_each_of_three_equal_rolls(phone, api):
    phone.seated(api.game("no_match", rolls=[4])).tap(4, 4, 4)
    expect(phone.page.locator("#news p")).to_have_count(3)


@pytest.mark.parametrize(("width", "height", "text"), [(360, 640, "200%"), (640, 320, "100%")])
def test_large_text_and_landscape_keep_the_faces_in_view(new_phone, api, width, height, text):
    phone = new_phone(viewport={"width": width, "height": height})
    page = phone.seated(api.game("higher_lower", players=TWO, rolls=[3])).page
    page.evaluate("size => document.documentElement.style.fontSize = size", text)
    for button in page.locator("#pad button:visible").all():
        expect(button).to_be_in_viewport(ratio=0.99)
    header = page.locator("header").bounding_box()
    assert page.locator("#turn").bounding_box()["y"] >= header["y"] + header["height"]


def test_with_the_keyboard_up_the_start_bar_covers_no_field(new_phone):
    page = new_phone(viewport={"width": 360, "height": 330}).open("/new/runs").page
    on_top = """field => {
        const { x, y, width, height } = field.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height - 4) === field;
    }"""
    for number in (1, 2, 3, 4):
        field = page.get_by_label(f"Player {number}")
        field.evaluate("field => field.scrollIntoView({block: 'nearest'})")
        assert field.evaluate(on_top)
