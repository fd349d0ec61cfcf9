"""Each wrist's motion through the video, with its dropped frames. It also scrubs."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
)
from PySide6.QtWidgets import QToolTip, QWidget

from ....thermal.average import Limb
from ...fonts import drawing_font
from ..theme import colours, follow_theme
from ..widgets import tooltip
from .player import Player
from .session import Session

_NAMES_PX, _SCALE_PX, _LANE_PX, _GAP_PX = 112, 58, 27, 4
_SNAP_PX = 4  # a dropped frame is about two pixels wide, and must still be easy to point at
_LEAST_SCALE_PX = 2.0
Align = Qt.AlignmentFlag


@dataclass(frozen=True)
class _Lane:
    name: str
    limb: Limb

    @property
    def motion_px(self) -> np.ndarray:
        return np.hypot(self.limb.poses[:, 0], self.limb.poses[:, 1])


class Timeline(QWidget):
    def __init__(self, session: Session, player: Player) -> None:
        super().__init__()
        self._session, self._player = session, player
        self._lanes: list[_Lane] = []
        self._plot = QPixmap()
        self.setFixedHeight(2 * _LANE_PX + _GAP_PX + 6)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Timeline. The arrow keys step through the frames.")
        session.changed.connect(self._find_lanes)
        session.pictures_changed.connect(self._redraw)
        player.changed.connect(self.update)
        follow_theme(self, self._redraw)

    def x_of(self, frame: float) -> float:
        track = self.lane_box(0)
        return track.left() + track.width() * (frame + 0.5) / max(self._player.frames, 1)

    def lane_box(self, number: int) -> QRectF:
        top = 3 + number * (_LANE_PX + _GAP_PX)
        return QRectF(_NAMES_PX, top, self.width() - _NAMES_PX - _SCALE_PX, _LANE_PX)

    def describe(self, position: QPointF) -> str:
        """Tell what happened to the wrist and frame at a position."""
        if not self._lanes:
            return ""
        lane = self._lanes[min(int(position.y() > self.height() / 2), len(self._lanes) - 1)]
        if position.x() < _NAMES_PX:
            return "How far the wrist is from its place in the average. Marked frames were dropped."
        frame = min(self._frame_at(position.x()), len(lane.limb.poses) - 1)
        nearest = min(lane.limb.dropped, key=lambda dropped: abs(dropped - frame), default=frame)
        if abs(self.x_of(nearest) - position.x()) <= _SNAP_PX:
            frame = nearest
        when = f"{lane.name}, frame {frame} ({frame / self._player.rate_hz:.1f} s)"
        if frame in lane.limb.dropped:
            return f"{when}\nDropped: {lane.limb.dropped[frame]}"
        return f"{when}\nKept. Moved {lane.motion_px[frame]:.1f} pixels."

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._plot.size() != self.size() * ratio:
            self._plot = QPixmap(self.size() * ratio)
            self._plot.setDevicePixelRatio(ratio)
            self._plot.fill(Qt.GlobalColor.transparent)
            with QPainter(self._plot) as painter:
                self._paint_lanes(painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._plot)
            if self._player.showing != "average" or (self.hasFocus() and self._player.has_video):
                x = self.x_of(self._player.index)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(colours().accent), 2))
                painter.setBrush(QColor(colours().accent))
                painter.drawLine(QPointF(x, 3), QPointF(x, self.height() - 1))
                painter.drawEllipse(QPointF(x, 4), 3, 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._player.seek(self._frame_at(event.position().x()))
        words = tooltip(self.describe(event.position()))
        QToolTip.showText(event.globalPosition().toPoint(), words, self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        frames = self._player.frames
        steps = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Home: -frames,
            Qt.Key.Key_End: frames,
        }
        if step := steps.get(Qt.Key(event.key())):
            self._player.seek(self._player.index + step)
        else:
            super().keyPressEvent(event)

    def _frame_at(self, x: float) -> int:
        track, frames = self.lane_box(0), self._player.frames
        return max(min(int((x - track.left()) / track.width() * frames), frames - 1), 0)

    def _find_lanes(self) -> None:
        places = [reading.placement for reading in self._session.readings.values()]
        lanes = [_Lane(place.side.capitalize(), place.limb) for place in places if place.limb]
        named = [lane.limb for lane in lanes]
        limbs = [limb for view in self._session.views for limb in view.limbs]
        lanes += [_Lane("Wrist", limb) for limb in limbs if limb.wrist and limb not in named]
        lanes = [lane for lane in lanes if len(lane.limb.poses) > 1][:2]
        # While a drag takes a region off its wrist, the lanes would otherwise jump about.
        if lanes != self._lanes and not self._session.is_dragging:
            self._lanes = lanes
            self._redraw()

    def _redraw(self) -> None:
        self._plot = QPixmap()
        self.update()

    def _paint_lanes(self, painter: QPainter) -> None:
        tokens = colours()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        peaks_px = [np.nan_to_num(lane.motion_px).max() for lane in self._lanes]
        scale_px = float(np.ceil(max([_LEAST_SCALE_PX, *peaks_px])))
        for number in range(len(self._lanes) or (1 if self._session.views else 2)):
            painter.setPen(QColor(tokens.border))
            painter.setBrush(QColor(tokens.sunken))
            painter.drawRoundedRect(self.lane_box(number).adjusted(-1, 0.5, 1, -0.5), 3, 3)
        if self._session.views and not self._lanes:
            painter.setPen(QColor(tokens.muted))
            painter.drawText(self.lane_box(0), Align.AlignCenter, "No wrist was tracked.")
        for number, lane in enumerate(self._lanes):
            box = self.lane_box(number)
            names = QRectF(0, box.top(), _NAMES_PX - 8, box.height())
            painter.setFont(drawing_font(12, bold=True))
            painter.setPen(QColor(tokens.text))
            painter.drawText(names, Align.AlignVCenter, lane.name)
            painter.setFont(drawing_font(11))
            painter.setPen(QColor(tokens.muted))
            kept = f"{lane.limb.frames_used} kept"
            painter.drawText(names, Align.AlignVCenter | Align.AlignRight, kept)
            scale = QRectF(box.right() + 6, box.top(), _SCALE_PX - 6, box.height())
            painter.drawText(scale, Align.AlignVCenter, f"Motion\n0–{scale_px:.0f} px")
            self._paint_dropped(painter, lane, box)
            self._paint_motion(painter, lane.motion_px / scale_px, box.adjusted(0, 3, 0, -3))

    def _paint_dropped(self, painter: QPainter, lane: _Lane, box: QRectF) -> None:
        """Mark each run of dropped frames with a band, and a notch for those who miss the hue."""
        frames = np.array(sorted(lane.limb.dropped), int)
        band = QColor(colours().fracture)
        band.setAlpha(90)
        for run in np.split(frames, np.flatnonzero(np.diff(frames) > 1) + 1):
            if run.size:
                left, right = self.x_of(run[0] - 0.5), self.x_of(run[-1] + 0.5)
                painter.fillRect(QRectF(left, box.top() + 1, right - left, _LANE_PX - 2), band)
                top, middle = box.top(), (left + right) / 2
                notch = [(middle - 4, top), (middle + 4, top), (middle, top + 6)]
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours().fracture))
                painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in notch]))

    def _paint_motion(self, painter: QPainter, shares: np.ndarray, box: QRectF) -> None:
        painter.setPen(QPen(QColor(colours().muted), 1))
        found = np.flatnonzero(np.isfinite(shares))
        for run in np.split(found, np.flatnonzero(np.diff(found) > 1) + 1):
            xs = self.x_of(0) + run * (self.x_of(1) - self.x_of(0))
            ys = box.bottom() - box.height() * shares[run]
            painter.drawPolyline([QPointF(x, y) for x, y in zip(xs, ys, strict=True)])
