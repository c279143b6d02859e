"""Sets up Jinja for the pages' templates, with one environment for each language."""

from datetime import UTC, datetime
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from onedie.games.access.keys import random_id
from onedie.phone.http.assets import asset_path
from onedie.phone.views.how_to_play import examples
from onedie.rules import VARIANTS
from onedie.rules.terms import DEFAULT_HOUSE_RULES
from onedie.wording import Language, page_texts, points_text, rules_in_force, texts


@cache
def templates(language: Language) -> Environment:
    """Return the Jinja environment for a language.

    In a template, `t.key` is a text from wording/, and `say("key", name=…)` is one with its blanks
    filled in. The filter `name` marks up a player's name.
    """
    environment = Environment(
        loader=PackageLoader("onedie.phone"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    words = page_texts(language)
    environment.filters.update(
        name=_isolated,
        ago=lambda then: _ago(then, words),
        decimal=lambda number: f"{number:.1f}".replace(".", words["decimal_mark"]),
        expectation=lambda shares: sum(score * share for score, share in enumerate(shares)),
    )
    environment.globals.update(
        language=language,
        t=words,
        say=lambda key, **blanks: escape(words[key]).format(**blanks),
        points_text=lambda points: points_text(points, language),
        rules_text=lambda setup: rules_in_force(setup.variant, setup.house_rules, language),
        variant_texts=texts(language, "rules"),
        variants=VARIANTS,
        asset=asset_path,
        new_key=random_id,
        how_to_play_dialog=lambda: _how_to_play_dialog(language),
    )
    return environment


@cache
def _how_to_play_dialog(language: Language) -> Markup:
    """Return the dialog's HTML. It is the same on every page, so it is rendered only once."""
    template = templates(language).get_template("how_to_play/dialog.html")
    values = {"examples": examples(language), "house_rules": DEFAULT_HOUSE_RULES, "first": None}
    return Markup(template.render(values))


def _isolated(name: str) -> Markup:
    """Wrap a name in <bdi>, so that it is not translated and cannot reverse the text round it."""
    return Markup('<bdi translate="no">{}</bdi>').format(name)


def _ago(then: datetime, words: dict[str, Any]) -> str:
    """Return a text such as "3 days ago", which is right in any time zone.

    The page's script replaces it with the local time.
    """
    hours = int((datetime.now(UTC) - then).total_seconds() // 3600)
    if hours < 2:
        key = "lately"
    elif hours < 48:
        key = "hours_ago"
    else:
        key = "days_ago"
    return str(words[key].format(hours=hours, days=hours // 24))
