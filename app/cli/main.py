"""The ``wristscan`` command. Each subcommand is imported only when it runs."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from ..errors import USER_ERRORS, describe_error
from ..version import VERSION

# Each module defines a click command named ``command``.
COMMAND_MODULES = {
    "open": "open",
    "demo": "demo",
    "analyse": "analyse",
    "info": "info",
    "convert": "convert",
    "simulate": "simulate",
    "batch": "batch",
    "cases": "cases",
    "train": "train",
    "compare": "compare",
    "experiments": "experiments",
    "rules": "rules",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMAND_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMAND_MODULES:
            return None
        return import_module(f".{COMMAND_MODULES[cmd_name]}", __package__).command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # the reader left, as `head` does; click ends quietly
        except USER_ERRORS as error:
            from ...models.wording import one_line

            # A message may quote a file, which must not be able to steer the terminal.
            lines = map(one_line, describe_error(error).split("\n"))
            raise click.ClickException("\n".join(lines)) from error


@click.group(
    cls=Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION, prog_name="wristscan")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Score a child's wrist injury from FLIR thermal video. For research use only.

    With no command, opens the window.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows gives redirected output a code page that has no minus sign.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    if ctx.invoked_subcommand is None:
        from .open import command

        ctx.invoke(command)
