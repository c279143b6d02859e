"""Correcting a roll, inserting or removing one with a preview, and fixing names."""

from collections.abc import Sequence

from starlette.responses import Response

from onedie import games
from onedie.errors import CorrectionMovesTurns, Refusal, TryLater
from onedie.games.mending import corrected, require_mendable, require_owner_of
from onedie.phone import forms
from onedie.phone.board import sheet_view
from onedie.phone.routing import VisitDep, new_router
from onedie.phone.visit import Place, Visit
from onedie.rules import Position, Roll, Setup, Throw
from onedie.rules.checking import check_rolls
from onedie.wording import explainer

router = new_router()


@router.get("/play/{id}/rolls/{index}")
async def show_roll(visit: VisitDep, id: str, index: int) -> Response:
    return _roll_page(visit, await visit.place_at(id), index, "roll.html")


@router.post("/play/{id}/rolls/{index}")
async def correct_roll(visit: VisitDep, id: str, index: int) -> Response:
    place, sent = await visit.place_at(id), forms.throw_sent(visit)
    try:
        await games.correct(visit.games, visit.call(place), index, sent.value, sent.guess)
    except TryLater:
        raise
    except Refusal as refusal:
        place = await visit.place_at(id)
        if isinstance(refusal, CorrectionMovesTurns) and place.is_host:
            mended = corrected(place.game.position, index, sent.value, sent.guess)
            return _preview(visit, place, mended.throws, index)
        return _roll_page(visit, place, index, "roll.html", refusal)
    return visit.go_to(place.path)


@router.get("/play/{id}/rolls/{index}/insert")
async def insert_roll(visit: VisitDep, id: str, index: int) -> Response:
    place, sent = await _host_at_roll(visit, id, index), forms.throw_sent(visit)
    if sent.value is None:
        return _roll_page(visit, place, index, "insert.html")
    throws = list(place.game.position.throws)
    throws.insert(index, Throw(sent.value, sent.guess))
    if index == 0:
        # The new roll opens the column, so the guess is for the roll that used to.
        throws[1] = throws[1]._replace(guess=sent.guess)
    return _preview(visit, place, throws, index)


@router.get("/play/{id}/rolls/{index}/remove")
async def remove_roll(visit: VisitDep, id: str, index: int) -> Response:
    place = await _host_at_roll(visit, id, index)
    throws = place.game.position.throws
    return _preview(visit, place, throws[:index] + throws[index + 1 :], None)


@router.post("/play/{id}/rolls")
async def confirm_rewrite(visit: VisitDep, id: str) -> Response:
    place = await visit.place_at(id)
    await games.rewrite(visit.games, visit.call(place), await forms.rolls_sent(visit))
    return visit.go_to(place.path)


@router.get("/play/{id}/names")
async def show_names(visit: VisitDep, id: str) -> Response:
    return _names_page(visit, await visit.place_at(id))


@router.post("/play/{id}/names")
async def fix_names(visit: VisitDep, id: str) -> Response:
    place = await visit.place_at(id)
    setup = place.game.position.setup
    seats = range(len(setup.players))
    try:
        sent = forms.fields(
            players=[visit.text(f"player{seat}") for seat in seats],
            targets=forms.targets_sent(visit, seats) if setup.targets else None,
        )
        # Rolls made while the host typed are no reason to refuse a name.
        call = visit.call(place)._replace(expected_version=None)
        await games.update(visit.games, call, sent.players, sent.targets)
    except Refusal as refusal:
        return _names_page(visit, place, refusal)
    visit.cookies.keep_names(sent.players or ())
    return visit.go_to(place.path)


async def _host_at_roll(visit: Visit, game_id: str, index: int) -> Place:
    place = await visit.place_at(game_id)
    place.require_caller().require_host("rewrite the rolls")
    _require_may_mend(place, index)
    return place


def _require_may_mend(place: Place, index: int) -> None:
    require_mendable(place.game)
    require_owner_of(place.game.position, index, place.require_caller())


def _roll_page(
    visit: Visit, place: Place, index: int, template: str, refusal: Refusal | None = None
) -> Response:
    _require_may_mend(place, index)
    sheet = place.game.position.sheet(explainer(visit.language))
    return visit.page(
        template,
        refusal,
        place=place,
        row=sheet.rolls[index],
        **sheet_view(sheet),
    )


def _preview(visit: Visit, place: Place, throws: Sequence[Throw], marked: int | None) -> Response:
    before = place.game.position
    rolls = _as_one_game(before.setup, throws)
    after = Position(before.setup, check_rolls(before.setup, rolls))
    return visit.page(
        "preview.html",
        place=place,
        before=before.sheet(),
        marked=marked,
        left_over=len(throws) - len(rolls),
        rolls=forms.rolls_as_text(rolls),
        here=place.path,
        **sheet_view(after.sheet(explainer(visit.language))),
    )


def _as_one_game(setup: Setup, throws: Sequence[Throw]) -> list[Roll]:
    """With a roll more or less, guesses may fall where none is made, and rolls past the end."""
    kinds = Position(setup, tuple(throws)).kinds
    rolls, in_column = [], 0
    for index, (throw, kind) in enumerate(zip(throws, kinds, strict=True)):
        if in_column == setup.column_length:
            break
        is_guessed = index > 0 and kinds[index - 1] != "tie"
        rolls.append(Roll(value=throw.value, guess=throw.guess if is_guessed else None))
        in_column += kind != "tie"
    return rolls


def _names_page(visit: Visit, place: Place, refusal: Refusal | None = None) -> Response:
    place.require_caller().require_host("update the game")
    setup = place.game.position.setup
    return visit.page(
        "names.html",
        refusal,
        place=place,
        names=[visit.sent.get(f"player{seat}", name) for seat, name in enumerate(setup.players)],
        targets=[visit.text(f"target{s}") or str(t) for s, t in enumerate(setup.targets or ())],
    )
