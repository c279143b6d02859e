"""Two lessons a day apart, as their teacher sees them."""

import io
import random
import re
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import combinations
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import zxingcpp
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from tests.support.api import ok
from tests.support.servers import eventually

SIZES = {
    "XGA": (1024, 768),
    "720p": (1280, 720),
    "WXGA": (1280, 800),
    "1080p": (1920, 1080),
    "phone": (360, 640),
}
FIRST_NAMES = re.findall(
    r"\w+",
    """Ada Bo Cato Dina Emma Finn Gro Hugo Ida Jon Kari Leo Mia Nils Oda Per Runa Sami Tuva Ulrik
    Vera Yusuf Åse Øystein Amir Britt Chen Dag Eira Benedicte""",
)


def screen(size="720p", **options):
    width, height = SIZES[size]
    return {"viewport": {"width": width, "height": height}, "is_mobile": width < 500, **options}


def lesson(api, group, tables, seats=4, seed=1, **play):
    """Most tables have finished, and some are still playing."""
    dice = random.Random(seed)
    names = (
        f"{name} {letter}".strip() for letter in " ABCDEFGHIJ"[seed - 1 :] for name in FIRST_NAMES
    )
    return [
        api.game(
            players=[next(names) for _ in range(seats)],
            rolls=[dice.randint(1, 6) for _ in range(seats * 10 + 1 if n % 3 < 2 else 9)],
            group=group.id,
            **play,
        )
        for n in range(tables)
    ]


def assert_recount(board, games):
    expect(board.page.locator(".tables > li")).to_have_count(len(games))
    states = [game.get() for game in games]
    finished = [state for state in states if state["winners"]]
    wins = Counter({player["name"]: 0 for state in finished for player in state["players"]})
    wins.update(state["players"][seat]["name"] for state in finished for seat in state["winners"])
    rows = "rows => rows.map(row => [row.cells[1].textContent, Number(row.cells[2].textContent)])"
    eventually(
        lambda: dict(board.page.locator(".leaders tbody tr").evaluate_all(rows)) == dict(wins)
    )
    board.sees(
        re.compile(f" {sum(len(state['rolls']) for state in finished)} (rolls|so far)")
        if finished
        else "No game is finished"
    )
    with board.page.expect_download() as download:
        board.follow("Download")
    lines = Path(download.value.path()).read_text(encoding="utf-8-sig").splitlines()[1:]
    assert {line[:32] for line in lines} == {game.id for game in games}


def test_each_period_equals_a_recount_by_the_viewers_clock(new_phone, api):
    group, zone = api.group(), ZoneInfo("Pacific/Kiritimati")
    # A Wednesday, some weeks ago. Its first hours are still Tuesday at the server.
    today = datetime.now(zone).replace(hour=0, minute=0, second=0, microsecond=0)
    midnight = today - timedelta(days=today.weekday() + 12)

    def played(tables, **before_midnight):
        at = (midnight - timedelta(**before_midnight)).astimezone(UTC)
        return lesson(api, group, tables, 2, seed=tables, played_at=at.isoformat())

    last_week, tuesday, wednesday = played(2, days=3), played(5, seconds=1), played(4, seconds=0)
    board = new_phone(**screen(timezone_id=zone.key))
    board.context.clock.install(time=midnight - timedelta(minutes=10))
    assert_recount(board.open(f"/group/{group.id}"), tuesday)
    board.context.clock.set_system_time(midnight + timedelta(minutes=1))
    assert_recount(board, wednesday)
    board.follow("This week")
    assert_recount(board, tuesday + wednesday)
    board.follow("All time")
    assert_recount(board, last_week + tuesday + wednesday)
    board.context.clock.set_system_time(midnight + timedelta(days=9))
    board.follow("Today")
    board.follow("Show the latest day with games")
    assert_recount(board, wednesday)
    expect(board.page.locator("#day")).to_have_text(
        f"{midnight:%b} {midnight.day}, {midnight.year}"
    )

    board.tap("New lesson")
    board.sees("no games to show in this period")
    now = lesson(api, group, 3, 2)
    assert_recount(board, now)
    address = board.page.url
    assert_recount(board.open(f"/group/{group.id}"), now)
    assert board.page.url == address and "period=lesson" in address


