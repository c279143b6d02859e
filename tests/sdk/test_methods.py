"""Every method of both clients, against a real server."""

import subprocess
import sys
from datetime import UTC, datetime, timedelta
from importlib.util import find_spec

import pytest

from onedie_sdk import ApiError, Client
from tests.support.api import TWO, new_key
from tests.support.clients import done, each, following
from tests.support.needs import require
from tests.support.servers import Server


def test_stateless_methods(run, sqlite_server):
    async def scenario(client):
        parsed = await done(client.rolls.parse("4 h6"))
        sheet = await done(client.score(variant="long_shot", rolls=parsed.rolls))
        assert sheet.rolls[1].explanation == "6 er høyere enn 4, mot oddsen: 2 poeng."
        odds = await done(client.odds(variant="match", house_rules=sheet.house_rules))
        assert odds.players[0].expected_score == pytest.approx(1.5)
        variants = await each(await done(client.variants.list()))
        assert variants[9] == await done(client.variants.get("runs"))
        with pytest.raises(ApiError) as error:
            await done(client.rolls.parse(content=b"1\n7"))
        assert (error.value.code, error.value.line) == ("unreadable_rolls", 2)

    run(scenario, sqlite_server.url + "/v1/", language="nb")


def test_a_game_from_start_to_deletion(run, sqlite_server):
    async def scenario(client):
        games = client.games
        game = await done(
            games.create(variant="higher_lower", players=TWO, house_rules={"rolls_per_player": 2})
        )
        id, key = game.id, game.keys.host
        await done(games.roll(id, value=2, key=key))
        await done(games.guess(id, guess="higher", key=game.keys.seats[0]))
        assert (await done(games.roll(id, value=5, key=key))).roll.points == 1
        assert (await done(games.correct(id, 1, value=1, key=key))).players[0].score == 0
        undone = await done(games.undo(id, key=key))
        rolls = [1, *({"value": value, "guess": "higher"} for value in (2, 3, 4, 1))]
        await done(games.rewrite(id, rolls=rolls, expected_version=undone.version, key=key))
        await done(games.update(id, players=("Åse", "Bjørn"), key=key))
        assert (await done(games.score(id))).winners == [0]
        assert (await done(games.odds(id))).players[0].win_chance == 1
        assert (await done(games.series(id))).players[0].wins == 1
        assert (await done(games.keys(id, key=key))).seats == game.keys.seats
        assert (await done(client.game(id, key=game.keys.seats[1]).seat())).seat == 1
        assert (await done(games.seat(id, key=key))).is_host
        history = await each(await done(games.history(id, limit=3)))
        assert [entry.version for entry in history] == list(range(8))
        play = await done(games.export_json(id))
        assert (await done(client.score(**play.model_dump()))).winners == [0]
        assert (
            await done(client.rolls.parse(await done(games.export_csv(id))))
        ).rolls == play.rolls
        rematch = await done(games.rematch(id, variant="runs", key=key))
        assert (await done(games.get(id))).rematch_id == rematch.id
        assert await done(games.delete(id, key=key)) is None
        with pytest.raises(ApiError, match="game_not_found"):
            await done(games.delete(id, key=key))

    run(scenario, sqlite_server.url)


def test_paging_with_an_app_key(run, sqlite_url):
    async def scenario(client):
        made = [await done(client.games.create(variant="runs")) for _ in range(5)]
        page = await done(
            client.games.list(limit=2, created_after=made[0].created_at - timedelta(1))
        )
        assert len(page.items) == 2
        assert [game.id for game in await each(page)] == [game.id for game in reversed(made)]

    with Server(sqlite_url, app_keys="shop:k") as server:
        run(scenario, server.url, key="k")


def test_an_app_honours_delete_my_data_in_one_call(run, sqlite_url):
    async def scenario(client):
        paper = datetime(2020, 5, 17, tzinfo=UTC)
        table = {"players": TWO, "player_ids": ["a", "b"], "played_at": paper}
        game = await done(client.games.create(variant="runs", **table))
        renamed = await done(client.players.rename(player_id="b", name="Bjørn"))
        assert (game.played_at, renamed.games, renamed.skipped) == (paper, 1, [])
        assert (await done(client.players.forget(player_id="a"))).games == 1
        assert b"Played" in await done(
            client.export_csv(details=True, played_before=game.created_at)
        )
        assert (await done(client.games.get(game.id))).player_ids == [None, "b"]

    with Server(sqlite_url, app_keys="shop:k") as server:
        run(scenario, server.url, key="k")


def test_a_error_says_what_and_with_which_key(run, sqlite_server):
    async def scenario(client):
        game, key = await done(client.games.create(variant="runs")), new_key()
        with pytest.raises(ApiError) as stale:
            await done(
                client.games.roll(
                    game.id, expected_version=4, key=game.keys.host, idempotency_key=key
                )
            )
        error = stale.value
        assert (error.status, error.code, error.version) == (409, "version_conflict", 0)
        assert error.idempotency_key == key and error.request_id
        with pytest.raises(ApiError, match="/rolls/1: A die value") as bad:
            await done(client.score(variant="runs", rolls=[0, True]))
        assert [mistake.pointer for mistake in bad.value.errors] == ["/rolls/0", "/rolls/1"]

    run(scenario, sqlite_server.url)


def test_watch_goes_on_through_a_restart_until_the_game_is_deleted(run, sqlite_url):
    async def scenario(client):
        game = await done(client.games.create(variant="runs", metadata={"odd": "a\u2028b"}))
        games = client.games.watch(game.id, key=game.keys.host)
        assert (await following(games)).metadata == {"odd": "a\u2028b"}
        server.kill()
        server.start()
        await done(client.games.roll(game.id, value=3, key=game.keys.host))
        assert (await following(games)).version == 1
        await done(client.games.delete(game.id, key=game.keys.host))
        assert await following(games) is None
        with pytest.raises(ApiError, match="game_not_found"):
            await following(client.games.watch(game.id))

    with Server(sqlite_url) as server:
        run(scenario, server.url)


@pytest.mark.slow
def test_a_type_checker_catches_a_misspelt_variant(tmp_path):
    require(find_spec("mypy"), "mypy, from the lint group,")
    program = "from onedie_sdk import Client\nClient().score(variant='runs', rolls=[1])\n"
    (tmp_path / "app.py").write_text(program + "Client().score(variant='rnus')\n")
    command = [sys.executable, "-m", "mypy", "--strict", "app.py"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert report.startswith("app.py:3: error") and "Found 1 error" in report


def test_a_list_in_a_routes_description_stays_a_list_in_the_docstring():
    with Client() as client:
        lines = [line.strip() for line in client.rolls.parse.__doc__.splitlines()]
    assert any(line.startswith("- A guess belongs") for line in lines)
    assert not any("  " in line for line in lines)
