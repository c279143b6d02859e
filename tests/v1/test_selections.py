"""Each selection and its statistics against a plain recount of the games."""

import random
from collections import Counter
from datetime import datetime
from itertools import zip_longest

import pytest

from onedie.odds.fairness import p_value
from tests.support.api import Table, higher, new_key, ok
from tests.support.servers import APP_KEY

NAMES = ["Åse", "ÅSE", "Bo", "Cy", "Di"]
ACTIONS = ["roll"] * 12 + ["new", "rematch"] * 2 + ["undo", "correct", "end", "update", "add"]
IDS = [None, None, "u1", "u2", "u3"]


def mess_about(api, dice, group, mark):
    """Makes games and writes of every kind. Gives the games that are left, newest first."""

    def table(seats):
        return {
            "players": dice.sample(NAMES, seats),
            "player_ids": dice.sample(IDS, seats),
            "metadata": {"mark": mark, "table": dice.choice(["1", "a:b"])},
        }

    games = []
    for _ in range(220):
        game = games and dice.choice(games[-4:])
        action = dice.choice(ACTIONS)
        if not game or action == "new":
            seats = dice.choice([1, 2, 2, 3])
            play = table(seats) | {"house_rules": {"rolls_per_player": 2}, "group": group.id}
            play["computer_seats"] = [1] if seats > 1 and dice.random() < 0.3 else []
            created = api.create(
                dice.choice(["match", "no_match", "long_shot"]), **play, key=APP_KEY
            )
            if created.is_success:
                games.append(Table(api, created.json()["id"], created.json()["keys"]))
        elif action == "roll":
            value = dice.choice([None, 1, 1, 2, 3, 4, 5, 6])
            game.roll(value).is_success or game.roll(**higher(value))
        elif action == "update":
            switches = {name: dice.random() < 0.5 for name in ("whole_series", "erase_old")}
            game.update(**table(len(game.get()["players"])), **switches)
        elif action == "rematch":
            if (reply := game.rematch()).status_code == 201:
                games.append(Table(api, reply.json()["id"], game.keys))
        elif action == "end" and dice.random() < 0.5:
            games.remove(game)
            game.call("DELETE")
        else:
            {
                "undo": game.undo,
                "correct": lambda game=game: game.correct(1, value=dice.randint(1, 6)),
                "end": game.end,
                "add": lambda game=game: game.add_player(dice.choice(NAMES)),
            }[action]()
    return [game.get() for game in reversed(games)]


def passes(game, name, value):
    if name in ("status", "variant"):
        return game[name] == value
    if name == "player":
        return value.lower() in [player["name"].lower() for player in game["players"]]
    if name == "player_id":
        return value in game["player_ids"]
    if name == "metadata":
        return all(game["metadata"].get(key) == v for key, v in (e.split(":", 1) for e in value))
    field, side = name.split("_")
    if game[f"{field}_at"] is None:
        return False
    time, limit = map(datetime.fromisoformat, (game[f"{field}_at"], value))
    return time > limit if side == "after" else time < limit


def recount(api, games):
    games = [game for game in games if game["status"] == "finished"]
    people, variants = {}, {}
    for game in sorted(games, key=lambda g: datetime.fromisoformat(g["played_at"]), reverse=True):
        computers = {row["seat"] for row in game["rolls"] if row["source"] == "computer"}
        variant = variants.setdefault(game["variant"], {"games": [], "records": []})
        variant["games"].append(game)
        for player, id in zip(game["players"], game["player_ids"], strict=True):
            if player["seat"] in computers:
                continue
            blank = {
                "player_id": id,
                "name": player["name"],
                "games": 0,
                "contests": 0,
                "wins": 0,
                "points": 0,
            }
            person = people.setdefault(id or player["name"].lower(), blank)
            is_contest = len(game["players"]) > 1
            person["games"] += 1
            person["contests"] += is_contest
            person["wins"] += is_contest and player["seat"] in game["winners"]
            person["points"] += player["score"]
            best = {"score": player["score"], "name": player["name"], "game_id": game["id"]}
            played = datetime.fromisoformat(game["played_at"])
            variant["records"].append(((-player["score"], played, player["seat"]), best))
    thrown = Counter(r["value"] for game in games for r in game["rolls"] if r["source"] == "client")
    faces = [thrown[face] for face in range(1, 7)]
    return {
        "games": len(games),
        "players": sorted(people.values(), key=str),
        "variants": [recount_variant(api, name, **variants[name]) for name in sorted(variants)],
        "die": {"faces": faces, "p_value": p_value(faces)},
    }


