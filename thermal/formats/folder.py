"""A folder that holds one exported frame a file."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..errors import DamagedFrameError, RecordingError
from .limits import check_frame_count
from .notes import Notes
from .stack import Stack
from .wording import count_of, first_few

_SUFFIXES = {".csv", ".tsv", ".txt", ".dat", ".asc", ".tif", ".tiff", ".npy", ".mat"}
_DIGITS = re.compile(r"[0-9]+")


class _NotOneFrameError(RecordingError):
    pass


class FolderStack(Stack):
    """Each file is open only while it is read, for a folder may hold thousands."""

    def __init__(self, folder: Path, open_stack: Callable[[Path], Stack]) -> None:
        numbered, others = _list_frames(folder)
        super().__init__("", len(numbered))
        self._open_stack = open_stack
        self._paths: list[Path] = []
        self._probes: list[bytes] = []
        notes: list[Notes] = []
        for position, (number, path) in enumerate(numbered.items()):
            try:
                notes.append(self._take(path))
            except _NotOneFrameError:
                raise
            except RecordingError as error:
                # A warning is kept with the exam, and a file's name may be the child's.
                self.lost[position] = f"The file numbered {number} cannot be read. {error}"
        if not self._paths:
            raise RecordingError(f"No file in it is a frame. {self.lost[0]}")
        self.frames = len(self._paths)
        units = {note.unit for note in notes} - {None}
        if len(units) > 1:
            raise RecordingError("Its files state different units. Export them again in one.")
        self.notes = Notes(
            unit=units.pop() if units else None,
            unit_hint=notes[0].unit_hint,
            stamps_s=[note.stamps_s[0] if note.stamps_s else math.nan for note in notes],
            shutter_frames=frozenset(at for at, note in enumerate(notes) if note.shutter_frames),
            mirrored=any(note.mirrored for note in notes),
            simulated=any(note.simulated for note in notes),
        )
        if skips := _skipped_numbers(list(numbered)):
            self.warnings.append(f"The files' numbers skip {first_few(skips)}.")
        if others:
            self.warnings.append(f"Not read as frames: {count_of(len(others), 'other file')}.")

    def _take(self, path: Path) -> Notes:
        with closing(self._open_stack(path)) as stack:
            if stack.frames > 1:
                raise _NotOneFrameError(f"{path.name} is a whole video. Open it, not its folder.")
            self._probes.append(stack.probe(0))
            self._paths.append(path)
            self.format = f"folder of {stack.format} frames"
            return stack.notes

    def read(self, index: int) -> np.ndarray:
        path = self._paths[index]
        if not path.is_file():
            raise RecordingError(f"{path} has gone. Put it back, and open the folder again.")
        try:
            with closing(self._open_stack(path)) as stack:
                return stack.read(0)
        except RecordingError as error:
            raise DamagedFrameError(f"{path.name}: {error}") from error

    def probe(self, index: int) -> bytes:
        return self._probes[index]

    def close(self) -> None:
        pass


def _list_frames(folder: Path) -> tuple[dict[int, Path], list[Path]]:
    """Give the frames' files by number and in order, and the exports that are not among them."""
    series = defaultdict(list)
    for path in sorted(folder.iterdir()):
        if (
            path.suffix.lower() in _SUFFIXES
            and not path.name.startswith((".", "~$"))
            and path.is_file()
        ):
            series[_DIGITS.sub("#", path.name.lower())].append(path)
    if not series:
        raise RecordingError(
            "It is a folder with no CSV, TIFF, NumPy or MATLAB frames in it. To read a camera's "
            "file, choose the file itself."
        )
    paths, *rest = sorted(series.values(), key=len, reverse=True)
    check_frame_count(len(paths))
    fields = zip(*(map(int, _DIGITS.findall(path.name)) for path in paths), strict=True)
    counters = [numbers for numbers in fields if len(set(numbers)) == len(paths)]
    if len(paths) == 1 and not rest:
        return {0: paths[0]}, []
    if not counters or (rest and len(rest[0]) >= min(2, len(paths))):
        example = rest[0][0] if rest else paths[-1]
        raise RecordingError(
            f"Its files are not one numbered series: see {paths[0].name} and {example.name}. Put "
            "each recording in a folder of its own, with names that differ only in a number."
        )
    return dict(sorted(zip(counters[-1], paths, strict=True))), [
        path for group in rest for path in group
    ]


def _skipped_numbers(numbers: list[int]) -> list[str]:
    pairs = list(pairwise(numbers))
    steps = Counter(after - before for before, after in pairs)
    usual = min(steps, key=lambda step: (-steps[step], step), default=1)
    return [f"from {before} to {after}" for before, after in pairs if after - before > 1.75 * usual]
