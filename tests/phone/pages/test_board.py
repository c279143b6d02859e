"""The board's cards and figures, on both databases."""

import csv
import html
import random
import re
import time
from collections import Counter
from datetime import UTC, datetime

import pytest

from onedie.odds.fairness import verdict
from tests.support.api import Api, ok, values


@pytest.fixture
def phone(server):
    with Api(server.url) as client:
        yield client


def text_of(phone, group, part, **period):
    found = phone.get(f"/phone/group/{group.id}/state", params=period).json()["board"][part]
    return " ".join(
        html.unescape(
            re.sub("</?(bdi|b|a)\\b.*?>|(<.*?>)", lambda m: " " if m[2] else "", found)
        ).split()
    )


def cards_of(phone, group, **period):
    """The first name on each card."""
    return re.findall(r"(?:Runs|Match) : (\w+)", text_of(phone, group, "tables", **period))


def download_of(phone, group, **period):
    file = phone.get(f"/group/{group.id}/export.csv", params=period).content.decode("utf-8-sig")
    return list(csv.DictReader(file.splitlines()))


def games_on_cards(phone, group):
    cards = phone.get(f"/phone/group/{group.id}/state").json()["board"]["tables"]
    return re.findall(r'data-game="(\w+)"', cards)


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
    assert "stand out, and the first looks very unfair" in text_of(phone, stuck, "die")
    for number in range(14):
        solo(phone, one_bad, f"Fair{number}", [(number + n) % 6 + 1 for n in range(21)])
    solo(phone, one_bad, "Sixten", [6] * 21)
    assert (
        "looks very unfair. Even with fair dice, one group in twenty gets a warning. "
        "Sixten Nothing is suspicious in the other 294 rolls."
    ) in text_of(phone, one_bad, "die")


def test_the_star_the_leaderboard_and_the_download_count_the_same_wins(phone):
    group = phone.group()
    phone.finished_game(players=["Åse", "Bo"], group=group.id)
    phone.finished_game(players=["Cy", "Di"], rolls=[1, 2, 3, 4, 5], group=group.id)
    phone.finished_game(players=["Gone", "Eli"], group=group.id)
    ok(group.to_player("forget", player="Gone"))
    solo(phone, group, "Finn", [1, 1])
    # The computer throws last in a game that Gro leads by more than it can lose.
    rules = {"rolls_per_player": 3}
    helped = phone.finished_game(
        players=["Hugo", "Gro"], rolls=[1, 2, 2, 3, 3, 4], house_rules=rules, group=group.id
    )
    assert ok(helped.update(computer_seats=[1]))["winners"] == [1]

    counted = {"Åse", "Cy", "Di"}
    cards = phone.get(f"/phone/group/{group.id}/state").json()["board"]["tables"]
    assert set(re.findall(r' won">.*?<span>(\w+)</span>', cards)) == counted
    assert {name for name, wins in group.wins().items() if wins} == counted
    rows = download_of(phone, group)
    assert {row["Player"] for row in rows if row["Won"] == "1"} == counted
    assert {row["Won"] for row in rows if row["Player"] == "Gro"} == {"0"}


def test_a_period_holds_its_start_and_not_its_end(phone):
    group, days = phone.group(), [datetime(2026, 3, day, tzinfo=UTC) for day in (1, 2, 3)]
    for name, day in zip(("Åse", "Bo", "Cy"), days, strict=True):
        phone.finished_game(players=[name, "Di"], group=group.id, played_at=day.isoformat())
    _, second, third = (round(day.timestamp() * 1000) for day in days)
    for period, names in (
        ({}, "Åse Bo Cy"),
        ({"since": second}, "Bo Cy"),
        ({"until": third}, "Åse Bo"),
        ({"since": second, "until": third}, "Bo"),
    ):
        for part in ("tables", "leaders"):
            shown = re.findall("Åse|Bo|Cy", text_of(phone, group, part, **period))
            assert set(shown) == set(names.split())


def test_a_game_that_was_stopped_has_a_card_only_after_its_first_turn(phone):
    group = phone.group()
    for name, rolls in (("Åse", []), ("Bo", [1]), ("Cy", [1, 2])):
        ok(phone.game(players=[name, "Di"], rolls=rolls, group=group.id).end())
    assert set(re.findall("Åse|Bo|Cy", text_of(phone, group, "tables"))) == {"Cy"}


def test_a_phones_own_statistics_hold_its_games_alone(phone):
    own, _ = (phone.finished_game(players=[name, "Di"]) for name in ("Åse", "Bo"))
    assert "Åse" not in phone.get("/stats").text
    page = phone.get("/stats", headers={"Cookie": f"onedie_{own.id}=1.{own.host}"}).text
    assert "Åse" in page
    assert "Bo<" not in page


