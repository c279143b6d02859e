"""What the server keeps only for the sake of earlier releases. Their pages: phone/compat.py."""

import math
from pathlib import Path
from urllib.parse import unquote


def default_database_path(path: str) -> str:
    """Release 1.0.0 decoded a % in this path, so its games may be in the decoded place."""
    return unquote(path) if Path(unquote(path)).exists() else path


def rolls_each_in_old_sheet(numbers: int, seats: int) -> int:
    """Release 1.0.0 wrote no settings in a sheet. This is the shortest game that holds it."""
    return math.ceil((numbers - (seats > 1)) / max(seats, 1))
