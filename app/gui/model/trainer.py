"""The Train half of the page: the form, the run, and its result."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from ....models import FuzzyModel
from ... import cases
from ...errors import InputError
from ...exam_model import check_exam_model
from ...outputs import check_output
from ..context import Context
from ..dialogs import choose_output, reporting_errors, show_error
from ..jobs import JobRunner
from ..widgets import MARGIN_PX, Card, JobProgress, button, column, holder, label, row
from . import actions
from .form import TrainingForm
from .live import LiveTraining
from .report_view import ReportView, words
from .work import Result, run_training

_STEPS = (
    ("Choose the cases", "Saved cases with an X-ray outcome, or a CSV or XLSX table."),
    ("Train and validate", "Every figure comes from cases that the model had not seen."),
    (
        "Read the result",
        "Its accuracy, the X-rays avoided against fractures missed, and its rules.",
    ),
    ("Activate it, if it is good enough", "Until then, exams keep their present model."),
)


class Trainer(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.result: Result | None = None
        self.runner, self.writer = JobRunner(self), JobRunner(self)
        self.form, self.live = TrainingForm(), LiveTraining(self.runner)
        self.form.submitted.connect(self._train)
        self.runner.busy_changed.connect(self._show_state)
        context.case_withdrawn.connect(self._forget_saved_cases)

        self.which = QComboBox()
        self.which.setAccessibleName("Model to keep, export or activate")
        self.which.currentIndexChanged.connect(self.refresh_buttons)
        self.report_button = button("Save report…", self._save_report, tip="As one HTML file.")
        self.export_button = button("Export…", self._export, tip="Write the model to a file.")
        self.keep_button = button("Keep", self._keep, tip="Add it to Models, without using it yet.")
        self.activate_button = button("Activate…", self._activate, tip="Score new exams with it.")
        buttons = self.report_button, self.which, self.export_button, self.keep_button
        self.view = ReportView(row(*buttons, self.activate_button))
        self.view.tabs.currentChanged.connect(self._follow_tab)
        self.refusal = words(role="caption")
        self._welcome = _welcome()
        writing = JobProgress(self.writer, "Writing the report…")
        self._outcome = holder(column(self.view, self.refusal, writing))
        self.stack = QStackedWidget()
        for page in (self._welcome, self.live, self._outcome):
            self.stack.addWidget(page)
        self.setLayout(row(self.form, self.stack, gap_px=MARGIN_PX))

    @property
    def model(self) -> FuzzyModel:
        assert self.result
        return self.result.models[max(self.which.currentIndex(), 0)]

    def refresh_buttons(self) -> None:
        if self.result is None:
            return
        try:
            check_exam_model(self.model)
            is_kept = any(
                each.fingerprint == self.model.fingerprint for each in cases.list_models()
            )
            is_active, refusal = self.model == self._context.model, ""
        except InputError as error:
            is_kept = is_active = False
            refusal = f"It can be exported, but not activated. {error}"
        self.refusal.setText(refusal)
        self.refusal.setVisible(bool(refusal))
        self.keep_button.setText("Kept" if is_kept else "Keep")
        self.keep_button.setEnabled(not (refusal or is_kept))
        self.activate_button.setText("Active" if is_active else "Activate…")
        self.activate_button.setEnabled(not (refusal or is_active))

    def _forget_saved_cases(self) -> None:
        """A model that may hold a withdrawn child's features must not be kept afterwards."""
        if self.form.path is None:
            self.runner.abandon()
        if self.result and self.result.table is None:
            self.result = None
            self._show_state(self.runner.busy)

    def _follow_tab(self, index: int) -> None:
        """Let the buttons act on the experiment that is on show."""
        self.which.setCurrentText(self.view.tabs.tabText(index))

    def _train(self) -> None:
        form = self.form
        curves = self.live.begin(f"{form.method.name}. Earlier fits stay as faint lines.")
        job = run_training(form.path, form.plan.choices, form.method, form.settings, curves.append)
        self.runner.start(job, self._show_result, self._show_failure)

    def _show_state(self, busy: bool) -> None:
        self.form.setEnabled(not busy)
        idle = self._outcome if self.result else self._welcome
        self.stack.setCurrentWidget(self.live if busy else idle)

    def _show_failure(self, error: Exception) -> None:
        show_error(self, error, "The model could not be trained.")

    def _show_result(self, result: Result) -> None:
        self.result = None
        self.which.clear()
        self.which.addItems(
            [model.name.rpartition(", ")[2].capitalize() for model in result.models]
        )
        self.which.setVisible(len(result.models) > 1)
        self.result = result
        self.view.show_report(result.report)
        self.refresh_buttons()
        self._show_state(busy=False)

    def _save_report(self) -> None:
        from ...training_html import write_report

        assert self.result
        name = actions.file_name(self.result.report.title, ".html")
        if not (path := choose_output(self, "Save the report", name, "Web pages (*.html)")):
            return
        failed = "The report could not be saved."
        with reporting_errors(self, failed):
            check_output(path, self.result.table)
            self.writer.start(
                write_report(self.result.report, path),
                lambda _: self._context.announced.emit(f"Saved the report as {path.name}."),
                lambda error: show_error(self, error, failed),
            )

    def _export(self) -> None:
        assert self.result
        actions.export(self, self._context, self.model, self.result.table)

    def _keep(self) -> None:
        with reporting_errors(self, "The model could not be kept."):
            number = cases.add_model(self.model)
            self._context.refresh()
            self._context.announced.emit(f"Kept as model {number}. It is not active.")

    def _activate(self) -> None:
        actions.activate(self, self._context, self.model)


def _welcome() -> Card:
    steps = []
    for place, (step, detail) in enumerate(_STEPS, start=1):
        number = label(str(place), "info")
        number.setFixedSize(32, 32)
        number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        text = column(label(step, "strong"), words(detail, "muted"), gap_px=0)
        steps.append(row(number, text, gap_px=MARGIN_PX))
    guide = holder(column(label("Train a model on your own cases", "title"), *steps, gap_px=18))
    guide.setFixedWidth(540)
    return Card("", None, row(None, guide, None), None)
