"""Scoring many games: in one request, through the SDK, and from a file."""

import json
import subprocess
import time

import psutil

from onedie_sdk import Client
from tests.benchmarks import load
from tests.support.servers import ONEDIE, environment


async def bulk_scoring(bench):
    plays = [load.play(41, seed=number) for number in range(10_000)]
    batches = [plays[start : start + 1000] for start in range(0, len(plays), 1000)]
    bodies = [json.dumps({"plays": batch, "include_rolls": False}) for batch in batches]

    async def games_a_second():
        started = time.perf_counter()
        for body in bodies:
            await load.drain(server.port, "POST", "/v1/scores", body, {})
        return load.Result(len(plays) / (time.perf_counter() - started), 1)

    def seconds(work):
        started = time.perf_counter()
        assert len(work()) == len(plays)
        return time.perf_counter() - started

    with bench.server("bulk") as server, Client(server.url) as client:
        share, _ = await bench.compare(bench.echo, games_a_second)
        bench.report("games scored in bulk for each baseline request", share, least=0.8)
        singly = seconds(lambda: [client.score(**play).winners for play in plays])
        for rolls, least in ((False, 5), (True, None)):
            together = seconds(
                lambda rolls=rolls: [
                    item.sheet.winners
                    for batch in batches
                    for item in client.scores(plays=batch, include_rolls=rolls).items
                ]
            )
            what = f"10,000 games through the SDK {'with' if rolls else 'without'} rolls"
            bench.report(f"{what}, times as fast as one by one", singly / together, least=least)


async def lines(bench):
    def peak_memory(count):
        path = bench.folder / "lines.txt"
        games = (" ".join(map(str, load.play(41, seed=number)["rolls"])) for number in range(count))
        path.write_text("\n".join(games))
        command = [*ONEDIE, "score", "runs", "--players", "4", "--lines", "--json", "--file", path]
        process = subprocess.Popen(command, env=environment(), stdout=subprocess.DEVNULL)
        watched, peak = psutil.Process(process.pid), 0
        while process.poll() is None:
            peak = max(peak, watched.memory_info().rss)
            time.sleep(0.02)
        assert process.returncode == 0
        return peak

    ratio = peak_memory(100_000) / peak_memory(10_000)
    bench.report("memory of --lines at 100,000 lines, against 10,000", ratio, most=1.1)
