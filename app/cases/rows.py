"""An exam as one row of a table. ``batch``, the export and training all use these columns."""

import json
import sqlite3
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from ...thermal.features import FEATURE_NAMES
from ..exam import Exam
from .database import blinded, reading
from .listing import STANDING, details_of, export_code
from .records import AWAITING, FRACTURE, NO_FRACTURE, describe_detail

TableRow: TypeAlias = dict[str, Any]

SCORED, FEATURES_ONLY, NO_RESULT, ERROR = "scored", "features only", "no result", "error"
HIDDEN_NOTE = "hidden until the outcome is entered"
DEMONSTRATION_NOTE = "demonstration"

RESULT_COLUMNS = {
    "status": f"“{SCORED}”; “{FEATURES_ONLY}” where the wrist was measured but the model cannot "
    f"score it; or “{NO_RESULT}” where it could not be measured.",
    "score": "Research score as first given. Higher is more like the training fractures. It is "
    "not a probability and cannot rule out a fracture.",
    "score_note": f"“{DEMONSTRATION_NOTE}” where the model learned from simulated wrists, so that "
    f"its score has no clinical meaning; “{HIDDEN_NOTE}” under blinding.",
    "score_low": "Lowest score with the region moved a few pixels, or from half of the frames.",
    "score_high": "Highest score under the same changes.",
    "model": "Name of the model that gave the score.",
    "trained_on": "What that model learned from.",
    "no_result": "Fixed code for why there are no features. Such a row never trains a model.",
    "reason": "Why there is no score.",
    "remedy": "What to do about it.",
    **{
        name: f"The {meaning} of the injured wrist's 50 warmest cells{unit}."
        for name, meaning, unit in (
            ("max", "highest", ", less the other wrist's mean, in °C"),
            ("min", "lowest", ", less the other wrist's mean, in °C"),
            ("mean", "mean", ", less the other wrist's mean, in °C"),
            ("median", "median", ", less the other wrist's mean, in °C"),
            ("mode", "mode", ", less the other wrist's mean, to 0.1 °C"),
            ("std", "standard deviation (n − 1)", ", in °C"),
            ("skewness", "skewness", ""),
            ("kurtosis", "kurtosis", " (3 for a normal distribution)"),
            ("iqr", "interquartile range (Hazen)", ", in °C"),
        )
    },
    "difference_c": "Mean of the injured wrist's region less that of the other, in °C.",
    "wrist_width_px": "Width of the injured wrist in the picture, in pixels.",
    "recipe": "How cells were laid out: “averaged-grid” or the paper's “single-grid”.",
    "source": "“camera”, or “simulated” for a recording that wristscan made.",
}


@dataclass(frozen=True)
class TrainingSet:
    rows: list[TableRow]  # one for each child; "xray" is FRACTURE or NO_FRACTURE
    left_out: Mapping[str, int]  # why -> how many children


def measurements(exam: Exam) -> TableRow:
    hurt = exam.wrists.get(exam.injured)
    wrist = hurt.placement.wrist if hurt else None
    return {name: (exam.features or {}).get(name) for name in FEATURE_NAMES} | {
        "difference_c": exam.difference_c,
        "wrist_width_px": float(wrist.width_px) if wrist else None,
        "recipe": exam.recipe.name,
        "source": _source(any(view.info.simulated for view in exam.views)),
    }


def exam_row(exam: Exam) -> TableRow:
    """Fill ``RESULT_COLUMNS``."""
    spread, problem, model = exam.spread, exam.no_result, exam.model
    result = {
        "score": exam.score,
        "low": spread and spread.low,
        "high": spread and spread.high,
        **{name: problem and getattr(problem, name) for name in ("code", "reason", "remedy")},
        "name": model.name,
        "trained_on": model.trained_on,
        "demonstration": model.is_demonstration,
    }
    return _result(result, measured=bool(exam.features)) | measurements(exam)


def without_score(row: TableRow) -> TableRow:
    """Give a row as blinding shows it."""
    if row.get("status") != SCORED:
        return row
    return row | {"score": None, "score_low": None, "score_high": None, "score_note": HIDDEN_NOTE}


def case_rows() -> list[TableRow]:
    """Give a row for each child, in the order of enrolment, with any later model's score too."""
    with reading() as db:
        hide = blinded(db)
        latest = db.execute(
            "SELECT exam_id, max(scores.id), score, name, demonstration FROM scores JOIN models "
            "ON models.id = model_id GROUP BY exam_id HAVING count(*) > 1"
        )
        rescored = {row["exam_id"]: row for row in latest}
        cases = db.execute(
            "SELECT cases.*, simulated, recipe, difference_c, wrist_width_px, features, score, "
            f"low, high, code, reason, remedy, name, trained_on, demonstration FROM {STANDING} "
            "ORDER BY cases.id"
        )
        return [_case_row(case, rescored.get(case["exam_id"]), hide) for case in cases]


def training_set() -> TrainingSet:
    """Give the children who have features and a definite outcome, and count the others."""
    rows, left_out = [], Counter[str]()
    for row in case_rows():
        if row["no_result"]:
            left_out[NO_RESULT] += 1
        elif row["xray"] in (FRACTURE, NO_FRACTURE):
            rows.append(row)
        else:
            left_out[row["xray"] or AWAITING] += 1
    return TrainingSet(rows, dict(left_out))


def _case_row(case: sqlite3.Row, later: sqlite3.Row | None, hide: bool) -> TableRow:
    features = json.loads(case["features"] or "{}")
    row = {"id": case["study_id"], "injured": case["injured"], "xray": case["outcome"]}
    row["code"] = export_code(case)
    for name, value in details_of(case).known().items():
        row[name] = describe_detail(value) if isinstance(value, bool) else value
    row |= _result(case, measured=bool(features))
    row |= {name: features.get(name) for name in FEATURE_NAMES}
    row |= {name: case[name] for name in ("difference_c", "wrist_width_px", "recipe")}
    row["source"] = _source(case["simulated"])
    if hide and case["outcome"] is None:
        return without_score(row)
    if later:
        row["latest_score"], row["latest_model"] = later["score"], later["name"]
        row["latest_score_note"] = _note(later)
    return row


def _result(result: Mapping[str, Any] | sqlite3.Row, *, measured: bool) -> TableRow:
    unscored = FEATURES_ONLY if measured else NO_RESULT
    return {
        "status": unscored if result["score"] is None else SCORED,
        "score": result["score"],
        "score_note": _note(result),
        "score_low": result["low"],
        "score_high": result["high"],
        "model": result["name"],
        "trained_on": result["trained_on"],
        "no_result": None if measured else result["code"],
        "reason": result["reason"],
        "remedy": result["remedy"],
    }


def _note(result: Mapping[str, Any] | sqlite3.Row) -> str | None:
    return DEMONSTRATION_NOTE if result["demonstration"] and result["score"] is not None else None


def _source(simulated: bool) -> str:
    return "simulated" if simulated else "camera"
