"""Applies the plan in a long series' claim, a few games at a time, until the claim is gone."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from math import ceil
from typing import NamedTuple

import msgspec

from onedie.games.access.callers import Caller
from onedie.games.people.applying import apply_to_games
from onedie.games.people.plans import Plan, games_changed_by
from onedie.games.service import GameService
from onedie.games.writes import commit
from onedie.storage import Batch, Prefetch, StoredGame
from onedie.storage.queries.series_games import Extras
from onedie.storage.writing.claims import Claim

# A series of up to this many games, about an evening's play, is changed in a single commit. Every
# roll waits for that commit, which takes a millisecond or two for each game.
MAX_SHORT_SERIES = 20
# When a change covers too many games for one commit, each commit changes this many.
GAMES_IN_A_STEP = 10
CLAIM_LIFE = timedelta(seconds=30)
_LONGEST_USUAL_SILENCE = timedelta(seconds=3)


class _Progress(NamedTuple):
    """The result of one step: how many games it changed, and which are left."""

    changed: int
    # The games that are left, or None once the claim is gone.
    left: Sequence[str] | None


def renewed(claim: Claim) -> Claim:
    """Return the claim with its expiry set to CLAIM_LIFE from now."""
    return replace(claim, lapses_at=datetime.now(UTC) + CLAIM_LIFE)


def seconds_to_wait(claim: Claim) -> int:
    """Return how long another request should wait before it tries the claimed series again.

    A claim that has not been renewed lately has probably lost its server, and must lapse first.
    """
    life_left = claim.lapses_at - datetime.now(UTC)
    is_silent = CLAIM_LIFE - life_left > _LONGEST_USUAL_SILENCE
    return max(1, ceil(life_left.total_seconds())) if is_silent else 1


def with_plan(claim: Claim, plan: Plan, caller: Caller) -> Claim:
    """Return the claim with this plan stored in it."""
    return replace(claim, plan=msgspec.to_builtins(plan, str_keys=True), author=caller.author)


def plan_in(claim: Claim) -> Plan:
    """Return the plan that is stored in the claim, or the empty plan if it has none yet."""
    return msgspec.convert(claim.plan or {}, Plan, str_keys=True)


def note_rematch(batch: Batch, rematch: StoredGame) -> None:
    """If the series is claimed, have its next step apply the plan to this new game too."""
    if claim := batch.claims.get(rematch.series_id):
        claim = replace(claim, rematch_ids=(rematch.id, *claim.rematch_ids))
        batch.claims.save(rematch.series_id, claim)


async def finish_claim(games: GameService, series_id: str, claim: Claim) -> int:
    """Apply the claim's plan to the games that still need it. Returns how many it changed."""
    plan = plan_in(claim)
    extras = Extras(metadata=bool(plan.metadata), history=bool(plan.erasures))
    series = await games.store.series_games(series_id, extras)
    game_ids = await asyncio.to_thread(games_changed_by, plan, series)
    return await run_steps(games, series_id, claim.token, game_ids)


async def run_steps(games: GameService, series_id: str, token: str, game_ids: Sequence[str]) -> int:
    """Apply the stored plan to these games, and erase the claim. Returns how many it changed.

    Two copies of one request may both be doing this. The first to finish ends the other's work.
    """
    total = 0
    left: Sequence[str] | None = game_ids
    while left is not None:
        async with games.bulk_throttle.step():
            step = partial(_step, series_id, token, left)
            changed, left = await commit(games, Prefetch(series_ids=[series_id]), step)
        total += changed
    return total


def _step(series_id: str, token: str, game_ids: Sequence[str], batch: Batch) -> _Progress:
    claim = batch.claims.get(series_id)
    if claim is None or claim.token != token:
        return _Progress(0, None)
    rematches = claim.rematch_ids[:GAMES_IN_A_STEP]
    room = GAMES_IN_A_STEP - len(rematches)
    changed = apply_to_games(
        batch, [*rematches, *game_ids[:room]], plan_in(claim), Caller(claim.author)
    )
    claim = replace(claim, rematch_ids=claim.rematch_ids[GAMES_IN_A_STEP:])
    if claim.rematch_ids or game_ids[room:]:
        batch.claims.save(series_id, renewed(claim))
        return _Progress(changed, game_ids[room:])
    batch.claims.erase(series_id)
    return _Progress(changed, None)
