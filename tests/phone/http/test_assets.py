import shutil

from onedie.phone.http import assets, bundling


def test_a_stray_file_among_the_static_ones_is_passed_over(tmp_path, monkeypatch):
    copy = shutil.copytree(bundling.STATIC, tmp_path / "static")
    for stray in (".DS_Store", "game/.DS_Store", "pages/._play.js", "ui/Thumbs.db"):
        (copy / stray).write_bytes(b"\0\xff")
    clean = assets.files()
    monkeypatch.setattr(bundling, "STATIC", copy)
    assert assets.files.__wrapped__() == clean
