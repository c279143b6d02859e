"""What changes to people cost everyone else: the longest wait, and the rate of rolls."""

import asyncio
import itertools
import json
import time
from functools import partial
from statistics import median

from tests.benchmarks import load
from tests.benchmarks.crowds import another_table
from tests.benchmarks.heavy import APP
from tests.benchmarks.seeding import seed_app
from tests.benchmarks.stalls import cost_of
from tests.support.api import Api
from tests.support.long_series import long_series
from tests.support.servers import APP_KEY, Server


def _to_player(server, action, **body):
    return load.drain(server.port, "POST", f"/v1/players/{action}", json.dumps(body), APP)


async def forgetting(bench):
    """The person has played every game of one series."""
    for kind, new_database in bench.databases():
        stalls, sizes, seconds = [], [], []
        for _ in range(min(bench.rounds, 3)):
            seed_app(url := new_database(), 10_000, regulars=10_000, is_series=True)
            with Server(url) as server:
                before, started = await bench.echo(), time.perf_counter()
                forget = _to_player(server, "forget", player="Regular")
                wait, size = await cost_of(server, forget, another_table())
                seconds.append(time.perf_counter() - started)
                stalls.append(wait * (before.rate + (await bench.echo()).rate) / 2)
                sizes.append(size)
        print(f"  ({median(seconds):.0f} s; stalls of {', '.join(f'{n:.0f}' for n in stalls)})")
        what = f"forgetting in a series of 10,000 on {kind}"
        bench.report(f"{what}, longest stall in baseline requests", median(stalls), most=400)
        bench.report(f"{what}, megabytes added", max(sizes), most=100)


async def renaming(bench):
    """One client renames a person again as soon as it has the reply."""
    names = (f"Name {number}" for number in itertools.count())

    async def beside_renames(server, id):
        rolls = asyncio.ensure_future(bench.run(server, load.stored_game))
        while not rolls.done():
            await _to_player(server, "rename", player_id=id, name=next(names), erase_old=True)
        return rolls.result()

    for kind, new_database in bench.databases():
        with Server(url := new_database()) as server, Api(server.url) as api:
            # The longest series that takes one commit, and one that needs a claim.
            for length in (20, 1000):
                first = api.game(**load.play(41), player_ids=[f"u{length}", *"abc"], key=APP_KEY)
                long_series(url, first, length)
                alone = partial(bench.run, server, load.stored_game)
                share, _ = await bench.compare(alone, partial(beside_renames, server, f"u{length}"))
                what = f"stored roll on {kind} beside renames in a series of {length:,}"
                bench.report(f"{what}, against none", share, least=0.5)
