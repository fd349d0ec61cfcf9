"""What the region tools are doing, shared by the pictures and the menus."""

from PySide6.QtCore import QObject, Signal

from ....thermal.arrays import Point
from ....thermal.region import Region
from ....thermal.wrist import Side, opposite
from .session import Session


class Tools(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._picked: Side | None = None
        self._sides = (session.choices.injured, session.choices.swapped)
        self.drawing: Side | None = None
        self.corners_xy: list[Point] = []  # of the region being drawn
        self.shows_cells = True
        session.pictures_changed.connect(self.stop_drawing)
        session.changed.connect(self._follow_sides)

    @property
    def selected(self) -> Side | None:
        """The region that has handles and takes the keys: at first, the injured one."""
        readings = self._session.readings
        preferred = (self._picked, self._session.choices.injured, *readings)
        return next((side for side in preferred if side in readings), None)

    def select(self, side: Side) -> None:
        self._picked = side
        self.changed.emit()

    def select_other(self) -> None:
        if self.selected:
            self.select(opposite(self.selected))

    def show_cells(self, shown: bool) -> None:
        self.shows_cells = shown
        self.changed.emit()

    def mirror(self) -> None:
        if self.selected and (region := self._session.mirror_of(self.selected)):
            self._session.set_regions({opposite(self.selected): region})

    def start_drawing(self, side: Side) -> None:
        self.drawing, self.corners_xy = side, []
        self.changed.emit()

    def stop_drawing(self) -> None:
        self.drawing, self.corners_xy = None, []
        self.changed.emit()

    def finish_drawing(self, region: Region | None = None) -> None:
        """Take a whole region, or else the corners so far once they are enough."""
        side, corners_xy = self.drawing, self.corners_xy
        if side and (region or len(corners_xy) >= 3):
            self._picked = side
            self.stop_drawing()
            self._session.set_regions({side: region or Region.from_points(corners_xy)})

    def _follow_sides(self) -> None:
        sides = (self._session.choices.injured, self._session.choices.swapped)
        if sides != self._sides:
            self._sides, self._picked = sides, None
            self.stop_drawing()
