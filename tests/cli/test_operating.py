"""`onedie games` and `onedie groups`, beside a running server."""

import json
import re
from functools import partial

import pytest

from tests.support.api import Api, ok
from tests.support.servers import APP_KEY, Server, onedie


@pytest.fixture
def running(database_url):
    with Server(database_url, public_games="groups") as server, Api(server.url) as api:
        yield api, partial(onedie, database_url=database_url, public_games="groups")


@pytest.mark.slow
def test_a_rude_name_is_found_and_its_game_deleted_under_its_watchers(running):
    api, command = running
    first = api.finished_game(key=APP_KEY)
    rude = first.next_game(players=["[red]SØPPEL[/]", "Bo"])
    assert "[red]SØPPEL[/], Bo" in command("games", "list").stdout
    found = json.loads(command("games", "list", "--name", "søpp", "--json").stdout)
    assert [game["id"] for game in found] == [rude.id]

    with rude.unchanged():
        assert "Add --yes" in command("games", "delete", rude.id).stdout
        refused = command("games", "delete", rude.id, "nonsense", "--yes")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    with rude.events() as events:
        next(events)
        command("games", "delete", rude.id, "--yes").check_returncode()
        assert next(events)["event"] == "deleted"
    assert first.get()["rematch_id"] is None


@pytest.mark.slow
def test_a_group_is_made_given_a_new_key_and_deleted(running):
    api, command = running

    def id_and_key(done):
        return re.search(r"/group/(\w+)/join#(\S+)", done.stdout).groups()

    id, lost = id_and_key(command("groups", "create", "[b]7B"))
    game = api.game(group=id)
    assert re.search(rf"{id} .* 1 +yes +\[b\]7B", command("groups", "list").stdout)
    assert game.id in command("games", "list", "--group", id).stdout
    _, key = id_and_key(command("groups", "replace-key", id))
    assert [game.roll(1, key=each).status_code for each in (lost, key)] == [401, 201]
    command("groups", "delete", id)
    ok(api.call("GET", f"/groups/{id}"))
    command("groups", "delete", id, "--yes")
    for unknown in (("groups", "replace-key", id), ("games", "list", "--group", id)):
        done = command(*unknown)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
