"""The score's place. It holds the score, or says why there is none and what to do."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QWidget

from ....thermal.features import FEATURE_LABELS, FEATURE_UNITS
from ....thermal.region import Region
from ...cases.settings import BLINDED_NOTICE
from ...exam import Exam
from ...exam_model import RESEARCH_USE
from ...pushes import figure
from ..widgets import Card, JobProgress, button, column, label, scrolling, set_role, tooltip
from .commands import Commands
from .score_view import ScoreView, TopRules
from .session import Session
from .terms import TERMS, explain_feature
from .tools import Tools

_TILES_ACROSS = 4


class Figures(QWidget):
    """The model's features, and the difference between the wrists."""

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, QLabel] = {}
        self._tiles: list[QFrame] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(5)

    def show_exam(self, exam: Exam | None) -> None:
        self.setVisible(bool(exam and exam.features))
        if not (exam and exam.features):
            return
        names = [name.lower() for name in exam.model.feature_names]
        if [*names, "difference"] != list(self.values):
            self._make_tiles(names)
        for name in names:
            value, unit = exam.features.get(name), FEATURE_UNITS[name]
            shown = "–" if value is None else f"{figure(value, 3 if unit else 2)} {unit}"
            self.values[name].setText(shown.strip())
        gap_c = exam.difference_c
        signed = "–" if gap_c is None else f"{'+' if gap_c >= 0.005 else ''}{figure(gap_c)} °C"
        self.values["difference"].setText(signed)

    def _make_tiles(self, names: list[str]) -> None:
        for tile in self._tiles:
            tile.hide()
            tile.deleteLater()
        self.values, self._tiles = {}, []
        titles = {name: (FEATURE_LABELS[name], explain_feature(name)) for name in names}
        titles["difference"] = ("Difference", TERMS["Difference"])
        for place, (name, (title, tip)) in enumerate(titles.items()):
            tile, self.values[name] = QFrame(), label("", "strong")
            tile.setProperty("role", "tile")
            tile.setToolTip(tooltip(tip))
            layout = column(
                label(title[0].upper() + title[1:], "caption"), self.values[name], gap_px=1
            )
            layout.setContentsMargins(7, 5, 3, 5)
            tile.setLayout(layout)
            self._grid.addWidget(tile, *divmod(place, _TILES_ACROSS))
            self._tiles.append(tile)


class ResultPanel(Card):
    rules_requested = Signal()

    def __init__(self, session: Session, tools: Tools, commands: Commands) -> None:
        super().__init__()
        self._session, self._tools = session, tools
        self.headline = label("", "heading")
        self.reason = label("", wrap=True)
        self.reason.setMinimumWidth(1)  # or a long path in it would widen everything
        self.remedy = label("", "info", wrap=True)
        self.progress = JobProgress(session.averager)
        self.retry_button = button("Analyse again", session.average, "primary")
        self.name_button = button("", self._name_lone_wrist)
        self.add_button = button("Add the other wrist's recording…", commands.choose_other_wrist)
        self.draw_button = button("Draw the injured wrist's region", self._draw)
        self.score_view, self.figures, self.top_rules = ScoreView(), Figures(), TopRules()
        self.rules_button = button("See every rule", self.rules_requested.emit, "quiet")
        self.rescore_button = button(
            "Score with the active model",
            session.use_active_model,
            tip="This exam was saved with another model. Its saved score is never overwritten.",
        )
        self.summary = label("", wrap=True)
        self.notice = label(RESEARCH_USE, "footnote", wrap=True)
        parts = column(
            self.headline,
            self.reason,
            self.remedy,
            self.progress,
            self.retry_button,
            self.add_button,
            self.name_button,
            self.draw_button,
            self.score_view,
            self.rescore_button,
            self.figures,
            self.summary,
            self.top_rules,
            self.rules_button,
            None,
        )
        parts.setContentsMargins(12, 9, 12, 0)
        self.body.setContentsMargins(0, 1, 0, 1)
        self.body.setSpacing(0)
        self.body.addWidget(scrolling(parts))
        self.body.addWidget(self.notice)  # never scrolled out of sight
        session.changed.connect(self._refresh)

    def _draw(self) -> None:
        if injured := self._session.choices.injured:
            self._tools.start_drawing(injured)

    def _name_lone_wrist(self) -> None:
        injured, region = self._session.choices.injured, self._lone_region()
        if injured and region:
            self._session.set_regions({injured: region})

    def _lone_region(self) -> Region | None:
        """Give the region of an unnamed wrist, unless a covered one may lie beside it."""
        from ....thermal.anatomy import has_other_limb

        session = self._session
        if len(session.views) != 1 or session.readings:
            return None
        [view] = session.views
        match [(limb.region, limb.wrist) for limb in view.limbs if limb.wrist]:
            case [(region, wrist)] if not has_other_limb(view.picture_c, wrist):
                return region
        return None

    def _words(self) -> tuple[str, str, str]:
        """Give the headline, reason and remedy that stand in for a score."""
        session = self._session
        if session.averager.busy:
            return ("Tracking the new region…" if session.views else "Steadying the video…"), "", ""
        if session.failure:
            return "No result", session.failure, ""
        if problem := session.no_result:
            return "No result", problem.reason, problem.remedy
        if session.choices.injured is None:
            return "No score yet", "Say which wrist is injured.", ""
        if session.can_confirm:
            return "No score yet", "Confirm the regions and sides.", ""
        if session.is_hidden:
            return "Score hidden", BLINDED_NOTICE, "" if session.study_id else "Save the case now."
        return "", "", ""

    def _refresh(self) -> None:
        session = self._session
        for part, words in zip(
            (self.headline, self.reason, self.remedy), self._words(), strict=True
        ):
            part.setText(words)
            part.setVisible(bool(words))
        set_role(self.reason, "" if session.no_result or session.failure else "muted")
        problem = None if session.averager.busy else session.no_result
        self.retry_button.setVisible(bool(session.failure and session.files))
        lacks_other = bool(problem and problem.code in ("one-wrist", "no-other-wrist"))
        self.add_button.setVisible(lacks_other and len(session.paths) == 1)
        self.name_button.setVisible(bool(lacks_other and self._lone_region()))
        self.name_button.setText(f"The wrist shown is the injured {session.choices.injured}")
        lacks_region = session.choices.injured not in session.readings
        self.draw_button.setVisible(bool(problem and problem.drawing_helps and lacks_region))

        exam = session.shown_exam
        self.score_view.show_exam(exam)
        self.top_rules.show_exam(exam)
        self.rules_button.setVisible(exam is not None)
        self.figures.show_exam(session.settled_exam)
        self.rescore_button.setVisible(session.has_other_model)
        self.summary.setText(exam.explanation.summary if exam and exam.explanation else "")
        for part in (self.summary, self.notice):
            part.setVisible(exam is not None)
