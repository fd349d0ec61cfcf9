"""The cells of both regions, live: how many, how warm, and their histogram."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from ....thermal.features import WARMEST_CELLS
from ....thermal.wrist import SIDES
from ...fonts import drawing_font
from ...picture_painting import paint_scale
from ..theme import colours
from ..widgets import column, label, scrolling, set_role, tooltip
from .player import Player
from .session import Session
from .terms import TERMS

_BINS = 14
Align = Qt.AlignmentFlag


class Histogram(QWidget):
    """The injured region's cells by temperature, with the warmest filled and the rest hollow."""

    def __init__(self) -> None:
        super().__init__()
        self.means_c = np.empty(0)  # warmest first
        self.setFixedHeight(96)
        self.setToolTip(tooltip(TERMS["Warmest cells"]))

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens, box = colours(), QRectF(self.rect()).adjusted(0.5, 2, -0.5, -18.5)
        with QPainter(self) as painter:
            painter.setPen(QColor(tokens.faint))
            painter.drawLine(box.bottomLeft(), box.bottomRight())
            if not self.means_c.size:
                return
            low_c = np.floor(self.means_c.min() * 10) / 10
            high_c = max(np.ceil(self.means_c.max() * 10) / 10, low_c + 0.1)
            every = np.histogram(self.means_c, _BINS, (low_c, high_c))[0]
            warmest = np.histogram(self.means_c[:WARMEST_CELLS], _BINS, (low_c, high_c))[0]
            width, unit = box.width() / _BINS, box.height() / max(every.max(), 1)
            for counts, pen, brush in (
                (every, tokens.faint, tokens.card),
                (warmest, tokens.accent, tokens.accent),
            ):
                painter.setPen(QColor(pen))
                painter.setBrush(QColor(brush))
                for place in np.flatnonzero(counts):
                    corner = QPointF(box.left() + place * width, box.bottom())
                    far = corner + QPointF(width - 3, -unit * counts[place])
                    painter.drawRect(QRectF(corner, far).normalized())
            painter.setFont(drawing_font(11))
            painter.setPen(QColor(tokens.muted))
            painter.drawText(self.rect(), Align.AlignBottom, f"{low_c:.1f} °C")
            painter.drawText(self.rect(), Align.AlignBottom | Align.AlignRight, f"{high_c:.1f} °C")


class ScaleBar(QWidget):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.setFixedHeight(30)
        self.setToolTip(tooltip("One scale serves both wrists. Grey stripes were not measured."))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(colours().muted))
            paint_scale(painter, QRectF(self.rect()), self._player.scale, text_px=11)


class CellsPanel(QWidget):
    def __init__(self, session: Session, player: Player) -> None:
        super().__init__()
        self._session = session
        self.setFixedWidth(190)
        self.counts = {side: label() for side in SIDES}
        self.means = {side: label() for side in SIDES}
        table = QGridLayout()
        table.setVerticalSpacing(4)
        table.addWidget(label("Cells", "muted", tip=TERMS["Cells"]), 1, 0)
        table.addWidget(label("Mean °C", "muted", tip="Of all the skin in the region."), 2, 0)
        for place, side in enumerate(SIDES, 1):
            parts = (label(side.capitalize(), "strong"), self.counts[side], self.means[side])
            for line, part in enumerate(parts):
                table.addWidget(part, line, place, Align.AlignRight)
        self.histogram = Histogram()
        self.key = label("", "caption", wrap=True, tip=TERMS["Warmest cells"])
        self.notes_title = label("Notes", "strong")
        self.notes = label("", "caption", wrap=True)
        self.setLayout(
            column(
                label("Regions", "heading", tip=TERMS["Region"]),
                table,
                column(
                    label("Injured wrist's cells", "strong"), self.histogram, self.key, gap_px=4
                ),
                scrolling(column(self.notes_title, self.notes, None, gap_px=4)),
                gap_px=10,
            )
        )
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        readings, injured = self._session.readings, self._session.choices.injured
        for side in SIDES:
            reading = readings.get(side)
            mean_c = reading.mean_c if reading else None
            self.counts[side].setText(str(reading.cells.count) if reading else "–")
            self.means[side].setText("–" if mean_c is None else f"{mean_c:.2f}")
        exam, views = self._session.exam, self._session.views
        notes = exam.notes if exam else [words for view in views for words in view.info.warnings]
        self.notes.setText("\n\n".join(notes))
        self.notes_title.setVisible(bool(notes))
        hurt = readings.get(injured) if injured else None
        self.histogram.means_c = hurt.cells.means_c if hurt else np.empty(0)
        self.histogram.update()
        too_few = hurt is not None and hurt.cells.count < WARMEST_CELLS
        set_role(self.key, "warning" if too_few else "caption")
        if hurt is None:
            self.key.setText("Shown once the injured wrist is named and has a region.")
        elif too_few:
            self.key.setText(f"{hurt.cells.count} cells, and {WARMEST_CELLS} are needed.")
        else:
            self.key.setText(
                f"The {WARMEST_CELLS} warmest are filled here, and dotted on the picture."
            )
