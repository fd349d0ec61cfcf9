"""What the window's pages share: the active model, blinded mode, and news of the case store."""

from contextlib import closing, suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from ...thermal.progress import Steps
from .. import cases
from ..cases.settings import store_path
from ..errors import USER_ERRORS, describe_error
from ..exam_model import embedded_model
from .jobs import JobRunner

if TYPE_CHECKING:
    from ...models import FuzzyModel
    from ..exam import Exam

_KNOCK_S = 0.05


def _wait_for_store() -> Steps[None]:
    """End once no writer holds the store. Any other fault is left for the reader to report."""
    import sqlite3

    address = f"{store_path().absolute().as_uri()}?mode=rw"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, _KNOCK_S, uri=True)) as db:
        while True:
            try:
                db.execute("PRAGMA schema_version")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
            yield 0.0


class Context(QObject):
    """The store is the truth. After changing it, call ``refresh`` so that every page follows.

    Its answers are kept until then, since a drag asks for them many times a second.
    """

    cases_changed = Signal()  # or the active model, or blinding
    case_renamed = Signal(str, str)  # the old study ID and the new; sent before ``refresh``
    case_withdrawn = Signal(str)
    exam_requested = Signal(object, str)
    page_requested = Signal(str)  # "exam", "cases" or "model"
    announced = Signal(str)  # a sentence for the status bar

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._model: FuzzyModel | None = None
        self._blinded: bool | None = None
        self._hidden: dict[str, bool] = {}
        self._waiter = JobRunner(self)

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

    def refresh_when_free(self) -> None:
        """Catch up with other programs, without stalling while one of them is writing."""
        self._waiter.start(_wait_for_store(), lambda _: self.refresh())

    def refresh(self) -> None:
        """Read the store again at once."""
        self._waiter.abandon()
        model, self._model, self._blinded = self._model, None, None
        self._hidden.clear()
        try:
            if model == self.model:
                self._model = model  # what was worked out for it still holds
        except USER_ERRORS as error:
            self.announced.emit(describe_error(error))
        self.cases_changed.emit()

    def open_exam(self, exam: "Exam", study_id: str) -> None:
        """Ask the Exam page to show a saved exam."""
        self.exam_requested.emit(exam, study_id)
