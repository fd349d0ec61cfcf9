"""Write scenes as the files that a T630sc makes, with their truth beside them."""

import csv
import io
import json
import os
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
from boltons.fileutils import atomic_save

from ..errors import RecordingError
from ..formats import open_recording
from ..formats.writer import T630SC, counts_from_celsius, encode_frame
from ..parallel import map_in_order
from ..progress import Steps, part
from .children import cohort
from .scenario import FRAME_RATE_HZ, ScenarioError
from .scene import Scene

SUFFIXES = (".seq", ".csq")
TABLE_NAME = "cases.csv"
CSQ_ERROR_COUNTS = 4  # the most that the lossy coding changes a pixel; about 24 mK on skin


def truth_path(recording_path: Path) -> Path:
    return recording_path.with_name(f"{recording_path.name}.truth.json")


def is_simulated(path: Path) -> bool:
    """Say whether this is a recording that the simulator wrote, and so could write again."""
    try:
        with open_recording(path) as recording:
            return recording.info.simulated
    except RecordingError:
        return False


def write_recording(scene: Scene, path: str | os.PathLike[str]) -> Steps[None]:
    """Write a SEQ or a lossy CSQ, as the suffix says, and then its truth.

    The only file that this replaces is an earlier simulation.
    """
    path = Path(path)
    _check_target(path)
    encode = partial(_encode, scene, lossy=path.suffix.lower() == ".csq")
    with (
        atomic_save(str(truth_path(path)), overwrite_part=True) as truth_file,
        atomic_save(str(path), overwrite_part=True) as file,
        closing(map_in_order(encode, range(len(scene)))) as frames,
    ):
        truth_file.write(json.dumps(scene.truth.to_json(), allow_nan=False).encode())
        for written, frame in enumerate(frames, start=1):
            file.write(frame)
            yield written / len(scene)


def write_cohort(
    folder: str | os.PathLike[str], n: int, seed: int = 0, frames: int = 300, suffix: str = ".csq"
) -> Steps[Path]:
    """Write ``cohort(n, seed, frames)`` and a table of it, and return the table's path."""
    folder, scenarios = Path(folder), cohort(n, seed, frames)
    paths = [folder / f"sim{seed}-{number:04d}{suffix}" for number in range(1, n + 1)]
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["id", "recording", "injured", "xray"])
    for path, scenario in zip(paths, scenarios, strict=True):
        _check_target(path)
        xray = "fracture" if scenario.injury == "fracture" else "no fracture seen"
        writer.writerow([path.stem, path.name, scenario.injured, xray])
    content, table_path = table.getvalue().encode(), folder / TABLE_NAME
    if table_path.exists() and not content.startswith(table_path.read_bytes()):
        raise ScenarioError(
            f"{table_path} lists other cases, and is never written over. Choose another folder."
        )

    folder.mkdir(parents=True, exist_ok=True)
    for number, (path, scenario) in enumerate(zip(paths, scenarios, strict=True)):
        yield from part(write_recording(Scene(scenario), path), number / n, (number + 1) / n)
    with atomic_save(str(table_path), overwrite_part=True) as file:
        file.write(content)
    return table_path


def _check_target(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise ScenarioError(
            f"The name {path.name} does not say which format to write. End it in .seq or .csq."
        )
    if path.exists() and not (path.is_file() and (not path.stat().st_size or is_simulated(path))):
        raise ScenarioError(
            f"{path} exists and is not a simulated recording, so it is never written over. "
            "Choose another name."
        )


def _encode(scene: Scene, index: int, *, lossy: bool) -> bytes:
    counts = np.rint(counts_from_celsius(scene.frame_c(index)))
    if scene.truth.ceiling_c is not None:
        counts[np.isnan(counts)] = T630SC.saturation_counts[1] + 2 * CSQ_ERROR_COUNTS
    return encode_frame(
        counts.astype(np.uint16),
        time_s=index / FRAME_RATE_HZ,
        encoding="jpegls" if lossy else "plain",
        near=CSQ_ERROR_COUNTS if lossy else 0,
    )
