"""A report as tabs of cards. Each tab is built when it is first opened."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QLabel,
    QLayout,
    QSizePolicy,
    QTabWidget,
    QWidget,
)

from ....models.wording import one_line
from ...training_blocks import Block, Chart, Grid, Report, Section, Text, Tile, Tiles
from ..widgets import GAP_PX, Card, column, holder, label, row, scrolling

_NARROWEST_CHART_PX = 400
_LONG_TEXT_CHARACTERS = 30


def words(text: str = "", role: str = "") -> QLabel:
    """Make a wrapping label that a long name from a file cannot widen."""
    made = label(one_line(text), role, wrap=True)
    made.setMinimumWidth(40)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


class ReportView(QWidget):
    """``actions`` stand beside the title."""

    def __init__(self, actions: QLayout) -> None:
        super().__init__()
        self.report: Report | None = None
        self.title, self.subtitle = words(role="heading"), words(role="muted")
        self.tabs = QTabWidget()
        self.tabs.currentChanged.connect(self._build_tab)
        heading = row(self.title, actions)
        heading.setStretch(0, 1)
        layout = column(heading, self.subtitle, self.tabs, gap_px=2)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def show_report(self, report: Report) -> None:
        self.report = None
        while old := self.tabs.widget(0):
            self.tabs.removeTab(0)
            old.setParent(None)
            old.deleteLater()
        self.title.setText(one_line(report.title))
        self.subtitle.setText(one_line(report.subtitle))
        for section in report.sections:
            self.tabs.addTab(holder(column()), section.title)
        self.report = report
        self._build_tab(0)

    def _build_tab(self, index: int) -> None:
        page = self.tabs.widget(index)
        layout = page.layout() if page else None
        if self.report and layout is not None and layout.isEmpty():
            layout.addWidget(_section(self.report.sections[index], self.width()))


def _section(section: Section, width_px: int) -> QWidget:
    layout = column(*(_block(block, width_px) for block in section.build()), None)
    layout.setContentsMargins(0, GAP_PX, 4, 0)
    return scrolling(layout)


def _block(block: Block, width_px: int) -> QWidget | QLayout:
    if isinstance(block, Text):
        return words(block.words, block.role)
    if isinstance(block, Tiles):
        return row(*map(_tile, block.tiles))
    return _table(block) if isinstance(block, Grid) else _ChartGrid(block.charts, width_px)


def _tile(tile: Tile) -> Card:
    figure = row(label(tile.value, "title"), None)
    parts = words(tile.name, "muted"), figure, words(tile.detail, "caption"), None
    card = Card("", column(*parts, gap_px=0))
    card.body.setContentsMargins(12, GAP_PX, GAP_PX, GAP_PX)
    card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return card


def _table(grid: Grid) -> Card:
    cells = QGridLayout()
    cells.setHorizontalSpacing(16)
    cells.setVerticalSpacing(4)
    for line, texts in enumerate([grid.header, *grid.rows]):
        if line:
            divider = QFrame()
            divider.setProperty("role", "divider")
            divider.setFixedHeight(1)
            cells.addWidget(divider, 2 * line - 1, 0, 1, len(texts))
        for place, text in enumerate(texts):
            cell = words(text, "" if line else "muted")
            is_long = len(text) > _LONG_TEXT_CHARACTERS
            if not is_long:
                cell.setWordWrap(False)
                cell.setMinimumWidth(0)
            if place >= grid.text_columns:
                cell.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            cells.addWidget(cell, 2 * line, place)
            cells.setColumnStretch(place, max(cells.columnStretch(place), 12 if is_long else 1))
    note = [words(grid.note, "caption")] if grid.note else []
    return Card("", words(grid.title, "strong"), cells, *note)


class _ChartGrid(QWidget):
    """Charts in as many columns as fit."""

    def __init__(self, charts: Sequence[Chart], width_px: int) -> None:
        from .charts import ChartCanvas

        super().__init__()
        self._canvases = [ChartCanvas(chart) for chart in charts]
        self._cards = []
        for chart, canvas in zip(charts, self._canvases, strict=True):
            heading = column(
                words(chart.title, "strong"), words(chart.caption, "caption"), gap_px=0
            )
            card = Card("", heading, canvas)
            card.body.setStretch(1, 1)
            self._cards.append(card)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(GAP_PX)
        self._columns = 0
        self._arrange(width_px)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Not at once: a scroll area ignores changes made while it is resizing its content.
        QTimer.singleShot(0, self, lambda: self._arrange(self.width()))

    def _arrange(self, width_px: int) -> None:
        count = len(self._cards)
        columns = min(max(width_px // _NARROWEST_CHART_PX, 1), count, 2 if count == 4 else 3)
        # In steps, so that a scroll bar's coming or going does not redraw every chart.
        height_px = width_px // max(columns, 2) // 100 * 60
        for canvas in self._canvases:
            canvas.setMinimumHeight(min(max(height_px, 280), 420))
        if columns == self._columns:
            return
        self._columns = columns
        for place, card in enumerate(self._cards):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(place, columns))
        for place in range(3):
            self._grid.setColumnStretch(place, int(place < columns))
