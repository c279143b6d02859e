"""Prepares the odds for the game page and its script."""

import asyncio
from collections.abc import Awaitable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from onedie.errors import Unavailable
from onedie.odds import Odds, next_roll
from onedie.odds.results import Prospects, guess_for_the_win
from onedie.phone.api.state import wins_state
from onedie.phone.http.context import PageContext
from onedie.phone.http.viewers import Viewer
from onedie.rules import Position
from onedie.rules.terms import FACES, Guess
from onedie.wording import points_text

# A page waits this long for the odds, and is then shown without them.
_TIMEOUT_SECONDS = 0.25
_CHART_COVERS = 0.998

T = TypeVar("T")


class Chart(NamedTuple):
    """A chart of the final scores that one player could have got with a fair die.

    `heights[n]` is the probability of n points, scaled so that the likeliest score has 1.
    `better_than` is the percentage of games that would end below the player's actual score.
    """

    heights: list[float]
    better_than: int


async def odds_for_script(context: PageContext, viewer: Viewer) -> dict[str, Any]:
    """Return the chances of winning, or the charts if the game is over.

    Unlike `odds_for_page`, it waits for as long as the odds take to compute.
    """
    game = viewer.game
    position = viewer.game.position
    if position.next:
        percents, for_win = await _chances(context, position)
        return {"stamp": game.stamp, "percents": percents, "forWin": for_win}
    charts = _charts(position, await context.services.odds.of(Position(position.setup)))
    html = context.render("results.html", players=position.players, charts=charts)
    return {"stamp": game.stamp, "charts": html, **await wins_state(context, viewer)}


async def odds_for_page(context: PageContext, position: Position) -> dict[str, Any]:
    """Return the template values for the odds, leaving out any that are not ready in time."""
    view: dict[str, Any] = {"percents": None, "charts": None, "best": None, "hints": [""] * 6}
    view["for_win"] = None
    if position.winners:
        if odds := await _if_ready(context.services.odds.of(Position(position.setup))):
            view["charts"] = _charts(position, odds)
    elif context.shows_odds and position.next:
        if len(position.players) > 1 and (chances := await _if_ready(_chances(context, position))):
            view["percents"], view["for_win"] = chances
        if ahead := next_roll(position):
            view["best"] = ahead.best_guess if position.next.needs_guess else None
            view["hints"] = [_hint(context, position, face, ahead.best_guess) for face in FACES]
    return view


def _hint(context: PageContext, position: Position, face: int, guess: Any) -> str:
    step = position.setup.rules.step(position.state, face, guess)
    if step.kind == "tie":
        return str(context.words["again"])
    if step.scorer is None or step.scorer == step.seat:
        return points_text(step.score.points, context.language)
    name = position.setup.players[step.scorer]
    return str(context.words["pays_other"].format(points=step.score.points, name=name))


async def _chances(context: PageContext, position: Position) -> tuple[list[str], Guess | None]:
    """Return each seat's chance of winning as a percentage in text, and perhaps a guess.

    The odds normally assume the guess with the most expected points. If the other guess is likelier
    to win the game, it is returned, and the chances assume it. 0% and 100% are shown as "<1" and
    ">99", unless nothing can change that result.
    """
    odds = await context.services.odds.of(position)
    if for_win := guess_for_the_win(odds):
        odds = await context.services.odds.of(replace(position, announced=for_win))
    percents = [round((player.win_chance or 0) * 100) for player in odds.players]
    texts = [{0: "<1", 100: ">99"}.get(percent, str(percent)) for percent in percents]
    if 0 in percents or 100 in percents:
        for seat, wins in enumerate(await context.services.odds.certain_results(position)):
            if wins is not None:
                texts[seat] = "100" if wins else "0"
    return texts, for_win


async def _if_ready(work: Awaitable[T]) -> T | None:
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            return await work
    except (Unavailable, TimeoutError):
        return None


def _charts(position: Position, from_start: Odds) -> list[Chart]:
    """Return each player's chart. All have the same range of scores on their horizontal axis."""
    scores = [player.score for player in position.players]
    top = max(*scores, *map(_highest_likely, from_start.players))
    charts = []
    for prospects, score in zip(from_start.players, scores, strict=True):
        chances = [*prospects.distribution, *[0.0] * top][: top + 1]
        heights = [chance / max(chances) for chance in chances]
        charts.append(Chart(heights, prospects.percent_beaten_by(score)))
    return charts


def _highest_likely(prospects: Prospects) -> int:
    covered = 0.0
    for score, chance in enumerate(prospects.distribution):
        covered += chance
        if covered >= _CHART_COVERS:
            return score
    return len(prospects.distribution) - 1
