"""The compose files with the manual's .env. No engine is run, so only their configuration is."""

import json
import os
import re
import shutil
import subprocess

import pytest

from onedie.settings import PREFIX, Settings
from tests.support.needs import ROOT, program

pytestmark = pytest.mark.slow

MANUAL = (ROOT / "docs/deployment.md").read_text(encoding="utf-8")


def compose(folder, settings, *words):
    for name in ("compose.yaml", "compose.https.yaml"):
        shutil.copy(ROOT / name, folder)
    (folder / ".env").write_text(settings)
    # With no engine there, a command that has read its configuration stops at connecting.
    env = {"PATH": os.environ["PATH"], "DOCKER_HOST": f"unix://{folder}/none"}
    command = [program("docker-compose", "docker-compose"), *words]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def test_every_command_gets_the_domain_and_the_closed_server(tmp_path):
    settings = re.search(r"```ini\n(COMPOSE_FILE.*?)```", MANUAL, re.DOTALL)[1]
    services = json.loads(compose(tmp_path, settings, "config", "--format=json").stdout)["services"]
    assert services["onedie"]["environment"]["ONEDIE_PUBLIC_GAMES"] == "groups"
    assert services["onedie"]["pull_policy"] == "build"
    assert services["caddy"]["environment"]["DOMAIN"] == "dice.example"
    for words in ("up -d", "exec onedie onedie groups list", "logs", "down"):
        assert "/none" in compose(tmp_path, settings, *words.split()).stderr
    assert "DOMAIN" in compose(tmp_path, settings.replace("DOMAIN", "X"), "up").stderr


def test_the_two_servers_share_their_database(tmp_path):
    found = json.loads(compose(tmp_path, "POSTGRES_PASSWORD=x", "config", "--format=json").stdout)
    first, second = (found["services"][name]["environment"] for name in ("first", "second"))
    assert first == second and first["ONEDIE_DATABASE_URL"].startswith("postgresql://onedie:x@")


@pytest.mark.parametrize(
    ("file", "servers", "own"),
    [
        ("compose.yaml", ["first", "second"], ["TRUSTED_PROXIES"]),
        ("compose.https.yaml", ["onedie"], ["TRUSTED_PROXIES", "SHARE_URL"]),
    ],
)
def test_every_setting_is_passed_on_except_those_that_the_file_decides(
    tmp_path, file, servers, own
):
    def environments(settings):
        lines = [f"{name}={value}" for name, value in settings.items()]
        lines += [f"COMPOSE_FILE={file}", "DOMAIN=dice.example", "POSTGRES_PASSWORD=x"]
        found = json.loads(compose(tmp_path, "\n".join(lines), "config", "--format=json").stdout)
        each = (found["services"][server]["environment"] for server in servers)
        return [{name: v for name, v in given.items() if v is not None} for given in each]

    given = {PREFIX + name.upper(): f"my-{name}" for name in Settings.model_fields}
    decided = {PREFIX + name for name in ("DATABASE_URL", *own)}
    for usual, chosen in zip(environments({}), environments(given), strict=True):
        assert set(usual) <= decided
        assert chosen == usual | {name: v for name, v in given.items() if name not in decided}


def test_compose_accepts_the_manuals_backup_and_restore_commands(tmp_path):
    settings = re.search(r"```ini\n(COMPOSE_FILE.*?)```", MANUAL, re.DOTALL)[1]
    commands = re.findall(r"^docker compose (.*)", MANUAL, re.MULTILINE)
    assert len(commands) == 4
    for words in commands:
        assert "/none" in compose(tmp_path, settings, *words.split()).stderr
