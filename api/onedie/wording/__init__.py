"""All the text that players see, in English and Norwegian (bokmål)."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Literal

from onedie.rules.position import Explain
from onedie.rules.terms import HouseRules
from onedie.rules.variant import Score

Language = Literal["en", "nb"]
LANGUAGES: tuple[Language, ...] = ("en", "nb")

_PAGE_TOPICS = ("pages", "scripts", "seats", "groups", "how_to_play")
_SPOKEN: dict[str, Language] = {"en": "en", "*": "en", "nb": "nb", "no": "nb", "nn": "nb"}


@lru_cache(maxsize=256)
def language_for(header: str) -> Language:
    """Return the best language for an Accept-Language header or one tag. The default is English.

    >>> language_for("de, nb-NO;q=0.8, en;q=0.5")
    'nb'
    """
    best: Language = "en"
    best_weight = 0.0
    for entry in header.lower().replace(" ", "").split(","):
        tag, _, quality = entry.partition(";q=")
        language = _SPOKEN.get(tag.replace("_", "-").partition("-")[0])
        try:
            weight = float(quality or 1)
        except ValueError:
            continue
        if language and weight > best_weight:
            best = language
            best_weight = weight
    return best


@cache
def texts(language: Language, topic: str) -> dict[str, Any]:
    """Return the texts in one TOML file, such as "pages". Do not modify the cached dict."""
    source = files(__name__) / language / f"{topic}.toml"
    return tomllib.loads(source.read_text(encoding="utf-8"))


@cache
def page_texts(language: Language) -> dict[str, Any]:
    """Return all the texts that the pages can show, as one dict. Do not modify it."""
    topics = [texts(language, name) for name in _PAGE_TOPICS]
    refusals = {key: text for topic in topics for key, text in topic.get("refusals", {}).items()}
    return {key: text for topic in topics for key, text in topic.items()} | {"refusals": refusals}


def variant_name(variant: str, language: Language) -> str:
    """Return the name that players see, such as "Long shot"."""
    return str(texts(language, "rules")[variant]["name"])


def variant_rules(variant: str, language: Language) -> str:
    """Return the variant's rules in a few sentences."""
    return str(texts(language, "rules")[variant]["rules"])


def rules_in_force(variant: str, house_rules: HouseRules, language: Language) -> str:
    """Return the text of the variant's rules, in the version that fits these house rules."""
    about = texts(language, "rules")[variant]
    special = (about.get(f"rules_{value}") for value in house_rules.as_dict().values())
    return str(next(filter(None, special), about["rules"]))


def points_text(points: int, language: Language) -> str:
    """Return a number of points as text, such as "no points", "1 point" or "3 points"."""
    return str(texts(language, "rules")["points"][min(points, 2)].format(points))


def die_verdict(verdict: str, throws: int, language: Language) -> str:
    """Return the sentence about whether a die is fair. `verdict` is from `odds.fairness`."""
    return str(texts(language, "groups")["verdicts"][verdict].format(throws=throws))


def why_unreadable(line: int, cause: str, text: str, language: Language) -> str:
    """Return the error message for a line of a file. `cause` is a key in reading.toml."""
    words = texts(language, "reading")
    return str(words["on_line"].format(line=line, cause=words[cause].format(text=text)))


@cache
def explainer(language: Language) -> Explain:
    """Return a function that explains in `language` why a throw scored as it did."""
    words = texts(language, "rules")

    @lru_cache(maxsize=4096)
    def explain(
        variant: str, score: Score, value: int, previous: int | None, name: str | None
    ) -> str:
        sentence: str = words[variant].get(score.reason) or words["shared"][score.reason]
        return sentence.format(
            value=value,
            previous=previous,
            sum=value + (previous or 0),
            partner=7 - value,
            numbers=" ".join(map(str, (*score.uses, value))),
            points=points_text(score.points, language),
            name=name,
        )

    return explain
