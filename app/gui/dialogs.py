"""Errors and questions, in plain words."""

import datetime
import html
import math
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QMessageBox, QWidget

from ..errors import USER_ERRORS, describe_error
from ..folders import make_data_folder
from ..version import VERSION
from .settings import settings

LOG_NAME = "errors.log"
_QUIET_S = 300


def message_box(parent: QWidget | None, headline: str, words: str = "") -> QMessageBox:
    box = QMessageBox(parent or QApplication.activeWindow())
    box.setWindowTitle("wristscan")
    box.setTextFormat(Qt.TextFormat.RichText)
    headline, words = (html.escape(text, quote=False) for text in (headline, words))
    box.setText(f"<h3>{headline}</h3><p style='white-space: pre-wrap'>{words}</p>")
    return box


def tell(parent: QWidget | None, headline: str, words: str = "", *, details: str = "") -> None:
    """Show a message without waiting for it to be read."""
    box = message_box(parent, headline, words)
    box.setDetailedText(details)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def confirm(parent: QWidget | None, question: str, words: str, action: str) -> bool:
    """Ask before something that cannot be undone. ``action`` names it on its button."""
    box = message_box(parent, question, words)
    yes = box.addButton(action, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is yes


def explain_error(error: BaseException) -> str:
    """Word any error. One that is the program's own fault is also written to the log."""
    if isinstance(error, USER_ERRORS):
        return describe_error(error)
    try:
        log = make_data_folder() / LOG_NAME
        with log.open("a", encoding="utf-8") as file:
            file.write(f"{datetime.datetime.now():%Y-%m-%d %H:%M:%S} wristscan {VERSION}\n")
            file.writelines([*traceback.format_exception(error), "\n"])
        where = f"The details are in {log}."
    except OSError as failure:
        where = f"The log could not be written ({describe_error(failure)})"
    return f"wristscan met an unexpected error. Your open exam and saved cases are kept. {where}"


def show_error(
    parent: QWidget | None, error: BaseException, headline: str = "That could not be done."
) -> None:
    unexpected = not isinstance(error, USER_ERRORS)
    details = "".join(traceback.format_exception(error)) if unexpected else ""
    tell(parent, headline, explain_error(error), details=details)


@contextmanager
def reporting_errors(parent: QWidget | None, headline: str) -> Iterator[None]:
    """Turn bad input inside the block into a dialog."""
    try:
        yield
    except USER_ERRORS as error:
        show_error(parent, error, headline)


class ErrorCatcher(QObject):
    """Shows what nothing else caught, and lets the program go on."""

    _caught = Signal(object)

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._seen_s: dict[str, float] = {}
        # Queued, since the error may come from another thread or from the middle of a repaint.
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._catch

    def _catch(self, _: type, error: BaseException, __: TracebackType | None) -> None:
        self._caught.emit(error)

    def _show(self, error: BaseException) -> None:
        # A fault in a repaint returns as its dialog closes, which would leave no way to save.
        trace, now_s = "".join(traceback.format_tb(error.__traceback__)), time.monotonic()
        if now_s - self._seen_s.get(trace, -math.inf) < _QUIET_S:
            self._window.statusBar().showMessage(
                "  The same error came again. Save your work.", 5000
            )
        else:
            show_error(self._window, error)
        self._seen_s[trace] = now_s


def choose_files(parent: QWidget, title: str, kinds: str, *, several: bool = False) -> list[Path]:
    """Ask for files to open, starting where the user last did so."""
    folder = str(settings().value("open_folder", str(Path.home())))
    if several:
        names = QFileDialog.getOpenFileNames(parent, title, folder, kinds)[0]
    else:
        names = [QFileDialog.getOpenFileName(parent, title, folder, kinds)[0]]
    paths = [Path(name) for name in names if name]
    if paths:
        settings().setValue("open_folder", str(paths[0].parent))
    return paths


def choose_output(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """Ask where to write. A typed name with no ending gets that of ``name``."""
    folder = Path(str(settings().value("save_folder", str(Path.home()))))
    dialog = QFileDialog(parent, title, str(folder / name), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return None
    path = Path(dialog.selectedFiles()[0])
    settings().setValue("save_folder", str(path.parent))
    return path
