"""Progress, safe text and JSON on the terminal."""

import json
import sys
from typing import TypeVar

import click

from ...thermal.progress import Steps, finish

T = TypeVar("T")
_BAR_STEPS = 1000


def run_with_progress(steps: Steps[T], label: str) -> T:
    """Run slow work, with a bar on standard error when someone is watching."""
    with click.progressbar(
        length=_BAR_STEPS, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        return finish(steps, lambda fraction: bar.update(round(fraction * _BAR_STEPS) - bar.pos))


def printable(text: str) -> str:
    """Keep a user's text from sending the terminal control codes."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, allow_nan=False))
