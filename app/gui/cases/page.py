"""The Cases page: the list of children, the chosen case, and the way to a batch."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QLineEdit, QStackedLayout, QWidget

from ... import cases
from ...cases.records import FRACTURE, NO_FRACTURE, CaseSummary
from ..context import Context
from ..dialogs import confirm, explain_error, show_error
from ..jobs import JobRunner, one_step
from ..widgets import MARGIN_PX, Card, button, column, holder, label, row, tooltip
from .case_panel import CasePanel
from .forms import show_text
from .store_menu import StoreMenu
from .tables import CaseTable
from .tasks import TaskBar

if TYPE_CHECKING:
    from .batch_view import BatchView

_BLINDING = "Hide each child's score and rules, everywhere, until their outcome is entered."


def _read() -> tuple[list[CaseSummary], bool]:
    return cases.list_cases(), cases.is_blinded()


class CasesPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._reader = JobRunner(self)
        self._wanted_id: str | None = None
        self._batch: BatchView | None = None
        self.tasks = TaskBar(context, self)
        self.table = CaseTable()
        self.panel = CasePanel(context, self.tasks)
        self.store_menu = StoreMenu(self.tasks, self)
        self.error = label("", "danger", wrap=True)
        self.error.hide()
        self.summary = label("", "muted")
        self.train_button = button(
            "Train a model", lambda: context.page_requested.emit("model"), "quiet"
        )

        listing = column(self.table, row(self.summary, None, self.train_button), gap_px=4)
        self._filled = holder(row(listing, self.panel, gap_px=MARGIN_PX))
        self.welcome = self._make_welcome()
        self.welcome.hide()
        self._controls = holder(column(self._make_bar(), self.error, self._filled, self.welcome))
        self._list_view = holder(column(self._controls, self.tasks))
        self._views = QStackedLayout()
        self._views.addWidget(self._list_view)
        layout = column(self._views)
        layout.setContentsMargins(MARGIN_PX, MARGIN_PX, MARGIN_PX, MARGIN_PX)
        self.setLayout(layout)

        self.table.chosen.connect(lambda: self.panel.show_case(self.table.study_id))
        self.table.activated.connect(
            lambda index: self.panel.open_exam(self.table.rows.rows[index.row()].study_id)
        )
        context.case_renamed.connect(self._follow_name)
        self.tasks.runner.busy_changed.connect(self._controls.setDisabled)
        context.cases_changed.connect(self._reload)
        find = QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        find.setContext(Qt.ShortcutContext.WindowShortcut)

    def may_close(self) -> bool:
        if not (self._batch and self._batch.runner.busy):
            return True
        words = "Run it again later, and it takes up where it stopped."
        return confirm(self, "Stop the batch and close?", words, "Stop and close")

    def show_batch(self) -> "BatchView":
        if self._batch is None:
            from .batch_view import BatchView

            self._batch = BatchView(self._context)
            self._batch.left.connect(self.show_list)
            self._views.addWidget(self._batch)
        self._views.setCurrentWidget(self._batch)
        return self._batch

    def show_list(self, study_id: str = "") -> None:
        self._views.setCurrentWidget(self._list_view)
        if study_id:
            self.search.clear()
            self.all_button.click()
            self._wanted_id = study_id
        self._reload()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._reload()

    def _make_bar(self) -> QWidget:
        self.search = QLineEdit()
        self.search.setPlaceholderText("Search by study ID")
        self.search.setAccessibleName("Search by study ID")
        self.search.setClearButtonEnabled(True)
        self.search.setFixedWidth(240)
        self.search.textChanged.connect(self._filter)
        self.all_button = button("All", self._filter)
        self.awaiting_button = button("Awaiting X-ray", self._filter)
        filters = QButtonGroup(self)
        for choice in (self.all_button, self.awaiting_button):
            choice.setCheckable(True)
            filters.addButton(choice)
        self.all_button.setChecked(True)
        self.blinded = QCheckBox("Blinded study")
        self.blinded.setToolTip(tooltip(_BLINDING))
        self.blinded.clicked.connect(self._switch_blinding)
        self.batch_button = button("Many recordings…", self.show_batch, icon="table-arrow-down")
        self.store_button = button("Manage", icon="database-outline")
        self.store_button.setMenu(self.store_menu)
        left = row(self.search, self.all_button, self.awaiting_button)
        return holder(row(left, None, self.blinded, self.batch_button, self.store_button))

    def _make_welcome(self) -> Card:
        title = label("No cases are saved yet", "title")
        words = label(
            "Save each exam under the child's study ID, and enter the X-ray outcome when it comes."
            "\nWith enough outcomes, the Model page trains and validates your site's own model.",
            "muted",
        )
        for text in (title, words):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        exam = button("Examine a recording", partial(self._context.page_requested.emit, "exam"))
        batch = button("Add many recordings…", self.show_batch, "primary")
        return Card("", None, title, words, row(None, exam, batch, None), None)

    def _follow_name(self, _old_id: str, new_id: str) -> None:
        self._wanted_id = new_id

    def _reload(self) -> None:
        if self.isVisible():  # otherwise it is read when the page is next shown
            self._reader.start(one_step(_read), self._show, self._fail)

    def _fail(self, error: Exception) -> None:
        self._show(([], self.blinded.isChecked()))
        self.welcome.hide()
        self._filled.show()
        self.summary.clear()
        show_text(self.error, explain_error(error))

    def _show(self, read: tuple[list[CaseSummary], bool]) -> None:
        found, blinded = read
        self.error.hide()
        self.blinded.setChecked(blinded)
        self.welcome.setVisible(not found)
        self._filled.setVisible(bool(found))
        self.store_menu.set_has_cases(bool(found))
        self.table.set_cases(found)
        self.table.choose(self._wanted_id)
        self._wanted_id = None
        self.panel.show_case(self.table.study_id)
        self.all_button.setText(f"All ({len(found):,})")
        self.awaiting_button.setText(f"Awaiting X-ray ({sum(not c.outcome for c in found):,})")
        self._summarise()

    def _filter(self) -> None:
        self.table.set_filter(self.search.text(), awaiting=self.awaiting_button.isChecked())
        self._summarise()

    def _summarise(self) -> None:
        found, shown = self.table.cases, len(self.table.rows.rows)
        trains = Counter(case.outcome for case in found if case.measured)
        matching = f"{shown:,} of {len(found):,} shown. " if shown != len(found) else ""
        self.summary.setText(
            f"{matching}Ready for training: {trains[FRACTURE]:,} with a fracture, "
            f"{trains[NO_FRACTURE]:,} with none seen."
        )
        self.train_button.setEnabled(bool(trains[FRACTURE] and trains[NO_FRACTURE]))

    def _switch_blinding(self, on: bool) -> None:
        def failed(error: Exception) -> None:
            self.blinded.setChecked(not on)
            show_error(self, error, "Blinding was not changed.")

        words = "Scores will be shown for children who are still awaiting X-ray. This is logged."
        if on or confirm(self, "Switch blinding off?", words, "Show all scores"):
            sentence = f"Blinding is {'on' if on else 'off'}."
            self.tasks.run("Saving…", partial(cases.set_blinded, on), lambda _: sentence, failed)
        else:
            self.blinded.setChecked(True)
