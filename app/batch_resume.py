"""The averaged pictures that a batch has finished, kept so that it can resume.

No feature or score is kept. They are quick to work out again, and so can never be stale.
"""

import hashlib
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from boltons.fileutils import atomic_save

from ..thermal.average import Average
from ..thermal.recording import ReadSettings
from ..thermal.region import Region
from ..thermal.wrist import Side
from .batch_table import Entry
from .cases import schema
from .cases.pictures import PackedView, pack, recording_files, unpack
from .cases.settings import batch_folder
from .folders import make_data_folder
from .version import VERSION

KEPT_DAYS = 7


def places(entry: Entry, regions: Mapping[Side, Region], settings: ReadSettings) -> list[Path]:
    """Name a file for each of a row's pictures, after everything that goes into them."""
    facts: list[object] = [VERSION, schema.VERSION, settings]
    if regions:
        facts += [sorted(regions.items()), entry.injured, entry.swap_sides]
    for recording in entry.recordings:
        for file in recording_files(recording.resolve()):
            # The change time gives away a replaced file even if its date was copied with it.
            state = file.stat() if file.exists() else None
            facts += [file, state and (state.st_size, state.st_mtime_ns, state.st_ctime_ns)]
    name = hashlib.sha256(ascii(facts).encode()).hexdigest()
    return [batch_folder() / f"{name}-{view}" for view in range(len(entry.recordings))]


def load(paths: Sequence[Path]) -> list[Average] | None:
    """Give the pictures, or None unless all are there and sound."""
    views = []
    try:
        for path in paths:
            sha256, header, arrays = path.read_bytes().split(b"\n", 2)
            packed = PackedView(header.decode(), arrays)
            if packed.sha256.encode() != sha256:
                return None
            views.append(unpack(packed))
    except (OSError, ValueError):
        return None
    return views


def keep(paths: Sequence[Path], views: Sequence[Average]) -> None:
    # Without room to keep them the batch can still finish; it only could not resume.
    with suppress(OSError):
        make_data_folder()
        batch_folder().mkdir(0o700, exist_ok=True)
        for path, view in zip(paths, views, strict=True):
            packed = pack(view, compress=False)
            with atomic_save(str(path), overwrite_part=True) as file:
                file.writelines([f"{packed.sha256}\n{packed.header}\n".encode(), packed.arrays])


def forget_old() -> None:
    oldest_s = time.time() - KEPT_DAYS * 24 * 3600
    for path in batch_folder().glob("*"):
        with suppress(OSError):  # another batch may have got there first
            if path.stat().st_mtime < oldest_s:
                path.unlink()
