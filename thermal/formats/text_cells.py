"""Rows of text as numbers: the separator, the decimal mark, labels and missing values.

All that matters in such a file is ASCII, so it is read as bytes, whatever its header's encoding.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..errors import DamagedFrameError
from .limits import check_frame_size

_NUMBER = rb"(?:[-+]|\xe2\x88\x92)?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
# Programs mark a pixel beyond the camera's range with a sign before the limit.
_MISSING = rb"[-+]?(?:nan|inf)|#?n/?a|null|none|-|[<>*~] ?" + _NUMBER
_MISSING_CELL = re.compile(rb"(?:%s)?" % _MISSING, re.IGNORECASE)
_NUMBER_CELL = re.compile(_NUMBER, re.IGNORECASE)
_EDGE = b" \t\r\n\"';,|"
_ROW_START = re.compile(
    rb"""[ \t"';,|]*+(?:%s|%s)["']?(?:[ \t;,|\r\n]|$)""" % (_NUMBER, _MISSING), re.IGNORECASE
)
_LABEL = re.compile(
    rb"""(?i)[ "]*+(?!nan|inf)([a-z]{1,12})[ _\xc2\xa0]{0,2}\d{1,9}:?"?(?=[ \t;,|])"""
)
_WORD = re.compile(rb"(?i)[b-df-z]{2}(?<!nf)|\d[-/:]\d|\d\.\d+\.\d")
_QUOTED_COMMAS = re.compile(rb'"[^",]*,[^",]*"')


class Dialect(NamedTuple):
    separator: bytes | None  # None for runs of spaces
    cells: int


def split_label(line: bytes) -> tuple[bytes, bytes]:
    """Take a name such as "Frame 1" or "Row 7" off a row; give its word and the rest."""
    match = _LABEL.match(line)
    return (match.group(1).lower(), line[match.end() :]) if match else (b"", line)


def is_blank(line: bytes) -> bool:
    return not line.lstrip(_EDGE)


def starts_with_number(line: bytes) -> bool:
    return _ROW_START.match(line) is not None


def is_row(line: bytes, dialect: Dialect) -> bool:
    """Tell a row of the picture, sound or not, from a title or a summary that has numbers in it."""
    if is_blank(line) or line.lstrip(b' "').startswith((b"# ", b"File")):
        return False
    cells = [cell.strip() for cell in _normalise(line, dialect.separator).split(dialect.separator)]
    filled = [cell for cell in cells if cell]
    if not filled:
        return False
    wide = 2 * len(cells) > dialect.cells
    if starts_with_number(line) and wide and len(filled) > 1:
        return True
    decimals = [cell for cell in filled[:8] if b"." in cell and _NUMBER_CELL.fullmatch(cell)]
    if len(decimals) == len(filled[:8]):
        return wide or len(filled) > 1
    return wide and len(decimals) == 7 and not filled[0].rstrip(b":").replace(b" ", b"").isalpha()


def find_dialect(lines: Sequence[bytes]) -> Dialect | None:
    """Judge the separator by the longest of the first rows of numbers."""
    rows = [row for line in lines if starts_with_number(row := split_label(line)[1])]
    row = max((row for row in rows[:20] if not _WORD.search(row)), key=len, default=b"").strip()
    row = row or max(rows, key=len, default=b"").strip()
    separator = next((mark for mark in (b";", b"\t", b"|") if mark in row), None)
    if separator is None and b"," in row and not re.search(rb'[\d"] +[-\d"]', row):
        separator = b","
    cells = len(_normalise(row, separator).split(separator))
    return Dialect(separator, cells) if cells > 1 else None


def count_cells(line: bytes, dialect: Dialect) -> int:
    return line.count(dialect.separator) + 1 if dialect.separator else len(line.split())


