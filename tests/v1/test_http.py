import pytest

from onedie.games.play import turns
from tests.support.api import Api, invalid, ok, refused
from tests.support.servers import embedded

JSON = {"Content-Type": "application/json"}
PLAY = '{"variant": "runs", "players": ["Åse"]}'


@pytest.mark.parametrize(
    "content",
    [
        b'{"variant": "runs"',
        b"[" * 100_000,
        b'{"rolls":' * 25_000,
        b'{"variant": "\xff"}',
        b'{"variant": "runs", "rolls": [NaN]}',
        b'{"variant": "runs", "variant": "match"}',
        b'{"rolls": [' + b"1" * 5000 + b"]}",
    ],
    ids=lambda content: repr(content[:30]),
)
def test_broken_json(sqlite_api, content):
    refused(sqlite_api.post("/v1/score", content=content, headers=JSON), 400, "malformed_json")


@pytest.mark.parametrize("content", [b"", b"null", b"[]", b"4", b'{"\\ud800": 1}'])
def test_a_body_that_is_no_play(sqlite_api, content):
    invalid(sqlite_api.post("/v1/score", content=content, headers=JSON), "")


def test_deep_json_that_parses_is_not_echoed(sqlite_api):
    content = b'{"variant": ' + b"[" * 500 + b"]" * 500 + b"}"
    invalid(sqlite_api.post("/v1/score", content=content, headers=JSON), "/variant")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("media_type", [None, "Application/JSON; charset=utf-8"])
def test_json_as_editors_save_it(sqlite_api, encoding, media_type):
    headers = {"Content-Type": media_type} if media_type else {}
    sheet = ok(sqlite_api.post("/v1/score", content=PLAY.encode(encoding), headers=headers))
    assert sheet["players"][0]["name"] == "Åse"


def test_another_media_type(sqlite_api):
    problem = refused(sqlite_api.post("/v1/score", data={"a": 1}), 415, "unsupported_media_type")
    assert "application/json" in problem["detail"]


@pytest.mark.parametrize("path", ["/v1/score", "/v1/rolls/parse"])
@pytest.mark.parametrize("send", [bytes, lambda content: iter([content])], ids=["whole", "chunked"])
def test_the_body_limit(sqlite_api, path, send):
    fitting = (b"1" if "parse" in path else PLAY.encode()).ljust(256 * 1024)
    ok(sqlite_api.post(path, content=send(fitting), headers=JSON))
    refused(sqlite_api.post(path, content=send(fitting + b" "), headers=JSON), 413, "too_large")


def test_unknown_paths_and_methods(api):
    refused(api.get("/v1/nothing"), 404, "not_found")
    for id in ("0" * 32, "x", "%00", "%ff"):
        refused(api.get(f"/v1/games/{id}"), 404, "game_not_found")
        refused(api.call("POST", f"/games/{id}/rolls", key="k"), 404, "game_not_found")
    response = api.put("/v1/games/x")
    refused(response, 405, "method_not_allowed")
    assert response.headers["allow"] == "DELETE, GET, PATCH"


def test_a_trailing_slash_and_head_are_understood(sqlite_api):
    whole, head = sqlite_api.get("/v1/variants/"), sqlite_api.head("/v1/variants")
    assert (head.status_code, head.content) == (200, b"")
    assert int(head.headers["content-length"]) == len(whole.content)


@pytest.mark.parametrize("path", ["", "/score"])
def test_an_etag_covers_version_and_language(api, path):
    game = api.game()
    tag = game.call("GET", path).headers["etag"]
    for held in (tag, f"W/{tag}", f'"other", {tag}'):
        same = game.call("GET", path, headers={"If-None-Match": held})
        assert (same.status_code, same.content, same.headers["etag"]) == (304, b"", tag)
        assert "Accept-Language" in same.headers["vary"]
        assert same.headers["cache-control"] == "no-cache"
    ok(game.call("GET", path, headers={"If-None-Match": tag, "Accept-Language": "nb"}))
    game.roll(1)
    ok(game.call("GET", path, headers={"If-None-Match": tag}))


def test_any_origin_may_call_the_api_and_read_its_errors(sqlite_api):
    origin = {"Origin": "https://app.example"}
    asks = {
        "Access-Control-Request-Method": "PUT",
        "Access-Control-Request-Headers": "authorization",
    }
    preflight = sqlite_api.options("/v1/games/x/rolls", headers=origin | asks)
    assert preflight.headers["access-control-allow-headers"] == "authorization"
    headers = sqlite_api.get("/v1/nothing", headers=origin).headers
    assert headers["access-control-allow-origin"] == "*"
    for name in ("ETag", "Location", "Retry-After", "Idempotent-Replayed"):
        assert name in headers["access-control-expose-headers"]
    assert "access-control-allow-origin" not in sqlite_api.get("/", headers=origin).headers


def test_origins_can_be_narrowed(sqlite_url):
    with embedded(sqlite_url, cors_origins="https://app.example/") as url, Api(url) as api:
        allowed = [
            api.get("/v1/variants", headers={"Origin": o}).headers.get(
                "access-control-allow-origin"
            )
            for o in ("https://app.example", "https://other.example")
        ]
    assert allowed == ["https://app.example", None]


def test_a_fault_is_a_problem_that_points_to_the_log(sqlite_url, monkeypatch, caplog):
    with embedded(sqlite_url) as url, Api(url) as api:
        game = api.game()
        monkeypatch.setattr(turns, "_require_right_die", lambda *_: 1 / 0)
        with game.unchanged():
            response = game.roll(3)
    request_id = response.headers["x-request-id"]
    assert request_id in refused(response, 500, "internal_error")["detail"]
    assert request_id in caplog.text and "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize("path", ["/v1/variants", "/v1/nothing", "/openapi.json"])
def test_a_cache_is_told_that_replies_vary_by_origin(sqlite_api, path):
    assert "Origin" in sqlite_api.get(path).headers["vary"]
