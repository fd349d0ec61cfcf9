"""Entering an outcome, correcting a case, and withdrawing a child."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QLineEdit, QRadioButton, QWidget

from ... import cases
from ...cases.erasing import WHAT_REMAINS
from ...cases.records import (
    MAX_ID_CHARACTERS,
    MAX_NOTE_CHARACTERS,
    OUTCOMES,
    Case,
    check_study_id,
    describe_outcome,
)
from ...tables import label_key
from ..widgets import column, label
from .forms import DetailsForm, WorkDialog


class OutcomeDialog(WorkDialog):
    def __init__(self, case: Case, parent: QWidget) -> None:
        super().__init__(parent, f"X-ray outcome for “{case.study_id}”", "Save outcome")
        self._case = case
        # Taking an outcome back is offered only where there is one.
        self._outcomes = (*OUTCOMES, None) if case.outcome else OUTCOMES
        self.choices = QButtonGroup(self)
        for number, outcome in enumerate(self._outcomes):
            choice = QRadioButton(describe_outcome(outcome))
            choice.setChecked(outcome == case.outcome)
            self.choices.addButton(choice, number)
        self.note = QLineEdit(case.outcome_note)
        self.note.setMaxLength(MAX_NOTE_CHARACTERS)
        self.note.setAccessibleName("Note")
        self.note.setPlaceholderText("Note: the bone, the reader, or why it changed (optional)")
        words = "Only “Fracture” and “No fracture seen” train a model. Every change is logged."
        unblinds = [label("Saving an outcome shows this child's score.", "info", wrap=True)]
        self.lay_out(
            label(f"The child's {case.injured.upper()} wrist", "strong"),
            column(*self.choices.buttons()),
            self.note,
            label(words, "caption", wrap=True),
            *(unblinds if case.hidden else []),
        )
        self.action_button.setEnabled(case.outcome is not None)
        self.choices.idToggled.connect(lambda: self.action_button.setEnabled(True))

    def work(self) -> Callable[[], object]:
        outcome = self._outcomes[self.choices.checkedId()]
        note = self.note.text()
        # An untouched note explains the old outcome, and goes with it.
        changed = None if note == self._case.outcome_note else note
        return partial(cases.set_outcome, self._case.study_id, outcome, changed)


class EditDialog(WorkDialog):
    def __init__(self, case: Case, parent: QWidget) -> None:
        super().__init__(parent, f"Details of “{case.study_id}”", "Save changes")
        self._case = case
        self.new_id = case.study_id
        self.study_id = QLineEdit(case.study_id)
        self.study_id.setMaxLength(MAX_ID_CHARACTERS)
        self.study_id.setAccessibleName("Study ID")
        self.form = DetailsForm(case.details)
        words = "To correct the injured side, open the exam, change it there and save again."
        self.lay_out(
            column(label("Study ID", "strong"), self.study_id),
            self.form,
            label(words, "caption", wrap=True),
        )

    def work(self) -> Callable[[], object]:
        self.new_id = check_study_id(self.study_id.text())
        # Only what was changed here, so that another window's changes are not undone.
        before, after = asdict(self._case.details), asdict(self.form.details())
        changes = {name: value for name, value in after.items() if value != before[name]}
        return partial(cases.edit_case, self._case.study_id, changes, new_id=self.new_id)


class WithdrawDialog(WorkDialog):
    def __init__(self, case: Case, parent: QWidget) -> None:
        super().__init__(parent, f"Withdraw “{case.study_id}”?", "Erase for good", "danger")
        self._case = case
        self.typed = QLineEdit()
        self.typed.setAccessibleName("Study ID, to confirm")
        self.typed.textChanged.connect(self._enable)
        erased = (
            "This erases the child's pictures, scores, details, outcome and history. It cannot be "
            "undone, and restoring a backup here does not bring them back."
        )
        self.lay_out(
            label(erased, "danger", wrap=True),
            label(WHAT_REMAINS, "muted", wrap=True),
            column(label("Type the study ID to confirm", "strong"), self.typed),
        )
        self._enable()
        self.typed.setFocus()

    def work(self) -> Callable[[], object]:
        return partial(cases.withdraw, self._case.study_id)

    def _enable(self) -> None:
        self.action_button.setEnabled(
            label_key(self.typed.text()) == label_key(self._case.study_id)
        )
