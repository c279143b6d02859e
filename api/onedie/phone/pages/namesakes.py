"""Asks "is this the same Emma?" before a phone seats a name that its group already has.

In a group, equal names count as one person. Scripts ask with static/ui/namesakes.js, and plain
forms with `require_confirmed_names`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from onedie import games
from onedie.errors import Forbidden
from onedie.games.people import players
from onedie.phone.http.context import PageContext
from onedie.rules.names import loose_name_key
from onedie.storage import StoredGroup
from onedie.wording import LANGUAGES, page_texts

_OWN_GAMES = 200


class GroupName(NamedTuple):
    """A name that has played in the group."""

    name: str
    # The other players in the last game that this person played in the group.
    others: list[str]
    # True if the name is in none of this phone's own recent games in the group.
    is_new_here: bool


class UnconfirmedNames(Forbidden):
    """The form has names that the group knows, and the player must confirm who they are."""

    def __init__(self, namesakes: Sequence[GroupName]) -> None:
        super().__init__("Say whether these people are meant.", cause="namesakes")
        self.namesakes = namesakes


async def group_names(context: PageContext, group: StoredGroup | None) -> list[GroupName]:
    """Return the names of the people in the group's latest games, sorted.

    Returns an empty list if there is no group, or if the group is an app's, since an app identifies
    its players by id.
    """
    if group is None or group.app:
        return []
    held = await games.of_series(context.games, context.cookies.keys, limit=_OWN_GAMES)
    own = {
        loose_name_key(p.name) for game in held if game.group_id == group.id for p in game.people
    }
    computers = [page_texts(language)["computer"].capitalize() for language in LANGUAGES]
    return [
        GroupName(name, others, loose_name_key(name) not in own)
        for name, others in await players.known_names(context.games, group.id)
        if name not in computers
    ]


async def require_confirmed_names(
    context: PageContext, group: StoredGroup | None, names: Sequence[str]
) -> None:
    """Raise UnconfirmedNames if one of the names may belong to someone else in the group.

    It raises for a name that has played in the group but not on this phone, unless the form
    confirms that this is the same person.
    """
    typed = set(map(loose_name_key, names))
    found = await group_names(context, group) if typed else []
    namesakes = [each for each in found if each.is_new_here and loose_name_key(each.name) in typed]
    if any(each.name not in context.sent.getlist("same") for each in namesakes):
        raise UnconfirmedNames(namesakes)
