"""Runs one change to a series' people, so that no other such change can overlap it.

A series of up to MAX_SHORT_SERIES games is read, planned for and changed in one transaction, under
its lock. A longer one would hold up other writes that way, so its change has three parts.

1. The request claims the series, and any other change to its people then gets Unavailable. The
   series is read and the plan is made outside the lock.
2. One transaction checks the request again, and changes the newest games. If more are left, it
   stores the plan in the claim. Once this has committed, the change can no longer be refused.
3. Further steps change the games that are left. Each renews the claim, and the last erases it.

If the server stops halfway, the claim stays. A retry of the request finishes the stored plan at
once. Other requests get Unavailable until the claim has lapsed. The first one after that finishes
the stored plan, and then makes its own change.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from onedie.errors import Unavailable
from onedie.games.access.callers import Caller
from onedie.games.access.keys import random_id
from onedie.games.people.applying import apply_to_games
from onedie.games.people.matching import Roster
from onedie.games.people.plans import Plan, games_changed_by
from onedie.games.people.steps import (
    GAMES_IN_A_STEP,
    MAX_SHORT_SERIES,
    finish_claim,
    renewed,
    run_steps,
    seconds_to_wait,
    with_plan,
)
from onedie.games.service import GameService
from onedie.games.writes import commit, fingerprint
from onedie.storage import Batch, Prefetch, StoredGame
from onedie.storage.queries.series_games import Extras, SeriesGame, series_game
from onedie.storage.writing.claims import Claim

T = TypeVar("T")
Details = TypeVar("Details")


class Planned(NamedTuple, Generic[Details]):
    """What a planner has decided for one series."""

    series_id: str
    plan: Plan
    # The planner's second result, such as the new seating of the game that was updated.
    details: Details
    # The games to apply the plan to, in that order.
    game_ids: Sequence[str]


class _NeedsClaim(Unavailable):
    """Raised in a transaction if the series must be claimed first.

    `SeriesChange.run` catches it.
    """

    def __init__(self, series_id: str) -> None:
        super().__init__("The series must be claimed first.")
        self.series_id = series_id


class SeriesChange(Generic[Details]):
    """One request's change to the people of one series.

    The request's transaction makes its own checks, calls `plan`, and then usually calls `apply`.
    `run` runs that transaction, and does whatever a long series needs before and after it.

    `request` is the request's hash. `planner` is a pure function that takes the series' games, and
    returns a Plan and any extra details, or raises a RequestError. `extras` says whether those
    games must include their metadata and history.
    """

    def __init__(
        self,
        games: GameService,
        request: str,
        planner: Callable[[Sequence[SeriesGame]], tuple[Plan, Details]],
        extras: Extras,
    ) -> None:
        self._games = games
        self._request = request
        self._planner = planner
        self._extras = extras
        # These are set only for a long series: its id, this request's claim, and the plan.
        self._claimed_id = ""
        self._claim: Claim | None = None
        self._planned: Planned[Details] | None = None
        # The games that `apply` has left for further steps.
        self._left: Sequence[str] = ()
        # How many games this request has changed outside its own transaction.
        self.changed_in_steps = 0

    async def run(self, transaction: Callable[[], Awaitable[T]]) -> T:
        """Return what the transaction returns, once the whole series has been changed.

        Raises whatever the transaction or the planner raises, and Unavailable if another change to
        the series' people is under way.
        """
        try:
            while True:
                try:
                    outcome = await transaction()
                    break
                except _NeedsClaim as need:
                    await self._prepare(need.series_id)
        finally:
            await self._release_unused_claim()
        if self._claim and self._left:
            self.changed_in_steps += await run_steps(
                self._games, self._claimed_id, self._claim.token, self._left
            )
        return outcome

    def plan(self, batch: Batch, series_id: str) -> Planned[Details]:
        """Return the plan for the locked series. Call this before saving anything.

        For a long series, the first call raises _NeedsClaim. `run` catches that, makes the plan
        outside the lock, and runs the transaction again, and this call then returns the plan.
        """
        self._left = ()
        claim = batch.claims.get(series_id)
        if claim is None and (short := batch.games_of([series_id], MAX_SHORT_SERIES)) is not None:
            return self._plan(series_id, read_locked(batch, short, self._extras))
        if claim and self._planned and self._is_own(claim) and claim.plan is None:
            # Erase the claim now, in case the request is refused. `apply` stores it again if there
            # will be further steps.
            batch.claims.erase(series_id)
            return self._planned._replace(game_ids=[*claim.rematch_ids, *self._planned.game_ids])
        raise _NeedsClaim(series_id)

    def apply(self, batch: Batch, planned: Planned[Details], caller: Caller) -> int:
        """Apply the plan to the games that fit in this commit, and return how many it changed."""
        step = planned.game_ids
        if self._claim and len(step) > MAX_SHORT_SERIES:
            step = planned.game_ids[:GAMES_IN_A_STEP]
            self._left = planned.game_ids[GAMES_IN_A_STEP:]
            claim = with_plan(replace(self._claim, rematch_ids=()), planned.plan, caller)
            batch.claims.save(planned.series_id, renewed(claim))
        return apply_to_games(batch, step, planned.plan, caller)

    async def finish_interrupted(self, series_id: str) -> bool:
        """Finish any plan that an earlier copy of this request stored.

        Returns whether there was one.
        """
        claim = await self._games.store.claim_on(series_id)
        if claim is None or claim.plan is None or claim.request != self._request:
            return False
        await finish_claim(self._games, series_id, claim)
        return True

    async def _prepare(self, series_id: str) -> None:
        """Claim the series and plan for it, or else finish the plan that is stored for it."""
        self._planned = None
        self._claimed_id = series_id
        self._claim = await self._write(partial(self._take_claim, series_id))
        if self._claim.plan is None:
            series = await self._games.store.series_games(series_id, self._extras)
            self._planned = await asyncio.to_thread(self._plan, series_id, series)
        else:
            changed = await finish_claim(self._games, series_id, self._claim)
            self.changed_in_steps += changed if self._claim.request == self._request else 0

    def _take_claim(self, series_id: str, batch: Batch) -> Claim:
        """Claim the locked series, and return the claim.

        An existing claim is taken over if it came from an earlier attempt at this request, or if it
        has lapsed with a plan still to finish. Raises Unavailable if another request's claim has
        not lapsed.
        """
        claim = batch.claims.get(series_id)
        is_anothers = claim is not None and claim.request != self._request
        if claim and is_anothers and claim.lapses_at > datetime.now(UTC):
            raise Unavailable(
                "The people of this series are being changed by another request. Send this one "
                "again after Retry-After.",
                retry_after=seconds_to_wait(claim),
            )
        if claim is None or (is_anothers and claim.plan is None):
            claim = Claim(random_id(), self._request, datetime.now(UTC), self._extras.metadata)
        claim = renewed(claim)
        batch.claims.save(series_id, claim)
        return claim

    async def _release_unused_claim(self) -> None:
        """Erase this request's claim if it has no plan, as when the request was refused."""

        def release(batch: Batch) -> None:
            claim = batch.claims.get(self._claimed_id)
            if claim and self._is_own(claim) and claim.plan is None:
                batch.claims.erase(self._claimed_id)

        if self._claim:
            # If the database is down, the claim lapses by itself instead.
            with suppress(Unavailable):
                await self._write(release)

    def _plan(self, series_id: str, series: Sequence[SeriesGame]) -> Planned[Details]:
        plan, details = self._planner(series)
        return Planned(series_id, plan, details, games_changed_by(plan, series))

    def _is_own(self, claim: Claim) -> bool:
        return self._claim is not None and claim.token == self._claim.token

    async def _write(self, work: Callable[[Batch], T]) -> T:
        return await commit(self._games, Prefetch(series_ids=[self._claimed_id]), work)


def read_locked(batch: Batch, games: Sequence[StoredGame], extras: Extras) -> list[SeriesGame]:
    """Return these locked games as SeriesGames, which is the form that a planner takes."""
    if not extras.history:
        return [series_game(game) for game in games]
    batch.redactor.load([game.id for game in games])
    return [series_game(game, batch.redactor.entries(game.id)) for game in games]


def roster_change(games: GameService, request: Mapping[str, object]) -> SeriesChange[Roster]:
    """Return a SeriesChange for a request that only needs to know who has played in the series.

    Its plan is empty, and its details are the series' Roster.
    """

    def planner(series: Sequence[SeriesGame]) -> tuple[Plan, Roster]:
        return Plan(), Roster(game.people for game in series)

    return SeriesChange(games, fingerprint(dict(request)), planner, Extras())
