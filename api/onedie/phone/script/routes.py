"""What the pages' scripts ask of the server. Every answer has an `outcome`."""

from typing import Annotated, Any, Literal

from msgspec.json import encode
from pydantic import Field
from starlette.responses import Response

from onedie import games
from onedie.errors import GameNotFound, InvalidRequest, KeyInvalid, PreconditionFailed
from onedie.games.access.callers import Credentials, recognise
from onedie.games.access.keys import GAME_KEY, digest
from onedie.games.play.mending import UndoKind
from onedie.phone import compat
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.script.state import answer, body_of, game_state, table_of, viewer_state
from onedie.phone.views.odds import odds_for_script
from onedie.rules.play import Face, Input, Roll, Rolls
from onedie.rules.terms import MAX_THROWS, Guess
from onedie.rules.validation import GUESS_NEEDED
from onedie.storage import LogEntry, StoredGame
from onedie.storage.records import stamp_of
from onedie.web.replies.streams import DELETED, EventStream, game_events

Text = Annotated[str, Field(max_length=255)]

routes = Routes()

# Often enough for a phone to notice within a turn that the Wi-Fi has gone silent.
PING_SECONDS = 5


class Tap(Input):
    # Its idempotency key.
    id: Annotated[Text, Field(min_length=1)]
    # Names the cookie with the key, which saves reading the game before writing it.
    key_cookie: Text = Field("", alias="series")
    # The state of the game that the tap is to be written on, and on no other.
    version: int = Field(ge=0, le=2**31 - 1)
    stamp: Text
    action: Literal["roll", "guess", "correct", "insert"] | UndoKind
    # The place that it claims. Release 1.1.0's scripts send it only with a correction.
    index: int | None = None
    value: Face | None = None
    guess: Guess | None = None
    inserted: Annotated[list[Roll], Field(max_length=MAX_THROWS)] = Field(default_factory=list)
    # For an insertion, release 1.1.0's scripts send the whole list instead.
    rolls: Rolls = Field(default_factory=list)


class Joining(Input):
    key: Text


@routes.add("POST", "/phone/{id}/tap")
async def tap(context: PageContext, id: str) -> Response:
    if context.json is None:
        return compat.put_off_old_tap()
    sent = body_of(context, Tap)
    key = context.cookies.key_in(sent.key_cookie)
    call = games.WriteRequest(
        id, key, sent.id, expected_stamps=[sent.stamp], skip_fingerprint_check=True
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
        # EventSource cannot see a status.
        return Response(DELETED, media_type=EventStream.media_type)
    address = context.services.limits.address_of(context.request)
    events = game_events(context.games.feed, game, "phone", lambda game: encode(game_state(game)))
    return EventStream(context.services, address, events, PING_SECONDS)


@routes.add("GET", "/phone/{id}/state")
async def state(context: PageContext, id: str) -> Response:
    return answer("found", game=game_state(await games.get(context.games, id)))


@routes.add("GET", "/phone/{id}/viewer")
async def show_viewer(context: PageContext, id: str) -> Response:
    return answer("found", **await viewer_state(context, await context.viewer_of(id)))


@routes.add("GET", "/phone/{id}/odds")
async def odds(context: PageContext, id: str) -> Response:
    return answer("found", **await odds_for_script(context, await context.viewer_of(id)))


@routes.add("GET", "/phone/ping")
async def ping(context: PageContext) -> Response:
    return answer("found")


@routes.add("POST", "/phone/{id}/join")
async def take_seat(context: PageContext, id: str) -> Response:
    sent, viewer = body_of(context, Joining), await context.viewer_of(id)
    if recognise(viewer.game, Credentials(digest(sent.key), None)) is None:
        cause = "dead_link" if GAME_KEY.fullmatch(sent.key) else "bad_link"
        refusal = KeyInvalid("This key does not open the game.", cause=cause)
        return answer(**context.refusal_for_script(refusal))
    if not viewer.owns_keys:
        await context.keep_key(viewer.game, sent.key)
    return answer("written", table=table_of(viewer.game))


async def _write(
    context: PageContext, call: games.WriteRequest, sent: Tap
) -> tuple[StoredGame, LogEntry]:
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
    elif sent.action == "insert" and sent.inserted:
        written = await games.insert(service, call, sent.index or 0, sent.inserted)
    elif sent.action == "insert":
        written = await games.rewrite(service, call, sent.rolls)
    else:
        written = await games.undo_as_claimed(service, call, sent.action, sent.index)
    return written.game, written.entry


async def _undos_and_rewrites(
    context: PageContext, game: StoredGame, since: int
) -> list[dict[str, Any]]:
    """The undos and rewrites after a version. The sheet alone does not show that they happened."""
    return [
        {
            "version": entry.version,
            "action": entry.change.action,
            "start": entry.change.start,
            "removed": len(entry.change.removed or ()),
            "added": len(entry.change.added or ()),
        }
        async for entry in games.log_of(context.games, game, since + 1, game.version)
        if entry.change.action in ("undo", "rewrite") and entry.change.start is not None
    ]
