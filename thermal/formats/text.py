"""CSV and other text exports: find each frame's rows, and parse them only when asked."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..errors import RecordingError
from .limits import MAX_SIDE_PX, LimitError, check_frame_count, check_frame_size
from .notes import closing_bytes, notes_from_header, time_from_header, with_own_line
from .repeats import probe_span
from .source import Source
from .stack import Stack, temporary_file
from .text_cells import (
    Dialect,
    find_dialect,
    is_blank,
    is_row,
    parse_picture,
    split_label,
    starts_with_number,
)
from .wording import FOREIGN

_CHUNK_BYTES = 1 << 20
_HEAD_BYTES = 1 << 16
_LINE_BYTES = 64 * MAX_SIDE_PX
_LONG_LINE = f"It has a line of over {_LINE_BYTES:,} bytes, which is the limit."
_HEADER_BYTES = 16384
_MOST_LINES_BETWEEN = 10_000
_MARK_FRAMES = 'To mark frames, put a line "Frame 1", "Frame 2" and so on above each.'
_FRAME_HEADING = re.compile(rb"(?i)[#\s\"]*frame(?: ?number)?[\s=:_]*\d")


@dataclass(slots=True)
class _Block:
    """Rows of numbers with nothing between them."""

    start: int
    stop: int
    line: int
    rows: int
    marked: bool  # as the start of a frame
    text_line: int | None  # the last line of words since the block before
    time_s: float
    label_bytes: int


def open_text(source: Source) -> Stack | None:
    """Open a file of rows of numbers, or give None if it is something else."""
    head = source.read(0, _HEAD_BYTES)
    if b"\0" in head:
        if (narrow := _transcode(source, head)) is None:
            return None
        source, head = narrow, narrow.read(0, _HEAD_BYTES)
    try:
        dialect = find_dialect(head.removeprefix(codecs.BOM_UTF8).splitlines())
        if dialect is None:
            source.close()
        return dialect and _TextStack(source, dialect)
    except BaseException:
        source.close()
        raise


def _transcode(source: Source, head: bytes) -> Source | None:
    """Copy UTF-16 or UTF-32, which spreadsheets call "Unicode text", to UTF-8."""
    from charset_normalizer import from_bytes

    match = from_bytes(
        head, cp_isolation=["utf_16", "utf_16_le", "utf_16_be", "utf_32"], threshold=1
    ).best()
    if match is None or find_dialect(str(match).encode().splitlines()) is None:
        return None
    chunks = (source.read(start, _CHUNK_BYTES) for start in range(0, source.size, _CHUNK_BYTES))
    spool = temporary_file()
    spool.writelines(text.encode() for text in codecs.iterdecode(chunks, match.encoding, "replace"))
    source.close()
    return Source(spool, source.name)


class _TextStack(Stack):
    def __init__(self, source: Source, dialect: Dialect) -> None:
        super().__init__("CSV", 0)
        self._source, self._dialect = source, dialect
        self._header = b""
        self._blocks = self._group(self._find_blocks())
        self.frames = len(self._blocks)
        notes = replace(
            notes_from_header(self._header), stamps_s=[block.time_s for block in self._blocks]
        )
        self.notes = with_own_line(notes, closing_bytes(source, self.frames))

    def read(self, index: int) -> np.ndarray:
        return self._parse(self._blocks[index])

    def probe(self, index: int) -> bytes:
        block = self._blocks[index]
        start = block.start + block.label_bytes
        return probe_span(self._source, start, block.stop - start)

    def close(self) -> None:
        self._source.close()

    def _parse(self, block: _Block) -> np.ndarray:
        lines = self._source.read(block.start, block.stop - block.start).splitlines()
        rows = [
            (number, split_label(line)[1])
            for number, line in enumerate(lines, start=block.line)
            if not is_blank(line)
        ]
        if not rows:
            raise RecordingError(f"{self._source.name} has changed. Open it again.")
        return parse_picture(rows, self._dialect)

    def _lines(self) -> Iterator[tuple[int, bytes]]:
        """Yield each line with its offset."""
        position = len(codecs.BOM_UTF8) if self._source.read(0, 3) == codecs.BOM_UTF8 else 0
        while chunk := self._source.read(position, _CHUNK_BYTES):
            lines = chunk.splitlines(keepends=True)
            if position + len(chunk) < self._source.size:
                if len(lines) == 1:
                    raise LimitError(_LONG_LINE)
                lines.pop()
            for line in lines:
                yield position, line
                position += len(line)

    def _find_blocks(self) -> list[_Block]:
        blocks: list[_Block] = []
        current: _Block | None = None
        header = last_text = last_label = b""
        marked, text_line, last_row = False, None, 0
        for number, (position, line) in enumerate(self._lines(), start=1):
            label, row = split_label(line)
            if (current and starts_with_number(row)) or is_row(row, self._dialect):
                # "Frame 2" in any language: a label where the row before had none.
                opens_frame = label == b"frame" or bool(label and blocks and not last_label)
                last_label = label
                if current is None or opens_frame:
                    if not blocks:
                        self._header = header
                        self._refuse_table(last_text)
                    marked = marked or opens_frame
                    time_s, label_bytes = time_from_header(header), len(line) - len(row)
                    current = _Block(position, 0, number, 0, marked, text_line, time_s, label_bytes)
                    blocks.append(current)
                    check_frame_count(len(blocks))
                    header, marked, text_line = b"", False, None
                current.stop, last_row = position + len(line), number
                current.rows += 1
                if current.rows > MAX_SIDE_PX + 1:
                    raise LimitError(
                        f"It has over {MAX_SIDE_PX} rows on end, the limit. {_MARK_FRAMES}"
                    )
                if len(line) > _LINE_BYTES:
                    raise LimitError(_LONG_LINE)
                continue
            current = None
            if number - last_row > _MOST_LINES_BETWEEN:
                raise LimitError(
                    f"It has over {_MOST_LINES_BETWEEN:,} lines on end with no numbers."
                )
            if not is_blank(line):
                marked = marked or _FRAME_HEADING.match(line) is not None
                text_line, last_text = number, line
                if len(header) < _HEADER_BYTES:
                    header += line[:256].rstrip() + b"\n"
        # Prose has a line of numbers here and there; a picture has them on end.
        if all(block.rows < 2 and (block.text_line or len(blocks) < 2) for block in blocks):
            raise RecordingError(FOREIGN)
        return blocks

    def _refuse_table(self, heading: bytes) -> None:
        names = [name.strip(b' \r\n"') for name in heading.split(self._dialect.separator)]
        kinds = {re.sub(rb"\d", b"", name) for name in names[1:]}
        filled = all(names[1:]) and len(names) == self._dialect.cells
        if (
            self._dialect.separator
            and filled
            and len(kinds) > 1
            and not re.search(rb"[:=]", heading)
        ):
            raise RecordingError(
                "It is a table with named columns, not a picture. A picture has one line for each "
                "row of pixels, and one temperature in each cell."
            )

    def _group(self, blocks: list[_Block]) -> list[_Block]:
        """Decide which blocks are frames, and which are parts of one with empty rows inside."""
        if any(block.marked for block in blocks):
            frames = self._join(blocks, [block.marked for block in blocks])
        elif self._are_frames(blocks):
            frames = blocks
        else:
            frames = self._join(blocks, [False] * len(blocks))
            self._refuse_stacked(frames[0])
        heights = Counter(frame.rows for frame in frames)
        height = max(heights, key=lambda rows: (heights[rows], rows))
        for number, frame in enumerate(frames):
            if frame.rows != height:
                self.lost[number] = f"It has {frame.rows} rows, and the others have {height}."
        return [frame for frame in frames if frame.rows == height]

    def _join(self, blocks: list[_Block], starts: list[bool]) -> list[_Block]:
        frames = [blocks[0]]
        for block, is_start in zip(blocks[1:], starts[1:], strict=True):
            if is_start:
                frames.append(block)
            elif block.text_line is not None:
                raise RecordingError(
                    f"Line {block.text_line}, among the rows of a picture, is not a row of "
                    "temperatures. Correct or remove it."
                )
            else:
                frames[-1].stop = block.stop
                frames[-1].rows += block.rows
                check_frame_size(1, frames[-1].rows - 1)
        return frames

    def _refuse_stacked(self, block: _Block) -> None:
        """Frames run together with nothing between them would pass for one tall picture."""
        if block.rows < 1.4 * self._dialect.cells:
            return
        picture = np.nan_to_num(self._parse(block)).clip(-1e9, 1e9)
        rows, cols = picture.shape
        for height in (3 * cols // 4, 4 * cols // 5):
            if 0 < height < rows and rows % height == 0:
                change = abs(picture[:height] - picture[height : 2 * height]).mean()
                if change < picture.std() / 4:
                    raise RecordingError(
                        f"It seems to hold frames of {height} rows. {_MARK_FRAMES}"
                    )

    def _are_frames(self, blocks: list[_Block]) -> bool:
        tallest = max(block.rows for block in blocks)
        whole = [block for block in blocks if block.rows == tallest]
        if tallest < 2 or len(whole) < max(2, len(blocks) / 2):
            return False
        first, second = self._parse(whole[0]), self._parse(whole[1])
        if first.shape != second.shape:
            return True
        # Two frames resemble each other; two halves of a picture meet at their seam.
        with np.errstate(all="ignore"):
            change, seam = (
                np.median(np.nan_to_num(abs(difference)))
                for difference in (first - second, first[-1] - second[0])
            )
        if change > 2 * seam and whole[1].text_line is None:
            raise RecordingError(
                f"The empty row before line {whole[1].line} may divide two frames, or lie inside "
                f"one picture. Remove the empty rows if it is one picture. {_MARK_FRAMES}"
            )
        return True
