"""What the dialogs of the Cases page share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QWidget,
)

from ...cases.records import DETAIL_LABELS, SEXES, Details, describe_detail
from ...errors import InputError
from ...table_numbers import parse_number
from ..dialogs import explain_error
from ..jobs import JobRunner, one_step
from ..widgets import button, column, holder, label, row

_CHOICES: dict[str, tuple[object, ...]] = {
    "sex": (None, *SEXES),
    "ice": (None, True, False),
    "analgesia": (None, True, False),
}


def show_text(banner: QLabel, text: str) -> None:
    """Show a label only while it has something to say."""
    banner.setText(text)
    banner.setVisible(bool(text))


def form_layout() -> QFormLayout:
    form = QFormLayout()
    form.setContentsMargins(0, 0, 0, 0)
    form.setHorizontalSpacing(12)
    form.setVerticalSpacing(8)
    form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    return form


def number_field(value: float | None, when_empty: str) -> QLineEdit:
    """Make a field that, unlike a spin box, can be empty and takes either decimal mark."""
    return QLineEdit("" if value is None else f"{value:.15g}", placeholderText=when_empty)


def read_number(field: QLineEdit, name: str) -> float | None:
    text = field.text().strip()
    number = parse_number(text)
    if text and number is None:
        field.setFocus()
        raise InputError(f"{name} must be a number, not “{text}”.")
    return number


class DetailsForm(QWidget):
    """The optional clinical details. Each starts as unknown."""

    def __init__(self, details: Details | None = None) -> None:
        super().__init__()
        self.fields: dict[str, QLineEdit | QComboBox] = {}
        form = form_layout()
        for name, words in DETAIL_LABELS.items():
            value = getattr(details, name, None)
            if name in _CHOICES:
                choice = self.fields[name] = QComboBox()
                choice.addItems([describe_detail(item).capitalize() for item in _CHOICES[name]])
                choice.setCurrentIndex(_CHOICES[name].index(value))
            else:
                self.fields[name] = number_field(value, "Unknown")
            form.addRow(words, self.fields[name])
        self.setLayout(form)

    def details(self) -> Details:
        values: dict[str, Any] = {}
        for name, field in self.fields.items():
            if isinstance(field, QComboBox):
                values[name] = _CHOICES[name][field.currentIndex()]
            else:
                values[name] = read_number(field, DETAIL_LABELS[name])
        return Details(**values)


class WorkDialog(QDialog):
    """Changes the store off the interface thread. After an error, what was typed is still there."""

    def __init__(self, parent: QWidget | None, title: str, action: str, role: str = "primary"):
        super().__init__(parent)
        self.setWindowTitle(title)
        self.value: Any = None
        self.error = label("", "danger", wrap=True)
        self.error.hide()
        self.action_button = button(action, self._submit, role)
        self.action_button.setDefault(True)
        self.cancel_button = button("Cancel", self.reject)
        self.cancel_button.setAutoDefault(False)
        self._runner = JobRunner(self)

    def lay_out(self, *parts: QWidget | QLayout | None, width_px: int = 440) -> None:
        buttons = row(None, self.cancel_button, self.action_button)
        title = label(self.windowTitle(), "heading", wrap=True)
        self._content = holder(column(title, *parts, self.error, buttons, gap_px=12))
        self._content.setFixedWidth(width_px)
        layout = column(self._content)
        layout.setContentsMargins(16, 16, 16, 16)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)

    def work(self) -> Callable[[], object]:
        """Read the fields, and give the call that does the work."""
        raise NotImplementedError

    def run(self) -> bool:
        """Wait until the work is done or the user cancels, and tell which."""
        done = bool(self.exec())
        self.deleteLater()
        return done

    def reject(self) -> None:
        # A change that has begun will be made, so it must not look cancelled.
        if not self._runner.busy:
            super().reject()

    def _submit(self) -> None:
        try:
            call = self.work()
        except InputError as error:
            self._fail(error)
            return
        self.error.hide()
        self._content.setEnabled(False)
        self._runner.start(one_step(call), self._succeed, self._fail)

    def _succeed(self, value: object) -> None:
        self.value = value
        self.accept()

    def _fail(self, error: Exception) -> None:
        self._content.setEnabled(True)
        show_text(self.error, explain_error(error))
