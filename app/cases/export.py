"""The cases as a table that may leave the site, with its data dictionary."""

import math
from pathlib import Path

from ..errors import InputError
from ..outputs import check_output
from ..tables import write_csv
from .database import log, writing
from .rows import RESULT_COLUMNS, case_rows

_CODE = "A random code for the child, the same in every export. Only the site can trace it."
_STUDY_ID = "The child's study ID."
COLUMNS = {
    "id": _CODE,
    "injured": "The child's own injured side: “left” or “right”.",
    "xray": "“fracture”, “no fracture seen”, “uncertain” or “not imaged”; empty while awaited. "
    "Only the first two train a model.",
    "age_years": "Age in completed years. Here and below, empty means unknown.",
    "sex": "“female”, “male” or “other”.",
    "hours_since_injury": "Hours from the injury to the recording.",
    "ice": "Whether ice was applied: “yes” or “no”.",
    "analgesia": "Whether analgesia was given: “yes” or “no”.",
    "room_c": "Room temperature in °C.",
    **RESULT_COLUMNS,
    "latest_score": "Score from the last model that scored the exam again, if any did. It is "
    "no test of a model that was trained on this child.",
    "latest_score_note": "As score_note, for latest_score.",
    "latest_model": "Name of that model.",
}


def dictionary_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}-dictionary.csv")


def check_table_output(path: Path, *inputs: Path | None) -> None:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(
            f"The table is written as CSV, so end its name in .csv, not {path.suffix}."
        )
    check_output(path, *inputs)


def export_cases(path: Path, *, study_ids: bool = False) -> int:
    """Write a row for each child, with no date, note, operator, file name or hash. Counts them.

    Random codes stand in for the study IDs unless ``study_ids`` is set.
    """
    check_table_output(path)
    check_table_output(dictionary_path(path))
    rows = case_rows()
    if not rows:
        raise InputError("There are no saved cases to export.")
    for row in rows:
        if "age_years" in row:
            row["age_years"] = math.floor(row["age_years"])
    if not study_ids:
        # The order of enrolment would give away who is who.
        rows = sorted((row | {"id": row["code"]} for row in rows), key=lambda row: row["id"])
    meanings = COLUMNS | {"id": _STUDY_ID if study_ids else _CODE}
    write_csv(path, list(COLUMNS), rows)
    write_csv(
        dictionary_path(path),
        ["column", "meaning"],
        ({"column": name, "meaning": meaning} for name, meaning in meanings.items()),
    )
    with writing() as db:
        log(db, f"Exported {'with study IDs' if study_ids else 'with codes'}. Cases: {len(rows)}.")
    return len(rows)
