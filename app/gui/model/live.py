"""Learning curves, drawn while training runs."""

from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor

from ....models.evaluation.plots import thinned
from ..jobs import JobRunner
from ..plots import make_plot
from ..theme import colours
from ..widgets import Card, JobProgress

if TYPE_CHECKING:
    from ....models.evaluation.fitting import Curve

_REDRAW_MS = 120
_EARLIER_FITS = 24
_HIGHEST_ERROR = 1.0  # a published fit's held-out error can be millions


class LiveTraining(Card):
    def __init__(self, runner: JobRunner) -> None:
        self.progress = JobProgress(runner)
        self.plot = make_plot("Epoch", "Mean squared error")
        super().__init__("Training and validating", self.progress, self.plot)
        self.body.setStretchFactor(self.plot, 1)
        self._curves: list[Curve] = []
        self.plot.getAxis("bottom").setStyle(maxTickLevel=0)  # there are no half epochs
        self.plot.setLimits(yMin=0, yMax=_HIGHEST_ERROR)
        self._legend = self.plot.addLegend(offset=(-10, 10))
        self._earlier = [self.plot.plot(connect="finite") for _ in range(2)]
        self.lines = [self.plot.plot(name=name) for name in ("Training", "Held out")]
        self._timer = QTimer(self, interval=_REDRAW_MS)
        self._timer.timeout.connect(self._redraw)
        runner.busy_changed.connect(self._follow)

    def begin(self, caption: str) -> "list[Curve]":
        """Give the list to which one job adds its curves. A cancelled job keeps its old list."""
        self._curves = []
        self.progress.caption.setText(caption)
        self._legend.setLabelTextColor(colours().text)
        for _, name in self._legend.items:
            name.setText(name.text, color=colours().text)
        for line, earlier, token in zip(
            self.lines, self._earlier, (colours().accent, colours().fracture), strict=True
        ):
            faint = QColor(token)
            faint.setAlpha(60)
            line.setPen(pg.mkPen(token, width=2))
            earlier.setPen(pg.mkPen(faint, width=1))
            line.setData([], [])
            earlier.setData([], [])
        return self._curves

    def _follow(self, busy: bool) -> None:
        if busy:
            self._timer.start()
        else:
            self._timer.stop()

    def _redraw(self) -> None:
        curves = [curve for curve in self._curves[-_EARLIER_FITS - 1 :] if curve.validation]
        if not curves:
            return
        for line, earlier, name in zip(
            self.lines, self._earlier, ("training", "validation"), strict=True
        ):
            *past, latest = (_points(getattr(curve, name)) for curve in curves)
            gap = np.full((2, 1), np.nan)
            line.setData(*latest)
            if past:
                earlier.setData(*np.hstack([part for points in past for part in (points, gap)]))


def _points(errors: list[float]) -> np.ndarray:
    epochs = thinned(len(errors))
    return np.array([epochs + 1, np.minimum([errors[n] for n in epochs], _HIGHEST_ERROR)])
