"""Adding an exam to a child's case."""

import json
import secrets
import sqlite3
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..exam import Exam
from ..tables import label_key
from ..version import VERSION
from .changes import write_details, write_outcome
from .database import Database, insert, log, now, operator, writing
from .listing import case_row, find_row
from .pictures import PackedView, file_sha256, pack, picture_sha256
from .records import Details, Outcome, check_study_id
from .rows import measurements
from .stored_models import keep_model


class PreparedView(NamedTuple):
    packed: PackedView
    picture_sha256: str
    file_sha256: str | None


class OtherSideError(InputError):
    """The child is already saved with the other wrist as the injured one."""


def save_exam(
    exam: Exam,
    study_id: str,
    recordings: Sequence[str | PathLike[str]] = (),
    *,
    details: Details | None = None,
    outcome: Outcome | None = None,
    correct_side: bool = False,
) -> int:
    """Add an exam to a child's case, and give its number. Saving it twice is harmless.

    Parameters
    ----------
    recordings
        The files of ``exam.views``, in order. Only their hashes are kept.
    details, outcome
        Added to what the case holds. An outcome never replaces a different one.
    correct_side
        Allow the injured side to differ from the saved one, whose outcome then lapses.
    """
    views = prepare_views(exam, recordings)
    return save_prepared(
        exam, study_id, views, details=details, outcome=outcome, correct_side=correct_side
    )


def prepare_views(exam: Exam, recordings: Sequence[str | PathLike[str]]) -> list[PreparedView]:
    """Do the slow part of saving, so that other windows wait only for the writing."""
    hashes = [file_sha256(Path(path)) for path in recordings] or [None] * len(exam.views)
    return [
        PreparedView(pack(view), picture_sha256(view), sha256)
        for view, sha256 in zip(exam.views, hashes, strict=True)
    ]


def save_prepared(
    exam: Exam,
    study_id: str,
    views: Sequence[PreparedView],
    *,
    details: Details | None = None,
    outcome: Outcome | None = None,
    correct_side: bool = False,
) -> int:
    study_id = check_study_id(study_id)
    with writing() as db:
        case = _open_case(db, study_id, exam, correct_side)
        number = _keep_exam(db, case["id"], exam, [_keep_view(db, case["id"], v) for v in views])
        if details:
            write_details(db, case, details.known())
        if outcome and case["outcome"] not in (None, outcome):
            raise InputError(
                f"“{case['study_id']}” is saved with the outcome {case['outcome']}, not "
                f"{outcome}. Amend the case first if the saved outcome is wrong."
            )
        if outcome:
            write_outcome(db, case, outcome)
        return number


def _open_case(db: Database, study_id: str, exam: Exam, correct_side: bool) -> sqlite3.Row:
    case = find_row(db, study_id)
    if case is None:
        names = {"study_id": study_id, "study_key": label_key(study_id)}
        insert(db, "cases", token=secrets.token_hex(16), injured=exam.injured, **names)
    elif case["injured"] != exam.injured:
        if not correct_side:
            raise OtherSideError(
                f"“{case['study_id']}” is saved with the {case['injured']} wrist injured, and "
                f"this exam is of the {exam.injured}. Check the study ID and the side."
            )
        db.execute("UPDATE cases SET injured = ? WHERE id = ?", (exam.injured, case["id"]))
        log(db, f"Injured side corrected from {case['injured']} to {exam.injured}.", case["id"])
        write_outcome(db, case, None)
    return case_row(db, study_id)


def _keep_view(db: Database, case_id: int, prepared: PreparedView) -> int:
    packed, picture, file = prepared
    same = db.execute(
        "SELECT views.id, case_id, study_id, file_sha256, content_sha256 FROM views "
        "JOIN cases ON cases.id = case_id WHERE file_sha256 = ? OR picture_sha256 = ?",
        (file, picture),
    ).fetchall()
    content = packed.sha256
    for view in same:
        if view["case_id"] != case_id:
            raise InputError(
                f"This recording is already saved for “{view['study_id']}”, and cannot show two "
                "children. Check the file, or correct that case's study ID."
            )
        if view["content_sha256"] == content:
            return view["id"]
    return insert(
        db,
        "views",
        case_id=case_id,
        file_sha256=file,
        picture_sha256=picture,
        content_sha256=content,
        **packed._asdict(),
    )


def _keep_exam(db: Database, case_id: int, exam: Exam, views: list[int]) -> int:
    regions = {side: region.vertices_xy for side, region in exam.regions_by_hand.items()}
    setup = {"views": views, "regions": regions, "swap_sides": exam.swap_sides}
    same = db.execute(
        "SELECT id, setup FROM exams WHERE case_id = ? AND injured = ? AND recipe = ?",
        (case_id, exam.injured, exam.recipe.name),
    )
    wanted = json.loads(json.dumps(setup)).items()
    number = next((row[0] for row in same.fetchall() if wanted <= json.loads(row[1]).items()), None)
    standing = db.execute(
        "SELECT features IS NOT NULL AS measured FROM cases JOIN exams ON exams.id = exam_id "
        "WHERE cases.id = ? AND exams.injured = cases.injured",
        (case_id,),
    ).fetchone()
    if number is None:
        number = _add_exam(db, case_id, exam, setup)
        # A failed second attempt does not displace a sound first one.
        stands = bool(exam.features) or not (standing and standing["measured"])
    else:
        add_later_score(db, case_id, number, exam)
        stands = standing is None
    if stands:
        db.execute("UPDATE cases SET exam_id = ? WHERE id = ?", (number, case_id))
    return number


def _add_exam(db: Database, case_id: int, exam: Exam, setup: Mapping[str, object]) -> int:
    measured = measurements(exam)
    number = insert(
        db,
        "exams",
        case_id=case_id,
        saved_at=now(),
        saved_by=operator(),
        software=f"wristscan {VERSION}",
        injured=exam.injured,
        simulated=measured["source"] == "simulated",
        recipe=exam.recipe.name,
        difference_c=measured["difference_c"],
        wrist_width_px=measured["wrist_width_px"],
        features=json.dumps(dict(exam.features)) if exam.features else None,
        setup=json.dumps({**setup, "recipe": exam.recipe.to_json()}),
    )
    score_id = _add_score(db, number, keep_model(db, exam.model), exam)
    db.execute("UPDATE exams SET score_id = ? WHERE id = ?", (score_id, number))
    result = f"no result ({exam.no_result.code})" if exam.no_result else "scored"
    what = f"Exam {number} saved: {exam.injured} wrist, {result}, model “{exam.model.name}”."
    log(db, what, case_id)
    return number


def add_later_score(db: Database, case_id: int, number: int, exam: Exam) -> None:
    model_id = keep_model(db, exam.model)
    scored = "SELECT 1 FROM scores WHERE exam_id = ? AND model_id = ?"
    if not db.execute(scored, (number, model_id)).fetchone():
        _add_score(db, number, model_id, exam)
        log(db, f"Exam {number} scored again, with model “{exam.model.name}”.", case_id)


def _add_score(db: Database, number: int, model_id: int, exam: Exam) -> int:
    spread, problem = exam.spread, exam.no_result
    return insert(
        db,
        "scores",
        exam_id=number,
        model_id=model_id,
        scored_at=now(),
        scored_by=operator(),
        score=exam.score,
        low=spread and spread.low,
        high=spread and spread.high,
        code=problem and problem.code,
        reason=problem and problem.reason,
        remedy=problem and problem.remedy,
    )
