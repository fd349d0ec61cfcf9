"""The parts of a report, described once and shown in the terminal, in HTML and in the window."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from .pushes import percent

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..models.evaluation.intervals import Estimate
    from ..models.evaluation.plots import Palette

UNDEFINED = "–"


@dataclass(frozen=True)
class Text:
    words: str
    role: Literal["body", "caption", "info", "warning", "danger"] = "body"


@dataclass(frozen=True)
class Tile:
    name: str
    value: str
    detail: str


@dataclass(frozen=True)
class Tiles:
    tiles: Sequence[Tile]


@dataclass(frozen=True)
class Grid:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_columns: int = 1  # from the left; the rest hold figures


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    draw: Callable[["Figure", "Palette"], None]


@dataclass(frozen=True)
class Charts:
    charts: Sequence[Chart]


Block: TypeAlias = Text | Tiles | Grid | Charts


@dataclass(frozen=True)
class Section:
    title: str
    build: Callable[[], Sequence[Block]]  # called only when the section is shown


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    sections: Sequence[Section]


def chart(title: str, caption: str, draw: Callable[..., None], *arguments: Any) -> Chart:
    """Describe a chart whose ``draw`` takes a figure, a palette, and then ``arguments``."""
    return Chart(title, caption, lambda figure, palette: draw(figure, palette, *arguments))


def number(value: float, form: str = ".2f") -> str:
    if math.isnan(value):
        return UNDEFINED
    return percent(value) if form == ".0%" else format(value, form)


def limits(estimate: "Estimate", form: str = ".2f") -> str:
    if math.isnan(estimate.low):
        return UNDEFINED
    return f"{number(estimate.low, form)} to {number(estimate.high, form)}"


def with_limits(estimate: "Estimate", form: str = ".2f") -> str:
    if math.isnan(estimate.value):
        return UNDEFINED
    return f"{number(estimate.value, form)} ({limits(estimate, form)})"


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else number(value, ".3f")
