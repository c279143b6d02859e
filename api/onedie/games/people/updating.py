"""Updates a game's names, ids, targets, metadata or computer seats.

Names, ids and metadata can also be updated in all the games of its series.
"""

from contextlib import nullcontext
from functools import partial

from onedie.errors import PreconditionFailed, VersionConflict
from onedie.games.access.callers import Caller
from onedie.games.access.finality import require_group_allows
from onedie.games.people.applying import change_of_people, erase_history
from onedie.games.people.matching import changes_people
from onedie.games.people.patch_planner import plan_patch
from onedie.games.people.reseating import Update
from onedie.games.people.seats import check_computer_seats
from onedie.games.people.series_changes import SeriesChange
from onedie.games.play.die import with_computer_turns
from onedie.games.play.edits import require_editable
from onedie.games.queries import get, history_between
from onedie.games.service import GameService
from onedie.games.writes import (
    IdempotencyRecord,
    WriteRequest,
    Written,
    fingerprint,
    record,
    require_writable,
    transact,
)
from onedie.rules.validation import check_setup
from onedie.storage import Batch, Change, StoredGame
from onedie.storage.queries.series_games import Extras
from onedie.storage.records import Seating


async def update(games: GameService, call: WriteRequest, sent: Update) -> Written:
    """Update the game, and any other games of its series that this affects.

    If the update is refused, no game is changed. Raises Forbidden for a seat key, and for most
    changes by a host key in a closed group. Raises InvalidRequest for the wrong number of names, or
    a name or id that another player has. Raises RollsAreFinal for new targets if only the server
    rolls. Without `erase_old`, raises LimitReached if a game has no writes left. Raises Unavailable
    if it would overlap another change to a long series.
    """
    # Leave out the flags that are False, so that the hash matches one that release 1.0.0 stored.
    request = {n: v for n, v in sent._asdict().items() if v is not False} | {"action": "update"}
    spreads_metadata = sent.metadata is not None and (sent.whole_series or sent.erase_old)
    erases_people = sent.erase_old and bool(sent.players or sent.player_ids)
    series_change = SeriesChange(
        games,
        fingerprint({**request, "game": call.game_id}),
        partial(plan_patch, call.game_id, sent),
        Extras(metadata=spreads_metadata, history=erases_people),
    )

    def act(
        batch: Batch, game: StoredGame, caller: Caller, idempotency: IdempotencyRecord
    ) -> Written:
        _require_right_to(game, caller, sent)
        if not (_reaches_people(game, sent) or _collides_with_metadata_change(batch, game, sent)):
            change = _own_change(games, game, caller, sent, game.people)
            return record(batch, game, caller, change, idempotency)

        planned = series_change.plan(batch, game.series_id)
        people, erasing = planned.details
        change = _own_change(games, game, caller, sent, people)
        # Nothing below this line may raise. Several requests share the transaction, so this one's
        # saves cannot be rolled back separately.
        metadata = game.metadata if sent.metadata is None else sent.metadata
        erase_history(batch, game, erasing, people, metadata)
        written = record(batch, game, caller, change, idempotency)
        series_change.apply(batch, planned, caller)
        return written

    async def transaction() -> Written:
        async with games.bulk_throttle.step() if sent.whole_series else nullcontext():
            return await transact(games, call, request, act, kind="play")

    try:
        written = await series_change.run(transaction)
    except (VersionConflict, PreconditionFailed):
        # The version may differ only because an earlier attempt at this same request changed this
        # game, and then stopped halfway through a long series. If so, finish that attempt's work.
        series_id = (await get(games, call.game_id)).series_id
        if not await series_change.finish_interrupted(series_id):
            raise
        game = await get(games, call.game_id)
        latest = await anext(history_between(games, game, game.version, game.version))
        return Written(game, latest, replayed=True)
    if written.replayed:
        await series_change.finish_interrupted(written.game.series_id)
    return written


def _require_right_to(game: StoredGame, caller: Caller, sent: Update) -> None:
    caller.require_host("update the game")
    # Of all that an update can do, only handing a seat to the computer or back is part of playing.
    has_new_targets = sent.targets and tuple(sent.targets) != game.position.setup.targets
    has_new_metadata = sent.metadata not in (None, game.metadata)
    if _reaches_people(game, sent) or has_new_targets or has_new_metadata:
        require_group_allows(game, caller, "other")
    if not sent.erase_old:
        require_writable(game, caller)


def _reaches_people(game: StoredGame, sent: Update) -> bool:
    """Return whether the update may affect other games or histories, and so needs a plan.

    That is so if it changes a name or an id, or sets `newcomers`, `whole_series` or `erase_old`.
    """
    reaches_further = sent.whole_series or sent.erase_old or bool(sent.newcomers)
    return reaches_further or changes_people(game, sent.players, sent.player_ids)


def _collides_with_metadata_change(batch: Batch, game: StoredGame, sent: Update) -> bool:
    """Return whether the update sets metadata while the whole series' metadata is being changed."""
    claim = batch.claims.get(game.series_id) if sent.metadata is not None else None
    return claim is not None and claim.covers_metadata


def _own_change(
    games: GameService, game: StoredGame, caller: Caller, sent: Update, people: Seating
) -> Change:
    """Return the Change for the one game that the request names.

    Raises if the new targets or computer seats are invalid, or may not be changed.
    """
    old = game.position.setup
    _, ids, names = zip(*people, strict=True)
    targets = tuple(sent.targets) if sent.targets else None
    new = check_setup(old._replace(players=names, targets=targets or old.targets))
    if new.targets != old.targets:
        require_editable(game)
    # The history shows each field that was sent, even if it is the same as before.
    change = change_of_people(game, people)._replace(targets=targets, metadata=sent.metadata)
    if sent.players:
        change = change._replace(players=names)
    if sent.player_ids:
        change = change._replace(player_ids=ids)
    if sent.computer_seats is not None:
        change = change._replace(computer_seats=check_computer_seats(sent.computer_seats, new))
    return with_computer_turns(games.die, game, change, caller.author)
