"""The pages as plain HTTP, in few words."""

import re

from onedie.phone.http.bundling import STATIC
from tests.support.api import Table, new_key


def top_level_names(pattern):
    """The names that the scripts matching this glob declare outside any function or block."""
    source = "\n".join(path.read_text("utf-8") for path in STATIC.glob(pattern))
    declared = r"^(?:export )?(?:async )?(?:const|let|function|class) (\w+|\{[^}]*)"
    return re.findall(r"\w+", " ".join(re.findall(declared, source, re.MULTILINE)))


def hidden_fields(page):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text))


def start(phone, variant="runs", **form):
    return phone.post(f"/new/{variant}", data={"once": new_key(), **form})


def game_at(phone, response):
    return Table(
        phone, re.search("[0-9a-f]{32}", response.headers["location"])[0], {"host": "", "seats": []}
    )


def join(phone, game, key):
    return phone.post(f"/phone/{game.id}/join", json={"key": key}).json()


def tap(phone, game, action, **fields):
    """As a page's script sends it, on the game as it is now."""
    state = phone.get(f"/phone/{game.id}/state").json()["game"]
    on = {"version": state["version"], "stamp": state["stamp"]}
    body = {"id": new_key(), "series": game.id, "action": action, **on, **fields}
    return phone.post(f"/phone/{game.id}/tap", json=body).json()


def viewer(api, game, key, series=None):
    """What the game's page is told on a phone whose cookie has this key."""
    cookie = {"Cookie": f"onedie_{(series or game).id}=1.{key}"}
    return api.get(f"/phone/{game.id}/viewer", headers=cookie).json()


def take(phone, game, seat):
    return phone.post(f"/phone/{game.id}/take", json={"seat": seat}).json()
