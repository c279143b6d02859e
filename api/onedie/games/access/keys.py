"""Generates ids and keys. Only keys' hashes are stored, so a backup holds no working key."""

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
    """A host key, and the seat keys that are derived from it, in one game's seat order."""

    host: str
    seats: list[str]


def random_id() -> str:
    """Return 32 random hexadecimal digits."""
    return secrets.token_hex(16)


def digest(text: str) -> str:
    """Return the hash under which a key or a request is stored."""
    return sha256(text.encode()).hexdigest()[:40]


def generate_host_key(secret: str) -> tuple[str, str]:
    """Return a random salt, and the host key that is derived from it and `secret`."""
    while True:
        salt = random_id()
        host = derive_host_key(secret, salt)
        if _set_survives_chat(host):
            return salt, host


def derive_host_key(secret: str, salt: str) -> str:
    """Return the host key for this secret and salt. A repeated request can derive it again."""
    return f"host_{_derive(secret, salt)}"


def derive_replacement_key(host: str, spare: str) -> str:
    """Derive the host key that is to replace `host`.

    `spare` is a random secret from the phone's cookie. The same inputs always give the same key, so
    a phone that missed the server's reply can still get its new key.
    """
    candidates = (derive_host_key(f"{spare} {host}", str(number)) for number in count())
    return next(filter(_set_survives_chat, candidates))


def keys_for(host: str, people: Seating) -> Keys:
    """Return the host key, and a seat key for each person, derived from their person number.

    The key for a forgotten seat is never stored, so it does not work.
    """
    return Keys(host, [_seat_key(host, person.number) for person in people])


def key_set_of(host: str, people: Seating) -> KeySet:
    """Return the KeySet of hashes to store for these people. A forgotten person gets no key."""
    numbers = [person.number for person in people if person.number != FORGOTTEN]
    return KeySet(digest(host), {digest(_seat_key(host, number)): number for number in numbers})


def _seat_key(host: str, number: int) -> str:
    key = f"seat_{_derive(host, f'seat {number}')}"
    # Chat apps cut a final - or _ off a link, so replace such a character. The keys for the numbers
    # 0 to 3 never need that, since only host keys that give good ones are issued.
    return key if number in range(MAX_PLAYERS) or _survives_chat(key) else f"{key[:-1]}0"


def _set_survives_chat(host: str) -> bool:
    return all(map(_survives_chat, (host, *(_seat_key(host, n) for n in range(MAX_PLAYERS)))))


def generate_group_key(secret: str) -> tuple[str, str]:
    """Return a random salt, and the group key that is derived from it and `secret`."""
    while True:
        salt = random_id()
        key = derive_group_key(secret, salt)
        if _survives_chat(key):
            return salt, key


def derive_group_key(secret: str, salt: str) -> str:
    return GROUP_KEY_PREFIX + _derive(secret, salt)


def _survives_chat(key: str) -> bool:
    """Return whether the key can end a link. Chat apps cut a final - or _ off a link."""
    return key[-1].isalnum()


def _derive(secret: str, purpose: str) -> str:
    mac = hmac.digest(secret.encode(), purpose.encode(), "sha256")
    return urlsafe_b64encode(mac[:24]).decode()
