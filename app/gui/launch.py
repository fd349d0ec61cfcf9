"""Start the window and run it until it closes."""

import gc
import signal
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..folders import make_data_folder
from ..qt_start import start_for_window

if TYPE_CHECKING:
    from .window import MainWindow

_COLLECT_EVERY_MS = 1000


def run_window(
    path: Path | None = None, *, other: Path | None = None, example: bool = False
) -> int:
    """Show the window, with a recording or the simulated example, and give the exit status."""
    application = start_for_window()
    window = open_window()
    if example:
        window.exam_page.commands.open_example(to_score=True)
    elif path:
        window.exam_page.commands.open_paths([Path(path), *([other] if other else [])])
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda caught, _: application.exit(128 + caught))
    try:
        return application.exec()
    finally:
        window.stop_work()


def open_window() -> "MainWindow":
    """Set the process up for the window, and show it. Qt must be running."""
    gc.disable()
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from .dialogs import ErrorCatcher
    from .window import MainWindow

    with suppress(OSError):
        make_data_folder()  # before Qt's settings make it, open to every user
    QApplication.setApplicationName("wristscan")
    window = MainWindow()
    ErrorCatcher(window)
    window.show()
    window.warm_up()

    # Python's collector runs on whichever thread allocates, and Qt crashes if a worker destroys a
    # widget. So it runs on this timer instead, which also lets Python notice Ctrl+C.
    gc.freeze()
    collector = QTimer(window, interval=_COLLECT_EVERY_MS)
    collector.timeout.connect(_collect_garbage)
    collector.start()
    return window


def _collect_garbage() -> None:
    counts, limits = gc.get_count(), gc.get_threshold()
    due = [
        age for age, (count, limit) in enumerate(zip(counts, limits, strict=True)) if count > limit
    ]
    if due:
        gc.collect(due[-1])
