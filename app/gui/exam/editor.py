"""Moves, turns, reshapes and draws regions with the pointer and the keys."""

import math
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QMenu

from ....thermal.arrays import Point
from ....thermal.region import Region
from ....thermal.wrist import SIDES, Side
from . import shaping
from .marked_canvas import MarkedCanvas
from .session import Session
from .shaping import Grip
from .tools import Tools

Key, Cursor = Qt.Key, Qt.CursorShape
_CLICK_SLOP_PX = 3
_MOVES = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
_TURNS_DEG = {Key.Key_BracketLeft: -2, Key.Key_BracketRight: 2}
_GROWTH = {Key.Key_Plus: 1.03, Key.Key_Equal: 1.03, Key.Key_Minus: 1 / 1.03}
_EDITING_KEYS = {*_MOVES, *_TURNS_DEG, *_GROWTH}
_FEEDBACK = {
    "body": (Cursor.SizeAllCursor, "Drag to move"),
    "corner": (Cursor.PointingHandCursor, "Drag to reshape · double-click to remove"),
    "edge": (Cursor.PointingHandCursor, "Drag to resize · double-click to add a corner"),
    "turn": (Cursor.PointingHandCursor, "Drag to turn"),
}


@dataclass(frozen=True)
class _Drag:
    side: Side
    start_xy: Point
    region: Region | None = None  # these two are None while a new region is drawn
    grip: Grip | None = None


