"""Validates players' names, and decides when two names are the same."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from pydantic_core import PydanticCustomError

MAX_NAME_LENGTH = 40
MAX_GROUP_NAME_LENGTH = 100

# Control characters, line separators, and the codes that override or isolate the direction of text.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Characters that Unicode classes as visible but that draw nothing: fillers, variation selectors and
# the blank Braille cell.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0000-\U000e0fff]"
)
_APOSTROPHE = re.compile("[`\u00b4\u02b9\u02bb\u02bc\u2018\u2019\u201b\u2032]")
_DASH = re.compile("[\u058a\u05be\u2010-\u2015\u2212\u2e3a\u2e3b\ufe58\ufe63]")
_OTHER_WIDTH = re.compile("[\uff00-\uffef]+")


def clean_name(name: str, longest: int = MAX_NAME_LENGTH) -> str:
    """Return the name trimmed and in Unicode's composed form (NFC).

    Raises a validation error if it is too long, is blank or holds a control character.
    """
    name = name.strip()
    # Normalising takes quadratic time on a long run of accents. Skip it for a text that is over
    # eight times the limit, since that cannot shrink enough to fit.
    if len(name) <= longest * 8:
        name = unicodedata.normalize("NFC", name)
    if len(name) > longest:
        raise PydanticCustomError(
            "name_too_long",
            "A name has at most {limit} characters; this one has {length}.",
            {"limit": longest, "length": len(name)},
        )
    if not _can_be_seen(require_plain(name)):
        raise PydanticCustomError("name_blank", "A name needs at least one visible character.")
    return name


def require_plain(text: str) -> str:
    """Return `text` unchanged. Raises a validation error if it holds a control character."""
    if control := _CONTROL.search(text):
        raise PydanticCustomError(
            "name_control",
            "A name or id may not hold control characters; remove U+{code}.",
            {"code": f"{ord(control.group()):04X}"},
        )
    return text


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """Return a key for comparing names, which ignores case, extra spaces and invisible marks.

    >>> name_key("ANN  Lee") == name_key("ann lee")
    True
    """
    folded = unicodedata.normalize("NFD", _visible(name)).casefold()
    return " ".join(unicodedata.normalize("NFD", folded).split())


@lru_cache(maxsize=1024)
def loose_name_key(name: str) -> str:
    """Return a looser key than `name_key`, for matching names from one game to the next.

    It treats full-width letters as ordinary ones, and all kinds of apostrophe or dash as the same,
    since keyboards differ in those.

    >>> loose_name_key("D’Arcy") == loose_name_key("d'arcy")
    True
    """
    usual = _OTHER_WIDTH.sub(lambda found: unicodedata.normalize("NFKC", found[0]), name)
    return _DASH.sub("-", _APOSTROPHE.sub("'", name_key(usual)))


def cross_game_name_keys(names: Sequence[str]) -> list[str]:
    """Return a key for each of one game's names, by which to match it in other games.

    That is normally its `loose_name_key`. If two players in this game have the same one, each gets
    the stricter `name_key` instead, so that they stay two people.
    """
    loose = list(map(loose_name_key, names))
    pairs = zip(names, loose, strict=True)
    return [key if loose.count(key) == 1 else name_key(name) for name, key in pairs]


@lru_cache(maxsize=1024)
def _can_be_seen(name: str) -> bool:
    return any(unicodedata.category(character)[0] not in "MZ" for character in _visible(name))


def _visible(name: str) -> str:
    return "".join(c for c in _BLANK.sub("", name) if unicodedata.category(c) != "Cf")
