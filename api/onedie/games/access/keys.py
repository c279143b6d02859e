"""Ids and keys. Only hashes are stored, so neither a backup nor a log yields a working key."""

import hmac
import re
import secrets
from base64 import urlsafe_b64encode
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from onedie.rules.terms import MAX_PLAYERS

ID = re.compile(r"[0-9a-f]{32}")
GAME_KEY = re.compile(r"(host|seat)_[A-Za-z0-9_-]{32}")
GROUP_KEY_PREFIX = "group_"


class Keys(NamedTuple):
    """One set of keys. It covers all four seats, so that a latecomer has one in it."""

    host: str
    seats: list[str]

    @property
    def hashes(self) -> list[str]:
        return [digest(key) for key in (self.host, *self.seats)]

    @property
    def survive_chat(self) -> bool:
        return all(map(_survives_chat, (self.host, *self.seats)))


def random_id() -> str:
    """32 hexadecimal digits that cannot be guessed."""
    return secrets.token_hex(16)


def digest(text: str) -> str:
    """The hash under which a key or a request is stored."""
    return sha256(text.encode()).hexdigest()[:40]


def draw_keys(secret: str) -> tuple[str, Keys]:
    """A new salt, and the keys that it gives with this secret."""
    while True:
        keys = derive_keys(secret, salt := random_id())
        if keys.survive_chat:
            return salt, keys


def derive_keys(secret: str, salt: str) -> Keys:
    """The same secret and salt give the same keys, which is how a creation is replayed."""
    return keys_of_host(f"host_{_derive(secret, salt)}")


def successor_of(host: str, spare: str) -> Keys:
    """The keys that replace a host key. Only who holds both it and the secret `spare` can tell."""
    candidates = (derive_keys(f"{spare} {host}", str(number)) for number in count())
    return next(keys for keys in candidates if keys.survive_chat)


def keys_of_host(host: str) -> Keys:
    # The game's id plays no part, since the keys follow a rematch.
    return Keys(host, [f"seat_{_derive(host, f'seat {seat}')}" for seat in range(MAX_PLAYERS)])


def draw_group_key(secret: str) -> tuple[str, str]:
    """A new salt, and the group key that it gives with this secret."""
    while True:
        if _survives_chat(key := derive_group_key(secret, salt := random_id())):
            return salt, key


def derive_group_key(secret: str, salt: str) -> str:
    return GROUP_KEY_PREFIX + _derive(secret, salt)


def _survives_chat(key: str) -> bool:
    """Chat apps cut a last - or _ off a link."""
    return key[-1].isalnum()


def _derive(secret: str, purpose: str) -> str:
    mac = hmac.digest(secret.encode(), purpose.encode(), "sha256")
    return urlsafe_b64encode(mac[:24]).decode()
