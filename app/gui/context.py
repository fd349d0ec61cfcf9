"""What the window's pages share: the active model, blinded mode, and news of the case store."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from .. import cases
from ..errors import USER_ERRORS, describe_error
from ..exam_model import embedded_model

if TYPE_CHECKING:
    from ...models import FuzzyModel
    from ..exam import Exam


class Context(QObject):
    """The store is the truth. After changing it, call ``refresh`` so that every page follows.

    Its answers are kept until then, since a drag asks for them many times a second.
    """

    model_changed = Signal()
    blinded_changed = Signal()
    cases_changed = Signal()
    exam_requested = Signal(object, str)
    page_requested = Signal(str)  # "exam", "cases" or "model"
    announced = Signal(str)  # a sentence for the status bar

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._model: FuzzyModel | None = None
        self._blinded: bool | None = None
        self._hidden: dict[str, bool] = {}

    @property
    def model(self) -> "FuzzyModel":
        if self._model is None:
            self._model = cases.active_model() or embedded_model()
        return self._model

    @property
    def blinded(self) -> bool:
        if self._blinded is None:
            self._blinded = cases.is_blinded()
        return self._blinded

    def hides_score(self, study_id: str | None) -> bool:
        """Tell whether blinding covers a child's score. An unsaved exam has no ID."""
        if not self.blinded or study_id is None:
            return self.blinded
        if study_id not in self._hidden:
            self._hidden[study_id] = cases.score_is_hidden(study_id)
        return self._hidden[study_id]

    def refresh(self) -> None:
        """Read the store again, which this window or another program may have changed."""
        model, blinded = self._model, self._blinded
        self._model = self._blinded = None
        self._hidden.clear()
        try:
            if blinded is not None and blinded != self.blinded:
                self.blinded_changed.emit()
            if model is not None and model == self.model:
                self._model = model
            elif model is not None:
                self.model_changed.emit()
        except USER_ERRORS as error:
            self.announced.emit(describe_error(error))
        self.cases_changed.emit()

    def open_exam(self, exam: "Exam", study_id: str) -> None:
        """Ask the Exam page to show a saved exam."""
        self.exam_requested.emit(exam, study_id)
