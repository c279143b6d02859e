"""Validates the settings of a new Game, and caches the result.

Validating them takes longer than playing a whole game, and a bot makes the same game many times.
"""

import json
from functools import lru_cache
from typing import NamedTuple

from onedie.local._arguments import position_of
from onedie.rules import Setup
from onedie.rules.graph import Node, node_of

# The settings' JSON is the cache's key. Unlike a tuple, it tells 2 from 2.0, and 1 from True.
_as_json_text = json.JSONEncoder(ensure_ascii=False).encode


class Start(NamedTuple):
    """What a game is before its first throw."""

    setup: Setup
    node: Node
    column_length: int


def start_of(setup: Setup) -> Start:
    """Return the Start for a set-up that has been validated."""
    return Start(setup, node_of(setup.rules, setup.start), setup.column_length)


def start_from_settings(**settings: object) -> Start:
    """Return the Start for a Play that has no rolls. Raises InputError if the Play is invalid."""
    try:
        return _start_from_json(_as_json_text(settings))
    except (TypeError, ValueError):
        # The settings are invalid, or they hold something that JSON lacks, such as a numpy array.
        # In both cases, validate them as they were given.
        pass
    return start_of(position_of(settings).setup)


@lru_cache(maxsize=256)
def _start_from_json(settings: str) -> Start:
    return start_of(position_of(json.loads(settings)).setup)
