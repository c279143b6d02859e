"""Records this release for later ones to be held to: its data, its API and its examples.

uv run python -m tests.released.record
"""

import json
import shutil
import tempfile
from pathlib import Path

from onedie import __version__
from tests.released.phones import record_phone
from tests.support.api import SCORING_CASES, TWO, Api, Table, higher, lower, new_key, ok
from tests.support.manual import standalone_examples
from tests.support.needs import ROOT
from tests.support.pages import join, take
from tests.support.servers import APP_KEY, Server, onedie

folder = Path(__file__).with_name(__version__)
folder.mkdir()
shutil.copy(ROOT / "openapi/openapi.json", folder)
examples = json.dumps(standalone_examples(), ensure_ascii=False)
(folder / "examples.json").write_text(examples + "\n", encoding="utf-8")
record_phone(folder)

with (
    tempfile.TemporaryDirectory() as scratch,
    Server(f"sqlite:///{scratch}/onedie.db") as server,
    Api(server.url) as api,
):
    games = [api.game(**case["play"]) for case in SCORING_CASES if "1 playing" in case["name"]]
    edited = api.game("long_shot", players=TWO, rolls=[4], metadata={"table": "7"}, key=APP_KEY)
    request = {**higher(4), "key": edited.seats[0], "once": new_key()}
    replay = {"id": edited.id, "request": request, "result": ok(edited.roll(**request), 201)}
    for reply in (
        edited.roll(key=APP_KEY),
        edited.correct(0, value=4),
        edited.rewrite([4, lower(4), 2, higher(5), lower(1)]),
        edited.undo(),
        edited.update(players=["ليلى", "🎲"], metadata={"table": "8"}),
        edited.guess("higher"),
    ):
        reply.raise_for_status()
    finished = api.finished_game("match_any", house_rules={"match": "all"}, dice="physical")
    servers = api.game("target_sum", targets=[7], dice="server", once=new_key())
    ok(servers.roll(), 201)
    games += [edited, finished, finished.next_game(variant="runs"), servers]

    group = api.group(variant="match_any", house_rules={"match": "all"})
    in_group = api.finished_game(group=group.id, player_ids=["u1", None], metadata={"table": "1"})
    ended = in_group.next_game()
    for reply in (
        ended.add_player("Cy", player_id="u3"),
        ended.update(players=["Åsa", "Bo", "Cy"], computer_seats=[1], whole_series=True),
        ended.roll(4),
        ended.correct(0, value=5),
        issued := ended.issue_keys(),
        ended.end(),
    ):
        reply.raise_for_status()
    games += [in_group, Table(api, ended.id, issued.json())]

    first = api.finished_game(
        group=group.id, players=["Eva", "Finn"], played_at="2026-06-05T12:00:00Z"
    )
    reseated = first.next_game(players=["Gro", "Eva", "Finn"], dice="physical")
    ok(group.rename("Eva", "Eve"))
    ok(group.to_player("forget", player="Finn"))
    seats = ok(reseated.call("GET", "/keys"))["seats"]
    games += [first, Table(api, reseated.id, {"host": reseated.host, "seats": seats})]
    join(api, in_group, in_group.seats[0])
    assert take(api, in_group, 0)["outcome"] == "written"
    api.game(group=group.id).call("DELETE").raise_for_status()
    replaced = api.call("POST", f"/groups/{group.id}/key", key=group.key, once=new_key())
    group.key = ok(replaced, 201)["key"]
    closed = api.group("Closed")
    games.append(api.finished_game(group=closed.id))
    ok(closed.call("PATCH", {"open": False}))
    groups = [
        {
            "key": each.key,
            "group": ok(each.call("GET")),
            "stats": each.get("/stats"),
            "found": each.ids(player="åsa", player_id="u1", metadata="table:1"),
        }
        for each in (group, closed)
    ]

    held = [
        {"keys": g.keys, "game": g.get(), "history": g.history(), "series": g.get("/series")}
        for g in games
    ]
    text = json.dumps({"games": held, "replay": replay, "groups": groups}, ensure_ascii=False)
    (folder / "contents.json").write_text(text + "\n", encoding="utf-8")
    onedie("backup", folder / "onedie.db", database_url=server.database_url).check_returncode()
