import json

from tests.support.api import SCORING_CASES, invalid, ok, refused


def scores(api, plays, **options):
    return api.call("POST", "/scores", {"plays": plays, **options})


def test_each_item_is_what_scoring_it_alone_gives(sqlite_api):
    bad = [{"variant": "runs", "rolls": [7]}, {"variant": "runs", "targets": [7]}, {"varient": 1}]
    plays = [bad[0], *(case["play"] for case in SCORING_CASES), *bad[1:]]
    for play, item in zip(plays, ok(scores(sqlite_api, plays))["items"], strict=True):
        alone = sqlite_api.score(**play)
        answer = alone.json()
        assert item == {
            "sheet": None,
            "problem": None,
            "sheet" if alone.is_success else "problem": answer,
        }


def test_without_rolls_the_rest_is_the_same(sqlite_api):
    play = SCORING_CASES[-1]["play"]
    good, *bad = ok(scores(sqlite_api, [play, 5, None], include_rolls=False))["items"]
    assert good["sheet"] == ok(sqlite_api.score(**play)) | {"rolls": []}
    assert [item["problem"]["code"] for item in bad] == ["invalid_request"] * 2


def test_the_limits(sqlite_api):
    play = {"variant": "match", "players": list("ABCD"), "rolls": [{"value": 1}] * 41}
    assert len(json.dumps([play] * 1000)) > 256 * 1024
    assert len(ok(scores(sqlite_api, [play] * 1000, include_rolls=False))["items"]) == 1000
    assert ok(scores(sqlite_api, [])) == {"items": []}
    assert "1000" in invalid(scores(sqlite_api, [{}] * 1001), "/plays")["detail"]
    assert "2 MiB" in refused(scores(sqlite_api, ["x" * 2**21]), 413, "too_large")["detail"]


def test_a_large_reply_is_compressed_for_those_who_ask(sqlite_api):
    body = {"plays": [SCORING_CASES[-1]["play"]] * 20}
    packed, plain = (
        sqlite_api.call("POST", "/scores", body, headers={"Accept-Encoding": encoding})
        for encoding in ("gzip", "identity")
    )
    assert packed.content == plain.content and "content-encoding" not in plain.headers
    assert packed.num_bytes_downloaded * 5 < plain.num_bytes_downloaded


def test_a_long_file_of_rolls_comes_back_whole(sqlite_api):
    found = ok(sqlite_api.post("/v1/rolls/parse", content="123456" * 1001))
    assert ([roll["value"] for roll in found["rolls"]], found["play"]) == (
        [*range(1, 7)] * 1001,
        None,
    )
