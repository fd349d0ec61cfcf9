"""The commands of the Exam page that involve files, the store or a question to the user."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

from ....thermal.errors import UnitNeededError
from ....thermal.wrist import opposite
from ... import region_file
from ...cases.records import check_study_id
from ...exam import Exam
from ...outputs import check_output
from ..dialogs import choose_files, choose_output, message_box, reporting_errors, show_error
from ..jobs import JobRunner, one_step
from ..settings import remember_file
from .choices import Choices
from .conditions import ConditionsDialog, ask_unit
from .session import Session
from .sources import OpenFiles, Sources, open_example, open_files

# The last three cannot be read. They are listed so that whoever brings one is told what to do.
_ENDINGS = "seq csq fff jpg jpeg img csv tsv txt dat asc tif tiff npy mat mp4 ats sfmov"
RECORDINGS = f"Recordings and exports (*.{' *.'.join(_ENDINGS.split())});;All files (*)"
REGIONS = "Regions (*.json)"


class Commands(QObject):
    """A new exam clears the old at once, so a file that fails never shows another's score."""

    def __init__(self, session: Session, page: QWidget) -> None:
        super().__init__(page)
        self._session, self._page, self._context = session, page, session.context
        self.opener, self.writer = JobRunner(page), JobRunner(page)
        self.opening = ""  # what the opener is doing, in words
        self._walking: OpenFiles | None = None  # the example, on its own way to a score
        session.pictures_changed.connect(self._finish_walk)
        self._context.exam_requested.connect(self.show_saved)

    def choose_recording(self) -> None:
        title = "Open a recording of both wrists, or one of each"
        self.open_paths(choose_files(self._page, title, RECORDINGS, several=True))

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._page, "Open a folder of exported frames"):
            self.open_paths([Path(name)])

    def open_paths(self, paths: Sequence[Path]) -> None:
        if paths and self.close_exam():
            self._open(Sources(tuple(paths)), Choices())

    def choose_other_wrist(self) -> None:
        session = self._session
        files, injured = session.files, session.choices.injured
        # The open file is the injured wrist's, unless the user has said that it shows the other.
        swapped = bool(injured and list(session.readings) == [opposite(injured)])
        title = f"Open the recording of the {'injured' if swapped else 'uninjured'} wrist"
        paths = choose_files(self._page, title, RECORDINGS)
        if files and paths:
            drawn = session.choices.regions.items()
            kept = {side: region for side, region in drawn if (side == injured) != swapped}
            sources = Sources((files.sources.paths[0], *paths), files.sources.settings)
            self._open(sources, Choices(injured, kept, swapped))

    def open_example(self, *, to_score: bool = False) -> None:
        def start(files: OpenFiles) -> None:
            self._walking = files if to_score else None
            self._session.start(files, Choices(files.sources.example_side if to_score else None))

        if self.close_exam():
            self._context.page_requested.emit("exam")
            self.opening = "Simulating ten seconds of video…"
            self.opener.start(open_example(), start)

    def show_saved(self, exam: Exam, study_id: str) -> None:
        if self.close_exam():
            self._session.show_saved(exam, study_id)
            self._context.page_requested.emit("exam")

    def close_exam(self) -> bool:
        if not self.may_leave():
            return False
        self.opener.abandon()
        self._session.clear()
        return True

    def may_leave(self) -> bool:
        """Offer to save an exam that would otherwise be lost."""
        if not self._session.is_unsaved:
            return True
        self._context.page_requested.emit("exam")
        words = "The recording is safe, but the side, regions and result will be lost."
        box = message_box(self._page, "This exam has not been saved.", words)
        role = QMessageBox.ButtonRole
        save = box.addButton("Save case…", role.AcceptRole) if self._session.settled_exam else None
        discard = box.addButton("Discard exam", role.DestructiveRole)
        cancel = box.addButton(QMessageBox.StandardButton.Cancel)
        box.setDefaultButton(save or cancel)
        box.exec()
        box.deleteLater()
        clicked = box.clickedButton()
        return clicked is discard or (save is not None and clicked is save and self.save_case())

    def edit_conditions(self) -> None:
        files = self._session.files
        sources = files.sources if files else None
        infos = [source.info for source in (files.recordings if files else self._session.views)]
        dialog = ConditionsDialog(self._page, infos, sources.settings if sources else None)
        accepted = dialog.exec()
        dialog.deleteLater()
        if accepted and sources and dialog.settings() != sources.settings:
            choices = replace(self._session.choices, confirmed=False)
            self._open(replace(sources, settings=dialog.settings()), choices)

    def save_case(self) -> bool:
        from ..cases.save_dialog import save_exam

        session = self._session
        if (exam := session.settled_exam) is None:
            return False
        study_id = save_exam(self._context, exam, session.paths, self._page, session.study_id)
        if study_id:
            session.mark_saved(exam, study_id)
        return bool(study_id)

    def write_report(self) -> None:
        session = self._session
        with reporting_errors(self._page, "The report was not written."):
            study_id = session.study_id
            if study_id is None:
                prompt = "Study ID for the report, if there is one. Never type the child's name."
                typed, accepted = QInputDialog.getText(self._page, "PDF report", prompt)
                if not accepted:
                    return
                study_id = check_study_id(typed) if typed.strip() else None
            stem = "".join(c if c.isalnum() else "-" for c in study_id or "wristscan")
            path = choose_output(self._page, "PDF report", f"{stem}-report.pdf", "PDF (*.pdf)")
            # Blinding or the model may have changed while the dialogs were open.
            self._context.refresh()
            if path and (exam := session.settled_exam):
                check_output(path, *session.paths)
                self.writer.start(
                    one_step(_write_report, exam, path, study_id, session.is_hidden),
                    lambda _: self._context.announced.emit(f"The report is in {path}"),
                    partial(show_error, self._page, headline="The report was not written."),
                )

    def load_regions(self) -> None:
        injured = self._session.choices.injured
        if injured and (paths := choose_files(self._page, "Load regions", REGIONS)):
            with reporting_errors(self._page, "The regions were not loaded."):
                regions = region_file.load_regions(paths[0], injured)
                choices = self._session.choices.with_regions(regions)
                self._session.decide(replace(choices, confirmed=False))

    def save_regions(self) -> None:
        if path := choose_output(self._page, "Save regions", "regions.json", REGIONS):
            readings = self._session.readings.items()
            with reporting_errors(self._page, "The regions were not saved."):
                check_output(path, *self._session.paths)
                region_file.save_regions(path, {s: r.placement.region for s, r in readings})
                self._context.announced.emit(f"The regions are in {path}")

    def _open(self, sources: Sources, choices: Choices) -> None:
        def start(files: OpenFiles) -> None:
            self._session.start(files, choices)
            if not sources.example_side:
                for path in reversed(sources.paths):
                    remember_file(path)

        def fail(error: Exception) -> None:
            if not isinstance(error, UnitNeededError):
                show_error(self._page, error, "The recording was not opened.")
            elif unit := ask_unit(self._page, str(error)):
                self._open(replace(sources, settings=replace(sources.settings, unit=unit)), choices)

        self._context.page_requested.emit("exam")
        self.opening = "Opening the recording…"
        self.opener.start(open_files(sources), start, fail)

    def _finish_walk(self) -> None:
        if self._session.views:
            walking, self._walking = self._walking, None
            if walking is not None and walking is self._session.files:
                self._session.confirm()


def _write_report(exam: Exam, path: Path, study_id: str | None, blinded: bool) -> None:
    from ...report import write_report

    write_report(exam, path, study_id=study_id, blinded=blinded)
