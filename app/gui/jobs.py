"""Slow work, run off the interface thread."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, Signal, Slot
from PySide6.QtWidgets import QWidget

from ...thermal.progress import Steps
from .dialogs import show_error

T = TypeVar("T")
_REPORT_EVERY_S = 0.03
_live: set["_Job"] = set()  # Qt aborts if a running thread is destroyed


def one_step(function: Callable[..., T], *args: Any, **keywords: Any) -> Steps[T]:
    """Turn a plain call into work for a runner."""
    yield 0.0
    return function(*args, **keywords)


class _Job(QThread):
    progressed = Signal(object, object)
    ended = Signal(object)

    def __init__(
        self,
        steps: Generator[Any, None, Any],
        on_done: Callable[[Any], object],
        on_error: Callable[[Exception], object],
    ) -> None:
        super().__init__()
        self.steps, self.on_done, self.on_error = steps, on_done, on_error
        self.cancelled = False
        self.result: Any = None
        self.error: Exception | None = None
        self.finished.connect(self._retire)

    def run(self) -> None:
        reported_s = 0.0
        try:
            with closing(self.steps):
                while not self.cancelled:
                    value = next(self.steps)
                    now_s = time.monotonic()
                    if not isinstance(value, float) or now_s - reported_s > _REPORT_EVERY_S:
                        reported_s = now_s
                        self.progressed.emit(self, value)
        except StopIteration as end:
            self.result = end.value
        except Exception as error:
            self.error = error

    @Slot()
    def _retire(self) -> None:
        self.wait()
        _live.discard(self)
        self.ended.emit(self)
        self.result = None
        self.deleteLater()


class JobRunner(QObject):
    """Runs one generator at a time. A job that was cancelled or replaced is never heard from."""

    progressed = Signal(object)  # whatever the generator yields; floats are thinned out
    busy_changed = Signal(bool)
    cancelled = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._job: _Job | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(
        self,
        steps: Generator[Any, None, T],
        on_done: Callable[[T], object],
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        """Both callbacks run on the interface thread. By default an error gives a dialog."""
        if self._job:
            self._job.cancelled = True
        self._job = job = _Job(steps, on_done, on_error or self._show_error)
        job.progressed.connect(self._report)
        job.ended.connect(self._deliver)
        _live.add(job)
        job.start()
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        """Return at once; the generator is closed at its next step."""
        if self._job:
            self.abandon()
            self.cancelled.emit()

    def abandon(self) -> None:
        """Cancel because the work is no longer wanted, without the ``cancelled`` signal."""
        if self._job:
            self._job.cancelled = True
            self._job = None
            self.busy_changed.emit(False)

    @Slot(object, object)
    def _report(self, job: _Job, value: object) -> None:
        if job is self._job and not job.cancelled:
            self.progressed.emit(value)

    @Slot(object)
    def _deliver(self, job: _Job) -> None:
        if job is not self._job:
            return
        self._job = None
        self.busy_changed.emit(False)
        if job.cancelled:
            return
        if job.error:
            job.on_error(job.error)
        else:
            job.on_done(job.result)

    def _show_error(self, error: Exception) -> None:
        parent = self.parent()
        show_error(parent if isinstance(parent, QWidget) else None, error)


def stop_all_jobs() -> None:
    """Cancel every job and wait for it, before the program or a test ends."""
    for job in _live:
        job.cancelled = True
    for job in _live:
        job.wait()
