"""Builds the absolute URLs that open a game or a group on a phone."""

import os
from ipaddress import ip_address

from starlette.requests import Request

from onedie.web.services import services_of

# The internal environment variable in which `onedie serve --lan` passes its URL to the workers.
LAN_URL_VARIABLE = "_ONEDIE_LAN_URL"


def site_of(request: Request) -> str:
    """Return the base URL for links, including the server's sub-path.

    The site is ONEDIE_SHARE_URL if that is set, and otherwise the request's scheme and host. With
    `--lan`, the address on the local network takes the place of localhost.
    """
    url = services_of(request).settings.share_url
    if not url and is_local(request) and _is_loopback(request.client and request.client.host):
        url = os.environ.get(LAN_URL_VARIABLE, "")
    return str((url or f"{request.url.scheme}://{request.url.netloc}") + request.scope["root_path"])


def is_local(request: Request) -> bool:
    """Return whether the request was sent to localhost, which other devices cannot reach."""
    return request.url.hostname in ("localhost", "0.0.0.0") or _is_loopback(request.url.hostname)


def watch_link(site: str, game_id: str) -> str:
    """Return the link for watching the game."""
    return f"{site}/play/{game_id}"


def join_link(site: str, game_id: str, key: str) -> str:
    """Return the link that gives a phone the key.

    The key follows #, so no log or preview sees it.
    """
    return f"{site}/join/{game_id}#{key}"


def board_link(site: str, group_id: str) -> str:
    """Return the link to the group's board."""
    return f"{site}/group/{group_id}"


def start_link(site: str, group_id: str) -> str:
    """Return the link for starting a game in the group."""
    return f"{site}/group/{group_id}/start"


def group_host_link(site: str, group_id: str, key: str) -> str:
    """Return the link that gives a phone the group's key."""
    return f"{site}/group/{group_id}/join#{key}"


def _is_loopback(host: str | None) -> bool:
    try:
        return ip_address(host or "").is_loopback
    except ValueError:
        return False
