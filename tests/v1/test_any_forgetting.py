"""The planners' random evenings, played through the API and checked in the database itself."""

import re
from functools import partial

import pytest

from onedie.games.people import players, series_changes, steps
from onedie.storage.records import Person
from tests.support.api import Api, ok
from tests.support.evenings import Evening
from tests.support.pages import viewer
from tests.support.series import arrival, text_of
from tests.support.servers import embedded, everything_in


def as_fields(texts):
    ids, names = zip(*map(arrival, texts), strict=True)
    return {"players": names, "player_ids": ids}


class StoredSeries:
    """Has the methods of `tests.support.series.Series` that an evening calls."""

    def __init__(self, api, *texts):
        self.group = api.group()
        self.games = [api.game(**as_fields(texts), group=self.group.id)]

    def rematch(self, *texts):
        ok(self.games[-1].end())
        self.games.append(self.games[-1].next_game(**as_fields(texts)))

    def patch(self, place, *texts, **switches):
        ok(self.games[place].update(**as_fields(texts), **switches))

    def rename(self, name, **body):
        assert ok(self.group.to_player("rename", name=name, **body))["skipped"] == []

    def seats(self):
        found = [game.get() for game in self.games]
        seats = [zip(game["player_ids"], game["players"], strict=True) for game in found]
        return [" ".join(text_of(Person(0, id, p["name"])) for id, p in each) for each in seats]


def forget_someone_after_an_evening(api, database_url, seed):
    def stored_values():
        return set(re.findall(f"e{seed}v[0-9]+x", everything_in(database_url)))

    evening = Evening(seed, partial(StoredSeries, api), mark=f"e{seed}v").play(actions=20)
    series, values = evening.table, stored_values()
    human, who = evening.someone_to_forget(values)
    seats = [
        (game, place, seat.human, key)
        for game, seats in zip(series.games, evening.games, strict=True)
        for place, (seat, key) in enumerate(zip(seats, game.get("/keys")["seats"], strict=True))
    ]

    ok(series.group.to_player("forget", **who))
    assert series.seats() == evening.seats_without(human)
    assert stored_values() == values - human.values
    for game in series.games:
        game.get("/keys")
    for game, place, owner, key in seats:
        assert viewer(api, game, key, series.games[0])["role"] == (
            None if owner is human else place
        )

    stored = everything_in(database_url)
    assert ok(series.group.to_player("forget", **who)) == {"games": 0}
    assert everything_in(database_url) == stored


@pytest.mark.parametrize("is_long", [False, True], ids=["short", "long"])
@pytest.mark.parametrize(
    "seeds", [range(4), pytest.param(range(4, 24), marks=pytest.mark.slow)], ids=["few", "more"]
)
def test_forgetting_takes_all_of_one_person_and_nothing_of_the_others(
    database_url, monkeypatch, is_long, seeds
):
    if is_long:
        # Then nearly every change goes by way of a claim.
        for module in (players, series_changes):
            monkeypatch.setattr(module, "MAX_SHORT_SERIES", 2)
        for module in (series_changes, steps):
            monkeypatch.setattr(module, "GAMES_IN_A_STEP", 1)
    with embedded(database_url, rate_limits=False) as url, Api(url) as api:
        for seed in seeds:
            forget_someone_after_an_evening(api, database_url, seed)
