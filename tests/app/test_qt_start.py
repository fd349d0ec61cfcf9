import ctypes
import os
import socket
import subprocess
import sys

import pytest

from wristscan.app import qt_start
from wristscan.app.errors import InputError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can lack a screen")
SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


@pytest.fixture
def no_screen(monkeypatch):
    for name in SCREEN_VARIABLES:
        monkeypatch.delenv(name, raising=False)


def start(function, *, before="", **variables):
    """Start Qt in a new process, where an abort cannot end the tests."""
    script = f"""
from wristscan.app import qt_start
from wristscan.app.errors import InputError
{before}
try:
    print(qt_start.{function}().platformName())
except InputError as error:
    print(error)
"""
    environment = {name: os.environ[name] for name in os.environ if name not in SCREEN_VARIABLES}
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_window_without_a_display_says_so():
    assert "no screen to open the window on: DISPLAY is not set" in start("start_for_window")


def test_window_on_a_dead_display_names_it(tmp_path):
    gone = str(tmp_path / "gone")
    assert f"DISPLAY is {gone!r}" in start("start_for_window", DISPLAY=gone, QT_QPA_PLATFORM="xcb")


def test_drawing_needs_no_screen_whatever_the_desktop_asks_for():
    desktop = {"QT_QPA_PLATFORM": "xcb", "QT_QPA_PLATFORMTHEME": "gtk3"}
    assert start("start_without_screen", **desktop) == "offscreen"


def test_a_platform_that_the_user_chose_is_used():
    assert start("start_for_window", QT_QPA_PLATFORM="offscreen") == "offscreen"


def test_missing_drawing_library_names_the_packages():
    refuse = """
import sys
class Refuse:
    def find_spec(self, name, *rest):
        if name == "PySide6.QtWidgets":
            raise ImportError("libEGL.so.1: cannot open shared object file")
sys.meta_path.insert(0, Refuse())
"""
    message = start("start_without_screen", before=refuse)
    assert "libEGL.so.1" in message
    assert message.endswith(f"apt install {qt_start.DRAWING_PACKAGES}")


def test_missing_window_library_names_the_packages(no_screen, monkeypatch):
    def refuse(name):
        raise OSError("libxcb-cursor.so.0: cannot open shared object file")

    monkeypatch.setattr("PySide6.QtWidgets.QApplication.instance", lambda: None)
    monkeypatch.setattr(qt_start, "_live_platforms", lambda: ["xcb"])
    monkeypatch.setattr(ctypes, "CDLL", refuse)
    with pytest.raises(InputError, match=r"libxcb-cursor\.so\.0.*apt install.* libxcb-cursor0"):
        qt_start.start_for_window()


def test_a_screen_counts_only_while_it_answers_and_is_used(no_screen, monkeypatch, tmp_path):
    assert not qt_start.has_screen()
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("WAYLAND_DISPLAY", "w")
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(tmp_path / "w"))
        server.listen()
        assert qt_start.has_screen()
        monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
        assert not qt_start.has_screen()
        monkeypatch.delenv("QT_QPA_PLATFORM")
    assert not qt_start.has_screen()
