"""The menu bar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu

from . import help as help_pages
from .settings import forget_files, recent_files, settings
from .theme import MODES, Mode, theme

if TYPE_CHECKING:
    from .exam.page import ExamPage
    from .window import MainWindow


def build_menus(window: "MainWindow") -> None:
    page, bar = window.exam_page, window.menuBar()
    do = page.actions_

    def action(text: str, run: Callable[[], object], keys: str = "") -> QAction:
        made = QAction(text, window)
        made.setShortcut(keys)
        made.triggered.connect(lambda: run())
        return made

    recent = QMenu("Open recen&t", window)
    recent.aboutToShow.connect(partial(_list_recent, recent, page))
    _fill(
        bar.addMenu("&File"),
        [do.open, recent.menuAction(), do.open_folder, do.add_other, do.example],
        [do.save, do.report],
        [do.close, action("&Quit", window.close, "Ctrl+Q")],
    )
    _fill(bar.addMenu("&Exam"), [*do.injured.values()], [do.swap, do.confirm], [do.conditions])
    _fill(
        bar.addMenu("&Regions"),
        [do.undo, do.redo],
        [*do.draw.values()],
        [do.select_other, do.mirror, do.reset],
        [do.load_regions, do.save_regions],
    )
    _fill(
        bar.addMenu("&View"),
        [*window.page_actions.values()],
        [action("Picture or &rules", page.toggle_rules, "Ctrl+E")],
        [do.play, *do.show.values(), do.cells],
        [do.zoom_in, do.zoom_out, do.fit],
        [_theme_menu(window).menuAction()],
    )
    _fill(
        bar.addMenu("&Help"),
        [
            action("&How to record", partial(help_pages.show_recording, window), "F1"),
            action("&Terms", partial(help_pages.show_terms, window)),
            action("&Pointer and keys", partial(help_pages.show_keys, window)),
        ],
        [action("&About wristscan", partial(help_pages.show_about, window))],
    )


def _fill(menu: QMenu, *groups: list[QAction]) -> None:
    for group in groups:
        menu.addSeparator()
        menu.addActions(group)


def _list_recent(menu: QMenu, page: "ExamPage") -> None:
    def forget() -> None:
        forget_files()
        page.welcome.list_recent()

    menu.clear()
    paths = recent_files()
    for path in paths:
        text = f"{path.name}  ({path.parent.name})".replace("&", "&&")
        menu.addAction(text, partial(page.commands.open_paths, [path]))
    menu.addSeparator()
    menu.addAction("Clear this list", forget).setEnabled(bool(paths))


def _theme_menu(window: "MainWindow") -> QMenu:
    def choose(mode: Mode, _checked: bool = False) -> None:
        settings().setValue("theme", mode)
        theme().set_mode(mode)

    menu, group = QMenu("&Theme", window), QActionGroup(window)
    for mode in MODES:
        action = QAction("As the system" if mode == "system" else mode.capitalize(), group)
        action.setCheckable(True)
        action.setChecked(mode == theme().mode)
        action.triggered.connect(partial(choose, mode))
    menu.addActions(group.actions())
    return menu
