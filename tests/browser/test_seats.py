"""The computer, a latecomer, stopping, a wrong next game, revoking, and frames."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, Api, values
from tests.support.phones import HOST
from tests.support.servers import embedded, eventually


def in_menu(phone, link):
    phone.unfold("More")
    phone.follow(link)


def test_playing_against_the_computer(new_phone, sqlite_url):
    with embedded(sqlite_url, dice=[5, 6]) as url, Api(url) as api:
        phone = new_phone(url, is_secure=True).install().open("/new/match")
        phone.page.get_by_label("Player 1").fill("Åse")
        phone.page.get_by_label("Computer 2").check()
        phone.tap("Start")
        assert phone.game(api).get()["computer_seats"] == [1]
        phone.tap(1, 2)
        phone.shows(1, 2, 5)
        phone.tap("Undo")
        phone.shows(1)
        phone.go_offline()
        phone.tap(3)
        phone.sees("is played by the server")
        expect(phone.button(4)).to_be_disabled()
        phone.context.set_offline(False)
        phone.shows(1, 3, 6)
        expect(phone.open("/new/runs").page.get_by_label("Computer 2")).to_be_checked()


def test_a_latecomer_joins_and_the_computer_takes_a_seat_that_is_left(new_phone, api):
    game = api.game("target_sum", players=["Åse"], targets=[7], rolls=[3])
    host = new_phone().join(game)
    host.expects_failed_requests = True
    in_menu(host, "Add or replace")
    host.page.get_by_label("Player 2").fill("åse")
    host.tap("Add the player")
    host.sees("Player 2 has the same name")
    host.page.get_by_label("Player 2").fill("Bo")
    host.page.get_by_role("button", name="Add the player").dblclick()
    host.sees("target 6")
    host.follow("Share")
    guest = new_phone()
    guest.page.goto(host.page.locator("#seat1").input_value())
    guest.sees("You are Bo")
    game.roll(1)
    in_menu(host.join(game), "Add or replace")
    host.sees("only before the first turn")
    host.tap("Let the computer play for Bo")
    guest.sees("computer")
    assert [row["source"] for row in game.get()["rolls"]] == ["client", "client", "computer"]


def test_a_game_is_stopped_and_taken_up_again(new_phone, api):
    game = api.game(players=TWO, rolls=[1, 2], dice="physical")
    host, guest = new_phone().join(game), new_phone().take(game, 1)
    in_menu(host, "Stop this game")
    host.tap("Stop this game")
    guest.sees("This game was stopped")
    expect(guest.button("Undo")).to_be_disabled()
    host.tap("Undo")
    expect(guest.button(3)).to_be_enabled()
    guest.tap(3)
    host.shows(1, 2, 3)


def test_a_seat_swaps_a_wrong_next_game_and_keeps_the_standing(new_phone, api):
    wrong = api.finished_game().next_game(variant="sevens")
    host, guest = new_phone().join(wrong), new_phone().join(wrong, wrong.seats[1])
    guest.follow("Choose another instead")
    guest.page.get_by_label("Which game?").select_option("runs")
    guest.tap("Start")
    host.follow("Go to the next game")
    host.sees("Bo takes the first turn")
    right = host.game(api)
    assert (right.get()["variant"], right.id) == ("runs", guest.game(api).id)
    assert [player["wins"] for player in right.get("/series")["players"]] == [1, 0]


def test_fixed_names_reach_the_whole_series(phone, api):
    first = api.finished_game()
    in_menu(phone.join(first.next_game()), "Fix names")
    phone.page.get_by_label("Player 2").fill("Bjørn")
    phone.page.get_by_label("Erase the old names").check()
    phone.tap("Save")
    phone.page.get_by_label("Yes. Change").check()
    phone.tap("Save")
    phone.sees("Bjørn takes the first turn")
    assert first.history()[0]["change"]["players"] == ["Åse", "Bjørn"]


def test_revoking_keeps_the_host_in_and_shuts_the_others_out(new_phone, api):
    game = api.game(players=TWO)
    host, guest = new_phone().join(game), new_phone().take(game, 0)
    idle = new_phone().join(game, game.seats[1])
    idle.expects_failed_requests = True
    idle.sees("You are Bo")
    guest.go_offline()
    guest.tap(4)
    host.follow("Share")
    host.unfold("Revoke the links")
    host.tap("Revoke them and make new ones")
    host.sees("These are the new ones")
    idle.sees("the host has revoked it")
    expect(idle.page.locator("#pad, h1 small").filter(visible=True)).to_have_count(0)
    idle.open(f"/join/{game.id}#{game.seats[1]}").sees("may have revoked it")
    new_link = host.page.locator("#seat0").input_value()
    guest.context.set_offline(False)
    guest.sees("no longer works")
    assert game.roll(1).status_code == 401
    guest.page.goto(new_link)
    guest.shows(4)
    expect(guest.page.get_by_text("no longer works").filter(visible=True)).to_have_count(0)
    host.open(f"/play/{game.id}").shows(4)
    host.tap(2)
    eventually(lambda: values(game.get()) == [4, 2])


@contextmanager
def site_that_frames():
    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(
                f'<iframe width="340" height="600" src="{self.path[2:]}"></iframe>'.encode()
            )

    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@pytest.mark.parametrize("host", [HOST, "127.0.0.1"])
def test_a_named_site_can_frame_a_game_but_only_to_watch(new_phone, sqlite_url, host):
    with (
        site_that_frames() as port,
        embedded(sqlite_url, frame_ancestors=f"http://{host}:{port}") as url,
        Api(url) as api,
    ):
        game, group = api.game(), api.group()
        phone = new_phone(url, is_secure=host != HOST).join(game)
        # The server stops while the frame is still watching.
        phone.expects_failed_requests = True
        phone.page.goto(f"http://{host}:{port}/?{phone.site}/play/{game.id}")
        frame = phone.page.frame_locator("iframe")
        game.roll(4)
        expect(frame.locator("#paper tbody .die")).to_have_count(1)
        expect(frame.get_by_role("link", name="a tab of its own")).to_be_visible()
        expect(frame.locator("#pad")).to_be_hidden()
        for path, ancestors in (
            (f"/group/{group.id}", f"http://{host}:{port}"),
            *((path, "'none'") for path in ("/", f"/play/{game.id}/share", f"/join/{game.id}")),
        ):
            assert (
                api.get(path).headers["content-security-policy"].endswith(f"ancestors {ancestors}")
            )
