"""A game as one phone sees it. The page and the script's updates come from the same view."""

import asyncio
from typing import Any, NamedTuple

from markupsafe import Markup

from onedie import games
from onedie.errors import Unavailable
from onedie.games.mending import may_undo
from onedie.odds import Odds, next_roll
from onedie.odds.results import Prospects
from onedie.phone.context import PageContext, Viewer
from onedie.rules import VARIANTS, Position, Sheet
from onedie.wording import explainer, points_text

# The sheet matters more than the odds, and is shown without them rather than late.
_ODDS_PATIENCE_SECONDS = 2
# Enough for the script to follow any likely run of undos while it is offline.
_THROWS_FOR_SCRIPT = 50
_CHART_COVERS = 0.998


class Chart(NamedTuple):
    heights: list[float]
    better_than: int


async def board_view(context: PageContext, viewer: Viewer) -> dict[str, Any]:
    game, caller = viewer.game, viewer.caller
    position = game.position
    sheet = position.sheet(explainer(context.language))
    upcoming = sheet.next
    view: dict[str, Any] = {
        **sheet_view(sheet),
        "viewer": viewer,
        "game": game,
        "may_roll": bool(caller and upcoming and caller.may_take(upcoming)),
        "may_undo": bool(caller and may_undo(game, caller)),
        "mendable": {
            row.index
            for row, throw in zip(sheet.rolls, position.throws, strict=True)
            if caller and game.dice != "server" and caller.owns(row.seat, throw.author)
        },
        "odds": None,
        "best_guess": None,
        "hints": [""] * 6,
    }
    if upcoming is None:
        names = list(VARIANTS)
        from_start = await _odds_if_ready(context, Position(position.setup))
        pairs = zip(from_start.players if from_start else (), sheet.players, strict=False)
        view["charts"] = [_chart(prospects, player.score) for prospects, player in pairs]
        view["standing"] = await games.series(context.games, game)
        view["next_variant"] = names[(names.index(sheet.variant) + 1) % len(names)]
    elif context.shows_odds:
        if len(sheet.players) > 1:
            view["odds"] = await _odds_if_ready(context, position)
        if ahead := next_roll(position):
            choice = next(choice for choice in ahead.choices if choice.guess == ahead.best_guess)
            view["best_guess"] = ahead.best_guess if upcoming.needs_guess else None
            view["hints"] = [
                context.words["again"] if points is None else points_text(points, context.language)
                for points in choice.points
            ]
    return view


def sheet_view(sheet: Sheet) -> dict[str, Any]:
    """What the table of rolls needs."""
    rules = VARIANTS[sheet.variant]
    scoring = [row for row in sheet.rolls if row.points and rules.crosses_off]
    return {
        "sheet": sheet,
        "rules": rules,
        "crossed": {index for row in scoring for index in (*row.uses, row.index)},
        "mendable": (),
    }


def script_state(view: dict[str, Any]) -> dict[str, Any]:
    """Without the rendered parts, which a page already has."""
    sheet: Sheet = view["sheet"]
    # A server roll's ties come and go with it.
    rows = [row for row in sheet.rolls if (row.kind, row.source) != ("tie", "server")]
    return {
        "version": view["game"].version,
        "stamp": view["game"].stamp,
        "finished": sheet.next is None,
        "mayRoll": view["may_roll"],
        "mayUndo": view["may_undo"],
        "throws": [(row.value, row.guess) for row in rows[-_THROWS_FOR_SCRIPT:]],
        "announced": view["game"].position.announced,
        "hints": view["hints"],
    }


async def script_update(context: PageContext, viewer: Viewer) -> dict[str, Any]:
    view = await board_view(context, viewer)
    return {
        **script_state(view),
        "board": context.render("board.html", **view),
        "turn": context.render("turn.html", **view),
        "news": Markup(context.render("news.html", **view)).striptags(),
    }


async def _odds_if_ready(context: PageContext, position: Position) -> Odds | None:
    try:
        async with asyncio.timeout(_ODDS_PATIENCE_SECONDS):
            return await context.services.odds_of(position)
    except (Unavailable, TimeoutError):
        return None


def _chart(prospects: Prospects, score: int) -> Chart:
    chances = prospects.distribution
    last, covered = 0, chances[0]
    while covered < _CHART_COVERS and last + 1 < len(chances):
        last += 1
        covered += chances[last]
    shown = [*chances, *[0.0] * score][: max(last, score) + 1]
    return Chart([chance / max(chances) for chance in shown], prospects.percent_beaten_by(score))
