"""The Exam page: the picture or the rules on the left, and the steps and score on the right."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QTabBar, QWidget

from ..context import Context
from ..dialogs import show_error
from ..settings import settings
from ..widgets import Card, button, column, holder, label, row, set_role, turn_to
from .actions import ExamActions
from .commands import Commands
from .conditions import describe_recording
from .picture_panel import PicturePanel, tool_button
from .player import Player
from .result_panel import ResultPanel
from .session import Session
from .steps_panel import StepsPanel
from .tools import Tools
from .welcome import Welcome

if TYPE_CHECKING:
    from .rule_viewer import RuleViewer

PICTURE_TAB, RULES_TAB = 0, 1
_SIDE_PX = 372


class ExamPage(QStackedWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.session = session = Session(context, self)
        self.player, self.tools = Player(session), Tools(session)
        self.commands = Commands(session, self)
        self.actions_ = ExamActions(session, self.player, self.tools, self.commands)
        self.welcome = Welcome(self.commands)
        self.picture = PicturePanel(session, self.player, self.tools, self.actions_)
        self.steps = StepsPanel(session)
        self.result = ResultPanel(session, self.tools, self.commands)
        self.rule_viewer: RuleViewer | None = None  # built when first shown

        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=10)
        self._splitter.addWidget(self._make_main())
        self._splitter.addWidget(self._make_side())
        self._splitter.setStretchFactor(0, 1)
        self._splitter.setSizes([900, _SIDE_PX])
        if isinstance(state := settings().value("exam_splitter"), QByteArray):
            self._splitter.restoreState(state)
        self.workspace = holder(row(self._splitter))
        self.workspace.setContentsMargins(10, 0, 10, 8)
        self.addWidget(self.welcome)
        self.addWidget(self.workspace)

        self.tabs.currentChanged.connect(self._turn_tab)
        self.result.rules_requested.connect(lambda: self.tabs.setCurrentIndex(RULES_TAB))
        self.tools.changed.connect(self._show_drawing)
        self.commands.opener.busy_changed.connect(self._refresh)
        self.player.failed.connect(lambda error: show_error(self, error, "The video stopped."))
        session.crashed.connect(self._report_crash, Qt.ConnectionType.QueuedConnection)
        session.changed.connect(self._refresh)
        session.clear()

    def may_close(self) -> bool:
        return self.commands.may_leave()

    def save_layout(self) -> None:
        settings().setValue("exam_splitter", self._splitter.saveState())

    def toggle_rules(self) -> None:
        if self.tabs.isTabEnabled(RULES_TAB):
            self.tabs.setCurrentIndex(1 - self.tabs.currentIndex())

    def _make_main(self) -> QWidget:
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.addTab("Picture")
        self.tabs.addTab("Why this score")
        self.description = label("", "muted")
        self.description.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.description.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._rules_card = Card()
        self._views = QStackedWidget()
        self._views.addWidget(self.picture)
        self._views.addWidget(self._rules_card)
        top = row(self.tabs, self.description, tool_button(self.actions_.conditions))
        top.setStretch(1, 1)
        return holder(column(top, self._views, gap_px=2))

    def _make_side(self) -> QWidget:
        self.save_button = button("Save case", self.commands.save_case)
        self.report_button = button("PDF report", self.commands.write_report)
        self.new_button = button("New exam", self.commands.close_exam)
        buttons = row(self.save_button, self.report_button, self.new_button)
        side = holder(column(self.steps, self.result, buttons))
        side.setContentsMargins(0, 8, 0, 0)
        side.setMinimumWidth(350)
        self.result.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        return side

    def _refresh(self) -> None:
        session = self.session
        is_open = session.view_count > 0 and not self.commands.opener.busy
        turn_to(self, self.workspace if is_open else self.welcome)
        infos = [
            source.info for source in (session.files.recordings if session.files else session.views)
        ]
        details = describe_recording(infos[0]) if len(infos) == 1 else "one file for each wrist"
        self.description.setText(f"{session.name} · {details}" if infos else "")

        can_save = session.settled_exam is not None
        is_saved = session.is_saved
        self.save_button.setText("Saved" if is_saved else "Save case")
        self.save_button.setEnabled(can_save and not is_saved)
        self.report_button.setEnabled(can_save)
        is_finished = can_save and not (session.no_result and session.no_result.drawing_helps)
        set_role(self.save_button, "primary" if is_finished and not is_saved else "")
        set_role(self.new_button, "primary" if is_saved else "")
        self.tabs.setTabEnabled(RULES_TAB, session.shown_exam is not None)
        self._show_rules()

    def _turn_tab(self, tab: int) -> None:
        if tab == RULES_TAB and self.rule_viewer is None:
            from .rule_viewer import RuleViewer

            self.rule_viewer = RuleViewer()
            self._rules_card.body.addWidget(self.rule_viewer)
        if tab == RULES_TAB:
            self.player.show("average")
        self._views.setCurrentIndex(tab)
        self._show_rules()

    def _show_rules(self) -> None:
        if self.rule_viewer is None:
            return
        exam = self.session.shown_exam
        if exam and exam.features and exam.explanation and self.tabs.currentIndex() == RULES_TAB:
            self.rule_viewer.show_explanation(exam.model, exam.features, exam.explanation)
        elif self.rule_viewer.case is not None:
            self.rule_viewer.clear()

    def _show_drawing(self) -> None:
        if self.tools.drawing:
            self.tabs.setCurrentIndex(PICTURE_TAB)

    def _report_crash(self, error: Exception) -> None:
        raise error  # to the window's catcher, which logs it and shows it once
