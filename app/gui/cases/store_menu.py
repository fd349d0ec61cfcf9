"""What can be done to the store as a whole."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QMenu, QWidget

from ... import cases
from ...cases.backups import Restored, count_cases
from ...cases.export import dictionary_path
from ...cases.outcome_table import AmendmentError
from ...cases.records import LogEntry
from ..dialogs import choose_files, choose_output, confirm, show_error, tell
from ..widgets import button, column, row
from .tables import LogTable
from .tasks import TaskBar

TABLES = "Tables (*.csv *.xlsx *.tsv *.txt);;All files (*)"
_BACKUPS = "Backups (*.sqlite);;All files (*)"


class StoreMenu(QMenu):
    def __init__(self, tasks: TaskBar, page: QWidget) -> None:
        super().__init__(page)
        self._tasks, self._page = tasks, page
        add = self.addAction
        self._need_cases = [
            add("Enter outcomes from a table…", self._choose_outcomes),
            add("Score every case with the active model", lambda: tasks.rescore()),
            self.addSeparator(),
            add("Export de-identified table…", lambda: self._export(study_ids=False)),
            add("Export table with study IDs…", lambda: self._export(study_ids=True)),
        ]
        self.addSeparator()
        add("Back up…", self._back_up)
        add("Restore a backup…", self._choose_backup)
        add("Check for damage", self._check)
        self.addSeparator()
        add("Show the log", lambda: tasks.run("Reading the log…", cases.read_log, self._show_log))

    def set_has_cases(self, has_cases: bool) -> None:
        for action in self._need_cases:
            action.setEnabled(has_cases or action.isSeparator())

    def _choose_outcomes(self) -> None:
        for path in choose_files(self._page, "Choose a table with columns id and xray", TABLES):
            self._enter_outcomes(path, amend=False)

    def _enter_outcomes(self, path: Path, *, amend: bool) -> None:
        def failed(error: Exception) -> None:
            if not isinstance(error, AmendmentError):
                show_error(self._page, error, "The outcomes were not entered.")
            elif confirm(self._page, "Amend saved outcomes?", str(error), "Use the table's"):
                self._enter_outcomes(path, amend=True)

        enter = partial(cases.import_outcomes, path, amend=amend)
        self._tasks.run("Entering outcomes…", enter, "Outcomes entered: {}.".format, failed)

    def _export(self, *, study_ids: bool) -> None:
        name = f"wristscan-export-{date.today()}.csv"
        if path := choose_output(self._page, "Export cases", name, "CSV (*.csv)"):
            export = partial(cases.export_cases, path, study_ids=study_ids)
            wrote = f"Wrote {path} and {dictionary_path(path).name}."
            self._tasks.run("Exporting…", export, lambda count: f"{wrote} Cases: {count}.")

    def _back_up(self) -> None:
        name = f"wristscan-backup-{date.today()}.sqlite"
        if path := choose_output(self._page, "Back up (not encrypted)", name, _BACKUPS):
            back_up = partial(cases.back_up, path, overwrite=True)  # the file dialog has asked
            self._tasks.run("Backing up…", back_up, lambda count: f"Wrote {path}. Cases: {count}.")

    def _choose_backup(self) -> None:
        for path in choose_files(self._page, "Choose a backup", _BACKUPS):
            self._tasks.run("Reading…", partial(count_cases, path), partial(self._restore, path))

    def _restore(self, path: Path, count: int) -> None:
        def report(restored: Restored) -> str:
            tell(self._page, "The backup is restored.", restored.describe())
            return "The backup is restored."

        words = (
            f"Cases in {path.name}: {count}. They replace the present cases and models, which are "
            "kept in a file of their own. Children who have withdrawn stay erased."
        )
        if confirm(self._page, "Restore this backup?", words, "Restore"):
            self._tasks.run("Restoring…", partial(cases.restore, path), report)

    def _check(self) -> None:
        self._tasks.run("Checking…", cases.check_store, "The store is sound. Cases: {}.".format)

    def _show_log(self, entries: list[LogEntry]) -> None:
        dialog = QDialog(self._page)
        dialog.setWindowTitle("Log of changes")
        layout = column(LogTable(entries), row(None, button("Close", dialog.accept)))
        layout.setContentsMargins(12, 12, 12, 12)
        dialog.setLayout(layout)
        dialog.resize(1000, 560)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
