"""Records this release for later ones to be held to: a database, what it holds, and the API.

uv run python -m tests.released.record
"""

import json
import shutil
import tempfile
from pathlib import Path

from onedie import __version__
from tests.support.api import SCORING_CASES, TWO, Api, higher, lower, new_key, ok
from tests.support.needs import ROOT
from tests.support.servers import APP_KEY, Server, onedie

folder = Path(__file__).with_name(__version__)
folder.mkdir()
shutil.copy(ROOT / "openapi/openapi.json", folder)

with (
    tempfile.TemporaryDirectory() as scratch,
    Server(f"sqlite:///{scratch}/onedie.db") as server,
    Api(server.url) as api,
):
    games = [api.game(**case["play"]) for case in SCORING_CASES if "1 playing" in case["name"]]
    mended = api.game("long_shot", players=TWO, rolls=[4], metadata={"table": "7"}, key=APP_KEY)
    request = {**higher(4), "key": mended.seats[0], "once": new_key()}
    replay = {"id": mended.id, "request": request, "result": ok(mended.roll(**request), 201)}
    for reply in (
        mended.roll(key=APP_KEY),
        mended.correct(0, value=4),
        mended.rewrite([4, lower(4), 2, higher(5), lower(1)]),
        mended.undo(),
        mended.update(players=["ليلى", "🎲"], metadata={"table": "8"}),
        mended.guess("higher"),
    ):
        reply.raise_for_status()
    finished = api.finished_game("match_any", house_rules={"match": "all"}, dice="physical")
    servers = api.game("target_sum", targets=[7], dice="server", once=new_key())
    ok(servers.roll(), 201)
    games += [mended, finished, finished.next_game(variant="runs"), servers]

    held = [
        {"keys": g.keys, "game": g.get(), "history": g.history(), "series": g.get("/series")}
        for g in games
    ]
    text = json.dumps({"games": held, "replay": replay}, ensure_ascii=False)
    (folder / "contents.json").write_text(text + "\n", encoding="utf-8")
    onedie("backup", folder / "onedie.db", database_url=server.database_url).check_returncode()
