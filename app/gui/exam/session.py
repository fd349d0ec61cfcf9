"""All that the window knows about the exam in hand. Widgets show it and ask for changes."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ....models import FuzzyModel
from ....thermal.average import Average
from ....thermal.quality import NoResult
from ....thermal.region import Region
from ....thermal.wrist import Side, opposite
from ... import cases
from ...errors import USER_ERRORS
from ...exam import Exam, Reading
from ...exam_model import check_exam_model
from ...placement import place_wrists, view_of
from ...scoring import examine, read_wrist
from ..context import Context
from ..dialogs import explain_error
from ..jobs import JobRunner
from .choices import Choices, History
from .sources import OpenFiles, average_files


class Session(QObject):
    """``exam`` is made afresh at every change, so it can never be stale."""

    changed = Signal()
    pictures_changed = Signal()  # other files or averages; sent just before ``changed``
    crashed = Signal(object)  # an error that is the program's own fault

    def __init__(self, context: Context, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.context = context
        self.averager = JobRunner(self)
        self.averager.cancelled.connect(lambda: self._stop("The analysis was cancelled."))
        self.files: OpenFiles | None = None  # None also for a saved exam
        self.views: tuple[Average, ...] = ()
        self.history = History(Choices())
        self.exam: Exam | None = None  # once the side is chosen; see ``shown_exam``
        self.readings: Mapping[Side, Reading] = {}
        self.failure: str | None = None
        self.study_id: str | None = None
        self.saved_model: FuzzyModel | None = None  # a saved exam keeps the model that scored it
        self.is_hidden = False  # by blinding
        self._dragged: Choices | None = None
        self._saved: tuple[Choices, FuzzyModel] | None = None
        self._stopped: str | None = None
        self._tracked_for: Choices | None = None
        self._first_views: tuple[Average, ...] = ()
        context.case_renamed.connect(self._follow_name)
        context.cases_changed.connect(self._follow_store)

    @property
    def choices(self) -> Choices:
        return self._dragged or self.history.now

    @property
    def view_count(self) -> int:
        return len(self.files.recordings) if self.files else len(self.views)

    @property
    def name(self) -> str:
        if self.study_id:
            return self.study_id
        if self.files and self.files.sources.example_side:
            return "Simulated example"
        return " + ".join(path.name for path in self.paths)

    @property
    def paths(self) -> tuple[Path, ...]:
        return self.files.sources.paths if self.files else ()

    @property
    def is_dragging(self) -> bool:
        return self._dragged is not None

    @property
    def can_confirm(self) -> bool:
        return bool(self.exam and self.exam.injured in self.readings and not self.choices.confirmed)

    @property
    def no_result(self) -> NoResult | None:
        problem = self.exam.no_result if self.exam else None
        # Confirming the sides is itself the remedy for a mirrored picture.
        return problem if problem and problem.code != "mirrored" else None

    @property
    def settled_exam(self) -> Exam | None:
        """The exam to save or print: confirmed, or refused before anything was measured."""
        is_refused = self.exam and self.no_result and self.exam.features is None
        is_pending = self.averager.busy or self.failure
        return self.exam if (self.choices.confirmed or is_refused) and not is_pending else None

    @property
    def shown_exam(self) -> Exam | None:
        """The exam whose score and rules may be on the screen."""
        exam = self.settled_exam
        return exam if exam and exam.explanation and not self.is_hidden else None

    @property
    def has_other_model(self) -> bool:
        """Tell whether a saved exam was scored by a model that is no longer the active one."""
        return bool(self.exam and self.saved_model and self.saved_model != self.context.model)

    @property
    def is_saved(self) -> bool:
        """Tell whether the store holds just what is on the screen."""
        return bool(self.exam and (self.history.now, self.exam.model) == self._saved)

    @property
    def is_unsaved(self) -> bool:
        """Tell whether leaving now would lose the user's work."""
        choices = self.history.now
        is_example = bool(self.files and self.files.sources.example_side)
        worked_on = bool(choices.confirmed or choices.regions or self.no_result)
        return worked_on and not is_example and not (self._saved and self._saved[0] == choices)

    def view_of(self, side: Side) -> int:
        return view_of(side, self.choices.injured, self.view_count, self.choices.swapped)

    def clear(self) -> None:
        self._begin(None, (), Choices())
        self._show_pictures()

    def start(self, files: OpenFiles, choices: Choices | None = None) -> None:
        self._begin(files, (), choices or Choices())
        self.average()

    def show_saved(self, exam: Exam, study_id: str) -> None:
        # One that stopped short of its features may never have had its sides looked at.
        confirmed = exam.features is not None or exam.swap_sides is False
        choices = Choices(exam.injured, exam.regions_by_hand, bool(exam.swap_sides), confirmed)
        self._begin(None, exam.views, choices)
        self.study_id, self.saved_model, self._saved = study_id, exam.model, (choices, exam.model)
        self._show_pictures()

    def mark_saved(self, exam: Exam, study_id: str) -> None:
        self.study_id, self._saved = study_id, (self.history.now, exam.model)
        self._update()

    def use_active_model(self) -> None:
        self.saved_model = None
        self._update()

    def decide(self, choices: Choices) -> None:
        """Take one step that can be undone."""
        self._dragged = None
        self.history.push(choices)
        self._settle()

    def choose_side(self, side: Side) -> None:
        self.decide(self.choices.with_injured(side, views=self.view_count))

    def swap_sides(self) -> None:
        self.decide(self.choices.with_sides_swapped())

    def confirm(self) -> None:
        if self.can_confirm:
            self.decide(replace(self.choices, confirmed=True))

    def set_regions(self, regions: Mapping[Side, Region]) -> None:
        self.decide(self.history.now.with_regions(regions))

    def reset_regions(self) -> None:
        choices = self.history.now
        self.decide(replace(choices, regions={}, confirmed=False))

    def preview_region(self, side: Side, region: Region | None) -> None:
        """Follow a drag without deciding anything. None gives the drag up."""
        self._dragged = self.history.now.with_regions({side: region}) if region else None
        self._update()

    def mirror_of(self, side: Side) -> Region | None:
        """Carry one side's region to the other wrist, where both wrists were found."""
        source, target = self.readings.get(side), self.readings.get(opposite(side))
        if not (source and target and source.placement.wrist and target.placement.wrist):
            return None
        if source.placement.wrist is target.placement.wrist:
            return None
        return source.placement.region.mirrored(source.placement.wrist, target.placement.wrist)

    def step_history(self, step: int) -> None:
        self._dragged = None
        self.history.go(step)
        self._settle()

    def average(self) -> None:
        """Average every file that has no average yet, or whose drawn region was not tracked."""
        if self.files is None:
            return
        stale = self._untracked_views()
        views = [None if n in stale else view for n, view in enumerate(self.views)]
        drawn = sorted(self.choices.regions.items())
        regions = [
            [region for side, region in drawn if self.view_of(side) == number]
            for number in range(self.view_count)
        ]
        self._tracked_for, self._stopped = self.choices, None
        steps = average_files(self.files, views or [None] * self.view_count, regions)
        self.averager.start(steps, self._take_views, self._take_error)
        if self.views:
            self._update()
        else:
            self._show_pictures()

    def _begin(self, files: OpenFiles | None, views: tuple[Average, ...], choices: Choices) -> None:
        self.averager.abandon()
        if self.files:
            self.files.close()
        self.files, self.views, self.history = files, views, History(choices)
        self.exam, self.readings, self._first_views = None, {}, views
        self.study_id = self.saved_model = self._saved = None
        self._dragged = self._stopped = self._tracked_for = None

    def _follow_name(self, old_id: str, new_id: str) -> None:
        if self.study_id == old_id:
            self.study_id = new_id

    def _follow_store(self) -> None:
        """A child who was withdrawn must not stay on the screen."""
        with suppress(*USER_ERRORS):  # making the exam reports a store that cannot be read
            if self.study_id and cases.find_case(self.study_id) is None:
                self.clear()
        self._update()

    def _take_views(self, views: tuple[Average, ...]) -> None:
        self.views, self._first_views = views, self._first_views or views
        self._show_pictures()
        self._track_if_needed()

    def _take_error(self, error: Exception) -> None:
        self._stop(self._explain(error))

    def _stop(self, why: str) -> None:
        self._stopped = why
        self._update()

    def _explain(self, error: Exception) -> str:
        if isinstance(error, USER_ERRORS):
            return explain_error(error)
        self.crashed.emit(error)
        return "wristscan met an unexpected error. Your side and regions are kept."

    def _untracked_views(self) -> set[int]:
        return {
            reading.placement.view
            for reading in self.readings.values()
            if reading.problem and reading.problem.code == "untracked"
        }

    def _settle(self) -> None:
        if self.views and self._tracked_for != self.choices:
            self.averager.abandon()
            self._stopped = self._tracked_for = None
        self._update()
        limbs = [reading.placement.limb for reading in self.readings.values()]
        if self.views is not self._first_views and all(limb and limb.wrist for limb in limbs):
            # Tracking a drawn region changes the average near it, so that is undone with it.
            self.views = self._first_views
            self._show_pictures()
        self._track_if_needed()

    def _track_if_needed(self) -> None:
        # Once for each set of choices: some regions hold nothing that can be tracked.
        if self._untracked_views() and self._tracked_for != self.choices and not self.is_dragging:
            self.average()

    def _show_pictures(self) -> None:
        self._examine()
        self.pictures_changed.emit()
        self.changed.emit()

    def _update(self) -> None:
        self._examine()
        self.changed.emit()

    def _examine(self) -> None:
        self.exam, self.readings, self.failure = None, {}, self._stopped
        if not self.views:
            return
        injured, regions, swap = self.choices.injured, self.choices.regions, self.choices.swap_sides
        try:
            self.is_hidden = self.context.hides_score(self.study_id)
            model = self.saved_model or self.context.model
            if injured:
                self.exam = examine(
                    self.views, injured, model=model, regions=regions, swap_sides=swap
                )
                self.readings = self.exam.wrists
            else:
                placed = place_wrists(self.views, None, regions=regions, swap_sides=swap).items()
                recipe = check_exam_model(model)
                self.readings = {side: read_wrist(self.views[0], at, recipe) for side, at in placed}
        except Exception as error:
            self.failure = self._explain(error)
