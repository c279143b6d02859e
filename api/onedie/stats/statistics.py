"""The statistics that GET /v1/stats returns, with what a fair die would give."""

import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Annotated

from pydantic import Field

from onedie.odds import Odds
from onedie.odds.fairness import p_value
from onedie.rules import VARIANTS, Setup
from onedie.rules.variants import VariantName
from onedie.storage import Selection, Store
from onedie.storage.queries.totals import VariantTotals

# A function that returns the odds for a set-up before its first roll.
OddsFromStart = Callable[[Setup], Awaitable[Odds]]


@dataclass(slots=True)
class PlayerStats:
    """One person's totals. People are told apart by `player_id`, or by name if they have none.

    The name is the one in the game that they played last. Two seats of one game are always two
    people.
    """

    player_id: str | None
    name: str
    games: int
    contests: Annotated[int, Field(description="Games with two or more players.")]
    wins: Annotated[int, Field(description="In contests. A shared win counts for each sharer.")]
    points: int


@dataclass(slots=True)
class BestScore:
    """The highest score by a person in a variant, and who reached it first."""

    score: int
    name: str
    game_id: str


@dataclass(slots=True)
class VariantStats:
    """The scores in one variant."""

    variant: VariantName
    games: int
    scores: Annotated[list[int], Field(description="How many seats ended on each score, from 0.")]
    mean: float
    expected: Annotated[
        list[float] | None,
        Field(
            description="The share of seats that a fair die would end on each score. Null if the "
            "games have over 20 different set-ups, meaning numbers of players, "
            "targets and house rules."
        ),
    ]
    best: Annotated[
        BestScore | None, Field(description="Null if the computer rolled in every seat.")
    ]


@dataclass(slots=True)
class DieStats:
    """Counts of the throws of real dice, ties included. The server's own rolls are left out."""

    faces: Annotated[list[int], Field(description="How many ones, twos and so on.")]
    p_value: Annotated[
        float | None,
        Field(
            description="How often a fair die is at least this uneven, by Pearson's chi-square "
            "test. Null under 30 throws. One fair die in twenty is under 0.05, and "
            "more are at some point if you keep looking as the throws come in."
        ),
    ]


@dataclass(slots=True)
class Stats:
    """Statistics over the finished games that match the filters."""

    games: int
    players: Annotated[
        list[PlayerStats],
        Field(description="The 200 with the most wins, without seats that the computer rolled in."),
    ]
    variants: list[VariantStats]
    die: DieStats


async def statistics_of(store: Store, selection: Selection, odds: OddsFromStart) -> Stats:
    """Return the statistics of the selection's finished games, read from one snapshot."""
    totals = await store.totals(selection)
    variants = [
        await _variant_stats(odds, name, totals.variants[name])
        for name in VARIANTS
        if name in totals.variants
    ]
    return Stats(
        games=sum(variant.games for variant in variants),
        players=[PlayerStats(**player._asdict()) for player in totals.players],
        variants=variants,
        die=DieStats(totals.faces, p_value(totals.faces)),
    )


async def _variant_stats(odds: OddsFromStart, name: str, totals: VariantTotals) -> VariantStats:
    scores = totals.scores
    return VariantStats(
        variant=name,
        games=totals.games,
        scores=scores,
        mean=sum(score * seats for score, seats in enumerate(scores)) / sum(scores),
        expected=await expected_shares(odds, totals.setups, scores) if totals.setups else None,
        best=BestScore(**totals.best._asdict()) if totals.best else None,
    )


async def expected_shares(
    odds: OddsFromStart, setups: dict[Setup, int], scores: list[int]
) -> list[float]:
    """Return the probability of each final score with a fair die, averaged over some games.

    `setups` maps each of those games' set-ups to its number of games. `scores` is the histogram of
    their actual scores, which gives the number of seats and the least length of the result.
    """
    shares = [[0.0] * len(scores)]
    for setup, games in setups.items():
        for player in (await odds(setup)).players:
            shares.append([chance * games / sum(scores) for chance in player.distribution])
    return [math.fsum(column) for column in zip_longest(*shares, fillvalue=0.0)]
