"""The odds as the game page shows them."""

import asyncio
import math
from typing import Any, NamedTuple

from onedie.errors import Unavailable
from onedie.odds import Odds, next_roll
from onedie.odds.results import Prospects, guess_for_the_win
from onedie.phone.http.context import PageContext, Viewer
from onedie.phone.script.state import wins_state
from onedie.rules import Position
from onedie.rules.terms import FACES
from onedie.wording import points_text

# The sheet matters more than the odds, and is shown without them rather than late.
_PATIENCE_SECONDS = 0.25
_CHART_COVERS = 0.998


class Chart(NamedTuple):
    """How often each final score comes up, from 0 on, as shares of the commonest."""

    heights: list[float]
    better_than: int


async def odds_for_script(context: PageContext, viewer: Viewer) -> dict[str, Any]:
    """The chances of winning or, after the finish, the charts. It waits as long as they take."""
    game, position = viewer.game, viewer.game.position
    if position.next:
        odds = await context.services.odds_of(position)
        return {"stamp": game.stamp, "percents": _percents(odds), "forWin": guess_for_the_win(odds)}
    charts = _charts(position, await context.services.odds_of(Position(position.setup)))
    html = context.render("results.html", players=position.players, charts=charts)
    return {"stamp": game.stamp, "charts": html, **await wins_state(context, viewer)}


async def odds_for_page(context: PageContext, position: Position) -> dict[str, Any]:
    """The same for a page, as far as they are ready, and a hint for each face."""
    view: dict[str, Any] = {"percents": None, "charts": None, "best": None, "hints": [""] * 6}
    view["for_win"] = None
    if position.winners:
        if odds := await _if_ready(context, Position(position.setup)):
            view["charts"] = _charts(position, odds)
    elif context.shows_odds and position.next:
        if len(position.players) > 1 and (odds := await _if_ready(context, position)):
            view |= {"percents": _percents(odds), "for_win": guess_for_the_win(odds)}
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


def _percents(odds: Odds) -> list[str]:
    def percent(chance: float) -> str:
        if 0 < chance < 0.005:
            return "<1"
        return (
            ">99" if chance >= 0.995 and not math.isclose(chance, 1) else str(round(chance * 100))
        )

    return [percent(player.win_chance or 0) for player in odds.players]


async def _if_ready(context: PageContext, position: Position) -> Odds | None:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return await context.services.odds_of(position)
    except (Unavailable, TimeoutError):
        return None


def _charts(position: Position, from_start: Odds) -> list[Chart]:
    """All on one scale, which reaches every player's score."""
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
