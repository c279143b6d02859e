"""Ids and keys. Only hashes are stored, so neither a backup nor a log yields a working key."""

import hmac
import re
import secrets
from base64 import urlsafe_b64encode
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from onedie.rules.terms import MAX_PLAYERS
from onedie.storage.records import FORGOTTEN, KeySet, Seating

ID = re.compile(r"[0-9a-f]{32}")
GAME_KEY = re.compile(r"(host|seat)_[A-Za-z0-9_-]{32}")
GROUP_KEY_PREFIX = "group_"


class Keys(NamedTuple):
    """A host key, and the seat keys that it gives for one game's people, in seat order."""

    host: str
    seats: list[str]


def random_id() -> str:
    """32 hexadecimal digits that cannot be guessed."""
    return secrets.token_hex(16)


def digest(text: str) -> str:
    """The hash under which a key or a request is stored."""
    return sha256(text.encode()).hexdigest()[:40]


def generate_host_key(secret: str) -> tuple[str, str]:
    """A new salt, and the host key that it gives with this secret."""
    while True:
        if _set_survives_chat(host := derive_host_key(secret, salt := random_id())):
            return salt, host


def derive_host_key(secret: str, salt: str) -> str:
    """Work a host key out.

    The same secret and salt give the same key, so a creation can be repeated.
    """
    return f"host_{_derive(secret, salt)}"


def derive_replacement_key(host: str, spare: str) -> str:
    """Work out the key that replaces a host key, from that key and the secret `spare`."""
    candidates = (derive_host_key(f"{spare} {host}", str(number)) for number in count())
    return next(filter(_set_survives_chat, candidates))


def keys_for(host: str, people: Seating) -> Keys:
    """Work out these people's seat keys, each from the host key and the person's number."""
    return Keys(host, [_seat_key(host, person.number) for person in people])


def key_set_of(host: str, people: Seating) -> KeySet:
    """Give the hashes to store for these people's keys. A forgotten person gets none."""
    numbers = [person.number for person in people if person.number != FORGOTTEN]
    return KeySet(digest(host), {digest(_seat_key(host, number)): number for number in numbers})


def _seat_key(host: str, number: int) -> str:
    key = f"seat_{_derive(host, f'seat {number}')}"
    # A host key is drawn so that the first game's seat keys need no such repair.
    return key if number in range(MAX_PLAYERS) or _survives_chat(key) else f"{key[:-1]}0"


def _set_survives_chat(host: str) -> bool:
    return all(map(_survives_chat, (host, *(_seat_key(host, n) for n in range(MAX_PLAYERS)))))


def generate_group_key(secret: str) -> tuple[str, str]:
    """A new salt, and the group key that it gives with this secret."""
    while True:
        if _survives_chat(key := derive_group_key(secret, salt := random_id())):
            return salt, key


def derive_group_key(secret: str, salt: str) -> str:
    return GROUP_KEY_PREFIX + _derive(secret, salt)


def _survives_chat(key: str) -> bool:
    """Whether the key can end a link. Chat apps cut a last - or _ off."""
    return key[-1].isalnum()


def _derive(secret: str, purpose: str) -> str:
    mac = hmac.digest(secret.encode(), purpose.encode(), "sha256")
    return urlsafe_b64encode(mac[:24]).decode()
