"""The options that several commands share, and the check on the files that they write."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..errors import InputError

PATH = click.Path(path_type=Path, readable=False)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")
model_option = click.option(
    "--model",
    type=PATH,
    help="A model file. By default the active model, or else the embedded demonstration.",
)
_WRIST_OPTIONS = (
    click.option(
        "--injured",
        required=True,
        type=click.Choice(["left", "right"], case_sensitive=False),
        help="The child's own injured side.",
    ),
    click.option("--other", type=PATH, help="The uninjured wrist, if it was filmed apart."),
    click.option("--roi", type=PATH, help="A JSON file of regions, in place of the proposed ones."),
    click.option(
        "--swap-sides/--keep-sides",
        default=None,
        help="Say whether the picture is a mirror image. Needed only if the camera flags one.",
    ),
)


def wrist_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add ``injured``, ``other``, ``roi`` and ``swap_sides``."""
    for option in reversed(_WRIST_OPTIONS):
        command = option(command)
    return command


def check_output_kind(path: Path | None, suffix: str, *inputs: Path | None) -> None:
    """Check an output, if one is named, and let it replace only a file of its own kind.

    A slip of the tab key would otherwise destroy a backup, a table or an exported recording.
    """
    from ..outputs import check_output

    if path is None:
        return
    check_output(path, *inputs)
    if path.suffix.lower() != suffix and path.exists() and path.stat().st_size:
        raise InputError(
            f"{path} exists and is not a {suffix} file, so it is not written over. "
            f"Choose a name that ends in {suffix}."
        )
