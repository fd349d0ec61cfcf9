"""Many recordings at once: a table of them in, and a table of features and scores out."""

import os
import threading
from collections import Counter, deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import joblib
from boltons.iterutils import chunked

from ..models import FuzzyModel
from ..thermal.features import Recipe
from ..thermal.progress import Steps, finish
from ..thermal.recording import ReadSettings
from . import batch_resume
from .analysis import analyse_steps
from .batch_table import Entry, read_entries
from .cases.database import StoreError
from .cases.export import check_table_output
from .cases.listing import list_cases
from .cases.pictures import picture_sha256
from .cases.rows import (
    ERROR,
    FEATURES_ONLY,
    NO_RESULT,
    RESULT_COLUMNS,
    SCORED,
    TableRow,
    exam_row,
    without_score,
)
from .cases.saving import PreparedView, prepare_views, save_prepared
from .cases.settings import is_blinded
from .errors import USER_ERRORS, InputError, describe_error
from .exam import Exam
from .exam_model import check_exam_model
from .outputs import check_output
from .region_file import load_regions
from .scoring import examine
from .tables import label_key, write_csv

COLUMNS = ("id", "recording", "injured", "xray", *RESULT_COLUMNS)
_ROWS_PER_JOB = 20
_COUNTED = {
    SCORED: "scored",
    FEATURES_ONLY: "with features only",
    NO_RESULT: "with no result",
    ERROR: "with an error",
}


@dataclass(frozen=True)
class Batch:
    """What to do. ``sheet`` needs Qt to have been started."""

    table: Path
    out: Path
    model: FuzzyModel
    sheet: Path | None = None
    save: bool = False  # put each exam in the case store too
    settings: ReadSettings = field(default_factory=ReadSettings)
    recipe: Recipe | None = None
    jobs: int | None = None
    fresh: bool = False  # read every recording again


@dataclass(frozen=True)
class BatchResult:
    rows: list[TableRow]  # as written, so with no score that blinding hides
    resumed: int  # rows whose pictures an earlier run had finished

    def describe(self) -> str:
        counts = Counter(row["status"] for row in self.rows)
        parts = ", ".join(
            f"{counts[key]} {words}" for key, words in _COUNTED.items() if counts[key]
        )
        resumed = f" Resumed from an earlier run: {self.resumed}." if self.resumed else ""
        return f"{len(self.rows)} {'row' if len(self.rows) == 1 else 'rows'}: {parts}.{resumed}"


@dataclass(frozen=True)
class _Done:
    exam: Exam | None = None
    error: str | None = None
    resumed: bool = False
    prepared: Sequence[PreparedView] = ()


class _Cancelled(BaseException):
    """Ends a worker's row early, without passing for a fault in the recording."""


def sheet_path(out: Path) -> Path:
    return out.with_name(f"{out.stem}-regions.pdf")


def batch_steps(
    batch: Batch, on_row: Callable[[TableRow, bytes | None], object] | None = None
) -> Steps[BatchResult]:
    """Analyse every row and write the outputs. Run again, it takes up where it stopped.

    ``on_row`` is given each row as it is finished, without its score, and its tile.
    """
    check_exam_model(batch.model)
    entries = read_entries(batch.table, with_details=batch.save)
    _check_outputs(batch, entries)
    is_blinded()  # an unusable store is refused now, and not after the work
    batch_resume.forget_old()
    if batch.sheet:
        from .batch_sheet import draw_tile, write_sheet
    yield 0.0

    rows, tiles, resumed = [], [], 0
    seen: dict[str, Entry] = {}
    with closing(_in_parallel(batch, entries)) as results:
        for entry, done in zip(entries, results, strict=True):
            done = _accept(batch, entry, done, seen)
            rows.append(_row(entry, done))
            tiles.append(draw_tile(done.exam) if batch.sheet and done.exam else None)
            resumed += done.resumed and not done.error
            if on_row:
                on_row(without_score(rows[-1]), tiles[-1])
            yield len(rows) / len(entries)

    if is_blinded():
        entered = {label_key(case.study_id) for case in list_cases() if case.outcome}
        rows = [row if label_key(row["id"]) in entered else without_score(row) for row in rows]
    write_csv(batch.out, COLUMNS, rows)
    if batch.sheet:
        write_sheet(batch.sheet, rows, tiles)
    return BatchResult(rows, resumed)


