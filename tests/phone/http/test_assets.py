import re
import shutil
from collections import Counter

from onedie.phone.http import assets, bundling
from tests.support.pages import top_level_names


def test_a_stray_file_among_the_static_ones_is_passed_over(tmp_path, monkeypatch):
    copy = shutil.copytree(bundling.STATIC, tmp_path / "static")
    for stray in (".DS_Store", "game/.DS_Store", "pages/._play.js", "ui/Thumbs.db"):
        (copy / stray).write_bytes(b"\0\xff")
    clean = assets.files()
    monkeypatch.setattr(bundling, "STATIC", copy)
    assert assets.files.__wrapped__() == clean


def test_the_scripts_keep_to_what_the_bundler_supports():
    sources = [path.read_text("utf-8") for path in bundling.STATIC.rglob("*.js")]
    shared = [name for folder in ("game", "sync", "ui") for name in top_level_names(f"{folder}/*")]
    assert len(shared) > 100
    for page in bundling.STATIC.glob("pages/*.js"):
        counts = Counter(shared + top_level_names(f"pages/{page.name}"))
        assert [name for name, count in counts.items() if count > 1] == []
    assert [nested for each in sources for nested in re.findall(r"\$\{[^}]*`.*", each)] == []


def test_a_file_is_the_same_with_and_without_compression(phone):
    path = assets.asset_path("pages/play.js")
    plain, packed = (phone.get(path, headers={"Accept-Encoding": e}) for e in ("identity", "gzip"))
    assert plain.content == packed.content == assets.files()["pages/play.js"]
    assert (plain.headers.get("content-encoding"), packed.headers["content-encoding"]) == (
        None,
        "gzip",
    )
