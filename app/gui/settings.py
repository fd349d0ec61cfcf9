"""What the window remembers between runs: layout, theme, folders and recent files."""

from pathlib import Path

from PySide6.QtCore import QSettings

from ..folders import data_folder, recent_files_path

RECENT_FILES = 8


def settings() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)


def _recent() -> QSettings:
    return QSettings(str(recent_files_path()), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    names = _recent().value("recent_files", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    _recent().setValue("recent_files", [str(path) for path in paths][:RECENT_FILES])


def forget_files() -> None:
    _recent().remove("recent_files")
