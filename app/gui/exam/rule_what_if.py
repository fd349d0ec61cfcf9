"""Sliders that try made-up feature values on the model."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from itertools import pairwise
from string import Template

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QSlider, QWidget

from ....models import FuzzyModel
from ....models.coverage import RANGE_MARGIN
from ..theme import colours, follow_theme
from ..widgets import column, label, tooltip
from .rule_case import RuleCase
from .surface_map import lowest_possible

_STEPS = 200
_ACROSS = 3
_LOOK = Template("""
QSlider { min-height: 18px; }
QSlider::groove { height: 4px; border-radius: 2px; background: $border; }
QSlider::handle { width: 12px; margin: -6px 0; border: 2px solid $warning; border-radius: 8px;
    background: $warning_soft; }
QSlider::handle:focus { background: $warning; }
""")


class WhatIfSliders(QWidget):
    moved = Signal(object)  # {feature's place: value}

    def __init__(self, tab_after: QWidget) -> None:
        super().__init__()
        self._tab_after = tab_after
        self.sliders: dict[int, QSlider] = {}
        self._captions: dict[int, QLabel] = {}
        self._ends: Mapping[int, tuple[float, float]] = {}
        self._model: FuzzyModel | None = None
        self._panel = QWidget()
        self._layout = column(self._panel)
        self.setLayout(self._layout)
        follow_theme(self, lambda: self.setStyleSheet(_LOOK.substitute(asdict(colours()))))

    def show_case(self, case: RuleCase) -> None:
        if case.model is not self._model:
            self._build(case)
        for feature, slider in self.sliders.items():
            low, high = self._ends[feature]
            with QSignalBlocker(slider):
                share = (case.shown.values[feature] - low) / (high - low)
                slider.setValue(round(_STEPS * min(max(share, 0), 1)))
            self._captions[feature].setText(case.feature_text(feature))
            measured = case.feature_text(feature, case.child.values[feature])
            slider.setToolTip(tooltip(f"A made-up value. This child has {measured}."))

    def _build(self, case: RuleCase) -> None:
        self._model, self.sliders, self._captions = case.model, {}, {}
        self._ends = {feature: _ends(case.model, feature) for feature in case.used}
        panel = QWidget()
        grid = QGridLayout(panel)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(0)
        across = _ACROSS if len(case.used) <= 2 * _ACROSS else 5
        for number, feature in enumerate(case.used):
            self._captions[feature] = caption = label(role="caption")
            caption.setMinimumWidth(40)
            self.sliders[feature] = slider = QSlider(Qt.Orientation.Horizontal)
            slider.setRange(0, _STEPS)
            slider.setSingleStep(2)
            slider.setPageStep(20)
            slider.setAccessibleName(f"What-if {case.model.feature_labels[feature]}")
            slider.valueChanged.connect(partial(self._report, feature))
            down, place = divmod(number, across)
            grid.addWidget(caption, 2 * down, place)
            grid.addWidget(slider, 2 * down + 1, place)
            grid.setColumnStretch(place, 1)
        self._layout.replaceWidget(self._panel, panel)
        # New widgets join the end of the window's tab order.
        for first, second in pairwise([self._tab_after, *self.sliders.values()]):
            QWidget.setTabOrder(first, second)
        panel.show()
        self._panel.hide()
        self._panel.deleteLater()
        self._panel = panel

    def _report(self, feature: int, step: int) -> None:
        low, high = self._ends[feature]
        self.moved.emit({feature: low + (high - low) * step / _STEPS})


def _ends(model: FuzzyModel, feature: int) -> tuple[float, float]:
    low, high = model.feature_ranges[feature]
    room = 0.999 * RANGE_MARGIN * (high - low) or 0.5
    return max(low - room, lowest_possible(model, feature)), high + room
