"""Reading cases and the log. A score that blinding hides never leaves this module."""

import json
import sqlite3

from ..errors import InputError
from ..tables import label_key
from .database import Database, blinded, reading
from .records import DETAIL_LABELS, Case, CaseSummary, Details, LogEntry, SavedExam, Score

# Each child with the exam that stands for them, and its score as first given.
STANDING = """cases JOIN exams ON exams.id = cases.exam_id JOIN scores ON scores.id = score_id
    JOIN models ON models.id = model_id"""


def list_cases(search: str = "", *, awaiting: bool = False) -> list[CaseSummary]:
    """List the children whose study ID contains ``search``, newest exam first."""
    with reading() as db:
        rows = db.execute(
            f"""SELECT study_id, cases.injured, outcome, saved_at, age_years,
                CASE WHEN :blinded AND outcome IS NULL THEN NULL ELSE score END, name,
                :blinded AND outcome IS NULL AND score IS NOT NULL,
                features IS NOT NULL, demonstration, simulated
            FROM {STANDING}
            WHERE instr(study_key, :search) AND (outcome IS NULL OR NOT :awaiting)
            ORDER BY exams.id DESC""",
            {"blinded": blinded(db), "search": label_key(search), "awaiting": awaiting},
        )
        return [CaseSummary._make((*row[:-4], *map(bool, row[-4:]))) for row in rows]


def find_case(study_id: str) -> Case | None:
    with reading() as db:
        row = find_row(db, study_id)
        return _case(db, row) if row else None


def get_case(study_id: str) -> Case:
    with reading() as db:
        return _case(db, case_row(db, study_id))


def score_is_hidden(study_id: str | None) -> bool:
    """Tell whether blinding hides a child's score. None stands for an exam not yet saved."""
    with reading() as db:
        row = None if study_id is None else find_row(db, study_id)
        return blinded(db) and not (row and row["outcome"])


def read_log(study_id: str | None = None) -> list[LogEntry]:
    """Give the changes to one case, or to the whole store, oldest first."""
    with reading() as db:
        only = "" if study_id is None else f"WHERE case_id = {case_row(db, study_id)['id']}"
        rows = db.execute(
            "SELECT at, who, study_id, what FROM log LEFT JOIN cases ON cases.id = case_id "
            f"{only} ORDER BY log.id"
        )
        return list(map(LogEntry._make, rows))


def find_row(db: Database, study_id: str) -> sqlite3.Row | None:
    key = label_key(study_id).encode(errors="replace").decode()  # a command line may not be UTF-8
    return db.execute("SELECT * FROM cases WHERE study_key = ?", (key,)).fetchone()


def case_row(db: Database, study_id: str) -> sqlite3.Row:
    row = find_row(db, study_id)
    if row is None:
        raise InputError(f"No case has the study ID “{study_id}”. Check it in the list of cases.")
    return row


def export_code(row: sqlite3.Row) -> str:
    return f"case-{row['token'][:12]}"


def details_of(row: sqlite3.Row) -> Details:
    values = {name: row[name] for name in DETAIL_LABELS}
    for name in ("ice", "analgesia"):
        values[name] = None if row[name] is None else bool(row[name])
    return Details(**values)


def _case(db: Database, row: sqlite3.Row) -> Case:
    hidden = blinded(db) and row["outcome"] is None
    exams = db.execute("SELECT * FROM exams WHERE case_id = ? ORDER BY id", (row["id"],))
    return Case(
        row["study_id"],
        export_code(row),
        row["injured"],
        row["outcome"],
        row["outcome_note"],
        details_of(row),
        hidden,
        row["exam_id"],
        tuple(_exam(db, exam, hidden) for exam in exams),
    )


def _exam(db: Database, exam: sqlite3.Row, hidden: bool) -> SavedExam:
    scores = db.execute(
        "SELECT scores.*, name, trained_on, demonstration FROM scores JOIN models "
        "ON models.id = model_id WHERE exam_id = ? ORDER BY scores.id",
        (exam["id"],),
    )
    return SavedExam(
        exam["id"],
        exam["saved_at"],
        exam["saved_by"],
        exam["software"],
        exam["injured"],
        bool(exam["simulated"]),
        exam["recipe"],
        json.loads(exam["features"] or "null"),
        exam["difference_c"],
        tuple(
            db.execute("SELECT file_sha256 FROM views WHERE id = ?", (view,)).fetchone()[0]
            for view in json.loads(exam["setup"])["views"]
        ),
        tuple(_score(score, hidden) for score in scores),
    )


def _score(row: sqlite3.Row, hidden: bool) -> Score:
    return Score(
        row["model_id"],
        row["name"],
        row["trained_on"],
        bool(row["demonstration"]),
        row["scored_at"],
        row["scored_by"],
        hidden and row["score"] is not None,
        score=None if hidden else row["score"],
        low=None if hidden else row["low"],
        high=None if hidden else row["high"],
        reason=row["reason"],
        remedy=row["remedy"],
    )
