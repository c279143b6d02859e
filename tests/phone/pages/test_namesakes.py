"""In a group a name is a person, so every form that gives one asks about a namesake."""

import re

import pytest

from tests.support.api import Table, new_key, ok
from tests.support.pages import hidden_fields, join

QUESTION = "Is this the Emma who played with Cato?"
TABLE = {"variant": "runs", "dice": "either", "player0": "Åse", "player1": "Bo", "player2": "emma"}


@pytest.fixture
def group(phone):
    group = phone.group()
    group.first = phone.finished_game(players=["Emma", "Cato"], group=group.id)
    return group


def test_the_names_on_offer_are_those_that_the_teacher_can_change(phone, group):
    join(phone, group.first, group.first.host)
    last = group.first
    for name, opening in (("Rude", None), ("Opened", 4), ("Dina", None)):
        chosen = {"variant": "runs", "players": ["Emma", name]}
        started = phone.post(f"/phone/{last.id}/rematch", json=chosen).json()
        last = Table(phone, started["game"]["id"], last.keys)
        if opening:
            ok(last.roll(opening), 201)
    phone.post(f"/phone/group/{group.id}/join", json={"key": group.key})
    offered = {name for name, _, _ in phone.get(f"/phone/group/{group.id}/names").json()["names"]}
    listed = re.findall(r"Change <bdi.*?>(\w+)", phone.get(f"/group/{group.id}/games").text)
    assert offered == set(listed) == {"Emma", "Cato", "Opened", "Dina"}


@pytest.mark.parametrize("door", ["start", "next", "latecomer", "names", "upload"])
def test_each_door_asks_and_seats_her_only_after_a_yes(phone, group, door):
    game = phone.finished_game(rolls=[1, 1, 2, 2, 3] if door == "next" else [], group=group.id)
    phone.get(f"/group/{group.id}/start")
    join(phone, game, game.host)
    shown = hidden_fields(phone.post("/import", data={"text": "3 5"}))
    path, form = {
        "start": ("/new/runs", TABLE | {"group": group.id}),
        "next": (f"/play/{game.id}/next", TABLE),
        "latecomer": (f"/play/{game.id}/players", {"name": "emma"}),
        "names": (f"/play/{game.id}/names", TABLE | {"player1": "emma", "meant1": "other"}),
        "upload": ("/import", shown | TABLE | {"text": "3 5", "group": group.id, "start": ""}),
    }[door]
    form |= {"once": new_key(), "expected_version": 0}
    asked = phone.post(path, data=form)
    assert QUESTION in re.sub("</?bdi.*?>", "", asked.text)
    assert len(group.ids(player="Emma")) == 1
    assert phone.post(path, data=form | {"same": "Emma"}).status_code == 303
    assert len(group.ids(player="Emma")) == 2


def rename(phone, group, game, seat, name, **form):
    phone.post(f"/phone/group/{group.id}/join", json={"key": group.key})
    path = f"/group/{group.id}/people/{game.id}/{seat}"
    return phone.post(path, data={"old": game.names()[seat], "name": name, **form})


def test_a_teacher_is_asked_before_two_people_are_merged(phone, group):
    game = phone.finished_game(players=["Ema", "Bo"], group=group.id)
    asked = rename(phone, group, game, 0, "Emma").text
    assert "Merge them" in asked and "To separate two people" in asked and group.wins()["Ema"] == 1
    assert rename(phone, group, game, 0, "Emma", merge="Emma").status_code == 303
    assert group.wins() == {"Emma": 2, "Bo": 0, "Cato": 0}


def test_two_who_have_sat_together_are_not_merged_in_any_game(phone, group):
    games = [phone.finished_game(players=["Cato", "Bo"], group=group.id) for _ in range(12)]
    before = group.wins()
    assert "they are two people" in rename(phone, group, games[0], 0, "Emma", merge="Emma").text
    assert group.wins() == before


def test_a_bad_name_on_the_persons_page_speaks_of_no_seat(phone, group):
    page = rename(phone, group, group.first, 0, "x" * 41).text
    assert "1 to 40 characters" in page and "Player 1" not in page
