"""Whole games with no connection."""

from datetime import datetime

import pytest
from playwright.sync_api import expect

from onedie.phone.http import assets
from onedie.wording import variant_name
from tests.support.api import SCORING_CASES, TWO, Api, Table, cut_to, values
from tests.support.servers import embedded, eventually

WHOLE_GAMES = [case for case in SCORING_CASES if case["name"].endswith("2 playing")]
DRAWN = """() => [...document.querySelectorAll(".scores li, #paper tbody tr, .ending h2")]
    .map(part => part.innerText.replace(/\\s+/g, " ").replace("waiting ", ""))"""


@pytest.fixture
def installed(new_phone, wifi):
    phone = new_phone(wifi.url, is_secure=True).install()
    phone.expects_failed_requests = True
    wifi.switch("down")
    return phone


def start(phone, variant, *names):
    phone.open().page.get_by_role("link", name=variant_name(variant, "en"), exact=True).tap()
    for number, name in enumerate(names, 1):
        phone.page.get_by_label(f"Player {number}").fill(name)
    phone.tap("Start")
    phone.page.wait_for_url("**/play/local-*")


@pytest.mark.parametrize("case", WHOLE_GAMES, ids=lambda case: case["play"]["variant"])
def test_each_game_offline_ends_as_the_api_has_it(phone, new_phone, api, case):
    game, rows = api.game(**case["play"] | {"rolls": []}), case["sheet"]["rolls"]
    phone.join(game).go_offline()
    phone.page.keyboard.type("".join(f"{(row['guess'] or '')[:1]}{row['value']}" for row in rows))
    expect(phone.page.locator(".ending h2")).to_be_visible()
    offline = phone.page.evaluate(DRAWN)
    phone.context.set_offline(False)
    phone.shows(*values(case["sheet"]))
    assert cut_to(case["sheet"], game.get()) == case["sheet"]
    by_the_server = new_phone(java_script_enabled=False).open(f"/play/{game.id}")
    assert offline == by_the_server.page.evaluate(DRAWN)


def test_on_plain_http_the_open_page_corrects_finishes_and_plays_rematches(phone, api):
    game = api.game("sevens", players=TWO, house_rules={"rolls_per_player": 2})
    phone.join(game).go_offline()
    phone.tap(3, 4, 1, 6, 5, "Undo", 2)
    phone.sees("Åse wins with 2 points")
    expect(phone.button("Rematch")).to_be_visible()
    phone.follow("Correct roll 5")
    phone.tap(1, "Rematch", 3, 4, 3, 4, 4)
    phone.sees("Bo wins with 2 points")
    expect(phone.page.locator(".standing > span")).to_have_text(["Åse 1", "Bo 1"])
    phone.tap("Next: Cross off", 2)
    for needs_server in (lambda: phone.follow("Share"), lambda: phone.tap("Roll for me")):
        needs_server()
        phone.sees("needs a connection")

    phone.context.set_offline(False)
    phone.shows(2)
    second = Table(api, game.get()["rematch_id"], game.keys).get()
    assert (values(game.get()), values(second)) == ([3, 4, 1, 6, 1], [3, 4, 3, 4, 4])
    assert phone.game(api).id == second["rematch_id"]


def test_an_installed_site_starts_games_offline_and_sends_them_from_any_page(installed, wifi, api):
    start(installed, "runs", *TWO)
    installed.tap(2, 3)
    installed.page.reload()
    installed.tap(1)
    installed.sees("2 3 1 make a run")
    start(installed, "match")
    installed.tap(4, 4)
    installed.follow("All games")
    installed.sees("3 waiting")
    installed.sees("2 waiting")
    installed.open(f"/play/{'0' * 32}/share").sees("needs a connection")

    installed.open()
    wifi.switch("up")
    expect(installed.page.locator("#here")).not_to_contain_text("waiting")
    links = (
        installed.open()
        .page.locator("[data-game]")
        .evaluate_all("all => all.map(e => e.dataset.game)")
    )
    stored = [api.get(f"/v1/games/{id}").json() for id in links]
    stored.sort(key=lambda game: game["created_at"])
    assert [(g["variant"], values(g)) for g in stored] == [("runs", [2, 3, 1]), ("match", [4, 4])]
    assert [player["name"] for player in stored[1]["players"]] == TWO


