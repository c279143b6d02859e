"""The rows that follow from a game: tags to find it by, and results to add up."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import sha256
from typing import Any

from onedie.rules import Setup
from onedie.rules.names import loose_likeness, names_across_games
from onedie.rules.terms import FACES, HouseRules
from onedie.storage.records import FORGOTTEN, LogEntry, Seating, StoredGame, seatings_in

FACE_COLUMNS = ("ones", "twos", "threes", "fours", "fives", "sixes")


def tags_of(
    app: str | None,
    group_id: str | None,
    player_ids: Iterable[str | None],
    names: Iterable[str | None],
    metadata: Iterable[tuple[str, str]],
) -> Iterator[str]:
    """The tags under which this app and this group find such a game.

    A tag is a hash, so it is short and any text can be stored.
    """
    facts = [*_facts(player_ids, names), *(("metadata", *entry) for entry in metadata)]
    return _tags(app, group_id, facts)


def former_tags_of(
    app: str | None, group_id: str | None, ids: Iterable[str | None], names: Iterable[str | None]
) -> Iterator[str]:
    """As `tags_of`, for the ids and names that stand in a game's history."""
    return _tags(app, group_id, [("former", *fact) for fact in _facts(ids, names)])


def tag_rows(game: StoredGame, log: Iterable[LogEntry] = ()) -> list[dict[str, Any]]:
    """`log` has the game's entries that name anybody."""
    owners, people = (game.app, game.group_id), game.people
    former = {person for seating in seatings_in(log) for person in seating}
    ids, names = {person.id for person in people}, {person.name for person in people}
    tags = {
        *tags_of(*owners, ids, names, game.metadata.items()),
        *former_tags_of(*owners, {p.id for p in former} - ids, {p.name for p in former} - names),
    }
    return [{"tag": tag, "created_at": game.created_at, "game_id": game.id} for tag in tags]


def result_rows(game: StoredGame) -> list[dict[str, Any]]:
    position = game.position
    if not (winners := position.winners):
        return []
    throws = list(zip(position.throws, position.steps, strict=True))
    logged = Counter((step.seat or 0, t.value) for t, step in throws if t.source == "client")
    computers = {step.seat for throw, step in throws if throw.source == "computer"}
    people = _players_of(game.people)
    is_contest, terms = len(position.players) > 1, _terms_of(position.setup)
    return [
        {
            "game_id": game.id,
            "seat": player.seat,
            "player": None if player.seat in computers else people[player.seat],
            "player_id": player_id,
            "name": player.name,
            "score": player.score,
            "contests": int(is_contest),
            "wins": int(is_contest and player.seat in winners),
            "terms": terms,
            **{
                column: logged[player.seat, face]
                for face, column in zip(FACES, FACE_COLUMNS, strict=True)
            },
        }
        for player, player_id in zip(position.players, game.player_ids, strict=True)
    ]


def setup_with(variant: str, terms: str) -> Setup:
    """A set-up that has these terms, with numbers for names."""
    seats, targets, house_rules = json.loads(terms)
    players = tuple(map(str, range(seats)))
    return Setup(variant, players, targets and tuple(targets), HouseRules(**house_rules))


def _terms_of(setup: Setup) -> str:
    # Seen from whoever starts, so that a rematch has the same terms as the game before it.
    first, targets = setup.house_rules.first_seat, setup.targets
    house_rules = replace(setup.house_rules, first_seat=0).as_dict()
    terms = [len(setup.players), targets and targets[first:] + targets[:first], house_rules]
    return json.dumps(terms, separators=(",", ":"))


def _facts(ids: Iterable[str | None], names: Iterable[str | None]) -> list[tuple[str, ...]]:
    return [
        *(("id", id) for id in ids if id is not None),
        *(("name", loose_likeness(name)) for name in names if name is not None),
    ]


def _tags(app: str | None, group_id: str | None, facts: list[tuple[str, ...]]) -> Iterator[str]:
    for owner in (("app", app), ("group", group_id)):
        if owner[1] is not None:
            yield from (_hash(*owner, *fact) for fact in facts)


def _players_of(people: Seating) -> list[str | None]:
    """For each seat, a hash that is the same for the same person. None for the forgotten."""
    names = iter(names_across_games([person.name for person in people if person.id is None]))
    hashes = [_hash("name", next(names)) if p.id is None else _hash("id", p.id) for p in people]
    return [None if p.number == FORGOTTEN else h for p, h in zip(people, hashes, strict=True)]


def _hash(*parts: str | None) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:32]
