"""The routes that the game page's script calls.

Apart from the event stream, each replies with JSON that has an `outcome` field.
"""

from dataclasses import replace
from typing import Annotated, Any, Literal

from msgspec.json import encode
from pydantic import Field
from starlette.responses import Response

from onedie import games
from onedie.errors import GameNotFound, InvalidRequest, KeyInvalid, PreconditionFailed
from onedie.games.access.callers import Credentials, find_caller
from onedie.games.access.keys import GAME_KEY, digest
from onedie.games.play.edits import UndoKind
from onedie.games.play.insertions import Edit
from onedie.phone.api.state import DelayedRequest, answer, body_of, game_state, viewer_state
from onedie.phone.http.context import PageContext
from onedie.phone.http.errors import error_for_script
from onedie.phone.http.routing import Routes
from onedie.phone.http.viewers import keep_key, viewer_of
from onedie.phone.views.odds import odds_for_script
from onedie.rules.play import Face, Input, Roll, Seat
from onedie.rules.terms import MAX_THROWS, Guess
from onedie.rules.validation import GUESS_NEEDED
from onedie.storage import HistoryEntry, StoredGame
from onedie.storage.records import stamp_of
from onedie.web.replies.streams import DELETED, EventStream, game_events

Text = Annotated[str, Field(max_length=255)]

# The scripts send "undo_edit" as "undo_mend". static/sync/spelling.js says why.
_SentUndoKind = Literal["undo_roll", "undo_guess", "undo_mend", "undo_end"]
routes = Routes()

# Ping this often, so that a phone notices within one turn that its Wi-Fi has stopped working.
PING_SECONDS = 5


class Tap(DelayedRequest):
    # The tap's id, which is its idempotency key.
    id: Annotated[Text, Field(min_length=1)]
    # Says which cookie has the key, so that the server need not read the game to find out.
    key_cookie: Text = Field("", alias="series")
    # The version and the stamp of the game that the tap was made on. If the game's stamp differs
    # now, the tap is answered as stale, with the undos and rewrites since that version.
    version: int = Field(ge=0, le=2**31 - 1)
    stamp: Text
    action: Literal["roll", "guess", "correct", "insert", "end"] | _SentUndoKind
    # The index of the throw that the tap is about.
    index: int | None = None
    value: Face | None = None
    guess: Guess | None = None
    inserted: Annotated[list[Roll], Field(max_length=MAX_THROWS)] = Field(default_factory=list)


class TakeSeatRequest(Input):
    seat: Seat


class JoinRequest(Input):
    key: Text


@routes.add("POST", "/phone/{id}/tap")
async def tap(context: PageContext, id: str) -> Response:
    """Write one tap from a phone, such as a roll, a guess or an undo.

    The reply's outcome is "written" if the tap is saved, now or by an earlier attempt. It is
    "stale" if the game has changed since the tap was made, and "refused" for any other error.
    """
    sent = body_of(context, Tap)
    key = context.cookies.key_in(sent.key_cookie)
    call = games.WriteRequest(
        id,
        key,
        sent.id,
        expected_stamps=[sent.stamp],
        skip_fingerprint_check=True,
        phone=context.phone_id(key) if sent.action in ("roll", "guess") else None,
        made_at=sent.made_at,
    )
    try:
        game, entry = await _write(context, call, sent)
    except PreconditionFailed:
        game = await games.get(context.games, id)
        return answer(
            "stale",
            game=game_state(game),
            cuts=await _undos_and_rewrites(context, game, sent.version),
        )
    written = {"version": entry.version, "stamp": stamp_of(entry.version, entry.at)}
    return answer("written", written=written, game=game_state(game))


@routes.add("GET", "/phone/{id}/stream")
async def stream(context: PageContext, id: str) -> Response:
    try:
        game = await games.get(context.games, id)
    except GameNotFound:
        # Send a "deleted" event and not a 404, since EventSource does not show the status.
        return Response(DELETED, media_type=EventStream.media_type)
    address = context.services.limits.address_of(context.request)
    events = game_events(context.games, game, None, "phone", lambda game: encode(game_state(game)))
    return EventStream(context.services, address, events, PING_SECONDS)


@routes.add("GET", "/phone/{id}/state")
async def state(context: PageContext, id: str) -> Response:
    return answer("found", game=game_state(await games.get(context.games, id)))


