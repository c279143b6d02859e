"""A kill in the middle of work on many games, followed by the same call."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.api import Api, ok
from tests.support.servers import Server, eventually, everything_in

pytestmark = pytest.mark.slow

CALLS = {
    "rename": lambda group, _: group.rename("Pupil", "Cy", erase_old=True),
    "forget": lambda group, _: group.to_player("forget", player="Pupil"),
    "whole_series": lambda _, games: games[-1].update(
        players=["Cy", "Bo"], whole_series=True, erase_old=True, once="k", expected_version=1
    ),
}


@pytest.mark.parametrize("call", CALLS)
def test_a_repeat_after_a_kill_gives_what_no_kill_would(database_url, call):
    with Server(database_url) as server, Api(server.url) as api, ThreadPoolExecutor() as pool:
        group = api.group()
        games = [api.finished_game(players=["Pupil", "Bo"], group=group.id)]
        while len(games) < 600:
            games.append(games[-1].next_game())
            ok(games[-1].end())
        versions = {each["id"]: each["version"] for each in summaries(group)}

        interrupted = pool.submit(CALLS[call], group, games)
        eventually(lambda: games[0].names()[0] != "Pupil")
        server.kill()
        with pytest.raises(httpx.TransportError):
            interrupted.result()
        server.start()
        assert games[-1].names()[0] == "Pupil"

        ok(CALLS[call](group, games))
        assert {s["id"]: s["version"] - 1 for s in summaries(group)} == versions
        assert group.wins() == ({"Bo": 0} if call == "forget" else {"Cy": 1, "Bo": 0})
        assert "Pupil" not in everything_in(database_url)


def summaries(group):
    page = {"next_cursor": ""}
    while page["next_cursor"] is not None:
        cursor = {"cursor": page["next_cursor"]} if page["next_cursor"] else {}
        yield from (page := group.get("/summaries", limit=200, **cursor))["items"]
