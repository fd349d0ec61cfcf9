"""Slow work on the store, one piece at a time, with a bar to show it."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from ....thermal.progress import Steps
from ... import cases
from ..context import Context
from ..dialogs import show_error
from ..jobs import JobRunner, one_step
from ..widgets import JobProgress

T = TypeVar("T")


class TaskBar(JobProgress):
    """``on_done`` may give a sentence, which is announced once every page has followed."""

    def __init__(self, context: Context, page: QWidget) -> None:
        self.runner = runner = JobRunner(page)
        super().__init__(runner)
        self._context, self._page = context, page
        self._counted = self.bar.maximum()
        runner.cancelled.connect(lambda: self.finished("Stopped. What was finished is saved."))

    def run(
        self,
        caption: str,
        call: Callable[[], T],
        on_done: Callable[[T], str | None],
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        """Make one call, which cannot be cancelled part-way."""
        self._start(caption, one_step(call), on_done, on_error, in_steps=False)

    def rescore(self, study_ids: Sequence[str] | None = None) -> None:
        model = self._context.model

        def report(count: int) -> str:
            if not count:
                return f"Nothing is left to score with “{model.name}”."
            return f"Cases newly scored with “{model.name}”: {count}. Earlier scores are kept."

        steps = cases.rescore_steps(model, study_ids)
        self._start(f"Scoring with “{model.name}”…", steps, report, None, in_steps=True)

    def finished(self, sentence: str) -> None:
        self._context.refresh()
        self._context.announced.emit(sentence)

    def _start(
        self,
        caption: str,
        steps: Steps[T],
        on_done: Callable[[T], str | None],
        on_error: Callable[[Exception], object] | None,
        *,
        in_steps: bool,
    ) -> None:
        def done(value: T) -> None:
            if sentence := on_done(value):
                self.finished(sentence)

        self.caption.setText(caption)
        self.cancel_button.setVisible(in_steps)
        self.bar.setMaximum(self._counted if in_steps else 0)
        self.runner.start(steps, done, on_error or (lambda error: show_error(self._page, error)))
