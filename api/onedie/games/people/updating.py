"""Replacing a game's names, ids, targets, metadata or computer seats, also through its series."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from onedie.errors import InvalidRequest, Mistake
from onedie.games.access.callers import Caller
from onedie.games.access.finality import require_not_closed, require_not_final
from onedie.games.chunks import in_chunks
from onedie.games.people.matching import Roster, number_of, recognised, roster_for
from onedie.games.people.renaming import Renaming, stays_in
from onedie.games.people.seats import change_of_people, check_computer_seats, check_player_ids
from onedie.games.play.die import with_computer_turns
from onedie.games.play.edits import require_editable
from onedie.games.service import GameService
from onedie.games.writes import (
    Receipt,
    WriteRequest,
    Written,
    fingerprint,
    record,
    require_writable,
    transact,
)
from onedie.rules.names import loose_likeness
from onedie.rules.validation import check_setup
from onedie.storage import Batch, StoredGame
from onedie.storage.records import FORGOTTEN, Person, Seating, seatings_in

MAX_METADATA_ENTRIES = 16

_FIELDS = ("name", "id")


class Update(NamedTuple):
    """What to replace in a game. None leaves it as it is."""

    players: Sequence[str] | None = None
    targets: Sequence[int] | None = None
    metadata: Mapping[str, str] | None = None
    player_ids: Sequence[str | None] | None = None
    computer_seats: Sequence[int] | None = None
    # The names, ids and metadata entries that this changes are changed in every game of the series.
    whole_series: bool = False
    # Their earlier values are overwritten in the history.
    erase_old: bool = False
    # The seats that are someone else's from this game on. Only the pages can say so.
    newcomers: Sequence[int] | None = None


async def update(games: GameService, call: WriteRequest, wanted: Update) -> Written:
    """Make the update in all the games that it reaches. An error changes none of them.

    The game itself comes last, with the receipt, so that a repeat finishes what an interrupted
    call left. Refuses a seat key, another number of names, new targets where rolls are final, and
    a name or id that another player has.
    """
    # A switch that is off stays out, so that a request stored by release 1.0.0 hashes as it did.
    request = {n: v for n, v in wanted._asdict().items() if v is not False} | {"action": "update"}
    mark = fingerprint({**request, "expected_version": call.expected_version})
    roster = await roster_for(games, call) if wanted.players or wanted.player_ids else Roster()

    def is_begun(game: StoredGame) -> bool:
        return game.renaming == mark

    def plan(batch: Batch, game: StoredGame, caller: Caller, receipt: Receipt) -> _Patch | Written:
        caller.require_host("update the game")
        if not is_begun(game):
            require_not_final(game, caller, batch.groups.get)
            if _reaches_names_or_results(game, wanted):
                require_not_closed(game, caller, batch.groups.get, "change names or other games")
            _check(game, caller, wanted)
        patch = _Patch(games, batch, game, caller, wanted, roster)
        is_alone = game.id == game.series_id and not game.rematch_id
        if is_alone or not (wanted.whole_series or patch.moved):
            return patch.finish(batch, game, caller, receipt)
        return patch

    def begin(batch: Batch, game: StoredGame, *_: object) -> None:
        batch.save(game._replace(renaming=mark))

    patch = await transact(games, call, request, plan, is_begun=is_begun)
    if isinstance(patch, Written):
        return patch
    if not is_begun(patch.game):
        await patch.check_others()
        if repeated := await transact(games, call, request, begin, is_begun=is_begun):
            return repeated
    await patch.run()
    return await transact(games, call, request, patch.finish, is_begun=lambda _: True)


def _reaches_names_or_results(game: StoredGame, wanted: Update) -> bool:
    names = game.position.setup.players
    people = (tuple(wanted.players or names), tuple(wanted.player_ids or game.player_ids))
    reaches_back = wanted.whole_series or wanted.erase_old or bool(wanted.newcomers)
    return reaches_back or people != (names, game.player_ids)


def _check(game: StoredGame, caller: Caller, wanted: Update) -> None:
    old = game.position.setup
    if not wanted.erase_old:
        require_writable(game, caller)
    if wanted.players and len(wanted.players) != len(old.players):
        detail = f"Give as many names as before, {len(old.players)}, in seat order."
        raise InvalidRequest.at("/players", detail)
    names, targets = tuple(wanted.players or old.players), tuple(wanted.targets or ())
    new = check_setup(old._replace(players=names, targets=targets or old.targets))
    if new.targets != old.targets:
        require_editable(game)
    check_player_ids(wanted.player_ids or game.player_ids, len(names))
    check_computer_seats(wanted.computer_seats or (), new)


class _Patch(Renaming):
    """One update of `game`, and what it means for the other games of the series."""

    def __init__(
        self,
        games: GameService,
        batch: Batch,
        game: StoredGame,
        caller: Caller,
        wanted: Update,
        roster: Roster,
    ) -> None:
        super().__init__(games, caller, erases=wanted.erase_old)
        self.game, self._wanted = game, wanted
        self._people, self._newcomers = self._reseated(roster)
        self._seats = {p.number: s for s, p in enumerate(game.people) if p.number != FORGOTTEN}
        # By seat and field: those that change, and the earlier values of those to erase.
        self._changed: set[tuple[int, str]] = set()
        self._erased: dict[tuple[int, str], set[str | None]] = {}
        past = seatings_in(batch.namings.of(game.id)) if self.erases else []
        for field, sent in zip(_FIELDS, (wanted.players, wanted.player_ids), strict=True):
            pairs = enumerate(zip(game.people, self._people, strict=True))
            changed = [s for s, (was, now) in pairs if getattr(was, field) != getattr(now, field)]
            self._changed |= {(seat, field) for seat in changed}
            for seat in (changed or range(len(sent))) if sent and self.erases else ():
                self._erased[seat, field] = {getattr(p[seat], field) for p in past if p[seat:]}
        old, new = game.metadata, game.metadata if wanted.metadata is None else wanted.metadata
        self._entries = {n: new.get(n) for n in (*old, *new) if old.get(n) != new.get(n)}

    def _reseated(self, roster: Roster) -> tuple[list[Person], list[int]]:
        """Give the new seating and the seats whose person changes, and note who is merged."""
        wanted, before = self._wanted, self.game.people
        people = list(before)
        for field, sent in zip(_FIELDS, (wanted.players, wanted.player_ids), strict=True):
            for seat, value in enumerate(sent or ()):
                people[seat] = _with(people[seat], field, value)
        newcomers = [
            seat
            for seat, (was, now) in enumerate(zip(before, people, strict=True))
            if seat in (wanted.newcomers or ())
            or (was.number == FORGOTTEN and now != was)
            # Through a whole series, a new id is the same person's.
            or not (wanted.whole_series or now.id == was.id or roster.may_be(was, now.id))
        ]
        staying = [person.number for seat, person in enumerate(before) if seat not in newcomers]
        leaving = [before[seat].number for seat in wanted.newcomers or ()]
        arrivals = [(people[seat].id, people[seat].name) for seat in newcomers]
        found = recognised(arrivals, (), roster, staying + leaving)
        for seat, person in zip(newcomers, found, strict=True):
            people[seat] = people[seat]._replace(number=number_of(person))
        present = [person.number for person in (*before, *people)]
        for was, now in zip(before, people, strict=True):
            is_renamed = loose_likeness(was.name) != loose_likeness(now.name)
            takes = now.number == was.number and (is_renamed or now.id not in (None, was.id))
            if takes and (other := roster.to_merge(now, present)) is not None:
                self.moved.setdefault(self.game.series_id, {})[other] = now.number
        return people, newcomers

    async def find(self) -> list[str]:
        merged = self.moved.get(self.game.series_id, {})
        return [
            id
            for id, _, people in await self.games.store.seatings(self.game.series_id)
            if id != self.game.id
            and (self._wanted.whole_series or any(person.number in merged for person in people))
        ]

    async def check_others(self) -> None:
        """Refuses the update if any other game of the series could not take it."""
        for chunk in in_chunks(await self.find(), 100):
            await asyncio.to_thread(self._check_each, await self.games.store.games(chunk))

    def _check_each(self, others: Sequence[StoredGame]) -> None:
        for other in others:
            people = tuple(self.person(other, seat) for seat in range(len(other.people)))
            metadata = self._merged_metadata(other)
            if (people, metadata) == (other.people, other.metadata):
                continue
            _, ids, names = zip(*people, strict=True)
            try:
                _check(other, self.caller, Update(names, player_ids=ids, erase_old=self.erases))
                if len(metadata) > MAX_METADATA_ENTRIES:
                    detail = f"This would make over {MAX_METADATA_ENTRIES} entries. Remove some."
                    raise InvalidRequest.at("/metadata", detail)
            except InvalidRequest as error:
                pointer, detail, cause = error.mistakes[0]
                detail = f"In game {other.id} of the series: {detail}"
                raise InvalidRequest([Mistake(pointer, detail, cause)]) from None

    def finish(self, batch: Batch, game: StoredGame, caller: Caller, receipt: Receipt) -> Written:
        """Change the game itself. A latecomer who has been added meanwhile stays."""
        wanted, game = self._wanted, self.with_keys_moved(batch, game)
        people, computers = self.people(game), wanted.computer_seats
        _, ids, names = zip(*people, strict=True)
        sent = tuple(wanted.targets or ())
        targets = sent and sent + (game.position.setup.targets or ())[len(sent) :]
        change = change_of_people(game, people)
        change = change._replace(
            players=names if wanted.players else None,
            player_ids=ids if wanted.player_ids else change.player_ids,
            targets=targets if targets and len(set(targets)) == len(targets) else None,
            metadata=wanted.metadata,
            computer_seats=None if computers is None else tuple(sorted(set(computers))),
        )
        change = with_computer_turns(self.games.die, game, change, caller.author)
        written = record(batch, game._replace(renaming=None), caller, change, receipt)
        self.erase(batch, written.game, game.people)
        # A rematch that has been made since the last pass has copied the old values.
        while game.rematch_id and wanted.whole_series:
            game = batch.games([game.rematch_id])[0]
            if not self.apply(batch, game):
                break
        return written

    def _seat_of(self, game: StoredGame, person: Person) -> int | None:
        """Find the seat in which the update changes this person from another game, if any."""
        seat = self._seats.get(person.number) if self._wanted.whole_series else None
        is_left = seat in self._newcomers and game.created_at < self.game.created_at
        return None if is_left else seat

    def person(self, game: StoredGame, seat: int) -> Person:
        person = game.people[seat]
        if game.id == self.game.id:
            return self._people[seat] if seat < len(self._people) else person
        merged = self.moved.get(game.series_id, {})
        person = person._replace(number=merged.get(person.number, person.number))
        if (own := self._seat_of(game, person)) is None:
            return person
        if own in self._newcomers:
            return self._people[own]
        for field in _FIELDS:
            value, erased = getattr(person, field), self._erased.get((own, field))
            is_old = erased and (value in erased or game.created_at < self.game.created_at)
            if (own, field) in self._changed or (is_old and value is not None):
                person = _with(person, field, getattr(self._people[own], field))
        return person

    def erased(self, game: StoredGame, past: Sequence[Seating], seat: int) -> Mapping[int, Person]:
        """Erase all who have held the seat in this game, and only the person in others."""
        stays, is_own = stays_in(past, seat), game.id == self.game.id
        own = seat if is_own else self._seat_of(game, past[-1][seat])
        erased = {n: past[n][seat] for stay in (stays if is_own else stays[-1:]) for n in stay}
        for field in (field for field in _FIELDS if (own, field) in self._erased):
            now = getattr(game.people[seat], field)
            erased = {
                place: person if getattr(person, field) is None else _with(person, field, now)
                for place, person in erased.items()
            }
        return erased

    def metadata(self, game: StoredGame) -> Mapping[str, str]:
        return dict(list(self._merged_metadata(game).items())[:MAX_METADATA_ENTRIES])

    def _merged_metadata(self, game: StoredGame) -> Mapping[str, str]:
        return _merged(game.metadata, self._entries if self._wanted.whole_series else {})

    def erased_metadata(self, game: StoredGame, old: Mapping[str, str]) -> Mapping[str, str]:
        is_reached = self._wanted.whole_series or game.id == self.game.id
        if self._wanted.metadata is None or not is_reached:
            return old
        names = [name for name in old if name in self._entries or not self._entries]
        return _merged(old, {name: game.metadata.get(name) for name in names})


def _with(person: Person, field: str, value: str | None) -> Person:
    return person._replace(name=value or "") if field == "name" else person._replace(id=value)


def _merged(old: Mapping[str, str], new: Mapping[str, str | None]) -> dict[str, str]:
    """Apply the changes to the metadata. None removes an entry."""
    return {name: value for name, value in {**old, **new}.items() if value is not None}
