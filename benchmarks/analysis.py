"""``wristscan analyse`` beside a researcher's scripts, as whole processes.

The scripts need the ``peers`` group. Linux only; about 2.5 GB of temporary files are written.
"""

import compileall
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import imagecodecs
import numpy as np

from benchmarks.reading import best_s, report
from wristscan.app import analyse, examine
from wristscan.thermal import finish, open_recording
from wristscan.thermal.simulation import Scenario, Scene, write_recording

RUNS = 5
SEED = 9100
HERE = Path(__file__).parent


def analyse_command(path: Path) -> list[object]:
    return [Path(sys.executable).with_name("wristscan"), "analyse", path, "--injured", "left"]


def median_s(commands: list[list[object]], runs: int = RUNS) -> list[float]:
    """Run the commands in turns, so that a busy spell slows them all."""

    def once_s(command: list[object]) -> float:
        words = [str(word) for word in command]
        return best_s(lambda: subprocess.run(words, check=True, capture_output=True), runs=1)

    rounds = [[once_s(command) for command in commands] for _ in range(runs)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def peak_private_mb(command: list[object]) -> float:
    peak_kb = 0
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak_kb = max([peak_kb, *map(int, re.findall(r"RssAnon:\s+(\d+)", status))])
            time.sleep(0.005)
    return peak_kb / 1000


def bare_decode_s(path: Path) -> float:
    streams = re.findall(rb"\xff\xd8\xff\xf7.*?\xff\xd9", path.read_bytes(), re.DOTALL)
    with open_recording(path) as recording:
        assert len(streams) == len(recording)

    def decode() -> None:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for _ in pool.map(imagecodecs.jpegls_decode, streams):
                pass

    return statistics.median(best_s(decode, runs=1) for _ in range(RUNS))


def compare(folder: Path, motion: str) -> None:
    scene = Scene(Scenario(seed=SEED, motion=motion))
    seq, csq = folder / "child.seq", folder / "child.csq"
    for path in (seq, csq):
        finish(write_recording(scene, path))
    centres = ["{},{}".format(*wrist.centre_xy) for wrist in scene.truth.wrists.values()]
    script = [sys.executable, HERE / "researcher_script.py"]
    peers = [[*script, method, seq, *centres] for method in ("match", "ecc")]
    seq_s, csq_s, match_s, ecc_s = median_s([analyse_command(seq), analyse_command(csq), *peers])
    report(f"analyse, {motion} SEQ of 300 frames", f"{seq_s:.2f} s")
    for name, peer_s, target in (("matchTemplate", match_s, 5), ("findTransformECC", ecc_s, 10)):
        figure = f"{peer_s:.2f} s, {peer_s / seq_s:.1f} times ours"
        report(f"  flirpy and {name}", figure, f"{target} times", peer_s >= target * seq_s)
    limit_s = bare_decode_s(csq) + seq_s
    report("  the same as CSQ", f"{csq_s:.2f} s", f"{limit_s:.2f} s at most", csq_s <= limit_s)
    report("  analyse() in Python", f"{best_s(lambda: analyse(seq, 'left')):.2f} s")
    views = analyse(seq, "left").views
    report("  examine() again", f"{1000 * best_s(lambda: examine(views, 'left')):.0f} ms")


def scale(folder: Path) -> None:
    for frames in (1, 300, 1000, 3000):
        path = folder / "long.seq"
        finish(write_recording(Scene(Scenario(seed=SEED, frames=frames)), path))
        command = analyse_command(path)
        (time_s,), peak_mb = median_s([command], runs=3), peak_private_mb(command)
        figure = f"{time_s:.2f} s, {peak_mb:.0f} MB private"
        report(f"analyse, {frames:,} frames", figure, "under 400 MB", peak_mb < 400)


def main() -> None:
    for package in ("app", "models", "resources", "thermal"):
        compileall.compile_dir(HERE.parent / package, quiet=1)  # as an installation does
    print(f"{os.cpu_count()} cores; NumPy {np.__version__}; median of {RUNS} runs\n")
    with tempfile.TemporaryDirectory() as name:
        os.environ["WRISTSCAN_HOME"] = name
        for motion in ("calm", "restless"):
            compare(Path(name), motion)
        scale(Path(name))


if __name__ == "__main__":
    main()
