"""A kill in the middle of a change to the people of a long series."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest

from tests.support.api import Api, ok, refused
from tests.support.long_series import claim_on, let_claim_lapse, long_series
from tests.support.servers import Server, eventually, everything_in

pytestmark = pytest.mark.slow

CALLS = {
    "rename": lambda group, _: group.rename("Pupil", "Cy", erase_old=True),
    "forget": lambda group, _: group.to_player("forget", player="Pupil"),
    "whole_series": lambda _, games: games[-1].update(
        players=["Cy", "Bo"], whole_series=True, erase_old=True, once="k", expected_version=0
    ),
}


@contextmanager
def killed_during(call, database_url):
    """Yields a restarted server's group, its games, and the versions that they had before."""
    with Server(database_url) as server, Api(server.url) as api, ThreadPoolExecutor() as pool:
        group = api.group()
        first = api.finished_game(players=["Pupil", "Bo"], group=group.id)
        games = long_series(database_url, first, 600)
        versions = versions_in(group)

        interrupted = pool.submit(CALLS[call], group, games)
        eventually(lambda: games[-50].names()[0] != "Pupil")
        server.kill()
        with pytest.raises(httpx.TransportError):
            interrupted.result()
        server.start()
        assert first.names()[0] == "Pupil"
        yield group, games, versions

        assert group.wins() == ({"Bo": 0} if call == "forget" else {"Cy": 1, "Bo": 0})
        assert "Pupil" not in everything_in(database_url)
        assert claim_on(database_url, first) is None


def versions_in(group):
    versions, page = {}, {"next_cursor": ""}
    while page["next_cursor"] is not None:
        cursor = {"cursor": page["next_cursor"]} if page["next_cursor"] else {}
        page = group.get("/summaries", limit=200, **cursor)
        versions |= {summary["id"]: summary["version"] for summary in page["items"]}
    return versions


@pytest.mark.parametrize("call", CALLS)
def test_a_repeat_after_a_kill_gives_what_no_kill_would(database_url, call):
    with killed_during(call, database_url) as (group, games, versions):
        ok(CALLS[call](group, games))
        assert versions_in(group) == {id: version + 1 for id, version in versions.items()}


@pytest.mark.parametrize("call", CALLS)
def test_the_next_change_after_a_kill_finishes_the_work_first(database_url, call):
    with killed_during(call, database_url) as (_, games, _):
        refused(games[-1].add_player("Di"), 503, "unavailable")
        let_claim_lapse(database_url, games[0])
        ok(games[-1].add_player("Di"))
