import httpx
import pytest

from tests.support.servers import embedded

GATEWAY = "127.0.0.57"


@pytest.mark.parametrize(("trusted", "prefix"), [("127.0.0.1", "/v1/"), (GATEWAY, "/dice/v1/")])
def test_a_proxy_behind_a_gateway_must_be_named(sqlite_url, caplog, trusted, prefix):
    transport = httpx.HTTPTransport(local_address=GATEWAY)
    with (
        embedded(sqlite_url, trusted_proxies=trusted) as url,
        httpx.Client(transport=transport, headers={"X-Forwarded-Prefix": "/dice"}) as proxy,
    ):
        created = proxy.post(f"{url}/v1/games", json={"variant": "runs"})
    assert created.headers["location"].startswith(prefix)
    assert (f"headers from {GATEWAY}" in caplog.text) == (trusted != GATEWAY)
