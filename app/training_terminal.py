"""A report's words and tables in the terminal."""

import sys
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text as Plain

from ..models.wording import one_line
from .training_blocks import Block, Grid, Report, Text, Tiles

_PIPED_WIDTH = 120
_STYLES = {"warning": "yellow", "danger": "bold red", "caption": "dim"}


def print_report(report: Report, sections: int | None = None) -> None:
    """Print the first ``sections``, or all of them."""
    console = _console()
    console.print(_plain(report.title, "bold"))
    console.print(_plain(report.subtitle), soft_wrap=not console.is_terminal)
    for place, section in enumerate(report.sections[:sections]):
        if place:
            console.print()
            console.print(_plain(section.title.upper(), "bold"))
        print_blocks(section.build())


def print_blocks(blocks: Iterable[Block]) -> None:
    console = _console()

    def say(words: str, style: str = "") -> None:
        console.print(_plain(words, style), soft_wrap=not console.is_terminal)

    for block in blocks:
        if isinstance(block, Text):
            console.print()
            prefix = "Warning: " if block.role in ("warning", "danger") else ""
            say(prefix + block.words, _STYLES.get(block.role, ""))
        elif isinstance(block, Tiles):
            console.print()
            for tile in block.tiles:
                detail = tile.detail if tile.detail.startswith("of ") else f"({tile.detail})"
                say(f"{tile.name:<21}{tile.value} {detail}")
        elif isinstance(block, Grid):
            console.print()
            say(block.title, "bold")
            console.print(_table(block))
            if block.note:
                say(block.note, "dim")


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)


def _plain(words: str, style: str = "") -> Plain:
    return Plain(one_line(words), style)


def _table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, name in enumerate(grid.header):
        is_text = place < grid.text_columns
        table.add_column(_plain(name), justify="left" if is_text else "right", overflow="fold")
    for row in grid.rows:
        table.add_row(*map(_plain, row))
    return table
