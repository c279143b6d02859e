"""What the server keeps only for the sake of earlier releases. Their pages: phone/compat.py."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

# The host's key and one for each of four seats.
_KEYS_IN_A_SET = 5


def default_database_path(path: str) -> str:
    """Release 1.0.0 decoded a % in this path, so its games may be in the decoded place."""
    return unquote(path) if Path(unquote(path)).exists() else path


def lacks_seat_keys(key_set: Sequence[str]) -> bool:
    """Release 1.0.0 stored keys for the taken seats only. The host key gives the others."""
    return len(key_set) < _KEYS_IN_A_SET


def without_switches_off(request: Mapping[str, object]) -> dict[str, object]:
    """Release 1.0.0 had no switches in a PATCH, and a repeat of its request must hash as it did."""
    return {name: value for name, value in request.items() if value is not False}


def rolls_each_in_old_sheet(numbers: int, seats: int) -> int:
    """Release 1.0.0 wrote no settings in a sheet. This is the shortest game that holds it."""
    return math.ceil((numbers - (seats > 1)) / max(seats, 1))
