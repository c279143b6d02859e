"""The examples in the OpenAPI document. Most replies are made by the real rules and serializers."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from onedie import errors, odds
from onedie.formats import read_rolls, sheet_csv
from onedie.games.access.keys import Keys
from onedie.games.access.privacy import RedactedGame
from onedie.games.play.turns import Rolled
from onedie.odds.results import Odds
from onedie.rules import Play, Position, position_from_play
from onedie.rules.validation_errors import validate
from onedie.stats import statistics
from onedie.storage import Change, HistoryEntry, StoredGame, StoredGroup
from onedie.storage.queries.series import Standing
from onedie.storage.schema.derived import Wins
from onedie.v1 import replies, serializers
from onedie.v1.problems import Problem, problem
from onedie.web.replies.statuses import STATUSES
from onedie.web.replies.throws_csv import throws_heading, throws_of
from onedie.wording import explainer

GAME_ID = "6f1c2a9e4b7d48c3a05e9d1b7c3f2e84"
PARAMETERS = {"id": GAME_ID, "index": 0, "variant": "runs"}

_PLAY: dict[str, Any] = {
    "variant": "long_shot",
    "players": ["Åse", "Bo"],
    "house_rules": {"rolls_per_player": 2},
    "rolls": [4, {"value": 6, "guess": "higher"}],
}
_TYPED = "4 h6"
_SITE = "https://dice.example"
# The statistics of one game of Match, played alone with two rolls, which were both fours.
_STATS = statistics.Stats(
    games=1,
    players=[statistics.PlayerStats(None, "Åse", games=1, contests=0, wins=0, points=1)],
    variants=[
        statistics.VariantStats(
            "match", 1, [0, 1], 1.0, [5 / 6, 1 / 6], statistics.BestScore(1, "Åse", GAME_ID)
        )
    ],
    die=statistics.DieStats([0, 0, 0, 2, 0, 0], None),
)

# An example for each operation that takes a JSON body, by the operation's id. Most of them work on
# the game that "games.create" makes.
REQUESTS: dict[str, object] = {
    "score": _PLAY,
    "scores": {"plays": [_PLAY, {"variant": "runs", "targets": [7]}], "include_rolls": True},
    "odds": _PLAY,
    "rolls.parse": _TYPED,
    "games.create": {
        "variant": "runs",
        "players": ["Åse", "Bo"],
        "rolls": [2],
        "metadata": {"table": "7"},
    },
    "games.update": {"players": ["Åse", "Bjørn"]},
    "games.roll": {"value": 4},
    "games.guess": {"guess": "higher"},
    "games.undo": {},
    "games.correct": {"value": 5},
    "games.rewrite": {"rolls": [2, 3, 1], "expected_version": 0},
    "games.rematch": {"variant": "sevens"},
    "games.add_player": {"name": "Cy", "player_id": "user-3"},
    "games.end": {},
    "games.issue_keys": {},
    "players.rename": {"player_id": "user-3", "name": "Cyril"},
    "players.forget": {"player_id": "user-3"},
    "groups.create": {"name": "Class 7B", "variant": "runs"},
    "groups.update": {"open": False},
}


def reply_examples() -> dict[str, object]:
    """Return an example of each reply, by its schema's name.

    The CSV replies have no schema, so they are listed by their operation's id.
    """
    position = position_from_play(Play(**_PLAY))
    sheet = position.sheet(explainer("en"))
    at = datetime(2026, 12, 24, 18, tzinfo=UTC)
    stored = StoredGame(
        id=GAME_ID,
        series_id=GAME_ID,
        position=position,
        key_sets=[],
        created_at=at,
        updated_at=at,
        version=2,
    )
    game = serializers.game(RedactedGame(stored), "en")
    new = stored._replace(version=0, position=Position(position.setup))
    keys = Keys("host_(a secret)", ["seat_(a secret)", "seat_(another)"])
    issued = serializers.issued_keys(stored, keys, _SITE)
    summary = serializers.summary(RedactedGame(stored))
    group = StoredGroup(GAME_ID[::-1], "Class 7B", None, "", at, at, "", None, "", variant="runs")
    bad_play = replies.ScoredPlay(
        None, problem(_error_from(lambda: position_from_play(Play(variant="runs", targets=[7]))))
    )
    variant = serializers.variant("runs", "en")
    wins = [Wins(person, False, 2 - person.number) for person in stored.people]
    last_roll = HistoryEntry(GAME_ID, 2, at, 0, Change("roll", 1, added=position.throws[1:]))
    shapes = [
        sheet,
        game,
        variant,
        _rounded(odds.odds_of(position)),
        serializers.created_game(RedactedGame(new), keys, _SITE, "en"),
        serializers.roll_result(Rolled(stored, position, last_roll, replayed=False), "en"),
        serializers.series(stored, Standing(3, wins), GAME_ID),
        replies.RenamedPlayer(12, []),
        replies.ForgottenPlayer(12),
        replies.GameList([game], None),
        replies.VariantList([variant], None),
        replies.SeatKeys(issued.seats, issued.links),
        replies.OwnSeat(1, is_host=False),
        issued,
        summary,
        replies.SummaryList([summary], None),
        replies.ScoredPlays([replies.ScoredPlay(sheet, None), bad_play]),
        serializers.group(group),
        serializers.created_group(group, "group_(a secret)", _SITE),
        _STATS,
        replies.ParsedRolls(read_rolls(_TYPED.encode()), []),
        replies.History([serializers.history_entry(last_roll)], None),
    ]
    throws = throws_heading("en") + throws_of(stored, "en")
    return {
        **{type(shape).__name__: json.loads(serializers.as_json(shape)) for shape in shapes},
        "WrittenPlay": position.as_play(),
        "games.export_csv": sheet_csv(sheet, "en").decode("utf-8-sig"),
        "export_csv": throws.decode("utf-8-sig"),
    }


def problem_examples() -> dict[str, Problem]:
    """Return an example of each error, by its code."""
    with_more_fields = [
        errors.VersionConflict(expected=2, version=3),
        _error_from(lambda: validate(Play, {"variant": "runs", "rolls": [2, 7]})),
        _error_from(lambda: read_rolls(b"2 7")),
    ]
    made = {type(error): error for error in with_more_fields}
    return {kind.code: problem(made.get(kind) or kind(kind.__doc__ or "")) for kind in STATUSES}


def _error_from(attempt: Callable[[], object]) -> errors.RequestError:
    try:
        attempt()
    except errors.RequestError as error:
        return error
    raise AssertionError("A bad example was accepted")


def _rounded(found: Odds) -> Odds:
    """Round the odds, since the last digits may differ between processors."""
    for player in found.players:
        player.expected_score = round(player.expected_score, 6)
        player.distribution = [round(chance, 6) for chance in player.distribution]
        player.win_chance = round(player.win_chance or 0, 6)
    if found.next_roll:
        for choice in found.next_roll.choices:
            choice.win_chance = round(choice.win_chance or 0, 6)
    return found
