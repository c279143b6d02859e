"""Routes that store nothing."""

from typing import Annotated

from fastapi import Path, Request
from starlette.responses import Response

from onedie import errors, rules
from onedie.odds import Odds
from onedie.v1 import replies, serializers
from onedie.v1.operations import Operation
from onedie.v1.paging import json_items, list_reply
from onedie.v1.problems import OF_A_BODY
from onedie.v1.routing import Routes
from onedie.v1.serializers import reply
from onedie.web.body import read_body
from onedie.web.language import accepted_language
from onedie.web.services import services_of
from onedie.wording import explainer

routes = Routes()

_VARIES = {"Vary": "Accept-Language"}


@routes.add(
    "POST",
    "/score",
    Operation(id="score", reply=rules.Sheet, takes_language=True, refuses=OF_A_BODY),
)
async def score_a_play(request: Request, play: rules.Play) -> Response:
    """Score the rolls of a whole game, or of its beginning. Nothing is stored."""
    return reply(rules.score(play, explainer(accepted_language(request))))


@routes.add(
    "POST", "/odds", Operation(id="odds", reply=Odds, refuses=(*OF_A_BODY, errors.Unavailable))
)
async def find_the_odds(request: Request, play: rules.Play) -> Response:
    """Tell the best guess, the likely final scores and each player's chance of winning.

    The same Play always gets the same answer. Nothing is stored.
    """
    return reply(await services_of(request).odds_of(rules.check(play)))


@routes.add(
    "POST",
    "/rolls/parse",
    Operation(
        id="rolls.parse",
        reply=replies.ParsedRolls,
        takes_file=("text/plain", "text/csv", "application/octet-stream"),
        refuses=(errors.TooLarge, errors.UnreadableRolls, errors.Unavailable),
    ),
)
async def read_typed_rolls(request: Request) -> Response:
    """Read rolls from the bytes of a text or CSV file, under any content type.

    What is ambiguous or impossible is refused with its line and cause. A file that onedie
    exported also gives its whole `play`.
    """
    content = await read_body(request)
    reading = await services_of(request).read_file(content)
    play = reading.position and reading.position.as_play()
    return list_reply("rolls", await json_items(reading.rolls), play=play)


@routes.add(
    "GET",
    "/variants",
    Operation(id="variants.list", reply=replies.VariantList, takes_language=True),
)
async def list_the_variants(request: Request) -> Response:
    """List the rule sets by number, each with its rules and an example."""
    language = accepted_language(request)
    items = [serializers.variant(name, language) for name in rules.VARIANTS]
    return reply(replies.VariantList(items, None), headers=_VARIES)


@routes.add(
    "GET",
    "/variants/{variant}",
    Operation(
        id="variants.get", reply=replies.Variant, takes_language=True, refuses=(errors.NotFound,)
    ),
)
async def get_a_variant(
    request: Request, variant: Annotated[str, Path(description="Its name, such as `runs`.")]
) -> Response:
    """Get one rule set, with its rules and an example."""
    if variant not in rules.VARIANTS:
        raise errors.NotFound(f"No variant has this name. Use {', '.join(rules.VARIANTS)}.")
    return reply(serializers.variant(variant, accepted_language(request)), headers=_VARIES)
