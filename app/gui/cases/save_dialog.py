"""Saving the open exam as a case."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from ... import cases
from ...cases.records import MAX_ID_CHARACTERS, check_study_id, local_time
from ...errors import USER_ERRORS
from ...exam import Exam
from ..context import Context
from ..widgets import column, label, row, set_role
from .exam_picture import ExamPicture
from .forms import DetailsForm, WorkDialog, show_text


def save_exam(
    context: Context,
    exam: Exam,
    recording_paths: Sequence[Path],
    parent: QWidget | None,
    study_id: str | None = None,
) -> str | None:
    """Ask for the study ID and details, and save. Gives the ID, or None if the user cancels."""
    dialog = SaveDialog(exam, recording_paths, parent, study_id)
    if not dialog.run():
        return None
    context.refresh()
    context.announced.emit(f"Saved as “{dialog.value}”.")
    return dialog.value


class SaveDialog(WorkDialog):
    def __init__(
        self, exam: Exam, paths: Sequence[Path], parent: QWidget | None, study_id: str | None
    ) -> None:
        super().__init__(parent, "Save case", "Save case")
        self._exam, self._paths = exam, paths
        self.study_id = QLineEdit(study_id or "")
        self.study_id.setMaxLength(MAX_ID_CHARACTERS)
        self.study_id.setPlaceholderText("Never a name or hospital number")
        self.study_id.setAccessibleName("Study ID")
        self.form = DetailsForm()
        self.notice = label(wrap=True)
        self.correct_side = QCheckBox(
            f"The saved side is wrong: make it {exam.injured}, and clear any X-ray outcome"
        )
        picture = ExamPicture(300)
        picture.show_exam(exam)
        no_result = "This exam has no result. It is kept so that every attempt is on record."
        seen = column(
            picture,
            label(f"Injured: the child's {exam.injured.upper()} wrist", "strong"),
            *([label(no_result, "caption", wrap=True)] if exam.no_result else []),
            None,
        )
        typed = column(
            label("Study ID", "strong"),
            self.study_id,
            label("Clinical details are optional.", "caption"),
            self.form,
            None,
        )
        both = row(seen, typed, gap_px=20)
        both.setStretch(1, 1)
        self.lay_out(both, self.notice, self.correct_side, width_px=660)
        self.study_id.textChanged.connect(self._look_up)
        self.correct_side.toggled.connect(self._enable)
        self._look_up()
        self.study_id.setFocus()

    def work(self) -> Callable[[], object]:
        study_id = check_study_id(self.study_id.text())
        save = partial(
            cases.save_exam,
            self._exam,
            study_id,
            self._paths,
            details=self.form.details(),
            correct_side=self.correct_side.isChecked(),
        )
        return lambda: save() and cases.get_case(study_id).study_id  # as first spelt

    def _look_up(self) -> None:
        """Say so before an exam joins a case that exists, in case the ID is mistyped."""
        case, words = None, ""
        with suppress(*USER_ERRORS):  # saving will give the cause
            case = cases.find_case(self.study_id.text())
        other_side = bool(case and case.injured != self._exam.injured)
        if case:
            words = f"“{case.study_id}” was first saved on {local_time(case.exams[0].saved_at)}"
            words += (
                f", with the {case.injured.upper()} wrist injured. Check the study ID and the side."
                if other_side
                else ". If this is the same child, the exam joins their case."
            )
        set_role(self.notice, "danger" if other_side else "warning")
        show_text(self.notice, words)
        self.error.hide()
        self.correct_side.setChecked(False)
        self.correct_side.setVisible(other_side)
        self.action_button.setText("Add to this case" if case else "Save case")
        self._enable()

    def _enable(self) -> None:
        settled = self.correct_side.isHidden() or self.correct_side.isChecked()
        self.action_button.setEnabled(settled and bool(self.study_id.text().strip()))
