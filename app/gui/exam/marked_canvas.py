"""One recording's picture, with its regions, cells and sides drawn on it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF, QTransform

from ....thermal.average import Limb, pose_matrix
from ....thermal.region import Region
from ....thermal.wrist import Side
from ...exam import Reading
from ...picture import INJURED_COLOUR, OTHER_COLOUR
from ...picture_painting import _place_label as place_label
from . import overlay, shaping
from .canvas import Canvas
from .session import Session
from .tools import Tools

_UNNAMED_COLOUR = "#f2c75c"


class MarkedCanvas(Canvas):
    def __init__(self, session: Session, tools: Tools, view: int) -> None:
        super().__init__()
        self.session, self.tools, self.view = session, tools, view
        self.live: tuple[Side, Region] | None = None  # under the pointer, ahead of the session
        self.hint = ""
        session.changed.connect(self.update)
        tools.changed.connect(self.update)

    @property
    def is_drawing(self) -> bool:
        return bool(self.tools.drawing and self.session.view_of(self.tools.drawing) == self.view)

    def readings(self) -> dict[Side, Reading]:
        readings = self.session.readings.items()
        return {side: reading for side, reading in readings if reading.placement.view == self.view}

    def unnamed_limbs(self) -> list[Limb]:
        """List the wrists that were found, but that neither picture nor user gave a side."""
        session = self.session
        if not session.views or len(self.readings()) >= (2 if session.view_count == 1 else 1):
            return []
        named = [reading.placement.limb for reading in self.readings().values()]
        limbs = session.views[self.view].limbs
        return [limb for limb in limbs if limb.wrist and limb not in named]

    def labels(self) -> dict[Side, str]:
        injured = self.session.choices.injured
        return {
            side: f"{side.upper()} · INJURED" if side == injured else side.upper()
            for side in self.readings()
        }

    def caption(self) -> str:
        """Say what the picture is and, with a file for each wrist, whose."""
        if self.picture is None:
            return ""
        frame, session = self.picture.frame, self.session
        if frame is None:
            words = "Still picture" if session.views[self.view].is_still else "Average"
        else:
            how = "steadied" if self.picture.showing == "steadied" else "as recorded"
            words = f"Frame {frame}, {how}"
        if session.view_count == 1:
            return words
        whose = "Injured" if self.view == int(session.choices.swapped) else "Other"
        return f"{whose} wrist's recording · {words}"

    def paint_over(self, painter: QPainter) -> None:
        caption = QRectF(QPointF(6, 6), overlay.tag_size(self.caption()))
        tags: list[tuple[QRectF, str, str]] = []
        taken = [caption]
        for limb in self.unnamed_limbs():
            outline = overlay.polygon(limb.region.vertices_xy, self._following(limb))
            overlay.paint_outline(painter, outline, _UNNAMED_COLOUR, Qt.PenStyle.DotLine)
            tags.append((outline.boundingRect(), "WHICH SIDE?", _UNNAMED_COLOUR))
        for side, words in self.labels().items():
            if side != self.tools.drawing:
                tags.append((self._paint_region(painter, side), words, self._colour(side)))
        taken += [box for box, _, _ in tags]
        room = QRectF(self.rect())
        for box, words, colour in tags:
            if box.intersects(room):
                taken.append(place_label(overlay.tag_size(words), box, room, taken))
                overlay.paint_tag(painter, taken[-1], words, colour)
        if self.is_drawing:
            self._paint_drawing(painter)
        overlay.paint_tag(painter, caption, self.caption())
        if self.hint:
            box = QRectF(QPointF(), overlay.tag_size(self.hint))
            box.moveCenter(QPointF(room.center().x(), room.bottom() - box.height() / 2 - 6))
            overlay.paint_tag(painter, box, self.hint)

    def _colour(self, side: Side | None) -> str:
        return INJURED_COLOUR if side == self.session.choices.injured else OTHER_COLOUR

    def _following(self, limb: Limb | None) -> QTransform:
        """Map to the widget, moving with the limb where the video is shown as recorded."""
        picture = self.picture
        if not (limb and picture and picture.showing == "recorded" and picture.frame is not None):
            return self.to_screen()
        pose = limb.poses[picture.frame]
        if not np.isfinite(pose).all():
            return self.to_screen()
        return QTransform(*pose_matrix(pose, limb.pivot_xy).T.ravel()) * self.to_screen()

    def _paint_region(self, painter: QPainter, side: Side) -> QRectF:
        reading, colour = self.readings()[side], self._colour(side)
        injured = side == self.session.choices.injured
        region = self.live[1] if self.live and self.live[0] == side else reading.placement.region
        to_screen = self._following(reading.placement.limb)
        on_average = bool(self.picture and self.picture.showing == "average")
        if self.tools.shows_cells and on_average:
            overlay.paint_cells(painter, reading.cells, to_screen, scored=injured)
        outline = overlay.polygon(region.vertices_xy, to_screen)
        style = Qt.PenStyle.SolidLine if injured else Qt.PenStyle.DashLine
        overlay.paint_outline(painter, outline, colour, style)
        if side == self.tools.selected and on_average and not self.tools.drawing:
            stalk = shaping.turn_handle(region, to_screen.m11())
            foot, handle = (to_screen.map(QPointF(*xy)) for xy in stalk)
            overlay.paint_turn_handle(painter, foot, handle, colour)
            overlay.paint_corners(painter, outline, colour)
        return outline.boundingRect().adjusted(-3, -3, 3, 3)

    def _paint_drawing(self, painter: QPainter) -> None:
        colour, solid = self._colour(self.tools.drawing), Qt.PenStyle.SolidLine
        if self.live:
            outline = overlay.polygon(self.live[1].vertices_xy, self.to_screen())
            overlay.paint_outline(painter, outline, colour, solid)
            return
        corners = overlay.polygon(self.tools.corners_xy, self.to_screen())
        line = QPolygonF([*corners.toList(), *([self.pointer] if self.pointer else [])])
        overlay.paint_outline(painter, line, colour, solid, closed=False)
        overlay.paint_corners(painter, corners, colour)
