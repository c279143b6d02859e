"""The main paths in WebKit, which every iPhone uses, and in Firefox, through WebDriver."""

import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.client_config import ClientConfig
from urllib3.exceptions import ReadTimeoutError

from tests.support.api import TWO, Api, values
from tests.support.needs import program, require
from tests.support.pages import join, take, tap
from tests.support.phones import HOST
from tests.support.servers import eventually, free_port


def webkit(port):
    options = webdriver.WebKitGTKOptions()
    browsers = Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")
    options.binary_location = str(require(next(browsers, None), "WebKit's MiniBrowser"))
    options.add_argument("--automation")
    screen = [program("Xvfb", "xvfb-run"), "-a"]
    return [*screen, program("WebKit", "WebKitWebDriver"), f"--port={port}"], options


def firefox(port):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("Firefox", "firefox-esr", "firefox")
    options.add_argument("-headless")
    driver = [program("geckodriver", "geckodriver"), f"--port={port}"]
    return [*driver, f"--websocket-port={free_port()}"], options


@contextmanager
def opened(kind, proxy_port):
    """With the relay as its proxy, so that any name leads to the server, and nothing leaves."""
    port = free_port()
    command, options = kind(port)
    proxy = f"127.0.0.1:{proxy_port}"
    settings = {"proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy}
    options.set_capability("proxy", settings | {"noProxy": ["127.0.0.1"]})
    url = f"http://127.0.0.1:{port}"

    def is_up():
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/status", verify=False)

    with subprocess.Popen(command) as process:
        try:
            eventually(is_up)
            with webdriver.Remote(
                url, options=options, client_config=ClientConfig(url, timeout=20)
            ) as driver:
                driver.set_window_size(420, 800)
                yield Browser(driver)
        finally:
            driver_process = psutil.Process(process.pid)
            for each in (*driver_process.children(recursive=True), driver_process):
                with suppress(psutil.NoSuchProcess):
                    each.terminate()


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def until(self, check):
        def holds():
            with suppress(WebDriverException):
                return check()

        return eventually(holds)

    def tap(self, *selectors):
        for selector in selectors:
            selector = f'#pad [value="{selector}"]' if isinstance(selector, int) else selector
            self.until(lambda: not self.run("document.querySelector('.guarded, .settling')"))
            self.until(lambda s=selector: self.driver.find_element(By.CSS_SELECTOR, s).click() or 1)

    def tap_twice(self, selector):
        """On the same spot, 130 ms apart."""
        self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector).is_displayed())
        self.until(lambda: not self.run("document.querySelector('.guarded, .settling')"))
        control = self.driver.find_element(By.CSS_SELECTOR, selector)
        taps = webdriver.ActionChains(self.driver, duration=0).move_to_element(control)
        try:
            taps.click().pause(0.13).click().pause(0.5).perform()
        except WebDriverException as error:
            # Firefox's driver cannot report on a click whose page has just been left.
            if "message reply cannot be cloned" not in error.msg:
                raise
            taps.reset_actions()
            webdriver.ActionChains(self.driver).pause(0.5).perform()

    def sees(self, text):
        # Firefox gives None for a script whose page is left meanwhile.
        self.until(lambda: text in (self.run("document.body.innerText") or ""))

    def run(self, script):
        return self.driver.execute_script(f"return {script}")

    def game_id(self):
        self.until(lambda: self.run("document.querySelector('#board[aria-busy]')"))
        return self.run("location.pathname").rpartition("/")[2]


@pytest.fixture(params=[webkit, firefox], ids=lambda kind: kind.__name__)
def browser(request, wifi):
    with ExitStack() as stack:
        # On a busy machine, WebKit's driver now and then loses its browser as it starts, before
        # any page is asked for, and then never answers.
        for _ in range(7):
            with suppress(ReadTimeoutError):
                running = stack.enter_context(opened(request.param, wifi.port))
                break
        else:
            pytest.fail("The browser never started.")
        yield running


def test_joining_playing_correcting_and_going_offline_on_plain_http(browser, wifi, api):
    game = api.game("sevens", players=TWO, rolls=[1, 2], house_rules={"rolls_per_player": 2})
    browser.driver.get(f"http://{HOST}/join/{game.id}#{game.host}")
    assert browser.game_id() == game.id and browser.run("isSecureContext") is False
    browser.tap(5, "#paper tbody tr:first-child .why")
    browser.sees("Roll 1")
    browser.tap('#correction [value="5"]')
    eventually(lambda: values(game.get()) == [5, 2, 5])

    wifi.switch("down")
    browser.sees("No connection")
    browser.tap(1, '#pad [value="undo"]', 2, 3)
    browser.sees("Åse wins with 2 points")
    browser.tap("#rematch", 3, 4)
    wifi.switch("up")
    rematch = eventually(lambda: game.get()["rematch_id"])
    eventually(lambda: values(api.get(f"/v1/games/{rematch}").json()) == [3, 4])
    assert values(game.get()) == [5, 2, 5, 2, 3]


