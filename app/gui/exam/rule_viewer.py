"""Why the model gave its score: the rules, the score surface, and what-if sliders."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QStackedWidget, QTabBar, QWidget

from ....models import Explanation, FuzzyModel
from ..widgets import button, column, holder, label, row, tooltip
from .rule_case import RuleCase
from .rule_list import MOST_ROWS, RuleList
from .rule_what_if import WhatIfSliders
from .surface import SurfacePage
from .surface_map import lowest_possible

EMPTY = "The rules behind a score appear here."
WHAT_IF = "WHAT IF: made-up values, not this child's. The exam is unchanged."


class RuleViewer(QWidget):
    """Only displays: it has no signal, and no hold on the exam."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.case: RuleCase | None = None
        self.rules, self.surface = RuleList(), SurfacePage()
        self.pages = QStackedWidget()
        self.tabs = QTabBar()
        self.tabs.setExpanding(False)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setAccessibleName("View of the model")
        for page, name, tip in (
            (self.rules, "Rules", "The rules that fit this child, and how each moves the score"),
            (self.surface, "Score surface", "This child among the cases that trained the model"),
        ):
            self.pages.addWidget(page)
            self.tabs.setTabToolTip(self.tabs.addTab(name), tooltip(tip))
        self.all_rules = button(
            "", role="quiet", tip="List the weaker rules one by one, or together"
        )
        self.all_rules.setCheckable(True)
        self.what_if = button(
            "What if…", tip="Try made-up values on the model. Nothing in the exam changes."
        )
        self.what_if.setCheckable(True)
        self.sliders = WhatIfSliders(tab_after=self.what_if)
        self.summary = _Summary()
        self.banner = label(WHAT_IF, "warning", wrap=True)
        self._trial = holder(column(self.banner, self.sliders, gap_px=4))

        top = row(self.tabs, None, self.all_rules, self.what_if)
        self._content = holder(column(top, self.summary, self._trial, self.pages, gap_px=6))
        self.empty = label(EMPTY, "muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(self._content, self.empty))

        self.tabs.currentChanged.connect(self._turn_page)
        self.all_rules.toggled.connect(self._list_all)
        self.what_if.toggled.connect(self._switch_what_if)
        self.sliders.moved.connect(self._try_values)
        self.surface.plot.picked.connect(self._try_values)
        self.clear()

    def show_explanation(
        self, model: FuzzyModel, features: Mapping[str, float], explanation: Explanation
    ) -> None:
        """Show a case. ``explanation`` holds those of ``features`` that the model reads.

        Another case ends any what-if, whose values began from the last one.
        """
        case = self.case
        if not (case and case.model is model and case.child.values == explanation.values):
            self._show(RuleCase(model, explanation))

    def clear(self, message: str = EMPTY) -> None:
        self.empty.setText(message)
        self._show(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.what_if.isChecked():
            self.what_if.setChecked(False)
        else:
            super().keyPressEvent(event)

    def _show(self, case: RuleCase | None) -> None:
        self.case = case
        trying = bool(case and case.what_if)
        with QSignalBlocker(self.what_if):
            self.what_if.setChecked(trying)
        self.what_if.setText("Back to this child" if trying else "What if…")
        self.rules.show_case(case)
        self.surface.show_case(case)
        if case and trying:
            self.sliders.show_case(case)
        self._trial.setVisible(trying)
        self.summary.setVisible(not trying)
        self.empty.setVisible(case is None)
        self._content.setVisible(case is not None)
        self.summary.say(case.child.summary if case else "")
        if case:
            self.tabs.setTabEnabled(1, len(case.used) > 1)
            self._turn_page()

    def _turn_page(self) -> None:
        self.pages.setCurrentIndex(self.tabs.currentIndex())
        count = self.case.model.n_rules if self.case else 0
        listed = self.all_rules.isChecked()
        self.all_rules.setText("Strongest only" if listed else f"All {count:,} rules")
        self.all_rules.setVisible(count > MOST_ROWS and self.pages.currentWidget() is self.rules)

    def _list_all(self, wanted: bool) -> None:
        self.rules.show_all(wanted)
        self._turn_page()

    def _switch_what_if(self, wanted: bool) -> None:
        if self.case:
            self._show(replace(self.case, what_if=self.case.child if wanted else None))
            (self.sliders.sliders[self.case.used[0]] if wanted else self.what_if).setFocus()

    def _try_values(self, changes: Mapping[int, float]) -> None:
        if self.case and self.case.what_if:
            model, values = self.case.model, list(self.case.what_if.values)
            for feature, value in changes.items():
                values[feature] = max(value, lowest_possible(model, feature))
            self._show(replace(self.case, what_if=model.explain(values)))


class _Summary(QLabel):
    """A sentence whose room stays the same, so that nothing beneath it jumps during a drag."""

    _MOST_LINES = 3

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.sentence = ""

    def say(self, sentence: str) -> None:
        self.sentence = sentence
        self.setToolTip(tooltip(sentence))
        self._fit()

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def _fit(self) -> None:
        metrics = self.fontMetrics()
        lines = 2 if self.width() >= 95 * metrics.averageCharWidth() else self._MOST_LINES
        self.setFixedHeight(lines * metrics.lineSpacing() + 2)
        room_px = int(0.85 * lines * self.width())
        self.setText(metrics.elidedText(self.sentence, Qt.TextElideMode.ElideMiddle, room_px))
