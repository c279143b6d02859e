import re

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, Api
from tests.support.needs import ROOT
from tests.support.proxies import nginx
from tests.support.servers import Server

HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def take_link(host, guest, id):
    guest.page.goto(host.page.locator(f"input#{id}").input_value())
    guest.page.wait_for_url("**/play/*")
    assert "#" not in guest.page.url


def test_two_phones_and_a_watcher_through_a_restart_and_a_rematch(new_phone, sqlite_url):
    with Server(sqlite_url) as server, Api(server.url) as api:
        phones = host, guest, watcher = [new_phone(server.url) for _ in range(3)]
        host.join(api.game("higher_lower", players=TWO, house_rules={"rolls_per_player": 2}))
        host.follow("Share")
        take_link(host, guest, "seat1")
        take_link(host, watcher, "view")
        guest.tap("Log my rolls here")
        host.follow("Back to the game")
        expect(watcher.button(1)).to_have_count(0)

        host.tap(2, "Higher")
        watcher.sees("says higher than 2")
        expect(guest.button(5)).to_be_disabled()
        for phone in phones:
            phone.expects_failed_requests = True
        server.kill()
        host.tap(5)
        server.start()
        guest.tap("Lower", 1)
        host.shows(2, 5, 1)
        host.tap("Higher", 3, "Log Bo here", "Higher", 2)
        for phone in phones:
            phone.shows(2, 5, 1, 3, 2)
            phone.sees("Åse wins with 2 points")
            expect(phone.page.locator(".standing > span")).to_have_text(["Åse 1", "Bo 0"])

        host.tap("Next: Long shot")
        for phone in (guest, watcher):
            phone.follow("Go to the next game")
        guest.tap("Log my rolls here", 4, "Higher", 6)
        for phone in phones:
            phone.sees("against the odds: 2 points")


def test_a_phone_that_slept_catches_up(phone, api):
    game = api.game()
    with phone.page.expect_response("**/stream"):
        phone.join(game)
    with phone.page.expect_event("requestfailed", lambda request: "/stream" in request.url):
        phone.page.evaluate(HIDDEN, True)
    game.roll(3)
    phone.shows()
    phone.page.evaluate(HIDDEN, False)
    phone.shows(3)


def test_a_deleted_game_says_so(phone, api):
    game = api.game()
    phone.join(game).expects_failed_requests = True
    game.call("DELETE")
    phone.sees("It may have been deleted")


def test_a_link_that_was_cut_short(phone, api):
    game = api.game()
    phone.open(f"/join/{game.id}#{game.host[:-3]}").sees("cut short")
    assert "#" not in phone.page.url


@pytest.mark.parametrize("upstream_slash", ["", "/"])
@pytest.mark.parametrize("typed_slash", ["", "/"])
def test_under_a_sub_path_behind_the_manuals_nginx(
    new_phone, sqlite_server, tmp_path, upstream_slash, typed_slash
):
    manual = (ROOT / "docs/deployment.md").read_text(encoding="utf-8")
    location = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    location = location.replace("http://127.0.0.1:8000", sqlite_server.url + upstream_slash)
    with nginx(tmp_path, location) as url, Api(f"{url}/dice") as api:
        host, guest = new_phone(f"{url}/dice").open(typed_slash), new_phone(url)
        host.follow("Runs")
        host.tap("Start")
        host.open(f"/play/{host.game(api).id}{typed_slash}")
        host.follow("Share")
        take_link(host, guest, "host")
        host.follow("Back to the game")
        guest.tap(2, 3, 1)
        host.sees("2 3 1 make a run")
        assert {cookie["path"] for cookie in host.context.cookies()} == {"/dice"}
        assert api.create().headers["location"].startswith("/dice/v1/games/")
        host.open("/docs").sees("/v1/score")
        assert api.get("/metrics").status_code == 403
        host.page.close()
        guest.page.close()
