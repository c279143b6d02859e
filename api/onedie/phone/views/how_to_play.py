"""Scores the short games that "How to play" shows as examples."""

from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from onedie.rules import VARIANTS, Play, Sheet, position_from_play
from onedie.rules.terms import DEFAULT_HOUSE_RULES
from onedie.rules.validation_errors import validate
from onedie.wording import Language, explainer, page_texts, rules_in_force

_ROLLS_EACH = 2
_TARGETS = [7, 8]
_GUESSES = {"h": "higher", "l": "lower"}
# Each variant's example, which shows a roll that scores and one that does not. "h5" is a 5 after
# the guess "higher".
_ROLLS = {
    "match": "2 2 5 5 1",
    "no_match": "4 2 2 5 1",
    "match_any": "4 4 2 4 5",
    "within_one": "4 5 6 1 1",
    "higher_lower": "2 h5 l5 l3 h1 h4",
    "long_shot": "4 h6 l3 l3 l5 h1",
    "sevens": "3 4 3 5 2",
    "cross_off": "3 1 4 3 6",
    "target_sum": "5 3 4 3 6",
    "runs": "2 3 1 4 6",
}


class Example(NamedTuple):
    """One way to play a variant, with a finished game for two."""

    rules: str
    sheet: Sheet
    # The variant's own house rule and its value in this example, if it has such a rule.
    house_rule: str | None
    value: str | None


@cache
def examples(language: Language) -> list[Example]:
    """Return an example for each variant, and one more for each other value of its house rule.

    The list is cached, so do not modify it.
    """
    words = page_texts(language)
    found = []
    for name, variant in VARIANTS.items():
        for rule in variant.own_house_rules or [None]:
            for value in words[rule]["options"] if rule else [None]:
                chosen: dict[str, Any] = {rule: value} if rule else {}
                rules = rules_in_force(name, replace(DEFAULT_HOUSE_RULES, **chosen), language)
                found.append(Example(rules, _sheet(name, chosen, language), rule, value))
    return found


def _sheet(variant: str, house_rules: dict[str, Any], language: Language) -> Sheet:
    player = page_texts(language)["player_number"]
    play = {
        "variant": variant,
        "players": [player.format(number=number) for number in (1, 2)],
        "targets": _TARGETS if VARIANTS[variant].needs_targets else None,
        "house_rules": house_rules | {"rolls_per_player": _ROLLS_EACH},
        "rolls": [
            {"value": int(roll[-1]), "guess": _GUESSES.get(roll[0])}
            for roll in _ROLLS[variant].split()
        ],
    }
    return position_from_play(validate(Play, play)).sheet(explainer(language))
