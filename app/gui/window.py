"""The main window: three pages, their menus, and the status bar."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QFont,
    QIcon,
)
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QMainWindow,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from ...resources import FOLDER
from ...thermal.progress import Steps
from ..errors import USER_ERRORS
from ..fonts import load_font
from .context import Context
from .exam.page import ExamPage
from .exam.terms import TERMS
from .jobs import JobRunner, stop_all_jobs
from .menus import build_menus
from .settings import settings
from .theme import MODES, theme
from .widgets import column, holder, label, row, set_icon, tooltip, turn_to

# name: (icon, what it is for)
PAGES = {
    "exam": ("hand-back-left-outline", "Score one child's recording"),
    "cases": ("folder-account-outline", "Saved cases and their X-ray outcomes"),
    "model": ("chart-bell-curve-cumulative", "Train, validate and activate models"),
}
_LATER_PAGES = {"cases": "CasesPage", "model": "ModelPage"}
_SOON_NEEDED = ("...thermal.formats.camera", "...thermal.tracking", ".exam.rule_viewer")
_MESSAGE_MS = 8000


def _import_all(names: Sequence[str]) -> Steps[None]:
    for name in names:
        yield 0.0
        import_module(name, __package__)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        _set_font()
        mode = settings().value("theme")
        theme().set_mode(mode if mode in MODES else "system")
        self.setWindowIcon(QIcon(str(FOLDER / "icon.svg")))
        self.setAcceptDrops(True)
        self.context = Context(self)
        self.exam_page = ExamPage(self.context)
        self.pages: dict[str, QWidget] = {"exam": self.exam_page}
        self.page_actions: dict[str, QAction] = {}
        self._stack = QStackedWidget()
        self._stack.addWidget(self.exam_page)
        self._importer, self._warmer = JobRunner(self), JobRunner(self)
        self.setCentralWidget(holder(row(self._make_rail(), self._stack, gap_px=0)))
        build_menus(self)

        self._blinded = label("BLINDED", "badge", tip=TERMS["Blinded"])
        self._model = label("", "caption", tip="The active model, which scores new exams.")
        notice = label("For research use only. Not a medical device.", "caption")
        notice.setIndent(8)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(notice)
        self.statusBar().addPermanentWidget(self._model)
        self.statusBar().addPermanentWidget(self._blinded)

        self.context.cases_changed.connect(self._show_status)
        self.context.page_requested.connect(self.show_page)
        self.context.announced.connect(self._announce)
        self.exam_page.session.changed.connect(self._show_title)
        self._show_status()
        self._show_title()
        self.show_page("exam")
        self.exam_page.setFocus()
        self._restore_layout()

    def warm_up(self) -> None:
        """Load what the first recording will need, while the user is still finding it."""
        QTimer.singleShot(0, self, lambda: self._warmer.start(_import_all(_SOON_NEEDED), id))

    def show_page(self, name: str) -> None:
        """Bring a page forward. Cases and Model are built on the first visit."""
        self.page_actions[name].setChecked(True)
        self._importer.abandon()
        if name in self.pages:
            turn_to(self._stack, self.pages[name])
            self.exam_page.actions_.set_on_show(name == "exam")
        else:
            self._importer.start(_import_all([f".{name}.page"]), lambda _: self._build_page(name))

    def stop_work(self) -> None:
        self.exam_page.session.clear()
        stop_all_jobs()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(getattr(page, "may_close", lambda: True)() for page in self.pages.values()):
            event.ignore()
            return
        settings().setValue("geometry", self.saveGeometry())
        self.exam_page.save_layout()
        self.hide()
        self.stop_work()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.context.refresh_when_free()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the recording
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # Later, because a question asked here would hold up the program that the files came from.
        opening = partial(self.exam_page.commands.open_paths, _dropped_paths(event.mimeData()))
        QTimer.singleShot(0, self, opening)

    def _make_rail(self) -> QFrame:
        rail, group = QFrame(), QActionGroup(self)
        rail.setProperty("role", "rail")
        buttons = []
        for number, (name, (icon, purpose)) in enumerate(PAGES.items(), 1):
            action = self.page_actions[name] = QAction(name.capitalize(), group, checkable=True)
            action.setShortcut(f"Ctrl+{number}")
            action.setToolTip(tooltip(f"{purpose} (Ctrl+{number})"))
            action.setIconVisibleInMenu(False)
            action.triggered.connect(partial(self._turn_to, name))
            set_icon(action, icon)
            buttons.append(QToolButton())
            buttons[-1].setDefaultAction(action)
            buttons[-1].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            buttons[-1].setIconSize(QSize(24, 24))
            buttons[-1].setFixedSize(58, 56)
            # A focus ring here would look like a second chosen page. Each has its shortcut.
            buttons[-1].setFocusPolicy(Qt.FocusPolicy.NoFocus)
        rail.setLayout(layout := column(*buttons, None, gap_px=4))
        layout.setContentsMargins(5, 10, 5, 10)
        return rail

    def _turn_to(self, name: str, _checked: bool = False) -> None:
        self.show_page(name)

    def _build_page(self, name: str) -> None:
        page = getattr(import_module(f".{name}.page", __package__), _LATER_PAGES[name])
        self.pages[name] = page(self.context)
        self._stack.addWidget(self.pages[name])
        # Building and first showing a page are each slow, so the window answers in between.
        QTimer.singleShot(20, self, self._show_chosen_page)

    def _show_chosen_page(self) -> None:
        self.show_page(next(name for name, go in self.page_actions.items() if go.isChecked()))

    def _announce(self, words: str) -> None:
        self.statusBar().showMessage(f"  {words}", _MESSAGE_MS)

    def _show_status(self) -> None:
        try:
            model, blinded = self.context.model, self.context.blinded
        except USER_ERRORS:
            self._model.setText("The case store cannot be read  ")
            self._blinded.hide()
            return
        is_plain = not model.is_demonstration or "demonstration" in model.name.lower()
        words = f"Model: {model.name}{'' if is_plain else ' (demonstration)'}  "
        self._model.setText(self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideMiddle, 520))
        self._blinded.setVisible(blinded)

    def _show_title(self) -> None:
        name = self.exam_page.session.name
        self.setWindowTitle(f"{name} – wristscan" if name else "wristscan")

    def _restore_layout(self) -> None:
        geometry = settings().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(QSize(1440, 900).boundedTo(room))
            if room.width() <= 1440:
                self.setWindowState(Qt.WindowState.WindowMaximized)


def _set_font() -> None:
    font = QFont(load_font())
    font.setPixelSize(13)
    font.setFeature(QFont.Tag("tnum"), 1)  # digits of one width do not shiver during a drag
    if QApplication.font() != font:
        QApplication.setFont(font)


def _dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
