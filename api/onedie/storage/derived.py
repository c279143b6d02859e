"""The rows that follow from a game: tags to find it by, and results to add up."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import sha256
from typing import Any

from onedie.rules import Setup
from onedie.rules.names import likeness
from onedie.rules.terms import FACES, HouseRules
from onedie.storage.records import StoredGame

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
    facts = [
        *(("id", id) for id in player_ids if id is not None),
        *(("name", likeness(name)) for name in names if name is not None),
        *(("metadata", *entry) for entry in metadata),
    ]
    for owner in (("app", app), ("group", group_id)):
        if owner[1] is not None:
            yield from (_hash(*owner, *fact) for fact in facts)


def tag_rows(game: StoredGame) -> list[dict[str, Any]]:
    names = game.position.setup.players
    tags = tags_of(game.app, game.group_id, game.stored_player_ids, names, game.metadata.items())
    return [{"tag": tag, "created_at": game.created_at, "game_id": game.id} for tag in set(tags)]


def result_rows(game: StoredGame) -> list[dict[str, Any]]:
    position = game.position
    if not (winners := position.winners):
        return []
    throws = list(zip(position.throws, position.steps, strict=True))
    logged = Counter((step.seat or 0, t.value) for t, step in throws if t.source == "client")
    computers = {step.seat for throw, step in throws if throw.source == "computer"}
    is_contest, terms = len(position.players) > 1, _terms_of(position.setup)
    return [
        {
            "game_id": game.id,
            "seat": player.seat,
            "player": None if player.seat in computers else _person(player_id, player.name),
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


def _person(player_id: str | None, name: str) -> str:
    return _hash("name", likeness(name)) if player_id is None else _hash("id", player_id)


def _hash(*parts: str | None) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:32]
