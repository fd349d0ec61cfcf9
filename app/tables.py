"""Tables as people save them, in CSV or XLSX, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from boltons.fileutils import atomic_save

from ..models.wording import one_line
from .errors import InputError
from .table_files import header_key, read_sheet
from .table_numbers import doubtful_mark, is_missing, parse_number, proven_marks

T = TypeVar("T")

# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_UNIT = re.compile(
    r"(?i)[(\[].*[)\]]|[°º]\s?[cf]|deg\w*\s?[cf]?|k|%|px|pixels|units?|years?|months|days|hours|h"
    r"|[cm]?m|[km]?g|m?l|[a-zµ]{1,5}/[a-z]{1,5}"
)
_NAMES_LISTED = 30
_QUOTED_CHARACTERS = 80
_TOTALS = {"total", "totals", "grand total"}


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet shows it, counting from 1 at the top of the file
    cells: Sequence[str]  # one for each column, without surrounding spaces


@dataclass(frozen=True)
class Table:
    """Text in named columns. Every lookup ignores case, spaces, hyphens and underscores."""

    name: str
    columns: tuple[str, ...]
    rows: Sequence[Row]
    separator: str | None = None  # None where numbers were stored as numbers

    def has(self, column: str) -> bool:
        return header_key(column) in self._positions

    def header(self, column: str) -> str:
        """Give a column's name as the file spells it."""
        return self.columns[self._position(column)]

    def text(self, row: Row, column: str) -> str:
        """Give one cell, or "" if the table has no such column."""
        return row.cells[self._position(column)] if self.has(column) else ""

    def texts(self, column: str) -> list[str]:
        position = self._position(column)
        return [row.cells[position] for row in self.rows]

    def number(self, row: Row, column: str) -> float | None:
        """Read one cell as a number. None if it is empty, marked missing, or has no column."""
        text = self.text(row, column)
        return None if is_missing(text) else self._read_number(text, row, column)

    def numbers(self, column: str, rows: Iterable[Row] | None = None) -> list[float]:
        """Read a column, or some rows of it, with NaN where a value is missing."""
        position = self._position(column)
        known: dict[str, float] = {}
        values = []
        for row in self.rows if rows is None else rows:
            text = row.cells[position]
            if text not in known:
                known[text] = math.nan if is_missing(text) else self._read_number(text, row, column)
            values.append(known[text])
        return values

    def choice(self, row: Row, column: str, meanings: Mapping[str, T]) -> T:
        """Look a cell up among lower-case labels. Include "" among them to allow an empty cell."""
        text = self.text(row, column)
        if label_key(text) not in meanings:
            found = f"{quoted(text)} is not a known label" if text else "the cell is empty"
            known = list_names(label for label in meanings if label)
            raise InputError(f"{self.where(row, column)}: {found}. Use one of {known}.")
        return meanings[label_key(text)]

    def check_unique(self, column: str) -> None:
        """Refuse an ID that stands in two rows. Empty cells are left to the caller."""
        first_rows: dict[str, int] = {}
        for row, text in zip(self.rows, self.texts(column), strict=True):
            first = first_rows.setdefault(label_key(text), row.number)
            if text and first != row.number:
                raise InputError(
                    f"{self.where(row, column)}: {quoted(text)} is already in row {first}. "
                    "Give each row its own ID, or remove the repeat."
                )

    def where(self, row: Row, column: str) -> str:
        """Name a cell, to begin a message."""
        shown = self.header(column) if self.has(column) else column
        return f"Row {row.number} of {self.name}, column {quoted(shown)}"

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, column in enumerate(self.columns):
            if column:
                positions.setdefault(header_key(column), []).append(position)
        return positions

    def _position(self, column: str) -> int:
        positions = self._positions.get(header_key(column), [])
        if not positions:
            found = list_names(name for name in self.columns if name)
            raise InputError(f"{self.name} has no column “{column}”. Its columns are {found}.")
        if len(positions) > 1:
            raise InputError(
                f"{self.name} has {len(positions)} columns called “{column}”. "
                "Rename or remove all but one."
            )
        return positions[0]

    @cached_property
    def _decimal_marks(self) -> list[set[str]]:
        """For each column, the marks that its own cells prove, or failing that the others'."""
        own = [
            proven_marks({row.cells[position] for row in self.rows})
            for position in range(len(self.columns))
        ]
        # Semicolons come from countries where a point groups thousands.
        anywhere = set().union(*own) or (set() if self.separator == ";" else {"."})
        return [marks or anywhere for marks in own]

    def _read_number(self, text: str, row: Row, column: str) -> float:
        value = parse_number(text)
        if value is None:
            raise InputError(
                f"{self.where(row, column)}: {quoted(text)} is not a number. "
                "Correct it, or empty the cell if the value is unknown."
            )
        mark = doubtful_mark(text)
        if mark is None or (mark == "." and self.separator is None):
            return value
        if self._decimal_marks[self._position(column)] != {mark}:
            raise InputError(
                f"{self.where(row, column)}: {quoted(text)} could be {text.replace(mark, '')} or "
                f"{text.replace(mark, '.')}0. Save the table as XLSX, or with one decimal mark "
                "and no thousands separators."
            )
        return value


def read_table(path: str | Path, required: Sequence[str] = ()) -> Table:
    """Read a table that must have the ``required`` columns.

    Titles above the header, units below it, its repeats, empty rows and a last row of totals are
    passed over. In a workbook, the first visible sheet that has the required columns is read.
    """
    path = Path(path)
    sheet = read_sheet(path, required)
    (header_number, header), *lines = sheet.lines
    if lines and label_key(lines[-1][1][0]).rstrip(":") in _TOTALS:
        lines.pop()
    if lines and all(is_missing(cell) or _UNIT.fullmatch(cell) for cell in lines[0][1]):
        del lines[0]
    rows = []
    for number, cells in lines:
        if cells == header:
            continue
        if len(cells) > len(header) and sheet.separator is not None:
            raise InputError(
                f"Row {number} of {path.name} has {len(cells)} cells, but the header in row "
                f"{header_number} has {len(header)}. Name every column, and put quotation marks "
                "round any value that contains the separator."
            )
        texts = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]
        rows.append(Row(number, texts[: len(header)] + [""] * (len(header) - len(texts))))
    table = Table(path.name, tuple(header), rows, sheet.separator)
    for column in required:
        table.header(column)
    if not rows:
        raise InputError(f"{path.name} has a header but no rows below it.")
    return table


def label_key(text: str) -> str:
    """Reduce a label or an ID to what matters: lower case, with single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def quoted(text: str) -> str:
    """Quote a cell for a message, on one short line."""
    return f"“{one_line(text[:_QUOTED_CHARACTERS])}{'…' * (len(text) > _QUOTED_CHARACTERS)}”"


def list_names(names: Iterable[str]) -> str:
    """Quote names for a message, cutting a long list short."""
    names = list(names)
    more = len(names) - _NAMES_LISTED
    return ", ".join(map(quoted, names[:_NAMES_LISTED])) + (f" and {more} more" if more > 0 else "")


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Write a table whole or not at all, so that no text in it runs as a formula.

    Give numbers as numbers. None, NaN and absent keys become empty cells.
    """
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_safe_cell, columns))
    writer.writerows([_safe_cell(row.get(column)) for column in columns] for row in rows)
    with atomic_save(str(path), overwrite_part=True) as file:
        file.write(text.getvalue().encode("utf-8-sig"))  # Excel needs the mark to read UTF-8


def _safe_cell(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, str) and _FORMULA.match(value):
        return f"'{value}"
    return str(value)