def test_a_mistake_is_told_offline_too(installed):
    installed.open("/new/runs")
    for number in (1, 3):
        installed.page.get_by_label(f"Player {number}").fill("Bo")
    installed.tap("Start")
    installed.sees("Player 3 has the same name")


def test_a_game_that_the_server_refuses_is_edited_on_the_phone(installed, wifi, api):
    start(installed, "runs", "Strauß", "Bo")
    installed.tap(2, 3)
    # Release 1.1.0 let these two sit together, and such a game may still be waiting.
    installed.page.evaluate(
        """() => Object.keys(localStorage).forEach(
            name => localStorage[name] = localStorage[name].replace('"Bo"', '"Strauss"'))"""
    )
    wifi.switch("up")
    installed.sees("Player 2 has the same name")
    installed.tap("Change the set-up")
    installed.page.get_by_label("Player 2").fill("Cy")
    installed.tap("Save")
    installed.shows(2, 3)
    game = installed.game(api)
    assert (game.names(), values(game.get())) == (["Strauß", "Cy"], [2, 3])


def test_a_game_played_offline_bears_the_time_of_its_last_throw_whatever_the_phones_clock(
    installed, wifi, api
):
    installed.context.clock.set_system_time("2040-01-01T12:00:00Z")
    start(installed, "runs")
    installed.context.clock.set_system_time("2040-01-01T14:00:00Z")
    installed.tap(*[1] * 10)
    installed.has_on_screen(*[1] * 10)
    installed.context.clock.set_system_time("2040-01-01T17:00:00Z")
    wifi.switch("up")
    installed.shows(*[1] * 10)
    game = installed.game(api).get()
    age = datetime.fromisoformat(game["created_at"]) - datetime.fromisoformat(game["played_at"])
    assert age.total_seconds() == pytest.approx(3 * 3600, abs=60)


def test_a_new_release_replaces_the_cached_one(new_phone, sqlite_url, monkeypatch):
    def caches():
        return phone.page.evaluate("caches.keys()")

    with embedded(sqlite_url) as url, Api(url) as api:
        phone = new_phone(url, is_secure=True).install()
        assert api.get("/manifest.webmanifest").json()["display"] == "standalone"
        (old,) = caches()
        try:
            monkeypatch.setitem(
                assets.files(), "styles/page.css", assets.files()["styles/page.css"] + b"\n"
            )
            assets.release.cache_clear()
            phone.open()
            eventually(lambda: len(now := caches()) == 1 and now != [old])
        finally:
            monkeypatch.undo()
            assets.release.cache_clear()
        phone.page.close()


def test_the_cached_pages_follow_the_language(new_phone, wifi):
    phone = new_phone(wifi.url, is_secure=True).install()
    phone.tap("Norsk")
    phone.sees("Rekker")
    eventually(lambda: phone.has_cached("/new/runs", "Rekker"))
    phone.page.close()


def test_the_screen_is_kept_awake_during_a_game(new_phone, api):
    phone = new_phone(is_secure=True)
    phone.context.add_init_script(
        """navigator.wakeLock.request = async () => {
            // As WebKit does.
            if (!self.hasTapped) throw new DOMException("", "NotAllowedError");
            self.awake = true;
            return { release: () => (self.awake = false) };
        };
        addEventListener("pointerdown", () => (self.hasTapped = true));"""
    )
    phone.join(api.game(house_rules={"rolls_per_player": 2})).tap(1)
    phone.page.wait_for_function("() => self.awake")
    phone.tap(2)
    phone.page.wait_for_function("() => !self.awake")
