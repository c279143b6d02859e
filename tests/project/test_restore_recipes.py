"""The manual's backup and restore commands, against a server that runs as another user.

Neither systemd nor a Docker engine runs here. So the tests start and stop the server, and give the
commands the user, the settings and the folders that the manual's lines ask for.
"""

import argparse
import os
import re
import shlex
import subprocess

import pytest

from tests.support.api import Api, ok, refused
from tests.support.disk import SERVICE_USER, as_user, needs_root, open_folder
from tests.support.needs import ROOT
from tests.support.servers import ONEDIE, Server, environment, onedie

pytestmark = pytest.mark.slow

MANUAL = (ROOT / "docs/deployment.md").read_text(encoding="utf-8")
UNIT_URL = re.search(r"^Environment=ONEDIE_DATABASE_URL=(\S+)", MANUAL, re.MULTILINE)[1]
IMAGE_URL = re.search(r"ONEDIE_DATABASE_URL=(\S+)", (ROOT / "Dockerfile").read_text())[1]


def block_with(text, before=0):
    """The manual's block of commands that has this text, or the one so many before it."""
    blocks = re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)
    [index] = [index for index, block in enumerate(blocks) if text in block]
    return blocks[index - before]


def under(root, text):
    """The text, with the manual's absolute paths moved into the folder `root`."""
    return re.sub(r"/(var/lib|data|backups)\b", rf"{root}/\1", text)


def run_in_shell(root, line):
    line = under(root, line).replace("/opt/onedie/bin/onedie", shlex.join(ONEDIE))
    subprocess.run(["sh", "-ec", line], env=environment(), check=True)


def run_in_container(root, line):
    parser = argparse.ArgumentParser()
    parser.add_argument("--rm", action="store_true")
    parser.add_argument("--user", default=SERVICE_USER)
    parser.add_argument("-v", action="append")
    parser.add_argument("words", nargs="+")
    given = parser.parse_args(line.partition(" run ")[2].split())
    # Compose mounts the service's own volume by itself.
    own_volume = [] if "compose" in line else ["onedie:/data"]
    assert given.v == [*own_volume, "/backups:/backups"] and given.words[0] == "onedie"
    (root / "backups").mkdir(exist_ok=True)
    command = ONEDIE if given.user == "root" else as_user(given.user)
    words = [under(root, word) for word in given.words[1:]]
    onedie(*words, command=command, database_url=under(root, IMAGE_URL)).check_returncode()


def make_data_folders(root):
    # With DynamicUser, systemd makes the state folder a link to a private one.
    for folder in (root / "data", root / "var/lib/private/onedie"):
        folder.mkdir(0o700, parents=True)
        os.chown(folder, SERVICE_USER, SERVICE_USER)
    (root / "var/lib/onedie").symlink_to("private/onedie")


@needs_root
@pytest.mark.parametrize("is_lost", [False, True], ids=["over the database", "in an empty folder"])
@pytest.mark.parametrize(
    ("stop", "url", "run"),
    [
        ("systemctl stop", UNIT_URL, run_in_shell),
        ("docker compose stop", IMAGE_URL, run_in_container),
        ("docker stop", IMAGE_URL, run_in_container),
    ],
)
def test_the_service_runs_on_what_root_has_restored(stop, url, run, is_lost):
    backing_up = block_with(stop, before=1).splitlines()
    stopping, restore, starting = block_with(stop).splitlines()
    assert (stopping, starting) == (f"{stop} onedie", f"{stop.replace('stop', 'start')} onedie")
    with open_folder() as root:
        make_data_folders(root)
        data = root / url.removeprefix("sqlite:////").rpartition("/")[0]
        server = Server(under(root, url), command=as_user(SERVICE_USER))
        with server, Api(server.url) as api:
            kept = api.game()
            for line in backing_up:
                run(root, line)
            lost = api.game()
            server.stop()
            for file in data.iterdir() if is_lost else ():
                file.unlink()
            run(root, restore)
            # This user may read anything, so check that it would not need to.
            assert {path.stat().st_uid for path in data.rglob("*")} == {SERVICE_USER}
            server.start()
            assert ok(kept.roll(), 201)["version"] > 10_000
            refused(lost.call("GET"), 404, "game_not_found")


def test_by_hand_nothing_of_a_killed_servers_database_is_left(tmp_path, sqlite_url):
    with Server(sqlite_url) as server, Api(server.url) as api:
        api.game()
        (tmp_path / "backups").mkdir()
        onedie("backup", tmp_path / "backups/monday.db", database_url=sqlite_url)
        api.game()
        server.kill()
    subprocess.run(["sh", "-ec", under(tmp_path, block_with("rm -f"))], cwd=tmp_path, check=True)
    # An earlier release makes no check, so the files themselves must be right.
    assert (tmp_path / "onedie.db").read_bytes() == (tmp_path / "backups/monday.db").read_bytes()
    assert {file.name for file in tmp_path.glob("onedie.db-*")} == {"onedie.db-lock"}


def test_the_postgresql_steps(cluster, tmp_path):
    old, new = cluster.new_database(), cluster.new_database()

    def run(program):
        line = re.search(rf"`({program} --.*?)`", MANUAL)[1]
        cluster.run(*line.replace("NEW_URL", new).replace("URL", old).split(), cwd=tmp_path)

    with Server(old) as server, Api(server.url) as api:
        game = api.game()
        run("pg_dump")
    run("pg_restore")
    onedie("restore", database_url=new).check_returncode()
    with Server(new) as server, Api(server.url) as api:
        assert ok(game.through(api).roll(), 201)["version"] > 10_000
