"""The start page's form carries the wins on as the ending's does."""

import pytest
from playwright.sync_api import expect


@pytest.fixture(params=[True, False], ids=["script", "no script"])
def script(request):
    return request.param


@pytest.fixture
def first(api):
    return api.finished_game()


@pytest.fixture
def host(new_phone, first, script):
    return new_phone(java_script_enabled=script).seated(first)


def answer(phone, script, *answers):
    """Answers each question about a name with "Yes" or "No"."""
    for number, word in enumerate(answers):
        word += "." if word == "Yes" else ","
        if script:
            phone.tap_starting(word)
        else:
            phone.page.get_by_label(word).nth(number).check()
    if not script:
        phone.tap("Start")


def started(phone, api, first):
    """The game that has been started, with the series' keys."""
    phone.sees("opens the column")
    game = phone.game(api)
    game.host = first.host
    return game


@pytest.mark.parametrize("door", ["the ending", "the start page"])
def test_playing_alone_keeps_the_tables_wins(host, api, first, door):
    host.open("/new/match").tap("Play alone")
    alone = started(host, api, first).finish(0)
    if door == "the ending":
        host.open(f"/play/{alone.id}").follow("Choose another game")
        host.fill("Åse", "Bo")
    else:
        expect(host.open("/new/runs").page.get_by_label("Player 2")).to_have_value("Bo")
    host.tap("Start")
    host.sees("takes the first turn")
    assert started(host, api, first).wins() == {"Åse": 1, "Bo": 0}


def test_a_name_is_corrected_after_a_game_alone(host, api, first, script):
    host.open("/new/match").tap("Play alone")
    started(host, api, first).finish(0)
    host.open("/new/runs").fill("Åse", "Bob")
    host.tap("Start")
    host.sees("Is Bob the same person as Bo?")
    answer(host, script, "Yes")
    assert started(host, api, first).wins() == {"Åse": 1, "Bob": 0}
    assert first.names() == ["Åse", "Bob"]


@pytest.mark.parametrize("is_ticked", [True, False])
def test_a_visitors_game_alone_leaves_the_table_to_go_on(host, api, first, script, is_ticked):
    host.open("/new/match").fill("Vi", "")
    host.page.get_by_label("Carry on the wins").set_checked(is_ticked)
    host.tap("Start")
    if is_ticked:
        answer(host, script, "No")
    host.tap(1, 2)
    host.has_on_screen(1, 2)
    host.sees("Vi scored")
    expect(host.open("/new/runs").page.get_by_label("Carry on the wins")).to_be_checked()
    host.tap("Start")
    assert started(host, api, first).wins() == {"Åse": 1, "Bo": 0}


def test_correcting_every_name_keeps_the_wins(host, api, first, script):
    host.open("/new/runs").fill("Åsa", "Bob")
    host.tap("Start")
    answer(host, script, "Yes", "Yes")
    assert started(host, api, first).wins() == {"Åsa": 1, "Bob": 0}


def test_an_unfinished_game_is_stopped_only_if_the_host_says_so(host, api, first):
    second = first.next_game()
    second.rewrite([1, 2])
    box = host.open("/new/runs").page.get_by_label("Stop that game, and carry on the wins")
    host.sees("Your last game is unfinished.")
    expect(box).not_to_be_checked()
    box.check()
    host.tap("Start")
    assert started(host, api, first).wins() == {"Åse": 1, "Bo": 0}
    assert second.get()["status"] == "ended"


@pytest.mark.parametrize("is_restored", [False, True], ids=["reloaded", "from the cache"])
def test_back_from_the_first_game_offers_its_wins(phone, api, is_restored):
    phone.open("/new/match").fill("Åse", "Bo")
    form = phone.page
    if is_restored:
        # The form stays as it was in this tab, just as it would in the browser's cache.
        phone.page = phone.context.new_page()
        phone.open("/new/match").fill("Åse", "Bo")
    phone.tap("Start")
    first = phone.game(api)
    phone.sees("opens the column")
    phone.page.keyboard.type("1" * 20 + "2")
    phone.shows(*[1] * 20, 2)
    if is_restored:
        phone.page = form
        form.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    else:
        form.go_back()
    expect(form.get_by_label("Carry on the wins")).to_be_checked()
    phone.tap("Start")
    phone.sees("opens the column")
    assert phone.game(api).wins() == {"Åse": 1, "Bo": 0} and first.get()["rematch_id"]


def test_the_question_about_a_name_shows_both_names_and_chooses_nothing(phone, first):
    phone.join(first).follow("Choose another game")
    phone.fill("Åse", "Bob")
    phone.tap("Start")
    expect(phone.page.locator("#question h2")).to_have_text("Is Bob the same person as Bo?")
    expect(phone.page.locator("#question h2")).to_be_focused()
    with first.unchanged():
        phone.page.keyboard.press("Enter")
        phone.page.locator("#question").get_by_role("button", name="Cancel").tap()
        expect(phone.page.get_by_label("Player 2")).to_have_value("Bob")
        expect(phone.button("Start")).not_to_have_attribute("aria-busy", "true")


def test_a_name_that_changes_its_row_too_is_asked_about(host, api, first, script):
    host.open("/new/runs").fill("Bo", "Åsa")
    host.tap("Start")
    host.sees("Is Åsa the same person as Åse?")
    answer(host, script, "Yes")
    assert started(host, api, first).wins() == {"Bo": 0, "Åsa": 1}
