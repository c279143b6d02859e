"""`onedie serve --cert --key`"""

import ssl
import subprocess
import sys

import pytest
import trustme

from tests.support.api import Api, ok, refused
from tests.support.servers import Server, environment, onedie


@pytest.fixture
def files(tmp_path):
    """A certificate, its key, another's key, and a context that trusts the first."""
    authority = trustme.CA()
    own, other = (authority.issue_cert("127.0.0.1") for _ in range(2))
    own.cert_chain_pems[0].write_to_path(tmp_path / "cert")
    own.private_key_pem.write_to_path(tmp_path / "key")
    other.private_key_pem.write_to_path(tmp_path / "other")
    authority.cert_pem.write_to_path(tmp_path / "authority")
    authority.configure_trust(trusting := ssl.create_default_context())
    return trusting


@pytest.mark.parametrize("more", [(), ("--workers", 2), ("--lan", "--host", "127.0.0.1")], ids=str)
def test_it_serves_https_and_its_links_follow(sqlite_url, tmp_path, files, more):
    with (
        Server(sqlite_url, "--cert", tmp_path / "cert", "--key", tmp_path / "key", *more) as server,
        Api(server.url, files) as api,
    ):
        game = api.game()
        with game.events() as events:
            assert next(events)["data"]["version"] == 0
        assert ok(game.call("GET", "/keys"))["links"]["host"].startswith(f"{server.url}/join/")
        refused(api.get("/healthz", headers={"X-Long": "x" * 70_000}), 431, "headers_too_large")
        assert f"is at {server.url}/" in server.log and "Traceback" not in server.log


@pytest.mark.parametrize(
    ("cert", "key", "told"),
    [
        ("cert", None, "needs both"),
        (None, "key", "needs both"),
        ("missing", "key", "Cannot read"),
        ("cert", "other", "is not that of the certificate"),
        ("key", "cert", "as PEM"),
    ],
)
def test_a_bad_file_stops_it_with_one_line(sqlite_url, tmp_path, files, cert, key, told):
    given = [f"--{name}={tmp_path / file}" for name, file in (("cert", cert), ("key", key)) if file]
    done = onedie("serve", "--port", 0, *given, database_url=sqlite_url)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and told in done.stderr


def test_the_sdk_names_an_untrusted_certificate_at_once_and_its_cure_works(
    sqlite_url, tmp_path, files
):
    def ask(**variables):
        program = "import logging, sys, onedie_sdk; logging.basicConfig()\n"
        program += "print(onedie_sdk.Client(sys.argv[1]).variants.get('runs').number)"
        command, env = [sys.executable, "-c", program, server.url], environment() | variables
        return subprocess.run(command, env=env, capture_output=True, text=True)

    with Server(sqlite_url, "--cert", tmp_path / "cert", "--key", tmp_path / "key") as server:
        told = ask().stderr
        assert "is not trusted" in told and "SSL_CERT_FILE" in told and "Retry" not in told
        assert ask(SSL_CERT_FILE=str(tmp_path / "authority")).stdout == "10\n"
