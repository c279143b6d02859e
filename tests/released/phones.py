"""What a phone holds when its server goes away in the middle of an evening."""

import json
import tempfile

from playwright.sync_api import expect, sync_playwright

from tests.support.api import TWO, Api, values
from tests.support.phones import Phone, launch_chromium
from tests.support.servers import ONEDIE, Server, eventually, onedie


def record_phone(folder, command=ONEDIE, *, plays_offline=True):
    """Saves the phone's cookies and storage, with taps waiting, and its server's database."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(f"sqlite:///{scratch}/onedie.db", command=command) as server,
        Api(server.url) as api,
        sync_playwright() as playwright,
    ):
        phone = Phone(launch_chromium(playwright), server.url, is_secure=True)
        if plays_offline:
            phone.install()
        seated, hosted = api.game("match", players=TWO), api.game("higher_lower", players=TWO)
        phone.join(seated, seated.seats[1]).join(hosted).tap(3)
        eventually(lambda: values(hosted.get()) == [3])
        expect(phone.button("Higher")).to_be_enabled()
        server.kill()
        for name in ("Higher", 5, "Undo", "Lower", 2, "Higher"):
            phone.button(name).tap(force=True)
            phone.page.wait_for_timeout(400)
        if plays_offline:
            phone.open("/new/runs").fill("Kari", "Per")
            phone.tap("Start", 1, 2, 3)
            phone.has_on_screen(1, 2, 3)

        state = phone.context.storage_state()
        held = {
            "hosted": hosted.id,
            "seated": seated.id,
            "cookies": {cookie["name"]: cookie["value"] for cookie in state["cookies"]},
            "storage": state["origins"][0]["localStorage"],
        }
        (folder / "phone.json").write_text(json.dumps(held) + "\n", encoding="utf-8")
        backup = ("backup", folder / "phone.db")
        onedie(*backup, command=command, database_url=server.database_url).check_returncode()
