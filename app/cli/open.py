"""``wristscan open``: the window."""

from pathlib import Path

import click


@click.command("open")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option(
    "--other",
    type=click.Path(path_type=Path),
    help="The other wrist, filmed apart. FILE is then the injured wrist's recording.",
)
def command(file: Path | None, other: Path | None) -> None:
    """Open the window, with a recording if one is named."""
    if other and not file:
        raise click.UsageError("--other needs FILE, the injured wrist's recording.")
    for path in (file, other):
        if path:
            path.stat()  # a mistyped name is best reported where it was typed
    from ..gui.launch import run_window

    raise click.exceptions.Exit(run_window(file, other=other))
