import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, values
from tests.support.servers import eventually

TAPS = "**/tap"


@pytest.fixture
def game(api):
    return api.game(players=TWO)


def assert_landed(phone, game, *rolls):
    phone.shows(*rolls)
    assert values(game.get()) == list(rolls)


def cut_off_taps(phone):
    """Pages still load, as they do when the Wi-Fi comes and goes."""
    phone.expects_failed_requests = True
    phone.context.route(TAPS, lambda route: route.abort())


def test_ten_taps_at_once(phone, game):
    rolls = [4, 4, 4, 1, 2, 2, 6, 5, 3, 3]
    shown_at_once = phone.join(game).page.evaluate(
        """rolls => {
            for (const value of rolls) document.querySelector(`#pad [value="${value}"]`).click();
            return document.querySelectorAll("#paper tr.waiting").length;
        }""",
        rolls,
    )
    assert shown_at_once == 10
    assert_landed(phone, game, *rolls)


def test_five_taps_offline(phone, game):
    phone.join(game).go_offline()
    phone.tap(1, 1, 2, 6, 3)
    phone.sees("5 waiting")
    assert values(game.get()) == []
    phone.context.set_offline(False)
    assert_landed(phone, game, 1, 1, 2, 6, 3)


def test_guesses_ties_and_undo_offline(phone, api):
    game = api.game("higher_lower")
    phone.join(game).go_offline()
    phone.tap(3, "Lower", "Higher", 3, 5, "Undo", 6, "Lower", "Undo")
    expect(phone.button(1)).to_be_disabled()
    phone.tap("Lower", 1)
    phone.context.set_offline(False)
    assert_landed(phone, game, 3, 3, 6, 1)
    assert [roll["guess"] for roll in game.get()["rolls"]] == [None, "higher", "higher", "lower"]


def test_a_reload_and_a_closed_tab_with_taps_waiting(phone, game):
    cut_off_taps(phone.join(game))
    phone.tap(1, 2)
    phone.page.reload()
    phone.sees("2 waiting")
    phone.tap(3)
    phone.page.close()
    phone.context.unroute(TAPS)
    phone.page = phone.context.new_page()
    assert_landed(phone.open(f"/play/{game.id}"), game, 1, 2, 3)


def test_two_tabs_share_one_queue(phone, game):
    cut_off_taps(phone.join(game))
    phone.tap(1, 2)
    phone.page = phone.context.new_page()
    phone.open(f"/play/{game.id}").tap(3)
    phone.context.unroute(TAPS)
    assert_landed(phone, game, 1, 2, 3)


def test_a_tab_whose_taps_another_tab_sent_goes_on_sending(phone, game):
    # Without a stream, no ping can start the queue by chance.
    phone.context.route("**/stream", lambda route: route.abort())
    phone.context.clock.install()
    phone.join(game).expects_failed_requests = True
    first = phone.page
    first.route(TAPS, lambda route: route.abort())
    with first.expect_event("requestfailed", lambda request: request.url.endswith("/tap")):
        phone.tap(1)
    phone.page = phone.context.new_page()
    phone.open(f"/play/{game.id}").shows(1)
    phone.page.close()
    phone.page = first
    # Past the longest pause between attempts, so that its retry finds the queue empty.
    phone.shows(1)
    first.clock.run_for(3500)
    first.unroute(TAPS)
    phone.tap(2)
    assert_landed(phone, game, 1, 2)


@pytest.mark.parametrize("fate", ["dropped", "replaced by a login page"])
def test_a_reply_lost_after_the_write(phone, game, api, fate):
    attempts = []

    def deliver_but_lose_the_first_reply(route):
        request = route.request
        attempts.append(request.post_data_json["id"])
        if attempts.count(attempts[-1]) > 1:
            return route.continue_()
        headers = {name: request.all_headers()[name] for name in ("content-type", "accept")}
        cookies = "; ".join(f"{c['name']}={c['value']}" for c in phone.context.cookies())
        sent = api.post(
            f"/phone/{game.id}/tap",
            content=request.post_data,
            headers=headers | {"Cookie": cookies},
        )
        assert sent.json()["outcome"] == "written"
        return route.abort() if fate == "dropped" else route.fulfill(body="<h1>Log in</h1>")

    phone.join(game).expects_failed_requests = True
    phone.context.route(TAPS, deliver_but_lose_the_first_reply)
    phone.tap(5, 5, 2)
    assert_landed(phone, game, 5, 5, 2)
    expect(phone.page.locator("#waiting")).to_be_hidden()
    assert len(attempts) == 6