def parse_picture(rows: Sequence[tuple[int, bytes]], dialect: Dialect) -> np.ndarray:
    """Turn rows, each given with its line number, into a picture."""
    separator = dialect.separator
    lines = [_normalise(line, separator).rstrip(b"\r\n") for _, line in rows]
    check_frame_size(count_cells(max(lines, key=len), dialect) - 2 or 1, len(lines))
    picture = _parse_regular(lines, separator)
    if picture is None:
        picture = _parse_cell_by_cell(lines, [number for number, _ in rows], separator)
    if separator == b"," and not any(b"." in line for line in lines) and _split_at_commas(picture):
        raise DamagedFrameError(
            f"Line {rows[0][0]} seems to use the comma both between numbers and inside them. "
            "Export it again with semicolons between the numbers."
        )
    return _without_numbering(picture, lines, separator)


def _normalise(line: bytes, separator: bytes | None) -> bytes:
    if separator != b",":
        line = line.replace(b",", b".")
    if b'"' in line:
        line = _QUOTED_COMMAS.sub(
            lambda cell: cell.group().replace(b",", b"."), line.replace(b'","', b'"\0"')
        )
        line = line.replace(b'"', b"").replace(b"\0", b",")
    if not line.isascii():
        line = line.replace("−".encode(), b"-").replace(b"\xc2\xa0", b" ").replace(b"\xa0", b" ")
    return line


def _parse_regular(lines: list[bytes], separator: bytes | None) -> np.ndarray | None:
    """Parse at full speed if every cell is a number, bar empty columns at the sides."""
    edge = b" " + (separator or b"\t")
    if separator:
        margins = {line[: len(line) - len(line.lstrip(edge))].count(separator) for line in lines}
        if len(margins) > 1:
            return None
    try:
        return np.loadtxt(
            [line.strip(edge) for line in lines],
            delimiter=separator.decode() if separator else None,
            comments=None,
            ndmin=2,
            encoding="latin-1",
        )
    except ValueError:
        return None


def _parse_cell_by_cell(
    lines: list[bytes], numbers: list[int], separator: bytes | None
) -> np.ndarray:
    table = [[cell.strip(b" '") for cell in line.split(separator)] for line in lines]
    for number, cells in zip(numbers, table, strict=True):
        if len(cells) != len(table[0]):
            raise DamagedFrameError(
                f"Line {number} has {len(cells)} cells, and line {numbers[0]} has {len(table[0])}. "
                "Every row of a picture must be as long as the others."
            )
    start = 0 if any(cells[0] for cells in table) else 1
    stop = None if any(cells[-1] for cells in table) else -1
    return np.array(
        [
            [_parse_cell(cell, number) for cell in cells[start:stop]]
            for number, cells in zip(numbers, table, strict=True)
        ]
    )


def _parse_cell(cell: bytes, line_number: int) -> float:
    if _NUMBER_CELL.fullmatch(cell):
        return float(cell)
    if _MISSING_CELL.fullmatch(cell):
        return np.nan
    raise DamagedFrameError(
        f"Line {line_number} has {cell.decode(errors='replace')[:20]!r} where a temperature should "
        "be. Correct it, or export the picture again."
    )


def _split_at_commas(picture: np.ndarray) -> bool:
    """Whole degrees and their decimals, taken for neighbours, make every other column smooth."""
    if picture.shape[1] % 2 or picture.shape[1] < 4 or not np.isfinite(picture).all():
        return False
    whole, decimals = picture[:, ::2], picture[:, 1::2]
    return bool(np.median(abs(np.diff(whole))) <= 1 and np.median(abs(whole - decimals)) > 5)


def _without_numbering(
    picture: np.ndarray, lines: list[bytes], separator: bytes | None
) -> np.ndarray:
    """Drop a first row or column that only counts the others, as tables from pandas or R have."""

    def counts_up(values: np.ndarray) -> bool:
        return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())

    if (
        b"." not in lines[0]
        and len(picture) > 1
        and any(map(counts_up, (picture[0], picture[0, 1:])))
    ):
        picture = picture[1:]
    whole = b"." not in lines[-1].split(separator, 1)[0]
    return (
        picture[:, 1:] if whole and picture.shape[1] > 1 and counts_up(picture[:, 0]) else picture
    )
