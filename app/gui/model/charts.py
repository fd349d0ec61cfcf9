"""A report's chart on the screen, drawn by the same code as in the HTML file."""

from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSizePolicy

from ....models.evaluation.plots import Palette
from ...training_blocks import Chart
from ...training_drawing import drawing
from ..theme import colours, follow_theme


class ChartCanvas(FigureCanvasQTAgg):
    def __init__(self, chart: Chart) -> None:
        super().__init__(Figure(layout="constrained", dpi=96))
        self.chart = chart
        self._drawn_in: Palette | None = None
        self.setAccessibleName(chart.title)
        self.setAccessibleDescription(chart.caption)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        follow_theme(self, self._invalidate)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def draw(self) -> None:
        theme = colours()
        palette = Palette(
            background=theme.card,
            text=theme.text,
            muted=theme.muted,
            border=theme.border,
            accent=theme.accent,
            positive=theme.fracture,
            negative=theme.sprain,
        )
        with drawing(palette):
            if palette != self._drawn_in:
                self.figure.clear()
                self.figure.set_facecolor(palette.background)
                self.chart.draw(self.figure, palette)
                self._drawn_in = palette
            super().draw()

    def draw_idle(self) -> None:
        """Leave the work to the next paint, so that a chart out of sight costs nothing."""
        self._invalidate()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the page scrolls

    def _invalidate(self) -> None:
        self._draw_pending = True  # matplotlib's paintEvent draws when this is set
        self.update()
