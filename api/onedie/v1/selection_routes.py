"""Routes that list, follow, add up and export the games of a group or an app."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Annotated

from fastapi import Query, Request
from starlette.responses import Response

from onedie import errors
from onedie.games.access.privacy import RedactedGame, redact_for
from onedie.games.groups import selections
from onedie.games.live.following import ChangeEvent, Follower
from onedie.stats.statistics import Stats, statistics_of
from onedie.storage import Selection
from onedie.v1 import replies, requests, serializers
from onedie.v1.operations import Operation
from onedie.v1.paging import page_reply
from onedie.v1.routing import Routes, games_of, key_of, optional_key, rate_limit_address
from onedie.v1.serializers import NO_STORE, as_json, reply
from onedie.web.replies.downloads import SelectionDownload
from onedie.web.replies.streams import EventStream, event
from onedie.web.requests.language import accepted_language
from onedie.web.services import services_of

routes = Routes()

Filter = Annotated[requests.GameFilter, Query()]
Events = Annotated[requests.EventFilter, Query()]
Export = Annotated[requests.ExportFilter, Query()]
Paging = Annotated[requests.GamePaging, Query()]

_SELECTION_ERRORS = (errors.GroupNotFound, errors.InvalidRequest, errors.Unavailable)


@routes.add(
    "GET",
    "/games",
    Operation(
        id="games.list",
        reply=replies.GameList,
        key="optional",
        takes_language=True,
        raises=_SELECTION_ERRORS,
    ),
)
async def list_games(request: Request, wanted: Paging) -> Response:
    """List the games of a group or of an app, newest first. Needs `group` or the app key."""
    language = accepted_language(request)
    return await _page(request, wanted, lambda game: serializers.game(game, language))


@routes.add(
    "GET",
    "/summaries",
    Operation(
        id="summaries.list", reply=replies.SummaryList, key="optional", raises=_SELECTION_ERRORS
    ),
)
async def list_summaries(request: Request, wanted: Paging) -> Response:
    """List games without their rolls, newest first. Needs `group` or the app key."""
    return await _page(request, wanted, serializers.summary)


@routes.add(
    "GET",
    "/events",
    Operation(
        id="summaries.watch",
        reply=replies.Summary,
        streams=True,
        resumes=True,
        key="optional",
        raises=_SELECTION_ERRORS,
    ),
)
async def watch_many_games(request: Request, wanted: Events) -> Response:
    """Follow many games as server-sent events. Needs `group` or the app key.

    A `summary` event tells of each selected game that is created or changed from now on, or since
    `updated_after`. Several quick changes may come as one event, and an event may come twice, but
    no game is missed. The filters apply to the game after its change. A `ping` event comes at once,
    and then every 15 seconds.

    Two more events ignore the filters. `removed` has the `id` of a deleted game. `reset` means that
    changes may have been lost in a restore or a purge, so you must list the games again.

    Two come only if you ask for them. `unselected` has the `id` of a changed game that does not
    match the filters. With `follow=false`, `caught_up` is the last event, and its event id is the
    one to send as `Last-Event-ID` next time. If the stream ends before `caught_up`, connect again.

    A new connection repeats the last minute's games. With `status=finished`, a game comes again
    after a correction or a rematch. If the group is deleted, the stream ends. That no game is
    missed assumes that the servers' clocks agree within 30 seconds, and that no commit takes longer
    than that.
    """
    resume = request.headers.get("last-event-id")
    selection = await _selection(request, wanted)
    follower = await Follower.begin(
        games_of(request),
        selection,
        optional_key(request),
        resume,
        tells_unselected=wanted.unselected,
    )
    events = _encoded_events(follower, follow=wanted.follow)
    return EventStream(services_of(request), rate_limit_address(request), events)


@routes.add(
    "GET", "/stats", Operation(id="stats", reply=Stats, key="optional", raises=_SELECTION_ERRORS)
)
async def get_statistics(request: Request, wanted: Filter) -> Response:
    """Add up finished games by player, by variant and by face. Needs `group` or the app key."""
    selection = await _selection(request, wanted)
    services = services_of(request)
    stats = await statistics_of(services.games.store, selection, services.odds.from_start)
    if not await selections.is_owner(games_of(request), optional_key(request), selection):
        stats = replace(stats, players=[replace(each, player_id=None) for each in stats.players])
    return reply(stats, headers=NO_STORE)


@routes.add(
    "GET",
    "/export.csv",
    Operation(
        id="export_csv",
        reply="text/csv",
        key="optional",
        takes_language=True,
        raises=_SELECTION_ERRORS,
    ),
)
async def export_many_games(request: Request, wanted: Export) -> Response:
    """Get one table with a row for each throw, the oldest game first. Needs `group` or the app key.

    Cells are separated by commas in English and by semicolons in Norwegian, as Excel expects.

    The headings are the same whoever plays, and a row's time is when its game was created.
    """
    selection = await _selection(request, wanted)
    language = accepted_language(request)
    return SelectionDownload(
        services_of(request), selection, language, details=wanted.details, key=optional_key(request)
    )


async def _page(
    request: Request, wanted: requests.GamePaging, serialize: Callable[[RedactedGame], object]
) -> Response:
    games = games_of(request)
    selection = await _selection(request, wanted)
    page = await selections.page(games, selection, wanted.limit, wanted.cursor)
    credentials = await games.credentials(optional_key(request))
    return await page_reply(page, lambda game: serialize(redact_for(credentials, game)), NO_STORE)


async def _selection(request: Request, wanted: requests.GameFilter) -> Selection:
    filters = wanted.model_dump(include=set(requests.GameFilter.model_fields))
    key = key_of(request) if wanted.group is None else optional_key(request)
    return await selections.select(games_of(request), key, **filters)


async def _encoded_events(follower: Follower, *, follow: bool) -> AsyncGenerator[bytes, None]:
    # Send a ping first, so that the client has an id to resume from before any game has changed.
    yield event("ping", follower.cursor, b"{}")
    # If the database is down, the group is deleted or the key is replaced, just end the stream. The
    # client reconnects, and then either resumes or gets the error.
    with suppress(errors.Unavailable, errors.GroupNotFound, errors.KeyRequired):
        async with aclosing(follower.events(follow=follow)) as changes:
            async for change in changes:
                yield event(change.kind, follower.cursor, as_json(_data_of(change)))


def _data_of(change: ChangeEvent) -> object:
    if change.game:
        return serializers.summary(change.game)
    return {"id": change.id} if change.id else {}
