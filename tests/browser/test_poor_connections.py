"""On a slow line, with the server away, or behind a proxy, a page works or says what it needs."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO
from tests.support.proxies import nginx
from tests.support.servers import Server


@pytest.fixture
def installed(new_phone, wifi):
    phone = new_phone(wifi.url, is_secure=True).install()
    phone.expects_failed_requests = True
    return phone


def test_joining_on_a_slow_line_loads_the_game_page_once(installed, wifi, api):
    game, loads = api.game(players=TWO, rolls=[1]), []
    wifi.page_seconds = 3.3
    installed.page.on("load", lambda page: loads.append(page.url))
    installed.join(game, game.seats[0]).sees("You are Åse")
    installed.tap("Log my rolls here", 4)
    installed.shows(1, 4)
    assert sum("/play/" in url for url in loads) == 1


def test_with_the_server_away_each_page_says_what_it_needs(installed, wifi):
    wifi.switch("down")
    installed.open("/new/runs").unfold("House rules")
    installed.page.locator("#dice").select_option("server")
    installed.tap("Start")
    installed.sees("The server's die needs a connection")
    installed.page.locator("#dice").select_option("either")
    installed.page.get_by_label("Computer 2").check()
    installed.tap("Start")
    installed.sees("The computer plays on the server")
    for leave in (lambda: installed.follow("Statistics"), lambda: installed.tap("Norsk")):
        installed.open()
        leave()
        installed.sees("needs a connection")
    expect(installed.open().page.locator("#here")).to_be_hidden()


def test_with_the_storage_full_start_says_so_and_goes_on_when_it_can(installed, wifi):
    installed.context.add_init_script("Storage.prototype.setItem = () => { throw new Error() }")
    wifi.switch("down")
    installed.open("/new/runs").tap("Start")
    installed.sees("storage is full")
    wifi.switch("up")
    installed.tap(3)
    installed.shows(3)


@pytest.mark.parametrize("script", [True, False])
def test_a_host_whose_cookies_never_arrive_is_told_why(new_phone, sqlite_server, tmp_path, script):
    location = f"""location / {{ proxy_pass {sqlite_server.url}; proxy_set_header Host $http_host;
        proxy_hide_header Set-Cookie; }}"""
    with nginx(tmp_path, location) as url:
        phone = new_phone(url, java_script_enabled=script).open("/new/runs")
        phone.tap("Start")
        phone.sees("Keys are kept in cookies")
        phone.page.close()


def test_behind_a_proxy_that_holds_the_stream_back_the_page_polls(
    new_phone, sqlite_server, api, tmp_path
):
    location = f"""location / {{ proxy_pass {sqlite_server.url}; proxy_set_header Host $http_host;
        proxy_ignore_headers X-Accel-Buffering; gzip on; gzip_types text/event-stream; }}"""
    with nginx(tmp_path, location) as url:
        game, phone, polls = api.game(), new_phone(url), []
        phone.page.on("request", lambda request: "/state" in request.url and polls.append(request))
        phone.join(game).page.evaluate(
            """() => new MutationObserver(() => (self.said ||= waiting.textContent))
                .observe(waiting, {childList: true})"""
        )
        for count in range(1, 9):
            game.roll(2)
            before = len(polls)
            phone.shows(*[2] * count)
            assert len(polls) - before <= 3
        assert len(polls) >= 6 and not phone.page.evaluate("self.said")
        phone.page.close()


def test_a_sub_path_opens_offline_without_its_slash(new_phone, sqlite_url):
    with Server(sqlite_url, root_path="/dice") as server:
        phone = new_phone(f"{server.url}/dice", is_secure=True).install()
        phone.expects_failed_requests = True
        server.kill()
        for slash in ("", "/"):
            phone.open(slash).sees("Pick a game")


def test_a_page_backs_off_from_a_refused_stream_and_obeys_retry_after(phone, api):
    game, asked = api.game(), []

    def refuse(route):
        asked.append(route.request.url.rpartition("/")[2])
        body = {"outcome": "refused", "refusal": {"code": "rate_limited", "why": ""}}
        route.fulfill(status=429, headers={"Retry-After": "30"}, json=body)

    phone.context.route(re.compile("/(stream|state)$"), refuse)
    phone.seated(game).tap(3)
    phone.shows(3)
    phone.page.wait_for_timeout(4000)
    assert asked.count("state") == 1 and asked.count("stream") <= 2
