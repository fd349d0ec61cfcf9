"""Paint the score over two features, with the training cases and this child on it."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QHelpEvent,
    QImage,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from ....models.arrays import Floats
from ...pushes import figure, score_name
from ..theme import colours, follow_theme
from ..widgets import tooltip
from .rule_case import RuleCase, faded, push_colour, resized
from .surface_map import SurfaceMap

_KEY_PX = 142
_TINT = 0.45  # of the full colour at either end of the scale, so that the cases stand out
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_CENTRE = Qt.AlignmentFlag.AlignCenter


class SurfacePlot(QWidget):
    picked = Signal(object)  # {feature's place: value} under a pressed pointer

    def __init__(self) -> None:
        super().__init__()
        self.axes = (0, 1)
        self.map: SurfaceMap | None = None
        self.out_of_date = False
        self._case: RuleCase | None = None
        self._backdrop: QPixmap | None = None  # all that stands still during a drag
        self.setMinimumHeight(90)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Score surface")
        follow_theme(self, self._redraw)

    def show_case(self, case: RuleCase | None) -> None:
        self._case = case
        self.setAccessibleDescription(case.score_text if case else "")
        trying = bool(case and case.what_if)
        self.setCursor(Qt.CursorShape.CrossCursor if trying else Qt.CursorShape.ArrowCursor)
        self.update()

    def show_map(self, made: SurfaceMap | None) -> None:
        self.map, self.out_of_date = made, False
        self._redraw()

    def mark_out_of_date(self) -> None:
        self.out_of_date = True

    @property
    def frame(self) -> QRectF:
        line_px = self.fontMetrics().height()
        return QRectF(self.rect()).adjusted(line_px + 38, 4, -_KEY_PX - 12, -2 * line_px - 2)

    def place(self, x: float, y: float) -> QPointF:
        """Find where a pair of feature values lies, or the nearest place in the frame."""
        assert self.map
        surface, frame = self.map.surface, self.frame
        return QPointF(
            np.interp(x, surface.x_values[[0, -1]], (frame.left(), frame.right())),
            np.interp(y, surface.y_values[[0, -1]], (frame.bottom(), frame.top())),
        )

    def values_at(self, point: QPointF) -> dict[int, float]:
        assert self.map
        surface, frame = self.map.surface, self.frame
        x = np.interp(point.x(), (frame.left(), frame.right()), surface.x_values[[0, -1]])
        y = np.interp(point.y(), (frame.top(), frame.bottom()), surface.y_values[[-1, 0]])
        return {self.axes[0]: float(x), self.axes[1]: float(y)}

    def tip_at(self, point: QPointF) -> str:
        case = self._case
        if not (case and self.map and self.frame.contains(point)):
            return "The colour is the score that the model would give at each pair of values."
        pointed = self.values_at(point)
        values = [pointed.get(feature, value) for feature, value in enumerate(case.shown.values)]
        where = ", ".join(case.feature_text(*item) for item in pointed.items())
        if not case.model.covers(values)[0]:
            return f"{where}\nNo score: this is unlike the training cases."
        return f"{where}\n{score_name(case.model)} here: {figure(case.model.score(values)[0])}"

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self.tip_at(QPointF(event.pos()))), self)
            return True
        if event.type() in (QEvent.Type.Resize, QEvent.Type.DevicePixelRatioChange):
            self._redraw()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pressed = event.buttons() & Qt.MouseButton.LeftButton
        if pressed and self.map and self.frame.contains(event.position()):
            self.picked.emit(self.values_at(event.position()))

    def paintEvent(self, event: QPaintEvent) -> None:
        case = self._case
        if case is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.map is None:
                painter.setPen(colours().muted)
                painter.drawText(self.rect(), _CENTRE, "Working out the surface…")
                return
            self._backdrop = self._backdrop or self._paint_backdrop(case, self.map)
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setFont(resized(self.font(), 0.85, bold=True))
            if self.out_of_date:
                painter.fillRect(self.frame, faded(colours().card, 0.55))
                painter.setPen(colours().muted)
                painter.drawText(self.frame.adjusted(6, 4, 0, 0), "Updating…")
            across, up = self.axes
            child = self.place(case.child.values[across], case.child.values[up])
            shown = self.place(case.shown.values[across], case.shown.values[up])
            if case.what_if:
                painter.setPen(QPen(case.mark_colour, 1.5, Qt.PenStyle.DotLine))
                painter.drawLine(child, shown)
            self._paint_flag(painter, shown, case)
            _paint_diamond(painter, child, QColor(colours().text))
            if case.what_if:
                _paint_diamond(painter, shown, case.mark_colour, hollow=True)

    def _redraw(self) -> None:
        self._backdrop = None
        self.update()

    def _paint_flag(self, painter: QPainter, point: QPointF, case: RuleCase) -> None:
        """Write the score in a corner, where it hides none of the nearest cases."""
        words = case.score_text if case.what_if else f"This child\n{case.score_text}"
        room = self.frame.adjusted(5, 5, -5, -5)
        flag = painter.boundingRect(QRectF(), _CENTRE, words).adjusted(-6, -2, 6, 2)
        flag.moveTopRight(room.topRight())
        edge_y = flag.bottom()
        if flag.adjusted(-20, -20, 20, 20).contains(point):
            flag.moveBottomRight(room.bottomRight())
            edge_y = flag.top()
        painter.setPen(QPen(faded(case.mark_colour, 0.6), 1))
        painter.drawLine(point, QPointF(flag.left() + 12, edge_y))
        painter.setPen(QPen(case.mark_colour, 1))
        painter.setBrush(faded(colours().warning_soft if case.what_if else colours().card, 0.9))
        painter.drawRoundedRect(flag, 4, 4)
        painter.drawText(flag, _CENTRE, words)

    def _paint_backdrop(self, case: RuleCase, made: SurfaceMap) -> QPixmap:
        ratio, frame = self.devicePixelRatioF(), self.frame
        backdrop = QPixmap(self.size() * ratio)
        backdrop.setDevicePixelRatio(ratio)
        backdrop.fill(Qt.GlobalColor.transparent)
        side = len(made.lean)
        rgba = made.rgba(*((tint.red(), tint.green(), tint.blue()) for tint in _tints()))
        with QPainter(backdrop) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setFont(resized(self.font(), 0.85))
            _paint_no_score(painter, frame)
            painter.drawImage(frame, QImage(rgba, side, side, QImage.Format.Format_RGBA8888))
            painter.setPen(QPen(QColor(colours().text), 1.4))
            painter.drawLines(
                [QLineF(self.place(*ends[0]), self.place(*ends[1])) for ends in made.threshold_line]
            )
            model = case.model
            radius_px = 4 if len(model.sample_rows) <= 100 or frame.height() > 350 else 3
            for pair, positive in zip(
                model.sample_rows[:, list(self.axes)], model.sample_labels, strict=True
            ):
                _paint_case(painter, self.place(*pair), bool(positive), radius_px)
            self._paint_axes(painter, case, made)
            self._paint_key(painter, case)
        return backdrop

    def _paint_axes(self, painter: QPainter, case: RuleCase, made: SurfaceMap) -> None:
        frame, surface, line_px = self.frame, made.surface, self.fontMetrics().height()
        painter.setPen(colours().border)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(frame)
        painter.setPen(colours().muted)
        for tick, words in _ticks(surface.x_values, frame.width() / 55):
            x = self.place(tick, 0).x()
            painter.drawLine(QLineF(x, frame.bottom(), x, frame.bottom() + 3))
            painter.drawText(QRectF(x - 30, frame.bottom() + 2, 60, line_px), _CENTRE, words)
        for tick, words in _ticks(surface.y_values, frame.height() / 28):
            y = self.place(0, tick).y()
            painter.drawLine(QLineF(frame.left() - 3, y, frame.left(), y))
            painter.drawText(QRectF(0, y - line_px / 2, frame.left() - 5, line_px), _RIGHT, words)
        labels, units = case.model.feature_labels, case.model.feature_units
        across, up = (labels[n] + (f" ({units[n]})" if units[n] else "") for n in self.axes)
        painter.setPen(colours().text)
        below = QRectF(frame.left(), frame.bottom() + line_px + 1, frame.width(), line_px)
        painter.drawText(below, _CENTRE, across)
        painter.rotate(-90)
        painter.drawText(QRectF(-frame.bottom(), 0, frame.height(), line_px), _CENTRE, up)
        painter.rotate(90)

    def _paint_key(self, painter: QPainter, case: RuleCase) -> None:
        model, pitch_px = case.model, painter.fontMetrics().height() + 3
        line = QRectF(self.width() - _KEY_PX, 2, _KEY_PX, pitch_px)

        def write(words: str, indent_px: int = 20) -> QPointF:
            """Write the next line, and give the place of its mark."""
            room = line.adjusted(indent_px, 0, 0, 0)
            metrics = painter.fontMetrics()
            painter.setPen(colours().text if indent_px else colours().muted)
            words = metrics.elidedText(words, Qt.TextElideMode.ElideRight, int(room.width()))
            painter.drawText(room, _LEFT, words)
            line.translate(0, pitch_px)
            return QPointF(line.left() + 7, room.center().y())

        write(score_name(model), 0)
        bar = line.adjusted(11, 4, -16, -4)
        threshold = min(max(model.threshold, 0.01), 0.99)
        ramp = QLinearGradient(bar.topLeft(), bar.topRight())
        ramp.setStops(list(zip((0, threshold, 1), _tints(), strict=True)))
        painter.fillRect(bar, ramp)
        x = bar.left() + threshold * bar.width()
        painter.fillRect(QRectF(x - 0.7, bar.top() - 2, 1.4, bar.height() + 4), colours().text)
        painter.drawText(line.adjusted(0, 0, -5, 0), _RIGHT, "1")
        write("0", 0)
        mark = write(f"Threshold {figure(model.threshold)}")
        painter.fillRect(QRectF(mark.x() - 7, mark.y() - 0.7, 14, 1.4), colours().text)
        mark = write("No score")
        _paint_no_score(painter, QRectF(mark.x() - 7, mark.y() - 6, 14, 12))
        _paint_diamond(painter, write("This child"), QColor(colours().text), radius_px=6)
        line.translate(0, 4)
        write("Simulated training cases" if model.is_demonstration else "Training cases", 0)
        for positive in (True, False):
            _paint_case(painter, write(model.class_labels[positive]), positive, 4)
        if len(model.sample_rows) < model.n_cases:
            write(f"{len(model.sample_rows)} of {model.n_cases:,} shown", 0)


def _tints() -> list[QColor]:
    """Give the colours of the lowest score, the threshold and the highest."""
    paper = np.array(QColor(colours().sunken).getRgbF())
    ends = [np.array(push_colour(push).getRgbF()) for push in (-1, 1)]
    below, above = (paper + _TINT * (end - paper) for end in ends)
    return [QColor.fromRgbF(*mixed) for mixed in (below, paper, above)]


def _ticks(values: Floats, most: float) -> list[tuple[float, str]]:
    low, high = values[0], values[-1]
    least_step = (high - low) / max(most, 2)
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= least_step)
    decimals = max(-math.floor(math.log10(step) + 1e-9), 0)
    counts = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [(count * step, figure(count * step, decimals)) for count in counts]


def _paint_no_score(painter: QPainter, box: QRectF) -> None:
    painter.fillRect(box, QBrush(faded(colours().faint, 0.6), Qt.BrushStyle.BDiagPattern))


def _paint_case(painter: QPainter, point: QPointF, positive: bool, radius_px: float) -> None:
    painter.setPen(QPen(QColor(colours().card), 0.8))
    painter.setBrush(push_colour(1 if positive else -1))
    if positive:
        corners = ((0, -1.3), (1.2, 0.9), (-1.2, 0.9))
        painter.drawPolygon(QPolygonF([point + QPointF(*xy) * radius_px for xy in corners]))
    else:
        painter.drawEllipse(point, 0.9 * radius_px, 0.9 * radius_px)


def _paint_diamond(
    painter: QPainter, point: QPointF, colour: QColor, *, hollow: bool = False, radius_px: float = 9
) -> None:
    paper = QColor(colours().card)
    painter.setPen(QPen(colour if hollow else paper, 2))
    painter.setBrush(paper if hollow else colour)
    corners = ((0, -1), (1, 0), (0, 1), (-1, 0))
    painter.drawPolygon(QPolygonF([point + QPointF(*xy) * radius_px for xy in corners]))