def test_games_that_span_a_lessons_start_or_a_time_offline_count_when_they_end(new_phone, api):
    group, short = api.group(), {"house_rules": {"rolls_per_player": 2}}
    early, spanning, offline = (
        api.game("match", players=[name, f"{name} 2"], group=group.id, **short)
        for name in ("Early", "Spanning", "Offline")
    )
    early.finish(0), spanning.roll(1)
    away = new_phone().join(offline)
    away.go_offline()
    away.tap(1, 1, 2, 2, 3)
    away.sees("Offline wins")
    # The server takes a shorter wait for the request's own time.
    away.page.wait_for_timeout(5500)

    board = new_phone(**screen()).open(f"/group/{group.id}")
    board.tap("New lesson")
    board.sees("no games to show in this period")
    for value in (1, 2, 2, 3):
        ok(spanning.roll(value), 201)
    away.context.set_offline(False)
    away.shows(1, 1, 2, 2, 3)
    assert_recount(board, [spanning])
    board.follow("All time")
    assert_recount(board, [early, spanning, offline])


def test_the_next_games_form_asks_about_a_namesake_too(phone, api):
    group = api.group()
    api.game(players=["Emma", "Cato"], group=group.id)
    game = api.finished_game(group=group.id)
    phone.join(game).follow("Choose another game")
    phone.page.get_by_label("Player 3").fill("Emma")
    phone.tap("Start")
    phone.sees("Is this the Emma who played with Cato?")
    assert game.get()["rematch_id"] is None
    phone.tap("Yes")
    eventually(lambda: len(group.ids(player="Emma")) == 2)


@pytest.mark.parametrize("locale", ["en-GB", "nb-NO"])
@pytest.mark.parametrize("size", ["720p", "1080p"])
def test_the_code_on_the_teachers_screen_scans(new_phone, api, size, locale):
    lesson(api, group := api.group(), 17, 2)
    api.finished_game(group=group.id)
    teacher = new_phone(**screen(size, locale=locale)).open(f"/group/{group.id}/join#{group.key}")
    expect(teacher.page.locator("#turning")).to_be_visible()
    picture = Image.open(io.BytesIO(teacher.page.screenshot()))
    found = [code.text for code in zxingcpp.read_barcodes(picture)]
    assert found == [f"{teacher.site}/group/{group.id}/start"]


def test_each_table_has_one_card_however_much_the_others_play(new_phone, api):
    group = api.group()
    early, busy = (
        api.finished_game(players=[name, "Bo"], group=group.id) for name in ("Early", "Busy")
    )
    for _ in range(45):
        busy = busy.next_game().finish(0)
    ok(early.next_game().end()), ok(api.game(rolls=[1], group=group.id).end())
    page = new_phone(**screen()).open(f"/group/{group.id}").page
    cards = page.locator(".tables > li").evaluate_all("all => all.map(card => card.dataset.game)")
    assert cards == [early.id, busy.id]


def test_a_second_emma_is_asked_and_a_rescan_finds_the_unfinished_game(new_phone, api):
    group = api.group(variant="runs")
    (
        api.game(players=["Emma", "Cato", "Dina"], group=group.id),
        api.game(players=["Finn"], group=group.id),
    )
    pupil = new_phone().open(f"/group/{group.id}/start")
    pupil.tap("Start")
    pupil.sees("every player needs a name")
    pupil.tap("Finn")
    pupil.page.get_by_label("Player 2").fill("emma")
    pupil.tap("Start")
    pupil.sees("Is this the Finn who has played")
    pupil.tap("Yes")
    pupil.sees("Is this the Emma who played with Cato and Dina?")
    pupil.tap("No, someone else")
    pupil.sees("Add an initial")
    pupil.page.get_by_label("Player 2").fill("Emma K")
    pupil.tap("Start")
    game = pupil.game(api)
    assert game.names() == ["Finn", "Emma K"]
    pupil.open(f"/group/{group.id}/start").follow("Go to the unfinished game")
    assert pupil.game(api).id == game.id


def test_the_key_renames_merges_and_removes_and_the_form_does_not_bring_a_name_back(new_phone, api):
    group = api.group(variant="match")
    rude = api.finished_game(players=["Rude", "Bo"], group=group.id)
    api.finished_game(players=["Emma", "Worse"], group=group.id)
    pupil, teacher = new_phone().seated(rude), new_phone(**screen())
    expect(pupil.open(f"/group/{group.id}").page.locator("a.who[href]")).to_have_count(0)
    teacher.open(f"/group/{group.id}/join#{group.key}").follow("Rude")
    teacher.expects_failed_requests = True
    teacher.page.get_by_label("The new name").fill("Emma")
    teacher.tap("Rename everywhere")
    teacher.page.get_by_label("Merge them").check()
    teacher.tap("Rename everywhere")
    teacher.page.locator(".tables").get_by_role("link", name="Worse", exact=True).tap()
    teacher.unfold("Remove this person")
    teacher.tap("Remove them for good")
    expect(teacher.page.locator(".leaders tbody tr")).to_have_text(["1Emma222", "2Bo001"])
    assert "Rude" not in str(rude.history())
    expect(pupil.open(f"/group/{group.id}/start").page.get_by_label("Player 1")).to_have_value(
        "Emma"
    )

    pupil.open(f"/play/{rude.id}/names").fill("Rude")
    ok(group.call("PATCH", {"open": False}))
    pupil.tap("Save")
    pupil.sees("The group is closed")


