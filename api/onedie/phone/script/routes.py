"""What the pages' scripts ask of the server. Every answer has an `outcome`."""

from typing import Annotated, Any, Literal, TypeVar

from msgspec.json import encode
from pydantic import Field
from starlette.responses import Response

from onedie import games
from onedie.errors import GameNotFound, InvalidRequest, KeyInvalid, PreconditionFailed
from onedie.games.auth import Credentials, recognise
from onedie.games.keys import digest
from onedie.games.mending import UndoKind
from onedie.phone import compat
from onedie.phone.http.context import PageContext, Viewer
from onedie.phone.http.routing import Closed, Routes
from onedie.phone.script.state import answer, game_state, viewer_state
from onedie.phone.views.odds import odds_for_script
from onedie.rules import Play
from onedie.rules.play import Face, Input, Rolls, Seat, Targets
from onedie.rules.terms import Guess
from onedie.rules.validation import GUESS_NEEDED
from onedie.rules.validation_errors import validate
from onedie.rules.variants import VariantName
from onedie.storage import LogEntry, StoredGame
from onedie.storage.records import Dice, stamp_of
from onedie.web.replies.streams import DELETED, EventStream, game_events

Body = TypeVar("Body", bound=Input)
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
    rolls: Rolls = Field(default_factory=list)


class PhonePlay(Play):
    dice: Dice = "either"
    computer_seats: list[Seat] = Field(default_factory=list)


class Begun(Input):
    """A game that was begun on the phone."""

    kind: Literal["new"]
    secret: Text
    play: PhonePlay
    group: Text | None = None


class Rematch(Input):
    variant: VariantName
    targets: Targets | None = None


class Joining(Input):
    key: Text


@routes.add("POST", "/phone/{id}/tap")
async def tap(context: PageContext, id: str) -> Response:
    if context.json is None:
        return compat.put_off_old_tap()
    sent = _body(context, Tap)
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


@routes.add("GET", "/phone/{id}/odds")
async def odds(context: PageContext, id: str) -> Response:
    return answer("found", **await odds_for_script(context, await games.get(context.games, id)))


@routes.add("GET", "/phone/ping")
async def ping(context: PageContext) -> Response:
    return answer("found")


@routes.add("POST", "/phone/games", creates=True)
async def store_game(context: PageContext) -> Response:
    if not context.games.are_public:
        raise Closed("Only apps may create games here.")
    sent = _body(context, Begun)
    game, keys, _ = await games.create(
        context.games,
        sent.play,
        dice=sent.play.dice,
        computer_seats=sent.play.computer_seats,
        group_id=sent.group,
        idempotency_key=sent.secret,
        from_phone=True,
    )
    await context.keep_key(game, keys.host)
    context.cookies.choose_group(sent.group)
    if sent.play.players != [context.words["player_number"].format(number=1)]:
        context.cookies.keep_names(sent.play.players)
    return _started(await context.viewer_in(game))


@routes.add("POST", "/phone/{id}/rematch", creates=True)
async def store_rematch(context: PageContext, id: str) -> Response:
    sent, viewer = _body(context, Rematch), await context.viewer_of(id)
    call = games.WriteRequest(id, viewer.key)
    game, _ = await games.rematch(context.games, call, games.Rematch(sent.variant, sent.targets))
    return _started(await context.viewer_in(game))


@routes.add("POST", "/phone/{id}/join")
async def take_seat(context: PageContext, id: str) -> Response:
    sent, viewer = _body(context, Joining), await context.viewer_of(id)
    if recognise(viewer.game, Credentials(digest(sent.key), None)) is None:
        refusal = {"code": KeyInvalid.code, "why": context.words["bad_link"]}
        return answer("refused", refusal=refusal)
    if not viewer.owns_keys:
        await context.keep_key(viewer.game, sent.key)
    return answer("written")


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


def _started(viewer: Viewer) -> Response:
    start = {"version": 0, "stamp": stamp_of(0, viewer.game.created_at)}
    return answer("written", **viewer_state(viewer), start=start)


def _body(context: PageContext, model: type[Body]) -> Body:
    return validate(model, context.json or dict(context.sent))
