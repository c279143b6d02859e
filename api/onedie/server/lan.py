"""Finds this machine's addresses on the local network, for `--lan`. It contacts no other host."""

import socket
import sys
from ipaddress import IPv4Address

import psutil
import segno

# Name prefixes of the interfaces of containers, virtual machines and VPNs. Phones are seldom on
# those networks, so they are listed last.
_VIRTUAL = (
    "docker",
    "br-",
    "bridge",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "tun",
    "utun",
    "tail",
    "wg",
)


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
    found = []
    for interface, addresses in psutil.net_if_addrs().items():
        if interface not in states or not states[interface].isup:
            continue
        for address in addresses:
            if address.family == socket.AF_INET:
                ip = IPv4Address(address.address)
                if not ip.is_loopback and not ip.is_link_local:
                    found.append((interface, ip))
    found.sort(key=lambda each: _order_of(*each))
    return [str(ip) for _, ip in found]


def _order_of(interface: str, ip: IPv4Address) -> tuple[bool, bool, bool, IPv4Address]:
    """Return a sort key that puts the address that phones most likely can reach first.

    Physical interfaces come before virtual ones. Ties go to private addresses, and then to 192.x.
    """
    is_virtual = interface.lower().startswith(_VIRTUAL)
    return (is_virtual, not ip.is_private, ip.packed[0] != 192, ip)


def announce_lan(urls: list[str]) -> None:
    if not urls:
        print("No address for phones was found. Join a network, and leave out --host.")
        return
    print(f"On a phone on the same network, scan the code or open {urls[0]}")
    can_draw_blocks = "utf" in (sys.stdout.encoding or "").lower()
    segno.make_qr(urls[0]).terminal(compact=can_draw_blocks, border=2)
    if urls[1:]:
        print(f"If that does not answer, try {' or '.join(urls[1:])}")
