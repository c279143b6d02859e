"""Routes that store nothing."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Path, Query, Request
from starlette.responses import Response, StreamingResponse

from onedie import errors, rules
from onedie.formats.messages import passed_over
from onedie.formats.records import Options
from onedie.odds import Odds
from onedie.rules.position import Explain
from onedie.rules.validation_errors import validate
from onedie.v1 import replies, requests, serializers
from onedie.v1.operations import Operation
from onedie.v1.problems import BODY_ERRORS, problem
from onedie.v1.routing import Routes, rate_limit_address
from onedie.v1.serializers import as_json, reply
from onedie.web.file_reader import Sender
from onedie.web.replies.pacing import paced
from onedie.web.requests.body import MAX_BULK_BODY, read_body
from onedie.web.requests.language import accepted_language
from onedie.web.services import services_of
from onedie.wording import explainer

routes = Routes()

_ROLLS_AT_A_TIME = 2000
_VARIES = {"Vary": "Accept-Language"}


@routes.add(
    "POST",
    "/score",
    Operation(id="score", reply=rules.Sheet, takes_language=True, raises=BODY_ERRORS),
)
async def score_a_play(request: Request, play: rules.Play) -> Response:
    """Score the rolls of a whole game, or of its beginning. Nothing is stored."""
    return reply(rules.score(play, explainer(accepted_language(request))))


@routes.add(
    "POST",
    "/scores",
    Operation(
        id="scores",
        reply=replies.ScoredPlays,
        takes_language=True,
        max_bytes=MAX_BULK_BODY,
        raises=BODY_ERRORS,
    ),
)
async def score_many_plays(request: Request, body: requests.Plays) -> Response:
    """Score up to 1,000 games, in up to 2 MiB. Nothing is stored.

    Each item has a `sheet` or a `problem`, so one bad Play does not fail the rest.
    """
    explain = explainer(accepted_language(request))

    def pieces() -> Iterator[bytes]:
        yield b'{"items":['
        for place, play in enumerate(body.plays):
            item = as_json(_scored(play, explain, with_rolls=body.include_rolls))
            yield b"," + item if place else item
        yield b"]}"

    return StreamingResponse(paced(pieces()), media_type="application/json")


def _scored(play: object, explain: Explain, *, with_rolls: bool) -> replies.ScoredPlay:
    try:
        position = rules.position_from_play(validate(rules.Play, play))
    except errors.InvalidRequest as error:
        return replies.ScoredPlay(None, problem(error))
    first_row = 0 if with_rolls else len(position.throws)
    return replies.ScoredPlay(position.sheet(explain, from_row=first_row), None)


@routes.add(
    "POST", "/odds", Operation(id="odds", reply=Odds, raises=(*BODY_ERRORS, errors.Unavailable))
)
async def find_the_odds(request: Request, play: rules.Play) -> Response:
    """Tell the best guess, the likely final scores and each player's chance of winning.

    The same Play always gets the same answer. Nothing is stored.
    """
    return reply(await services_of(request).odds.of(rules.position_from_play(play)))


@routes.add(
    "POST",
    "/rolls/parse",
    Operation(
        id="rolls.parse",
        reply=replies.ParsedRolls,
        takes_file=("text/plain", "text/csv", "application/octet-stream"),
        raises=(errors.TooLarge, errors.UnreadableRolls, errors.Unavailable),
    ),
)
async def read_typed_rolls(
    request: Request, wanted: Annotated[requests.ReadingOptions, Query()]
) -> Response:
    """Read the rolls in a text, CSV, log, JSON or .xlsx file. The Content-Type is ignored.

    If the file is ambiguous or has an impossible roll, the request fails with the line and the
    cause. If the file says who threw, the reply has the `players`, ready to be sent with the
    `rolls`. If it is onedie's export of one game, with its settings intact, the reply also has the
    whole `play`.
    """
    content = await read_body(request)
    sender = Sender(rate_limit_address(request), request.receive)
    options = Options(wanted.column or None, wanted.by_player)
    reading = await services_of(request).files.read(sender, content, options)
    told = [replies.PassedOver(*line) for line in passed_over(reading)]
    play = reading.position and reading.position.as_play()
    rest = {"players": reading.players, "play": play, "passed_over": told}
    if len(reading.rolls) <= _ROLLS_AT_A_TIME:
        return reply({"rolls": reading.rolls, **rest})

    def pieces() -> Iterator[bytes]:
        for start in range(0, len(reading.rolls), _ROLLS_AT_A_TIME):
            without_brackets = as_json(reading.rolls[start : start + _ROLLS_AT_A_TIME])[1:-1]
            yield (b"," if start else b'{"rolls":[') + without_brackets
        yield b"]," + as_json(rest)[1:]

    return StreamingResponse(paced(pieces()), media_type="application/json")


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
        id="variants.get", reply=replies.Variant, takes_language=True, raises=(errors.NotFound,)
    ),
)
async def get_a_variant(
    request: Request, variant: Annotated[str, Path(description="Its name, such as `runs`.")]
) -> Response:
    """Get one rule set, with its rules and an example."""
    if variant not in rules.VARIANTS:
        raise errors.NotFound(f"No variant has this name. Use {', '.join(rules.VARIANTS)}.")
    return reply(serializers.variant(variant, accepted_language(request)), headers=_VARIES)
