"""The marks on the picture: outlines, cells, handles and labels."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF, QTransform

from ....thermal.arrays import Point
from ....thermal.features import CELL_PX, WARMEST_CELLS, Cells
from ...fonts import drawing_font

STAGE = "#0b0d11"  # dark in both themes, so that the colours of the skin always read the same
TEXT_PX = 12
HANDLE_PX = 4.0


def polygon(points_xy: Iterable[Point], to_screen: QTransform) -> QPolygonF:
    return to_screen.map(QPolygonF([QPointF(x, y) for x, y in points_xy]))


def tag_size(text: str) -> QSizeF:
    return QFontMetricsF(drawing_font(TEXT_PX, bold=True)).size(0, text) + QSizeF(14, 7)


def paint_tag(painter: QPainter, box: QRectF, text: str, colour: str | None = None) -> None:
    """Write on a coloured label or, with no colour, on a dark one."""
    painter.setFont(drawing_font(TEXT_PX, bold=bool(colour)))
    painter.setPen(QPen(QColor(STAGE), 1) if colour else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour) if colour else QColor(24, 28, 36, 215))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor(STAGE if colour else "#ffffff"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def paint_outline(
    painter: QPainter, outline: QPolygonF, colour: str, style: Qt.PenStyle, *, closed: bool = True
) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(QColor(STAGE), 3.6), QPen(QColor(colour), 1.8, style)):
        painter.setPen(pen)
        (painter.drawPolygon if closed else painter.drawPolyline)(outline)


def paint_cells(painter: QPainter, cells: Cells, to_screen: QTransform, *, scored: bool) -> None:
    """Rule every usable cell faintly, and put a dot in each of the warmest of a scored region."""
    boxes = [
        to_screen.mapRect(QRectF(x - 0.5, y - 0.5, CELL_PX, CELL_PX))
        for x, y in cells.corners_xy.tolist()
    ]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(QColor(0, 0, 0, 42), 0))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRects(boxes)
    painter.restore()
    if scored and boxes:
        radius = min(max(boxes[0].width() / 7, 1.2), 4.0)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(11, 13, 17, 205))
        for box in boxes[:WARMEST_CELLS]:
            painter.drawEllipse(box.center(), radius, radius)


def paint_corners(painter: QPainter, outline: QPolygonF, colour: str) -> None:
    painter.setPen(QPen(QColor(STAGE), 1.2))
    painter.setBrush(QColor(colour))
    reach = QPointF(HANDLE_PX, HANDLE_PX)
    painter.drawRects([QRectF(corner - reach, corner + reach) for corner in outline.toList()])


def paint_turn_handle(painter: QPainter, foot: QPointF, handle: QPointF, colour: str) -> None:
    paint_outline(painter, QPolygonF([foot, handle]), colour, Qt.PenStyle.SolidLine, closed=False)
    painter.setPen(QPen(QColor(STAGE), 1.2))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(handle, 7.5, 7.5)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(STAGE), 1.5))
    painter.drawArc(QRectF(handle - QPointF(3.6, 3.6), QSizeF(7.2, 7.2)), 60 * 16, 280 * 16)
