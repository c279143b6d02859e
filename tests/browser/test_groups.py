"""A group on phones, its board, and a phone's own statistics."""

import random
from pathlib import Path

from playwright.sync_api import expect

from tests.support.api import ok
from tests.support.servers import eventually

NAME = '<img src=x onerror=alert(1)> "7B"'
SCREEN = {"viewport": {"width": 1280, "height": 720}, "is_mobile": False}


def make_group(phone, name="Family"):
    phone.open().follow("Make a group")
    phone.page.get_by_label("The group's name").fill(name)
    phone.page.get_by_label("Which game?").select_option("match")
    phone.page.get_by_label("Rolls each").fill("2")
    phone.tap("Make the group")
    phone.page.wait_for_url("**/group/*/key")
    phone.page.locator("main a.primary").tap()
    phone.page.wait_for_url("**/group/*")
    return phone.page.url.rpartition("/")[2]


def test_eight_tables_play_while_one_board_follows(new_phone, api):
    board, dice, streams = new_phone(**SCREEN), random.Random(1), []
    group = make_group(board, NAME)
    board.page.goto("about:blank")
    board.page.on("request", lambda request: "/stream" in request.url and streams.append(request))
    board.open(f"/group/{group}")
    tables = [new_phone().open(f"/group/{group}/start") for _ in range(8)]
    for number, table in enumerate(tables):
        table.page.get_by_label("Player 1").fill(f"=A{number}")
        table.page.get_by_label("Player 2").fill(f"<b>{number}</b>")
        table.tap("Start")
    expect(board.page.locator(".tables .in_progress")).to_have_count(8)
    for _ in range(5):
        for table in tables:
            table.tap(dice.randint(1, 6))
    expect(board.page.locator(".tables .finished")).to_have_count(8)
    board.sees("After 8 finished games")
    board.sees("40 rolls")
    stats = ok(api.call("GET", f"/stats?group={group}"))
    leaders = board.page.locator(".leaders tbody th").all_text_contents()
    assert sorted(leaders) == sorted(player["name"] for player in stats["players"])
    expect(board.page.locator("h1")).to_have_text(NAME)
    assert board.page.locator("img, .who b").count() == 0 and len(streams) == 1

    with board.page.expect_download() as download:
        board.follow("Download")
    lines = Path(download.value.path()).read_text(encoding="utf-8-sig").splitlines()
    assert len(lines) == 41 and sum(",'=A" in line for line in lines) == 16


def test_whoever_has_the_key_edits_removes_and_closes(new_phone, api):
    group = api.group()
    kept, removed = api.finished_game(group=group.id), api.game(group=group.id)
    board, teacher = new_phone().open(f"/group/{group.id}"), new_phone()
    teacher.open(f"/group/{group.id}/join%23{group.key}").follow("Every game")
    teacher.unfold_first("Remove this game")
    teacher.tap("Delete it for good")
    expect(board.page.locator(".tables li")).to_have_count(1)
    assert removed.call("GET").status_code == 404

    teacher.follow("Match")
    teacher.follow("Correct roll 2")
    teacher.page.locator("#correction").get_by_role("button", name="6").tap()
    eventually(lambda: kept.get()["rolls"][1]["value"] == 6)
    teacher.follow("Share")
    expect(teacher.page.locator("input[readonly]")).to_have_count(1)

    teacher.open(f"/group/{group.id}/settings").page.get_by_label("Take new games").uncheck()
    teacher.tap("Save")
    board.sees("closed")
    board.expects_failed_requests = True
    board.open(f"/group/{group.id}/start").sees("closed to new games")
    board.open(f"/group/{group.id}/settings").sees("Only a device with the group's key")


def test_a_familys_games_gather_by_themselves_even_offline(new_phone, api):
    phone = new_phone(is_secure=True).install()
    group = make_group(phone)
    phone.open("/new/sevens").fill("Åse")
    phone.page.get_by_label("Always use this group").check()
    phone.tap("Start")
    phone.game(api)
    phone.open()
    eventually(lambda: phone.has_cached("/new/runs", f'"{group}" selected'))
    phone.go_offline()
    phone.follow("Runs")
    expect(phone.page.get_by_label("The game counts in")).to_have_value(group)
    phone.tap("Start", 1, 2)
    phone.context.set_offline(False)
    phone.shows(1, 2)
    phone.open("/new/match").page.get_by_label("The game counts in").select_option("")
    phone.tap("Start")
    phone.game(api)
    assert ok(api.call("GET", f"/stats?group={group}"))["die"]["faces"] == [1, 1, 0, 0, 0, 0]
    assert len(ok(api.call("GET", f"/summaries?group={group}"))["items"]) == 2


def test_a_phones_own_games_have_statistics_and_personal_bests(phone, api):
    first = api.finished_game()
    second = first.next_game()
    ok(second.rewrite([1, 1, 1, 1, 1]))
    api.finished_game(players=["Someone", "Else"])
    phone.join(first, first.seats[1]).open().follow("Statistics")
    phone.sees("After 2 finished games")
    phone.sees("Too few rolls to tell")
    expect(phone.page.locator("a.line")).to_have_text(["Åse 2", "Bo 2"])
    expect(phone.page.get_by_text("Someone")).to_have_count(0)
