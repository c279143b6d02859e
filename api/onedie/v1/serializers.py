"""Converts stored games and groups to the API's replies."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from onedie.formats import WrittenRoll
from onedie.games.access.keys import Keys
from onedie.games.access.privacy import RedactedGame
from onedie.games.groups.groups import house_rules_of
from onedie.games.play.turns import Rolled
from onedie.games.writes import Written
from onedie.rules import VARIANTS, Position, Throw, position_from_play
from onedie.rules.play import example_play
from onedie.storage import HistoryEntry, StoredGame, StoredGroup
from onedie.storage.queries.series import Standing
from onedie.storage.schema.derived import counted_winners
from onedie.v1 import replies
from onedie.v1.requests import HIDDEN_METADATA
from onedie.v1.routing import redacted
from onedie.web.replies import links
from onedie.web.requests.language import accepted_language
from onedie.wording import Language, explainer, variant_name, variant_rules

NO_STORE = {"Cache-Control": "no-store"}
# Every write refuses this entry. If hidden metadata read as empty, a program that added an entry to
# it and wrote it back would wipe the real ones.
_IN_PLACE_OF_METADATA = {
    HIDDEN_METADATA: "To read this game's metadata, send its host's, group's or app's key as "
    "Authorization: Bearer <key>."
}


def reply(shape: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(as_json(shape), status, headers, "application/json")


def as_json(shape: object) -> bytes:
    """Encode a reply as JSON."""
    return msgspec.json.encode(shape)


async def written_reply(request: Request, written: Written) -> Response:
    shape = game(await redacted(request, written.game), accepted_language(request))
    return reply(shape, headers=replay_headers(replayed=written.replayed))


def replay_headers(*, replayed: bool) -> dict[str, str]:
    return {"Idempotent-Replayed": "true"} if replayed else {}


def location_of(request: Request, stored: StoredGame | StoredGroup) -> dict[str, str]:
    kind = "games" if isinstance(stored, StoredGame) else "groups"
    return {"Location": f"{request.scope['root_path']}/v1/{kind}/{stored.id}"}


def game(stored: RedactedGame, language: Language) -> replies.Game:
    return replies.Game(**_game_fields(stored, language))


def summary(stored: RedactedGame) -> replies.Summary:
    """Return the game's Summary, which is the game without its rolls."""
    # Score a copy of the position, also for `_stored_fields`, so that a long list does not keep
    # every game's scoring in memory.
    position = stored.position.without_cache()
    stored = stored._replace(position=position)
    return replies.Summary(
        variant=position.setup.variant,
        status=position.status,
        house_rules=position.setup.house_rules,
        players=position.players,
        next=position.next,
        winners=position.winners,
        **_stored_fields(stored),
    )


def created_game(
    stored: RedactedGame, keys: Keys, site: str, language: Language
) -> replies.CreatedGame:
    issued = issued_keys(stored, keys, site)
    own = replies.Keys(issued.seats, issued.host)
    return replies.CreatedGame(**_game_fields(stored, language), keys=own, links=issued.links)


def issued_keys(stored: StoredGame, keys: Keys, site: str) -> replies.IssuedKeys:
    host, *others = (links.join_link(site, stored.id, key) for key in (keys.host, *keys.seats))
    addresses = replies.Links(links.watch_link(site, stored.id), host, others)
    return replies.IssuedKeys(keys.seats, keys.host, addresses)


def _game_fields(stored: RedactedGame, language: Language) -> dict[str, Any]:
    sheet = stored.position.sheet(explainer(language))
    return {name: getattr(sheet, name) for name in sheet.__slots__} | _stored_fields(stored)


def _stored_fields(stored: RedactedGame) -> dict[str, Any]:
    return {
        "id": stored.id,
        "version": stored.version,
        "dice": stored.dice,
        "metadata": _IN_PLACE_OF_METADATA if stored.has_hidden_metadata else stored.metadata,
        "created_at": stored.created_at,
        "updated_at": stored.updated_at,
        "rematch_id": stored.rematch_id,
        "finished_at": stored.finished_at,
        "player_ids": stored.player_ids,
        "computer_seats": stored.computer_seats,
        "played_at": stored.played_at,
        "counted_winners": counted_winners(stored),
    }


def roll_result(rolled: Rolled, language: Language) -> replies.RollResult:
    first = len(rolled.position.throws) - len(rolled.entry.change.added or ())
    sheet = rolled.position.sheet(explainer(language), from_row=first)
    *ties, roll = (row for row in sheet.rolls if row.source != "computer")
    return replies.RollResult(
        roll=roll,
        ties=ties,
        computer_rolls=sheet.rolls[len(ties) + 1 :],
        version=rolled.entry.version,
        status=sheet.status,
        players=sheet.players,
        next=sheet.next,
        winners=sheet.winners,
    )


def group(stored: StoredGroup) -> replies.Group:
    """Return the group as anyone with its id may see it."""
    house_rules = house_rules_of(stored)
    return replies.Group(
        stored.id, stored.name, stored.is_open, stored.variant, house_rules, stored.dice
    )


def created_group(stored: StoredGroup, key: str, site: str) -> replies.CreatedGroup:
    """Return the group with its key and its links."""
    addresses = replies.GroupLinks(
        board=links.board_link(site, stored.id),
        start=None if stored.app else links.start_link(site, stored.id),
        host=links.group_host_link(site, stored.id, key),
    )
    return replies.CreatedGroup(**msgspec.to_builtins(group(stored)), key=key, links=addresses)


def variant(name: str, language: Language) -> replies.Variant:
    rules = VARIANTS[name]
    return replies.Variant(
        variant=name,
        number=rules.number,
        name=variant_name(name, language),
        rules=variant_rules(name, language),
        needs_guess=rules.needs_guess,
        needs_targets=rules.needs_targets,
        example=written_play(position_from_play(example_play(name))),
    )


def written_play(position: Position) -> replies.WrittenPlay:
    play = position.as_play()
    play["house_rules"] = position.setup.house_rules
    play["rolls"] = [WrittenRoll(throw.value, throw.guess) for throw in position.throws]
    return cast(replies.WrittenPlay, play)


def series(stored: StoredGame, standing: Standing, latest_id: str) -> replies.Series:
    names = stored.position.setup.players
    players = map(
        replies.SeriesPlayer, range(len(names)), names, (each.wins for each in standing.wins)
    )
    return replies.Series(standing.games, list(players), latest_id)


def history_entry(entry: HistoryEntry) -> replies.HistoryEntry:
    change = entry.change
    fields = {**change._asdict(), **(change.setup._asdict() if change.setup else {})}
    for name in ("removed", "added"):
        fields[name] = fields[name] and _logged(fields[name], change.start or 0)
    fields.update(rematch_id=change.rematch_id or None, players=fields["players"] or None)
    given = {n: fields[n] for n in replies.Change.__annotations__ if fields.get(n) is not None}
    return replies.HistoryEntry(
        entry.version, entry.at, change.action, entry.author, cast(replies.Change, given)
    )


def _logged(throws: Sequence[Throw], start: int) -> list[replies.LoggedThrow]:
    return [replies.LoggedThrow(i, t.value, t.guess, t.source) for i, t in enumerate(throws, start)]
