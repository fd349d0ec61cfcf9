"""From a CSV or XLSX file to rows of text, and the search for the header among them."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from .errors import InputError

MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 20_000_000
HEADER_SEARCH_ROWS = 50

_HEADER_SEARCH_CHARACTERS = 100_000
# What spreadsheets save, likeliest first: a table has too few words for the library to rank them.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATORS = ",;\t|"
# Only the units that wristscan means anyway: "age (months)" is not its "age".
_OWN_UNIT = re.compile(r"(?<=.)[(\[](?:°c|years|px|l/r|left/right|y/n|yes/no)[)\]]$")
_LETTER = re.compile(r"[^\W\d_]")

Line = tuple[int, list[str]]  # the row number that a spreadsheet shows, and the cells


@dataclass(frozen=True)
class Sheet:
    """The header, then every later row that holds anything."""

    lines: list[Line]
    separator: str | None  # None in a workbook


def header_key(name: str) -> str:
    """Reduce a header to what matters, so that " X-Ray" matches "xray" and "Std (°C)" "std"."""
    key = re.sub(r"[\s_\-\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())
    return _OWN_UNIT.sub("", key)


def read_sheet(path: Path, expected: Sequence[str]) -> Sheet:
    """Read a file by its content, whatever its name says."""
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise _too_large(path, f"{MAX_FILE_BYTES // 10**6} MB")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{path.name} is an old or password-protected Excel file. "
            "Save it as XLSX without a password, or as CSV."
        )
    keys = {header_key(name) for name in expected}
    read = _read_workbook if data.startswith(b"PK\x03\x04") else _read_text
    sheet = read(path, data, keys)
    if not sheet.lines:
        raise InputError(f"{path.name} is empty. It needs a header row, then one row per case.")
    header_index = _best_header(sheet.lines[:HEADER_SEARCH_ROWS], keys)[1]
    return Sheet(sheet.lines[header_index:], sheet.separator)


def _best_header(lines: Iterable[Line], keys: set[str]) -> tuple[tuple[int, int, int], int]:
    """Rate the likeliest header and give its index: most expected names, then most words."""
    ratings = (
        (
            len(keys.intersection(map(header_key, cells))),
            sum(bool(_LETTER.search(cell)) for cell in cells),
            -index,
        )
        for index, (_, cells) in enumerate(lines)
    )
    best = max(ratings, default=(0, 0, 0))
    return best, -best[2]


def _filled_lines(path: Path, rows: Iterable[Sequence[str]]) -> Iterator[Line]:
    cell_count = 0
    for number, row in enumerate(rows, start=1):
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        cell_count += len(cells)
        if number > MAX_ROWS:
            raise _too_large(path, f"{MAX_ROWS:,} rows")
        if len(cells) > MAX_COLUMNS:
            raise _too_large(path, f"{MAX_COLUMNS:,} columns")
        if cell_count > MAX_CELLS:
            raise _too_large(path, f"{MAX_CELLS:,} cells")
        if cells:
            yield number, cells


def _too_large(path: Path, limit: str) -> InputError:
    return InputError(
        f"{path.name} is over the limit of {limit} for a table. "
        "Check that it is the right file, or remove the rows and columns that are not needed."
    )


def _read_text(path: Path, data: bytes, keys: set[str]) -> Sheet:
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10.0)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    text = "\0" if match is None else str(match)
    if "\0" in text:
        raise InputError(
            f"{path.name} is not a table, or not in a known encoding. Give XLSX, or CSV in UTF-8."
        )

    def rating(separator: str) -> tuple[int, int, int]:
        head = io.StringIO(text[:_HEADER_SEARCH_CHARACTERS], newline="")
        rows = csv.reader(head, delimiter=separator, skipinitialspace=True)
        return _best_header(islice(_filled_lines(path, rows), HEADER_SEARCH_ROWS), keys)[0]

    separator = max(_SEPARATORS, key=rating)
    return Sheet(list(_filled_lines(path, _text_rows(path, text, separator))), separator)


def _text_rows(path: Path, text: str, separator: str) -> Iterator[list[str]]:
    # A quotation mark left open swallows every row below it, and so this last one too.
    stream = io.StringIO(f"{text}\n\0", newline="")
    number = 1
    try:
        for row in csv.reader(stream, delimiter=separator, skipinitialspace=True):
            if row == ["\0"]:
                return
            if row and row[-1].endswith("\0"):
                break
            yield row
            number += 1
    except csv.Error:
        pass  # a cell beyond the reader's limit, from the same cause
    raise InputError(
        f"Row {number} of {path.name} has a cell that never ends. "
        "Look there for a quotation mark that is not closed."
    )


def _read_workbook(path: Path, data: bytes, keys: set[str]) -> Sheet:
    import openpyxl

    def lines(worksheet: "openpyxl.worksheet.worksheet.Worksheet") -> Iterator[Line]:
        worksheet.reset_dimensions()  # some programs store a wrong size
        rows = worksheet.iter_rows(values_only=True)
        return _filled_lines(path, ([_cell_text(value) for value in row] for row in rows))

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise _too_large(path, f"{MAX_UNPACKED_BYTES // 10**6} MB unpacked")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # styles that it does not keep
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            with closing(book):
                shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
                heads = [list(islice(lines(sheet), HEADER_SEARCH_ROWS)) for sheet in shown]
                ratings = [(_best_header(head, keys)[0][0], len(head) > 1) for head in heads]
                return Sheet(list(lines(shown[ratings.index(max(ratings))])), None)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise InputError(
            f"{path.name} cannot be read as an XLSX workbook. Save it again as XLSX or CSV."
        ) from error


def _cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return str(value)
