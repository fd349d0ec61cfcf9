"""What the window remembers between runs: layout, theme, folders and recent files."""

from pathlib import Path

from PySide6.QtCore import QSettings

from ..folders import data_folder

RECENT_FILES = 8


def settings() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    names = settings().value("recent_files", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    settings().setValue("recent_files", [str(path) for path in paths][:RECENT_FILES])


def forget_files() -> None:
    settings().remove("recent_files")
