"""Fills in the set-up form's initial values. static/game/setup.js is the twin of this module."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from onedie import games
from onedie.formats import Reading
from onedie.games.groups import groups
from onedie.games.people.series import recent_games
from onedie.games.play.rematches import next_first_seat
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.cookies import SITTING_SECONDS
from onedie.phone.http.viewers import Viewer, viewer_in, viewer_of
from onedie.rules.terms import DEFAULT_HOUSE_RULES, MAX_PLAYERS, TARGETS
from onedie.storage import StoredGame, StoredGroup
from onedie.storage.records import FORGOTTEN

Form = dict[str, str]

ROWS = range(MAX_PLAYERS)
BLANK_FORM = {
    **{f"{field}{row}": "" for row in ROWS for field in ("player", "computer")},
    **{f"target{row}": str(target) for row, target in enumerate(forms.USUAL_TARGETS)},
    **{rule: str(value) for rule, value in DEFAULT_HOUSE_RULES.as_dict().items()},
    **dict.fromkeys(("variant", "rolls", "played_on"), ""),
    **dict.fromkeys(("group", "always", "carry_on", "stops_last", "named"), ""),
    "dice": "either",
}
# How many of the phone's latest games are searched for the one that it last hosted.
_RECENT_GAMES = 10


async def open_groups(context: PageContext) -> list[StoredGroup]:
    return [group for group in await context.own_groups() if group.is_open and not group.app]


async def chosen_but_closed(context: PageContext) -> StoredGroup | None:
    """Return the group that the form would have preselected, if that group is closed."""
    chosen = None if context.is_cached else context.cookies.chosen_group()
    closed = (group for group in await context.own_groups() if not group.is_open)
    return next((group for group in closed if group.id == chosen), None)


class Table(NamedTuple):
    """A series that the set-up form can carry on."""

    # Its newest game.
    last: Viewer
    # The game whose players the form begins with. If `last` was played alone, this may be an
    # earlier game that had company.
    named: Viewer


async def last_hosted_table(context: PageContext) -> Table | None:
    """Return the table that this phone would most likely go on with, or None if it has hosted none.

    A game that is played alone does not make the phone forget a table with company, if that table
    has played in the last six hours or includes the lone player.
    """
    keys = {} if context.is_cached else context.cookies.keys
    recent = await games.of_series(context.games, keys, limit=_RECENT_GAMES)
    hosted = [game for game in recent if (await viewer_in(context, game)).is_host]
    if not hosted:
        return None
    name = hosted[0].people[0].name
    with_company = (
        game
        for game in hosted
        if len(game.people) > 1 and (_is_in_sitting(game) or name in game.position.setup.players)
    )
    named = next(with_company, hosted[0])
    last = await viewer_of(context, await games.latest_id(context.games, named))
    if len(last.game.people) > 1 or len(named.people) == 1:
        return Table(last, last)
    return Table(last, await viewer_in(context, named))


def _is_in_sitting(game: StoredGame) -> bool:
    return (datetime.now(UTC) - game.played_at).total_seconds() < SITTING_SECONDS


async def first_form(context: PageContext, table: Table | None) -> Form:
    """Return a new set-up form, filled in with the table's players.

    The table's settings are filled in too, if it has played in the last six hours and in the group
    that is now selected. The group's own house rules and die take precedence.
    """
    typed = BLANK_FORM | _people_fields(context.cookies.last_names())
    chosen = (
        context.cookies.value("always") if context.is_cached else context.cookies.chosen_group()
    )
    group = next((group for group in await open_groups(context) if group.id == chosen), None)
    offered: Form = {}
    if group:
        rules = groups.house_rules_of(group).as_dict()
        offered = {rule: str(value) for rule, value in rules.items() if rule != "first_seat"}
        always = "yes" if group.id == context.cookies.value("always") else ""
        offered |= {"group": group.id, "dice": group.dice, "always": always}
    typed |= offered
    if table is None:
        return typed
    after = await form_after(context, table.named.game)
    if _is_in_sitting(table.last.game) and after["group"] == typed["group"]:
        return after | offered | {"carry_on": table.last.game.id}
    people = {name: after[name] for name in after if name.startswith(("player", "computer"))}
    return typed | people


async def form_for_import(context: PageContext) -> Form:
    """Return the form for uploaded rolls, with the last game's players.

    It selects no group, since a game that was exported from one would count twice there.
    """
    usual = await first_form(context, await last_hosted_table(context))
    names = [usual[f"player{row}"] for row in ROWS if not usual[f"computer{row}"]]
    return BLANK_FORM | _people_fields(names)


async def form_after(context: PageContext, game: StoredGame) -> Form:
    """Return the form for the rematch of this game."""
    return form_from(game, await recent_games(context.games, game)) | {
        "group": context.known_group(game)
    }


def form_from(game: StoredGame, recent: Sequence[StoredGame]) -> Form:
    """Return a set-up form for the rematch of `game`, filled in with its players and settings.

    The next player is set to start. Options that the game's variant does not use, such as targets,
    are taken from the `recent` games.
    """
    setup = game.position.setup
    people = game.people
    typed = BLANK_FORM | {rule: str(value) for rule, value in setup.house_rules.as_dict().items()}
    targets: dict[int, int] = {}
    for earlier in (*recent, game):
        was = earlier.position.setup
        typed |= {rule: getattr(was.house_rules, rule) for rule in was.rules.own_house_rules}
        if was.targets:
            had = dict(zip((p.number for p in earlier.people), was.targets, strict=True))
            had.pop(FORGOTTEN, None)
            targets = {row: had[p.number] for row, p in enumerate(people) if p.number in had}
    free = (n for n in dict.fromkeys((*forms.USUAL_TARGETS, *TARGETS)) if n not in targets.values())
    return typed | {
        **_people_fields(["" if person.number == FORGOTTEN else person.name for person in people]),
        **{f"computer{seat}": "yes" for seat in game.computer_seats},
        **{f"target{row}": str(targets.get(row) or next(free)) for row in ROWS},
        "first_seat": str(next_first_seat(game.position)),
        "variant": setup.variant,
        "dice": game.dice,
    }


def form_sent(context: PageContext) -> Form:
    return {name: context.text(name) for name in BLANK_FORM}


def form_of(reading: Reading, names: Sequence[str], first_seat: int) -> Form:
    """Return the set-up form's fields for a file's players and, if it is an export, its settings.

    Whatever the file does not say is left out, except that an export with no variant gives "".
    """
    settings = reading.settings
    return {
        **_people_fields(names),
        **{f"target{row}": str(sum) for row, sum in enumerate(settings.get("targets") or ())},
        **{rule: str(value) for rule, value in settings.get("house_rules", {}).items()},
        **({"variant": settings.get("variant") or ""} if settings else {}),
        "first_seat": str(first_seat),
    }


def _people_fields(names: Sequence[str]) -> Form:
    return {f"player{row}": names[row] if row < len(names) else "" for row in ROWS}
