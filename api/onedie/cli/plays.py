"""Builds a Position from a command's arguments and file, with errors that name its options."""

import re
import sys
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from io import BufferedReader
from pathlib import Path
from typing import Any, cast

from onedie.errors import CommandError, FieldError, InvalidRequest
from onedie.formats import MAX_BYTES, Reading, WrittenRoll, read
from onedie.formats.messages import passed_over, printable
from onedie.formats.seating import Seating, named_rolls, players_in, require_own_turns, seat_players
from onedie.formats.turns import may_lack_opening
from onedie.rules import VARIANTS, Play, Position, Setup, Throw, position_from_play
from onedie.rules.terms import MAX_THROWS
from onedie.rules.validation_errors import validate

Settings = dict[str, Any]


def variant_named(given: str) -> str:
    """Return the variant with this name or number. Raises CommandError if there is none."""
    wanted = re.sub("[- ]", "_", given.strip().lower())
    for name, variant in VARIANTS.items():
        if wanted in (name, str(variant.number)):
            return name
    close = get_close_matches(wanted, VARIANTS, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise CommandError(
        f"{given!r} is not a variant.{hint} Give 1 to {len(VARIANTS)}, or {', '.join(VARIANTS)}."
    )


def settings_of(
    variant: str | None,
    players: list[str] | None,
    targets: list[str] | None,
    *,
    first_seat: int | None,
    **house_rules: object,
) -> Settings:
    """Return a command's options as the fields of a Play, with None for any that was not given.

    `first_seat` is converted to count from 0. Raises CommandError for an unknown variant.
    """
    names = [name for option in players or () for name in option.split(",")]
    if len(names) == 1 and re.fullmatch("[1-9]", names[0]):
        names = [f"Player {number + 1}" for number in range(int(names[0]))]
    sums = re.findall(r"[^,\s]+", " ".join(targets or ()))
    return {
        "variant": None if variant is None else variant_named(variant),
        "players": names or None,
        "targets": [int(s) if re.fullmatch("[0-9]{1,9}", s) else s for s in sums] or None,
        "house_rules": {"first_seat": first_seat and first_seat - 1, **house_rules},
    }


def merge_with_export(given: Settings, reading: Reading) -> Settings:
    """Combine the command's options with the settings in an exported file. A given option wins.

    If the options name another variant, the file's variant-specific settings are dropped. If they
    give another number of players, only the file's variant is kept. Raises CommandError if neither
    names the variant.
    """
    exported = reading.settings
    variant = given["variant"] or exported.get("variant")
    if variant is None:
        raise CommandError("Name the game, as in `onedie score runs`. `onedie rules` lists them.")
    if given["players"] and len(given["players"]) != len(exported.get("players", ())):
        # The command gives another number of players than the file has, so ignore the file's
        # settings.
        exported = {}
    rules = exported.get("house_rules", {})
    if variant != exported.get("variant"):
        # Keep only the settings that every variant has.
        exported = {"players": exported.get("players")}
        rules = {name: rules.get(name) for name in ("first_seat", "rolls_per_player")}
    rules = rules | _without_none(given["house_rules"])
    return exported | _without_none(given) | {"variant": variant, "house_rules": rules}


def seated(given: Settings, reading: Reading) -> tuple[Settings, Seating]:
    """Return the settings for the file's rolls, with each player in a seat that gets their rolls.

    The players are the file's own unless the options name others. What had to be assumed is said on
    standard error. Raises CommandError or UnreadableRolls if the options do not fit the file.
    """
    settings = merge_with_export(given, reading)
    in_file = players_in(reading)[0]
    names = settings.get("players") or in_file or ["Player 1"]
    seating = seat_players(reading, names, given["house_rules"]["first_seat"])
    settings["players"] = [names[index] for index in seating.order]
    settings["house_rules"]["first_seat"] = seating.first_seat
    targets = settings.get("targets") or []
    if len(targets) == len(names) and given["targets"]:
        settings["targets"] = [targets[index] for index in seating.order]
    elif len(targets) == len(names) and (seats := seating.seats):
        # These are an export's targets, which are in the order of its own seats.
        settings["targets"] = [
            t for _, t in sorted(zip(map(seats.get, in_file), targets, strict=True))
        ]

    _tell_assumptions(given, settings, reading, seating)
    return settings, seating


def _tell_assumptions(given: Settings, used: Settings, reading: Reading, seating: Seating) -> None:
    names = [printable(name) for name in used["players"]]
    is_unsure = seating.turns and seating.turns.order in ("assumed", "dealt") and names[1:]
    if reading.turns and may_lack_opening(reading.turns):
        _tell(
            "All the players have equally many rolls, so the opening roll may be missing. The "
            "first roll was used as the opening roll. If that is wrong, put a line such as "
            "“Start: 3” above the rolls."
        )
    elif is_unsure and given["house_rules"]["first_seat"] is None:
        _tell(
            f"The file does not show who started. We assume that {names[seating.first_seat]} did. "
            "To change that, give --players in another order."
        )
    if given["targets"] and not given["players"] and seating.turns and names[1:]:
        _tell(f"The targets go to the file's players in this order: {', '.join(names)}.")


def _tell(message: str) -> None:
    print(f"onedie: {message}", file=sys.stderr)


def _without_none(settings: Settings) -> Settings:
    return {name: value for name, value in settings.items() if value is not None}


def reading_of(
    words: list[str] | None, file: str | None, column: str | None, *, by_player: bool
) -> Reading:
    """Read the rolls from the arguments or the file, and report skipped lines on standard error."""
    if words and file:
        raise CommandError("Give the rolls as arguments or with --file, not both.")
    if file is None:
        reading = read(" ".join(words), column, by_player=by_player) if words else Reading([])
    else:
        with opened(file) as source:
            content = source.read(MAX_BYTES + 1)
        try:
            reading = read(content, column, by_player=by_player)
        except ChildProcessError as error:
            raise CommandError(f"{error} Save the workbook as CSV instead.") from None
    for number, text in passed_over(reading):
        _tell(f"Passed over line {number}: {text}")
    return reading


def opened(file: str) -> BufferedReader:
    """Open the file, or standard input for "-"."""
    try:
        return cast(BufferedReader, sys.stdin.buffer) if file == "-" else Path(file).open("rb")
    except OSError as error:
        raise CommandError(f"Cannot read {file!r}: {error.strerror}.") from None


def game_of(settings: Settings, seating: Seating) -> Position:
    """Return the one game that the rolls make.

    Raises UnreadableRolls if a roll would go to another player than the file names, and
    CommandError if the settings or the rolls are invalid.
    """
    setup = position_of(settings | {"standing_guess": None}, []).setup
    require_own_turns(seating, named_rolls(seating), setup)
    return position_of(settings, seating.rolls)


def position_of(
    settings: Settings,
    rolls: Sequence[WrittenRoll],
    *,
    rolls_before: int = 0,
) -> Position:
    """Return the position for these settings and rolls. Raises CommandError if they are invalid.

    `rolls_before` is added to the roll's number in an error, for a game in the middle of a log.
    """
    throws = [{"value": roll.value, "guess": roll.guess} for roll in rolls[: MAX_THROWS + 1]]
    try:
        return position_from_play(validate(Play, {**settings, "rolls": throws}))
    except InvalidRequest as error:
        raise CommandError(
            _error_message(error.field_errors[0], rolls_before, len(rolls))
        ) from None


def consecutive_games(settings: Settings, seating: Seating) -> Iterator[Position]:
    """Split the rolls into consecutive whole games. Any rolls after the last one are left out.

    If the file says who threw, each game is started by whoever threw its first turn.
    """
    rolls = seating.rolls
    named = named_rolls(seating)
    seats = seating.seats or {}
    setup: Setup = position_of(settings, []).setup
    throws = (Throw(roll.value, roll.guess) for roll in rolls)
    start = 0
    while steps := list(setup.walk(throws)):
        game = list(rolls[start : start + len(steps)])
        if Position(setup, tuple(Throw(roll.value) for roll in game)).next:
            return
        # An opening roll takes no guess, but a continuous log may have a guess for every roll. So
        # in each game after the first, drop the first roll's guess.
        if start and setup.rules.needs_guess:
            game[0] = WrittenRoll(game[0].value, None)
        in_game = named[start : start + len(steps)]
        if start and in_game and in_game[1].name in seats:
            rules = settings["house_rules"] | {"first_seat": seats[in_game[1].name]}
            settings = settings | {"house_rules": rules}
        position = position_of(settings, game, rolls_before=start)
        require_own_turns(seating, in_game, position.setup)
        yield position
        start += len(steps)


def _error_message(field_error: FieldError, rolls_before: int, count: int) -> str:
    field, *steps = field_error.pointer.removeprefix("/house_rules").split("/")[1:]
    if field == "rolls" and (field_error.cause == "too_many_rolls" or not steps):
        return (
            f"{count:,} rolls are too many for one game. `onedie score --split` scores them as "
            "consecutive games; --players and --rolls-per-player make a game longer."
        )
    if field == "rolls":
        example = " Write it as h6 or l2." if field_error.cause == "missing_guess" else ""
        return f"Roll {rolls_before + int(steps[0]) + 1}: {field_error.detail}{example}"
    if field_error.cause == "empty_seat":
        return "--first-seat: There are not that many players."
    option = "guess" if field == "standing_guess" else field.replace("_", "-")
    which = f", number {int(steps[0]) + 1}" if steps else ""
    return f"--{option}{which}: {field_error.detail}"
