"""The server is upgraded while a phone has an earlier release's page open, with taps waiting."""

import shutil
import sys

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, Api, values
from tests.support.needs import ROOT
from tests.support.servers import Server, eventually

pytestmark = pytest.mark.slow

RELEASES = sorted((ROOT / "tests/released/servers").glob("*.zip"))


@pytest.mark.parametrize("reloads", [False, True], ids=["stays open", "is opened again"])
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_its_waiting_taps_land_once(new_phone, sqlite_url, tmp_path, release, reloads):
    shutil.unpack_archive(release, tmp_path)
    run_old = f"import sys; sys.path[:0] = [{str(tmp_path)!r}]; from onedie.cli import main; main()"
    with Server(sqlite_url, command=[sys.executable, "-c", run_old]) as old, Api(old.url) as api:
        assert api.get("/openapi.json").json()["info"]["version"] == release.stem
        game = api.game("higher_lower", players=TWO)
        phone = new_phone(old.url).join(game)
        phone.expects_failed_requests = True
        phone.tap(3)
        eventually(lambda: values(game.get()) == [3])
        expect(phone.button("Higher")).to_be_enabled()
        old.kill()
        for name in ("Higher", 5, "Undo", "Lower", 2, "Higher"):
            phone.button(name).tap(force=True)
            phone.page.wait_for_timeout(400)
        if reloads:
            phone.page.goto("about:blank")

        with Server(sqlite_url, port=old.port):
            if reloads:
                phone.open(f"/play/{game.id}")
            eventually(lambda: game.get()["version"] == 7)
            assert (values(game.get()), game.get()["next"]["standing_guess"]) == ([3, 2], "higher")
            phone.tap(6)
            eventually(lambda: values(game.get()) == [3, 2, 6])
            phone.page.close()
