"""The pages as plain HTTP: what they refuse, and what they keep in cookies."""

from datetime import timedelta

import pytest

from onedie.games.play import creation
from onedie.phone.http.cookies import MAX_SERIES
from tests.support.api import TWO, Api, all_at_once, new_key, ok
from tests.support.pages import game_at, hidden_fields, join, start
from tests.support.servers import embedded


def test_a_form_sent_twice_makes_one_game_and_one_roll(phone):
    form = {"once": new_key(), "player0": "Åse", "player2": "Bo", "first_seat": "lots"}
    first, second = start(phone, **form), start(phone, **form)
    assert first.headers["location"] == second.headers["location"]
    assert start(phone, **form | {"player2": "Al"}).headers["location"] != first.headers["location"]

    game, path = game_at(phone, first), first.headers["location"]
    tap = hidden_fields(phone.get(path)) | {"action": "roll"}
    assert [phone.post(path, data=tap).status_code for _ in range(2)] == [303, 303]
    assert "sent once already" in phone.post(path, data=tap | {"value": 2}).text
    assert len(game.get()["rolls"]) == 1


def test_lots_can_fall_on_anyone(phone):
    form = {"player0": "a", "player1": "b", "first_seat": "lots"}
    games = [game_at(phone, start(phone, **form, once=f"{n:020}")) for n in range(20)]
    assert {game.get()["house_rules"]["first_seat"] for game in games} == {0, 1}


@pytest.mark.parametrize(
    ("form", "told"),
    [
        ({"player3": "åse"}, "Player 4 has the same name"),
        ({"player3": "x" * 41}, "player 4 is too long"),
        ({"target3": "7"}, "Player 4 has the same target"),
        ({"rolls_per_player": "ten"}, "from 2 to 100"),
        ({"first_seat": "1"}, "has no name"),
        ({"rolls": "1 h2"}, "Roll 2 has a guess"),
        ({"dice": "loaded"}, "not understood"),
    ],
)
def test_a_mistake_keeps_what_was_typed(phone, form, told):
    typed = {"player0": "Åse", "player3": '"><u>', "target0": "7", "target3": "9"} | form
    response = start(phone, "target_sum", **typed)
    assert response.status_code == 422 and told in response.text
    assert 'value="Åse"' in response.text and '"><u>' not in response.text


def test_cookies_are_lasting_guarded_and_bounded(phone):
    cookie = start(phone).headers["set-cookie"].lower()
    assert "httponly" in cookie and "samesite=lax" in cookie and "max-age=34560000" in cookie
    assert "secure" not in cookie
    for _ in range(MAX_SERIES + 2):
        start(phone, player0="🎲" * 40, player1="🎯" * 40)
    assert len(phone.cookies) == MAX_SERIES
    assert len(phone.get("/").request.headers["cookie"]) < 5000


def test_a_seat_key_never_replaces_a_host_key(phone):
    game = phone.game(players=TWO)
    assert join(phone, game, phone.game().host)["refusal"]["code"] == "key_invalid"
    for key, is_host in ((game.seats[0], False), (game.host, True), (game.seats[1], True)):
        assert join(phone, game, key)["outcome"] == "written"
        assert (game.host in phone.get(f"/play/{game.id}/share").text) == is_host


