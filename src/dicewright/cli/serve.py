"""`dicewright serve`."""

from typing import Annotated

import typer

from dicewright.cli import options as o
from dicewright.cli.output import examples


@examples("dicewright serve", "dicewright serve rules.py abilities.toml --port 8123 --no-browser")
def serve(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE ...]", help="Files to show in the gallery.")
    ] = None,
    port: Annotated[int | None, o.option("--port", "N", "The port to listen on.", min=0, max=65535)] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
    timeout: o.Timeout = o.TIMEOUT,
) -> None:
    """Open the workbench in a browser."""
    from dicewright.web.server import run_workbench

    run_workbench(files or [], port, open_browser=not no_browser, timeout=timeout)
