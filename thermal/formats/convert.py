"""Write a recording's degrees as NumPy, TIFF or CSV, a frame at a time.

Only temperatures, times from the first frame, and the flags that bear on a score are written.
"""

from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np
from boltons.fileutils import atomic_save
from numpy.lib import format as npy_format

from ..arrays import Image
from ..errors import RecordingError
from ..progress import Steps
from ..recording import Recording, RecordingInfo
from .notes import own_line
from .units import is_plainly_celsius
from .wording import SHUTTER

_CLASSIC_TIFF_BYTES = 4_000_000_000


@dataclass(frozen=True)
class Converted:
    frames: int
    damaged_frames: tuple[int, ...]  # left out


class _NpyWriter:
    def __init__(self, file: BinaryIO, info: RecordingInfo) -> None:
        self._file, self._info = file, info
        self._write_header(info.frames)

    def add(self, picture_c: Image) -> None:
        self._file.write(picture_c.astype("<f4", copy=False).data)

    def finish(self, frames: int, line: str) -> None:
        self._file.write(f"\n{line}\n".encode())  # NumPy ignores what follows the array
        self._file.seek(0)
        self._write_header(frames)  # NumPy pads it, so that the count can change in place

    def _write_header(self, frames: int) -> None:
        shape = (frames, self._info.height, self._info.width)
        header = {"descr": "<f4", "fortran_order": False, "shape": shape}
        npy_format.write_array_header_1_0(self._file, header)


class _TiffWriter:
    def __init__(self, file: BinaryIO, info: RecordingInfo) -> None:
        import tifffile

        big = (4 * info.width * info.height + 512) * info.frames > _CLASSIC_TIFF_BYTES
        handle = tifffile.FileHandle(file, mode="wb", name="converted.tiff")
        self._tiff = tifffile.TiffWriter(handle, bigtiff=big)
        self._file = file
        self._description: str | None = "degrees Celsius"

    def add(self, picture_c: Image) -> None:
        self._tiff.write(
            picture_c,
            photometric="minisblack",
            metadata=None,
            description=self._description,
            software="wristscan",
        )
        self._description = None

    def finish(self, frames: int, line: str) -> None:
        import tifffile

        self._tiff.close()
        self._file.seek(0)
        with tifffile.TiffFile(
            tifffile.FileHandle(self._file, mode="r+b", name="converted.tiff")
        ) as tiff:
            tiff.pages.first.tags["ImageDescription"].overwrite(line)


class _CsvWriter:
    """A still is a bare matrix, like FLIR's. Whatever else must be said goes on lines of ``#``."""

    def __init__(self, file: BinaryIO, info: RecordingInfo) -> None:
        self._file = file
        self._bare = info.frames == 1 and not (info.mirrored or info.simulated)
        self._frames = 0

    def add(self, picture_c: Image) -> None:
        self._bare = self._bare and is_plainly_celsius(picture_c.round(4))
        if not self._bare:
            unit = "" if self._frames else "# Units = Temperature (C)\n"
            self._file.write(f"{unit}# Frame {self._frames}\n".encode())
        self._file.write(_csv_rows(picture_c))
        self._frames += 1

    def finish(self, frames: int, line: str) -> None:
        if not self._bare:
            self._file.write(f"# {line}\n".encode())


_WRITERS: dict[str, type[_NpyWriter | _TiffWriter | _CsvWriter]] = {
    ".npy": _NpyWriter,
    ".tiff": _TiffWriter,
    ".tif": _TiffWriter,
    ".csv": _CsvWriter,
}
SUFFIXES = tuple(_WRITERS)


def convert(recording: Recording, path: Path) -> Steps[Converted]:
    """Write every sound frame to ``path``, in the format that its suffix names."""
    if path.suffix.lower() not in _WRITERS:
        raise RecordingError(
            f"Cannot tell from {path.name} what to write. End the name in .npy, .tiff or .csv."
        )
    written: list[int] = []
    damaged: list[int] = []
    with (
        atomic_save(str(path), overwrite_part=True) as file,
        closing(recording.decode(range(len(recording)))) as frames,
    ):
        writer = _WRITERS[path.suffix.lower()](file, recording.info)
        for index, picture_c in frames:
            if picture_c is None:
                damaged.append(index)
            else:
                writer.add(picture_c)
                written.append(index)
            yield (index + 1) / len(recording)
        if not written:
            raise RecordingError("No frame can be decoded. Copy the file from the camera again.")
        times_s = recording.times_s
        line = own_line(
            recording.info,
            shutter_frames=[
                at for at, index in enumerate(written) if recording.skip_reason(index) == SHUTTER
            ],
            times_s=[] if times_s is None else (times_s[written] - times_s[written[0]]).tolist(),
        )
        writer.finish(len(written), line)
    return Converted(len(written), tuple(damaged))


def save_picture(picture_c: Image, info: RecordingInfo, path: Path) -> None:
    """Write one picture as NumPy, still marked as mirrored or simulated if its recording was."""
    with atomic_save(str(path), overwrite_part=True) as file:
        np.save(file, picture_c, allow_pickle=False)
        file.write(f"\n{own_line(info, shutter_frames=[], times_s=[])}\n".encode())


@cache
def _digit_tables() -> tuple[np.ndarray, np.ndarray]:
    """Give the text of 0 to 9999 before and after a decimal point, with an entry for NaN last."""
    whole = np.array([f"{number}." for number in range(10_000)] + ["nan"], "S8")
    return whole, np.array([f"{number:04}" for number in range(10_000)] + [""], "S4")


def _csv_rows(picture_c: Image) -> bytes:
    """Print to four decimals by look-up, which is many times as fast as formatting each number."""
    missing = ~np.isfinite(picture_c)
    steps = np.rint(np.where(missing, 0, picture_c).astype(np.float64) * 10_000).astype(np.int32)
    whole, decimals = np.divmod(np.minimum(abs(steps), 99_999_999), 10_000)
    whole[missing] = decimals[missing] = -1
    whole_text, decimal_text = _digit_tables()
    cells = np.empty(
        picture_c.shape, [("sign", "u1"), ("whole", "S8"), ("decimals", "S4"), ("end", "S1")]
    )
    cells["sign"] = (steps < 0) * np.uint8(ord("-"))
    cells["whole"], cells["decimals"] = whole_text[whole], decimal_text[decimals]
    cells["end"] = b","
    cells["end"][:, -1] = b"\n"
    return cells.tobytes().translate(None, b"\0")
