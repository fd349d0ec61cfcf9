"""How a batch turns its files' numbers into degrees."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from ....thermal.formats.settings import CONDITION_RANGES, check_settings
from ....thermal.formats.units import SCALES
from ....thermal.recording import ReadSettings
from ..widgets import label
from .forms import WorkDialog, form_layout, number_field, read_number


class ReadingDialog(WorkDialog):
    def __init__(self, settings: ReadSettings, parent: QWidget) -> None:
        super().__init__(parent, "Recording conditions", "Use for the batch")
        form = form_layout()
        self.fields: dict[str, QLineEdit] = {}
        for name, allowed in CONDITION_RANGES.items():
            self.fields[name] = number_field(getattr(settings, name), "As each file says")
            unit = f" ({allowed.unit.strip()})" if allowed.unit else ""
            form.addRow(allowed.name.capitalize() + unit, self.fields[name])
        self.unit = QComboBox()
        self.unit.addItem("As each file says", None)
        for name, scale in SCALES.items():
            self.unit.addItem(scale.label, name)
        self.unit.setCurrentIndex(max(self.unit.findData(settings.unit), 0))
        form.addRow("Unit of exports", self.unit)
        self.lay_out(form, label("These apply to every row, and change no file.", "caption"))

    def work(self) -> Callable[[], object]:
        values: dict[str, Any] = {
            name: read_number(field, CONDITION_RANGES[name].name.capitalize())
            for name, field in self.fields.items()
        }
        return partial(check_settings, ReadSettings(**values, unit=self.unit.currentData()))
