"""One person in all the games of a group or an app: renaming them, and forgetting them."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from onedie.errors import InvalidRequest
from onedie.games.access.callers import Caller
from onedie.games.access.keys import digest
from onedie.games.chunks import GAMES_IN_A_CHUNK, write_chunk
from onedie.games.groups import groups
from onedie.games.people.erasing import changes_with, stays_in
from onedie.games.people.seats import change_of_people
from onedie.games.service import GameService
from onedie.games.writes import record
from onedie.rules.names import likeness, loose_likeness
from onedie.storage import Batch, Change, Selection, StoredGame
from onedie.storage.records import FORGOTTEN, Person, Seating, seatings_in

_GAMES_WITH_KNOWN_NAMES = 500


class Who(NamedTuple):
    """A person: an id, or else a name in the seats that have no id. Without a group, the app's."""

    player: str | None = None
    player_id: str | None = None
    group: str | None = None

    def seat_in(self, people: Seating) -> int | None:
        """Where the person sits. Of two names that are nearly alike, only the very one counts."""
        seats = [
            s for s, p in enumerate(people) if p.id == self.player_id and p.number != FORGOTTEN
        ]
        if self.player is not None:
            like = loose_likeness
            if sum(like(people[seat].name) == like(self.player) for seat in seats) > 1:
                like = likeness
            seats = [seat for seat in seats if like(people[seat].name) == like(self.player)]
        return seats[0] if seats else None


class Changed(NamedTuple):
    """How many games changed, and the ids of those that could not."""

    games: int
    skipped: list[str]


class _Clash(Exception):
    """Another player of the game has the new name."""


# Gives what a person who sits in this seat of this game is to become.
_Replace = Callable[[StoredGame, int, Person], Person]


async def rename(
    games: GameService, key: str | None, who: Who, name: str, *, erase_old: bool = False
) -> Changed:
    """Give the person this name in every game, except where another player has it.

    Refuses both or neither of a name and an id, and a key that is not the group's or an app's.
    """

    def renamed(game: StoredGame, seat: int, person: Person) -> Person:
        others = [other for other_seat, other in enumerate(game.people) if other_seat != seat]
        if who.seat_in(game.people) == seat and any(_would_clash(name, person, o) for o in others):
            raise _Clash
        return person._replace(name=name)

    return await _replace_everywhere(games, key, who, renamed, erases=erase_old)


async def forget(games: GameService, key: str | None, who: Who) -> Changed:
    """Leave the person's name and id in no game and no history. Refuses what `rename` does."""

    def forgotten(game: StoredGame, seat: int, person: Person) -> Person:
        taken = {loose_likeness(other.name) for other in game.people}
        start = int(digest(f"{game.id} {seat}"), 16)
        names = (f"?{(start + step) % 10_000:04}" for step in count())
        return Person(FORGOTTEN, None, next(name for name in names if name not in taken))

    return await _replace_everywhere(games, key, who, forgotten, erases=True)


async def company_in(games: GameService, group_id: str) -> list[tuple[str, list[str]]]:
    """The names in the group's latest games, in order, each with the others of its last game."""
    found: dict[str, tuple[str, list[str]]] = {}
    for people in await games.store.latest_seatings(group_id, _GAMES_WITH_KNOWN_NAMES):
        names = [person.name for person in people if person.number != FORGOTTEN]
        for name in names:
            found.setdefault(loose_likeness(name), (name, [n for n in names if n != name]))
    return [found[key] for key in sorted(found)]


def _would_clash(name: str, person: Person, other: Person) -> bool:
    like = loose_likeness if person.id is None and other.id is None else likeness
    return like(name) == like(other.name) and person.name != name


async def _replace_everywhere(
    games: GameService, key: str | None, who: Who, replace: _Replace, *, erases: bool
) -> Changed:
    """One write to each game, so that a repeat finishes what an interrupted call left."""
    if (who.player is None) == (who.player_id is None):
        raise InvalidRequest.at("", "Give either player, which is a name, or player_id.")
    if who.group is None:
        app = games.app_keys.require_app(key, "Without a group, this")
        owner, caller = Selection(app=app), Caller("app")
    else:
        group = await groups.opened_with(games, who.group, key)
        owner, caller = (
            Selection(group.id),
            Caller("host" if groups.is_key_of(group, key) else "app"),
        )

    def work(batch: Batch, some: Sequence[StoredGame]) -> Changed:
        batch.namings.load([game.id for game in some if erases])
        changed, skipped = 0, []
        for game in some:
            try:
                changed += _replace_in(batch, game, caller, who, replace, erases=erases)
            except _Clash:
                skipped.append(game.id)
        return Changed(changed, skipped)

    selection = owner._replace(player=who.player, player_id=who.player_id)
    total, after = Changed(0, []), None
    while found := await games.store.ever_naming(selection, after, GAMES_IN_A_CHUNK):
        part = await write_chunk(games, [id for _, id in found], work)
        total, after = Changed(total.games + part.games, total.skipped + part.skipped), found[-1]
    return total


def _replace_in(
    batch: Batch, game: StoredGame, caller: Caller, who: Who, replace: _Replace, *, erases: bool
) -> bool:
    """Gives whether the game or its history changed."""
    log = batch.namings.of(game.id) if erases else []
    seatings = [*seatings_in(log), game.people]
    replaced = [list(seating) for seating in seatings]
    for seat in range(len(game.people)):
        for place in _places_of(who, seatings, seat):
            replaced[place][seat] = replace(game, seat, seatings[place][seat])
    *history, people = map(tuple, replaced)
    changes, change = changes_with(log, history), change_of_people(game, people)
    if change == Change("update") and changes == [entry.change for entry in log]:
        return False
    if erases:
        batch.namings.overwrite(game.id, changes)
    record(batch, game, caller, change)
    return True


def _places_of(who: Who, seatings: Sequence[Seating], seat: int) -> list[int]:
    """When the person held the seat, also before their name was corrected or after losing an id."""
    places = []
    for stay in stays_in(seatings, seat):
        if known := [place for place in stay if who.seat_in(seatings[place]) == seat]:
            last = seatings[known[-1]][seat]._replace(id=None)
            places += [n for n in stay if n <= known[-1] or seatings[n][seat] == last]
    return places
