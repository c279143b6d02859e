"""The manual's ways to HTTPS, with the real programs."""

import re
import ssl

import trustme

from onedie.web import limits
from tests.support.api import Api, ok
from tests.support.needs import ROOT
from tests.support.proxies import caddy, nginx
from tests.support.servers import Server, embedded


def test_a_game_through_caddy(new_phone, sqlite_server, tmp_path):
    with (
        caddy(tmp_path, f"127.0.0.1:{sqlite_server.port}") as (port, root),
        Api(f"https://127.0.0.1:{port}", ssl.create_default_context(cafile=root)) as api,
    ):
        game = api.game(rolls=[1, 2])
        phone, polls = new_phone(f"https://127.0.0.1:{port}").install().join(game), []
        assert all(cookie["secure"] for cookie in phone.context.cookies())
        phone.page.on("request", lambda request: "/state" in request.url and polls.append(request))
        phone.tap(3)
        phone.shows(1, 2, 3)

        reply = game.call("GET")
        assert reply.headers["content-encoding"] == "gzip"
        with game.events() as events:
            next(events)
            ok(game.roll(4, headers={"If-Match": reply.headers["etag"]}), 201)
            assert next(events)["data"]["version"] == 2
        phone.shows(1, 2, 3, 4)
        assert len(polls) <= 1
        assert ok(game.call("GET", "/keys"))["links"]["watch"].startswith("https://")
        for path in ("/metrics", "/metrics%0A", "/dice/metrics", "/dice//metrics/", "/%6Detrics"):
            assert api.get(path).status_code == 403
        assert api.get("/x/healthz", headers={"X-Forwarded-Prefix": "/x"}).status_code == 404
        phone.page.close()


def test_the_manuals_nginx_serves_https_and_its_weak_tags_work(sqlite_server, tmp_path):
    authority = trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "pem")
    authority.configure_trust(trusting := ssl.create_default_context())
    manual = (ROOT / "docs/deployment.md").read_text(encoding="utf-8")
    lines = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
    recipe = re.sub(r"/etc/\S+pem", str(tmp_path / "pem"), "".join(lines))
    recipe = recipe.replace("listen 443 ssl;", "").replace(
        "http://127.0.0.1:8000", sqlite_server.url
    )
    with (
        nginx(tmp_path, f"{recipe} gzip on; gzip_types application/json;", "ssl") as url,
        Api(f"{url.replace('http', 'https')}/dice", trusting) as api,
    ):
        game = api.game()
        tag = game.call("GET").headers["etag"]
        assert tag.startswith("W/")
        ok(game.roll(4, headers={"If-Match": tag}), 201)
        assert ok(game.call("GET", "/keys"))["links"]["watch"].startswith("https://")


def test_behind_the_manuals_nginx_a_visitor_chooses_no_address_and_no_prefix(
    sqlite_url, tmp_path, monkeypatch
):
    monkeypatch.setitem(limits.REQUESTS_PER_MINUTE, "new games", 1)
    manual = (ROOT / "docs/deployment.md").read_text(encoding="utf-8")
    recipe = re.search(r"```nginx\n(location.*?)```", manual, re.DOTALL)[1]
    at_the_root = recipe.replace("Prefix /dice", 'Prefix ""').replace("n /dice", "n /")
    with (
        embedded(sqlite_url, trusted_proxies="*") as server,
        nginx(
            tmp_path, at_the_root.replace("/dice", "").replace("http://127.0.0.1:8000", server)
        ) as url,
        Api(url) as api,
    ):
        posing = ({"X-Forwarded-For": f"127.0.0.{n}"} for n in range(2, 6))
        made = [api.call("POST", "/groups", {"name": "x"}, headers=each) for each in posing]
        assert 429 in [reply.status_code for reply in made]
        assert api.get("/metrics").status_code == 403
        assert api.get("/x/metrics", headers={"X-Forwarded-Prefix": "/x"}).status_code == 404


def test_plain_http_after_https_at_the_same_address_keeps_its_own_cookies(
    new_phone, sqlite_url, tmp_path
):
    pem = tmp_path / "pem"
    trustme.CA().issue_cert("dice.test").private_key_and_cert_chain_pem.write_to_path(pem)
    with Server(sqlite_url, "--cert", pem, "--key", pem) as secure:
        phone = new_phone(secure.url, service_workers="block").open()
        phone.tap("Norsk")
        phone.sees("Rekker")
        # The page may still be fetching its icon, which would fail once the server has stopped.
        phone.page.goto("about:blank")
    with Server(sqlite_url, port=secure.port):
        phone.site = phone.site.replace("https", "http")
        phone.open().tap("Norsk")
        phone.sees("Rekker")
        phone.page.close()
