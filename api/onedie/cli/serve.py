"""The `onedie serve` command."""

from pathlib import Path
from typing import Annotated

import typer


def serve(
    host: Annotated[
        str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port to listen on. 0 takes any free port.")
    ] = 8000,
    workers: Annotated[
        int, typer.Option(min=1, max=64, help="How many server processes to run.")
    ] = 1,
    lan: Annotated[
        bool,
        typer.Option(
            "--lan", help="Let phones on this network connect, and print a QR code for them."
        ),
    ] = False,
    cert: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Serve HTTPS with this PEM certificate.")
    ] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The certificate's private key.")
    ] = None,
) -> None:
    """Start the server: the API and the phone pages."""
    from onedie.server.run import run_server

    run_server(
        host or ("0.0.0.0" if lan else "127.0.0.1"), port, workers, lan=lan, cert=cert, key=key
    )
