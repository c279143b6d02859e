"""Installs from outside the checkout, into empty environments. These need the package index."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from openpyxl import Workbook
from uv import find_uv_bin

from onedie import __version__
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
TRY_SLIM = """
import importlib.metadata, json, pathlib, pkgutil, sysconfig
import onedie
from onedie import local

def attempt(call):
    try:
        return call()
    except ModuleNotFoundError as error:
        return str(error)

installed = pathlib.Path(sysconfig.get_path("purelib")).rglob("*")
print(json.dumps({
    "score": local.score(variant="runs", rolls=[2, 3, 1], language="nb").rolls[2].explanation,
    "game": local.Game(variant="runs", rolls=[2, 3]).roll(1),
    "odds": attempt(lambda: local.odds(variant="match").players[0].expected_score),
    "game's odds": attempt(lambda: local.Game(variant="match").odds().players[0].expected_score),
    "files": attempt(lambda: [each.value for each in local.read_rolls(pathlib.Path("rolls.xlsx"))]),
    "modules": [module.name for module in pkgutil.iter_modules(onedie.__path__)],
    "version": importlib.metadata.version("onedie-slim"),
    "packages": len(list(importlib.metadata.distributions())),
    "bytes": sum(path.stat().st_size for path in installed),
}))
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


@pytest.fixture
def source(tmp_path):
    """A copy of all that the packages are built from."""
    (folder := tmp_path / "source").mkdir()
    for name in ("pyproject.toml", "README.md", "api", "sdk"):
        copy_out(name, folder / name)
    return folder


def git_url_of(source):
    git = [program("git", "git"), "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in ("init", "add .", "commit --no-gpg-sign --message=test"):
        run(*git, *step.split(), cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("form", ["wheel", "git URL"])
def test_server_and_sdk_each_install_alone_and_play(tmp_path, source, sqlite_url, form):
    uv = find_uv_bin()
    if form == "wheel":
        run(uv, "build", "--all-packages", "--out-dir", tmp_path, cwd=source)
        packages = [next(tmp_path.glob(f"{name}-*.whl")) for name in ("onedie", "onedie_sdk")]
    else:
        packages = [url := git_url_of(source), f"{url}#subdirectory=sdk"]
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


def install_slim(tmp_path, package):
    """Returns what TRY_SLIM finds in a new environment that has only this package."""
    uv = find_uv_bin()
    run(uv, "venv", "--python", sys.executable, "slim", cwd=tmp_path)
    run(uv, "pip", "install", "--python", "slim", "--compile-bytecode", package, cwd=tmp_path)
    shutil.rmtree(tmp_path / "source")
    workbook = Workbook()
    for value in (2, 3, 1):
        workbook.active.append([value])
    workbook.save(tmp_path / "rolls.xlsx")
    return json.loads(run(tmp_path / "slim" / BIN / "python", "-c", TRY_SLIM, cwd=tmp_path))


@pytest.mark.parametrize("form", ["path", "wheel", "git URL"])
def test_slim_installs_small_and_scores(tmp_path, source, form):
    package = source / "sdk/slim"
    if form == "wheel":
        # uv makes the source archive first, and builds the wheel from that.
        run(find_uv_bin(), "build", package, "--out-dir", tmp_path, cwd=tmp_path)
        package = next(tmp_path.glob("onedie_slim-*.whl"))
    elif form == "git URL":
        package = f"{git_url_of(source)}#subdirectory=sdk/slim"
    found = install_slim(tmp_path, package)
    assert (found["score"], found["game"]) == ("2 3 1 danner en rekke: 3 poeng.", 3)
    assert "onedie-slim[odds]" in found["odds"] == found["game's odds"]
    assert "onedie-slim[files]" in found["files"]
    assert found["modules"] == ["errors", "formats", "local", "odds", "rules", "wording"]
    assert found["version"] == __version__
    assert found["packages"] <= 8 and found["bytes"] <= 20_000_000


@pytest.mark.parametrize(
    ("extra", "other", "result"), [("odds", "files", 1.5), ("files", "odds", [2, 3, 1])]
)
def test_each_of_slims_extras_works_without_the_other(tmp_path, source, extra, other, result):
    found = install_slim(tmp_path, f"{source / 'sdk/slim'}[{extra}]")
    assert found[extra] == pytest.approx(result)
    assert f"onedie-slim[{other}]" in found[other]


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
