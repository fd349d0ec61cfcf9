"""The dialogs for how a file's numbers become degrees."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QGridLayout,
    QLayout,
    QWidget,
)

from ....thermal.formats.settings import CONDITION_RANGES
from ....thermal.formats.units import SCALES
from ....thermal.recording import ReadSettings, RecordingInfo
from ..widgets import button, column, label, row, tooltip
from .terms import TERMS

_TIPS = {
    "emissivity": TERMS["Emissivity"],
    "distance_m": "From the lens to the wrists.",
    "reflected_c": "The temperature of the walls and ceiling, which skin reflects a little.",
    "air_c": "The temperature of the room's air.",
    "humidity_percent": "The room's relative humidity.",
}


def describe_recording(info: RecordingInfo) -> str:
    length = "still picture" if info.frames == 1 else f"{info.frames} frames"
    when = info.recorded_at[:16].replace("T", " ") if info.recorded_at else None
    seconds = f"{info.duration_s:.1f} s" if info.duration_s else None
    return " · ".join(filter(None, (info.camera, length, seconds, when)))


def _lay_out(dialog: QDialog, title: str, *parts: QWidget | QLayout) -> None:
    dialog.setWindowTitle(title)
    layout = column(label(title, "heading"), *parts, gap_px=12)
    layout.setContentsMargins(20, 16, 20, 16)
    layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
    dialog.setLayout(layout)


def _unit_box(unit: str | None) -> QComboBox:
    box = QComboBox(placeholderText="Choose the unit")
    for name, scale in SCALES.items():
        box.addItem(scale.label, name)
    box.setCurrentIndex(box.findData(unit))
    return box


def ask_unit(parent: QWidget, why: str) -> str | None:
    """Nothing is chosen beforehand, because a wrong unit gives wrong temperatures."""
    dialog, box = QDialog(parent), _unit_box(None)
    words = label(why.replace(" (--unit)", ""), wrap=True)
    words.setFixedWidth(460)
    accept = button("Open", dialog.accept, "primary")
    accept.setDefault(True)
    accept.setEnabled(False)
    box.currentIndexChanged.connect(lambda: accept.setEnabled(True))
    buttons = row(None, button("Cancel", dialog.reject), accept)
    _lay_out(dialog, "Which unit is this export in?", words, box, buttons)
    accepted = dialog.exec()
    dialog.deleteLater()
    return box.currentData() if accepted else None


class ConditionsDialog(QDialog):
    """Shows what the file said beside what is used. With no ``settings`` it can only be read."""

    def __init__(
        self, parent: QWidget, infos: Sequence[RecordingInfo], settings: ReadSettings | None
    ) -> None:
        super().__init__(parent)
        self._given = settings or ReadSettings()
        self.overrides: dict[str, QCheckBox] = {}
        self.values: dict[str, QDoubleSpinBox] = {}
        self.unit = _unit_box(self._given.unit) if self._given.unit else None
        parts: list[QWidget | QLayout] = [
            label(f"{describe_recording(info)} · {info.width} × {info.height}", "muted")
            for info in infos
        ]
        cameras = [info for info in infos if info.conditions_in_file]
        if cameras:
            parts.append(self._table(cameras, editable=settings is not None))
        else:
            parts.append(label("An export holds finished temperatures, which cannot be corrected."))
        if self.unit:
            parts.append(row(label("Unit of the export"), self.unit))
        if settings and (cameras or self.unit):
            apply = button("Analyse again", self.accept, "primary")
            apply.setDefault(True)
            parts.append(label("Changes apply to this exam alone, never to the file.", "caption"))
            parts.append(row(None, button("Cancel", self.reject), apply))
        else:
            parts.append(row(None, button("Close", self.reject)))
        _lay_out(self, "Recording conditions", *parts)

    def settings(self) -> ReadSettings:
        changes = {
            field: self.values[field].value() if override.isChecked() else None
            for field, override in self.overrides.items()
        }
        unit = self.unit.currentData() if self.unit else None
        return replace(self._given, unit=unit, **changes)

    def _table(self, infos: Sequence[RecordingInfo], *, editable: bool) -> QGridLayout:
        table = QGridLayout()
        table.setHorizontalSpacing(22)
        for place, title in enumerate(("In the file", "Override" if editable else "", "Used"), 1):
            table.addWidget(label(title, "muted"), 0, place)
        for line, (field, allowed) in enumerate(CONDITION_RANGES.items(), 1):
            in_file = [getattr(info.conditions_in_file, field) for info in infos]
            said = dict.fromkeys(f"{value:.4g}{allowed.unit}" for value in in_file)
            used = getattr(infos[0].conditions_used, field)
            table.addWidget(label(allowed.name.capitalize(), tip=_TIPS[field]), line, 0)
            table.addWidget(label(" and ".join(said)), line, 1)
            if not editable:
                table.addWidget(label(f"{used:.4g}{allowed.unit}"), line, 3)
                continue
            value = self.values[field] = QDoubleSpinBox(suffix=allowed.unit)
            value.setAccessibleName(allowed.name)
            value.setRange(allowed.lowest, allowed.highest)
            value.setSingleStep({"emissivity": 0.01, "distance_m": 0.1}.get(field, 1))
            value.setValue(used)
            value.setToolTip(tooltip(_TIPS[field]))
            value.setEnabled(getattr(self._given, field) is not None)
            override = self.overrides[field] = QCheckBox()
            override.setAccessibleName(f"Override the {allowed.name}")
            override.setChecked(value.isEnabled())
            override.toggled.connect(value.setEnabled)
            override.toggled.connect(lambda _, box=value, own=in_file[0]: box.setValue(own))
            table.addWidget(override, line, 2, Qt.AlignmentFlag.AlignCenter)
            table.addWidget(value, line, 3)
        return table
