"""TIFF files of one frame a page."""

import logging
import math
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import tifffile

from ..errors import DamagedFrameError, RecordingError
from .limits import check_frame_count, check_frame_size
from .notes import notes_from_header, with_own_line
from .repeats import probe_span
from .source import Source
from .stack import ArrayStack, Stack, frame_axes
from .wording import PLAIN_PHOTO

_FORMAT = "TIFF"
_COLOURED = (tifffile.PHOTOMETRIC.PALETTE, tifffile.PHOTOMETRIC.YCBCR)

# We tell the user of damage ourselves; with no handler, tifffile's own notes go to the terminal.
logging.getLogger("tifffile").addHandler(logging.NullHandler())


@contextmanager
def _own_errors(kind: type[RecordingError], message: str) -> Iterator[None]:
    """A damaged TIFF can make tifffile and its codecs raise nearly anything."""
    try:
        yield
    except RecordingError:
        raise
    except Exception as error:
        raise kind(message) from error


def open_tiff(path: Path, source: Source) -> Stack:
    damaged = "Its TIFF header is damaged. Copy or export it again."
    with ExitStack() as cleanup, _own_errors(RecordingError, damaged):
        tiff = cleanup.enter_context(tifffile.TiffFile(path))
        first = tiff.pages.first
        if first.dtype is None:
            raise RecordingError(damaged)
        if first.photometric in _COLOURED or (
            first.samplesperpixel > 1 and first.dtype.kind != "f"
        ):
            raise RecordingError(PLAIN_PHOTO)
        check_frame_size(first.imagewidth, first.imagelength)
        stated = _stated_frames(tiff)
        check_frame_count(stated)
        description = first.description.encode()
        notes = notes_from_header(description[:4096].replace(b", ", b"\n"))
        notes = with_own_line(notes, description)

        # Large or cut stacks have a single page, and their frames follow it without a break.
        if len(tiff.pages) == 1 and first.is_contiguous and first.predictor == 1:
            dtype = first.dtype.newbyteorder(tiff.byteorder)
            shape = (stated, *first.shape) if stated > 1 else first.shape
            last = first.samplesperpixel > 1 and first.planarconfig == tifffile.PLANARCONFIG.CONTIG
            stack: Stack = ArrayStack(
                _FORMAT, source, first.dataoffsets[0], dtype, shape, frames_last=last
            )
        else:
            stack = _Pages(tiff, source, stated)
        if not stack.lost and any(
            source.read(tiff.pages.next_page_offset or 0, tiff.tiff.offsetsize)
        ):
            stack.warnings.append("The file is cut short, so later frames may be lost.")
        stack.notes = notes
        if isinstance(stack, _Pages):
            cleanup.pop_all()
    return stack


def _stated_frames(tiff: tifffile.TiffFile) -> int:
    first = tiff.pages.first
    if first.is_shaped and first.shaped_description:
        shape = tifffile.tifffile.shaped_description_metadata(first.shaped_description)["shape"]
        return math.prod(shape) // first.size
    return int((tiff.imagej_metadata or {}).get("images", 1))


class _Pages(Stack):
    def __init__(self, tiff: tifffile.TiffFile, source: Source, stated: int) -> None:
        check_frame_count(len(tiff.pages))
        self._tiff, self._source = tiff, source
        self._lock = threading.RLock()
        self._pages: list[tuple[int, int, int]] = []  # number, and the span of its middle strip
        lost: dict[int, str] = {}
        for number in range(len(tiff.pages)):
            try:
                with _own_errors(DamagedFrameError, "Its header is damaged."):
                    self._take(number)
            except DamagedFrameError as error:
                lost[len(self._pages) + len(lost)] = str(error)
        if not self._pages:
            raise RecordingError("No frame in it is sound. Copy or export it again.")
        super().__init__(_FORMAT, len(self._pages))
        self.lost = lost | dict.fromkeys(range(self.frames + len(lost), stated), "It is cut short.")

    def _take(self, number: int) -> None:
        page = self._tiff.pages.get(number)
        assert isinstance(page, tifffile.TiffPage)
        if page.is_reduced or page.is_mask:
            return
        if page.dtype is None or len(page.shape) != 2:
            raise RecordingError(
                f"Its page {number} is not a single picture of numbers. Save one frame a page."
            )
        frame_axes(page.dtype, page.shape, frames_last=False)
        check_frame_size(page.tilewidth or 1, page.tilelength or 1)
        spans = list(zip(page.dataoffsets, page.databytecounts, strict=True))
        if max(offset + length for offset, length in spans) > self._source.size:
            raise DamagedFrameError("It is cut short.")
        self._pages.append((number, *spans[len(spans) // 2]))

    def read(self, index: int) -> np.ndarray:
        number, offset, length = self._pages[index]
        self._source.read(offset + length - 1, 1)  # tells a file that has gone from a bad frame
        with _own_errors(DamagedFrameError, "Its pixels are damaged."):
            with self._lock:
                page = self._tiff.pages[number]
            return page.asarray(lock=self._lock, maxworkers=1)

    def probe(self, index: int) -> bytes:
        return probe_span(self._source, *self._pages[index][1:])

    def close(self) -> None:
        with self._lock:
            self._tiff.close()
        self._source.close()
