"""One child's case, beside the list."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QMenu, QTabWidget

from ... import cases
from ...cases.records import (
    DETAIL_LABELS,
    Case,
    LogEntry,
    SavedExam,
    describe_detail,
    describe_outcome,
    local_time,
)
from ...exam_model import RESEARCH_USE
from ...outputs import check_output
from ...report import write_report
from ..context import Context
from ..dialogs import choose_output, explain_error, tell
from ..jobs import JobRunner, one_step
from ..widgets import (
    MARGIN_PX,
    Card,
    button,
    column,
    holder,
    label,
    row,
    scrolling,
    set_role,
    tooltip,
)
from .case_dialogs import EditDialog, OutcomeDialog, WithdrawDialog
from .exam_picture import ExamPicture
from .forms import form_layout, show_text
from .tasks import TaskBar

WIDTH_PX = 430


class _Loaded(NamedTuple):
    case: Case
    log: list[LogEntry]


def _load(study_id: str) -> _Loaded | None:
    case = cases.find_case(study_id)
    return _Loaded(case, cases.read_log(study_id)) if case else None


class CasePanel(Card):
    def __init__(self, context: Context, tasks: TaskBar) -> None:
        super().__init__()
        self.setFixedWidth(WIDTH_PX)
        self._context, self._tasks = context, tasks
        self._loaded: _Loaded | None = None
        self._reader, self._painter = JobRunner(self), JobRunner(self)

        self.title = label("", "title")
        self.side = label("", "muted")
        self.picture = ExamPicture(228)
        self.outcome = label("", "figure")
        self.score_caption = label("", "caption")
        self.score = label("", "figure")
        self.notice = label("", "muted", wrap=True)
        self.outcome_button = button("", self._enter_outcome, "primary")
        self.open_button = button("Open exam", lambda: self.open_exam(self.case.study_id))
        self.more_button = button("More")
        menu = QMenu(self.more_button)
        menu.addAction("Edit details…", self._edit)
        menu.addAction("Save report…", self._save_report)
        menu.addAction("Score with the active model", self._rescore)
        menu.addSeparator()
        menu.addAction("Withdraw child…", self._withdraw)
        self.more_button.setMenu(menu)
        self._areas = {name: scrolling(column()) for name in ("Exams", "Details", "History")}
        self.tabs = QTabWidget()
        for name, area in self._areas.items():
            self.tabs.addTab(area, name)

        facts = column(
            column(label("X-ray outcome", "caption"), self.outcome, gap_px=0),
            column(self.score_caption, self.score, gap_px=0),
            None,
            self.outcome_button,
        )
        heading = column(self.title, self.side, gap_px=0)
        layout = column(heading, row(self.picture, facts, gap_px=12), self.notice)
        layout.addWidget(self.tabs, 1)
        layout.addLayout(row(self.open_button, self.more_button, None))
        self._content = holder(layout)
        self._empty = label("", "muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.body.addWidget(self._content, 1)
        self.body.addWidget(self._empty, 1)
        self._show(None)

    @property
    def case(self) -> Case:
        assert self._loaded
        return self._loaded.case

    def show_case(self, study_id: str | None) -> None:
        """Read a case again and show it."""
        if study_id is None:
            self._reader.abandon()
            self._show(None)
        else:
            self._reader.start(one_step(_load, study_id), self._show, self._fail)

    def _fail(self, error: Exception) -> None:
        self._show(None)
        self._empty.setText(explain_error(error))

    def _show(self, loaded: _Loaded | None) -> None:
        before, self._loaded = self._loaded, loaded
        self._content.setVisible(loaded is not None)
        show_text(self._empty, "" if loaded else "No case is chosen.")
        if loaded is None or loaded == before:
            return
        case = loaded.case
        self.title.ensurePolished()
        fit = Qt.TextElideMode.ElideMiddle, WIDTH_PX - 3 * MARGIN_PX
        self.title.setText(self.title.fontMetrics().elidedText(case.study_id, *fit))
        self.title.setToolTip(tooltip(case.study_id))
        self.side.setText(f"Injured: the child's {case.injured.upper()} wrist")
        self.outcome.setText(describe_outcome(case.outcome))
        self.outcome_button.setText("Amend outcome…" if case.outcome else "Enter outcome…")
        set_role(self.outcome_button, "" if case.outcome else "primary")
        self._show_score(next(exam for exam in case.exams if exam.number == case.exam_number))
        self._fill("Exams", [self._exam_part(exam) for exam in reversed(case.exams)])
        self._fill("Details", [_details_part(case)])
        self._fill("History", [_log_part(entry) for entry in reversed(loaded.log)])
        if not before or (before.case.code, before.case.exam_number) != (
            case.code,
            case.exam_number,
        ):
            self.picture.show_exam(None)
            self._painter.start(
                one_step(cases.open_exam, case.exam_number),
                self.picture.show_exam,
                lambda error: show_text(self.notice, explain_error(error)),
            )

    def _show_score(self, exam: SavedExam) -> None:
        first = exam.scores[0]
        kind = "Demonstration" if first.demonstration else "Research"
        self.score_caption.setText(f"{kind} score")
        self.score.setText(
            first.result.capitalize() if first.score is None else f"{first.score:.2f}"
        )
        if first.hidden:
            words = cases.BLINDED_NOTICE
        elif first.score is None:
            words = f"{first.reason} {first.remedy}"
        elif first.demonstration:
            words = "The model learned from simulated wrists. Its score has no clinical meaning."
        else:
            words = RESEARCH_USE
        show_text(self.notice, words)

    def _fill(self, tab: str, parts: Sequence[QLayout]) -> None:
        layout = column(*parts, None, gap_px=12)
        layout.setContentsMargins(0, 8, 4, 0)
        content = holder(layout)
        content.setObjectName("content")
        self._areas[tab].setWidget(content)

    def _exam_part(self, exam: SavedExam) -> QLayout:
        case = self.case
        in_use = exam.number == case.exam_number
        marks = [f"{exam.injured} wrist", *["simulated"] * exam.simulated]
        name = f"Exam {exam.number}{', in use' if in_use and case.exams[1:] else ''}"
        heading = row(label(name, "strong"), None, gap_px=0)
        if not in_use:
            reopen = partial(self.open_exam, case.study_id, exam.number)
            heading.addWidget(button("Open", reopen, "quiet"))
        if not in_use and exam.injured == case.injured:
            tip = "List, export and train on this exam."
            heading.addWidget(button("Use", partial(self._use, exam.number), "quiet", tip=tip))
        saved = f"{local_time(exam.saved_at)} by {exam.saved_by} · {' · '.join(marks)}"
        scores = (
            label(
                f"{'Later' if number else 'First'} score: {score.result}, from “{score.model}”",
                wrap=True,
                tip=score.reason or f"Given {local_time(score.scored_at)} by {score.scored_by}",
            )
            for number, score in enumerate(exam.scores)
        )
        return column(heading, label(saved, "caption", wrap=True), *scores, gap_px=2)

    def _enter_outcome(self) -> None:
        case = self.case
        if OutcomeDialog(case, self).run():
            self._tasks.finished(f"The outcome for “{case.study_id}” is saved.")

    def _edit(self) -> None:
        old_id, dialog = self.case.study_id, EditDialog(self.case, self)
        if dialog.run():
            self._context.case_renamed.emit(old_id, dialog.new_id)
            self._tasks.finished(f"The details of “{dialog.new_id}” are saved.")

    def _withdraw(self) -> None:
        study_id, dialog = self.case.study_id, WithdrawDialog(self.case, self)
        if dialog.run():
            self._context.case_withdrawn.emit(study_id)
            self._tasks.finished("The child is withdrawn, and their data erased.")
            if dialog.value:
                tell(self, "The case is erased, but something is left.", "\n\n".join(dialog.value))

    def open_exam(self, study_id: str, number: int | None = None) -> None:
        """Show one of a child's exams on the Exam page; by default the one in use."""
        self._tasks.run(
            "Opening the exam…",
            lambda: cases.open_exam(number or cases.get_case(study_id).exam_number),
            lambda exam: self._context.open_exam(exam, study_id),
        )

    def _use(self, number: int) -> None:
        use = partial(cases.edit_case, self.case.study_id, exam_number=number)
        self._tasks.run("Saving…", use, lambda _: f"Exam {number} is now in use.")

    def _rescore(self) -> None:
        self.tabs.setCurrentIndex(0)
        self._tasks.rescore([self.case.study_id])

    def _save_report(self) -> None:
        case = self.case
        name = "".join(letter if letter.isalnum() else "-" for letter in case.study_id)
        path = choose_output(self, "Save report", f"{name}.pdf", "PDF (*.pdf)")
        if path is None:
            return

        def write() -> None:
            check_output(path)
            exam, hidden = cases.open_exam(case.exam_number), cases.score_is_hidden(case.study_id)
            write_report(exam, path, study_id=case.study_id, blinded=hidden)

        self._tasks.run("Writing the report…", write, lambda _: f"Wrote {path}.")


def _details_part(case: Case) -> QLayout:
    form = form_layout()
    form.setVerticalSpacing(4)
    facts = {
        words: describe_detail(getattr(case.details, name)).capitalize()
        for name, words in DETAIL_LABELS.items()
    }
    facts |= {"Note on the outcome": case.outcome_note, "Code in exports": case.code}
    for words, value in facts.items():
        if value:
            form.addRow(label(words, "muted"), label(value, wrap=True))
    return form


def _log_part(entry: LogEntry) -> QLayout:
    when = label(f"{local_time(entry.at)} by {entry.who}", "caption")
    return column(label(entry.what, wrap=True), when, gap_px=0)
