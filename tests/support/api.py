"""The API over plain HTTP, in few words."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx

from tests.support.needs import ROOT

SCORING_CASES = json.loads((ROOT / "tests/cases/scoring.json").read_text(encoding="utf-8"))
TWO = ["Åse", "Bo"]


def new_key():
    return str(uuid.uuid4())


def higher(value):
    return {"value": value, "guess": "higher"}


def lower(value):
    return {"value": value, "guess": "lower"}


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def refused(response, status, code, *pointers):
    problem = ok(response, status)
    assert response.headers["content-type"] == "application/problem+json"
    assert (problem["status"], problem["code"]) == (status, code), problem
    assert problem["type"].endswith(code) and problem["title"] and problem["detail"]
    if pointers:
        assert [error["pointer"] for error in problem["errors"]] == list(pointers), problem
    return problem


def invalid(response, *pointers):
    return refused(response, 422, "invalid_request", *pointers)


def cut_to(expected, actual):
    """`actual` without the fields that `expected` does not speak of."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {name: cut_to(value, actual[name]) for name, value in expected.items()}
    if isinstance(expected, list) and len(expected) == len(actual):
        return list(map(cut_to, expected, actual))
    return actual


def values(game):
    return [roll["value"] for roll in game["rolls"]]


def all_at_once(work, items):
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(work, items))


class Api(httpx.Client):
    def __init__(self, url, verify=False):
        # No certificates are needed on loopback, and loading them is slow.
        # A connection is dropped well before the server would close it, since nothing retries here.
        limits = httpx.Limits(keepalive_expiry=2)
        super().__init__(base_url=url, timeout=30, verify=verify, limits=limits)

    def call(self, method, path, body=None, *, key=None, once=None, **options):
        headers = {"Authorization": key and f"Bearer {key}", "Idempotency-Key": once}
        headers = {name: v for name, v in headers.items() if v} | options.pop("headers", {})
        if body is not None:
            # Escaped, so that a lone surrogate can be sent.
            options["content"] = json.dumps(body)
            headers["Content-Type"] = "application/json"
        return self.request(method, f"/v1{path}", headers=headers, **options)

    def score(self, **play):
        return self.call("POST", "/score", play)

    def create(self, variant="runs", *, key=None, once=None, **play):
        return self.call("POST", "/games", {"variant": variant, **play}, key=key, once=once)

    def game(self, variant="runs", **play):
        created = ok(self.create(variant, **play), 201)
        return Table(self, created["id"], created["keys"])

    def group(self, name="Class 7B", *, key=None, **settings):
        return Group(
            self, ok(self.call("POST", "/groups", {"name": name, **settings}, key=key), 201)
        )

    @contextmanager
    def events(self, path, *, key=None, headers=(), **params):
        headers = dict(headers) | ({"Authorization": f"Bearer {key}"} if key else {})
        with self.stream("GET", f"/v1{path}", headers=headers, params=params) as response:
            assert response.status_code == 200, response.read()
            yield _events(response.iter_lines())

    def finished_game(self, variant="match", **play):
        """Åse wins it."""
        play = {"players": TWO, "rolls": [1, 1, 2, 2, 3], **play}
        play["house_rules"] = {"rolls_per_player": 2, **play.get("house_rules", {})}
        return self.game(variant, **play)


class Group:
    """One stored group."""

    def __init__(self, api, created):
        self.api, self.id, self.key, self.links = (
            api,
            created["id"],
            created["key"],
            created["links"],
        )

    def call(self, method, body=None, **options):
        return self.api.call(method, f"/groups/{self.id}", body, **{"key": self.key, **options})

    def get(self, path, **filters):
        return ok(self.api.call("GET", path, key=self.key, params={"group": self.id, **filters}))

    def rename(self, player, name, **body):
        return self.to_player("rename", player=player, name=name, **body)

    def to_player(self, action, **body):
        key = body.pop("key", self.key)
        return self.api.call("POST", f"/players/{action}", {"group": self.id, **body}, key=key)

    def wins(self, **filters):
        return {
            player["name"]: player["wins"] for player in self.get("/stats", **filters)["players"]
        }

    def ids(self, **filters):
        return [game["id"] for game in self.get("/summaries", **filters)["items"]]


class Table:
    """One stored game. Calls use the host key unless they give another."""

    def __init__(self, api, id, keys):
        self.api, self.id, self.keys = api, id, keys
        self.host, self.seats = keys["host"], keys["seats"]

    def through(self, api):
        return Table(api, self.id, self.keys)

    def call(self, method, path="", body=None, **options):
        return self.api.call(
            method, f"/games/{self.id}{path}", body, **{"key": self.host, **options}
        )

    def _write(self, method, path, body):
        options = {name: body.pop(name) for name in ("key", "once", "headers") if name in body}
        return self.call(method, path, body, **options)

    def get(self, path=""):
        return ok(self.call("GET", path))

    def roll(self, value=None, **body):
        return self._write("POST", "/rolls", {"value": value, **body})

    def guess(self, guess, **body):
        return self._write("POST", "/guess", {"guess": guess, **body})

    def undo(self, **body):
        return self._write("POST", "/undo", body)

    def correct(self, index, **body):
        return self._write("PATCH", f"/rolls/{index}", body)

    def rewrite(self, rolls, **body):
        body = {"rolls": rolls, "expected_version": self.get()["version"], **body}
        return self._write("PUT", "/rolls", body)

    def update(self, **body):
        return self._write("PATCH", "", body)

    def add_player(self, name, **body):
        return self._write("POST", "/players", {"name": name, **body})

    def end(self, **body):
        return self._write("POST", "/end", body)

    def issue_keys(self, **body):
        return self._write("POST", "/keys", body)

    def rematch(self, **body):
        return self._write("POST", "/rematch", body)

    def next_game(self, **body):
        return Table(self.api, ok(self.rematch(**body), 201)["id"], self.keys)

    def finish(self, winner):
        """Fills a game of Match with two rolls each, so that this seat wins alone."""
        game, rolls = self.get(), [1]
        seats, first = len(game["players"]), game["house_rules"]["first_seat"]
        for turn in range(2 * seats - (seats == 1)):
            rolls.append(rolls[-1] if (first + turn) % seats == winner else rolls[-1] % 6 + 1)
        assert ok(self.rewrite(rolls))["winners"] == [winner]
        return self

    def names(self):
        return [player["name"] for player in self.get()["players"]]

    def wins(self):
        return {player["name"]: player["wins"] for player in self.get("/series")["players"]}

    def history(self):
        page = self.get("/history")
        items = page["items"]
        while page["next_cursor"]:
            page = self.get(f"/history?cursor={page['next_cursor']}")
            items += page["items"]
        return items

    @contextmanager
    def unchanged(self):
        before = self.get(), self.history()
        yield
        assert (self.get(), self.history()) == before

    def events(self, **headers):
        return self.api.events(f"/games/{self.id}/events", headers=headers)


def _events(lines):
    event = {}
    for line in lines:
        if line:
            name, _, value = line.partition(": ")
            event[name] = json.loads(value) if name == "data" else value
        else:
            yield event
            event = {}
