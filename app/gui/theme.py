"""The window's colours, light and dark, by the job that each does."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias

from PySide6.QtCore import QObject, Qt, Signal, Slot
from PySide6.QtGui import QGuiApplication

from .style import apply_style

Mode: TypeAlias = Literal["system", "light", "dark"]
MODES: tuple[Mode, ...] = ("system", "light", "dark")


@dataclass(frozen=True)
class Colours:
    """There is no green: nothing here may look like an all-clear."""

    window: str
    card: str
    sunken: str  # inputs, tracks and alternate rows
    border: str
    text: str
    muted: str
    faint: str  # disabled text and background marks
    accent: str
    on_accent: str
    accent_soft: str
    fracture: str  # orange and blue stay apart in every kind of colour blindness
    sprain: str
    warning: str
    warning_soft: str
    danger: str
    danger_soft: str


LIGHT = Colours(
    window="#eef1f5",
    card="#ffffff",
    sunken="#f4f6f9",
    border="#d3d9e2",
    text="#18212e",
    muted="#556274",
    faint="#9aa4b2",
    accent="#1f5fbf",
    on_accent="#ffffff",
    accent_soft="#e1ecfc",
    fracture="#c4520a",
    sprain="#0072b2",
    warning="#7d5200",
    warning_soft="#fdf2d5",
    danger="#b3261e",
    danger_soft="#fce8e6",
)
DARK = Colours(
    window="#12161d",
    card="#1c222c",
    sunken="#161b23",
    border="#333c4a",
    text="#e7ebf1",
    muted="#a0abba",
    faint="#626d7d",
    accent="#74aaff",
    on_accent="#0b1422",
    accent_soft="#21334f",
    fracture="#f5a04a",
    sprain="#56b4e9",
    warning="#f2c75c",
    warning_soft="#392f16",
    danger="#ff9189",
    danger_soft="#40211f",
)


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.mode: Mode = "system"
        self.colours = LIGHT
        self._applied = False
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def set_mode(self, mode: Mode) -> None:
        """Style the whole application."""
        self.mode = mode
        self._apply()

    def _apply(self) -> None:
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        wanted = DARK if self.mode == "dark" or (self.mode == "system" and system_dark) else LIGHT
        if self._applied and wanted is self.colours:
            return
        self.colours, self._applied = wanted, True
        apply_style(wanted)
        self.changed.emit()


@cache
def theme() -> Theme:
    return Theme()


def colours() -> Colours:
    return theme().colours


class _Follower(QObject):
    def __init__(self, owner: QObject, repaint: Callable[[], object]) -> None:
        super().__init__(owner)
        self._repaint = repaint
        theme().changed.connect(self.repaint)

    @Slot()
    def repaint(self) -> None:
        self._repaint()


def follow_theme(owner: QObject, repaint: Callable[[], object]) -> None:
    """Call ``repaint`` now, and on every change of theme for as long as ``owner`` lives."""
    _Follower(owner, repaint).repaint()
