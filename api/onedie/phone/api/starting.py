"""The routes that store a game that was started on a phone, at once or after it reconnects."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field
from starlette.responses import Response

from onedie import games
from onedie.errors import GameInProgress
from onedie.games.groups import groups
from onedie.phone.api.state import DelayedRequest, answer, body_of, viewer_state
from onedie.phone.http.context import PageContext
from onedie.phone.http.errors import error_for_script
from onedie.phone.http.routing import Routes
from onedie.phone.http.viewers import Viewer, keep_key, viewer_in, viewer_of
from onedie.phone.pages.namesakes import group_names
from onedie.rules import Play
from onedie.rules.play import HouseRulesInput, Input, Name, Players, Seat, Targets
from onedie.rules.terms import MAX_PLAYERS
from onedie.rules.variants import VariantName
from onedie.storage import StoredGame
from onedie.storage.records import Dice, stamp_of

Text = Annotated[str, Field(max_length=255)]

routes = Routes()


class PhonePlay(Play):
    dice: Dice = "either"
    computer_seats: list[Seat] = Field(default_factory=list)


class StartRequest(DelayedRequest):
    # Whether to make the game's group the phone's default. None leaves the default unchanged.
    always: bool | None = None


class NewGame(StartRequest):
    kind: Literal["new"]
    secret: Text
    play: PhonePlay
    group: Text | None = None


class Correction(Input):
    seat: Seat
    name: Name
    # The old name. It decides who is meant, since the game may have been replaced by one with
    # another seating while the request waited on the phone. Release 2.0.0 did not store it.
    was: Text | None = None

    def seat_in(self, game: StoredGame) -> int | None:
        """Return the seat whose name is to be corrected, or None if nobody has the old name."""
        names = game.position.setup.players
        if self.was is None:
            return self.seat
        return names.index(self.was) if self.was in names else None


class NextGame(StartRequest):
    variant: VariantName
    targets: Targets | None = None
    house_rules: HouseRulesInput | None = None
    players: Players | None = None
    computer_seats: list[Seat] | None = None
    dice: Dice | None = None
    # Corrections to names, each with its seat in the game `corrected_in`, or else in the previous
    # game.
    corrected: list[Correction] = Field(default_factory=list, max_length=MAX_PLAYERS)
    corrected_in: Text | None = None


@routes.add("POST", "/phone/games", creates=True)
async def store_game(context: PageContext) -> Response:
    sent = body_of(context, NewGame)
    context.require_right_to_start(sent.group)
    game, keys, _ = await games.create(
        context.games,
        sent.play,
        dice=sent.play.dice,
        computer_seats=sent.play.computer_seats,
        group_id=sent.group,
        idempotency_key=sent.secret,
        from_phone=True,
    )
    await keep_key(context, game, keys.host)
    return await _started(context, game, sent)


@routes.add("POST", "/phone/{id}/rematch", creates=True)
async def store_rematch(context: PageContext, id: str) -> Response:
    """Store the game that follows this one, or return the one that follows it already.

    The reply's `isNew` says which. If this game is still being played, the reply is a refusal that
    has the game in `unfinished`. static/sync/rematches.js decides what the phone does next.
    """
    sent = body_of(context, NextGame)
    viewer = await viewer_of(context, id)
    if sent.corrected:
        named = await viewer_of(context, sent.corrected_in) if sent.corrected_in else viewer
        names = {each.seat_in(named.game): each.name for each in sent.corrected}
        await correct_names(context, named, {s: n for s, n in names.items() if s is not None})
    chosen = sent.model_dump(exclude={"age", "always", "corrected", "corrected_in"})
    wanted = games.Rematch(**chosen)
    call = games.WriteRequest(id, viewer.key)
    try:
        game, is_new = await games.rematch(context.games, call, wanted, instead=True)
    except GameInProgress as error:
        unfinished = await viewer_state(context, await viewer_of(context, id))
        return answer(**error_for_script(error, context.language), unfinished=unfinished)
    return await _started(context, game, sent, is_new=is_new)


@routes.add("GET", "/phone/group/{group_id}/names")
async def list_names(context: PageContext, group_id: str) -> Response:
    return answer(
        "found", names=await group_names(context, await groups.get(context.games, group_id))
    )


@routes.add("GET", "/phone/{id}/names")
async def list_names_for_next_game(context: PageContext, id: str) -> Response:
    viewer = await viewer_of(context, id)
    return answer(
        "found", names=await group_names(context, viewer.group if viewer.is_host else None)
    )


async def correct_names(context: PageContext, viewer: Viewer, names: Mapping[int, str]) -> None:
    """Rename people in every game of the series.

    `names` maps a seat in this game to its new name.
    """
    old = viewer.game.position.setup.players
    if (new := tuple(names.get(seat, name) for seat, name in enumerate(old))) != old:
        call = games.WriteRequest(viewer.game.id, viewer.key)
        await games.update(context.games, call, games.Update(new, whole_series=True))


async def _started(
    context: PageContext, game: StoredGame, sent: StartRequest, *, is_new: bool = True
) -> Response:
    context.cookies.choose_group(context.known_group(game), always=sent.always, at=sent.made_at)
    start = {"version": 0, "stamp": stamp_of(0, game.created_at)}
    viewer = await viewer_in(context, game)
    return answer("written", **await viewer_state(context, viewer), start=start, isNew=is_new)
