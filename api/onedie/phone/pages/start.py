"""The start page, "How to play", and the route that stores the phone's preferences."""

from dataclasses import replace
from functools import cache

from starlette.responses import Response

from onedie import games
from onedie.games.access.finality import is_time_up
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.pages.setup_form import open_groups
from onedie.phone.views.how_to_play import examples
from onedie.rules import VARIANTS, Sheet, score
from onedie.rules.play import example_play
from onedie.rules.terms import DEFAULT_HOUSE_RULES
from onedie.settings import SUB_PATH

routes = Routes()

RECENT_GAMES = 30
_UNFINISHED_GAMES = 60


@routes.add("GET", "/")
async def choose_game(context: PageContext) -> Response:
    keys = {} if context.is_cached else context.cookies.keys
    service = context.games
    finished = await games.of_series(service, keys, status="finished", limit=RECENT_GAMES)
    ended = await games.of_series(service, keys, status="ended", limit=RECENT_GAMES)
    in_progress = await games.of_series(
        service, keys, status="in_progress", limit=_UNFINISHED_GAMES
    )
    out_of_time = [game for game in in_progress if is_time_up(game)]
    over = [game for game in finished + ended + out_of_time if game.position.throws]
    chosen = None if context.is_cached else context.cookies.chosen_group()
    startable = await open_groups(context)
    return await context.long_page(
        "start.html",
        joined=next((group for group in startable if group.id == chosen), None),
        groups=await context.own_groups(),
        may_start=service.allows_anonymous(in_group=bool(startable)),
        has_groups_only=service.allows_anonymous(in_group=True),
        examples=_examples(),
        unfinished=[game for game in in_progress if not is_time_up(game)],
        finished=sorted(over, key=lambda game: game.played_at, reverse=True)[:RECENT_GAMES],
    )


@routes.add("GET", "/how-to-play")
async def show_how_to_play(context: PageContext) -> Response:
    """Explain the games. The query may name a variant to put first, and its house rules."""
    variant = forms.fields(variant=context.text("variant")).variant
    chosen = forms.house_rules_sent(context, variant) if variant else {}
    return await context.long_page(
        "how_to_play/page.html",
        examples=examples(context.language),
        house_rules=replace(DEFAULT_HOUSE_RULES, **{n: v for n, v in chosen.items() if v}),
        first=variant,
    )


@routes.add("POST", "/settings")
async def keep_settings(context: PageContext) -> Response:
    if context.text("odds") in ("on", "off"):
        context.cookies.set_value("odds", context.text("odds"))
    path, mark, query = context.text("back").partition("?")
    return context.go_to(path + mark + query if path and SUB_PATH.fullmatch(path) else "/")


@cache
def _examples() -> dict[str, Sheet]:
    return {variant: score(example_play(variant)) for variant in VARIANTS}
