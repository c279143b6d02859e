"""What users stored and wrote against each release still works. Never edit a recorded folder."""

import copy
import json
import re
import shutil
from pathlib import Path

import pytest

from tests.released.growth import breaks
from tests.support.api import Api, Group, Table, cut_to, ok
from tests.support.manual import assert_prints, standalone_examples
from tests.support.needs import ROOT
from tests.support.servers import APP_KEY, embedded, onedie

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/onedie.db"))
EACH_RELEASE = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def read(path):
    def without_wording(fields):
        return {name: value for name, value in fields.items() if name != "explanation"}

    hook = without_wording if path.name == "contents.json" else None
    return json.loads(path.read_text(encoding="utf-8"), object_hook=hook)


def rounded(stats):
    """The last digits may differ between processors."""
    return json.loads(json.dumps(stats), parse_float=lambda text: round(float(text), 9))


CURRENT = read(ROOT / "openapi/openapi.json")


def assert_keys_open_their_seats(api, game, release):
    """Before release 2.0.0 a key was a seat's. It goes to that seat's person in the latest game."""
    by_seat = release.name < "2"
    latest = Table(api, game.get("/series")["latest_id"], game.keys) if by_seat else game
    cookie = f"onedie_{series_of(api, game)}"
    shown = ok(latest.call("GET", "/keys"))["seats"]
    for seat, key in enumerate(game.seats):
        is_there = seat < len(shown) and not latest.names()[seat].startswith("?")
        assert not is_there or shown[seat] == key
        headers = {"Cookie": f"{cookie}=1.{key}"}
        found = api.get(f"/phone/{latest.id}/viewer", headers=headers).json()
        assert found["role"] == (seat if is_there else None)


def series_of(api, game):
    joined = api.post(f"/phone/{game.id}/join", json={"key": game.host})
    api.cookies.clear()
    return re.search("onedie_([0-9a-f]{32})=", joined.headers["set-cookie"])[1]


@EACH_RELEASE
def test_its_database_opens_whole(release, tmp_path, database_url):
    opened = f"sqlite:///{shutil.copy(release / 'onedie.db', tmp_path)}"
    if database_url.startswith("postgres"):
        with embedded(opened):
            onedie("copy", database_url, database_url=opened).check_returncode()
        opened = database_url
    contents = read(release / "contents.json")
    with embedded(opened, app_keys=f"tests:{APP_KEY}") as url, Api(url) as api:
        for held in contents["games"]:
            game = Table(api, held["game"]["id"], held["keys"])
            now = {"game": game.get(), "history": game.history(), "series": game.get("/series")}
            if len(held["series"]["players"]) == 1:
                # Since release 2.0.0, a game played alone gives no win.
                held["series"]["players"][0]["wins"] = 0
            assert cut_to(held, now | {"keys": game.keys}) == held
            if game.id == (replay := contents["replay"])["id"]:
                result = ok(game.roll(**replay["request"]), 201)
                assert cut_to(replay["result"], result) == replay["result"]
                assert ok(game.roll(6, key=APP_KEY), 201)["roll"]["guess"] == "higher"
        for held in contents["games"]:
            assert_keys_open_their_seats(api, Table(api, held["game"]["id"], held["keys"]), release)
        for held in contents.get("groups", ()):
            group = Group(api, held["group"] | {"key": held["key"], "links": None})
            assert cut_to(held["group"], ok(group.call("PATCH", {}))) == held["group"]
            assert group.ids(player="åsa", player_id="u1", metadata="table:1") == held["found"]
            stats = rounded(held["stats"])
            assert cut_to(stats, rounded(group.get("/stats"))) == stats


def recorded(name):
    return sorted(Path(__file__).parent.glob(f"*/{name}"))


def earlier_examples():
    """Each example of an earlier manual, once, unless today's manual still has it."""
    current = {example for page in standalone_examples().values() for example in page}
    return {
        tuple(example): f"{file.parent.name} {path}"
        for file in recorded("examples.json")
        for path, examples in read(file).items()
        for example in examples
        if tuple(example) not in current
    }


@pytest.mark.parametrize("example", earlier_examples(), ids=earlier_examples().get)
def test_an_earlier_manuals_example_still_runs(sqlite_server, example):
    language, code, shown = example
    # A later release may add fields to a reply.
    assert_prints(sqlite_server, language, code, shown.replace(',"', ',…"'))


@pytest.mark.parametrize("document", recorded("openapi.json"), ids=lambda file: file.parent.name)
def test_the_api_has_only_grown_since_the_release(document):
    assert list(breaks(read(document), CURRENT)) == []


def field(document, schema, name):
    return document["components"]["schemas"][schema]["properties"][name]


@pytest.mark.parametrize(
    "harm",
    [
        lambda d: d["paths"].pop("/v1/odds"),
        lambda d: d["paths"]["/v1/score"]["post"].update(security=[{"key": []}]),
        lambda d: d["paths"]["/v1/games"]["get"]["parameters"][0].update(required=True),
        lambda d: d["paths"]["/v1/games"]["post"]["responses"]["201"]["headers"].clear(),
        lambda d: d["components"]["schemas"]["Row"]["properties"].pop("uses"),
        lambda d: d["components"]["schemas"]["Play"]["required"].append("rolls"),
        lambda d: d["components"]["schemas"]["VariantName"]["enum"].pop(),
        lambda d: field(d, "Roll", "value").update(maximum=5),
        lambda d: field(d, "GameInput", "dice").update({"x-default": "server"}),
        lambda d: field(d, "Player", "score").update(type="string"),
    ],
)
def test_the_check_notices_harm(harm):
    harmed = copy.deepcopy(CURRENT)
    harm(harmed)
    assert list(breaks(CURRENT, harmed))


def test_the_check_allows_growth():
    grown = copy.deepcopy(CURRENT)
    grown["components"]["schemas"]["VariantName"]["enum"].append("eleventh")
    for schema in ("Play", "Sheet"):
        grown["components"]["schemas"][schema]["properties"]["mood"] = {"type": "string"}
    assert list(breaks(CURRENT, grown)) == []