def recount_variant(api, name, games, records):
    scores = [player["score"] for game in games for player in game["players"]]
    shares = [[0] * (max(scores) + 1)]
    for game in games:
        play = {
            "variant": name,
            "players": [p["name"] for p in game["players"]],
            "house_rules": game["house_rules"],
        }
        shares += [p["distribution"] for p in ok(api.call("POST", "/odds", play))["players"]]
    return {
        "variant": name,
        "games": len(games),
        "scores": [scores.count(score) for score in range(max(scores) + 1)],
        "mean": pytest.approx(sum(scores) / len(scores)),
        "expected": pytest.approx(
            [sum(c) / len(scores) for c in zip_longest(*shares, fillvalue=0)]
        ),
        "best": min(records, key=lambda record: record[0])[1] if records else None,
    }


@pytest.mark.parametrize(
    "seed", [1, 2, *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 9))]
)
def test_each_selection_equals_a_plain_recount(api, seed):
    dice, mark, group = random.Random(seed), new_key(), api.group(key=APP_KEY)
    games = mess_about(api, dice, group, mark)
    assert sum(game["status"] == "finished" for game in games) >= 3
    middle = games[len(games) // 2]
    choices = [
        *(("status", status) for status in ("finished", "ended", "in_progress")),
        *[("variant", "match"), ("player", "åse"), ("player_id", "u1")],
        *[("metadata", ["table:a:b"]), ("metadata", ["table:1", f"mark:{mark}"])],
        *((name, middle["created_at"]) for name in ("created_after", "created_before")),
        *((name, middle["updated_at"]) for name in ("finished_after", "updated_after")),
    ]
    for filters in (
        {},
        *(dict([c]) for c in choices),
        *(dict(dice.sample(choices, 2)) for _ in range(8)),
    ):
        expected = [g for g in games if all(passes(g, *each) for each in filters.items())]
        assert group.get("/games", **filters)["items"] == expected

        of_app = filters | {"metadata": [*filters.get("metadata", ()), f"mark:{mark}"], "limit": 3}
        summaries, cursor = [], {}
        while cursor is not None:
            page = ok(api.call("GET", "/summaries", key=APP_KEY, params=of_app | cursor))
            summaries += page["items"]
            cursor = page["next_cursor"] and {"cursor": page["next_cursor"]}
        assert summaries == [{n: v for n, v in game.items() if n != "rolls"} for game in expected]

        stats = group.get("/stats", **filters)
        wins = [player["wins"] for player in stats["players"]]
        assert wins == sorted(wins, reverse=True)
        stats["players"].sort(key=str)
        stats["variants"].sort(key=lambda variant: variant["variant"])
        assert stats == recount(api, expected)


def test_over_twenty_setups_have_no_expectation(api):
    group = api.group()
    for count in range(2, 23):
        assert count == 2 or group.get("/stats")["variants"][0]["expected"]
        api.game(
            "match", house_rules={"rolls_per_player": count}, rolls=[1] * count, group=group.id
        )
    assert group.get("/stats")["variants"][0]["expected"] is None


def test_the_first_200_players_are_listed(api):
    group = api.group()
    for table in range(51):
        players = [f"{table} {seat}" for seat in range(4)]
        api.finished_game(players=players, rolls=[1, 1, 2, 3, 4, 5, 6, 1, 2], group=group.id)
    wins = [player["wins"] for player in group.get("/stats")["players"]]
    assert wins == [1] * 51 + [0] * 149
