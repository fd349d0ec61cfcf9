"""How fast, and in how much memory, recordings become degrees.

The comparison with flirpy needs the ``peers`` group. About 2.5 GB of temporary files are written.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import imagecodecs
import numpy as np

from wristscan.thermal import finish, open_recording
from wristscan.thermal.formats import fff
from wristscan.thermal.formats.convert import convert
from wristscan.thermal.formats.writer import (
    assemble,
    camera_info_record,
    counts_from_celsius,
    counts_record,
)

FRAMES = 300
SHAPE = (480, 640)

# Runs in a process of its own, and prints the most private memory that it held, in MB.
MEMORY_SCRIPT = """
import re, sys
from pathlib import Path
from wristscan.thermal import open_recording

def private_mb():
    return int(re.search(r"RssAnon:\\s+(\\d+)", Path("/proc/self/status").read_text())[1]) / 1000

with open_recording(sys.argv[1]) as recording:
    print(max(private_mb() for _ in recording))
"""


def make_records(encoding: str) -> list[tuple[int, int, bytes]]:
    """Give 30 different frames of warm shapes on a table, with a camera's noise."""
    rows, cols = np.indices(SHAPE, np.float32)
    scene_c = 22 + 11 / (1 + np.exp(-12 * np.sin(cols / 50) * np.sin(rows / 160)))
    random = np.random.default_rng(0)
    noisy = (scene_c + 0.03 * random.standard_normal(SHAPE, np.float32) for _ in range(30))
    counts = (counts_from_celsius(picture_c).round().astype(np.uint16) for picture_c in noisy)
    return [counts_record(each, encoding=encoding, near=5) for each in counts]


def write_video(path: Path, records: list[tuple[int, int, bytes]], frames: int) -> Path:
    with path.open("wb") as file:
        for index in range(frames):
            info = camera_info_record(SHAPE, time_s=index / 30)
            file.write(assemble([info, records[index % len(records)]]))
    return path


def best_s(work: Callable[[], object], runs: int = 5) -> float:
    times_s = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times_s.append(time.perf_counter() - start)
    return min(times_s)


def read_with_ours(path: Path) -> None:
    with open_recording(path) as recording:
        assert sum(1 for _ in recording) == len(recording)


def read_with_flirpy(path: Path) -> None:
    from flirpy.io.seq import Seq

    frames = Seq(str(path))
    assert sum(frame.get_radiometric_image().shape == SHAPE for frame in frames) == FRAMES


def report(name: str, figure: str, target: str = "", met: bool | None = None) -> None:
    verdict = {None: "", True: "met", False: "MISSED"}[met]
    print(f"{name:<44}{figure:<30}{target:<24}{verdict}".rstrip(), flush=True)


def time_seq(path: Path) -> None:
    ours_s = best_s(lambda: read_with_ours(path))
    report("SEQ, 300 frames to degrees", f"{ours_s:.3f} s")
    if find_spec("flirpy"):
        theirs_s = best_s(lambda: read_with_flirpy(path), runs=2)
        ratio = theirs_s / ours_s
        report("  flirpy", f"{theirs_s:.2f} s, {ratio:.0f} times ours", "20 times", ratio >= 20)
    else:
        report("  flirpy", "not installed")


def time_csq(path: Path, records: list[tuple[int, int, bytes]]) -> None:
    streams = [records[index % len(records)][2][fff.GEOMETRY_BYTES :] for index in range(FRAMES)]

    def decode_bare() -> None:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for _ in pool.map(imagecodecs.jpegls_decode, streams):
                pass

    # In turns, so that a busy spell slows both.
    pairs = [(best_s(lambda: read_with_ours(path), 1), best_s(decode_bare, 1)) for _ in range(4)]
    ours_s, bare_s = np.min(pairs, axis=0)
    report("CSQ, 300 frames to degrees", f"{ours_s:.3f} s")
    ratio = ours_s / bare_s
    figure = f"{bare_s:.3f} s, ours {ratio:.2f} times"
    report("  bare JPEG-LS on all cores", figure, "1.3 times at most", ratio <= 1.3)


def time_access(name: str, path: Path) -> None:
    open_s = best_s(lambda: open_recording(path).close(), runs=3)
    with open_recording(path) as recording:
        indices = np.random.default_rng(0).integers(len(recording), size=20)
        slowest_ms = 1000 * max(best_s(lambda at=at: recording[at], runs=3) for at in indices)
    figure = f"{1000 * open_s:.1f} ms; {slowest_ms:.2f} ms"
    report(f"{name}: open; any frame", figure, "a frame under 20 ms", slowest_ms < 20)


def measure_memory(name: str, short: Path, long: Path) -> None:
    if sys.platform != "linux":
        report(f"{name}: private memory", "measured on Linux only")
        return
    short_mb, long_mb = (
        float(subprocess.check_output([sys.executable, "-c", MEMORY_SCRIPT, path]))
        for path in (short, long)
    )
    # The frames in flight differ by a few from run to run.
    figure = f"{short_mb:.1f} MB; {long_mb:.1f} MB"
    report(
        f"{name}: private memory, 300; 3,000 frames",
        figure,
        "no growth (±5 MB)",
        long_mb < short_mb + 5,
    )


def time_exports(path: Path) -> None:
    for suffix in (".npy", ".tiff", ".csv"):
        out = path.with_suffix(suffix)
        with open_recording(path) as recording:
            convert_s = best_s(lambda out=out: finish(convert(recording, out)), runs=1)
        report(f"Convert 300 frames to {suffix}", f"{convert_s:.2f} s")
        time_access(f"  {suffix}", out)
        out.unlink()


def main() -> None:
    print(f"{os.cpu_count()} cores; frames of 640 × 480; files in the page cache\n")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind, encoding in (("SEQ", "plain"), ("CSQ", "jpegls")):
            records = make_records(encoding)
            short = write_video(folder / f"short.{kind.lower()}", records, FRAMES)
            if kind == "SEQ":
                time_seq(short)
            else:
                time_csq(short, records)
            time_access(f"{kind}, 300 frames", short)
            if shutil.disk_usage(folder).free < 12 * short.stat().st_size:
                report(f"{kind}, 3,000 frames", "not enough free disk")
                continue
            long = write_video(folder / "long", records, 10 * FRAMES)
            time_access(f"{kind}, 3,000 frames", long)
            measure_memory(kind, short, long)
            long.unlink()
        time_exports(folder / "short.seq")


if __name__ == "__main__":
    main()
