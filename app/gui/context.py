"""What the window's pages share: the active model, blinded mode and the case store."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from ..exam_model import embedded_model

if TYPE_CHECKING:
    from ...models import FuzzyModel
    from ..cases.store import CaseStore
    from ..exam import Exam


class Context(QObject):
    """The store is the truth. After changing it, call ``refresh`` so that every page follows."""

    model_changed = Signal()
    blinded_changed = Signal()
    cases_changed = Signal()
    exam_requested = Signal(object, str)
    page_requested = Signal(str)  # "exam", "cases" or "model"
    announced = Signal(str)  # a sentence for the status bar

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._store: CaseStore | None = None
        self._model: FuzzyModel | None = None
        self._blinded: bool | None = None

    @property
    def store(self) -> "CaseStore":
        """Opened on first use."""
        if self._store is None:
            from ..cases.store import CaseStore

            self._store = CaseStore()
        return self._store

    @property
    def model(self) -> "FuzzyModel":
        if self._model is None:
            self._model = self.store.active_model() or embedded_model()
        return self._model

    @property
    def blinded(self) -> bool:
        if self._blinded is None:
            self._blinded = self.store.blinded()
        return self._blinded

    def hides_score(self, study_id: str | None) -> bool:
        """Tell whether blinding covers a child's score. An unsaved exam has no ID."""
        return self.blinded and not (study_id and self.store.has_outcome(study_id))

    def refresh(self) -> None:
        """Read the store again, which this window or another program may have changed."""
        model, blinded = self._model, self._blinded
        self._model = self._blinded = None
        if blinded is not None and blinded != self.blinded:
            self.blinded_changed.emit()
        if model is not None and model.fingerprint != self.model.fingerprint:
            self.model_changed.emit()
        self.cases_changed.emit()

    def open_exam(self, exam: "Exam", study_id: str) -> None:
        """Ask the Exam page to show a saved exam."""
        self.exam_requested.emit(exam, study_id)

    def close(self) -> None:
        if self._store is not None:
            self._store.close()
            self._store = None
