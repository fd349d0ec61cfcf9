"""One recording's picture, with its regions, cells and sides drawn on it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF, QTransform

from ....thermal.average import Limb, pose_matrix
from ....thermal.region import Region
from ....thermal.wrist import Side
from ...exam import Reading
from ...picture import INJURED_COLOUR, OTHER_COLOUR
from ...picture_painting import place_label
from . import overlay, shaping
from .canvas import Canvas
from .session import Session
from .sources import short_name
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
        if self.picture is None:
            return ""
        if self.picture.frame is None:
            return "Still picture" if self.session.views[self.view].is_still else "Average"
        how = "steadied" if self.picture.showing == "steadied" else "as recorded"
        return f"Frame {self.picture.frame}, {how}"

    def title(self) -> str:
        """With a file for each wrist, say which this picture is."""
        session = self.session
        if session.view_count < 2:
            return ""
        whose = "Injured" if self.view == int(session.choices.swapped) else "Other"
        return f"{whose} wrist" + (
            f": {short_name(session.paths[self.view])}" if session.paths else ""
        )

    def paint_over(self, painter: QPainter) -> None:
        captions = {
            words: QRectF(QPointF(6, 6 + 25 * line), overlay.tag_size(words))
            for line, words in enumerate(filter(None, (self.title(), self.caption())))
        }
        tags: list[tuple[QRectF, str, str]] = []
        taken = list(captions.values())
        for limb in self.unnamed_limbs():
            outline = overlay.polygon(limb.region.vertices_xy, self._following(limb))
            overlay.paint_outline(painter, outline, _UNNAMED_COLOUR, Qt.PenStyle.DotLine)
            tags.append((outline.boundingRect(), "WHICH SIDE?", _UNNAMED_COLOUR))
        for side, words in self.labels().items():
            if side != self.tools.drawing:
                tags.append((self._paint_region(painter, side), words, self._colour(side)))
        taken += [box for box, _, _ in tags]
        if (selected := self.tools.selected) and selected in self.readings():
            handle = self._stalk(selected)[1]
            taken.append(QRectF(handle - QPointF(9, 9), handle + QPointF(9, 9)))
        room = QRectF(self.rect())
        for box, words, colour in tags:
            if box.intersects(room):
                taken.append(place_label(overlay.tag_size(words), box, room, taken))
                overlay.paint_tag(painter, taken[-1], words, colour)
        if self.is_drawing:
            self._paint_drawing(painter)
        for words, box in captions.items():
            overlay.paint_tag(painter, box, words)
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

    def _region(self, side: Side) -> Region:
        if self.live and self.live[0] == side:
            return self.live[1]
        return self.readings()[side].placement.region

    def _stalk(self, side: Side) -> tuple[QPointF, QPointF]:
        to_screen = self.to_screen()
        foot, handle = shaping.turn_handle(self._region(side), to_screen.m11())
        return to_screen.map(QPointF(*foot)), to_screen.map(QPointF(*handle))

    def _paint_region(self, painter: QPainter, side: Side) -> QRectF:
        reading, colour = self.readings()[side], self._colour(side)
        injured = side == self.session.choices.injured
        to_screen = self._following(reading.placement.limb)
        on_average = bool(self.picture and self.picture.showing == "average")
        if self.tools.shows_cells and on_average:
            overlay.paint_cells(painter, reading.cells, to_screen, scored=injured)
        outline = overlay.polygon(self._region(side).vertices_xy, to_screen)
        style = Qt.PenStyle.SolidLine if injured else Qt.PenStyle.DashLine
        overlay.paint_outline(painter, outline, colour, style)
        if side == self.tools.selected and on_average and not self.tools.drawing:
            overlay.paint_turn_handle(painter, *self._stalk(side), colour)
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
