"""The time of play, the filters on it, and the export's details."""

import csv
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.api import TWO, invalid, new_key, ok, refused

PAPER = "2020-05-17T12:00:00Z"


def test_a_game_is_played_when_it_is_created_unless_its_creator_says(api):
    plain, paper = api.game().get(), api.finished_game(played_at="2020-05-17T14:00:00+02:00")
    assert (plain["played_at"], paper.get()["played_at"]) == (plain["created_at"], PAPER)
    second = paper.next_game()
    assert second.get()["played_at"] == second.get()["created_at"]
    assert second.finish(0).next_game(played_at=PAPER).get()["played_at"] == PAPER
    once = new_key()
    ok(api.create(played_at=PAPER, once=once), 201)
    refused(api.create(once=once), 422, "idempotency_key_reused")


@pytest.mark.parametrize(
    "time",
    [
        (datetime.now(UTC) + timedelta(days=2)).isoformat(),
        *("2020-05-17T12:00:00", "20200517", 1589716800, "0001-01-01T00:00:00+14:00"),
        "9999-12-31T23:00:00-14:00",
    ],
    ids=range(6),
)
def test_a_time_that_is_ahead_or_unclear_is_refused(api, time):
    invalid(api.create(played_at=time), "/played_at")
    with (game := api.finished_game()).unchanged():
        invalid(game.rematch(played_at=time), "/played_at")


def test_the_filters(api):
    group = api.group()
    paper = api.finished_game(players=["Old", "Bo"], group=group.id, played_at=PAPER)
    today, long = api.finished_game(group=group.id), api.game(group=group.id)
    assert group.ids(played_before="2021-01-01T00:00:00Z") == [paper.id]
    assert group.ids(played_after="2021-01-01T00:00:00Z") == [long.id, today.id]
    assert group.ids(finished_before=today.get()["finished_at"]) == [paper.id]
    assert group.ids(rolls_per_player=10) == [long.id]
    for name in ("created_after", "played_before", "updated_after"):
        invalid(api.call("GET", f"/stats?group={group.id}&{name}=20270101"), f"/{name}")


def test_a_game_on_the_border_of_two_periods_is_in_the_later_one(api):
    group = api.group()
    game = api.finished_game(group=group.id, played_at=PAPER)
    assert (group.ids(played_before=PAPER), group.ids(played_after=PAPER)) == ([], [game.id])


def test_a_game_with_no_time_is_played_when_it_first_finishes(api):
    game, paper = (
        api.finished_game(rolls=[1], **play).finish(0) for play in ({}, {"played_at": PAPER})
    )
    first = game.get()
    assert first["played_at"] == first["finished_at"] != first["created_at"]
    ok(game.undo()), ok(game.roll(6), 201)
    assert game.get()["played_at"] == first["played_at"] != game.get()["finished_at"]
    assert paper.get()["played_at"] == PAPER


def test_a_record_is_held_by_whoever_played_it_first(api):
    group = api.group()
    api.finished_game(group=group.id)
    api.finished_game(players=["Old", "Bo"], group=group.id, played_at=PAPER)
    assert group.get("/stats")["variants"][0]["best"]["name"] == "Old"


def test_the_exports_details_stand_to_the_right(api):
    group = api.group()
    rolls = [3, 4, 1, 6, 5]
    api.finished_game("target_sum", targets=[7, 8], rolls=rolls, group=group.id, played_at=PAPER)
    api.game(players=TWO, rolls=[1, 2], group=group.id, played_at=PAPER)

    def table(**query):
        reply = api.call("GET", "/export.csv", params={"group": group.id, **query})
        return list(csv.reader(reply.content.decode("utf-8-sig").splitlines()))

    plain, detailed = table(), table(details=True)
    assert [row[:-5] for row in detailed] == plain
    assert detailed[0][-5:] == ["Played (UTC)", "Seat", "Rolls each", "Target", "Won"]
    assert {row[-5] for row in detailed[1:]} == {"2020-05-17 12:00:00"}
    assert [",".join(detailed[n][-4:]) for n in (1, 2, 3, 7)] == [
        ",2,,",
        "0,2,7,1",
        "1,2,8,0",
        "0,10,,",
    ]