def test_the_hosts_tap_on_a_name_reaches_the_person_before_the_script_has_come(new_phone, api):
    group = api.group(variant="match")
    game = api.game(players=["Rude", "Bo"], group=group.id)
    teacher = new_phone(**screen())
    teacher.open(f"/group/{group.id}/join#{group.key}").sees("Settings")
    teacher.expects_failed_requests = True
    teacher.context.route("**/pages/board*.js*", lambda route: route.abort())
    with teacher.page.expect_event("requestfailed", lambda request: "board" in request.url):
        teacher.page.reload()
    name = teacher.page.locator(".tables .who").first.bounding_box()
    with teacher.page.expect_navigation():
        teacher.page.touchscreen.tap(name["x"] + 5, name["y"] + name["height"] / 2)
    assert teacher.page.url.endswith(f"/group/{group.id}/people/{game.id}/0")


@pytest.mark.parametrize("route", ["stream", "state"])
def test_names_that_arrive_later_are_links_for_the_host_alone(new_phone, api, route):
    group = api.group(variant="match")
    pupil, teacher = new_phone(**screen()), new_phone(**screen())
    if route == "state":
        for phone in (pupil, teacher):
            phone.expects_failed_requests = True
            phone.context.route("**/stream?*", lambda route: route.abort())
    pupil.open(f"/group/{group.id}")
    teacher.open(f"/group/{group.id}/join#{group.key}").sees("Settings")
    api.finished_game(players=["Ada", "Bo"], group=group.id)
    for phone, links in ((teacher, 4), (pupil, 0)):
        expect(phone.page.locator("a.who")).to_have_count(4)
        expect(phone.page.locator("a.who[href]")).to_have_count(links)


def test_cards_change_in_place_and_only_a_finish_is_spoken(new_phone, api):
    group, two = api.group(), {"house_rules": {"rolls_per_player": 3}}
    first, second = (
        api.game(players=[name], group=group.id, **two) for name in ("Zed", "<b>Al</b>")
    )
    page = new_phone(**screen()).open(f"/group/{group.id}").page
    link = page.locator(".tables .covering").nth(1).element_handle()
    link.focus()
    api.game(players=["Aa"], group=group.id), first.roll(4)
    for value in (1, 2, 3):
        second.roll(value)
    expect(page.locator("#news p")).to_have_text(["Finished: <b>Al</b> 3."])
    assert link.evaluate("link => link === document.activeElement && !link.closest('.in_progress')")


def test_seven_visible_boards_all_follow(phone, api):
    group, pages = api.group(), [phone.context.new_page() for _ in range(7)]
    for phone.page in pages:
        phone.open(f"/group/{group.id}")
    api.finished_game(group=group.id)
    for phone.page in pages:
        phone.sees("After 1 finished game")


@pytest.mark.parametrize("tables", [1, 4, 15, 40])
def test_the_board_fits_one_screen_and_is_accessible(new_phone, api, tables):
    group = api.group()
    lesson(api, group, tables)
    if tables > 1:
        api.game("match", players=["Sixten", "Siri"], rolls=[6] * 21, group=group.id).call(
            "DELETE" if tables <= 15 else "GET"
        )
    for size, (_, height) in SIZES.items():
        board = new_phone(**screen(size)).open(f"/group/{group.id}")
        page = board.page
        board.sees("Is the die fair?")
        board.screenshot(f"board {tables} {size}")
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
        if size == "phone":
            for first in (".invite .primary", ".leaders tbody tr:first-child"):
                expect(page.locator(first).first).to_be_in_viewport(ratio=0.99)
            continue
        assert page.evaluate("document.documentElement.scrollHeight") == height
        expect(page.locator(".tables > li:visible")).to_have_count(min(tables, 15))
        needed = ".tables :is(.line, progress), .invite .code, .first, .bars, .says > p, p.says"
        for part in page.locator(needed).filter(visible=True).all():
            expect(part).to_be_in_viewport(ratio=0.98)
        assert page.locator(".tables > li").evaluate_all(
            "all => all.every(li => li.scrollHeight <= li.clientHeight + 1)"
        )
        board.tap("Show the code large")
        assert page.locator("#large svg").bounding_box()["height"] > height * 0.7


def cut_off(page, selector):
    """The text of each of these elements that is too small for its content."""
    return page.locator(selector).evaluate_all(
        """all => all
            .filter(e => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 1)
            .map(e => e.textContent)"""
    )


