"""Builds the JSON in which the scripts get a game. They score it themselves.

static/sync/store.js reads it. Phones store it too, so its keys are a stored format.
"""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from msgspec.json import encode
from starlette.responses import Response

from onedie import games
from onedie.games.access.finality import play_ends_at
from onedie.games.people.series import Ledger
from onedie.phone.http.context import PageContext
from onedie.phone.http.viewers import Viewer, why_no_access
from onedie.rules import Throw
from onedie.rules.play import Input
from onedie.rules.validation_errors import validate
from onedie.storage import StoredGame
from onedie.storage.schema.derived import Wins, wins_in

Body = TypeVar("Body", bound=Input)

_SOURCES = {"client": "c", "server": "s", "computer": "a"}


# A request's age is believed only between these bounds. A smaller one is just network delay, and a
# larger one means that the phone's clock was reset.
_MIN_AGE = timedelta(seconds=5)
_MAX_AGE = timedelta(days=400)


class DelayedRequest(Input):
    """A request that may have waited on the phone for a connection."""

    # How long the request has waited, in milliseconds. The phone sends this and not a timestamp,
    # since its clock may be set wrongly.
    age: float = 0

    @property
    def made_at(self) -> datetime | None:
        """When the player made the request, or None if that was just now or is unknown."""
        is_believed = _MIN_AGE.total_seconds() <= self.age / 1000 <= _MAX_AGE.total_seconds()
        return datetime.now(UTC) - timedelta(milliseconds=self.age) if is_believed else None


def answer(outcome: str, **fields: object) -> Response:
    """Return a JSON reply for a script.

    Its `outcome` field shows the script that the reply is ours, and not a proxy's or a hotspot's.
    """
    return Response(encode({"outcome": outcome, **fields}), media_type="application/json")


def body_of(context: PageContext, model: type[Body]) -> Body:
    return validate(model, context.json or dict(context.sent))


def game_state(game: StoredGame) -> dict[str, Any]:
    """Return the game as the scripts get it, with nothing private and no translated text."""
    position = game.position
    setup = position.setup
    upcoming = position.next
    scores = " ".join(str(player.score) for player in position.players)
    turn = "over"
    if upcoming:
        turn = "" if upcoming.seat is None else str(upcoming.seat)
    return {
        "id": game.id,
        "version": game.version,
        "stamp": game.stamp,
        "variant": setup.variant,
        "players": setup.players,
        "numbers": game.stored_numbers,
        "targets": setup.targets,
        "house_rules": setup.house_rules.as_dict(),
        "dice": game.dice,
        "computer_seats": game.computer_seats,
        "throws": _as_text(position.throws),
        "announced": position.announced,
        "opener": position.throws[0].author if position.throws else None,
        "mends": [edit._asdict() | {"removed": _as_text(edit.removed)} for edit in game.edits],
        "ended": position.is_ended,
        "ended_by": game.ended_by,
        "finished_at": game.finished_at and _milliseconds(game.finished_at),
        "is_rematch": game.id != game.series_id,
        "rematch_id": game.rematch_id,
        "phones": [game.phone_of(person) for person in game.people],
        "check": f"{scores}/{turn}",
        "keys": _keys_fingerprint(game),
    }


def _keys_fingerprint(game: StoredGame) -> str:
    """Return a text that changes when the game's people or its keys do, or its group is closed.

    A phone that sees the text change asks again what its key allows. The text includes the sum of
    the seat keys' person numbers, since merging two people may change only those.
    """
    keys = [f"{key_set.host[:4]}{sum(key_set.seats.values()):x}" for key_set in game.key_sets]
    numbers = game.stored_numbers or range(len(game.position.setup.players))
    closing = [_milliseconds(game.group_closed_at)] if game.group_closed_at else []
    return " ".join(map(str, [*keys, *numbers, *closing]))


async def viewer_state(context: PageContext, viewer: Viewer) -> dict[str, Any]:
    """Return the game with this phone's role in it, and the wins in its series."""
    game = viewer.game
    state = game_state(viewer.game)
    deadline = play_ends_at(game)
    if viewer.caller:
        context.cookies.keep_phone()
    return {
        "game": state,
        "role": viewer.role,
        "series": viewer.key_cookie,
        "phone": context.phone_id(viewer.key),
        "group": context.known_group(game),
        "playedAt": _milliseconds(game.played_at),
        "now": _milliseconds(datetime.now(UTC)),
        "isShutOut": viewer.is_shut_out,
        "playEndsAt": deadline and _milliseconds(deadline),
        "keys": state["keys"],
        "lacks": why_no_access(context, viewer),
        **await wins_state(context, viewer),
    }


async def wins_state(context: PageContext, viewer: Viewer) -> dict[str, Any]:
    """Return the series' ledger, which has the wins of its latest games and a sum of the rest.

    A game's id lets anyone read it. So for a phone with no key, only this game is listed by id, and
    all the others are in the sum.
    """
    ledger = await games.ledger(context.games, viewer.game, alone=viewer.caller is None)
    return {"ledger": ledger_state(ledger)}


def ledger_state(ledger: Ledger) -> dict[str, Any]:
    recent = [
        {
            **_tally(int(game.finished_at is not None), wins_in(game)),
            "id": game.id,
            "version": game.version,
            "variant": game.position.setup.variant,
            "targets": game.position.setup.targets,
            "house_rules": game.position.setup.house_rules.as_dict(),
        }
        for game in ledger.recent
    ]
    return {"recent": recent, "earlier": [_tally(ledger.earlier.games, ledger.earlier.wins[::-1])]}


def _tally(count: int, wins: Sequence[Wins]) -> dict[str, Any]:
    people = [
        {"number": p.number, "name": p.name, "hasId": p.id is not None, "isComputer": is_computer}
        for p, is_computer, _ in wins
    ]
    return {"people": people, "games": count, "wins": [each.wins for each in wins]}


def _milliseconds(time: datetime) -> int:
    return round(time.timestamp() * 1000)


def _as_text(throws: Iterable[Throw]) -> str:
    return " ".join([f"{t.value}{(t.guess or '-')[0]}{_SOURCES[t.source]}" for t in throws])
