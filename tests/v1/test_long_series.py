"""What other requests meet while the people of a long series are being changed."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import update

from onedie.games.people import series_changes
from onedie.games.people.steps import MAX_SHORT_SERIES
from onedie.storage import Store
from onedie.storage.connections.database import Database
from onedie.storage.schema.tables import SERIES
from tests.support.api import Api, invalid, ok, refused
from tests.support.long_series import (
    age_claim,
    claim_on,
    let_claim_lapse,
    long_series,
    with_rematches,
)
from tests.support.pages import viewer
from tests.support.servers import APP_KEY, embedded, everything_in

LENGTH = 2 * MAX_SHORT_SERIES + 5
# The function at which a change is held up, for each of its two phases.
PAUSES = {"planning": (Store, "series_games"), "steps": (series_changes, "run_steps")}
EACH_PHASE = pytest.mark.parametrize("phase", PAUSES)


class Club:
    """A group with one long series between Pupil and Bo."""

    def __init__(self, api, database_url, monkeypatch):
        self.api, self.url, self._monkeypatch = api, database_url, monkeypatch
        self.group = api.group(key=APP_KEY)
        first = api.game(players=["Pupil", "Bo"], group=self.group.id, key=APP_KEY)
        self.games = long_series(database_url, first, LENGTH)
        self.first, self.last = first, self.games[-1]

    def forget(self):
        return self.group.to_player("forget", player="Pupil")

    def rename(self):
        return self.last.update(players=["Cy", "Bo"], whole_series=True, erase_old=True)

    def names(self):
        return {game.names()[0] for game in self.games}

    @contextmanager
    def paused(self, phase, request):
        """Holds the request up in this phase until the block ends. Yields its future reply."""
        has_arrived, may_go_on = threading.Event(), threading.Event()
        original = getattr(*PAUSES[phase])

        async def pause_once(*arguments):
            if not has_arrived.is_set():
                has_arrived.set()
                await asyncio.to_thread(may_go_on.wait, 30)
            return await original(*arguments)

        self._monkeypatch.setattr(*PAUSES[phase], pause_once)
        with ThreadPoolExecutor() as pool:
            reply = pool.submit(request)
            try:
                assert has_arrived.wait(30)
                yield reply
            finally:
                may_go_on.set()
        assert claim_on(self.url, self.first) is None


@pytest.fixture
def club(database_url, monkeypatch):
    with embedded(database_url, app_keys=f"tests:{APP_KEY}") as url, Api(url) as api:
        yield Club(api, database_url, monkeypatch)


@EACH_PHASE
def test_another_change_to_people_gets_503_and_play_goes_on(club, phase):
    with club.paused(phase, club.forget) as forgetting:
        for other in (
            club.last.update(players=["Cy", "Di"]),
            club.last.add_player("Cy"),
            club.group.rename("Bo", "Bob"),
        ):
            refused(other, 503, "unavailable")
            assert int(other.headers["retry-after"]) > 0
        ok(club.last.roll(3), 201), ok(club.last.update(metadata={"round": "9"}))
        ok(club.last.end())
        refused(club.last.rematch(players=["Bo", "Di"]), 503, "unavailable")
        club.last.next_game()
    ok(forgetting.result())
    assert "Pupil" not in everything_in(club.url)
    assert (len(club.last.get()["rolls"]), club.last.get()["metadata"]) == (1, {"round": "9"})


@EACH_PHASE
def test_metadata_waits_only_for_a_change_that_sets_metadata(club, phase):
    def set_class():
        return club.last.update(metadata={"class": "7"}, whole_series=True)

    with club.paused(phase, set_class):
        refused(club.first.update(metadata={"round": "1"}), 503, "unavailable")
    assert club.first.get()["metadata"] == {"class": "7"}


def test_a_rematch_of_a_game_that_has_not_been_reached_is_covered(club):
    with club.paused("steps", club.forget):
        for game in club.games[2:]:
            game.call("DELETE").raise_for_status()
        assert club.games[1].next_game().names()[0] == "Pupil"
    assert "Pupil" not in everything_in(club.url)


@pytest.mark.parametrize(
    ("interfere", "status"),
    [
        (lambda club: club.first.call("DELETE", "/keys", key=APP_KEY), 401),
        (lambda club: club.games.pop().call("DELETE"), 404),
    ],
    ids=["revocation", "deletion"],
)
@EACH_PHASE
def test_a_request_is_refused_before_any_game_changes_or_not_at_all(club, phase, interfere, status):
    with club.paused(phase, club.rename) as renaming:
        assert interfere(club).status_code == 204
    expected = (status, {"Pupil"}) if phase == "planning" else (200, {"Cy"})
    assert (renaming.result().status_code, club.names()) == expected


def test_a_refused_request_leaves_no_claim(club):
    invalid(club.last.update(players=["Bo", "bo"], whole_series=True), "/players/1")
    invalid(club.last.update(players=["Cy", "Bo"], targets=[7, 8]), "/targets")
    assert claim_on(club.url, club.first) is None


@EACH_PHASE
def test_a_repeat_does_not_wait_for_the_first_copy_and_each_game_changes_once(club, phase):
    versions = [game.get()["version"] for game in club.games]
    with club.paused(phase, club.forget) as first_copy:
        repeat = ok(club.forget())
        assert "Pupil" not in everything_in(club.url)
    assert repeat["games"] + ok(first_copy.result())["games"] == LENGTH
    assert [game.get()["version"] - 1 for game in club.games] == versions


@pytest.mark.parametrize("condition", ["expected_version", "If-Match"])
def test_a_repeat_with_a_condition_and_no_idempotency_key_finishes_the_work(club, condition):
    etag = club.last.call("GET").headers["etag"]
    given = {"headers": {condition: etag}} if condition == "If-Match" else {condition: 0}

    def rename(name="Cy"):
        return club.last.update(players=[name, "Bo"], whole_series=True, **given)

    with club.paused("steps", rename):
        assert rename("Di").status_code in (409, 412)
        assert ok(rename())["version"] == 1
        assert club.names() == {"Cy"}


def test_a_request_that_meets_a_silent_claim_is_told_to_wait_until_it_lapses(club):
    with club.paused("steps", club.forget):
        age_claim(club.url, club.first, seconds=10)
        assert 1 < int(club.last.add_player("Cy").headers["retry-after"]) <= 20


def test_a_plan_that_took_so_long_that_its_claim_lapsed_is_made_again(club):
    with club.paused("planning", club.rename) as renaming:
        let_claim_lapse(club.url, club.first)
        ok(club.first.update(players=["Newer", "Bo"]))
    ok(renaming.result())
    assert club.names() == {"Cy"} and "Newer" not in everything_in(club.url)


def test_showing_the_keys_of_a_game_that_has_not_been_reached_brings_none_back(club):
    with club.paused("steps", club.forget):
        [pupils_key, _] = club.first.get("/keys")["seats"]
    assert viewer(club.api, club.first, pupils_key, club.first)["role"] is None
    assert series_keys(club) == [1]


def series_keys(club):
    """The numbers of the people who have a seat key."""
    with closing(Database(club.url)) as database, database.reader.connect() as connection:
        [[_, seats]] = connection.execute(SERIES.select()).one().key_hashes
    return list(seats.values())


def test_a_person_whose_id_an_unfinished_change_has_erased_is_not_reported_forgotten(club):
    ok(club.last.update(player_ids=["u1", None]))
    with club.paused("steps", club.forget):
        refused(club.group.to_player("forget", player_id="u1"), 503, "unavailable")
        let_claim_lapse(club.url, club.first)
        ok(club.group.to_player("forget", player_id="u1"))
        assert "Pupil" not in everything_in(club.url)


def test_the_game_in_play_is_merged_together_with_its_keys_and_its_phone(club):
    with closing(Database(club.url)) as database:
        *_, playing = with_rematches(database, club.last, [["Emma", "Bo"]] * LENGTH)
    [emmas_key, _] = playing.get("/keys")["seats"]
    with Api(str(club.api.base_url)) as phone:
        phone.post(f"/phone/{playing.id}/join", json={"key": emmas_key}).raise_for_status()
        phone.get(f"/phone/{playing.id}/viewer").raise_for_status()
        before = phone.post(f"/phone/{playing.id}/take", json={"seat": 0}).json()["game"]["phones"]
        with club.paused("steps", lambda: club.group.rename("Pupil", "Emma")):
            ok(playing.roll(1, key=emmas_key), 201)
        assert phone.get(f"/phone/{playing.id}/viewer").json()["game"]["phones"] == before
    assert before[0] is not None


STORED_CLAIM = {
    "token": "0" * 32,
    "request": "a request that was never repeated",
    "lapses_at": "2020-01-01T12:00:00Z",
    "covers_metadata": True,
    "author": "app",
    "rematch_ids": [],
    "plan": {
        "replacements": [{"old": [0, None, "Pupil"], "new": [-1, None, ""], "after": None}],
        "erasures": [
            {
                "old": [0, None, "Pupil"],
                "new": [0, None, ""],
                "fields": ["id", "name"],
                "after": None,
            }
        ],
        "new_numbers": {"0": -1},
        "on_clash": None,
        "metadata": {"class": "7"},
        "erases_metadata": False,
    },
}


def test_a_claim_in_the_stored_format_is_finished(club):
    """A server may be killed under one release and started under the next."""
    with closing(Database(club.url)) as database, database.writing() as connection:
        connection.execute(update(SERIES).values(claim=json.dumps(STORED_CLAIM)))
    ok(club.last.add_player("Di"))
    assert "Pupil" not in everything_in(club.url) and series_keys(club) == [1]
    assert club.first.get()["metadata"] == {"class": "7"}
