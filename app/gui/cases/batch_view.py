"""Many recordings at once, in the window."""

from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from ....thermal.features import Recipe
from ....thermal.progress import Steps
from ....thermal.recording import ReadSettings
from ...batch import Batch, BatchResult, batch_steps, sheet_path
from ...cases.rows import TableRow
from ...exam_model import describe_training
from ..context import Context
from ..dialogs import choose_files, choose_output, confirm, explain_error
from ..jobs import JobRunner
from ..widgets import Card, JobProgress, button, column, holder, label, row, set_role, tooltip
from .contact_sheet import ContactSheet
from .forms import show_text
from .reading_dialog import ReadingDialog
from .store_menu import TABLES

_EXPECTED = (
    "A CSV or XLSX table with the columns id, recording (relative to the table) and injured, and "
    "optionally other and xray."
)
_RECIPES = {
    "The model's own grid": None,
    "Averaged grid": Recipe("averaged-grid"),
    "The paper's single grid": Recipe("single-grid"),
}


class BatchView(QWidget):
    left = Signal(str)  # back to the list, with the study ID to show or ""
    _row_done = Signal(object, object, object)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._batch: Batch | None = None
        self._settings = ReadSettings()
        self.runner = JobRunner(self)
        self.progress = JobProgress(self.runner)
        self.sheet = ContactSheet()
        self.message = label(wrap=True)
        self.message.hide()
        self.sheet_button = button("Open the PDF", self._open_sheet, tip="The contact sheet.")
        self.sheet_button.hide()
        self.back_button = button("Cases", lambda: self.left.emit(""), "quiet", icon="arrow-left")
        self._form = self._make_form()
        heading = row(self.back_button, label("Many recordings at once", "heading"), None)
        outcome = row(self.message, self.sheet_button)
        outcome.setStretch(0, 1)
        layout = column(heading, Card("", self._form, self.progress, outcome))
        layout.addWidget(self.sheet, 1)
        self.setLayout(layout)

        self.runner.busy_changed.connect(self._form.setDisabled)
        self.runner.cancelled.connect(self._stopped)
        self.sheet.case_requested.connect(self.left)
        self._row_done.connect(self._add_row)
        context.case_withdrawn.connect(self.sheet.remove)

    def _make_form(self) -> QWidget:
        self.table, self.out = QLineEdit(), QLineEdit()
        self.table.setPlaceholderText(_EXPECTED)
        self.out.setPlaceholderText("A CSV file of features and scores")
        self.table_button = button("Choose…", self._choose_table)
        self.save = QCheckBox("Save as cases")
        self.save.setToolTip(tooltip("Keep each row's exam and outcome on the Cases page."))
        self.save.setChecked(True)
        self.fresh = QCheckBox("Read every recording again")
        self.recipe = QComboBox()
        self.recipe.setAccessibleName("Grid of cells")
        self.recipe.addItems(list(_RECIPES))
        self.start_button = button("Start", self._start, "primary", icon="play")
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        lines = (
            ("Table of recordings", self.table, self.table_button),
            ("Write results to", self.out, button("Choose…", self._choose_out)),
        )
        for number, (words, line, chooser) in enumerate(lines):
            line.setAccessibleName(words)
            line.textChanged.connect(self._enable)
            for place, part in enumerate((label(words), line, chooser)):
                grid.addWidget(part, number, place)
        self.conditions_button = button("Conditions…", self._edit_conditions, "quiet")
        options = (self.save, self.fresh, self.recipe, self.conditions_button)
        grid.addLayout(row(*options, None, gap_px=16), 2, 1)
        grid.addWidget(self.start_button, 2, 2)
        self._enable()
        return holder(grid)

    def _enable(self) -> None:
        self.start_button.setEnabled(bool(self.table.text().strip() and self.out.text().strip()))

    def _choose_table(self) -> None:
        for path in choose_files(self, "Choose the table of recordings", TABLES):
            self.table.setText(str(path))
            self.out.setText(str(path.with_name(f"{path.stem}-features.csv")))

    def _choose_out(self) -> None:
        if path := choose_output(self, "Write results to", "features.csv", "CSV (*.csv)"):
            self.out.setText(str(path))

    def _edit_conditions(self) -> None:
        dialog = ReadingDialog(self._settings, self)
        if dialog.run():
            self._settings = dialog.value
            usual = self._settings == ReadSettings()
            self.conditions_button.setText("Conditions…" if usual else "Conditions (changed)…")

    def _start(self) -> None:
        table, out = (Path(line.text().strip()).absolute() for line in (self.table, self.out))
        ours = self._batch and self._batch.out == out
        if out.is_file() and out != table and not ours:
            words = f"{out} exists, and will be written again with its contact sheet."
            if not confirm(self, "Replace the results?", words, "Replace"):
                return
        self._batch = batch = Batch(
            table,
            out,
            self._context.model,
            sheet=out.parent / sheet_path(Path(out.name or "results")),
            save=self.save.isChecked(),
            settings=self._settings,
            recipe=_RECIPES[self.recipe.currentText()],
            fresh=self.fresh.isChecked(),
        )
        self._say("")
        self.sheet_button.hide()
        self.sheet.begin(saved=batch.save)
        self.progress.caption.setText("Reading the table…")
        self.runner.start(self._steps(batch), self._finished, self._failed)

    def _steps(self, batch: Batch) -> Steps[BatchResult]:
        return batch_steps(batch, lambda result, tile: self._row_done.emit(batch, result, tile))

    def _add_row(self, batch: Batch, result: TableRow, tile: bytes | None) -> None:
        if batch is self._batch:
            self.sheet.add(result, tile)
            self.progress.caption.setText(f"Rows finished: {self.sheet.grid.count()}")

    def _finished(self, result: BatchResult) -> None:
        assert self._batch
        wrote = f"Wrote {self._batch.out.name}.\n{describe_training(self._batch.model)}"
        problems = any(line["no_result"] for line in result.rows)
        self._say(f"{result.describe()} {wrote}", "warning" if problems else "info")
        self.sheet_button.show()
        self._context.refresh()
        self._context.announced.emit(f"The batch is finished. {result.describe()}")

    def _failed(self, error: Exception) -> None:
        self._say(explain_error(error), "danger")

    def _stopped(self) -> None:
        self._say("Stopped. Press Start to take up where it stopped.")
        self._context.refresh()

    def _say(self, words: str, role: str = "info") -> None:
        set_role(self.message, role)
        show_text(self.message, words)

    def _open_sheet(self) -> None:
        if self._batch:
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._batch.sheet)))
