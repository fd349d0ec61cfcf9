"""Changes to a case after it is saved. Each is logged with what it replaced."""

import sqlite3
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..tables import label_key, list_names
from .database import Database, blinded, log, writing
from .listing import case_row, details_of, find_row
from .records import (
    AWAITING,
    DETAIL_LABELS,
    MAX_NOTE_CHARACTERS,
    OUTCOMES,
    Outcome,
    check_study_id,
    describe_detail,
)


def set_outcome(study_id: str, outcome: Outcome | None, note: str | None = None) -> None:
    """Enter or amend what the X-ray showed. None puts the case back among those awaiting it."""
    with writing() as db:
        write_outcome(db, case_row(db, study_id), outcome, note)


def edit_case(
    study_id: str,
    details: Mapping[str, Any] | None = None,
    *,
    new_id: str | None = None,
    exam_number: int | None = None,
) -> None:
    """Make all of these changes or none.

    Parameters
    ----------
    details
        The fields of ``Details`` to change, with None for unknown.
    new_id
        A correction of the study ID.
    exam_number
        Another of the child's exams to list, export and train on.
    """
    with writing() as db:
        case = case_row(db, study_id)
        write_details(db, case, details or {})
        if new_id is not None:
            _rename(db, case, check_study_id(new_id))
        if exam_number not in (None, case["exam_id"]):
            _use_exam(db, case, exam_number)


def set_blinded(on: bool) -> None:
    with writing() as db:
        write_blinded(db, on)


def write_blinded(db: Database, on: bool) -> None:
    if on != blinded(db):
        db.execute("REPLACE INTO settings VALUES ('blinded', ?)", (on,))
        waiting = db.execute("SELECT count(*) FROM cases WHERE outcome IS NULL").fetchone()[0]
        log(db, f"Blinding switched {'on' if on else 'off'}, with {waiting} {AWAITING}.")


def write_outcome(
    db: Database, case: sqlite3.Row, outcome: Outcome | None, note: str | None = None
) -> bool:
    """Without a ``note``, the old one is kept as long as the outcome that it explains."""
    if outcome is not None and outcome not in OUTCOMES:
        raise InputError(f"The outcome must be one of {list_names(OUTCOMES)}, not {outcome!r}.")
    if note is None:
        note = case["outcome_note"] if outcome == case["outcome"] else ""
    note = " ".join(note.split())
    if len(note) > MAX_NOTE_CHARACTERS:
        raise InputError(f"The note is over {MAX_NOTE_CHARACTERS:,} characters. Shorten it.")
    if (outcome, note) == (case["outcome"], case["outcome_note"]):
        return False
    db.execute(
        "UPDATE cases SET outcome = ?, outcome_note = ? WHERE id = ?", (outcome, note, case["id"])
    )
    if outcome == case["outcome"]:
        what = "Note on the outcome changed." if note else "Note on the outcome removed."
    elif case["outcome"] is None:
        what = f"Outcome entered{' while blinded' if blinded(db) else ''}: {outcome}."
    else:
        what = f"Outcome changed from {case['outcome']} to {outcome or AWAITING}."
    log(db, f"{what} Note: {note}" if note else what, case["id"])
    return True


def write_details(db: Database, case: sqlite3.Row, given: Mapping[str, Any]) -> None:
    before, changes = details_of(case), []
    details = replace(before, **given)
    for name, label in DETAIL_LABELS.items():
        old, new = getattr(before, name), getattr(details, name)
        if old != new:
            db.execute(f"UPDATE cases SET {name} = ? WHERE id = ?", (new, case["id"]))
            was = "" if old is None else f" (was {describe_detail(old)})"
            changes.append(f"{label}: {describe_detail(new)}{was}.")
    if changes:
        log(db, " ".join(changes), case["id"])


def _rename(db: Database, case: sqlite3.Row, new_id: str) -> None:
    taken = find_row(db, new_id)
    if taken and taken["id"] != case["id"]:
        raise InputError(f"The study ID “{taken['study_id']}” belongs to another case.")
    if new_id != case["study_id"]:
        db.execute(
            "UPDATE cases SET study_id = ?, study_key = ? WHERE id = ?",
            (new_id, label_key(new_id), case["id"]),
        )
        log(db, f"Study ID changed from “{case['study_id']}” to “{new_id}”.", case["id"])


def _use_exam(db: Database, case: sqlite3.Row, number: int | None) -> None:
    own = "SELECT id FROM exams WHERE case_id = ? AND injured = ?"
    if number not in {row[0] for row in db.execute(own, (case["id"], case["injured"]))}:
        raise InputError(
            f"“{case['study_id']}” has no exam {number} of the injured {case['injured']} wrist."
        )
    db.execute("UPDATE cases SET exam_id = ? WHERE id = ?", (number, case["id"]))
    log(db, f"Exam {number} is now used in place of exam {case['exam_id']}.", case["id"])