class RegionEditor(MarkedCanvas):
    """A drag previews as it goes, and becomes one step of the history when the user lets go."""

    editing = Signal()  # regions belong to the average, which should now be shown

    def __init__(self, session: Session, tools: Tools, view: int) -> None:
        super().__init__(session, tools, view)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Thermal picture. The arrow keys move the selected region.")
        self._drag: _Drag | None = None
        # Pointer moves can come faster than exams are made, so only the latest is scored.
        self._preview = QTimer(self, singleShot=True, interval=0)
        self._preview.timeout.connect(self._send_preview)
        session.pictures_changed.connect(self._drop_drag)
        tools.changed.connect(self._follow_tools)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        xy = self._xy(event.position())
        if event.button() != Qt.MouseButton.LeftButton or not self.session.views:
            super().mousePressEvent(event)
        elif self.is_drawing and self.tools.drawing:
            self._drag = _Drag(self.tools.drawing, xy)
        elif held := self._grip_at(xy):
            side, grip = held
            self._drag = _Drag(side, xy, self.readings()[side].placement.region, grip)
            self.tools.select(side)
            self.editing.emit()
        elif region := self._unnamed_at(xy):
            self._ask_side(region, event)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            self._drop_drag()  # a dialog took the release
        drag, xy = self._drag, self._xy(event.position())
        if drag and drag.region and drag.grip:
            if self.live or self._apart(xy, drag.start_xy, _CLICK_SLOP_PX):
                self.pointer = None  # its temperature would cover the region
                moved = shaping.dragged(drag.region, drag.grip, drag.start_xy, xy)
                self.live = drag.side, self._kept_in(moved)
                self._preview.start()
            return
        super().mouseMoveEvent(event)
        if drag is None:
            self._give_feedback()
        elif not self.tools.corners_xy:
            boxed = self._apart(xy, drag.start_xy, 2 * shaping.REACH_PX)
            self.live = (drag.side, shaping.rectangle(drag.start_xy, xy)) if boxed else None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        drag, live = self._drag, self.live
        if drag is None or event.button() != Qt.MouseButton.LeftButton:
            return
        self._drag = self.live = None
        self._preview.stop()
        if drag.region is not None:
            if live:
                self.session.set_regions({drag.side: live[1]})
        elif live:
            self.tools.finish_drawing(live[1])
        else:
            self._add_corner(drag.start_xy)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        xy = self._xy(event.position())
        if self.is_drawing:
            self.tools.finish_drawing()
        elif held := self._grip_at(xy):
            side, grip = held
            region = self.readings()[side].placement.region
            self._replace(side, shaping.with_corner_toggled(region, grip, xy))
        else:
            self.fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, side = Key(event.key()), self.tools.selected
        if key == Key.Key_Escape:
            self._drop_drag()
            self.tools.stop_drawing()
        elif self.tools.drawing and key in (Key.Key_Return, Key.Key_Enter):
            self.tools.finish_drawing()
        elif self.tools.drawing and key == Key.Key_Backspace:
            del self.tools.corners_xy[-1:]
            self.update()
        elif side and not (self._drag or self.tools.drawing) and key in _EDITING_KEYS:
            region = self.session.readings[side].placement.region
            if key in _MOVES:
                step_px = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
                region = region.moved(*(step_px * way for way in _MOVES[key]))
            elif key in _TURNS_DEG:
                region = region.turned(_TURNS_DEG[key])
            else:
                region = shaping.grown(region, _GROWTH[key])
            self.editing.emit()
            self._replace(side, region)
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._give_feedback()

    def _xy(self, position: QPointF) -> Point:
        point = self.to_picture(position)
        return point.x(), point.y()

    def _apart(self, one_xy: Point, other_xy: Point, screen_px: float) -> bool:
        return math.dist(one_xy, other_xy) * self.to_screen().m11() > screen_px

    def _kept_in(self, region: Region, side: Side | None = None) -> Region:
        view = self.session.view_of(side) if side else self.view
        return shaping.kept_in(region, self.session.views[view].picture_c.shape)

    def _replace(self, side: Side, region: Region) -> None:
        if region != self.session.readings[side].placement.region:
            self.session.set_regions({side: self._kept_in(region, side)})

    def _grip_at(self, xy: Point) -> tuple[Side, Grip] | None:
        readings, scale = self.readings(), self.to_screen().m11()
        for side in sorted(readings, key=lambda side: side != self.tools.selected):
            region, selected = readings[side].placement.region, side == self.tools.selected
            if grip := shaping.grip_at(region, xy, scale, with_handles=selected):
                return side, grip
        return None

    def _unnamed_at(self, xy: Point) -> Region | None:
        if self.session.view_count > 1 and self.session.choices.injured is None:
            return None
        regions = [limb.region for limb in self.unnamed_limbs()]
        return next((r for r in regions if shaping.grip_at(r, xy, 1, with_handles=False)), None)

    def _ask_side(self, region: Region, event: QMouseEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for side in SIDES:
            if self.session.view_of(side) == self.view:
                name = partial(self.session.set_regions, {side: region})
                menu.addAction(f"This is the child's {side} wrist", name)
        menu.popup(event.globalPosition().toPoint())

    def _add_corner(self, xy: Point) -> None:
        corners_xy = self.tools.corners_xy
        if corners_xy and not self._apart(xy, corners_xy[0], shaping.REACH_PX):
            self.tools.finish_drawing()
        else:
            corners_xy.append(xy)
            self._follow_tools()

    def _send_preview(self) -> None:
        if self.live:
            self.session.preview_region(*self.live)

    def _drop_drag(self) -> None:
        drag, self._drag, self.live = self._drag, None, None
        if drag and self.session.is_dragging:
            self.session.preview_region(drag.side, None)

    def _follow_tools(self) -> None:
        if self.is_drawing:
            self.editing.emit()
            self.setFocus()
        self._give_feedback()

    def _give_feedback(self) -> None:
        xy = self._xy(self.pointer) if self.pointer is not None else None
        cursor, self.hint = Cursor.CrossCursor, ""
        if self.is_drawing and len(self.tools.corners_xy) >= 3:
            self.hint = "Click the first corner to finish · Esc cancels"
        elif self.is_drawing:
            self.hint = f"{self.tools.drawing} wrist: drag a box or click each corner".capitalize()
        elif xy and (held := self._grip_at(xy)):
            cursor, self.hint = _FEEDBACK[held[1].part]
        elif xy and self._unnamed_at(xy):
            cursor, self.hint = Cursor.PointingHandCursor, "Click to say which wrist this is"
        self.setCursor(cursor)
        self.update()
