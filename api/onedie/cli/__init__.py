"""The `onedie` command.

Each subcommand imports the heavy modules only when it runs, so that the command starts fast.
"""

import io
import sys
from typing import Annotated

import typer

from onedie import __version__
from onedie.cli import backup, copy, games, groups, odds, purge, rules, score, serve
from onedie.errors import CommandError, RequestError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    serve.serve,
    score.score,
    odds.odds,
    rules.rules,
    backup.backup,
    backup.restore,
    purge.purge,
    copy.copy,
):
    app.command()(command)
app.add_typer(games.app, name="games")
app.add_typer(groups.app, name="groups")


@app.callback(invoke_without_command=True)
def _onedie(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Score Paul Hoemke's ten games for one die."""
    if version:
        print(f"onedie {__version__}")
        raise typer.Exit


def main() -> None:
    """Run the command in `sys.argv`.

    An expected error is printed as one line on standard error, and the exit status is then 2.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Replace characters that the terminal cannot encode, so that printing a name cannot crash.
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="onedie")
    except (CommandError, RequestError) as error:
        print(f"onedie: {error}", file=sys.stderr)
        sys.exit(2)
