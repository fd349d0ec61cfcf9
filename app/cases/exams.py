"""Saving an exam, and making it again from what was saved."""

import json
import secrets
import sqlite3
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ...models import FuzzyModel
from ...thermal.features import Recipe
from ...thermal.progress import Steps
from ...thermal.region import Region
from ..errors import InputError
from ..exam import Exam
from ..exam_model import check_exam_model
from ..scoring import examine
from ..tables import label_key
from ..version import VERSION
from .changes import write_details, write_outcome
from .database import DamagedStoreError, Database, insert, log, now, operator, reading, writing
from .listing import case_row, details_of, find_row
from .pictures import PackedView, file_sha256, pack, picture_sha256, unpack
from .records import Details, Outcome, check_study_id
from .rows import measurements
from .stored_models import keep_model, model_content, read_model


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
    study_id = check_study_id(study_id)
    # The slow work comes first, so that other windows wait only for the writing.
    hashes = [file_sha256(Path(path)) for path in recordings] or [None] * len(exam.views)
    packed = [(pack(view), picture_sha256(view)) for view in exam.views]
    with writing() as db:
        case = _open_case(db, study_id, exam, correct_side)
        views = [
            _keep_view(db, case["id"], *view, sha256)
            for view, sha256 in zip(packed, hashes, strict=True)
        ]
        number = _keep_exam(db, case["id"], exam, views)
        if details:
            write_details(db, case, replace(details_of(case), **details.known()))
        if outcome and case["outcome"] not in (None, outcome):
            raise InputError(
                f"“{case['study_id']}” is saved with the outcome {case['outcome']}, not "
                f"{outcome}. Amend the case first if the saved outcome is wrong."
            )
        if outcome:
            write_outcome(db, case, outcome)
        return number


def open_exam(number: int, model: FuzzyModel | None = None) -> Exam:
    """Make a saved exam again, with the model that first scored it or with another.

    The exam holds its score even under blinding: ask ``score_is_hidden`` before showing it.
    """
    with reading() as db:
        row = db.execute(
            "SELECT injured, setup, model_id FROM exams JOIN scores ON scores.id = score_id "
            "WHERE exams.id = ?",
            (number,),
        ).fetchone()
        if row is None:
            raise InputError(f"There is no saved exam number {number}.")
        setup = json.loads(row["setup"])
        packed = [_read_view(db, view) for view in setup["views"]]
        recipe = None if model else Recipe.from_json(setup["recipe"])
        model = model or read_model(db, row["model_id"])
    return examine(
        [unpack(view) for view in packed],
        row["injured"],
        model=model,
        regions={side: Region.from_points(xy) for side, xy in setup["regions"].items()},
        swap_sides=setup["swap_sides"],
        recipe=recipe,
    )


def rescore_steps(model: FuzzyModel, study_ids: Sequence[str] | None = None) -> Steps[int]:
    """Add a model's score to some cases or all, beside their earlier ones. Counts those added."""
    check_exam_model(model)
    with reading() as db:
        if study_ids is None:
            numbers = [row[0] for row in db.execute("SELECT exam_id FROM cases ORDER BY id")]
        else:
            numbers = [case_row(db, study_id)["exam_id"] for study_id in study_ids]
        scored = db.execute(
            "SELECT exam_id FROM scores JOIN models ON models.id = model_id "
            "WHERE content_sha256 = ?",
            (model_content(model)[1],),
        )
        waiting = sorted(set(numbers) - {row[0] for row in scored})
    for done, number in enumerate(waiting):
        yield done / len(waiting)
        exam = open_exam(number, model)
        with writing() as db:
            if row := db.execute("SELECT case_id FROM exams WHERE id = ?", (number,)).fetchone():
                _add_later_score(db, row[0], number, exam)
    return len(waiting)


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


def _keep_view(
    db: Database, case_id: int, packed: PackedView, picture: str, file: str | None
) -> int:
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


def _read_view(db: Database, number: int) -> PackedView:
    row = db.execute("SELECT * FROM views WHERE id = ?", (number,)).fetchone()
    packed = PackedView(row["header"], row["arrays"])
    if packed.sha256 != row["content_sha256"]:
        raise DamagedStoreError("A saved picture has been damaged. Restore a sound backup.")
    return packed


def _keep_exam(db: Database, case_id: int, exam: Exam, views: list[int]) -> int:
    regions = {side: region.vertices_xy for side, region in exam.regions_by_hand.items()}
    setup = {"views": views, "regions": regions, "swap_sides": exam.swap_sides}
    same = db.execute(
        "SELECT id, setup FROM exams WHERE case_id = ? AND injured = ? AND recipe = ?",
        (case_id, exam.injured, exam.recipe.name),
    )
    wanted = json.loads(json.dumps(setup)).items()
    number = next((row[0] for row in same.fetchall() if wanted <= json.loads(row[1]).items()), None)
    if number is None:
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
            setup=json.dumps(setup | {"recipe": exam.recipe.to_json()}),
        )
        score_id = _add_score(db, number, keep_model(db, exam.model), exam)
        db.execute("UPDATE exams SET score_id = ? WHERE id = ?", (score_id, number))
        result = f"no result ({exam.no_result.code})" if exam.no_result else "scored"
        what = f"Exam {number} saved: {exam.injured} wrist, {result}, model “{exam.model.name}”."
        log(db, what, case_id)
    else:
        _add_later_score(db, case_id, number, exam)
    # A failed second attempt does not displace a sound first one.
    db.execute(
        "UPDATE cases SET exam_id = (SELECT id FROM exams WHERE case_id = :case AND injured = "
        ":side ORDER BY features IS NULL, id DESC LIMIT 1) WHERE id = :case",
        {"case": case_id, "side": exam.injured},
    )
    return number


def _add_later_score(db: Database, case_id: int, number: int, exam: Exam) -> None:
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
