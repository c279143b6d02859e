"""The arguments and options that several commands share."""

from typing import Annotated, Literal

import typer

Variant = Annotated[
    str | None,
    typer.Argument(
        help="The game's name or number, as `onedie rules` lists it. Leave it out if the "
        "file is an export."
    ),
]
Rolls = Annotated[
    list[str] | None,
    typer.Argument(
        help="The rolls, such as 2 3 1. In a guessing game, put h for higher or l for "
        "lower before each: 4 h6 l2."
    ),
]
File = Annotated[
    str | None,
    typer.Option(
        "--file",
        "-f",
        metavar="FILE",
        help="Read the rolls from this text, CSV or .xlsx file. Give - for standard input.",
    ),
]
Column = Annotated[
    str | None, typer.Option(help="The file's column of rolls: its heading, or its number from 1.")
]
ByPlayer = Annotated[
    bool,
    typer.Option("--by-player", help="Each column, or each labelled line, has one player's rolls."),
]
Players = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAMES",
        help="The players' names, such as Åse,Bo, or how many players there are, from 1 to 4. "
        "Without it, any names in the file are used.",
    ),
]
Targets = Annotated[
    list[str] | None,
    typer.Option(metavar="SUMS", help="In target_sum, each player's target, such as 7,8."),
]
RollsPerPlayer = Annotated[
    int | None, typer.Option(help="How many times each player rolls.", show_default="10")
]
FirstSeat = Annotated[
    int | None, typer.Option(min=1, max=4, help="Who starts, counting from 1.", show_default="1")
]
Match = Annotated[
    Literal["any", "all"] | None,
    typer.Option(
        help="In match_any, whether a roll must match any earlier number or all of them.",
        show_default="any",
    ),
]
TargetScoring = Annotated[
    Literal["any_roll", "own_roll"] | None,
    typer.Option(
        help="In target_sum, whether a target scores on anyone's roll or only on its owner's.",
        show_default="any_roll",
    ),
]
Language = Annotated[
    Literal["en", "nb"],
    typer.Option(help="The language of the rules and explanations: English or Norwegian."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, as the API gives it.")]
