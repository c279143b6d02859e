"""Renames or forgets one person in all the games of a group or an app."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from onedie.errors import InvalidRequest
from onedie.games.access.callers import Caller
from onedie.games.groups import groups, selections
from onedie.games.people.applying import apply_to_games
from onedie.games.people.plans import Plan, games_changed_by, seating_after
from onedie.games.people.player_planner import Who, plan_forgetting, plan_renaming
from onedie.games.people.series_changes import SeriesChange, read_locked
from onedie.games.people.steps import GAMES_IN_A_STEP, MAX_SHORT_SERIES, plan_in
from onedie.games.service import GameService
from onedie.games.writes import commit, fingerprint
from onedie.rules.names import loose_name_key
from onedie.storage import Batch, Prefetch, Selection
from onedie.storage.queries.series_games import Extras, SeriesGame
from onedie.storage.records import FORGOTTEN

_GAMES_WITH_KNOWN_NAMES = 500
_WITH_HISTORY = Extras(history=True)

Planner = Callable[[Sequence[SeriesGame]], Plan]


class Changed(NamedTuple):
    """How many games a rename or a forgetting changed, and the ids of those that it skipped."""

    games: int
    skipped: list[str]


class RenamePreview(NamedTuple):
    """The conflicts that a rename by name would meet."""

    # True if another person with no id has the new name, so that the two would count as one.
    is_name_taken: bool = False
    skips_a_game: bool = False


class _Request(NamedTuple):
    """One request to rename or forget, once its key has been checked."""

    caller: Caller
    # A hash of the request, which is the same for a repeat.
    hash: str
    planner: Planner


async def rename(
    games: GameService, key: str | None, who: Who, name: str, *, erase_old: bool = False
) -> Changed:
    """Rename the person in the group's or the app's games, and return what was changed.

    `plan_renaming` says what happens if someone else has the new name. The histories keep the old
    name unless `erase_old` is true. Raises what `forget` raises.
    """
    planner = partial(plan_renaming, who, name, erase_old=erase_old)
    fields = {"action": "rename", "name": name, "erase_old": erase_old}
    return await _change_everywhere(games, key, who, fields, planner)


async def forget(games: GameService, key: str | None, who: Who) -> Changed:
    """Erase the person's names and ids from the group's or the app's games and their histories.

    Their seat keys are revoked too. `key` must be the group's or the app's.

    Raises InvalidRequest unless exactly one of a name and an id is given, GroupNotFound for an
    unknown group, and KeyRequired or KeyInvalid for a missing or wrong key. After Unavailable, some
    series may have changed, and calling again does the rest.
    """
    fields = {"action": "forget"}
    return await _change_everywhere(games, key, who, fields, partial(plan_forgetting, who))


async def preview_rename(games: GameService, key: str | None, who: Who, name: str) -> RenamePreview:
    """Return the conflicts that a rename by name would meet, and change nothing.

    For a rename by id, the preview is always empty.
    """
    _, selection = await _authorize(games, key, who)
    if who.player is None:
        return RenamePreview()
    theirs = await games.store.series_mentioning(selection)
    namesakes = await games.store.series_mentioning(selection._replace(player=name))
    is_same_name = loose_name_key(name) == loose_name_key(who.player)

    def preview() -> RenamePreview:
        seats = (person for series in namesakes for game in series for person in game.people)
        is_taken = bool(theirs) and not is_same_name and any(map(Who(name).matches, seats))
        plans = ((plan_renaming(who, name, series, erase_old=False), series) for series in theirs)
        return RenamePreview(is_taken, any(_skipped_by(plan, series) for plan, series in plans))

    return await asyncio.to_thread(preview)


async def known_names(games: GameService, group_id: str) -> list[tuple[str, list[str]]]:
    """Return the names in the latest 500 games that the group lists, sorted.

    Each comes with the names of the other players in that person's last game.
    """
    found: dict[str, tuple[str, list[str]]] = {}
    listed = selections.listed_in(group_id)
    for people in await games.store.latest_seatings(listed, _GAMES_WITH_KNOWN_NAMES):
        names = [person.name for person in people if person.number != FORGOTTEN]
        for name in names:
            found.setdefault(loose_name_key(name), (name, [n for n in names if n != name]))
    return [found[key] for key in sorted(found)]


async def _authorize(games: GameService, key: str | None, who: Who) -> tuple[Caller, Selection]:
    if (who.player is None) == (who.player_id is None):
        raise InvalidRequest.at("", "Give either player, which is a name, or player_id.")
    selection = Selection(who.group, player=who.player, player_id=who.player_id)
    if who.group is None:
        app = games.app_keys.require_app(key, "A request without a group")
        return Caller("app"), selection._replace(app=app)
    group = await groups.get_authorized(games, who.group, key)
    return Caller("host" if groups.is_key_of(group, key) else "app"), selection


async def _change_everywhere(
    games: GameService, key: str | None, who: Who, fields: Mapping[str, object], planner: Planner
) -> Changed:
    """Run `planner` on each series that mentions the person, and apply each plan.

    Returns the number of games that changed, and the ids of those that were skipped.
    """
    caller, selection = await _authorize(games, key, who)
    request = _Request(caller, fingerprint({**fields, **who._asdict()}), planner)
    sizes = await games.store.count_series_mentioning(selection)
    # An interrupted change may already have erased the person's name or id, so that the search
    # misses that series. So also look through the unfinished plans that are stored.
    for series_id, claim in (await games.store.claims_of(selection.owner)).items():
        if _mentions(plan_in(claim), who):
            sizes.setdefault(series_id, GAMES_IN_A_STEP)

    outcomes = []
    for series_ids in _in_steps(sizes):
        async with games.bulk_throttle.step():
            work = partial(_change_short_series, request, series_ids)
            outcome = await commit(games, Prefetch(series_ids=series_ids), work)
        if outcome is None:
            outcomes += [await _change_any_series(games, request, id) for id in series_ids]
        else:
            outcomes.append(outcome)
    skipped = [id for outcome in outcomes for id in outcome.skipped]
    return Changed(sum(outcome.games for outcome in outcomes), skipped)


def _in_steps(sizes: Mapping[str, int]) -> Iterator[list[str]]:
    """Group the series, smallest first, so that each group has at most GAMES_IN_A_STEP games.

    A series with more games than that is a group by itself.
    """
    group: list[str] = []
    games = 0
    for series_id in sorted(sizes, key=sizes.__getitem__):
        if group and games + sizes[series_id] > GAMES_IN_A_STEP:
            yield group
            group = []
            games = 0
        group.append(series_id)
        games += sizes[series_id]
    if group:
        yield group


def _change_short_series(request: _Request, series_ids: list[str], batch: Batch) -> Changed | None:
    """Plan and change these locked series, all in this commit.

    Returns None, and changes nothing, if they have over MAX_SHORT_SERIES games in all, or if
    another change is under way in one of them.
    """
    stored = batch.games_of(series_ids, MAX_SHORT_SERIES)
    if stored is None or batch.claims.among(series_ids):
        return None
    by_series: dict[str, list[SeriesGame]] = {}
    for game, read in zip(stored, read_locked(batch, stored, _WITH_HISTORY), strict=True):
        by_series.setdefault(game.series_id, []).append(read)
    changed = 0
    skipped = []
    for series in by_series.values():
        plan = request.planner(series)
        changed += apply_to_games(batch, games_changed_by(plan, series), plan, request.caller)
        skipped += _skipped_by(plan, series)
    return Changed(changed, skipped)


async def _change_any_series(games: GameService, request: _Request, series_id: str) -> Changed:
    def planner(series: Sequence[SeriesGame]) -> tuple[Plan, list[str]]:
        plan = request.planner(series)
        return plan, _skipped_by(plan, series)

    series_change = SeriesChange(games, request.hash, planner, _WITH_HISTORY)

    def work(batch: Batch) -> Changed:
        planned = series_change.plan(batch, series_id)
        return Changed(series_change.apply(batch, planned, request.caller), skipped=planned.details)

    async def transaction() -> Changed:
        async with games.bulk_throttle.step():
            return await commit(games, Prefetch(series_ids=[series_id]), work)

    changed, skipped = await series_change.run(transaction)
    return Changed(changed + series_change.changed_in_steps, skipped)


def _skipped_by(plan: Plan, series: Sequence[SeriesGame]) -> list[str]:
    return [game.id for game in series if seating_after(plan, game) is None]


def _mentions(plan: Plan, who: Who) -> bool:
    """Return whether the plan changes or erases someone who has this name or id."""
    people = [each.old for each in plan.replacements] + [each.old for each in plan.erasures]
    return any(map(who.matches, people))
