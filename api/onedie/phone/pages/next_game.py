"""The way on from a game that is over, or that was chosen by mistake."""

from starlette.responses import Response

from onedie import games
from onedie.errors import InvalidRequest, Refusal
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext, Viewer
from onedie.phone.http.routing import Routes
from onedie.rules import VARIANTS
from onedie.rules.terms import USUAL_RULES

routes = Routes()

# How far back the chooser looks for a variant's last targets and house rule.
_GAMES_REMEMBERED = 30


@routes.add("GET", "/play/{id}/newest")
async def follow_rematches(context: PageContext, id: str) -> Response:
    newest = await games.latest_id(context.games, await games.get(context.games, id))
    return context.go_to(f"/play/{newest}")


@routes.add("GET", "/play/{id}/next")
async def choose_next_game(context: PageContext, id: str) -> Response:
    viewer = await context.viewer_of(id)
    if viewer.game.rematch_id:
        return context.go_to(f"{viewer.path}/newest")
    viewer.require_caller()
    return await _chooser(context, viewer)


@routes.add("POST", "/play/{id}/next", creates=True)
async def start_rematch(context: PageContext, id: str) -> Response:
    viewer = await context.viewer_of(id)
    setup = viewer.game.position.setup
    try:
        variant = forms.fields(variant=context.text("variant")).variant or setup.variant
        rules, targets = VARIANTS[variant], None
        lacks_targets = rules.needs_targets and not (setup.targets or context.text("target0"))
        if context.only_changes_language or lacks_targets:
            return await _chooser(context, viewer)
        if rules.needs_targets and context.text("target0"):
            seats = range(len(setup.players))
            targets = forms.fields(targets=forms.targets_sent(context, seats)).targets
        house_rules = forms.house_rules_sent(context, variant)
        call = games.WriteRequest(id, viewer.key)
        wanted = games.Rematch(variant, targets, house_rules)
        game, is_new = await games.rematch(context.games, call, wanted, instead=True)
    except InvalidRequest as refusal:
        return await _chooser(context, viewer, refusal)
    got = game.position.setup
    is_as_chosen = (got.variant, got.targets) == (variant, tuple(targets or ()) or got.targets)
    if is_new or (is_as_chosen and house_rules.items() <= got.house_rules.as_dict().items()):
        return context.go_to(f"/play/{game.id}")
    return context.go_to(f"/play/{game.id}?notice=other_rematch")


async def _chooser(
    context: PageContext, viewer: Viewer, refusal: Refusal | None = None
) -> Response:
    game, typed = viewer.game, USUAL_RULES.as_dict()
    targets: tuple[int, ...] = forms.USUAL_TARGETS
    keys = {game.series_id: viewer.key or ""}
    for earlier in reversed(await games.of_series(context.games, keys, limit=_GAMES_REMEMBERED)):
        setup = earlier.position.setup
        targets = (*setup.targets, *targets[len(setup.targets) :]) if setup.targets else targets
        typed |= {rule: getattr(setup.house_rules, rule) for rule in setup.rules.own_house_rules}
    setup = game.position.setup
    typed |= {"variant": setup.variant, "rolls_per_player": setup.house_rules.rolls_per_player}
    typed |= {f"target{seat}": target for seat, target in enumerate(targets)}
    typed = {name: context.text(name) or str(value) for name, value in typed.items()}
    return context.page("next.html", refusal, viewer=viewer, setup=setup, typed=typed)
