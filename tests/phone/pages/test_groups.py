"""The group's key, and which group a form offers."""

import time

from onedie.phone.http.cookies import MAX_GROUPS, SITTING_SECONDS
from tests.support.api import Api, new_key, ok
from tests.support.pages import hidden_fields, start
from tests.support.servers import embedded


def make(phone, **form):
    reply = phone.post("/groups", data={"once": new_key(), "name": "7B", **form})
    return reply.headers.get("location", "").removesuffix("/key") or reply


def test_the_key_has_a_page_of_its_own_and_is_never_on_the_board(phone):
    made = phone.post("/groups", data={"once": new_key(), "name": "7B"})
    page = made.headers["location"]
    assert "/join#group_" in phone.get(page).text
    assert "group_" not in phone.get(page.removesuffix("/key")).text
    phone.cookies.clear()
    assert phone.get(page).status_code == 403


def test_a_change_of_name_that_cannot_be_made_says_why(phone):
    group = phone.group()
    game = phone.finished_game(group=group.id)
    phone.post(f"/phone/group/{group.id}/join", json={"key": group.key})

    def send(**form):
        return phone.post(f"/group/{group.id}/people/{game.id}/0", data={"old": "Åse", **form})

    with game.unchanged():
        assert "have sat in the same game" in send(name="bo").text
    assert [send(name="Ann").status_code for _ in range(2)] == [303, 303]
    with game.unchanged():
        for page in (send(name="Anne"), send(remove="yes")):
            assert "has been renamed since" in page.text and hidden_fields(page)["old"] == "Ann"
    assert send(old="Ann", name="Anne").status_code == 303 and game.names() == ["Anne", "Bo"]


def test_the_start_page_names_the_group_that_was_scanned(phone):
    assert "Class 7B" in phone.get(f"/group/{phone.group().id}/start", follow_redirects=True).text


def test_no_key_is_dropped_without_asking(phone):
    boards = [make(phone) for _ in range(MAX_GROUPS)]
    other = phone.group()
    assert phone.get(f"/group/{other.id}/start").status_code == 303
    assert "no room for another" in make(phone).text
    assert phone.post(f"/phone/group/{other.id}/join", json={"key": other.key}).status_code == 403
    assert {phone.get(f"{board}/settings").status_code for board in boards} == {200}
    phone.post(f"{boards[3]}/forget")
    assert phone.get(f"{make(phone)}/settings").status_code == 200


def test_the_key_is_replaced_once_even_if_the_reply_is_lost(phone):
    group = phone.group()
    phone.post(f"/phone/group/{group.id}/join", json={"key": group.key})
    form, old = hidden_fields(phone.get(f"/group/{group.id}/settings")), dict(phone.cookies)
    for _ in range(2):
        phone.cookies = old
        assert phone.post(f"/group/{group.id}/key", data=form).status_code == 303
    assert group.call("PATCH", {}).status_code == 401
    new = next(c.value for c in phone.cookies.jar if group.key not in c.value).partition(".")[2]
    ok(group.call("PATCH", {}, key=new))


def test_each_table_can_choose_again(phone):
    board = make(phone, variant="runs")
    assert "Each table chooses" in phone.get(f"{board}/settings").text
    phone.post(f"{board}/settings", data={"name": "7B", "variant": "", "open": "yes"})
    assert phone.get(board.replace("/group/", "/v1/groups/")).json()["variant"] is None


def test_a_group_is_preselected_for_six_hours_or_if_it_is_always_to_be(phone):
    group = phone.group()

    def is_preselected(hours_later):
        phone.cookies.delete("http_onedie_group")
        cookies = dict(phone.cookies) | {
            "http_onedie_group": f"{group.id}.{time.time() - hours_later * 3600:.0f}"
        }
        header = {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())}
        return f'"{group.id}" selected' in phone.get("/new/runs", headers=header).text

    phone.get(f"/group/{group.id}/start")
    start(phone, player0="Åse", group=group.id)
    assert [is_preselected(hours) for hours in (5, SITTING_SECONDS / 3600 + 1)] == [True, False]
    start(phone, player0="Åse", group=group.id, always="yes")
    assert is_preselected(30 * 24)


def test_a_server_for_groups_lets_only_their_tables_start(sqlite_url):
    with embedded(sqlite_url) as url, Api(url) as api:
        group = api.group()
    with embedded(sqlite_url, public_games="groups") as url, Api(url) as phone:
        page = phone.get("/").text
        assert "Scan the code" in page and "/new/" not in page and '/groups"' not in page
        assert {
            phone.create().status_code,
            phone.call("POST", "/groups", {"name": "x"}).status_code,
        } == {401}
        assert {start(phone).status_code, phone.get("/groups").status_code} == {403}
        phone.get(f"/group/{group.id}/start")
        assert "/new/runs" in phone.get("/").text and "No group" not in phone.get("/new/runs").text
        assert start(phone, player0="Åse", group=group.id).status_code == 303
        ok(phone.create(group=group.id), 201)
