import json
import os
import socket
import sys
import tempfile
from collections import namedtuple
from ipaddress import IPv4Address
from pathlib import Path

import psutil
import pytest

from onedie.errors import CommandError
from onedie.server import lan, listeners
from onedie.storage.connections.database import Database
from onedie.storage.schema.migrate import migrate
from tests.support.disk import needs_root
from tests.support.needs import program
from tests.support.servers import Server, free_port, onedie


def assert_one_line(done, cause):
    assert done.returncode == 2
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1, done.stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"public_games": "perhaps"}, "ONEDIE_PUBLIC_GAMES: use true, false or groups"),
        ({"public_games": "false"}, "needs ONEDIE_APP_KEYS"),
        ({"app_keys": "hunter2"}, "ONEDIE_APP_KEYS: entry 1 must be name:key"),
        ({"trusted_proxies": "nginx"}, "ONEDIE_TRUSTED_PROXIES"),
        ({"cors_origins": "app.example"}, "ONEDIE_CORS_ORIGINS"),
        ({"log_config": "missing.json"}, "ONEDIE_LOG_CONFIG"),
        ({"database_url": "games.db"}, "sqlite:///"),
        ({"database_url": "sqlite://"}, "must name a file"),
        ({"database_url": "mysql://u:hunter2@127.0.0.1/x"}, "not supported"),
    ],
)
def test_a_bad_setting(sqlite_url, settings, cause):
    done = onedie("serve", "--port", 0, **{"database_url": sqlite_url} | settings)
    assert_one_line(done, cause)
    assert "hunter2" not in done.stderr


def test_a_busy_port(sqlite_url):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = onedie("serve", "--port", taken.getsockname()[1], database_url=sqlite_url)
    assert_one_line(done, "already in use")


@pytest.mark.slow
def test_a_database_that_cannot_be_opened(tmp_path):
    (tmp_path / "notes").write_text("This is not a database, and must stay as it is.")
    (tmp_path / "notes").chmod(0o644), (tmp_path / "folder").mkdir(0o755)
    modes = [(tmp_path / name).stat().st_mode for name in ("notes", "folder")]
    closed = f"postgres://u:hunter2@127.0.0.1:{free_port()}/x"
    for url in (
        *(f"sqlite:///{tmp_path / path}" for path in ("notes", "notes/x.db", "folder")),
        closed,
    ):
        done = onedie("serve", "--port", 0, database_url=url)
        assert_one_line(done, "Cannot open the database")
        assert "hunter2" not in done.stderr
    assert (tmp_path / "notes").read_text().endswith("as it is.")
    assert [(tmp_path / name).stat().st_mode for name in ("notes", "folder")] == modes


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_read_only_database():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "onedie.db")
        path.touch(0o444)
        path.parent.chmod(0o777)
        database = Database(f"sqlite:///{path}")
        # Root may write anything, but the check goes by the real user.
        is_root = os.getuid() == 0
        if is_root:
            os.setreuid(65534, 0)
        try:
            with pytest.raises(CommandError, match=r"onedie\.db is not writable"):
                migrate(database)
        finally:
            if is_root:
                os.setreuid(0, 0)


def test_the_start_names_the_address_the_database_and_a_misspelt_setting(sqlite_url):
    with Server(sqlite_url, rate_limit="false") as server:
        assert server.url in server.log and sqlite_url.removeprefix("sqlite:///") in server.log
        assert "Is it ONEDIE_RATE_LIMITS?" in server.log


@pytest.mark.parametrize(
    ("wifi", "default"),
    [("10.0.0.7", "10.0.0.7"), ("192.168.1.7", "10.8.0.2"), ("192.168.1.7", None)],
    ids=["default route", "VPN", "no route"],
)
def test_the_wifi_address_comes_first_among_a_windows_machines(monkeypatch, wifi, default):
    Address, State = namedtuple("Address", "family address"), namedtuple("State", "isup")
    own = {
        "Loopback Pseudo-Interface 1": "127.0.0.1",
        "VMware Network Adapter VMnet8": "192.168.80.1",
        "Ethernet 2": "192.168.56.1",
        "Ethernet": "192.168.0.2",
        "Bluetooth": "169.254.3.4",
        "Wi-Fi": wifi,
    }
    hardware = Address(psutil.AF_LINK, "00-00-5E-00-53-01")
    addresses = {name: [hardware, Address(socket.AF_INET, ip)] for name, ip in own.items()}
    addresses["VPN"] = [Address(socket.AF_INET, "10.8.0.2")]
    states = {name: State(name != "Ethernet") for name in addresses}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(lan, "_default_route_address", lambda: default and IPv4Address(default))
    assert lan.lan_addresses() == [wifi, "192.168.56.1", "192.168.80.1", "10.8.0.2"]


@pytest.mark.slow
@needs_root
@pytest.mark.parametrize(
    ("route", "first"),
    [
        ("ip route add default via 10.0.0.1", "10.0.0.7"),
        ("true", "192.168.56.1"),
    ],
)
def test_the_lan_address_with_real_routes(route, first):
    """In a network namespace of its own, which has no way out."""
    network = f"""set -e
        ip() {{ {program("iproute2", "ip")} "$@"; }}
        ip link add name wifi type veth peer name other
        ip address add 10.0.0.7/24 dev wifi; ip link set wifi up
        ip address add 192.168.56.1/24 dev other; ip link set other up
        {route}; exec "$@"
    """
    asking = "from onedie.server import lan; print(*lan.lan_addresses())"
    command = [program("unshare", "unshare"), "--net", "sh", "-c", network, "sh", sys.executable]
    done = onedie("-c", asking, command=command)
    assert done.stdout.split()[:1] == [first], done.stderr


def test_the_lan_address_is_shown_with_a_qr_code(capsys):
    lan.announce_lan(["http://10.0.0.7:8000/"])
    said = capsys.readouterr().out
    assert "http://10.0.0.7:8000/" in said and "▀" in said


@pytest.mark.parametrize(
    ("host", "expected"),
    [("::", ["10.0.0.7"]), ("0.0.0.0", ["10.0.0.7"]), ("::1", []), ("127.0.0.1", [])],
)
def test_only_addresses_that_are_listened_on_are_offered_to_phones(monkeypatch, host, expected):
    Bound = namedtuple("Bound", "getsockname")
    monkeypatch.setattr(listeners, "_listen", lambda host, _: Bound(lambda: (host, 8000)))
    monkeypatch.setattr(lan, "lan_addresses", lambda: ["10.0.0.7"])
    bound = listeners.listen(host, 8000, lan=True)
    assert lan.lan_urls(bound) == [f"http://{ip}:8000" for ip in expected]
    assert not expected or ("0.0.0.0", 8000) in [each.getsockname() for each in bound]


def test_the_access_log_can_be_configured(sqlite_url, tmp_path):
    config = {
        "version": 1,
        "handlers": {"file": {"class": "logging.FileHandler", "filename": str(tmp_path / "log")}},
        "loggers": {"onedie.access": {"level": "INFO", "handlers": ["file"]}},
    }
    (tmp_path / "logging.json").write_text(json.dumps(config))
    with Server(sqlite_url, log_config=tmp_path / "logging.json") as server:
        assert "readyz" not in server.log
    assert (tmp_path / "log").read_text().startswith("GET /readyz 200 ")
