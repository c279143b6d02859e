"""One person in all the games of a group or an app: renaming them, and forgetting them."""

import asyncio
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from onedie.errors import InvalidRequest
from onedie.games.access.callers import Caller
from onedie.games.access.keys import digest
from onedie.games.groups import groups
from onedie.games.people.matching import Roster
from onedie.games.people.renaming import Renaming, stays_in
from onedie.games.service import GameService
from onedie.rules.names import likeness, loose_likeness
from onedie.storage import Selection, StoredGame
from onedie.storage.records import FORGOTTEN, Person, Seating
from onedie.storage.series import Seated

_GAMES_WITH_KNOWN_NAMES = 500


class Who(NamedTuple):
    """Names a person in a group's or an app's games, by an id or else by a name that has no id."""

    player: str | None = None
    player_id: str | None = None
    group: str | None = None

    def seat_in(self, people: Seating) -> int | None:
        """Find the person's seat. If two names are nearly alike, only the exact one counts."""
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


async def rename(
    games: GameService, key: str | None, who: Who, name: str, *, erase_old: bool = False
) -> Changed:
    """Give the person this name in every game.

    Someone known only by name is merged with whoever has the new name, and a game in which both
    sat is skipped. Refuses both or neither of a name and an id, and a key that is not the group's
    or an app's.
    """
    renaming = _Everywhere(games, *await _opened(games, key, who), who, name, erases=erase_old)
    return Changed(await renaming.run(), renaming.skipped)


async def preview_rename(
    games: GameService, key: str | None, who: Who, name: str
) -> tuple[bool, bool]:
    """Whether `rename` would merge the person with another, and whether it would skip a game."""
    caller, selection = await _opened(games, key, who)
    renaming = _Everywhere(games, caller, selection, who, name, erases=False)
    if not await renaming.find() or who.player is None:
        return False, False
    is_own = loose_likeness(name) == loose_likeness(who.player)
    others, _ = await games.store.seatings_naming(selection._replace(player=name))
    is_taken = any(Who(name).seat_in(each.people) is not None for each in others)
    return is_taken and not is_own, bool(renaming.skipped)


async def forget(games: GameService, key: str | None, who: Who) -> Changed:
    """Erase the person's name and id everywhere, and end their keys. Refuses what `rename` does."""
    forgetting = _Everywhere(games, *await _opened(games, key, who), who, None, erases=True)
    return Changed(await forgetting.run(), [])


async def company_in(games: GameService, group_id: str) -> list[tuple[str, list[str]]]:
    """List the names in the group's latest games, each with the other players of its last game."""
    found: dict[str, tuple[str, list[str]]] = {}
    for people in await games.store.latest_seatings(group_id, _GAMES_WITH_KNOWN_NAMES):
        names = [person.name for person in people if person.number != FORGOTTEN]
        for name in names:
            found.setdefault(loose_likeness(name), (name, [n for n in names if n != name]))
    return [found[key] for key in sorted(found)]


async def _opened(games: GameService, key: str | None, who: Who) -> tuple[Caller, Selection]:
    if (who.player is None) == (who.player_id is None):
        raise InvalidRequest.at("", "Give either player, which is a name, or player_id.")
    selection = Selection(who.group, player=who.player, player_id=who.player_id)
    if who.group is None:
        app = games.app_keys.require_app(key, "Without a group, this")
        return Caller("app"), selection._replace(app=app)
    group = await groups.opened_with(games, who.group, key)
    return Caller("host" if groups.is_key_of(group, key) else "app"), selection


class _Everywhere(Renaming):
    """Gives one person a new `name` in the selection's games or, with None, forgets them."""

    def __init__(
        self,
        games: GameService,
        caller: Caller,
        selection: Selection,
        who: Who,
        name: str | None,
        *,
        erases: bool,
    ) -> None:
        super().__init__(games, caller, erases=erases)
        self._selection, self._who, self._name = selection, who, name
        # By series, the numbers that the person has in it.
        self._numbers: dict[str, set[int]] = {}
        self.skipped: list[str] = []

    async def find(self) -> list[str]:
        seatings, naming = await self.games.store.seatings_naming(self._selection)
        return await asyncio.to_thread(self._plan, seatings, naming)

    def _plan(self, seatings: Sequence[Seated], naming: set[str]) -> list[str]:
        chains: dict[str, list[Seating]] = {}
        for _, series, people in seatings:
            chains.setdefault(series, []).append(people)
            if (seat := self._who.seat_in(people)) is not None:
                self._numbers.setdefault(series, set()).add(people[seat].number)
        for series in chains.keys() & self._numbers.keys():
            for number in self._numbers[series]:
                if self._name is None:
                    self.moved.setdefault(series, {})[number] = FORGOTTEN
                elif self._who.player_id is None and series not in self.moved:
                    other = Roster(chains[series]).to_merge(Person(number, None, self._name))
                    if other is not None and other not in self._numbers[series]:
                        self.moved[series] = {other: number}
        self.skipped = [each.game_id for each in seatings if self._is_skipped(each.people)]
        # The games that name the person come last, since a repeat finds the others by them.
        others = [
            id
            for id, series, people in seatings
            if id not in naming
            and any(
                p.number in self.moved.get(series, ()) or self._lacks_id(series, p) for p in people
            )
        ]
        ids = others + [each.game_id for each in seatings if each.game_id in naming]
        skipped = set(self.skipped)
        return [id for id in ids if id not in skipped]

    def _lacks_id(self, series: str, person: Person) -> bool:
        """Whether this is the person with the wanted id, in a game from before they had it."""
        is_theirs = person.number in self._numbers.get(series, ())
        return is_theirs and person.id is None and self._who.player_id is not None

    def _is_skipped(self, people: Seating) -> bool:
        seat = self._who.seat_in(people)
        if self._name is None or self._who.player is None or seat is None:
            return False
        return people[seat].name != self._name and any(
            like(other.name) == like(self._name)
            for other in people[:seat] + people[seat + 1 :]
            for like in [loose_likeness if other.id is None else likeness]
        )

    def _replaced(self, game: StoredGame, seat: int, person: Person) -> Person:
        if self._name is not None:
            return person._replace(name=self._name)
        taken = {loose_likeness(p.name) for p in game.people[:seat] + game.people[seat + 1 :]}
        start = int(digest(f"{game.id} {seat}"), 16)
        names = (f"?{(start + step) % 10_000:04}" for step in count())
        return Person(FORGOTTEN, None, next(name for name in names if name not in taken))

    def person(self, game: StoredGame, seat: int) -> Person:
        person = game.people[seat]
        if self._who.seat_in(game.people) == seat or self._lacks_id(game.series_id, person):
            return self._replaced(game, seat, person)
        merged = {} if self._name is None else self.moved.get(game.series_id, {})
        return person._replace(number=merged.get(person.number, person.number))

    def erased(self, game: StoredGame, past: Sequence[Seating], seat: int) -> Mapping[int, Person]:
        """Give what replaces the person in this seat's history. A later name is kept."""
        places = []
        for stay in stays_in(past, seat):
            known = [
                place
                for place in stay
                if self._who.seat_in(past[place]) == seat
                or self._lacks_id(game.series_id, past[place][seat])
            ]
            if known:
                last = past[known[-1]][seat]._replace(id=None)
                places += [n for n in stay if n <= known[-1] or past[n][seat] == last]
        return {place: self._replaced(game, seat, past[place][seat]) for place in places}
