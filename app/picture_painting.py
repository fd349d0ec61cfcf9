"""Paint an exam's picture with its regions and sides. Qt must be started first."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen, QPolygonF, QTransform

from ..thermal.features import CELL_PX, WARMEST_CELLS
from .exam import Exam, Reading
from .fonts import drawing_font
from .picture import INJURED_COLOUR, OTHER_COLOUR, ColourScale, colourise, palette, skin_scale

_DARK = QColor("#101418")


def to_qimage(rgb: NDArray[np.uint8]) -> QImage:
    rows, cols, _ = rgb.shape
    return QImage(rgb.tobytes(), cols, rows, 3 * cols, QImage.Format.Format_RGB888).copy()


def paint_view(
    painter: QPainter,
    box: QRectF,
    exam: Exam,
    view: int = 0,
    *,
    scale: ColourScale | None = None,
    text_px: float = 12,
    cells: bool = False,
    crop: QRect | None = None,
) -> QRectF:
    """Paint one of ``exam.views`` as large as fits in the middle of a box, and say where it lies.

    ``text_px`` sizes the labels and lines. ``cells`` marks the injured wrist's warmest cells.
    ``crop``, in the picture's pixels and inside it, is the part to show.
    """
    picture_c = exam.views[view].picture_c
    crop = crop or QRect(0, 0, picture_c.shape[1], picture_c.shape[0])
    picture_c = picture_c[crop.top() : crop.bottom() + 1, crop.left() : crop.right() + 1]
    zoom = min(box.width() / crop.width(), box.height() / crop.height())
    frame = QRectF(0, 0, crop.width() * zoom, crop.height() * zoom)
    frame.moveCenter(box.center())
    to_frame = QTransform(zoom, 0, 0, zoom, frame.left(), frame.top())
    to_frame.translate(0.5 - crop.left(), 0.5 - crop.top())

    painter.save()
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
    )
    painter.drawImage(frame, to_qimage(colourise(picture_c, scale or skin_scale(exam.views))))
    painter.setClipRect(frame, Qt.ClipOperation.IntersectClip)
    painter.setFont(drawing_font(text_px, bold=True))
    outlines = {}
    for side, reading in exam.wrists.items():
        if reading.placement.view == view and _shows(crop, reading):
            corners = [QPointF(*xy) for xy in reading.placement.region.vertices_xy]
            outlines[side] = to_frame.map(QPolygonF(corners))
            if cells and side == exam.injured:
                _mark_cells(painter, reading, to_frame)
            _outline(painter, outlines[side], side == exam.injured, text_px / 7)
    taken = [outline.boundingRect() for outline in outlines.values()]
    for side, outline in outlines.items():
        injured = side == exam.injured
        words = f"{side.upper()} · INJURED" if injured else side.upper()
        size = QFontMetricsF(painter.font()).size(0, words) + QSizeF(text_px, text_px / 3)
        taken.append(place_label(size, outline.boundingRect(), frame, taken))
        painter.setPen(QPen(_DARK, text_px / 14))
        painter.setBrush(QColor(INJURED_COLOUR if injured else OTHER_COLOUR))
        painter.drawRoundedRect(taken[-1], text_px / 4, text_px / 4)
        painter.drawText(taken[-1], Qt.AlignmentFlag.AlignCenter, words)
    painter.restore()
    return frame


def paint_scale(painter: QPainter, box: QRectF, scale: ColourScale, *, text_px: float = 12) -> None:
    """Paint a level colour bar, with degrees beneath it in the painter's pen."""
    bar = box.adjusted(text_px, 0, -1.7 * text_px, -1.5 * text_px)
    painter.save()
    painter.drawImage(bar, to_qimage(palette()[None]))
    painter.setFont(drawing_font(text_px))
    metrics = QFontMetricsF(painter.font())
    for tick_c in scale.ticks_c:
        x = bar.left() + bar.width() * (tick_c - scale.low_c) / (scale.high_c - scale.low_c)
        painter.drawLine(QPointF(x, bar.bottom()), QPointF(x, bar.bottom() + text_px / 4))
        words = str(tick_c).replace("-", "−")
        left = x - metrics.horizontalAdvance(words) / 2
        painter.drawText(QPointF(left, box.bottom() - text_px / 5), words)
    painter.drawText(QPointF(bar.right() + 0.4 * text_px, bar.center().y() + 0.36 * text_px), "°C")
    painter.restore()


def _shows(crop: QRect, reading: Reading) -> bool:
    """Tell whether a region's middle is in view. A label for one that is not would mislead."""
    return QRectF(crop).contains(*reading.placement.region.centre_xy)


def _outline(painter: QPainter, outline: QPolygonF, injured: bool, width: float) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(_DARK, 1.9 * width))
    painter.drawPolygon(outline)
    style = Qt.PenStyle.SolidLine if injured else Qt.PenStyle.DashLine
    painter.setPen(QPen(QColor(INJURED_COLOUR if injured else OTHER_COLOUR), width, style))
    painter.drawPolygon(outline)


def _mark_cells(painter: QPainter, reading: Reading, to_frame: QTransform) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(_DARK, 0.45 * to_frame.m11()))
    for x, y in reading.cells.corners_xy[:WARMEST_CELLS]:
        painter.drawRect(to_frame.mapRect(QRectF(x - 0.5, y - 0.5, CELL_PX, CELL_PX)))


def place_label(size: QSizeF, region: QRectF, frame: QRectF, taken: list[QRectF]) -> QRectF:
    """Put a label beside its own region, in the picture, and over as little else as it can."""
    gap = size.height() / 4
    across, down = (region.width() + size.width()) / 2, (region.height() + size.height()) / 2
    places = []
    for dx, dy in ((0, -down - gap), (0, down + gap), (-across - gap, 0), (across + gap, 0)):
        x = region.center().x() + dx - size.width() / 2
        y = region.center().y() + dy - size.height() / 2
        x = max(min(x, frame.right() - size.width() - gap), frame.left() + gap)
        y = max(min(y, frame.bottom() - size.height() - gap), frame.top() + gap)
        places.append(QRectF(QPointF(x, y), size))

    def covered(place: QRectF) -> float:
        return sum((place & other).width() * (place & other).height() for other in taken)

    return min(places, key=covered)
