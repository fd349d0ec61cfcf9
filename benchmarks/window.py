"""Time the window against its targets: ``python -m benchmarks.window``.

It uses the screen if there is one (``xvfb-run`` will do), and otherwise draws off the screen.
Each run is a fresh process, so the first recording pays for its imports as a user's would.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

RUNS = 3
PLAY_S = 3.0
DRAG_STEPS = 60
SIZE = (1366, 700)
# name: (unit, target, whether the target is a floor)
TARGETS = {
    "Launch to visible window": ("ms", 1500, False),
    "Opening to first frame": ("ms", 300, False),
    "Playback, as recorded": ("fps", 29.5, True),
    "Playback, steadied": ("fps", 29.5, True),
    "Drag to repainted score and rules, median": ("ms", 33, False),
    "Drag to repainted score and rules, 95th centile": ("ms", 33, False),
}
STALL_TARGET = ("ms", 100, False)


class Stopwatch:
    """Keeps the longest time for which the interface thread did not answer."""

    def __init__(self) -> None:
        from PySide6.QtCore import Qt, QTimer

        self.figures: dict[str, float] = {}
        self._beat_s, self._longest_s = time.perf_counter(), 0.0
        self._heart = QTimer(timerType=Qt.TimerType.PreciseTimer, interval=2)
        self._heart.timeout.connect(self._beat)
        self._heart.start()

    def run_until(self, done: Callable[[], object]) -> float:
        from PySide6.QtCore import QEventLoop, QTimer

        started_s, loop, poll = time.perf_counter(), QEventLoop(), QTimer(interval=2)
        poll.timeout.connect(lambda: done() and loop.quit())
        poll.start()
        loop.exec()
        poll.stop()
        return 1000 * (time.perf_counter() - started_s)

    def run_for(self, seconds: float) -> None:
        end_s = time.perf_counter() + seconds
        self.run_until(lambda: time.perf_counter() > end_s)

    def end_phase(self, name: str) -> None:
        self.run_for(0.2)
        self.figures[f"Longest stall: {name}"] = 1000 * self._longest_s
        self._longest_s = 0.0

    def _beat(self) -> None:
        now_s = time.perf_counter()
        self._beat_s, self._longest_s = now_s, max(self._longest_s, now_s - self._beat_s)


def work_the_window(path: Path, launched_s: float) -> dict[str, float]:
    import wristscan.app.cli.main  # noqa: F401  (a real launch goes through it)
    from wristscan.app.gui.launch import open_window
    from wristscan.app.qt_start import start_for_window

    application = start_for_window()
    window = open_window()
    page, watch = window.exam_page, Stopwatch()
    watch.run_until(window.windowHandle().isExposed)
    application.processEvents()
    figures = watch.figures
    figures["Launch to visible window"] = 1000 * (time.time() - launched_s)
    window.showNormal()
    window.resize(*SIZE)
    watch.run_for(0.5)
    watch.end_phase("after launch")

    editor, session, player = page.picture.editors[0], page.session, page.player
    started_s = time.perf_counter()
    page.commands.open_paths([path])
    watch.run_until(lambda: editor.picture and editor.isVisible())
    editor.repaint()
    figures["Opening to first frame"] = 1000 * (time.perf_counter() - started_s)
    watch.run_until(lambda: session.views)
    watch.end_phase("opening and averaging")
    session.choose_side("left")
    watch.run_for(0.05)
    session.confirm()
    watch.end_phase("side and confirmation")

    for showing, name in (("recorded", "as recorded"), ("steadied", "steadied")):
        shown: set[int | None] = set()
        editor.paint_over = _noting(type(editor).paint_over, editor, shown)
        player.seek(0)
        player.show(showing)
        player.toggle_playing()
        watch.run_for(PLAY_S)
        player.toggle_playing()
        figures[f"Playback, {name}"] = (
            len(shown - {None}) / (max(shown - {None}) + 1) * player.rate_hz
        )
    player.show("average")
    watch.end_phase("playback")

    steps_ms = _drag(editor, watch)
    figures["Drag to repainted score and rules, median"] = median(steps_ms)
    figures["Drag to repainted score and rules, 95th centile"] = quantiles(steps_ms, n=20)[-1]
    watch.end_phase("dragging")
    page.toggle_rules()
    watch.end_phase("first look at the rules")
    for name in ("cases", "model"):
        window.show_page(name)
        watch.run_until(lambda name=name: name in window.pages)
        watch.end_phase(f"first visit to {name.capitalize()}")
    window.stop_work()
    return figures


def _noting(paint, editor, shown):
    def paint_and_note(painter) -> None:
        shown.add(editor.picture.frame)
        paint(editor, painter)

    return paint_and_note


def _drag(editor, watch: Stopwatch) -> list[float]:
    """Time each pointer move until the picture and the score have both been painted again."""
    from PySide6.QtCore import QPoint, QPointF, Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    session, steps_ms = editor.session, []
    centre_xy = session.readings["left"].placement.region.centre_xy
    start = editor.to_screen().map(QPointF(*centre_xy)).toPoint()
    QTest.mousePress(editor, Qt.MouseButton.LeftButton, pos=start)
    for step in range(DRAG_STEPS):
        before, started_s = session.exam, time.perf_counter()
        QTest.mouseMove(editor, start + QPoint(step % 3, -5 - step // 3))
        while session.exam is before:
            QApplication.processEvents()
        QApplication.processEvents()
        steps_ms.append(1000 * (time.perf_counter() - started_s))
        assert session.shown_exam is not None, "the drag left the range that has a score"
        watch.run_for(0.005)
    QTest.mouseRelease(editor, Qt.MouseButton.LeftButton, pos=start)
    return steps_ms


def main() -> None:
    from wristscan.app.qt_start import has_screen
    from wristscan.thermal.progress import finish
    from wristscan.thermal.simulation import Scene, example_scenario, write_recording

    platform = {} if has_screen() else {"QT_QPA_PLATFORM": "offscreen"}
    results = {}
    with TemporaryDirectory() as folder:
        environment = os.environ | platform | {"WRISTSCAN_HOME": folder}
        for kind in ("seq", "csq"):
            finish(
                write_recording(Scene(example_scenario()), path := Path(folder, f"child.{kind}"))
            )
            command = [sys.executable, "-m", "benchmarks.window", str(path)]
            results[kind] = [
                json.loads(subprocess.check_output([*command, str(time.time())], env=environment))
                for _ in range(RUNS)
            ]
    where = "off the screen" if platform else "on the screen"
    print(f"640 × 480, 300 frames; window {SIZE[0]} × {SIZE[1]}, {where}; median of {RUNS} runs")
    print(f"{'':50}{'SEQ':>8}{'CSQ':>8}  target")
    for name in sorted(results["seq"][0], key=lambda name: name not in TARGETS):
        unit, target, is_floor = TARGETS.get(name, STALL_TARGET)
        values = [median(run[name] for run in runs) for runs in results.values()]
        met = min(values) >= target if is_floor else max(values) <= target
        columns = "".join(f"{value:8.1f}" for value in values)
        print(f"{name:50}{columns}  {target:.0f} {unit}{'' if met else '  MISSED'}")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(work_the_window(Path(sys.argv[1]), float(sys.argv[2]))))
    else:
        main()
