"""In a group a name is a person, so a phone is asked before it seats a name that is new to it.

Every form that seats someone in a group asks about the names that `group_names` marks. The scripts
do it with static/ui/namesakes.js, and the other forms with `require_confirmed_names`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from onedie import games
from onedie.errors import Forbidden
from onedie.games.people import players
from onedie.phone.http.context import PageContext
from onedie.rules.names import loose_name_key
from onedie.storage import StoredGroup
from onedie.wording import LANGUAGES, texts

_OWN_GAMES = 200


class GroupName(NamedTuple):
    """A name that the group has."""

    name: str
    # The other players of its last game.
    others: list[str]
    # Whether it has yet to play in a game that this phone has a key to.
    is_new_here: bool


class UnconfirmedNames(Forbidden):
    """The form has names of the group's, and does not say that those people are meant."""

    def __init__(self, namesakes: Sequence[GroupName]) -> None:
        super().__init__("Say whether these people are meant.", cause="namesakes")
        self.namesakes = namesakes


async def group_names(context: PageContext, group: StoredGroup | None) -> list[GroupName]:
    """The group's names in order. An app's group gives none, since the app says who is who."""
    if group is None or group.app:
        return []
    held = await games.of_series(context.games, context.cookies.keys, limit=_OWN_GAMES)
    own = {
        loose_name_key(p.name) for game in held if game.group_id == group.id for p in game.people
    }
    computers = [texts(language, "pages")["computer"].capitalize() for language in LANGUAGES]
    return [
        GroupName(name, others, loose_name_key(name) not in own)
        for name, others in await players.known_names(context.games, group.id)
        if name not in computers
    ]


async def require_confirmed_names(
    context: PageContext, group: StoredGroup | None, names: Sequence[str]
) -> None:
    """Raises UnconfirmedNames until the form has confirmed each of these that is new here."""
    typed = set(map(loose_name_key, names))
    found = await group_names(context, group) if typed else []
    namesakes = [each for each in found if each.is_new_here and loose_name_key(each.name) in typed]
    if any(each.name not in context.sent.getlist("same") for each in namesakes):
        raise UnconfirmedNames(namesakes)
