"""The Model page: train and validate a model, and choose the one that scores exams."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from ....models.evaluation.plots import short
from ... import cases
from ...errors import USER_ERRORS, describe_error
from ...exam_model import describe_training
from ..context import Context
from ..dialogs import confirm, reporting_errors
from ..jobs import JobRunner
from ..widgets import MARGIN_PX, button, column, holder, label, row, set_role, tooltip
from .form import WIDTH_PX
from .library import Library
from .trainer import Trainer
from .work import load_libraries


class ModelPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.trainer, self.library = Trainer(context), Library(context)
        self.stack = QStackedWidget()
        self.stack.addWidget(self.trainer)
        self.stack.addWidget(self.library)
        self.train_tab = button("Train", lambda: self._show(self.trainer))
        self.models_tab = button("Models", lambda: self._show(self.library))
        for tab in (self.train_tab, self.models_tab):
            tab.setCheckable(True)
            tab.setAutoExclusive(True)
        self.train_tab.setChecked(True)
        tabs = holder(row(self.train_tab, self.models_tab))
        tabs.setFixedWidth(WIDTH_PX)

        self.active = label()
        self.active.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.active.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.back_button = button(
            "Go back…", self._go_back, icon="history", tip="To the model that was active before."
        )
        heading = row(tabs, self.active, self.back_button, gap_px=MARGIN_PX)
        heading.setStretch(1, 1)
        layout = column(heading, self.stack, gap_px=MARGIN_PX)
        layout.setStretch(1, 1)
        layout.setContentsMargins(MARGIN_PX, MARGIN_PX, MARGIN_PX, MARGIN_PX)
        self.setLayout(layout)
        context.cases_changed.connect(self._refresh)
        JobRunner(self).start(load_libraries(), id)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def may_close(self) -> bool:
        if self.trainer.runner.busy:
            return confirm(self, "Stop training and close?", "The run will be lost.", "Close")
        if self.trainer.result and self.trainer.keep_button.isEnabled():
            words = "The model that was just trained has not been added to Models."
            return confirm(self, "Close without keeping the model?", words, "Discard and close")
        return True

    def _show(self, half: QWidget) -> None:
        self.stack.setCurrentWidget(half)
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        try:
            model = self._context.model
            words = f"Active: {short(model.name, 48)}. {describe_training(model)}"
            role = "warning" if model.is_demonstration else "info"
            self.back_button.setEnabled(bool(cases.activation_history()))
            if self.stack.currentWidget() is self.library:
                self.library.refresh()
        except USER_ERRORS as error:
            words, role = describe_error(error), "danger"
        self.active.setText(words)
        self.active.setToolTip(tooltip(words))
        set_role(self.active, role)
        if self.stack.currentWidget() is self.trainer:
            self.trainer.form.refresh()
            self.trainer.refresh_buttons()

    def _go_back(self) -> None:
        effect = "It will score new exams. Saved scores stay as they are."
        if confirm(self, "Go back to the model that was active before?", effect, "Go back"):
            with reporting_errors(self, "The model could not be changed."):
                cases.go_back()
                self._context.refresh()
                name = self._context.model.name
                self._context.announced.emit(f"New exams are now scored with “{name}”.")
