from dataclasses import replace
from functools import cache

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from wristscan.app.gui.window import MainWindow
from wristscan.thermal.progress import finish
from wristscan.thermal.simulation import Scene, example_scenario, write_recording

from .driving import User


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Film the example child, whose left wrist is hurt, with some choices changed."""

    @cache
    def film(name="child.seq", **changes):
        path = tmp_path_factory.mktemp("clip") / name
        choices = {"frames": 8, "jerks": 0, "freezes": 0} | changes
        finish(write_recording(Scene(replace(example_scenario(), **choices)), path))
        return path

    return film


@pytest.fixture
def new_user(qtbot):
    """Open a window on the smallest screen that must do."""
    windows = []

    def sit_down():
        windows.append(window := MainWindow())
        window.showNormal()
        window.resize(1366, 700)
        QApplication.processEvents()
        return User(qtbot, window)

    yield sit_down
    for window in windows:
        window.stop_work()
        window.hide()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def user(new_user):
    return new_user()