def test_back_to_a_game_is_connected_and_back_then_start_is_a_new_game(browser, api):
    browser.driver.get(f"http://{HOST}/new/runs")
    browser.tap("#start")
    first = browser.game_id()
    browser.tap(3)
    eventually(lambda: api.get(f"/v1/games/{first}").json()["rolls"])
    browser.tap('[data-path="/share"]')
    browser.sees("Watch only")
    browser.driver.back()
    assert browser.game_id() == first and browser.run("document.querySelector('#waiting').hidden")
    browser.driver.back()
    browser.tap("#start")
    assert browser.game_id() != first


def test_after_one_visit_a_game_starts_with_no_network(browser, wifi, api):
    browser.driver.get(wifi.url)
    browser.until(lambda: browser.run("!!navigator.serviceWorker.controller"))
    wifi.switch("down")
    browser.driver.get(wifi.url)
    browser.tap('[href="/new/runs"]', "#start")
    assert browser.game_id().startswith("local-")
    browser.tap(2, 3)
    # Not WebDriver's refresh, which in Firefox is the hard reload that skips a service worker.
    browser.run("(self.isOld = true) && location.reload()")
    browser.until(lambda: browser.run("!self.isOld"))
    browser.game_id()
    browser.tap(1)
    browser.sees("2 3 1 make a run")
    wifi.switch("up")
    eventually(lambda: not browser.game_id().startswith("local-"))
    eventually(lambda: values(api.get(f"/v1/games/{browser.game_id()}").json()) == [2, 3, 1])


def test_a_board_follows_its_tables(browser, api):
    group = api.group()
    browser.driver.get(f"http://{HOST}/group/{group.id}")
    browser.sees("No table has started")
    api.finished_game(group=group.id)
    browser.sees("After 1 finished game")


def test_a_guest_takes_a_seat_loses_it_and_can_still_guess(browser, api, sqlite_server):
    game = api.game("higher_lower", players=TWO, house_rules={"first_seat": 1})
    browser.driver.get(f"http://{HOST}/join/{game.id}#{game.seats[1]}")
    browser.sees("opens the column")
    assert game.get()["version"] == 0
    browser.tap("#take", 3, '#pad [value="higher"]', 5, 4)
    browser.sees("Your 4 was not logged. Waiting for Åse's roll.")
    eventually(lambda: values(game.get()) == [3, 5])
    with Api(sqlite_server.url) as host:
        join(host, game, game.host)
        tap(host, game, "roll", value=6, guess="higher")
        browser.sees("Åse's 6 is logged.")
        take(host, game, 1)
    browser.sees("Another phone logs your rolls.")
    browser.tap('#pad [value="lower"]', "#take", 6)
    browser.sees("Two in a row: Åse's 6, then Bo's 6")
    eventually(lambda: values(game.get()) == [3, 5, 6, 6])


def test_a_host_logs_a_guest_or_everyone_and_is_asked_about_an_undo(browser, api, wifi):
    game = api.game("match", players=TWO, rolls=[3, 5])
    browser.driver.get(f"http://{HOST}/join/{game.id}#{game.host}")
    with Api(str(api.base_url)) as guest:
        join(guest, game, game.seats[1])
        take(guest, game, 1)
    browser.sees("Waiting for Bo's roll.")
    wifi.switch("down")
    browser.sees("Log everyone here")
    browser.tap("#logging button", 2, 4)
    wifi.switch("up")
    browser.sees("Log Bo here")
    browser.tap("#logging button")
    browser.until(lambda: browser.run("document.querySelector('#logging button').hidden"))
    browser.tap(6)
    eventually(lambda: values(game.get()) == [3, 5, 2, 4, 6])
    game.correct(0, value=1)
    browser.sees("the change to #1")
    browser.tap('#pad [value="undo"]')
    browser.sees("The last change to the sheet came from another phone")
    game.call("DELETE", "/keys", key=game.issue_keys().json()["host"])
    browser.sees("the host has revoked it")
    assert values(game.get()) == [1, 5, 2, 4, 6]


def test_a_double_tap_acts_once(browser, api):
    game = api.finished_game()
    browser.driver.get(f"http://{HOST}/join/{game.id}#{game.host}")
    browser.game_id()
    for control in ('#pad [value="undo"]', "#roll3", '#correction [value="cancel"]'):
        browser.tap_twice(control)
    browser.tap("#roll3", "[data-edit=remove]")
    browser.tap_twice("main .primary")
    assert browser.game_id() == game.id and not browser.run(
        "document.querySelector('dialog[open]')"
    )
    browser.tap(4, 5)
    browser.tap_twice("#rematch")
    rematch = eventually(lambda: game.get()["rematch_id"])
    assert values(game.get()) == [1, 1, 2, 4, 5]
    assert api.get(f"/v1/games/{rematch}").json()["rolls"] == []
