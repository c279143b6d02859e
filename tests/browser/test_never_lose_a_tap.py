import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, higher, values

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
            return document.querySelectorAll("#waiting svg").length;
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
    phone.context.route("**/events*", lambda route: route.abort())
    phone.join(game).expects_failed_requests = True
    first = phone.page
    first.route(TAPS, lambda route: route.abort())
    phone.tap(1)
    first.wait_for_function("() => queue.failures > 0")
    phone.page = phone.context.new_page()
    phone.open(f"/play/{game.id}").shows(1)
    phone.page.close()
    phone.page = first
    # Past the longest pause between attempts, so that its retry finds the queue empty.
    first.wait_for_timeout(3500)
    first.unroute(TAPS)
    phone.tap(2)
    phone.sees("Someone else may have logged")
    phone.tap("Add mine as well")
    assert_landed(phone, game, 1, 2)


@pytest.mark.parametrize("fate", ["dropped", "replaced by a login page"])
def test_a_reply_lost_after_the_write(phone, game, api, fate):
    attempts = []

    def deliver_but_lose_the_first_reply(route):
        request = route.request
        attempts.append(request.post_data)
        if attempts.count(request.post_data) > 1:
            return route.continue_()
        headers = {name: request.all_headers()[name] for name in ("content-type", "accept")}
        cookies = "; ".join(f"{c['name']}={c['value']}" for c in phone.context.cookies())
        sent = api.post(
            f"/phone/{game.id}/tap",
            content=request.post_data,
            headers=headers | {"Cookie": cookies},
        )
        assert sent.json()["written"]
        return route.abort() if fate == "dropped" else route.fulfill(body="<h1>Log in</h1>")

    phone.join(game).expects_failed_requests = True
    phone.context.route(TAPS, deliver_but_lose_the_first_reply)
    phone.tap(5, 5, 2)
    assert_landed(phone, game, 5, 5, 2)
    expect(phone.page.locator("#waiting")).to_be_hidden()
    assert len(attempts) == 6


@pytest.mark.parametrize(
    ("choice", "rolls"),
    [("Drop my marked tap", [4, 2]), ("Add mine as well", [4, 4, 2]), ("Drop all my taps", [4])],
)
def test_two_phones_log_the_same_throw(new_phone, game, choice, rolls):
    first, second = new_phone().join(game), new_phone().join(game)
    second.go_offline()
    second.tap(4, 2)
    first.tap(4)
    first.shows(4)
    second.context.set_offline(False)
    second.sees("Someone else may have logged the same throw")
    second.page.keyboard.press("Escape")
    second.page.reload()
    expect(second.page.locator("#theirs").get_by_role("img", name="4")).to_be_visible()
    expect(second.page.locator("#mine svg")).to_have_count(2)
    assert values(game.get()) == [4]
    second.tap(choice)
    assert_landed(second, game, *rolls)
    first.shows(*rolls)


def test_a_tap_past_the_end_is_told(phone, api):
    game = api.game("higher_lower", rolls=[1, higher(2)], house_rules={"rolls_per_player": 3})
    phone.join(game).go_offline()
    phone.tap("Higher", 3, "Lower")
    phone.context.set_offline(False)
    phone.sees("already over")
    phone.tap("Drop my marked tap")
    assert_landed(phone, game, 1, 2, 3)


def test_a_phone_without_storage_still_queues(phone, game):
    phone.context.add_init_script("Storage.prototype.setItem = () => { throw new Error() }")
    phone.join(game).go_offline()
    phone.tap(1, 2)
    phone.sees("Keep this page open")
    phone.context.set_offline(False)
    assert_landed(phone, game, 1, 2)