@routes.add("GET", "/phone/{id}/viewer")
async def show_viewer(context: PageContext, id: str) -> Response:
    return answer("found", **await viewer_state(context, await viewer_of(context, id)))


@routes.add("GET", "/phone/{id}/past")
async def past_state(context: PageContext, id: str) -> Response:
    """Return the game as it is now, and as it was at the query's `version`.

    static/sync/upgrade.js needs both to convert unsent taps that release 1.0.0 left on a phone.
    """
    viewer = await viewer_of(context, id)
    version = context.number("version")
    past = await games.game_at(context.games, viewer.game, version if type(version) is int else 0)
    # Show the present names, since former names are private.
    past = past._replace(position=replace(past.position, setup=viewer.game.position.setup))
    return answer("found", **await viewer_state(context, viewer), past=game_state(past))


@routes.add("GET", "/phone/{id}/odds")
async def odds(context: PageContext, id: str) -> Response:
    return answer("found", **await odds_for_script(context, await viewer_of(context, id)))


@routes.add("GET", "/phone/ping")
async def ping(context: PageContext) -> Response:
    return answer("found")


@routes.add("POST", "/phone/{id}/take")
async def take_seat(context: PageContext, id: str) -> Response:
    sent = body_of(context, TakeSeatRequest)
    viewer = await viewer_of(context, id)
    context.cookies.keep_phone()
    call = games.WriteRequest(id, viewer.key, phone=context.phone_id(viewer.key))
    await games.take_seat(context.games, call, sent.seat)
    return answer("written", **await viewer_state(context, await viewer_of(context, id)))


@routes.add("POST", "/phone/{id}/join")
async def join(context: PageContext, id: str) -> Response:
    sent = body_of(context, JoinRequest)
    viewer = await viewer_of(context, id)
    if find_caller(viewer.game, Credentials(digest(sent.key), None)) is None:
        cause = "dead_link" if GAME_KEY.fullmatch(sent.key) else "bad_link"
        error = KeyInvalid("This key does not open the game.", cause=cause)
        return answer(**error_for_script(error, context.language))
    if not viewer.owns_keys:
        if viewer.key_cookie == viewer.game.series_id and viewer.key != sent.key:
            call = games.WriteRequest(id, viewer.key, phone=context.phone_id(viewer.key))
            await games.release_seats(context.games, call)
        await keep_key(context, viewer.game, sent.key)
    return answer("written")


async def _write(
    context: PageContext, call: games.WriteRequest, sent: Tap
) -> tuple[StoredGame, HistoryEntry]:
    service = context.games
    if sent.action == "roll":
        rolled = await games.roll(service, call, sent.value, sent.guess)
        return rolled.game, rolled.entry
    if sent.action == "guess":
        if sent.guess is None:
            raise InvalidRequest.at("/guess", GUESS_NEEDED)
        written = await games.guess(service, call, sent.guess)
    elif sent.action == "correct":
        if sent.index is None:
            raise InvalidRequest.at("/index", "Say which roll is corrected.")
        written = await games.correct(service, call, sent.index, sent.value, sent.guess)
    elif sent.action == "insert":
        if not sent.inserted:
            raise InvalidRequest.at("/inserted", "Say which rolls are inserted.")
        first, *later = sent.inserted
        edit = Edit("insert", sent.index or 0, first.value, first.guess, {}, later)
        written = await games.save_edit(service, call, edit)
    elif sent.action == "end":
        written = await games.end(service, call)
    else:
        kind: UndoKind = "undo_edit" if sent.action == "undo_mend" else sent.action
        written = await games.undo(
            service, call, with_edits=kind == "undo_edit", kind=kind, index=sent.index
        )
    return written.game, written.entry


async def _undos_and_rewrites(
    context: PageContext, game: StoredGame, since: int
) -> list[dict[str, Any]]:
    """Return the writes after version `since` that took back or moved rolls.

    A phone needs them to decide whether its unsent taps still apply, since the present rolls do not
    show what was undone, inserted or removed.
    """
    return [
        {
            "version": entry.version,
            "action": entry.change.action,
            "start": entry.change.start,
            "removed": len(entry.change.removed or ()),
            "added": len(entry.change.added or ()),
        }
        async for entry in games.history_between(context.games, game, since + 1, game.version)
        if entry.change.action in ("undo", "rewrite") and entry.change.start is not None
    ]
