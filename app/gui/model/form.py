"""Choosing the cases, the features and the model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QRadioButton,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from ....models.evaluation.plots import short
from ....thermal.features import FEATURE_LABELS
from ...training_data import MAX_FEATURES, Choices, describe_cases
from ...training_labels import EVERY_OTHER
from ...training_settings import DEFAULT_SENSITIVITY, MAX_NAME_CHARACTERS, Settings
from ..dialogs import choose_files, explain_error
from ..jobs import JobRunner, one_step
from ..widgets import Card, button, column, row, scrolling, set_role, tooltip
from .report_view import words
from .work import METHODS, Method, Plan, make_plan

TABLE_KINDS = "Tables (*.csv *.xlsx *.tsv *.txt);;All files (*)"
WIDTH_PX = 340
_NO_CASES = (
    "No saved case has an X-ray outcome yet. Save exams, then enter their outcomes on the Cases "
    "page; or train from a table."
)


class TrainingForm(QWidget):
    """Every change is checked at once, so that Train is offered only when it can run."""

    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None
        self.plan = Plan(Choices())
        self.choices = Choices()
        self._default_features = True
        self.reader = JobRunner(self)
        self.boxes: dict[str, QCheckBox] = {}
        self.train_button = button(
            "Train and validate", self.submitted.emit, "primary", icon="play"
        )
        self._features = QGridLayout()
        self._features.setVerticalSpacing(4)
        self._features_card = Card("Features", self._features)
        cards = column(self._cases_card(), self._features_card, self._model_card(), None)
        self.setLayout(column(scrolling(cards), self.train_button))
        self.setFixedWidth(WIDTH_PX)
        self._show_plan(replace(self.plan, problem="Reading the cases…", needs="time"))
        self._show_method()

    @property
    def method(self) -> Method:
        return METHODS[self.method_box.currentIndex()]

    @property
    def settings(self) -> Settings:
        sensitivity, name = self.sensitivity.value() / 100, self.name.text().strip()
        return Settings(self.method.kind, self.method.parameters, sensitivity, name=name or None)

    def use_source(self, path: Path | None) -> None:
        """Train from a table, or from the saved cases."""
        self.path, self.choices, self._default_features = path, Choices(), True
        (self.from_table if path else self.from_store).setChecked(True)
        self._choose()

    def refresh(self) -> None:
        job = one_step(make_plan, self.path, self.choices, default_features=self._default_features)
        self.reader.start(job, self._show_plan, self._show_failure)

    def _cases_card(self) -> Card:
        self.from_store, self.from_table = QRadioButton("Saved cases"), QRadioButton("A table")
        self.from_store.setChecked(True)
        self.from_store.clicked.connect(lambda: self.use_source(None))
        self.from_table.clicked.connect(self._choose_table)
        self._other_table = button("Change…", self._choose_table, "quiet")
        self.status = words()
        self.every_other = QCheckBox("Every other label is negative")
        self.every_other.clicked.connect(
            lambda ticked: self._choose(negative=EVERY_OTHER if ticked else None)
        )
        self._fields = _form()
        self.target = self._choice("target", "Outcome", "The column that holds the outcome.")
        self.positive = self._choice("positive", "To find", "A high score will mean this outcome.")
        self.group = self._choice(
            "group", "Child", "Rows with the same value here stay on one side of every split."
        )
        self.recipe = self._choice("recipe", "Recipe", "How the features were measured.")
        self._fields.addRow(self.every_other)
        sources = row(self.from_store, self.from_table, None, self._other_table)
        return Card("Cases", sources, self._fields, self.status)

    def _model_card(self) -> Card:
        self.method_box = _combo("Model")
        self.method_box.addItems([method.name for method in METHODS])
        self.method_box.currentIndexChanged.connect(self._show_method)
        self._description = words(role="caption")
        self.sensitivity = QSpinBox(suffix="%", minimum=50, maximum=99)
        self.sensitivity.setValue(round(100 * DEFAULT_SENSITIVITY))
        self.sensitivity.setToolTip(
            tooltip("The share of positive cases that the threshold should catch.")
        )
        self.name = QLineEdit(placeholderText="Optional", maxLength=MAX_NAME_CHARACTERS)
        self.name.returnPressed.connect(self.train_button.click)
        self._tuning = _form()
        self._tuning.addRow("Target sensitivity", self.sensitivity)
        self._tuning.addRow("Name", self.name)
        return Card("Model", self.method_box, self._description, self._tuning)

    def _choice(self, field: str, name: str, tip: str) -> QComboBox:
        box = _combo(name)
        box.setToolTip(tooltip(tip))
        box.activated.connect(lambda: self._choose(**{field: box.currentData()}))
        self._fields.addRow(name, box)
        return box

    def _choose_table(self) -> None:
        paths = choose_files(self, "Open a table of cases", TABLE_KINDS)
        if paths:
            self.use_source(paths[0])
        elif self.path is None:
            self.from_store.setChecked(True)

    def _choose(self, **changes: Any) -> None:
        if "target" in changes:
            changes |= {"positive": None, "negative": None}
        self.choices = replace(self.choices, **changes)
        self.train_button.setEnabled(False)
        self.refresh()

    def _choose_features(self) -> None:
        self._default_features = False
        ticked = [name for name, box in self.boxes.items() if box.isChecked()]
        kept = [name for name in self.plan.choices.features if name in ticked]
        self._choose(features=list(dict.fromkeys([*kept, *ticked])))

    def _show_method(self) -> None:
        self._description.setText(self.method.description)
        for field in (self.sensitivity, self.name):
            self._tuning.setRowVisible(field, not self.method.is_protocol)

    def _show_failure(self, error: Exception) -> None:
        self._show_plan(Plan(Choices(), problem=explain_error(error)))

    def _show_plan(self, plan: Plan) -> None:
        self.plan, choices = plan, plan.choices
        table_columns = plan.columns if self.path else ()
        self._offer(self.target, table_columns, choices.target, "Choose…")
        self._offer(self.positive, plan.labels, choices.positive, "Choose…")
        self._offer(self.group, table_columns, choices.group, "One row each")
        self._offer(self.recipe, plan.recipes, choices.recipe, "Choose…")
        self.every_other.setChecked(choices.negative is not None)
        is_asked = plan.needs == "negative" or choices.negative is not None
        self._fields.setRowVisible(self.every_other, is_asked)
        self._other_table.setVisible(self.path is not None)
        self._offer_features(plan.candidates[:MAX_FEATURES], choices.features)

        is_prompt = plan.is_empty or plan.needs in ("target", "positive", "features", "time")
        problem = _NO_CASES if plan.is_empty else plan.problem
        self.status.setText(describe_cases(plan.cases) if plan.cases else problem)
        set_role(self.status, "muted" if plan.cases else "info" if is_prompt else "warning")
        self.train_button.setEnabled(plan.cases is not None)

    def _offer(self, box: QComboBox, texts: Sequence[str], chosen: str | None, blank: str) -> None:
        wanted = [None, *texts]
        if wanted != [box.itemData(index) for index in range(box.count())]:
            box.clear()
            for text in wanted:
                box.addItem(blank if text is None else short(text, 60), text)
        box.setCurrentIndex(wanted.index(chosen) if chosen in wanted else 0)
        self._fields.setRowVisible(box, bool(texts))

    def _offer_features(self, names: Sequence[str], ticked: Sequence[str]) -> None:
        if list(names) != list(self.boxes):
            for box in self.boxes.values():
                box.setParent(None)
                box.deleteLater()
            self.boxes = {}
            longest = max(map(len, names), default=0)
            across = 3 if longest <= 8 else 2 if longest <= 15 else 1
            for place, name in enumerate(names):
                box = QCheckBox(short(FEATURE_LABELS.get(name, name), 32).replace("&", "&&"))
                box.clicked.connect(self._choose_features)
                self._features.addWidget(box, *divmod(place, across))
                self.boxes[name] = box
        for name, box in self.boxes.items():
            box.setChecked(name in ticked)
        self._features_card.setVisible(bool(names))


def _combo(name: str) -> QComboBox:
    box = QComboBox(maxVisibleItems=16)
    box.setAccessibleName(name)
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return box


def _form() -> QFormLayout:
    form = QFormLayout()
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    return form
