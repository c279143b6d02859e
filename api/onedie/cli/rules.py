"""The `onedie rules` command."""

from typing import Annotated

import typer

from onedie.cli import options


def rules(
    variant: Annotated[
        str | None,
        typer.Argument(help="The game's name or number. Without it, all ten are listed."),
    ] = None,
    language: options.Language = "en",
) -> None:
    """Explain the games."""
    from onedie.cli import plays, printing
    from onedie.rules import VARIANTS, score
    from onedie.rules.play import example_play
    from onedie.wording import explainer, texts, variant_rules

    names = [plays.variant_named(variant)] if variant else list(VARIANTS)
    for name in names:
        printing.show_title(name, language)
        printing.show(variant_rules(name, language))
        if variant:
            for row in score(example_play(name), explainer(language)).rolls:
                printing.show(f"  {row.value}  {row.explanation}")
        print()
    printing.show(texts(language, "rules")["turns"])
