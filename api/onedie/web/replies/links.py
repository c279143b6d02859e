"""The absolute addresses that open a game or a group on a phone."""

import os
from ipaddress import ip_address

from starlette.requests import Request

from onedie.web.services import services_of

# How `onedie serve --lan` tells its workers the address that it found. It is no setting.
LAN_URL_VARIABLE = "_ONEDIE_LAN_URL"


def site_of(request: Request) -> str:
    """The operator's address for links, or else the one that was called, with the sub-path."""
    url = services_of(request).settings.share_url
    if not url and is_local(request) and _is_loopback(request.client and request.client.host):
        url = os.environ.get(LAN_URL_VARIABLE, "")
    return str((url or f"{request.url.scheme}://{request.url.netloc}") + request.scope["root_path"])


def is_local(request: Request) -> bool:
    """Whether the address that was called is of no use on another device."""
    return request.url.hostname in ("localhost", "0.0.0.0") or _is_loopback(request.url.hostname)


def watch_link(site: str, game_id: str) -> str:
    """Make the link that shows the game live."""
    return f"{site}/play/{game_id}"


def join_link(site: str, game_id: str, key: str) -> str:
    """Make the link that gives a phone the key. After #, the key reaches no log or link preview."""
    return f"{site}/join/{game_id}#{key}"


def board_link(site: str, group_id: str) -> str:
    """Make the link that shows the group's board."""
    return f"{site}/group/{group_id}"


def start_link(site: str, group_id: str) -> str:
    """Make the link that lets a table start a game in the group."""
    return f"{site}/group/{group_id}/start"


def group_host_link(site: str, group_id: str, key: str) -> str:
    """Make the link that gives a phone the group's key."""
    return f"{site}/group/{group_id}/join#{key}"


def _is_loopback(host: str | None) -> bool:
    try:
        return ip_address(host or "").is_loopback
    except ValueError:
        return False