def _check_outputs(batch: Batch, entries: Sequence[Entry]) -> None:
    inputs = [batch.table, *(path for e in entries for path in (*e.recordings, e.roi))]
    check_table_output(batch.out, *inputs)
    if batch.sheet:
        check_output(batch.sheet, *inputs)
        if batch.sheet.suffix.lower() != ".pdf" or batch.sheet.resolve() == batch.out.resolve():
            raise InputError("The contact sheet needs a name of its own that ends in .pdf.")
    for path in filter(None, (batch.out, batch.sheet)):
        if not os.access(path.parent, os.W_OK):
            raise InputError(f"You may not write in {path.parent}. Choose another folder.")


def _in_parallel(batch: Batch, entries: Sequence[Entry]) -> Generator[_Done, None, None]:
    # Threads, because decoding and tracking release the interpreter's lock, and processes would
    # each pay for starting and could not be cancelled in the middle of a recording.
    cores = batch.jobs or joblib.cpu_count()
    jobs = min(cores, len(entries))
    stop, at_work = threading.Event(), {entry.row: threading.Lock() for entry in entries}

    def work(entry: Entry) -> _Done:
        with at_work[entry.row]:
            return _work(batch, entry, cores // jobs, stop)

    # joblib's workers never wait for the reader, so rounds bound the exams held in memory.
    for entries_in_round in chunked(entries, _ROWS_PER_JOB * jobs):
        results = joblib.Parallel(jobs, backend="threading", return_as="generator")(
            map(joblib.delayed(work), entries_in_round)
        )
        try:
            for done in results:  # noqa: UP028 ("yield from" would close it before it is drained)
                yield done
        except BaseException:
            stop.set()
            deque(results, maxlen=0)
            # After Ctrl+C joblib leaves its threads running, and one inside OpenCV aborts the exit.
            for lock in at_work.values():
                with lock:
                    pass
            raise


def _work(batch: Batch, entry: Entry, threads: int, stop: threading.Event) -> _Done:
    def check_stop(_fraction: float = 0) -> None:
        if stop.is_set():
            raise _Cancelled

    try:
        check_stop()
        if entry.recording is None or entry.injured is None:
            raise InputError("The row names no recording.")
        regions = load_regions(entry.roi, entry.injured) if entry.roi else {}
        places = batch_resume.places(entry, regions, batch.settings)
        choices: dict[str, Any] = {"model": batch.model, "recipe": batch.recipe}
        choices["swap_sides"] = entry.swap_sides
        views = None if batch.fresh else batch_resume.load(places)
        if views:
            exam = examine(views, entry.injured, regions=regions, **choices)
        else:
            steps = analyse_steps(
                entry.recording,
                entry.injured,
                other=entry.other,
                roi=regions,
                settings=batch.settings,
                threads=threads,
                **choices,
            )
            exam = finish(steps, check_stop)
            batch_resume.keep(places, exam.views)
        prepared = prepare_views(exam, entry.recordings) if batch.save else ()
        return _Done(exam, resumed=bool(views), prepared=prepared)
    except _Cancelled:
        return _Done(error="Cancelled.")
    except USER_ERRORS as error:
        return _Done(error=describe_error(error))
    except Exception as error:  # even the program's own fault costs only this row
        return _Done(error=f"wristscan met an unexpected error: {error!r}")


def _accept(batch: Batch, entry: Entry, done: _Done, seen: dict[str, Entry]) -> _Done:
    """Do the checks and the saving that depend on the rows before."""
    if done.exam is None:
        return done
    for view in done.exam.views:
        first = seen.setdefault(picture_sha256(view), entry)
        if first is not entry:
            return replace(
                done,
                error=f"This is the same recording as in row {first.row}, “{first.study_id}”, and "
                "cannot show two children.",
            )
    if batch.save:
        try:
            save_prepared(
                done.exam,
                entry.study_id,
                done.prepared,
                details=entry.details,
                outcome=entry.outcome,
            )
        except StoreError:
            raise
        except InputError as error:
            return replace(done, error=f"Not saved. {error}")
    return done


def _row(entry: Entry, done: _Done) -> TableRow:
    given = {
        "id": entry.study_id,
        "recording": entry.recording_text,
        "injured": entry.injured,
        "xray": entry.xray_text,
    }
    if done.exam and not done.error:
        return given | exam_row(done.exam)
    remedy = f"Correct row {entry.row} of the table, or its file, and run the batch again."
    return given | {"status": ERROR, "no_result": ERROR, "reason": done.error, "remedy": remedy}
