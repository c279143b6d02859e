"""A game as the pages' scripts get it: its Play, from which they work out the rest.

It is the same in every language and for every viewer. static/sync/store.js reads it.
"""

from collections.abc import Iterable
from typing import Any

from msgspec.json import encode
from starlette.responses import Response

from onedie.phone.http.context import Viewer
from onedie.rules import Throw
from onedie.storage import StoredGame

_SOURCES = {"client": "c", "server": "s", "computer": "a"}


def answer(outcome: str, **fields: object) -> Response:
    """A reply to a script. `outcome` tells it from a hotspot's login page or a proxy's error."""
    return Response(encode({"outcome": outcome, **fields}), media_type="application/json")


def game_state(game: StoredGame) -> dict[str, Any]:
    position = game.position
    setup, upcoming = position.setup, position.next
    scores = " ".join(str(player.score) for player in position.players)
    turn = "over" if upcoming is None else "" if upcoming.seat is None else upcoming.seat
    return {
        "id": game.id,
        "version": game.version,
        "stamp": game.stamp,
        "variant": setup.variant,
        "players": setup.players,
        "targets": setup.targets,
        "house_rules": setup.house_rules.as_dict(),
        "dice": game.dice,
        "computer_seats": game.computer_seats,
        "throws": _as_text(position.throws),
        "announced": position.announced,
        "opener": position.throws[0].author if position.throws else None,
        "mends": [mend._asdict() | {"removed": _as_text(mend.removed)} for mend in game.mends],
        "ended": position.is_ended,
        "ended_by": game.ended_by,
        "is_rematch": game.id != game.series_id,
        "rematch_id": game.rematch_id,
        "check": f"{scores}/{turn}",
    }


def viewer_state(viewer: Viewer) -> dict[str, Any]:
    """The game, and what this phone may do in it."""
    return {"game": game_state(viewer.game), "role": viewer.role, "series": viewer.key_cookie}


def _as_text(throws: Iterable[Throw]) -> str:
    return " ".join([f"{t.value}{(t.guess or '-')[0]}{_SOURCES[t.source]}" for t in throws])