def test_no_tap_is_taken_past_the_end_or_out_of_turn(new_phone, api):
    game = api.game(players=TWO, rolls=[1], house_rules={"rolls_per_player": 2})
    host, seat = new_phone().join(game), new_phone().take(game, 0)
    for phone, landing in ((seat, [1, 2]), (host, [1, 2, 2, 2, 3])):
        phone.go_offline()
        phone.page.keyboard.type("23456")
        phone.has_on_screen(*landing)
        phone.context.set_offline(False)
        assert_landed(phone, game, *landing)
        if phone is seat:
            host.tap(2, "Log Åse here")
            expect(host.button("Log Åse here")).to_be_hidden()


def test_taps_that_the_first_release_left_waiting_land_once(phone, api):
    game = api.game("higher_lower", rolls=[3])
    fields = [
        {"guess": "higher"},
        {"value": "5"},
        {"action": "undo"},
        {"guess": "lower"},
        {"value": "1"},
    ]
    taps = [{"fields": f, "once": f"old-{n}", "version": n} for n, f in enumerate(fields)]
    # The first two were written, but the reply to the second was lost.
    game.guess("higher", once="old-0", expected_version=0)
    game.roll(5, once="old-1", expected_version=1)
    phone.context.add_cookies(
        [{"name": f"onedie_{game.id}", "value": f"1.{game.host}", "url": phone.site}]
    )
    phone.open().page.evaluate(
        "([name, taps]) => localStorage.setItem(name, JSON.stringify(taps))",
        [f"onedie.taps.{game.id}", taps[1:]],
    )
    phone.open()
    eventually(lambda: game.get()["version"] == 5)
    assert_landed(phone.open(f"/play/{game.id}"), game, 3, 1)


def test_silent_wifi_is_told_and_play_goes_on(new_phone, wifi, game):
    phone = new_phone(wifi.url)
    phone.context.clock.install()
    phone.join(game).expects_failed_requests = True
    phone.tap(1)
    phone.shows(1)
    wifi.switch("silent")
    phone.page.clock.run_for(14_000)
    phone.sees("No connection")
    phone.tap(2, 3)
    phone.sees("1 2 3 make a run")
    wifi.switch("up")
    assert_landed(phone, game, 1, 2, 3)
    expect(phone.page.locator("#waiting")).to_be_hidden()


def test_joining_gives_up_on_silence_and_tries_again(phone, game):
    phone.context.clock.install()
    phone.context.route("**/phone/*/join", lambda route: None, times=1)
    phone.open(f"/join/{game.id}#{game.host}").sees("Opening the game")
    phone.page.clock.run_for(9000)
    phone.tap(4)
    assert_landed(phone, game, 4)


def test_seven_visible_tabs_all_play(phone, api):
    games, pages = [api.game() for _ in range(7)], []
    for game in games:
        phone.page = phone.context.new_page()
        pages.append(phone.join(game).page)
    for game, phone.page in zip(games, pages, strict=True):
        phone.tap(2)
        phone.shows(2)
        game.roll(5)
    for game, phone.page in zip(games, pages, strict=True):
        assert_landed(phone, game, 2, 5)


def test_taps_for_a_deleted_game_can_be_kept_as_another(phone, api, game):
    phone.join(game).go_offline()
    phone.tap(1, 2)
    game.call("DELETE")
    phone.context.set_offline(False)
    phone.tap("Keep mine as a separate table")
    phone.shows(1, 2)
    assert values(phone.game(api).get()) == [1, 2]


def test_the_servers_sheet_is_shown_if_the_script_scores_otherwise(phone, api):
    def break_the_rules(route):
        source = api.get("/static/any/pages/play.js").text.replace("previous+value===7", "false")
        route.fulfill(body=source, content_type="text/javascript")

    phone.context.route("**/play.js", break_the_rules)
    phone.join(api.game("sevens", rolls=[3, 4])).tap(3)
    phone.shows(3, 4, 3)
    expect(phone.page.locator(".scores b")).to_have_text("2")


def test_a_phone_without_storage_still_queues(phone, game):
    phone.context.add_init_script("Storage.prototype.setItem = () => { throw new Error() }")
    phone.join(game).go_offline()
    phone.tap(1, 2)
    phone.sees("Keep this page open")
    phone.context.set_offline(False)
    assert_landed(phone, game, 1, 2)
