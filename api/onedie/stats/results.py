"""The statistics that the pages show: a leaderboard, best scores, and whether the dice are fair."""

import asyncio
from typing import NamedTuple

from onedie.odds.fairness import Judgement, Verdict, judge
from onedie.stats.statistics import OddsFromStart, expected_shares
from onedie.storage import Store
from onedie.storage.queries.rankings import Category, Leader, Rankings

_SUSPECTS_NAMED = 6


class Placed(NamedTuple):
    """One row of the leaderboard."""

    # The rank on the leaderboard, from 1, which equal players share. It is None if nobody has had
    # an opponent, and the scores are not comparable either.
    place: int | None
    leader: Leader


class Scores(NamedTuple):
    """The final scores of the games that have one variant and one number of rolls.

    `expected` is the distribution that a fair die would give. It is None if the games have more
    than MAX_SETUPS different set-ups.
    """

    category: Category
    mean: float
    expected: list[float] | None
    # The names of the people who have the best score, up to MAX_BESTS. The computer is left out.
    holders: list[str]


class Results(NamedTuple):
    """The statistics of a selection's finished games, ready for a page."""

    games: int
    leaders: list[Placed]
    scores: list[Scores]
    faces: list[int]
    judgement: Judgement
    # Up to six dice that look unfair, the worst first, as (player names, verdict). A die has no
    # name, so the players of one of its games stand for it.
    suspects: list[tuple[tuple[str, ...], Verdict]]


async def results_of(store: Store, rankings: Rankings, odds: OddsFromStart) -> Results:
    """Rank the leaders, and compare the scores and the throws with those of a fair die."""
    games, leaders, categories, dice = rankings
    judgement = await asyncio.to_thread(judge, dice)
    named = list(judgement.suspects)[:_SUSPECTS_NAMED]
    names = {game.id: game.position.setup.players for game in await store.games(named)}
    return Results(
        games,
        _placed(leaders, compares_scores=len(categories) == 1),
        [await _scores_of(category, odds) for category in categories],
        [sum(counts[face] for counts in dice.values()) for face in range(6)],
        judgement,
        [(names[id], judgement.suspects[id]) for id in named if id in names],
    )


def _placed(leaders: list[Leader], *, compares_scores: bool) -> list[Placed]:
    if not compares_scores:
        leaders = sorted(leaders, key=lambda leader: (-leader.wins, leader.name.casefold()))
    results = [(leader.wins, leader.best if compares_scores else 0) for leader in leaders]
    is_ranked = compares_scores or any(leader.contests for leader in leaders)
    pairs = zip(results, leaders, strict=True)
    return [Placed(results.index(result) + 1 if is_ranked else None, who) for result, who in pairs]


async def _scores_of(category: Category, odds: OddsFromStart) -> Scores:
    return Scores(
        category,
        sum(score * seats for score, seats in enumerate(category.scores)) / sum(category.scores),
        await expected_shares(odds, category.setups, category.scores) if category.setups else None,
        [best.name for best in category.bests if best.score == category.bests[0].score],
    )