@pytest.mark.parametrize("locale", ["en-GB", "nb-NO"])
@pytest.mark.parametrize(("tables", "suspects"), [(4, 1), (4, 3), (15, 1), (15, 3), (15, 8)])
def test_suspects_are_shown_whole_and_with_the_chance_of_a_false_alarm(
    new_phone, api, tables, suspects, locale
):
    lesson(api, group := api.group(), tables - suspects)
    for n in range(suspects):
        players = [f"{name} {'STUVWXYZ'[n]}" for name in ("Benedicte", "Øystein", "Siri", "Amir")]
        api.game(players=players, rolls=[n % 6 + 1] * 41, group=group.id)
    for size in SIZES:
        board = new_phone(**screen(size, locale=locale)).open(f"/group/{group.id}")
        page = board.page
        page.locator("#die").scroll_into_view_if_needed()
        board.screenshot(f"suspects {suspects} of {tables} {locale} {size}")
        expect(page.locator(".suspects li")).to_have_count(min(suspects, 7))
        chance = page.get_by_text(re.compile("one group in twenty|én av tjue grupper"))
        for part in (chance, *page.locator(".suspects li").all()):
            expect(part).to_be_in_viewport(ratio=0.98)
        assert cut_off(page, "#die :is(.card, .says)") == []
        if suspects <= 3:
            assert cut_off(page, ".suspects li") == []


@pytest.mark.parametrize("locale", ["en-GB", "nb-NO"])
def test_the_leaderboard_cuts_only_a_name_that_has_no_room(new_phone, api, locale):
    group, long = api.group(), "Maximiliana Wilhelmina Bartholomew"
    for players in (["Alexandra B", "Mohammed"], ["Anne-Marie", long]):
        api.game(players=players, rolls=[1, 2, 3, 4, 5, 6, 1] * 3, group=group.id)
    for width, height in (*SIZES.values(), (320, 568)):
        viewport = {"width": width, "height": height}
        board = new_phone(viewport=viewport, is_mobile=width < 500, locale=locale)
        page = board.open(f"/group/{group.id}").page
        board.screenshot(f"leaders {locale} {width} {height}")
        assert "".join(cut_off(page, ".leaders .parted span")) in ("Maximiliana Wilhelmina", long)
        assert cut_off(page, "#leaders, .leaders thead th:not(:first-child)") == []
        headings, first_row, *_ = (row.bounding_box() for row in page.locator(".leaders tr").all())
        assert headings["height"] <= first_row["height"]


def test_a_card_of_two_players_gives_a_long_name_two_lines(new_phone, api):
    lesson(api, group := api.group(), 13, seats=2)
    for players in (["Kristian Østergård", "Mohammed Abdirahman"], ["Alexandra B", "Anne-Marie"]):
        api.finished_game(players=players, group=group.id)
    for size in SIZES:
        board = new_phone(**screen(size)).open(f"/group/{group.id}")
        board.screenshot(f"long names {size}")
        expect(board.page.locator(".tables .long")).to_have_count(4)
        assert cut_off(board.page, ".tables > li, .long .parted span") == []


def test_every_game_has_room_for_a_link_to_each_of_four_players(new_phone, api):
    group = api.group()
    for players in (["Ingrid", "Benedicte", "Øystein", "Mohammed"], ["Ada"], ["W" * 40, "Bo"]):
        api.game(players=players, group=group.id)
    for size in ("phone", "720p"):
        teacher = new_phone(**screen(size)).open(f"/group/{group.id}/join#{group.key}")
        teacher.follow("Every game")
        page = teacher.page
        assert page.get_by_role("link", name="Change Ingrid").inner_text() == "Change Ingrid"
        teacher.screenshot(f"every game {size}", full_page=True)
        boxes = [each.bounding_box() for each in page.locator(".recent :is(a, summary)").all()]
        for a, b in combinations(boxes, 2):
            assert any(
                a[start] + a[length] <= b[start] + 1 or b[start] + b[length] <= a[start] + 1
                for start, length in (("x", "width"), ("y", "height"))
            )
        assert cut_off(page, ".recent li") == []


def test_more_tables_take_turns_until_they_are_held(new_phone, api):
    lesson(api, group := api.group(), 20, 2)
    board = new_phone(**screen())
    board.context.clock.install()
    shown = board.open(f"/group/{group.id}").page.locator(".tables > li:visible")
    expect(shown).to_have_count(15)
    board.context.clock.fast_forward(10_000)
    expect(shown).to_have_count(5)
    board.tap("Pause")
    board.context.clock.fast_forward(10_000)
    expect(shown).to_have_count(5)
