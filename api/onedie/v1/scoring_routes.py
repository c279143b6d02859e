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

    It assumes a fair die, and that later guesses are made for the most expected points. Short games
    are worked out exactly, and long or crowded ones are simulated, as `score_method` and
    `win_method` tell. The same Play always gets the same answer. Nothing is stored.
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

    Text may be in UTF-8 or Windows-1252, or in UTF-16 or UTF-32 with a byte-order mark.

    **Lists.**

    - The rolls must stand together and be written in one way. `[3,5,2]`, `3.0`, full-width digits
      and what numpy, pandas and R print all work. Words must be all English or all Norwegian.
    - A guess belongs to the nearer number. Halfway between two, it goes to the one that can take
      it, or else to the same side as the other guesses.
    - A number from 1 to 6 apart from the rolls is skipped if a word says what it is, as in `5
      June`, `Target 5` or `Round 2`. Below the rolls, so are `Åse: 4 points` and up to four numbers
      under `Final score`.
    - A face below a ruled line or an unknown heading is refused, since it may be a score. So are
      `*6` after unmarked rolls, `3 4 (1) 2`, sums, and running totals under no names.

    **Tables.**

    - Cells are separated by commas, semicolons or tabs, or by what a first line `sep=…` names. A
      code fence round the table is ignored, and `4.0` and `4,0` are 4. There may be 256 columns.
    - A column can hold the rolls if most of its cells are faces, unless its heading is Points, Seat
      or the like. Among several, one that counts 1, 2, 3 or repeats one number is left out. One
      headed Value, Die or Terning is chosen, unless another is headed Roll, Result, Die 2 or the
      like. Guesses stand under Guess or Gjetning.
    - A column headed No or Round puts sorted rows back in order. A row with no roll, a gap in the
      numbering, and a player with too few rolls are refused.
    - Up to 20 last rows with a label such as Sum or Average are skipped, if their number is not 1
      to 6 or really is the sum or the average. A last row with no number, or with a new label, is
      refused.
    - In a log, each time, label, number and list of numbers is a column. JSON must hold one list of
      rolls, or one list of objects, whose keys are then the headings.

    **Names.**

    - On a paper sheet, a total never falls, and may be blank, 0 or a dash.
    - Rows with a name each are read in order, and after a tie the same name comes again. If they
      also have a round, they are sorted by it, and then by the order in which the names first
      appear.
    - A column for each name is read in order if each row has one roll. Full columns, a line for
      each name, and rows that are grouped by name need `by_player`.
    - Labels that recur in turn are names, unless they are all colours or known headings. A single
      label is a name only under a heading such as Player.

    **Workbooks.**

    - The one visible sheet with rolls is read, including its hidden rows, which `passed_over` then
      mentions. A formula gives its saved value, but one that sums the cells above it is no roll.
    - A separate process opens the workbook. It may take 8 seconds, and on Linux it may grow by 256
      MiB. If it cannot start, the request gets 503 and the server logs the reason.

    **Exports.**

    - The sheet is read also after a spreadsheet of any region has saved it, and if its last rows
      are removed. It is refused if another row is missing or repeated, or if a roll would go to
      another player than its row names.
    - A sheet from release 1.0.0 has the names and who started, but not the variant.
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
