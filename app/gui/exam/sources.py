"""The slow work of an exam: simulating the example, opening files and averaging them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ....thermal.arrays import Image
from ....thermal.average import Average
from ....thermal.errors import RecordingError
from ....thermal.formats import open_recording
from ....thermal.progress import Steps, part
from ....thermal.recording import ReadSettings, Recording
from ....thermal.region import Region
from ....thermal.wrist import Side
from ...errors import InputError

_NAME_CHARACTERS = 26


@dataclass(frozen=True)
class Sources:
    """One file of both wrists, or the injured wrist's and then the other's."""

    paths: tuple[Path, ...]
    settings: ReadSettings = field(default_factory=ReadSettings)
    example_side: Side | None = None  # which wrist the simulated example has hurt


@dataclass(frozen=True, eq=False)
class OpenFiles:
    """Files that can be played, each with a frame to show until its average is ready."""

    sources: Sources
    recordings: tuple[Recording, ...]
    first_frames_c: tuple[Image, ...]

    def close(self) -> None:
        for recording in self.recordings:
            recording.close()


def short_name(path: Path) -> str:
    """Cameras number their files at the end, so a long name loses its start."""
    return (
        path.name if len(path.name) <= _NAME_CHARACTERS else f"…{path.name[1 - _NAME_CHARACTERS :]}"
    )


def open_files(sources: Sources) -> Steps[OpenFiles]:
    paths = sources.paths
    if len(paths) > 2:
        raise InputError(
            f"An exam has one recording of both wrists or one of each, and {len(paths)} were "
            "given. For many children at once, use the batch on the Cases page."
        )
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError(
            f"{paths[0].name} is given for both wrists. Choose the other wrist's file."
        )
    recordings, frames_c = [], []
    try:
        for path in paths:
            yield 0.0
            recordings.append(open_recording(path, **asdict(sources.settings)))
            frames_c.append(next(iter(recordings[-1]), None))
            if frames_c[-1] is None:
                raise RecordingError(f"Every frame of {path.name} is damaged. Copy it again.")
    except BaseException:
        for recording in recordings:
            recording.close()
        raise
    return OpenFiles(sources, tuple(recordings), tuple(c for c in frames_c if c is not None))


def average_files(
    files: OpenFiles, views: Sequence[Average | None], regions: Sequence[Sequence[Region]]
) -> Steps[tuple[Average, ...]]:
    """Make each view that is None, tracking that view's hand-drawn regions too."""
    from ....thermal.tracking import average_recording

    made = list(views)
    wanted = [number for number, view in enumerate(views) if view is None]
    for done, number in enumerate(wanted):
        steps = average_recording(files.recordings[number], regions=regions[number])
        made[number] = yield from part(steps, done / len(wanted), (done + 1) / len(wanted))
    return tuple(view for view in made if view is not None)


@cache
def _example_folder() -> TemporaryDirectory[str]:
    """Lasts until the program ends."""
    return TemporaryDirectory(prefix="wristscan-", ignore_cleanup_errors=True)


def open_example() -> Steps[OpenFiles]:
    from ....thermal.simulation import Scene, example_scenario, write_recording

    scenario = example_scenario()
    path = Path(_example_folder().name, "example.seq")
    if not path.exists():
        yield from write_recording(Scene(scenario), path)
    return (yield from open_files(Sources((path,), example_side=scenario.injured)))
