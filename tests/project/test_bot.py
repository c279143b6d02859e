"""A chat bot that was written against release 1.2.0."""

import re
import threading
from contextlib import contextmanager, suppress
from datetime import timedelta
from queue import Queue
from types import SimpleNamespace

import pytest

from onedie import testing
from tests.support.api import Api, Table, all_at_once, ok
from tests.support.needs import ROOT

SOURCE = (ROOT / "tests/project/bot.py").read_text(encoding="utf-8")
# In a game of Runs for two, these end in a run for the first seat or for the second.
FIRST_WINS, SECOND_WINS = [*[1] * 18, 2, 3, 3], [*[1] * 19, 2, 3]


class Stop(Exception):
    pass


class Chat:
    def __init__(self, api):
        self.api, self.said, self.whispered, self.module = api, Queue(), {}, {}
        exec(SOURCE, self.module)
        self.bot = self.new_bot()

    def new_bot(self):
        def say(channel, text):
            if channel == "#stop":
                raise Stop
            self.said.put(text)

        chat = SimpleNamespace(say=say, whisper=self.whispered.__setitem__)
        return self.module["DiceBot"](str(self.api.base_url), "secret", chat)

    def join(self, user, name=None):
        """The user's game, once their link has been found to give their seat."""
        self.bot.on_join("#dice", user, name or user)
        id, key = re.fullmatch(r"Your seat: \S+/join/(\w+)#(\S+)", self.whispered[user]).groups()
        game = Table(self.api, id, {"host": "secret", "seats": []})
        page = (
            self.api.post(f"/phone/{id}/join", json={"key": key}),
            self.api.get(f"/phone/{id}/viewer"),
        )
        assert page[1].json()["role"] == game.get()["player_ids"].index(user)
        return game

    @contextmanager
    def announcing(self):
        """A newly started bot. Afterwards it has said nothing that the test has not heard."""

        def announce():
            with suppress(Stop):
                self.new_bot().announce_games()

        (thread := threading.Thread(target=announce, daemon=True)).start()
        yield lambda: self.said.get(timeout=20)
        last = self.api.finished_game(key="secret", metadata={"channel": "#stop"})
        thread.join(20)
        last.call("DELETE")
        assert not thread.is_alive() and self.said.empty()


def play(game, rolls):
    """Once more, if the bot has just noted in the game what it said."""
    first = game.rewrite(rolls)
    ok(game.rewrite(rolls) if first.status_code == 409 else first)


@pytest.fixture
def chat():
    with testing.server(app_keys="bot:secret") as url, Api(url) as api:
        yield Chat(api)


def test_two_people_at_once_share_one_game(chat):
    for turn in range(5):
        users = [f"{name}{turn}" for name in ("a", "b")]
        all_at_once(lambda user: chat.bot.on_join("#dice", user, user), users)
        game, same = map(chat.join, users)
        assert game.id == same.id and sorted(game.names()) == users
        ok(game.end())


def test_the_same_person_twice_and_two_with_one_name_get_their_seats(chat):
    games = [
        chat.join("u1", "Bo"),
        chat.join("u1", "Bo"),
        chat.join("u2", "bo"),
        chat.join("u3", "x" * 50),
    ]
    assert {game.id for game in games} == {games[0].id}
    assert games[0].names() == ["Bo", "bo 2", "x" * 36]


def test_a_fifth_person_and_a_latecomer_get_a_new_game_and_an_abandoned_one_holds_nobody(chat):
    full, *_, fifth = map(chat.join, "abcde")
    chat.join("f").rewrite([1, 2])
    assert len({full.id, fifth.id, chat.join("g").id}) == 3
    assert chat.join("e").id == fifth.id
    chat.module["ABANDONED_AFTER"] = timedelta(0)
    assert chat.join("e").id != fifth.id


def test_a_series_with_all_its_sets_of_keys_still_seats_people(chat):
    game = chat.join("a")
    while game.issue_keys().is_success:
        pass
    assert chat.join("b").id == game.id


def test_each_game_result_and_correction_is_announced_once_across_restarts(chat):
    game, _ = chat.join("Åse"), chat.join("Bo")
    chat.api.finished_game(key="secret")
    with chat.announcing() as heard:
        assert heard().endswith(f"/play/{game.id}")
        play(game, FIRST_WINS)
        assert heard() == "Åse won with 3 points."
        play(game, SECOND_WINS)
        assert heard() == "Correction: Bo won with 3 points."
    rematch = game.next_game()
    assert chat.join("Bo").id == rematch.id
    with chat.announcing() as heard:
        assert heard().endswith(f"/play/{rematch.id}")
    ok(rematch.rewrite(FIRST_WINS))
    with chat.announcing() as heard:
        assert heard() == "Bo won with 3 points."


def test_a_game_for_one_has_no_winner_and_a_user_can_be_forgotten(chat):
    game = chat.join("u1", "Ann")
    ok(game.rewrite([1] * 10))
    with chat.announcing() as heard:
        assert heard() == "Ann played alone, and scored 0 points."
        chat.bot.on_forget("u1")
    assert not re.search("Ann|u1", str([game.get(), game.history()]))
