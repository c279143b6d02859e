"""Each route is among the benchmark's heavy requests, or is declared light here."""

from types import SimpleNamespace

from starlette.routing import Match

from onedie.app import create_app
from onedie.settings import Settings
from tests.benchmarks import heavy

# By what the cost of each grows with.
LIGHT = {
    "nothing": """
        GET /healthz  GET /readyz  GET /metrics  GET /docs  GET /v1/variants
        GET /v1/variants/{variant}  GET /static/{path:path}  GET /worker.js  GET /offline
        GET /manifest.webmanifest  GET /play/local-{rest:path}  GET /phone/ping  GET /import
        GET /join/{id}  POST /settings  GET /groups  POST /groups  POST /v1/groups
        GET /v1/groups/{id}  PATCH /v1/groups/{id}  POST /v1/groups/{id}/key
        GET /group/{group_id}/settings  POST /group/{group_id}/settings  GET /group/{group_id}/join
        POST /group/{group_id}/key  POST /group/{group_id}/forget  POST /group/{group_id}/lesson
        POST /phone/group/{group_id}/join  POST /group/{group_id}/delete
        GET /group/{group_id}/join#{key}  GET /docs/oauth2-redirect  GET /static-offline-docs
    """,
    "one game, which has at most 1,000 throws": """
        POST /v1/games  DELETE /v1/games/{id}  GET /v1/games/{id}/score  GET /v1/games/{id}/keys
        GET /v1/games/{id}/export.json  POST /v1/games/{id}/guess  POST /v1/games/{id}/undo
        PATCH /v1/games/{id}/rolls/{index}  PUT /v1/games/{id}/rolls  POST /v1/games/{id}/players
        POST /v1/games/{id}/end  POST /phone/games  POST /phone/{id}/tap  GET /phone/{id}/odds
        GET /phone/{id}/events  GET /phone/{id}/past  POST /play/{id}  POST /play/{id}/rolls
        GET /play/{id}/rolls/{index:int}  POST /play/{id}/rolls/{index:int}  GET /play/{id}/names
        GET /play/{id}/rolls/{index:int}/{kind}  GET /play/{id}/export.csv  GET /play/{id}/players
        GET /play/{id}/export.json  POST /play/{id}/players  POST /play/{id}/computer
        GET /play/{id}/stop  POST /play/{id}/stop  POST /group/{group_id}/remove
    """,
    "the series, by the same reads as the game page and the set-up form": """
        POST /phone/{id}/join  POST /phone/{id}/rematch  POST /new/{variant}
        GET /group/{group_id}/start  POST /play/{id}/revoke
    """,
}


def test_no_route_is_left_unweighed(sqlite_url):
    names = ("group", "group_key", "newest", "oldest", "host", "equal", "tied")
    ids = SimpleNamespace(**dict.fromkeys(names, "x"))
    kinds = (heavy.about_long_games, heavy.about_a_long_series, heavy.about_a_large_group)
    requests = [request for kind in kinds for request in kind(ids).values()]
    requests += [*heavy.ABOUT_ALL_GAMES.values(), *heavy.with_files().values()]
    requests += [("GET", path) for path in heavy.STREAMS]
    scopes = [{"type": "http", "method": r[0], "path": r[1].partition("?")[0]} for r in requests]

    unmeasured = {
        (method, route.path)
        for route in create_app(Settings(database_url=sqlite_url)).routes
        for method in set(getattr(route, "methods", None) or ["GET"]) - {"HEAD"}
        if not any(s["method"] == method and route.matches(s)[0] == Match.FULL for s in scopes)
    }
    words = " ".join(LIGHT.values()).split()
    assert unmeasured == set(zip(words[::2], words[1::2], strict=True))
