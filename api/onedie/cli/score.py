"""The `onedie score` command."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from onedie.cli import options
from onedie.errors import CommandError

if TYPE_CHECKING:
    from onedie.cli.plays import Settings
    from onedie.formats.seating import Seating
    from onedie.wording import Language


def score(
    variant: options.Variant = None,
    rolls: options.Rolls = None,
    file: options.File = None,
    players: options.Players = None,
    targets: options.Targets = None,
    rolls_per_player: options.RollsPerPlayer = None,
    first_seat: options.FirstSeat = None,
    match: options.Match = None,
    target_scoring: options.TargetScoring = None,
    split: Annotated[
        bool,
        typer.Option(
            "--split",
            help="Cut a long list of rolls into consecutive games, and say whether the die "
            "looks fair.",
        ),
    ] = False,
    lines: Annotated[
        bool, typer.Option("--lines", help="Score each line as a game, in a file of any size.")
    ] = False,
    language: options.Language = "en",
    as_json: options.Json = False,
    column: options.Column = None,
    by_player: options.ByPlayer = False,
) -> None:
    """Score rolls from arguments, a file or standard input."""
    from onedie.cli import plays, printing
    from onedie.wording import explainer

    settings = plays.settings_of(
        variant,
        players,
        targets,
        rolls_per_player=rolls_per_player,
        first_seat=first_seat,
        match=match,
        target_scoring=target_scoring,
    )
    if not rolls and not file and sys.stdin.isatty():
        raise CommandError("Give some rolls, as in `onedie score runs 2 3 1`, or use --file.")
    if lines:
        from onedie.cli.lines import score_lines
        from onedie.formats import Reading

        if rolls or split or column or by_player:
            raise CommandError(
                "--lines reads --file or standard input. Leave out rolls, --split, --column and "
                "--by-player."
            )
        settings = plays.merge_with_export(settings, Reading([]))
        return score_lines(settings, file or "-", language, as_json=as_json)
    reading = plays.reading_of(rolls, file or (None if rolls else "-"), column, by_player=by_player)
    settings, seating = plays.seated(settings, reading)
    if split:
        return _score_log(settings | {"standing_guess": None}, seating, language, as_json=as_json)
    sheet = plays.game_of(settings, seating).sheet(explainer(language))
    return printing.show_json(sheet) if as_json else printing.show_sheet(sheet, language)


def _score_log(
    settings: "Settings", seating: "Seating", language: "Language", *, as_json: bool
) -> None:
    from onedie.cli import plays, printing
    from onedie.odds import fairness, odds_of
    from onedie.rules.terms import FACES
    from onedie.wording import die_verdict

    rolls = seating.rolls
    start = plays.position_of(settings, [])
    totals = []
    left_over = len(rolls)
    for game in plays.consecutive_games(settings, seating):
        totals.append([player.score for player in game.players])
        left_over -= len(game.throws)
    means = [sum(scores) / len(scores) for scores in zip(*totals, strict=True)]
    odds = odds_of(start)
    expected = [player.expected_score for player in odds.players]
    faces = [sum(roll.value == face for roll in rolls) for face in FACES]
    if as_json:
        found = {
            "games": totals,
            "mean": means or None,
            "expected": expected,
            "left_over": left_over,
        }
        die = {"faces": faces, "p_value": fairness.p_value(faces)}
        return printing.show_json({"players": start.setup.players, **found, "die": die})

    table = printing.new_table("<Game", *(f">{name}" for name in start.setup.players))
    for number, scores in enumerate(totals, 1):
        printing.add_row(table, number, *scores)
    if means:
        printing.add_row(table, "Mean", *(f"{mean:.2f}" for mean in means), style="bold")
    label = "Expected" if odds.score_method == "exact" else "Expected (simulated)"
    printing.add_row(table, label, *(f"{mean:.2f}" for mean in expected))
    printing.show_title(start.setup.variant)
    counts = printing.new_table("<Face", *(f">{face}" for face in FACES))
    printing.add_row(counts, "Throws", *faces)
    verdict = die_verdict(fairness.verdict(faces), len(rolls), language)
    return printing.show(
        table,
        "",
        f"Games: {len(totals):,}. Rolls left over: {left_over:,}.",
        "",
        counts,
        "",
        verdict,
    )
