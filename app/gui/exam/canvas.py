"""A thermal picture that zooms, pans and tells the temperature under the pointer."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from .overlay import STAGE, paint_tag, tag_size
from .player import Picture

MAX_ZOOM = 16.0
ZOOM_STEP = 1.25
_SMOOTH_BELOW = 5.0  # screen pixels to one of the picture's; past this they are shown as squares


class Canvas(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self.zoom = 1.0  # 1 fits the whole picture
        self.pointer: QPointF | None = None
        self._centre = QPointF()  # the point of the picture that lies mid-widget, once zoomed
        self._grabbed: QPointF | None = None
        self.setMouseTracking(True)
        self.setMinimumSize(160, 160)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def set_picture(self, picture: Picture | None) -> None:
        self.picture = picture
        self.update()

    def to_screen(self) -> QTransform:
        """Map the picture's (x, y), in which pixel centres are whole numbers, to the widget's."""
        if self.picture is None:
            return QTransform()
        rows, cols = self.picture.degrees_c.shape
        scale = self.zoom * min(self.width() / cols, self.height() / rows)
        shift = []
        for centre, pixels, room in (
            (self._centre.x(), cols, self.width()),
            (self._centre.y(), rows, self.height()),
        ):
            spare = room - pixels * scale
            wanted = room / 2 - (centre + 0.5) * scale
            shift.append((spare / 2 if spare >= 0 else min(max(wanted, spare), 0)) + scale / 2)
        return QTransform(scale, 0, 0, scale, *shift)

    def to_picture(self, position: QPointF) -> QPointF:
        return self.to_screen().inverted()[0].map(position)

    def picture_box(self) -> QRectF:
        size = QSizeF(self.picture.image.size()) if self.picture else QSizeF()
        return self.to_screen().mapRect(QRectF(QPointF(-0.5, -0.5), size))

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        about = QRectF(self.rect()).center() if about is None else about
        held = self.to_picture(about)
        self.zoom = min(max(self.zoom * factor, 1.0), MAX_ZOOM)
        self._hold(held, about)

    def fit(self) -> None:
        self.zoom_by(0)

    def fill_around(self, xy: tuple[float, float]) -> None:
        """Zoom until the picture fills the widget, with a point as near the middle as can be."""
        self.fit()
        box = self.picture_box()
        if not box.isEmpty():
            self.zoom = min(max(self.width() / box.width(), self.height() / box.height()), MAX_ZOOM)
            self._centre = QPointF(*xy)

    def pointer_text(self) -> str:
        if self.picture is None or self.pointer is None:
            return ""
        point = self.to_picture(self.pointer)
        x, y = round(point.x()), round(point.y())
        rows, cols = self.picture.degrees_c.shape
        if not (0 <= x < cols and 0 <= y < rows):
            return ""
        degrees_c = float(self.picture.degrees_c[y, x])
        return f"{degrees_c:.2f} °C" if math.isfinite(degrees_c) else "Not measured"

    def paint_over(self, painter: QPainter) -> None:
        """Paint on top of the picture, in the widget's coordinates."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(STAGE))
            if self.picture is None:
                return
            smooth = self.to_screen().m11() < _SMOOTH_BELOW
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
            painter.drawImage(self.picture_box(), self.picture.image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_over(painter)
            if self.pointer is not None and (text := self.pointer_text()):
                box = QRectF(self.pointer + QPointF(16, 14), tag_size(text))
                box.moveRight(min(box.right(), self.width() - 2))
                if box.bottom() > self.height():
                    box.moveBottom(self.pointer.y() - 8)
                paint_tag(painter, box, text)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = self.to_picture(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        if self._grabbed is not None:
            self._hold(self._grabbed, event.position())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grabbed = None

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.update()

    def _hold(self, point: QPointF, position: QPointF) -> None:
        """Pan so that a point of the picture lies at a position in the widget."""
        from_middle = position - QRectF(self.rect()).center()
        self._centre = point - from_middle / self.to_screen().m11()
        self.update()
