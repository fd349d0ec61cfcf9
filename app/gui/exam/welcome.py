"""The Exam page before any recording is open."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QVBoxLayout, QWidget

from ....resources import FOLDER
from ..help import show_recording
from ..settings import recent_files
from ..widgets import Card, JobProgress, button, column, holder, label, row
from .commands import Commands
from .steps_panel import step_number

_WIDTH_PX = 780
_RECENT_SHOWN = 3
_STEPS = (
    ("Say which wrist is hurt", "wristscan finds both wrists, but never guesses the injured one."),
    ("Confirm the regions", "Check LEFT and RIGHT against the child, and adjust if need be."),
    ("Read the score", "With the rules behind it. It is for research, and never decides care."),
)


def _centred(text: QLabel) -> QLabel:
    text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return text


class Welcome(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        logo = _centred(QLabel())
        logo.setPixmap(QIcon(str(FOLDER / "icon.svg")).pixmap(QSize(72, 72)))
        self.open_button = button(
            "Open recording…", commands.choose_recording, "primary", icon="folder-open-outline"
        )
        self.example_button = button(
            "Try the example",
            commands.open_example,
            icon="flask-outline",
            tip="Simulate a child's recording, and practise on it.",
        )
        self._buttons = holder(row(None, self.open_button, self.example_button, None))
        self.progress = JobProgress(commands.opener)
        self.progress.setFixedWidth(380)
        kinds = (
            "FLIR SEQ, CSQ, radiometric JPEG or an export. One file of both wrists, or one of each."
        )
        target = QFrame()
        target.setProperty("role", "target")
        target.setFixedHeight(290)
        target.setLayout(
            column(
                None,
                logo,
                _centred(label("Drop a thermal recording here", "title")),
                _centred(label(kinds, "muted")),
                self._buttons,
                row(None, self.progress, None, gap_px=0),
                None,
                gap_px=14,
            )
        )
        steps = [
            Card(
                "",
                row(step_number(number), label(title, "strong"), None),
                label(words, "muted", wrap=True),
            )
            for number, (title, words) in enumerate(_STEPS, 1)
        ]
        self._recent = QVBoxLayout()
        self._recent.setSpacing(0)
        guide = button(
            "How to record", partial(show_recording, self), "quiet", icon="camera-outline"
        )
        cards = row(*steps, gap_px=12)
        for place in range(len(steps)):
            cards.setStretch(place, 1)
        middle = holder(
            column(
                None, target, cards, row(self._recent, None, column(guide, None)), None, gap_px=14
            )
        )
        middle.setFixedWidth(_WIDTH_PX)
        self.setLayout(row(None, middle, None))
        commands.opener.busy_changed.connect(self._show_busy)

    def showEvent(self, event: QShowEvent) -> None:
        self.list_recent()

    def list_recent(self) -> None:
        while item := self._recent.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        for path in recent_files()[:_RECENT_SHOWN]:
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 480)
            opening = partial(self._commands.open_paths, [path])
            link = button(name.replace("&", "&&"), opening, "quiet", icon="history", tip=str(path))
            self._recent.addWidget(link, alignment=Qt.AlignmentFlag.AlignLeft)

    def _show_busy(self, busy: bool) -> None:
        self._buttons.setHidden(busy)
        self.progress.caption.setText(self._commands.opening)
