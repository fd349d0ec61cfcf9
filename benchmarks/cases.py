"""A batch against single runs, training on its cases, and the Cases page with a large store.

The 40 recordings take 7.4 GB in the temporary folder while it runs.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from wristscan.app import cases, examine
from wristscan.app.cases.database import insert, writing
from wristscan.app.qt_start import start_without_screen
from wristscan.thermal import finish
from wristscan.thermal.simulation import Scenario, Scene, write_cohort
from wristscan.thermal.tracking import average_recording

PAGE_TARGET_S = 0.3
TRAINING_CASES, TRAINING_TARGET_S = 40, 5
PROGRAM = [sys.executable, "-m", "wristscan.app"]


def seconds(work: Callable[[], object]) -> float:
    start_s = time.perf_counter()
    work()
    return time.perf_counter() - start_s


def command_s(*words: object) -> float:
    start_s = time.perf_counter()
    done = subprocess.run([*PROGRAM, *map(str, words)], capture_output=True, text=True)
    if done.returncode not in (0, 3):
        sys.exit(done.stderr)
    return time.perf_counter() - start_s


def time_batch(folder: Path, recordings: int, frames: int, suffix: str) -> None:
    table = finish(write_cohort(folder / "cohort", recordings, 77, frames, suffix))
    with table.open() as file:
        singles_s = sum(
            command_s("analyse", table.with_name(row["recording"]), "--injured", row["injured"])
            for row in csv.DictReader(file)
        )
    print(f"{recordings} {suffix} recordings of {frames} frames, on {os.cpu_count()} cores")
    print(f"  single runs                  {singles_s:6.2f} s")
    for name, options in {
        "batch, with contact sheet": ["--fresh"],
        "the same, filling the store": ["--fresh", "--save"],
        "resumed with nothing to read": [],
    }.items():
        batch_s = command_s("batch", table, "--out", folder / "features.csv", *options)
        print(f"  {name:<29}{batch_s:6.2f} s   target: under {singles_s:.2f} s")
    if recordings >= TRAINING_CASES:
        train_s = command_s("train", "--store", "--keep")
        print(f"  train and validate on them   {train_s:6.2f} s   target: {TRAINING_TARGET_S} s")


def fill_store(count: int) -> None:
    """Copy one real case's rows. The copies share its picture, which a list never reads."""
    view = finish(average_recording(Scene(Scenario(frames=4)).recording()))
    cases.save_exam(examine([view], "left"), "WS-1")
    with writing() as db:
        tables = ("cases", "exams", "scores")
        case, exam, score = (dict(db.execute(f"SELECT * FROM {t}").fetchone()) for t in tables)
        for n in range(2, count + 1):
            names = {"study_id": f"WS-{n}", "study_key": f"ws-{n}", "token": f"{n:032x}"[::-1]}
            outcome = (*cases.OUTCOMES, None)[n % 5]
            insert(db, "cases", **case | names | {"id": n, "exam_id": n, "outcome": outcome})
            insert(db, "exams", **exam | {"id": n, "case_id": n, "score_id": n})
            insert(db, "scores", **score | {"id": n, "exam_id": n, "score": n * 0.618 % 1})


def time_page(count: int) -> None:
    application = start_without_screen()
    from PySide6.QtCore import Qt

    from wristscan.app.gui.window import MainWindow

    fill_store(count)
    window = MainWindow()
    window.resize(1366, 730)
    window.show()
    application.processEvents()

    def painted(action: Callable[[], object], rows: int) -> None:
        action()
        while "cases" not in window.pages or len(window.pages["cases"].table.rows.rows) != rows:
            application.processEvents()
            time.sleep(0.001)
        window.repaint()

    print(f"The Cases page with {count:,} cases; target: within {PAGE_TARGET_S} s")
    opening_s = seconds(lambda: painted(lambda: window.show_page("cases"), count))
    print(f"  first opening, with imports  {opening_s:6.3f} s")
    page, ascending = window.pages["cases"], Qt.SortOrder.AscendingOrder
    matches = sum("77" in str(number) for number in range(1, count + 1))
    for name, action, rows in (
        ("search", lambda: page.search.setText("77"), matches),
        ("clear the search", page.search.clear, count),
        ("sort by study ID", lambda: page.table.sortByColumn(0, ascending), count),
        ("sort by score", lambda: page.table.sortByColumn(5, ascending), count),
    ):
        print(f"  {name:<29}{seconds(lambda a=action, r=rows: painted(a, r)):6.3f} s")
    window.stop_work()
    print(f"  wristscan cases list 77      {command_s('cases', 'list', '77'):6.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recordings", type=int, default=40, help="0 skips the batch")
    parser.add_argument("--frames", type=int, default=300)
    parser.add_argument("--suffix", choices=[".seq", ".csq"], default=".seq")
    parser.add_argument("--cases", type=int, default=10_000, help="0 skips the page")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.cases:
            os.environ["WRISTSCAN_HOME"] = str(Path(folder, "page"))
            time_page(arguments.cases)
        if arguments.recordings:
            os.environ["WRISTSCAN_HOME"] = str(Path(folder, "batch"))
            time_batch(Path(folder), arguments.recordings, arguments.frames, arguments.suffix)


if __name__ == "__main__":
    main()
