"""From averaged pictures to an exam. Quick enough to follow a drag."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..models import FuzzyModel
from ..thermal import quality
from ..thermal.anatomy import has_other_limb, limb_width_px
from ..thermal.arrays import Image
from ..thermal.average import Average
from ..thermal.features import LEVEL_FEATURES, WARMEST_CELLS, Recipe, cell_statistics, cut_cells
from ..thermal.quality import NoResult
from ..thermal.region import Region
from ..thermal.wrist import SIDES, Side, opposite
from .errors import InputError
from .exam import Exam, Reading, Spread
from .exam_model import check_exam_model, embedded_model
from .placement import Placement, place_wrists, view_of

SPREAD_SHIFT_PX = 3


def check_side(injured: object) -> Side:
    for side in SIDES:
        if isinstance(injured, str) and injured.strip().lower() == side:
            return side
    raise InputError(f"The injured side must be 'left' or 'right', not {injured!r}.")


def examine(
    views: Sequence[Average],
    injured: Side,
    *,
    model: FuzzyModel | None = None,
    regions: Mapping[Side, Region] | None = None,
    swap_sides: bool | None = None,
    recipe: Recipe | None = None,
) -> Exam:
    """Measure and score the injured wrist.

    Parameters
    ----------
    views
        One recording of both wrists, or the injured wrist's and then the other's.
    model
        The embedded demonstration by default.
    regions
        Drawn by hand, in place of the proposed ones.
    swap_sides
        True if the sides are the other way round from those found, False if the user confirmed
        them, None if nobody has looked.
    recipe
        For collecting training features only. Where it is not the model's there is no score.
    """
    injured = check_side(injured)
    model = model or embedded_model()
    trained = check_exam_model(model)
    recipe = recipe or trained
    placed = place_wrists(views, injured, regions=regions, swap_sides=swap_sides)
    wrists = {side: read_wrist(views[place.view], place, recipe) for side, place in placed.items()}
    hurt, other = wrists.get(injured), wrists.get(opposite(injured))
    exam = Exam(
        injured, tuple(views), swap_sides, model, recipe, wrists, _notes(views, hurt, other)
    )

    problem = _check_sides(exam)
    if hurt is None or problem:
        return replace(exam, no_result=problem)
    reference_c = other.mean_c if other and not other.problem else None
    if reference_c is not None and hurt.mean_c is not None and not hurt.problem:
        exam = replace(exam, difference_c=hurt.mean_c - reference_c)
    wrong_scale = quality.check_scale(_width_px(views, hurt), trained.wrist_width_px)
    problem = hurt.problem or quality.check_difference(injured, exam.difference_c or 0.0)
    if problem:
        # Skin seen from too close can pass for a hem or a blur, so the scale is the truer reason.
        if wrong_scale and problem.code in ("covered", "out-of-focus") and hurt.placement.by_hand:
            problem = wrong_scale
        return replace(exam, no_result=problem)

    features = cell_statistics(hurt.cells, reference_c=reference_c)
    exam = replace(exam, features=features)
    if features is None:
        problem = wrong_scale or quality.check_cells(injured, hurt.cells.count) or _UNIFORM
        return replace(exam, no_result=problem)
    problem = wrong_scale or _check_inputs(exam, trained, reference_c)
    if problem:
        return replace(exam, no_result=problem)
    explanation = model.explain(_row(model, features))
    if not explanation.covered:
        return replace(exam, no_result=_not_covered(explanation.why_uncovered))
    spread = _spread(exam, hurt.placement, reference_c, explanation.score)
    return replace(exam, explanation=explanation, spread=spread)


def read_wrist(average: Average, place: Placement, recipe: Recipe) -> Reading:
    usable = place.region.mask(average.skin.shape) & average.skin
    skin_c = average.picture_c[usable]
    if place.limb:
        problem = quality.check_frames(place.side, place.limb)
    else:
        problem = None if average.is_still or not skin_c.size else _untracked(place.side)
    wrist = None if place.by_hand else place.wrist
    surface = quality.check_surface(place.side, average, place.region, proposed_for=wrist)
    # A splint or a glare defeats the tracker, and holding still would be no remedy.
    if problem is None or (place.limb and surface and surface.code in ("covered", "saturated")):
        problem = surface
    return Reading(
        place,
        cut_cells(average.picture_c, usable, recipe=recipe),
        float(skin_c.mean(dtype=np.float64)) if skin_c.size else None,
        problem,
    )


def _width_px(views: Sequence[Average], reading: Reading) -> float | None:
    place = reading.placement
    if place.wrist:
        return place.wrist.width_px
    enough_skin = reading.cells.count >= WARMEST_CELLS
    return limb_width_px(views[place.view].skin, place.region) if enough_skin else None


def _row(model: FuzzyModel, features: Mapping[str, float]) -> list[float]:
    return [features[name.lower()] for name in model.feature_names]


def _spread(exam: Exam, place: Placement, reference_c: float | None, score: float) -> Spread:
    average = exam.views[place.view]

    def rescore(trials: list[tuple[Image, Region]]) -> tuple[float, float]:
        rows = []
        for picture_c, region in trials:
            usable = region.mask(picture_c.shape) & average.skin
            cells = cut_cells(picture_c, usable, recipe=exam.recipe)
            if features := cell_statistics(cells, reference_c=reference_c):
                rows.append(_row(exam.model, features))
        scores = [score, *(exam.model.score(rows).tolist() if rows else ())]
        return min(scores), max(scores)

    step = SPREAD_SHIFT_PX
    moves = [(step, 0), (-step, 0), (0, step), (0, -step)]
    shifts = rescore([(average.picture_c, place.region.moved(*move)) for move in moves])
    if average.half_gap_c is None:
        return Spread(shifts, None)
    gap_c = average.half_gap_c.astype(np.float32)
    halves_c = (average.picture_c + gap_c, average.picture_c - gap_c)
    return Spread(shifts, rescore([(half_c, place.region) for half_c in halves_c]))


def _notes(
    views: Sequence[Average], hurt: Reading | None, other: Reading | None
) -> tuple[str, ...]:
    notes = []
    if any(view.info.simulated for view in views):
        notes.append("This is a simulated recording.")
    if any(view.is_still for view in views):
        notes.append("This is a single still picture, so it is noisier than a video's average.")
    if hurt and hurt.placement.wrist is None:
        notes.append("No wrist was found at the drawn region, so its place is unchecked.")
    if other is None:
        notes.append("The other wrist was not measured, so there is no difference between them.")
    elif other.problem:
        notes.append(f"There is no difference between the wrists to show. {other.problem.reason}")
    notes += [warning for view in views for warning in view.info.warnings]
    return tuple(dict.fromkeys(notes))


def _check_sides(exam: Exam) -> NoResult | None:
    """Make sure that what is about to be scored is the wrist that the user called injured."""
    hurt = exam.wrists.get(exam.injured)
    average = exam.views[view_of(exam.injured, exam.injured, len(exam.views), exam.swap_sides)]
    wrists = [limb.wrist for limb in average.limbs if limb.wrist]
    found = len(wrists)
    if hurt is None:
        if found == 1 and has_other_limb(average.picture_c, wrists[0]):
            return _SECOND_LIMB
        return _UNPLACED[min(found, 2)]
    for side, reading in exam.wrists.items():
        if reading.placement.on_other_side:
            return NoResult(
                "crossed-regions",
                f"The region for the {side} wrist lies on the child's {opposite(side)} wrist or "
                "arm.",
                "Move the region, or swap the sides if they are the wrong way round.",
                drawing_helps=True,
            )
    if average.info.mirrored and found > 1 and exam.swap_sides is None:
        return NoResult(
            "mirrored",
            "The camera was set to mirror its picture, so left and right are in doubt.",
            "Check LEFT and RIGHT in the window and confirm or swap them (on the command line, "
            "--keep-sides or --swap-sides).",
        )
    return None


def _check_inputs(exam: Exam, trained: Recipe, reference_c: float | None) -> NoResult | None:
    if exam.recipe.name != trained.name:
        return NoResult(
            "other-recipe",
            f"The features were measured by the {exam.recipe.name} recipe, and the model learned "
            f"from {trained.name}.",
            "Train a model on these features, or measure by the model's recipe.",
        )
    if reference_c is None and LEVEL_FEATURES & {name.lower() for name in exam.model.feature_names}:
        other = exam.wrists.get(opposite(exam.injured))
        return (other.problem if other else None) or NoResult(
            "no-other-wrist",
            "This model compares the two wrists, and the other wrist was not found.",
            "Add a recording of the other wrist, or draw its region.",
            drawing_helps=True,
        )
    return None


def _untracked(side: Side) -> NoResult:
    return NoResult(
        "untracked",
        f"The {side} wrist's region lies away from what was tracked, so the average is not steady "
        "there.",
        "Move the region back onto the wrist, or open the recording to track it where it is.",
        drawing_helps=True,
    )


def _not_covered(why: str | None) -> NoResult:
    return NoResult(
        "not-covered",
        f"This wrist is unlike those that the model learned from. {why}",
        "Check that the region lies on bare skin at the wrist. If it does, this model cannot "
        "score this child.",
        drawing_helps=True,
    )


_UNIFORM = NoResult(
    "uniform",
    "The warmest cells all have exactly the same temperature, which skin never does.",
    "Use the camera's own file, or export it again without clipping or rounding.",
)
_SECOND_LIMB = NoResult(
    "one-wrist",
    "Only one wrist was found, and another hand or something warm lies beside it. The injured "
    "wrist may be covered, cold or out of view.",
    "Clear the table and record again with the injured wrist bare and in view, or draw its region "
    "by hand.",
    drawing_helps=True,
)
# By the number of wrists that were found.
_UNPLACED = (
    NoResult(
        "no-wrist",
        "No wrist was found in the picture.",
        "Record again with both hands and bare forearms flat on the table and in view. If a wrist "
        "is there, draw its region by hand.",
        drawing_helps=True,
    ),
    NoResult(
        "one-wrist",
        "Only one wrist was found, and the picture cannot tell whether it is the injured one.",
        "Add the recording of the other wrist, or draw the region on the injured wrist by hand.",
        drawing_helps=True,
    ),
    NoResult(
        "sides-unclear",
        "The picture does not show which wrist is the left and which the right.",
        "Record again with only the child's forearms in view, side by side and uncrossed, or draw "
        "each side's region by hand.",
        drawing_helps=True,
    ),
)
