"""Every command of the Exam page, with its shortcut and when it is available."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence

from ....thermal.wrist import SIDES
from ..theme import follow_theme
from ..widgets import set_icon, themed_icon, tooltip
from .canvas import ZOOM_STEP
from .commands import Commands
from .player import Player, Showing
from .session import Session
from .terms import TERMS
from .tools import Tools

_SHOWING_NAMES: dict[Showing, str] = {
    "average": "Average",
    "steadied": "Steadied",
    "recorded": "As recorded",
}


class ExamActions(QObject):
    zoomed = Signal(float)  # by this factor; 0 fits the picture

    def __init__(self, session: Session, player: Player, tools: Tools, commands: Commands) -> None:
        super().__init__(session)
        self._session, self._player, self._tools = session, player, tools
        self._on_show = True
        self._played: bool | None = None
        make = self._make

        self.open = make("&Open recording…", commands.choose_recording, "Ctrl+O")
        self.open_folder = make("Open a &folder of exported frames…", commands.choose_folder)
        self.add_other = make("&Add the other wrist's recording…", commands.choose_other_wrist)
        self.example = make("Open the &example", commands.open_example)
        self.conditions = make(
            "&Recording conditions…",
            commands.edit_conditions,
            "Ctrl+I",
            "tune-variant",
            "Emissivity and the other recording conditions",
        )
        self.save = make("&Save case…", commands.save_case, "Ctrl+S")
        self.report = make("Write &PDF report…", commands.write_report, "Ctrl+P")
        self.load_regions = make("Load regions…", commands.load_regions)
        self.save_regions = make("Save regions…", commands.save_regions)
        self.close = make("&Close exam", commands.close_exam, "Ctrl+W")

        self.injured = {
            side: make(
                f"The &{side} wrist is injured",
                partial(session.choose_side, side),
                f"Ctrl+{side[0]}",
            )
            for side in SIDES
        }
        self.confirm = make("&Confirm regions and sides", session.confirm, "Ctrl+Return")
        self.confirm.setShortcuts(QKeySequence.listFromString("Ctrl+Return; Ctrl+Enter"))
        self.swap = make(
            "&Swap sides",
            session.swap_sides,
            "Ctrl+T",
            "swap-horizontal",
            "Exchange LEFT and RIGHT, if they are the wrong way round.",
        )
        self.undo = make("&Undo", partial(session.step_history, -1), "Ctrl+Z", "undo")
        self.redo = make("Re&do", partial(session.step_history, 1), "Ctrl+Shift+Z", "redo")
        self.redo.setShortcuts(QKeySequence.listFromString("Ctrl+Shift+Z; Ctrl+Y"))
        self.draw = {
            side: make(f"Draw the {side} wrist's region", partial(tools.start_drawing, side))
            for side in SIDES
        }
        self.select_other = make("Select the &other region", tools.select_other, "O")
        self.mirror = make(
            "&Mirror region",
            tools.mirror,
            "M",
            "flip-horizontal",
            "Copy the selected region to the same place on the other wrist.",
        )
        self.reset = make(
            "R&eset regions",
            session.reset_regions,
            icon="restore",
            tip="Go back to the regions that wristscan proposed.",
        )
        self.mirror.setIconText("Mirror")
        self.reset.setIconText("Reset")

        self.cells = make(
            "&Cells", lambda: tools.show_cells(not tools.shows_cells), "C", "grid", TERMS["Cells"]
        )
        self.play = make("&Play", player.toggle_playing, "P", tip="Play or pause the video.")
        self.show = {
            showing: make(name, partial(player.show, showing), str(key), tip=TERMS[name])
            for key, (showing, name) in enumerate(_SHOWING_NAMES.items(), 1)
        }
        zoom = self.zoomed.emit
        self.zoom_in = make("Zoom in", partial(zoom, ZOOM_STEP), "Ctrl++", "magnify-plus-outline")
        self.zoom_in.setShortcuts(QKeySequence.listFromString("Ctrl++; Ctrl+="))
        self.zoom_out = make(
            "Zoom out", partial(zoom, 1 / ZOOM_STEP), "Ctrl+-", "magnify-minus-outline"
        )
        self.fit = make("Fit the picture", partial(zoom, 0), "Ctrl+0", "fit-to-screen-outline")
        for action in (self.cells, *self.show.values(), *self.injured.values()):
            action.setCheckable(True)

        for source in (session, player, tools):
            source.changed.connect(self._refresh)
        follow_theme(self, self._repaint)

    def set_on_show(self, on_show: bool) -> None:
        """While another page is in front, its keys must not change the exam behind it."""
        self._on_show = on_show
        self._refresh()

    def _make(
        self, text: str, run: Callable[[], object], keys: str = "", icon: str = "", tip: str = ""
    ) -> QAction:
        action = QAction(text, self)
        action.setShortcut(QKeySequence(keys))
        action.setAutoRepeat(False)
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(tooltip((tip or action.iconText()) + (f" ({shortcut})" if keys else "")))
        action.setIconVisibleInMenu(False)
        action.triggered.connect(lambda: run())
        if icon:
            set_icon(action, icon)
        return action

    def _repaint(self) -> None:
        self._played = None
        self._refresh()

    def _refresh(self) -> None:
        session, player, tools = self._session, self._player, self._tools
        choices, files = session.choices, session.files
        is_open, placeable = session.view_count > 0, bool(session.views)
        # With a file for each wrist, the sides have no pictures until the injured one is named.
        placeable &= session.view_count == 1 or choices.injured is not None
        available = {
            self.add_other: files is not None and session.view_count == 1,
            self.conditions: is_open,
            self.save: session.settled_exam is not None,
            self.report: session.settled_exam is not None,
            self.load_regions: placeable and choices.injured is not None,
            self.save_regions: bool(session.readings),
            self.close: is_open,
            self.confirm: session.can_confirm,
            self.swap: bool(session.views),
            self.undo: session.history.can_go(-1),
            self.redo: session.history.can_go(1),
            self.select_other: len(session.readings) > 1,
            self.mirror: bool(tools.selected and session.mirror_of(tools.selected)),
            self.reset: bool(choices.regions),
            self.cells: bool(session.views),
            **dict.fromkeys(self.draw.values(), placeable),
            **dict.fromkeys((self.play, *self.show.values()), player.has_video),
            **dict.fromkeys(
                (self.zoom_in, self.zoom_out, self.fit, *self.injured.values()), is_open
            ),
        }
        for action, can in available.items():
            action.setEnabled(can and self._on_show)
        for side, action in self.injured.items():
            action.setChecked(side == choices.injured)
        for showing, action in self.show.items():
            action.setChecked(showing == player.showing and bool(session.views))
        self.cells.setChecked(tools.shows_cells)
        if self._played != player.is_playing:
            self._played = player.is_playing
            self.play.setText("&Pause" if self._played else "&Play")
            self.play.setIcon(themed_icon("pause" if self._played else "play"))
