"""Ids and keys. Only hashes are stored, so neither a backup nor a log yields a working key."""

import hmac
import re
import secrets
from base64 import urlsafe_b64encode
from hashlib import sha256
from typing import NamedTuple

ID = re.compile(r"[0-9a-f]{32}")


class Keys(NamedTuple):
    host: str
    seats: list[str]

    @property
    def hashes(self) -> list[str]:
        return [digest(key) for key in (self.host, *self.seats)]


def random_id() -> str:
    """32 hexadecimal digits that cannot be guessed."""
    return secrets.token_hex(16)


def digest(text: str) -> str:
    """The hash under which a key or a request is stored."""
    return sha256(text.encode()).hexdigest()[:40]


def derive_keys(secret: str, salt: str, seats: int) -> Keys:
    """The same secret and salt give the same keys, which is how a creation is replayed."""
    return keys_of_host(f"host_{_derive(secret, salt)}", seats)


def keys_of_host(host: str, seats: int) -> Keys:
    # The game's id plays no part, since the keys follow a rematch.
    return Keys(host, [f"seat_{_derive(host, f'seat {seat}')}" for seat in range(seats)])


def _derive(secret: str, purpose: str) -> str:
    mac = hmac.digest(secret.encode(), purpose.encode(), "sha256")
    return urlsafe_b64encode(mac[:24]).decode()