def test_a_familys_die_gets_one_verdict_over_three_evenings(phone):
    dice, family = random.Random(40), ["Mum", "Dad", "Kari"]
    for _ in range(12):
        group, cookies, faces = phone.group(), [], Counter()
        for _ in range(3):
            rolls = dice.choices(range(1, 7), [12] * 5 + [40], k=31)
            game = phone.game(players=dice.sample(family, 3), rolls=rolls, group=group.id)
            cookies.append(f"onedie_{game.id}=1.{game.host}")
            faces.update(rolls)
        board = phone.get(f"/phone/group/{group.id}/state").json()["board"]["die"]
        own = phone.get("/stats", headers={"Cookie": "; ".join(cookies)}).text
        for page in (board, own):
            said = re.findall(r'class="verdict (\w+)', page)
            assert said == [verdict([faces[face] for face in range(1, 7)])]


def test_the_same_people_have_one_card_however_often_they_scan(phone):
    group = phone.group()
    for players in (["Åse", "Bo"], ["bo", "Åse"], ["Cy"], ["Cy"]):
        phone.game(players=players, rolls=[1, 2], group=group.id)
    assert cards_of(phone, group) == ["bo", "Cy"]


def test_a_game_is_in_the_period_of_its_latest_roll_on_the_board_and_in_the_download(phone):
    def now():
        time.sleep(0.002)
        return int(time.time() * 1000)

    group = phone.group()
    game, idle = (
        phone.finished_game(players=[name, "Di"], rolls=[], group=group.id)
        for name in ("Åse", "Bo")
    )
    bell = now()
    ok(game.roll(1), 201)
    assert cards_of(phone, group, since=bell) == ["Åse"]
    assert cards_of(phone, group, until=bell) == ["Bo"]
    assert [row["Game"] for row in download_of(phone, group, since=bell)] == [game.id]
    assert download_of(phone, group, until=bell) == []
    game.finish(0), idle.finish(0)
    assert "After 2 finished" in text_of(phone, group, "leaders", since=bell)
    assert "Åse" not in text_of(phone, group, "leaders", until=bell)


def test_a_card_shows_the_game_with_the_latest_roll_or_one_started_after_it(phone):
    group = phone.group()
    real, neighbours, doubled = (
        phone.finished_game(players=players, rolls=[], group=group.id)
        for players in (["Åse", "Bo"], ["Cy", "Di"], ["Bo", "Åse"])
    )
    assert games_on_cards(phone, group) == [doubled.id, neighbours.id]
    ok(real.roll(1), 201)
    # Only a roll counts. PostgreSQL could not look inside this entry's JSON.
    ok(doubled.update(metadata={"action": "roll\0"}))
    assert games_on_cards(phone, group) == [real.id, neighbours.id]
    wrong = real.finish(0).next_game()
    assert games_on_cards(phone, group) == [wrong.id, neighbours.id]
    ok(real.undo())
    ok(real.roll(6), 201)
    assert games_on_cards(phone, group) == [real.id, neighbours.id]


def test_rolls_that_a_rewrite_or_the_computer_adds_move_the_card_but_corrections_do_not(phone):
    group = phone.group()
    first, second = (phone.game(players=["Åse", "Bo"], rolls=[1], group=group.id) for _ in range(2))
    ok(first.rewrite([1, 2]))
    assert games_on_cards(phone, group) == [first.id]
    ok(second.update(computer_seats=[0]))
    assert games_on_cards(phone, group) == [second.id]
    ok(first.rewrite([1, 3])), ok(first.correct(1, value=4)), ok(first.undo())
    ok(first.rewrite(values(first.get())))
    ok(first.update(computer_seats=[1], players=["Åse", "Bo"]))
    assert games_on_cards(phone, group) == [second.id]


def test_a_doubled_start_does_not_come_back_when_a_third_player_joins(phone):
    group = phone.group()
    real, _ = (phone.finished_game(rolls=[], group=group.id) for _ in range(2))
    three = real.finish(0).next_game(players=["Åse", "Bo", "Cy"])
    assert games_on_cards(phone, group) == [three.id]


def test_an_empty_period_links_to_the_latest_day_with_a_card(phone):
    group = phone.group()
    assert "period=day" not in phone.get(f"/group/{group.id}").text
    for name, day in (("Åse", "2026-03-02"), ("Bo", "2026-03-01")):
        phone.finished_game(players=[name, "Di"], group=group.id, played_at=f"{day}T12:00:00Z")
    ok(phone.game(group=group.id).end())
    [link] = re.findall(r'href="([^"]*period=day[^"]*)"', phone.get(f"/group/{group.id}").text)
    page = phone.get(html.unescape(link)).text
    assert set(re.findall("Åse|Bo\\b", page)) == {"Åse"} and "latest day" not in page
    assert f'name="back" value="{link}"' in page
    assert '"name":"today"' in phone.get(f"/group/{group.id}").text
    for odd in ("", "0", "1", "x", "9" * 14):
        assert phone.get(f"/group/{group.id}?period=day&at={odd}").status_code == 200


def test_a_lesson_ends_with_its_day(phone):
    group, now = phone.group(), int(time.time() * 1000)
    for until, period in ((now + 60_000, "lesson"), (now - 1, "today")):
        phone.get(f"/group/{group.id}?period=lesson&since={now - 9000}&until={until}")
        assert f'"name":"{period}"' in phone.get(f"/group/{group.id}").text
