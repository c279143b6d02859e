"""A phone that holds an earlier release's cookies, games and waiting taps meets this server."""

import json
import shutil

import pytest

from tests.support.api import Api, Table, values
from tests.support.needs import ROOT
from tests.support.servers import Server, eventually


@pytest.mark.parametrize(
    "release", sorted(path.parent.name for path in ROOT.glob("tests/released/*/phone.json"))
)
def test_its_keys_work_and_its_waiting_taps_land_once(new_phone, tmp_path, release):
    folder = ROOT / "tests/released" / release
    held = json.loads((folder / "phone.json").read_text(encoding="utf-8"))
    database = shutil.copy(folder / "phone.db", tmp_path)
    with Server(f"sqlite:///{database}") as server, Api(server.url) as api:
        origins = [{"origin": server.url, "localStorage": held["storage"]}]
        phone = new_phone(server.url, is_secure=True, storage_state={"origins": origins})
        cookies = held["cookies"].items()
        phone.context.add_cookies([{"name": n, "value": v, "url": server.url} for n, v in cookies])

        game = Table(api, held["hosted"], {"host": None, "seats": []})
        phone.open(f"/play/{game.id}")
        eventually(lambda: len(game.history()) == 8)
        assert (values(game.get()), game.get()["next"]["standing_guess"]) == ([3, 2], "higher")
        phone.tap(6)
        eventually(lambda: values(game.get()) == [3, 2, 6])

        phone.open(f"/play/{held['seated']}").sees("You are Bo")
        if release != "1.0.0":
            phone.open().follow("Kari")
            offline = phone.game(api)
            phone.shows(1, 2, 3)
            assert (offline.names(), values(offline.get())) == (["Kari", "Per"], [1, 2, 3])
        phone.page.close()
