"""The arguments and options that several commands share."""

from typing import Annotated, Literal

import typer

Variant = Annotated[
    str | None,
    typer.Argument(help="A name or number from `onedie rules`. An exported file needs none."),
]
Rolls = Annotated[list[str] | None, typer.Argument(help="Such as 2 3 1, or with guesses 4 h6 l2.")]
File = Annotated[
    str | None,
    typer.Option("--file", "-f", metavar="FILE", help="Text, CSV or .xlsx; - is standard input."),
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
        metavar="NAMES", help="Such as Åse,Bo. Or how many, 1 to 4. The default is the file's own."
    ),
]
Targets = Annotated[
    list[str] | None, typer.Option(metavar="SUMS", help="For target_sum, one each, such as 7,8.")
]
RollsPerPlayer = Annotated[
    int | None, typer.Option(help="How many times each player rolls.", show_default="10")
]
FirstSeat = Annotated[
    int | None, typer.Option(min=1, max=4, help="Who starts, counting from 1.", show_default="1")
]
Match = Annotated[
    Literal["any", "all"] | None,
    typer.Option(help="For match_any: match one earlier number, or all.", show_default="any"),
]
TargetScoring = Annotated[
    Literal["any_roll", "own_roll"] | None,
    typer.Option(help="For target_sum: on whose rolls.", show_default="any_roll"),
]
Language = Annotated[Literal["en", "nb"], typer.Option(help="Of the rules and explanations.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, as the API gives it.")]
