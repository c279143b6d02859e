"""Finds this machine's addresses on the local network, for `--lan`. It contacts no other host."""

import socket
import sys
from contextlib import suppress
from ipaddress import IPv4Address

import psutil
import segno

# An address that is reserved for documentation, so that only the default route leads to it.
_FAR_AWAY = ("203.0.113.1", 9)


def lan_urls(listeners: list[socket.socket], scheme: str = "http") -> list[str]:
    """Return the URLs on the local network at which these sockets can be reached."""
    ports = dict(listener.getsockname()[:2] for listener in listeners)
    return [
        f"{scheme}://{ip}:{port}"
        for ip in lan_addresses()
        if (port := ports.get(ip) or ports.get("0.0.0.0"))
    ]


def lan_addresses() -> list[str]:
    """Return this machine's IPv4 addresses on its networks, which may be none.

    The address that phones are most likely to reach comes first.
    """
    states = psutil.net_if_stats()
    default = _default_route_address()
    found = []
    for interface, addresses in psutil.net_if_addrs().items():
        if interface not in states or not states[interface].isup:
            continue
        # A VPN's tunnel often has the default route, but no phone is on it. Unlike Wi-Fi and
        # Ethernet, a tunnel has no hardware address.
        is_tunnel = all(address.family != psutil.AF_LINK for address in addresses)
        for address in addresses:
            if address.family == socket.AF_INET:
                ip = IPv4Address(address.address)
                if not ip.is_loopback and not ip.is_link_local:
                    found.append((is_tunnel, ip != default, *_order_of(ip)))
    return [str(order[-1]) for order in sorted(found)]


def _default_route_address() -> IPv4Address | None:
    """Return the address from which this machine reaches the internet, or None if it has no route.

    That is on the real network, and not on one that only its virtual machines or containers share.
    """
    # Connecting a UDP socket only looks the route up. Nothing is sent.
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_FAR_AWAY)
        return IPv4Address(probe.getsockname()[0])
    return None


def _order_of(ip: IPv4Address) -> tuple[bool, bool, IPv4Address]:
    """Return a sort key that puts private addresses first, and among them a home's usual 192.x."""
    return (not ip.is_private, ip.packed[0] != 192, ip)


def announce_lan(urls: list[str]) -> None:
    if not urls:
        print("No address for phones was found. Join a network, and leave out --host.")
        return
    print(f"On a phone on the same network, scan the code or open {urls[0]}")
    can_draw_blocks = "utf" in (sys.stdout.encoding or "").lower()
    segno.make_qr(urls[0]).terminal(compact=can_draw_blocks, border=2)
    if urls[1:]:
        print(f"If that does not answer, try {' or '.join(urls[1:])}")
