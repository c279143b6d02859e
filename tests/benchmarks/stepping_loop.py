"""Times `local.Game`. It imports nothing from the tests, so that an earlier release can run it.

As a program, it reads the arguments of `throws_a_second` as JSON lines, and prints each result.
"""

import json
import random
import sys
import time

from onedie import local

# The dice are thrown in advance, since that takes about as long as the step that is to be timed.
_dice = random.Random(5)
FACES = [_dice.randint(1, 6) for _ in range(100_000)]
_HIGHER_OR_LOWER = [_dice.choice(["higher", "lower"]) for _ in FACES]
THROWS_TIMED = 20_000


def throws_a_second(settings, copies):
    """Plays whole games. Each is made from its keywords, or with `copies` from a `copy()`."""
    first, throws = local.Game(**settings), 0
    guesses = _HIGHER_OR_LOWER if settings["variant"] in ("higher_lower", "long_shot") else None
    started = time.perf_counter()
    while throws < THROWS_TIMED:
        game = first.copy() if copies else local.Game(**settings)
        while game.next:
            game.roll(FACES[throws], guesses[throws] if game.next.needs_guess else None)
            throws += 1
    return throws / (time.perf_counter() - started)


if __name__ == "__main__":
    for line in sys.stdin:
        print(throws_a_second(*json.loads(line)), flush=True)
