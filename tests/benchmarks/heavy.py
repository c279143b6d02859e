"""The heaviest legal requests, by name: the method, the path, the body and the headers."""

import json
import re

from onedie.formats import MAX_BYTES
from tests.support.api import higher, new_key
from tests.support.plays import NAMES
from tests.support.reading import workbook
from tests.support.servers import APP_KEY, OTHER_APP_KEY

LONGEST = {"players": NAMES, "house_rules": {"rolls_per_player": 100}}
ALL_EQUAL = {
    **LONGEST,
    "variant": "match_any",
    "house_rules": {"rolls_per_player": 100, "match": "all"},
    "rolls": [1] * 401,
}
ALL_TIES = {**LONGEST, "variant": "long_shot", "rolls": [3, *[higher(3)] * 998]}
APP = {"Authorization": f"Bearer {APP_KEY}", "Accept-Encoding": "gzip"}
ABOUT_ALL_GAMES = {
    "statistics of all": ("GET", "/v1/stats", "", APP),
    "the export of all": ("GET", "/v1/export.csv", "", APP),
}


def about_long_games(ids):
    app, host = {"Authorization": f"Bearer {APP_KEY}"}, {"Authorization": f"Bearer {ids.host}"}
    phone = {"Cookie": f"onedie_{ids.tied}=1.{ids.host}", "Accept-Encoding": "gzip"}
    game = f"/v1/games/{ids.tied}"
    return {
        "the document": ("GET", "/openapi.json", "", {}),
        "a history": ("GET", f"{game}/history?limit=1000", "", {}),
        "a list": ("GET", "/v1/games?limit=200", "", app),
        "summaries": (
            "GET",
            "/v1/summaries?limit=200",
            "",
            {"Authorization": f"Bearer {OTHER_APP_KEY}"},
        ),
        "statistics": ("GET", "/v1/stats", "", app),
        "an export of many": ("GET", "/v1/export.csv", "", app),
        "a board": ("GET", f"/group/{ids.group}", "", phone),
        "a group's games": ("GET", f"/group/{ids.group}/games", "", phone),
        "many long scores": ("POST", "/v1/scores", json.dumps({"plays": [ALL_EQUAL] * 1000}), {}),
        "many ties": ("POST", "/v1/scores", json.dumps({"plays": [ALL_TIES] * 60}), {}),
        "a replay": ("POST", f"{game}/rolls", '{"value": 4}', host | {"Idempotency-Key": "k"}),
        "a long score": ("POST", "/v1/score", json.dumps(ALL_TIES), {}),
        "a quadratic game": ("GET", f"/v1/games/{ids.equal}", "", {}),
        "an export": ("GET", f"{game}/export.csv", "", {}),
        "odds": ("POST", "/v1/odds", json.dumps(LONGEST | {"variant": "cross_off"}), {}),
        "a game's odds": ("GET", f"/v1/games/{ids.equal}/odds", "", {}),
        "the game page": ("GET", f"/play/{ids.tied}", "", phone),
        "the share page": ("GET", f"/play/{ids.tied}/share", "", phone),
        "the start page": ("GET", "/", "", phone),
    }


def with_files():
    def file(line, headings=""):
        return headings + line * ((MAX_BYTES - len(headings)) // len(line))

    def parse(content, query=""):
        return "POST", f"/v1/rolls/parse{query}", content, {}, (200, 422)

    form = {"Content-Type": "application/x-www-form-urlencoded"}
    return {
        "digits": parse(file("3")),
        "a column": parse(file("3\n")),
        "a named column": parse(file("3\n"), "?column=1"),
        "a table": parse(file("a,3\n", "Name,Value\n")),
        "a log": parse(file("a 3\n")),
        "a workbook": parse(workbook(Rolls=[[3]] * 29_000)),
        "an upload": ("POST", "/import", "text=" + "a+3%0A" * 60_000, form, (200, 422)),
    }


def about_a_long_series(ids):
    """They run in this order, once each."""
    game, page = f"/v1/games/{ids.newest}", f"/play/{ids.newest}"
    host = {"Authorization": f"Bearer {ids.host}"}
    phone = {"Cookie": f"onedie_{ids.oldest}=1.{ids.host}"}
    form = phone | {"Content-Type": "application/x-www-form-urlencoded"}
    erasing = {"metadata": {"channel": "1"}, "whole_series": True, "erase_old": True}
    pages = [page, f"{page}/next", f"/play/{ids.oldest}/newest", "/", "/new/runs", "/stats"]
    pages += ["/stats/export.csv", f"/phone/{ids.newest}/state", f"/phone/{ids.newest}/viewer"]
    names = (
        f"player0=A&player1=B&player2=C&player3=D&{'&'.join(f'meant{n}=same' for n in range(4))}"
    )
    return {
        "the standing": ("GET", f"{game}/series", "", {}),
        **{re.sub("[0-9a-f]{32}", "ID", path): ("GET", path, "", phone) for path in pages},
        "issuing keys": ("POST", f"{game}/keys", "{}", host | {"Idempotency-Key": new_key()}),
        "revoking": ("DELETE", f"{game}/keys", "", host),
        "erasing": ("PATCH", game, json.dumps(erasing), host),
        "new names": ("POST", f"{page}/names", f"{names}&once=k&expected_version=3", form),
        "a rematch": ("POST", f"{game}/rematch", "{}", host),
        "a rematch by the form": ("POST", f"{page}/next", "", form),
    }


def about_a_large_group(ids):
    """They run in this order, once each."""
    board, who = f"/group/{ids.group}", {"group": ids.group, "player": "Regular"}
    phone = {"Cookie": f"onedie_group_{ids.group}=1.{ids.group_key}"}
    form = phone | {"Content-Type": "application/x-www-form-urlencoded"}
    renaming = json.dumps(who | {"name": "Usual", "erase_old": True})
    return {
        "the board": ("GET", f"{board}?period=all", "", phone),
        "a poll of the board": ("GET", f"/phone{board}/state?period=all", "", phone),
        "its download": ("GET", f"{board}/export.csv?period=all", "", phone),
        "its names": ("GET", f"/phone{board}/names", "", phone),
        "a person's page": ("GET", f"{board}/people/{ids.newest}/0", "", phone),
        "renaming": ("POST", "/v1/players/rename", renaming, APP),
        "renaming by the form": (
            "POST",
            f"{board}/people/{ids.newest}/0",
            "old=Usual&name=Regular",
            form,
        ),
        "forgetting": ("POST", "/v1/players/forget", json.dumps(who), APP),
        "deleting it": ("DELETE", f"/v1/groups/{ids.group}", "", APP),
    }
