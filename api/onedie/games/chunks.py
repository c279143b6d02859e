"""Work on many games, a few at a time, so that other writes get their turn in between."""

from collections.abc import Sequence

GAMES_IN_A_CHUNK = 10


def in_chunks(ids: Sequence[str], size: int = GAMES_IN_A_CHUNK) -> list[Sequence[str]]:
    return [ids[start : start + size] for start in range(0, len(ids), size)]
