"""The heaviest legal requests: how long each holds up the others, and the memory it adds."""

import asyncio
import json
import time
from statistics import median

import psutil

from tests.benchmarks import load
from tests.support.api import Api, higher, ok
from tests.support.plays import NAMES
from tests.support.servers import APP_KEY, OTHER_APP_KEY

LONGEST = {"players": NAMES, "house_rules": {"rolls_per_player": 100}}
ALL_EQUAL = {
    **LONGEST,
    "variant": "match_any",
    "house_rules": {"rolls_per_player": 100, "match": "all"},
    "rolls": [1] * 401,
}
ALL_TIES = {**LONGEST, "variant": "long_shot", "rolls": [3, *[higher(3)] * 998]}


def heavy_requests(api):
    """By name: the method, the path, the body and the headers."""
    metadata = {f"{n:040}": "🎲" * 500 for n in range(16)}
    group = api.group(key=APP_KEY).id
    equal, *_ = [
        api.game(**ALL_EQUAL, metadata=metadata, key=APP_KEY, group=group) for _ in range(200)
    ]
    for _ in range(200):
        api.game(**ALL_EQUAL, key=OTHER_APP_KEY)
    tied = api.game(**ALL_TIES)
    for guess in ["lower", "higher"] * 500:
        ok(tied.correct(1, guess=guess))
    ok(tied.roll(4, once="k"), 201)
    ok(tied.undo())
    app, host = {"Authorization": f"Bearer {APP_KEY}"}, {"Authorization": f"Bearer {tied.host}"}
    phone = {"Cookie": f"onedie_{tied.id}=1.{tied.host}", "Accept-Encoding": "gzip"}
    game = f"/v1/games/{tied.id}"
    return {
        "the document": ("GET", "/openapi.json", "", {}),
        "a history": ("GET", f"{game}/history?limit=1000", "", {}),
        "a list": ("GET", "/v1/games?limit=200", "", app),
        "summaries": (
            "GET",
            "/v1/summaries?limit=200",
            "",
            {"Authorization": f"Bearer {OTHER_APP_KEY}"},
        ),
        "statistics": ("GET", "/v1/stats", "", app),
        "an export of many": ("GET", "/v1/export.csv", "", app),
        "a board": ("GET", f"/group/{group}", "", phone),
        "a group's games": ("GET", f"/group/{group}/games", "", phone),
        "many long scores": ("POST", "/v1/scores", json.dumps({"plays": [ALL_EQUAL] * 1000}), {}),
        "many ties": ("POST", "/v1/scores", json.dumps({"plays": [ALL_TIES] * 60}), {}),
        "a replay": ("POST", f"{game}/rolls", '{"value": 4}', host | {"Idempotency-Key": "k"}),
        "a long score": ("POST", "/v1/score", json.dumps(ALL_TIES), {}),
        "a quadratic game": ("GET", f"/v1/games/{equal.id}", "", {}),
        "an export": ("GET", f"{game}/export.csv", "", {}),
        "odds": ("POST", "/v1/odds", json.dumps(LONGEST | {"variant": "cross_off"}), {}),
        "a file": ("POST", "/v1/rolls/parse", "3" * 256 * 1024, {}),
        "the game page": ("GET", f"/play/{tied.id}", "", phone),
        "the share page": ("GET", f"/play/{tied.id}/share", "", phone),
        "the start page": ("GET", "/", "", phone),
    }


async def cost_of(server, method, path, body, headers):
    """The longest wait of a light request beside this one, and the megabytes that it added."""
    process = psutil.Process(server.process.pid)
    size = peak = process.memory_info().rss
    probe, longest = await load.Connection.to(server.port), 0
    heavy = asyncio.create_task(load.drain(server.port, method, path, body, headers))
    while not heavy.done():
        started = time.perf_counter()
        await probe.request(b"GET", b"/healthz")
        longest = max(longest, time.perf_counter() - started)
        peak = max(peak, process.memory_info().rss)
        await asyncio.sleep(0.001)
    await heavy
    probe.writer.close()
    return longest, (peak - size) / 1e6


async def report_costs(bench, server, requests, where="", times=5):
    before, costs = await bench.echo(), {}
    for name, request in requests.items():
        waits, sizes = zip(*[await cost_of(server, *request) for _ in range(times)], strict=True)
        costs[name] = (waits[0], median(waits), max(sizes))
    rate = (before.rate + (await bench.echo()).rate) / 2
    for name, (first, usual, size) in costs.items():
        print(f"  ({name}: {usual * rate:.0f}, at first {first * rate:.0f}; {size:.0f} MB)")
    firsts, usuals, sizes = zip(*costs.values(), strict=True)
    bench.report(f"longest stall{where}, in baseline requests", max(usuals) * rate, most=400)
    bench.report(f"longest stall{where} by a first request", max(firsts) * rate, most=400)
    bench.report(f"megabytes that one request adds{where}", max(sizes), most=100)


async def stalls(bench):
    with bench.server("stalls") as server, Api(server.url) as api:
        await report_costs(bench, server, heavy_requests(api))
