"""The board's figures, the group's key, and which group a form offers."""

import html
import re
import time

from onedie.phone.http.cookies import MAX_GROUPS, SITTING_SECONDS
from tests.support.api import Api, new_key, ok
from tests.support.pages import hidden_fields, start
from tests.support.servers import embedded


def text_of(phone, group, part):
    found = phone.get(f"/phone/group/{group.id}/state").json()["board"][part]
    return " ".join(
        html.unescape(
            re.sub("</?(bdi|b|a)\\b.*?>|(<.*?>)", lambda m: " " if m[2] else "", found)
        ).split()
    )


def solo(phone, group, name, rolls, variant="match"):
    rules = {"rolls_per_player": len(rolls)}
    return phone.game(variant, players=[name], rolls=rolls, house_rules=rules, group=group.id)


def test_equal_results_share_a_place_and_a_record(phone):
    group = phone.group()
    for names in (["Åse", "Bo"], ["Cy", "Di"]):
        phone.finished_game(players=names, group=group.id)
    assert "1 Cy 1 2 1 1 Åse 1 2 1 3 Bo 0 0 1 3 Di" in text_of(phone, group, "leaders")
    assert "The record is 2 points, by Åse and Cy." in text_of(phone, group, "scores")


def test_points_are_compared_only_within_one_variant_and_length(phone):
    group = phone.group()
    for _ in range(3):
        solo(phone, group, "Often", [1, 1, 2])
    solo(phone, group, "Once", [1, 1, 1])
    assert "1 Once 2 1 2 Often 1 3" in text_of(phone, group, "leaders")
    solo(phone, group, "Long", [1, 1, 2] * 10)
    assert "Player Games Long 1 Often 3 Once 1" in text_of(phone, group, "leaders")
    records = re.findall(r"(\d+) rolls each.*?by (\w+)", text_of(phone, group, "scores"))
    assert records == [("3", "Once"), ("30", "Long")]


def test_each_tables_die_is_judged_and_the_table_named(phone):
    stuck, one_bad = phone.group(), phone.group()
    for face in range(1, 7):
        solo(phone, stuck, f"Face{face}", [face] * 21)
    assert "dice at these tables are very uneven" in text_of(phone, stuck, "die")
    for number in range(14):
        solo(phone, one_bad, f"Fair{number}", [(number + n) % 6 + 1 for n in range(21)])
    solo(phone, one_bad, "Sixten", [6] * 21)
    verdict = text_of(phone, one_bad, "die")
    assert "very uneven: Sixten. The other tables: Nothing suspicious in 294 throws" in verdict


def make(phone, **form):
    reply = phone.post("/groups", data={"once": new_key(), "name": "7B", **form})
    return reply.headers.get("location") or reply


def test_the_link_to_keep_is_shown_once_when_a_group_is_made(phone):
    board = make(phone)
    assert ["/join#group_" in phone.get(board).text for _ in range(2)] == [True, False]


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
        phone.cookies.delete("onedie_group")
        cookies = dict(phone.cookies) | {
            "onedie_group": f"{group.id}.{time.time() - hours_later * 3600:.0f}"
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
