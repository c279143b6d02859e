"""The form that sets a game up: what it offers first, and the Play that it describes."""

import random
from typing import Any

from onedie.errors import InvalidRequest, Mistake
from onedie.formats import Reading
from onedie.games import groups
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.rules import VARIANTS
from onedie.rules.terms import MAX_PLAYERS, USUAL_RULES
from onedie.storage import StoredGame, StoredGroup

Form = dict[str, str]


def known_group(context: PageContext, game: StoredGame) -> str:
    return game.group_id if game.group_id and game.group_id in context.cookies.groups else ""


async def _open_groups(context: PageContext) -> list[StoredGroup]:
    return [group for group in await context.own_groups() if group.is_open and not group.app]


async def group_choices(context: PageContext) -> list[tuple[str, str]]:
    return [(group.id, group.name) for group in await _open_groups(context)]


async def first_form(context: PageContext) -> Form:
    """With the group that this phone last played in, and what that group offers first."""
    for group in await _open_groups(context):
        if group.id == context.cookies.choice("group"):
            rules = groups.house_rules_of(group).as_dict()
            offered = {rule: str(value) for rule, value in rules.items()}
            return _blank_form(context) | offered | {"group": group.id, "dice": group.dice}
    return _blank_form(context)


def _blank_form(context: PageContext) -> Form:
    names = [*context.cookies.names, *[""] * MAX_PLAYERS]
    return {
        **{f"player{row}": names[row] for row in range(MAX_PLAYERS)},
        **{f"target{row}": str(target) for row, target in enumerate(forms.USUAL_TARGETS)},
        **{rule: str(value) for rule, value in USUAL_RULES.as_dict().items()},
        **dict.fromkeys(("variant", "rolls", "standing_guess", "computer", "group"), ""),
        "dice": "either",
    }


def form_sent(context: PageContext) -> Form:
    return {name: context.text(name) for name in _blank_form(context)}


def form_of(reading: Reading) -> Form:
    """The fields that an exported file fills in."""
    settings = reading.settings
    names = [*settings["players"], *[""] * MAX_PLAYERS][:MAX_PLAYERS] if settings else []
    return {
        **{f"player{row}": name for row, name in enumerate(names)},
        **{f"target{row}": str(sum) for row, sum in enumerate(settings.get("targets") or ())},
        **{rule: str(value) for rule, value in settings.get("house_rules", {}).items()},
        **{name: settings.get(name) or "" for name in ("variant", "standing_guess")},
    }


def names_in(typed: Form) -> list[str]:
    return [name for row in range(MAX_PLAYERS) if (name := typed[f"player{row}"].strip())]


def play_from(context: PageContext, typed: Form, rows: list[int], secret: str) -> dict[str, Any]:
    """`rows` are the form's rows that are in use."""
    rules, first = VARIANTS[typed["variant"]], context.number("first_seat") or 0
    if first == "lots":
        # Drawn from the form's secret, so that a repeat of the form draws the same.
        first_seat = random.Random(secret).randrange(len(rows))
    elif isinstance(first, int) and first in rows:
        first_seat = rows.index(first)
    elif first == 0 or len(rows) == 1:
        first_seat = 0
    else:
        raise InvalidRequest([Mistake("/first_seat", "That row has no name.", "empty_seat")])
    unnamed = context.words["player_number"].format(number=1)
    return {
        "variant": typed["variant"],
        "players": [typed[f"player{row}"].strip() or unnamed for row in rows],
        "targets": forms.targets_sent(context, rows) if rules.needs_targets else None,
        "house_rules": forms.house_rules_sent(context, rules.name) | {"first_seat": first_seat},
        "standing_guess": typed["standing_guess"] or None if rules.needs_guess else None,
    }


def by_form_row(refusal: InvalidRequest, rows: list[int]) -> InvalidRequest:
    """With an empty row above it, the second player may stand in the form's third row."""
    mistake = refusal.mistakes[0]
    field, _, seat = mistake.pointer.rpartition("/")
    if field in ("/players", "/targets"):
        return InvalidRequest([mistake._replace(pointer=f"{field}/{rows[int(seat)]}")])
    return refusal
