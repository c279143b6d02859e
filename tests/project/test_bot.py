"""The manual's bot, as it stands there."""

import re
import threading
from contextlib import suppress
from queue import Queue
from types import SimpleNamespace

from onedie import testing
from onedie_sdk import Client
from tests.support.needs import ROOT

SOURCE = re.search("```python\n(.*?)```", (ROOT / "docs/bot.md").read_text(), re.DOTALL)[1]


def test_it_is_short_and_uses_only_public_names():
    assert len(SOURCE.splitlines()) < 60 and not re.search(r"\._[a-z]", SOURCE)


def test_it_seats_people_hands_out_links_and_announces_the_winner():
    exec(SOURCE, module := {})
    said, whispered = Queue(), {}

    def say(channel, text):
        said.put((channel, text))
        if "won" in text:
            raise StopIteration

    def announce():
        with suppress(StopIteration):
            bot.announce_winners()

    with (
        testing.server(dice=[2, 3, 1, *[1] * 18], app_keys="bot:secret") as url,
        Client(url) as phone,
    ):
        bot = module["DiceBot"](
            url, "secret", SimpleNamespace(say=say, whisper=whispered.__setitem__)
        )
        threading.Thread(target=announce, daemon=True).start()
        for user, name in (("u1", "Åse"), ("u2", "Bo"), ("u3", "bo")):
            bot.on_join("#dice", user, name)
        assert "Another player has this name" in whispered.pop("u3")
        links = [re.search(r"/join/(\w+)#(\S+)", text).groups() for text in whispered.values()]
        assert said.get()[1].endswith(f"{url}/play/{links[0][0]}")
        seats = [phone.game(id, key=key) for id, key in links]
        upcoming = seats[0].get().next
        while upcoming:
            upcoming = seats[upcoming.seat or 0].roll().next
        assert said.get(timeout=20) == ("#dice", "Bo won with 3 points!")
