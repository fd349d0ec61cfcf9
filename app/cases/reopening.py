"""Making an exam again from what was saved, with its own model or a later one."""

import json
from collections.abc import Sequence

from ...models import FuzzyModel
from ...thermal.features import Recipe
from ...thermal.progress import Steps
from ...thermal.region import Region
from ..errors import InputError
from ..exam import Exam
from ..exam_model import check_exam_model
from ..scoring import examine
from .database import DamagedStoreError, Database, reading, writing
from .listing import case_row
from .pictures import PackedView, unpack
from .saving import add_later_score
from .stored_models import read_model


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
            "SELECT exam_id FROM scores JOIN models ON models.id = model_id WHERE fingerprint = ?",
            (model.fingerprint,),
        )
        waiting = sorted(set(numbers) - {row[0] for row in scored})
    for done, number in enumerate(waiting):
        yield done / len(waiting)
        exam = open_exam(number, model)
        with writing() as db:
            if row := db.execute("SELECT case_id FROM exams WHERE id = ?", (number,)).fetchone():
                add_later_score(db, row[0], number, exam)
    return len(waiting)


def _read_view(db: Database, number: int) -> PackedView:
    row = db.execute("SELECT * FROM views WHERE id = ?", (number,)).fetchone()
    packed = PackedView(row["header"], row["arrays"])
    if packed.sha256 != row["content_sha256"]:
        raise DamagedStoreError("A saved picture has been damaged. Restore a sound backup.")
    return packed
