"""The contact sheet on screen, filled as a batch goes, with the chosen row enlarged."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QWidget

from ...batch_sheet import ADVICE
from ...cases.rows import ERROR, TableRow
from ...tables import label_key
from ..widgets import MARGIN_PX, Card, button, label, row, set_role, tooltip
from .case_panel import WIDTH_PX
from .forms import show_text

_THUMBNAIL = QSize(184, 138)
_LARGE = QSize(WIDTH_PX - 2 * MARGIN_PX - 2, (WIDTH_PX - 2 * MARGIN_PX - 2) * 3 // 4)


def _pixmap(tile: bytes | None, size: QSize, ratio: float) -> QPixmap:
    pixmap = QPixmap(size)
    pixmap.fill(QColor("#101418"))
    if tile:
        pixmap.loadFromData(tile)
    pixmap = pixmap.scaled(size * ratio, mode=Qt.TransformationMode.SmoothTransformation)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap


class ContactSheet(QWidget):
    case_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[tuple[TableRow, bytes | None]] = []
        self._saved = False
        self.grid = QListWidget()
        self.grid.setAccessibleName("Contact sheet")
        self.grid.setViewMode(QListWidget.ViewMode.IconMode)
        self.grid.setMovement(QListWidget.Movement.Static)
        self.grid.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.grid.setIconSize(_THUMBNAIL)
        self.grid.setGridSize(_THUMBNAIL + QSize(16, 2 * self.fontMetrics().height() + 20))
        self.grid.currentRowChanged.connect(self._enlarge)
        self.title = label("", "heading", wrap=True)
        self.picture = QLabel()
        self.words = label(wrap=True)
        self.case_button = button(
            "Show case",
            lambda: self.case_requested.emit(self.title.text()),
            tip="Open its exam from there to move a region.",
        )
        card = Card("", row(self.title, None, self.case_button), self.picture, self.words, None)
        card.setFixedWidth(WIDTH_PX)
        self.setLayout(row(self.grid, card, gap_px=MARGIN_PX))
        self.begin(saved=False)

    def begin(self, *, saved: bool) -> None:
        self._saved = saved
        self.grid.clear()
        self._rows = []
        self._enlarge(-1)

    def add(self, result: TableRow, tile: bytes | None) -> None:
        self._rows.append((result, tile))
        thumbnail = _pixmap(tile, _THUMBNAIL, self.devicePixelRatio())
        icon = QIcon(thumbnail)
        icon.addPixmap(thumbnail, QIcon.Mode.Selected)  # a tint would falsify the colours
        problem = f"⚠ {result['status'].capitalize()}" if result["no_result"] else ""
        item = QListWidgetItem(icon, f"{result['id']}\n{problem}".strip(), self.grid)
        item.setToolTip(tooltip(result["reason"] or ""))
        if self.grid.count() == 1:
            self.grid.setCurrentRow(0)

    def remove(self, study_id: str) -> None:
        """Forget a withdrawn child's picture."""
        rows = self._rows
        self.begin(saved=self._saved)
        for result, tile in rows:
            if label_key(result["id"]) != label_key(study_id):
                self.add(result, tile)

    def _enlarge(self, number: int) -> None:
        result, tile = self._rows[number] if number >= 0 else ({}, None)
        self.title.setText(result.get("id", "Contact sheet"))
        self.picture.setVisible(bool(tile))
        if tile:
            self.picture.setPixmap(_pixmap(tile, _LARGE, self.devicePixelRatio()))
        set_role(self.words, "warning" if result.get("reason") else "muted")
        show_text(
            self.words, "{reason} {remedy}".format(**result) if result.get("reason") else ADVICE
        )
        self.case_button.setVisible(self._saved and result.get("status", ERROR) != ERROR)
