"""Start Qt, or say truly why it cannot start. Qt itself would abort and blame something else."""

import ctypes
import os
import socket
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import InputError
from .qt_packages import DRAWING_PACKAGES, WINDOW_PACKAGES

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_WAYLAND_PACKAGES = f"{DRAWING_PACKAGES} libwayland-client0 libwayland-cursor0"
_UNSEEN_PLATFORMS = ("offscreen", "minimal")


def has_screen() -> bool:
    """Tell whether a window would be seen. Imports no Qt."""
    if _chosen_platform() in _UNSEEN_PLATFORMS:
        return False
    return not _needs_checks() or bool(_live_platforms())


def start_for_window() -> "QApplication":
    """Give the application, with the font loaded, ready to show a window."""
    application = _import_qt("The window", WINDOW_PACKAGES)
    if application.instance() or not _needs_checks():
        return _start([])
    platforms = _live_platforms()
    if not platforms:
        raise InputError(
            f"There is no screen to open the window on: {_why_no_screen()}. Start wristscan from "
            "a desktop, or use 'wristscan analyse', which needs no screen."
        )
    faults = {platform: _plugin_fault(platform) for platform in platforms}
    usable = [platform for platform, fault in faults.items() if fault is None]
    if not usable:
        packages = WINDOW_PACKAGES if platforms[-1] == "xcb" else _WAYLAND_PACKAGES
        raise _missing_library("The window", faults[platforms[-1]], packages)
    return _start(["-platform", ";".join(usable)])


def start_without_screen() -> "QApplication":
    """Give the running application, or start one that draws only on pictures and PDFs."""
    _import_qt("Drawing a report or picture", DRAWING_PACKAGES)
    # A desktop's own theme, such as GTK's, ends the process when it finds no screen.
    return _start(["-platform", "offscreen", "-platformtheme", "offscreen"])


def _import_qt(purpose: str, packages: str) -> "type[QApplication]":
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        if sys.platform != "linux" or isinstance(error, ModuleNotFoundError):
            raise InputError(
                f"{purpose} needs Qt, which did not load ({error}). Install wristscan again."
            ) from error
        raise _missing_library(purpose, error, packages) from error
    return QApplication


def _start(options: list[str]) -> "QApplication":
    from PySide6.QtWidgets import QApplication

    from .fonts import load_font

    application = QApplication.instance() or QApplication(["wristscan", *options])
    load_font()
    return application  # type: ignore[return-value]


def _missing_library(purpose: str, error: Exception | None, packages: str) -> InputError:
    return InputError(
        f"{purpose} needs a system library that did not load ({error}). On Debian or Ubuntu, "
        f"install it with: sudo apt install {packages}"
    )


def _chosen_platform() -> str:
    return os.environ.get("QT_QPA_PLATFORM", "").split(";")[0].split(":")[0].lower()


def _needs_checks() -> bool:
    """Only X11 and Wayland can be missing. Any other platform is there, or was asked for."""
    chosen = _chosen_platform()
    return sys.platform == "linux" and (chosen in ("", "xcb") or chosen.startswith("wayland"))


def _live_platforms() -> list[str]:
    """List the display servers that answer, the preferred one first."""
    live = []
    if _wayland_answers(os.environ.get("WAYLAND_DISPLAY")):
        live.append("wayland")
    if (display := os.environ.get("DISPLAY")) and _x11_answers(display):
        live.append("xcb")
    return live[::-1] if _chosen_platform() == "xcb" else live


def _why_no_screen() -> str:
    for variable in ("DISPLAY", "WAYLAND_DISPLAY"):
        if name := os.environ.get(variable):
            return f"{variable} is {name!r}, and no display there accepts a connection"
    return "DISPLAY is not set"


def _wayland_answers(name: str | None) -> bool:
    if not name:
        return False
    with socket.socket(socket.AF_UNIX) as link:
        try:
            link.connect(str(Path(os.environ.get("XDG_RUNTIME_DIR", ""), name)))
        except OSError:
            return False
    return True


@cache
def _x11_answers(display: str) -> bool:
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:
        return True  # the check of Qt's plugin names what to install
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server restarts when its last client leaves, and would then refuse Qt.
    connection = ctypes.c_void_p(xcb.xcb_connect(os.fsencode(display), None))
    return not xcb.xcb_connection_has_error(connection)


def _plugin_fault(platform: str) -> OSError | None:
    from PySide6.QtCore import QLibraryInfo

    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    try:
        ctypes.CDLL(str(plugins / "platforms" / f"libq{platform}.so"))
    except OSError as error:
        return error
    return None
