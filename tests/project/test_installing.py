"""Installs from outside the checkout, into empty environments. These need the package index."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from uv import find_uv_bin

from tests.support.api import Api, ok
from tests.support.needs import ROOT, program
from tests.support.servers import Server, environment

pytestmark = pytest.mark.slow

BIN = "Scripts" if sys.platform == "win32" else "bin"
WHOLE_GAME = """
import importlib.util, sys
from onedie_sdk import Client

assert importlib.util.find_spec("onedie") is None and importlib.util.find_spec("fastapi") is None
with Client(sys.argv[1]) as client:
    game = client.games.create(variant="runs", players=["A", "B"])
    for value in [1, 2, 3] * 7:
        result = client.games.roll(game.id, value=value, key=game.keys.host)
    print(result.status, [player.score for player in result.players])
"""


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_out(name, target):
    if (ROOT / name).is_dir():
        shutil.copytree(ROOT / name, target, ignore=shutil.ignore_patterns("__pycache__"))
    else:
        shutil.copy(ROOT / name, target)


@pytest.mark.parametrize("form", ["wheel", "git URL"])
def test_server_and_sdk_each_install_alone_and_play(tmp_path, sqlite_url, form):
    uv, source = find_uv_bin(), tmp_path / "source"
    source.mkdir()
    for name in ("pyproject.toml", "README.md", "api", "sdk"):
        copy_out(name, source / name)
    if form == "wheel":
        run(uv, "build", "--all-packages", "--out-dir", tmp_path, cwd=source)
        packages = [next(tmp_path.glob(f"{name}-*.whl")) for name in ("onedie", "onedie_sdk")]
    else:
        git = [program("git", "git"), "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in ("init", "add .", "commit --no-gpg-sign --message=test"):
            run(*git, *step.split(), cwd=source)
        packages = [f"git+{source.as_uri()}", f"git+{source.as_uri()}#subdirectory=sdk"]
    for name, package in zip(("server", "client"), packages, strict=True):
        run(uv, "venv", "--python", sys.executable, name, cwd=tmp_path)
        run(uv, "pip", "install", "--python", name, package, cwd=tmp_path)

    with Server(sqlite_url, command=[tmp_path / "server" / BIN / "onedie"]) as server:
        played = run(
            tmp_path / "client" / BIN / "python", "-c", WHOLE_GAME, server.url, cwd=tmp_path
        )
        assert played.strip() == "finished [27, 30]"
        with Api(server.url) as api:
            for path in ("/", "/static/any/pages/play.js", "/docs", "/openapi.json"):
                assert api.get(path).status_code == 200


@pytest.mark.skipif(sys.platform == "win32", reason="the steps are a POSIX shell's")
def test_the_dockerfiles_steps_give_a_server_that_is_healthy(tmp_path):
    """No image is built. A new environment stands in for the base, and a folder for its root."""
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
    text = re.sub(r"/(src|opt/onedie|data)\b", lambda path: f"{tmp_path}{path[0]}", text)
    steps = [line.split(" ", 1) for line in text.splitlines() if line[:1].isupper()]
    second_stage = max(n for n, (word, _) in enumerate(steps) if word == "FROM")

    run(sys.executable, "-m", "venv", "base", cwd=tmp_path)
    env = environment() | {"PATH": f"{tmp_path}/base/bin:{os.environ['PATH']}"}
    folder = tmp_path
    for word, rest in steps[:second_stage]:
        if word == "WORKDIR":
            (folder := folder / rest).mkdir()
        elif word == "COPY":
            *names, target = rest.split()
            for name in names:
                assert f"!{name}\n" in (ROOT / ".dockerignore").read_text()
                copy_out(name, folder / target)
        elif word == "RUN":
            run("sh", "-c", rest, cwd=folder, env=env)
    # The second stage has nothing of the first but what it copies.
    shutil.rmtree(folder)
    shutil.rmtree(tmp_path / "base")

    image = dict(steps[second_stage:])
    variables = dict(rest.split("=", 1) for word, rest in steps if word == "ENV")
    programs = variables["PATH"].removesuffix(":$PATH")
    assert image["USER"] != "0" and image["VOLUME"] in variables["ONEDIE_DATABASE_URL"]
    assert json.loads(image["CMD"]) == ["serve", "--host", "0.0.0.0", "--port", image["EXPOSE"]]
    entry = [f"{programs}/{word}" for word in json.loads(image["ENTRYPOINT"])]
    with Server(variables["ONEDIE_DATABASE_URL"], command=entry) as server, Api(server.url) as api:
        check = image["HEALTHCHECK"].partition("CMD")[2].replace(":8000", f":{server.port}")
        python, *arguments = json.loads(check)
        run(f"{programs}/{python}", *arguments, cwd=tmp_path)
        run(f"{programs}/{python}", "-c", "import psycopg", cwd=tmp_path)
        ok(api.game().roll(), 201)
