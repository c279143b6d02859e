"""A phone: Chromium at 360×640, on an origin that browsers do not count as secure."""

import os
import re
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.api import Table
from tests.support.needs import program
from tests.support.servers import eventually

HOST = "dice.test"
# What Chromium itself logs when a test cuts the network or asks for an error page.
_NETWORK_NOISE = re.compile(r"Failed to load resource: (net::ERR_|the server responded)")
# Chromium's offline mode refuses new requests, but lets an open event stream run on. A phone that
# is meant to be offline would then hear the server's next ping, and take itself to be online.
_SILENCE_STREAMS_WHEN_OFFLINE = """self.EventSource = class extends EventSource {
    constructor(...args) {
        super(...args);
        addEventListener("offline", () => this.close());
    }
}"""

expect.set_options(timeout=15_000)


def launch_chromium(playwright):
    chromium = program("Chromium", "chromium", "chromium-browser", "google-chrome")
    # No other name resolves, so nothing can come from another host.
    rules = f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    # The tests of HTTPS make their own certificates.
    trusting = "--ignore-certificate-errors"
    return playwright.chromium.launch(executable_path=chromium, args=[rules, trusting])


class Phone:
    def __init__(self, browser, url, *, is_secure=False, **options):
        """Browsers count loopback as secure, and give it a service worker."""
        size = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
        self.context = browser.new_context(**size | options)
        self.context.set_default_timeout(15_000)
        self.context.add_init_script(_SILENCE_STREAMS_WHEN_OFFLINE)
        self.site = url if is_secure else url.replace("127.0.0.1", HOST)
        self.expects_failed_requests = False
        self._errors = []
        self.context.on("console", lambda m: m.type == "error" and self._errors.append(m.text))
        self.context.on("weberror", lambda error: self._errors.append(str(error.error)))
        self.page = self.context.new_page()

    def close(self):
        self.context.close()
        is_excused = _NETWORK_NOISE.match if self.expects_failed_requests else lambda _: False
        errors = [error for error in self._errors if not is_excused(error)]
        assert not errors, errors

    def open(self, path=""):
        self.page.goto(self.site + path)
        return self

    def join(self, game, key=None):
        self.open(f"/join/{game.id}#{key or game.host}")
        self.page.wait_for_url(f"**/play/{game.id}")
        return self

    def take(self, game, seat):
        """Opens a seat's link, and logs its rolls."""
        self.join(game, game.seats[seat]).tap("Log my rolls here")
        expect(self.page.locator("#take")).to_be_hidden()
        return self

    def press(self, name):
        """As a thumb does it, whether or not the button is lit just then."""
        self.settles().button(name).tap(force=True)

    def settles(self):
        """Waits until no control is dimmed for having just appeared."""
        expect(self.page.locator(".guarded, .arriving, .settling")).to_have_count(0)
        return self

    def is_accessible(self, state=""):
        results = Axe().run(self.settles().page)
        assert results.violations_count == 0, f"{state}: {results.generate_report()}"

    def screenshot(self, name, **options):
        """Saves one if the environment variable SCREENSHOTS names a folder."""
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.screenshot(path=f"{folder}/{name}.png", **options)

    def seated(self, game):
        """At the game with the host's key, also without JavaScript."""
        cookie = {"name": f"onedie_{game.id}", "value": f"1.{game.host}", "url": self.site}
        self.context.add_cookies([cookie])
        self.expects_failed_requests = True
        return self.open(f"/play/{game.id}")

    def fill(self, *names):
        """The set-up form's names, from its first row on."""
        for number, name in enumerate(names, 1):
            self.page.get_by_label(f"Player {number}").fill(name)

    def game(self, api):
        """The game on screen, to read through the API."""
        self.page.wait_for_url(re.compile("/play/[0-9a-f]{32}$"))
        id = urlsplit(self.page.url).path.rpartition("/")[2]
        return Table(api, id, {"host": None, "seats": []})

    def button(self, name):
        return self.page.get_by_role("button", name=str(name), exact=True)

    def tap(self, *names):
        for name in names:
            self.button(name).tap()

    def tap_starting(self, words):
        self.page.get_by_role("button", name=re.compile(f"^{words}")).tap()

    def follow(self, name):
        self.page.get_by_role("link", name=name).first.tap()

    def unfold(self, summary):
        self.page.locator("summary", has_text=summary).tap()

    def unfold_first(self, summary):
        self.page.locator("summary", has_text=summary).first.tap()

    def has_cached(self, path, text):
        """Whether the service worker's copy of this page has the text."""
        return text in self.page.evaluate("async path => (await caches.match(path)).text()", path)

    def go_offline(self):
        self.expects_failed_requests = True
        self.context.set_offline(True)

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def install(self):
        """Visits the start page, and waits until the site can work offline."""
        self.open().page.wait_for_function("() => navigator.serviceWorker.controller")
        return self

    def has_on_screen(self, *values):
        dice = "dice => dice.map(die => Number(die.getAttribute('aria-label')))"
        rows = self.page.locator("#paper tbody .die")
        expect(rows).to_have_count(len(values))
        eventually(lambda: rows.evaluate_all(dice) == list(values))

    def shows(self, *values):
        """Waits until this is the column, with no tap left waiting."""
        self.has_on_screen(*values)
        expect(self.page.locator('#board[aria-busy="true"]')).to_have_count(0)
        self.has_on_screen(*values)
