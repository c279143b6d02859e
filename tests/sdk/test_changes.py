"""`summaries.changes` with filters, a cursor, and an end."""

import inspect
import json
from datetime import UTC, datetime

import httpx
import pytest

from onedie_sdk import Client, InvalidRequestError, NotFoundError, _events, _retries
from tests.support.api import ok
from tests.support.clients import each, following

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def told(*changes):
    return [(change.kind, change.id) for change in changes]


def test_a_game_that_it_has_yielded_is_removed_when_it_no_longer_matches(run, sqlite_api):
    group = sqlite_api.group()
    game = sqlite_api.finished_game(group=group.id, player_ids=["u1", "u2"])

    async def scenario(client):
        filters = {"group": group.id, "status": "finished", "player_id": "u1"}
        changes = client.summaries.changes(**filters, updated_after=LONG_AGO)
        assert told(await following(changes)) == [("summary", game.id)]
        sqlite_api.game(group=group.id)
        ok(game.undo())
        assert told(await following(changes)) == [("removed", game.id)]
        ok(game.roll(3), 201)
        assert told(await following(changes)) == [("summary", game.id)]
        ok(group.to_player("forget", player_id="u1"))
        assert told(await following(changes)) == [("removed", game.id)]
        group.call("DELETE")
        assert await following(changes) is None

    run(scenario, str(sqlite_api.base_url), key=group.key)


def test_after_a_cursor_every_changed_game_that_does_not_match_is_removed(run, sqlite_api):
    group = sqlite_api.group()
    finished, begun = sqlite_api.finished_game(group=group.id), sqlite_api.game(group=group.id)

    async def scenario(client):
        def catch_up(**start):
            filters = {"group": group.id, "status": "finished"}
            return each(client.summaries.changes(**filters, follow=False, **start))

        first = await catch_up(updated_after=LONG_AGO)
        assert told(*first) == [("summary", finished.id), ("caught_up", None)]
        ok(finished.undo())
        ok(begun.roll(1), 201)
        expected = [("removed", finished.id), ("removed", begun.id), ("caught_up", None)]
        for change in first:
            assert told(*await catch_up(cursor=change.cursor)) == expected
        assert told(*await catch_up(cursor=f"{first[-1].cursor}\r\n")) == expected

        with pytest.raises(TypeError, match="cursor as a str, not as bytes"):
            await catch_up(cursor=first[-1].cursor.encode())
        with pytest.raises(InvalidRequestError, match="an event from this stream"):
            await catch_up(cursor="yesterday")
        group.call("DELETE")
        for follow in (True, False):
            with pytest.raises(NotFoundError):
                await each(
                    client.summaries.changes(group=group.id, cursor=first[0].cursor, follow=follow)
                )

    run(scenario, str(sqlite_api.base_url))


@pytest.fixture
def replay(run, sqlite_api, monkeypatch):
    """Returns what a client catches up with, if each connection gets the next list of events."""
    monkeypatch.setattr(_retries, "FIRST_WAIT_SECONDS", 0)
    summary = sqlite_api.game().get()

    def stream(events):
        text = "".join(
            f"event: {kind}\nid: after-{id}\n"
            f"data: {json.dumps((summary if kind == 'summary' else {}) | {'id': id})}\n\n"
            for kind, id in events
        )
        return httpx.Response(200, text=text, headers={"Content-Type": "text/event-stream"})

    def replay(*connections):
        replies = [stream(each) if isinstance(each, list) else each for each in connections]
        changes, resumed_from = [], []

        def answer(request):
            resumed_from.append(request.headers.get("Last-Event-ID"))
            return replies.pop(0)

        async def scenario(client):
            changes.extend(await each(client.summaries.changes(status="finished", follow=False)))

        run(scenario, "http://127.0.0.1", transport=httpx.MockTransport(answer))
        return told(*changes), resumed_from

    return replay


def test_it_connects_again_until_it_has_caught_up(replay):
    changes, resumed_from = replay(
        [("summary", "a"), ("unselected", "b")],
        httpx.Response(503),
        [("summary", "a"), ("unselected", "a"), ("removed", "a"), ("caught_up", "a")],
    )
    assert changes == [("summary", "a"), ("removed", "a"), ("caught_up", None)]
    assert resumed_from == [None, "after-b", "after-b"]


def test_catching_up_does_not_end_silently_if_the_group_is_deleted_meanwhile(replay, sqlite_api):
    gone = sqlite_api.call("GET", f"/events?group={'0' * 32}")
    with pytest.raises(NotFoundError):
        replay([("summary", "a")], httpx.Response(404, headers=gone.headers, content=gone.content))


def test_a_game_that_was_listed_after_a_reset_is_removed_too(replay):
    changes, _ = replay(
        [("unselected", "a"), ("reset", ""), ("unselected", "b"), ("caught_up", "")]
    )
    assert changes == [("reset", None), ("removed", "b"), ("caught_up", None)]


def test_a_game_is_removed_however_many_have_come_since(replay, monkeypatch):
    monkeypatch.setattr(_events, "_GAMES_REMEMBERED", 2)
    summaries = [("summary", id) for id in "abc"]
    changes, _ = replay([*summaries, ("unselected", "a"), ("caught_up", "")])
    assert changes == [*summaries, ("removed", "a"), ("caught_up", None)]


def test_only_changes_can_stop_and_go_on():
    with Client() as client:
        watch, changes = map(inspect.signature, (client.summaries.watch, client.summaries.changes))
    assert set(changes.parameters) ^ set(watch.parameters) == {"follow", "cursor"}
    assert "unselected" not in changes.parameters
