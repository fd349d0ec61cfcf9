"""The Help menu's pages."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from ..exam_model import RESEARCH_USE
from ..folders import data_folder
from ..version import VERSION
from .dialogs import tell
from .exam.terms import TERMS
from .widgets import button, column, label, row, scrolling

_RECORDING = {
    "Care first": "Imaging never delays care. Do not image a child with deformity, an open wound, "
    "a pale or numb hand, or a safeguarding concern. A splint that the child needs stays on.",
    "Skin": "Take off watches and bands, and bare both forearms. Remove ice, and let the skin "
    "settle for as long as your study's protocol says.",
    "Camera": "Fixed on its mount, looking straight down at a mat that is cooler than skin. Choose "
    "radiometric video (SEQ or CSQ, never MP4) and the lowest temperature range.",
    "Pose": "Both forearms flat, backs of the hands up, side by side and not touching. If that "
    "hurts, record each wrist by itself from the same height.",
    "Record": "Focus on the wrists, and record ten seconds with the child still.",
    "Side": "Note the child's own left or right. With the fingers pointing down the screen, the "
    "child's right hand is on your left.",
}
_KEYS = {
    "Move a region": "Drag inside it, or use the arrow keys. Shift makes bigger steps.",
    "Reshape": "Drag a corner or an edge, or use + and −. Double-click an edge to add a corner, or "
    "a corner to remove it.",
    "Turn": "Drag the round handle, or use [ and ].",
    "Draw": "Drag a box, or click each corner and then the first again. Backspace takes a corner "
    "back, and Esc cancels.",
    "Zoom and pan": "Turn the wheel to zoom, drag the picture to pan, and double-click it to fit.",
    "Video": "P plays and pauses. Drag along the timeline, or use its arrow keys.",
    "Whole exam": "Ctrl+O opens, Ctrl+L or Ctrl+R names the injured wrist, Ctrl+Enter confirms, "
    "and Ctrl+S saves. The menus list the other shortcuts.",
}


def _show(parent: QWidget, title: str, entries: Mapping[str, str]) -> None:
    table = QGridLayout()
    table.setContentsMargins(0, 0, 12, 0)
    table.setHorizontalSpacing(18)
    table.setVerticalSpacing(10)
    table.setColumnStretch(1, 1)
    table.setRowStretch(len(entries), 1)
    for line, (name, words) in enumerate(entries.items()):
        table.addWidget(label(name, "strong"), line, 0, Qt.AlignmentFlag.AlignTop)
        table.addWidget(label(words, wrap=True), line, 1)
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    layout = column(
        label(title, "title"), scrolling(table), row(None, button("Close", dialog.close))
    )
    layout.setContentsMargins(20, 16, 20, 16)
    dialog.setLayout(layout)
    dialog.resize(680, min(130 + 48 * len(entries), 600))
    dialog.show()


def show_recording(parent: QWidget) -> None:
    _show(parent, "How to record", _RECORDING)


def show_terms(parent: QWidget) -> None:
    _show(parent, "Terms", TERMS)


def show_keys(parent: QWidget) -> None:
    _show(parent, "Pointer and keys", _KEYS)


def show_about(parent: QWidget) -> None:
    where = f"Cases, models, settings and the error log are in {data_folder()}."
    tell(parent, f"wristscan {VERSION}", f"{RESEARCH_USE}\n\n{where}")
