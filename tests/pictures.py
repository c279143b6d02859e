"""Makes the manual's pictures, by playing on a real server in Chromium.

uv run --group slow python -m tests.pictures
"""

import io
import random
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.support.api import Api
from tests.support.needs import ROOT
from tests.support.phones import Phone, launch_chromium
from tests.support.servers import Server

TWO = ["Ann", "Bo"]
CLASS = """Ada Bo Cato Dina Emma Finn Gro Hugo Ida Jon Kari Leo Mia Nils Oda Per Runa Sami Tuva
Ulrik Vera Yusuf Åse Amir"""
# The pixels between two screens of one picture.
GAP = 24


def screen_of(phone):
    return Image.open(io.BytesIO(phone.settles().page.screenshot(animations="disabled")))


def save(path, screens):
    """Saves the screens side by side, with few enough colours to keep the file small."""
    width, height = screens[0].size
    picture = Image.new("RGB", (len(screens) * (width + GAP) - GAP, height), "white")
    for place, screen in enumerate(screens):
        picture.paste(screen, (place * (width + GAP), 0))
    picture.quantize(dither=Image.Dither.NONE).save(path, optimize=True)


def one_phone(api, new_phone):
    phone = new_phone().open()
    yield screen_of(phone)
    rolls = [5, 2, 3, 1, 6, 4, 5, 3]
    phone.join(api.game("runs", players=TWO, rolls=rolls)).shows(*rolls)
    yield screen_of(phone)
    rolls = [1, 6, 2, 2, 5, 1, 3, 6, 4, 4, 1, 5, 5, 3, 2, 6, 6, 2, 4, 3, 4]
    phone = new_phone(color_scheme="dark").join(api.game("sevens", players=TWO, rolls=rolls))
    phone.sees("better than")
    yield screen_of(phone)


def more_phones(api, new_phone):
    game = api.game("sevens", players=TWO, rolls=[3, 4])
    host = new_phone().join(game)
    host.follow("Share")
    host.unfold("Bo")
    yield screen_of(host)
    guest = new_phone().join(game, game.seats[1])
    expect(guest.button("Log my rolls here")).to_be_visible()
    yield screen_of(guest)
    guest.tap("Log my rolls here")
    host.open(f"/play/{game.id}").sees("Waiting for Bo's roll.")
    yield screen_of(host)


def offline(api, new_phone):
    game = api.game("sevens", players=TWO, rolls=[6, 1, 3])
    phone = new_phone().join(game)
    phone.shows(6, 1, 3)
    phone.go_offline()
    phone.tap(4, 2)
    phone.sees("2 waiting")
    # Lets the browser's highlight on the tapped button fade.
    phone.page.wait_for_timeout(500)
    yield screen_of(phone)
    game.roll(5).raise_for_status()
    phone.context.set_offline(False)
    phone.sees("The difference is marked")
    yield screen_of(phone)


def board(api, new_phone):
    group, dice, names = api.group(), random.Random(1), CLASS.split()
    for table in range(8):
        # Every fourth table is still playing.
        rolls = [dice.randint(1, 6) for _ in range(13 if table % 4 == 3 else 31)]
        api.game("sevens", players=names[table::8], rolls=rolls, group=group.id)
    size = {"width": 1280, "height": 720}
    screen = new_phone(viewport=size, is_mobile=False, device_scale_factor=1)
    screen.open(f"/group/{group.id}").sees("After 6 finished games.")
    yield screen_of(screen)


PICTURES = {"phone": one_phone, "more-phones": more_phones, "offline": offline, "board": board}


def make_pictures(folder, browser):
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(f"sqlite:///{scratch}/onedie.db") as server,
        Api(server.url) as api,
    ):
        phones = []

        def new_phone(**options):
            phones.append(Phone(browser, server.url, **{"device_scale_factor": 1.5} | options))
            return phones[-1]

        for name, scene in PICTURES.items():
            save(Path(folder, f"{name}.png"), list(scene(api, new_phone)))
        for phone in phones:
            phone.close()


if __name__ == "__main__":
    with sync_playwright() as playwright:
        make_pictures(ROOT / "docs", launch_chromium(playwright))
