"""The Models half of the page: every kept model, and which of them has been active when."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from ....models import FuzzyModel, load_model
from ... import cases
from ...cases.records import local_time
from ...exam_model import embedded_model
from ...training_rules_report import stored_model_report
from ..context import Context
from ..dialogs import choose_files, confirm, reporting_errors
from ..widgets import MARGIN_PX, Card, button, column, holder, row
from . import actions
from .form import WIDTH_PX
from .report_view import ReportView, words

_NUMBER = Qt.ItemDataRole.UserRole
_ORIGINS = {"simulated": "Demonstration", "xray": "From X-ray outcomes", "table": "From a table"}
_CHANGES_SHOWN = 4


class Library(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.model: FuzzyModel | None = None
        self.list = QListWidget()
        self.list.setAccessibleName("Models")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setStyleSheet("QListWidget { border: none; } QListWidget::item { padding: 6px; }")
        self.list.currentItemChanged.connect(self._show_selected)
        self.import_button = button("Import a model…", self._import, icon="tray-arrow-down")
        self.history = words(role="caption")
        models = Card("Models", self.list, self.import_button)
        side = holder(column(models, Card("Latest activations", self.history)))
        side.setFixedWidth(WIDTH_PX)

        self.remove_button = button("Remove…", self._remove, "danger")
        self.export_button = button("Export…", self._export)
        self.activate_button = button("Activate…", self._activate, "primary")
        self.view = ReportView(row(self.remove_button, self.export_button, self.activate_button))
        self.setLayout(row(side, self.view, gap_px=MARGIN_PX))

    @property
    def number(self) -> int | None:
        """The selected model's number in the store; None for the embedded one."""
        item = self.list.currentItem()
        return item.data(_NUMBER) if item else None

    def refresh(self, select: int | None = None) -> None:
        """List the models again. Raises InputError if the store cannot be read."""
        stored, history = cases.list_models(), cases.activation_history()
        active = next((each.number for each in stored if each.active), None)
        texts: dict[int | None, str] = {
            each.number: f"{each.number}. {each.name}\n{'Active · ' * each.active}"
            f"{_ORIGINS[each.trained_on]} · {local_time(each.added_at)[:10]}"
            for each in stored
        }
        texts[None] = f"{embedded_model().name}\n{'Active · ' * (active is None)}Embedded"
        wanted = select or (self.number if self.list.count() else active)
        wanted = wanted if wanted in texts else active
        self.list.blockSignals(True)
        self.list.clear()
        for number, text in texts.items():
            item = QListWidgetItem(text, self.list)
            item.setData(_NUMBER, number)
            font = item.font()
            font.setBold(number == active)
            item.setFont(font)
        self.list.setCurrentRow(list(texts).index(wanted))
        self.list.blockSignals(False)
        changes = [f"{local_time(c.at)}, {c.who}: {c.name}" for c in history[:_CHANGES_SHOWN]]
        self.history.setText("\n".join(changes) or "The embedded model has scored every exam.")
        self._show_selected()

    def _show_selected(self) -> None:
        self.view.setEnabled(False)  # until it is known to show the selected model
        with reporting_errors(self, "The model could not be read."):
            model = embedded_model() if self.number is None else cases.get_model(self.number)
            if model != self.model:
                self.model = model
                self.view.show_report(stored_model_report(model))
            is_active = model == self._context.model
            self.activate_button.setText("Active" if is_active else "Activate…")
            self.activate_button.setEnabled(not is_active)
            self.remove_button.setVisible(self.number is not None and not is_active)
            self.view.setEnabled(True)

    def _import(self) -> None:
        for path in choose_files(self, "Import a model", actions.MODEL_KINDS):
            with reporting_errors(self, "The model could not be imported."):
                number = cases.add_model(load_model(path))
                self._context.refresh()
                self.refresh(select=number)
                self._context.announced.emit(f"Imported {path.name} as model {number}.")

    def _export(self) -> None:
        if self.model:
            actions.export(self, self._context, self.model)

    def _activate(self) -> None:
        if self.model:
            actions.activate(self, self._context, self.model)

    def _remove(self) -> None:
        number, model = self.number, self.model
        if number is None or model is None:
            return
        effect = "The scores that it gave stay. Export it first if you may want it again."
        if confirm(self, f"Remove “{model.name}”?", effect, "Remove"):
            with reporting_errors(self, "The model could not be removed."):
                cases.remove_model(number)
                self._context.refresh()
