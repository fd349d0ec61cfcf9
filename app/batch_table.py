"""The table that lists a batch's recordings. A fault in it is named before any work starts."""

from dataclasses import dataclass
from pathlib import Path

from ..thermal.wrist import Side
from .cases.records import Details, Outcome, check_study_id, outcome_in
from .errors import InputError
from .table_numbers import MISSING_MARKS
from .tables import Row, Table, label_key, read_table

MAX_FAULTS_LISTED = 10

_SIDES: dict[str, Side] = {"left": "left", "l": "left", "right": "right", "r": "right"}
_SWAPS = {"": None, "keep": False, "swap": True}
_UNKNOWN = dict.fromkeys(("", "unknown", "n/a", "na", "-"))
_YES_NO = _UNKNOWN | {"yes": True, "y": True, "1": True, "true": True}
_YES_NO |= {"no": False, "n": False, "0": False, "false": False}
_SEXES = _UNKNOWN | {"female": "female", "f": "female", "girl": "female"}
_SEXES |= {"male": "male", "m": "male", "boy": "male", "other": "other"}


@dataclass(frozen=True)
class Entry:
    """One row of the table."""

    row: int
    study_id: str
    recording_text: str  # as typed
    recording: Path | None
    injured: Side | None  # None only where there is no recording
    other: Path | None
    roi: Path | None
    swap_sides: bool | None
    xray_text: str
    outcome: Outcome | None
    details: Details | None

    @property
    def recordings(self) -> list[Path]:
        return [path for path in (self.recording, self.other) if path]


def read_entries(path: Path, *, with_details: bool = False) -> list[Entry]:
    """Read ``id``, ``recording`` and ``injured``, and the optional columns that are there."""
    table = read_table(path, required=["id", "recording", "injured"])
    table.check_unique("id")
    entries, faults = [], []
    for row in table.rows:
        try:
            entries.append(_entry(table, row, path.parent, with_details))
        except InputError as error:
            faults.append(str(error))
    if faults := list(dict.fromkeys(faults)):
        more = len(faults) - MAX_FAULTS_LISTED
        ending = [f"{more} more rows have faults."] if more > 0 else []
        raise InputError("\n".join(faults[:MAX_FAULTS_LISTED] + ending))
    return entries


def _entry(table: Table, row: Row, folder: Path, with_details: bool) -> Entry:
    try:
        study_id = check_study_id(table.text(row, "id"))
    except InputError as error:
        raise InputError(f"{table.where(row, 'id')}: {error}") from error
    recording, other, roi = (
        _path(folder, table.text(row, column)) for column in ("recording", "other", "roi")
    )
    # A child who was screened but never filmed may have no side.
    needs_side = recording or table.text(row, "injured")
    return Entry(
        row=row.number,
        study_id=study_id,
        recording_text=table.text(row, "recording"),
        recording=recording,
        injured=table.choice(row, "injured", _SIDES) if needs_side else None,
        other=other,
        roi=roi,
        swap_sides=table.choice(row, "sides", _SWAPS),
        xray_text=label_key(table.text(row, "xray")),
        outcome=outcome_in(table, row),
        details=_details(table, row) if with_details else None,
    )


def _path(folder: Path, text: str) -> Path | None:
    if text.casefold() in MISSING_MARKS:
        return None
    return folder / text.replace("\\", "/")  # a table made on Windows may be read anywhere


def _details(table: Table, row: Row) -> Details:
    age_years = table.number(row, "age_years" if table.has("age_years") else "age")
    sex = table.choice(row, "sex", _SEXES)
    hours = table.number(row, "hours_since_injury")
    ice, analgesia = (table.choice(row, column, _YES_NO) for column in ("ice", "analgesia"))
    room_c = table.number(row, "room_c")
    try:
        return Details(age_years, sex, hours, ice, analgesia, room_c)
    except InputError as error:
        raise InputError(f"Row {row.number} of {table.name}: {error}") from error
