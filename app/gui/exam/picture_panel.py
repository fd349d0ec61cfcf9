"""The picture, with its tools above and the video's controls below."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton

from ..widgets import Card, column, holder, label, row, set_icon, tooltip
from .actions import ExamActions
from .cells_panel import CellsPanel, ScaleBar
from .editor import RegionEditor
from .player import Player
from .session import Session
from .timeline import Timeline
from .tools import Tools


def tool_button(action: QAction | None = None, *, with_text: bool = False) -> QToolButton:
    made = QToolButton()
    made.setIconSize(QSize(18, 18))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if action:
        made.setDefaultAction(action)
    if with_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


class PicturePanel(Card):
    def __init__(
        self, session: Session, player: Player, tools: Tools, actions: ExamActions
    ) -> None:
        super().__init__()
        self._session, self._player = session, player
        self.editors = [RegionEditor(session, tools, view) for view in range(2)]
        self.cells = CellsPanel(session, player)
        self.timeline = Timeline(session, player)
        self._scale = ScaleBar(player)
        self._scale.setMinimumWidth(150)
        self._scale.setMaximumWidth(300)
        self._position = label("", "muted")

        self.draw_button = tool_button(with_text=True)
        self.draw_button.setText("Draw")
        self.draw_button.setToolTip(tooltip("Draw a new region from nothing."))
        set_icon(self.draw_button, "vector-polygon")
        self.draw_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.draw_button.setMenu(QMenu(self))
        self.draw_button.menu().addActions(list(actions.draw.values()))
        self.draw_button.setEnabled(actions.draw["left"].isEnabled())
        actions.draw["left"].enabledChanged.connect(self.draw_button.setEnabled)
        named = (actions.mirror, actions.reset, actions.swap, actions.cells)
        toolbar = row(
            self.draw_button,
            *(tool_button(action, with_text=True) for action in named),
            None,
            *map(tool_button, (actions.undo, actions.redo)),
            *map(tool_button, (actions.zoom_out, actions.zoom_in, actions.fit)),
            gap_px=2,
        )
        transport = row(
            tool_button(actions.play, with_text=True),
            *map(tool_button, actions.show.values()),
            self._position,
            None,
            self._scale,
            gap_px=4,
        )
        transport.setStretchFactor(self._scale, 100)
        self._position.setIndent(8)
        stage = holder(row(*self.editors, gap_px=3))
        self.body.setContentsMargins(10, 6, 10, 6)
        self.body.setSpacing(6)
        middle = row(stage, self.cells, gap_px=12)
        middle.setStretch(0, 1)
        self.body.addLayout(toolbar)
        self.body.addLayout(middle, 1)
        self.body.addLayout(column(transport, self.timeline, gap_px=2))

        for editor in self.editors:
            editor.editing.connect(self._show_average)
        actions.zoomed.connect(self._zoom)
        player.changed.connect(self._show_pictures)
        session.pictures_changed.connect(self._arrange)

    def _show_average(self) -> None:
        self._player.show("average")

    def _zoom(self, factor: float) -> None:
        for editor in self.editors:
            editor.zoom_by(factor)

    def _arrange(self) -> None:
        views = self._session.views
        self.editors[1].setVisible(self._session.view_count > 1)
        self.timeline.setVisible(not views or self._player.frames > 1)
        self._scale.update()
        if not (views and self._session.files):
            self._zoom(0)
        if len(views) > 1:
            QTimer.singleShot(0, self, self._frame_wrists)  # once both pictures have their size

    def _frame_wrists(self) -> None:
        """Side by side the pictures are small, so each starts zoomed on its one wrist."""
        for editor, view in zip(self.editors, self._session.views, strict=False):
            if len(view.limbs) == 1 and editor.zoom == 1:
                editor.fill_around(view.limbs[0].region.centre_xy)

    def _show_pictures(self) -> None:
        player = self._player
        for view, editor in enumerate(self.editors):
            editor.set_picture(player.pictures[view] if view < len(player.pictures) else None)
        if player.has_video:
            now_s, length_s = player.index / player.rate_hz, (player.frames - 1) / player.rate_hz
            self._position.setText(f"{now_s:.1f} / {length_s:.1f} s")
        else:
            saved = self._session.views and not self._session.files
            self._position.setText("No video" if saved else "")
        is_kept = bool(self._session.files)
        self._position.setToolTip(
            tooltip("" if is_kept else "A saved exam keeps only the average.")
        )
