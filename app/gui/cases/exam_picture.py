"""A small, still picture of an exam's regions and sides."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from ...exam import Exam
from ...picture_painting import paint_view


class ExamPicture(QWidget):
    def __init__(self, width_px: int) -> None:
        super().__init__()
        self.setFixedSize(width_px, width_px * 3 // 4)
        self.setAccessibleName("Thermal picture with the region on each wrist")
        self.exam: Exam | None = None
        self._drawn: QPixmap | None = None

    def show_exam(self, exam: Exam | None) -> None:
        self.exam, self._drawn = exam, None
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        if self._drawn is None or self._drawn.devicePixelRatio() != self.devicePixelRatio():
            self._drawn = self._draw()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._drawn)
            painter.drawRoundedRect(self.rect(), 6, 6)

    def _draw(self) -> QPixmap:
        drawn = QPixmap(self.size() * self.devicePixelRatio())
        drawn.setDevicePixelRatio(self.devicePixelRatio())
        drawn.fill(QColor("#101418"))
        if self.exam:
            width = self.width() / len(self.exam.views)
            with QPainter(drawn) as painter:
                for view in range(len(self.exam.views)):
                    box = QRectF(view * width, 0, width, self.height())
                    paint_view(painter, box, self.exam, view, text_px=max(self.width() / 28, 9))
        return drawn
