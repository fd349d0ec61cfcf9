"""The score surface, with the choice of its axes. It is worked out only when seen and settled."""

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from ..jobs import JobRunner, one_step
from ..widgets import column, label, row, tooltip
from .rule_case import RuleCase
from .surface_map import SurfaceMap, map_surface
from .surface_plot import SurfacePlot

_SETTLE_MS = 120


class SurfacePage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._case: RuleCase | None = None
        self._wanted: tuple[float, ...] = ()  # the axes and held values of the map last asked for
        self.plot = SurfacePlot()
        self.across, self.up = QComboBox(), QComboBox()
        self.held = label(role="caption")
        self.held.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        choices = row()
        for name, box in (("Across", self.across), ("Up", self.up)):
            box.setAccessibleName(f"{name}: feature")
            box.setToolTip(tooltip("The feature along this side of the surface"))
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.setMaximumWidth(130)
            box.currentIndexChanged.connect(self._choose_axes)
            choices.addWidget(label(name, "caption"))
            choices.addWidget(box)
        choices.addWidget(self.held, 1)
        self.setLayout(column(choices, self.plot, gap_px=4))
        self._runner = JobRunner(self)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._work_out)

    def show_case(self, case: RuleCase | None) -> None:
        if case and len(case.used) < 2:
            case = None
        before, self._case = self._case, case
        if not (case and before and case.model is before.model):
            self._drop_map()
        if case:
            self._list_features(case)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._drop_map()

    def _list_features(self, case: RuleCase) -> None:
        """Keep the user's axes for as long as the models offer the same features."""
        offered = [(case.model.feature_labels[feature], feature) for feature in case.used]
        listed = [(self.up.itemText(n), self.up.itemData(n)) for n in range(self.up.count())]
        if offered == listed:
            return
        for first, box in enumerate((self.across, self.up)):
            with QSignalBlocker(box):
                box.clear()
                for name, feature in offered:
                    box.addItem(name, feature)
                box.setCurrentIndex(first)
        self.plot.axes = self.across.currentData(), self.up.currentData()

    def _choose_axes(self) -> None:
        if self.across.currentIndex() == self.up.currentIndex():
            # Choosing the other axis's feature swaps the two.
            for box, feature in zip((self.across, self.up), self.plot.axes[::-1], strict=True):
                with QSignalBlocker(box):
                    box.setCurrentIndex(box.findData(feature))
        self.plot.axes = self.across.currentData(), self.up.currentData()
        self._drop_map()
        self._refresh()

    def _drop_map(self) -> None:
        self._settle.stop()
        self._runner.abandon()
        self._wanted = ()
        self.plot.show_map(None)

    def _refresh(self) -> None:
        case = self._case
        self.plot.show_case(case)
        if case is None or not self.isVisible():
            return
        held = [feature for feature in case.used if feature not in self.plot.axes]
        words = ", ".join(map(case.feature_text, held))
        self.held.setText(f"Held at {words}" if len(held) in (1, 2) else "")
        if len(held) > 2:
            self.held.setText(f"The other {len(held)} features are held")
        self.held.setToolTip(
            tooltip(
                f"The colours hold for {words}. Each training case has its own values of these, "
                "so the colour beneath a case need not be its score."
            )
        )
        wanted = (*self.plot.axes, *(case.shown.values[feature] for feature in held))
        if wanted != self._wanted:
            self._settle.start(_SETTLE_MS if self._wanted else 0)
            self._wanted = wanted
            self._runner.abandon()
            self.plot.mark_out_of_date()

    def _work_out(self) -> None:
        if case := self._case:
            steps = one_step(map_surface, case.model, *self.plot.axes, case.shown.values)
            self._runner.start(steps, self._arrived)

    def _arrived(self, made: SurfaceMap) -> None:
        self.plot.show_map(made)