def test_the_api_reads_no_cookies(phone):
    game = game_at(phone, start(phone))
    assert game.roll(1).status_code == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": "http://dice.example.other.example", "Host": "dice.example"},
        {"Origin": "http://dice.example", "Host": "dice.example.org"},
        {"Origin": "http://mydice.example", "Host": "dice.example"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_cross_site_posts_are_refused(phone, headers):
    game = game_at(phone, start(phone))
    tap = {"once": "k", "expected_version": 0, "value": 3}
    for path in (f"/play/{game.id}", f"/phone/{game.id}/tap", "/new/runs", "/settings"):
        error = phone.post(path, data=tap, headers=headers)
        assert error.status_code == 403 and "another site" in error.text
    assert game.get()["rolls"] == []


@pytest.mark.parametrize("back", ["//other.example", "https://other.example", "/\\other.example"])
def test_the_switches_lead_only_to_this_site(phone, back):
    assert phone.post("/settings", data={"back": back}).headers["location"] == "/"


def test_wrong_links_get_a_page(phone):
    game = phone.game(rolls=[1])
    join(phone, game, game.seats[0])
    statuses = {"/rolls/5": 404, "/rolls/x": 404, "/names": 403, "/rolls/0/remove": 403}
    paths = {f"/play/{game.id}{path}": status for path, status in statuses.items()}
    paths |= dict.fromkeys(("/play/x", "/join/x", "/new/x", "/x", "/static/x"), 404)
    for path, status in paths.items():
        response = phone.get(path)
        assert (response.status_code, "All games" in response.text) == (status, True), path
        assert "default-src 'none'" in response.headers["content-security-policy"]


def test_a_closed_server_says_so(sqlite_url):
    with embedded(sqlite_url, public_games=False, app_keys="a:k") as url, Api(url) as phone:
        assert "only an app can start games" in start(phone).text


def test_links_shared_from_the_servers_own_screen_use_the_lan_address(sqlite_url):
    with embedded(sqlite_url, share_url="http://table.example:8000") as url, Api(url) as phone:
        path = start(phone).headers["location"]
        assert "http://table.example:8000/join/" in phone.get(f"{path}/share").text


def test_a_made_up_key_shows_nothing_of_a_series(phone):
    first = phone.finished_game()
    rematch = first.next_game()
    first.call("DELETE")
    for key, is_shown in (("host_made_up", False), (first.seats[0], True)):
        page = phone.get("/", headers={"Cookie": f"onedie_{first.id}=1.{key}"}).text
        assert (rematch.id in page, "Åse" in page) == (is_shown, is_shown)


def test_the_same_form_starts_a_new_game_once_the_first_has_been_played(phone):
    form = {"once": new_key()}
    path = start(phone, **form).headers["location"]
    phone.post(path, data=hidden_fields(phone.get(path)) | {"value": 3})
    again = [start(phone, **form).headers["location"] for _ in range(2)]
    assert again[0] == again[1] != path


def test_an_unfinished_game_outlasts_any_number_of_finished_ones(phone):
    unfinished = start(phone).headers["location"]
    for _ in range(MAX_SERIES + 2):
        start(phone, rolls="1 2", rolls_per_player=2)
    assert unfinished in phone.get("/").text and len(phone.cookies) == MAX_SERIES


def test_without_a_script_undo_asks_before_it_reopens_a_game_that_has_a_rematch(phone):
    game = phone.finished_game()
    game.next_game()
    join(phone, game, game.host)
    path = f"/play/{game.id}"
    with game.unchanged():
        question = phone.post(path, data=hidden_fields(phone.get(path)) | {"action": "undo"})
    phone.post(path, data=hidden_fields(question) | {"action": "undo"})
    assert game.get()["status"] == "in_progress"


def test_a_game_begun_offline_is_made_once_however_late(sqlite_url, monkeypatch):
    monkeypatch.setattr(creation, "CREATION_KEY_LIFE", timedelta(0))
    begun = {"kind": "new", "secret": new_key(), "play": {"variant": "runs"}}
    with embedded(sqlite_url) as url, Api(url) as phone:
        first, second = (phone.post("/phone/games", json=begun).json() for _ in range(2))
    assert first | {"now": 0} == second | {"now": 0} and first["role"] == "host"


def test_two_seats_handed_over_at_once_both_go_to_the_computer(phone):
    for _ in range(10):
        game = phone.game(players=["A", "B", "C"])
        join(phone, game, game.host)
        forms = [{"once": new_key(), "expected_version": 0, "computer": seat} for seat in (1, 2)]
        all_at_once(lambda form, id=game.id: phone.post(f"/play/{id}/computer", data=form), forms)
        assert game.get()["computer_seats"] == [1, 2]


def test_a_refused_swap_leaves_the_rematch_as_it_was(phone):
    group = phone.group()
    game = phone.finished_game(group=group.id).next_game()
    join(phone, game, game.host)
    form = {"once": new_key(), "variant": "sevens", "dice": "either", "player0": "Al"}
    form |= {"meant0": "other"}
    with game.unchanged():
        assert phone.post(f"/play/{game.id}/next", data=form | {"player1": "al"}).status_code == 422
        ok(group.call("PATCH", {"open": False}))
        assert "closed" in phone.post(f"/play/{game.id}/next", data=form).text
    ok(group.call("PATCH", {"open": True}))
    assert game_at(phone, phone.post(f"/play/{game.id}/next", data=form)).names() == ["Al"]
    assert game.get()["status"] == "ended"


@pytest.mark.parametrize("mark", [".", ")", ").", "]", "!", ",", "»", "%E2%80%A6"])
def test_a_link_opens_with_the_punctuation_that_follows_it_in_a_chat(phone, mark):
    game, group = phone.game(), phone.group()
    for path in (f"/play/{game.id}", f"/group/{group.id}", f"/group/{group.id}/start", "/new/runs"):
        assert phone.get(path + mark).headers["location"] == path


@pytest.mark.parametrize("path", ["/play/gone.", "/x).", "//other.example.", "/%5Cother.example."])
def test_a_wrong_link_with_punctuation_is_not_found_and_leads_to_no_other_site(phone, path):
    response = phone.get(f"{str(phone.base_url).rstrip('/')}{path}", follow_redirects=False)
    if response.is_redirect:
        assert response.headers["location"] in ("/play/gone", "/x", "/other.example")
        response = phone.get(response.headers["location"])
    assert response.status_code == 404


def test_rematch_on_an_old_page_swaps_no_game_that_the_table_has_moved_on_to(phone):
    first = phone.finished_game()
    second = first.next_game(variant="runs")
    second.rewrite([1] * 5)
    third = second.next_game()
    join(phone, first, first.host)
    with third.unchanged():
        assert (
            game_at(phone, phone.post(f"/play/{first.id}/next", data={"variant": ""})).id
            == second.id
        )
