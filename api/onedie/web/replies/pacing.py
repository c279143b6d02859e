"""Builds a long response in chunks, and lets other requests run in between."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable

SECONDS_BETWEEN_PAUSES = 0.001


async def paced(pieces: Iterable[bytes]) -> AsyncIterator[bytes]:
    """Yield the pieces joined into chunks, and give way to the event loop every millisecond.

    Pass a lazy iterable, so that the work of making each piece is spread out too.
    """
    part: list[bytes] = []
    pause_at = time.perf_counter() + SECONDS_BETWEEN_PAUSES
    for piece in pieces:
        part.append(piece)
        if time.perf_counter() > pause_at:
            yield b"".join(part)
            await asyncio.sleep(0)
            part = []
            pause_at = time.perf_counter() + SECONDS_BETWEEN_PAUSES
    yield b"".join(part)
