"""The `onedie odds` command."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from onedie.cli import options

if TYPE_CHECKING:
    from onedie.odds.results import NextRoll, Odds
    from onedie.rules import Position

_MIN_CHANCE_SHOWN = 0.005
_LONGEST_BAR = 30


def odds(
    variant: options.Variant = None,
    rolls: options.Rolls = None,
    file: options.File = None,
    players: options.Players = None,
    targets: options.Targets = None,
    rolls_per_player: options.RollsPerPlayer = None,
    first_seat: options.FirstSeat = None,
    match: options.Match = None,
    target_scoring: options.TargetScoring = None,
    guess: Annotated[
        Literal["higher", "lower"] | None,
        typer.Option(help="The guess that has been made for the next roll."),
    ] = None,
    as_json: options.Json = False,
    column: options.Column = None,
    by_player: options.ByPlayer = False,
) -> None:
    """Tell the best guess, the likely scores and who may win."""
    from onedie.cli import plays, printing
    from onedie.odds import odds_of

    settings = plays.settings_of(
        variant,
        players,
        targets,
        rolls_per_player=rolls_per_player,
        first_seat=first_seat,
        match=match,
        target_scoring=target_scoring,
    )
    reading = plays.reading_of(rolls, file, column, by_player=by_player)
    position = plays.game_of(*plays.seated(settings | {"standing_guess": guess}, reading))
    found = odds_of(position)
    if as_json:
        return printing.show_json(found)
    printing.show_title(position.setup.variant)
    if found.next_roll:
        _show_next_roll(found, found.next_roll)
    return _show_prospects(position, found) if position.next else _show_ranks(position)


def _show_next_roll(found: "Odds", ahead: "NextRoll") -> None:
    from onedie.cli.printing import add_row, new_table, show
    from onedie.odds.results import guess_for_the_win

    wins = [">Chance of winning"] if ahead.choices[0].win_chance is not None else []
    table = new_table("<Next roll", *(f">{face}" for face in range(1, 7)), ">Expected", *wins)
    for choice in ahead.choices:
        points = ["tie" if earned is None else earned for earned in choice.points]
        chance = [f"{choice.win_chance:.1%}"] if wins else []
        add_row(table, choice.guess or "points", *points, f"{choice.expected_points:.2f}", *chance)
    advice = f"Best guess: {ahead.best_guess}"
    if for_the_win := guess_for_the_win(found):
        advice += f" for points, but {for_the_win} for the win"
    show(table, *([advice] if ahead.choices[1:] else []), "")


def _show_prospects(position: "Position", found: "Odds") -> None:
    from onedie.cli.printing import add_row, new_table, show

    players = position.players
    wins = [">Chance of winning"] if players[1:] else []
    table = new_table("<Player", ">Score", ">Expected final", *wins)
    for player, ahead in zip(players, found.players, strict=True):
        chance = [f"{ahead.win_chance:.1%}"] if wins else []
        add_row(table, player.name, player.score, f"{ahead.expected_score:.2f}", *chance)

    spread = new_table(">Final score", *(f">{player.name}" for player in players), "<")
    distributions = [ahead.distribution for ahead in found.players]
    for score in range(max(map(len, distributions))):
        chances = [d[score] if score < len(d) else 0.0 for d in distributions]
        if max(chances) >= _MIN_CHANCE_SHOWN:
            bar = "" if wins else "#" * round(chances[0] / max(distributions[0]) * _LONGEST_BAR)
            add_row(spread, score, *(f"{chance:.1%}" for chance in chances), bar)

    methods = f"The chances of each score are {found.score_method}"
    methods += f", and those of winning are {found.win_method}" if wins else ""
    methods += f" (within {found.margin:.1%}, 95% of the time)" if found.margin else ""
    show(table, "", spread, "", f"{methods}. Scores under {_MIN_CHANCE_SHOWN:.1%} are not listed.")


def _show_ranks(position: "Position") -> None:
    from onedie.cli.printing import show
    from onedie.odds import odds_of
    from onedie.rules import Position

    from_start = odds_of(Position(position.setup))
    for player, prospects in zip(position.players, from_start.players, strict=True):
        percent = prospects.percent_beaten_by(player.score)
        show(f"{player.name} scored {player.score}: better than {percent}% of games.")
