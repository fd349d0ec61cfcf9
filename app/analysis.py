"""From files to an exam."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from ..models import FuzzyModel, load_model
from ..thermal.average import Average
from ..thermal.features import Recipe
from ..thermal.formats import open_recording
from ..thermal.progress import Steps, finish, part
from ..thermal.recording import ReadSettings
from ..thermal.region import Region
from ..thermal.tracking import average_recording
from ..thermal.wrist import Side
from .errors import InputError
from .exam import Exam
from .exam_model import check_exam_model, embedded_model
from .placement import view_of
from .region_file import load_regions
from .scoring import check_side, examine

AnyPath: TypeAlias = str | PathLike[str]


def read_view(
    path: AnyPath,
    settings: ReadSettings | None = None,
    *,
    regions: Sequence[Region] = (),
    threads: int | None = None,
) -> Steps[Average]:
    """Track and average one file. ``regions`` are tracked too, where no wrist is found there."""
    with open_recording(path, **asdict(settings or ReadSettings())) as recording:
        return (yield from average_recording(recording, regions=regions, threads=threads))


def analyse_steps(
    path: AnyPath,
    injured: Side,
    *,
    other: AnyPath | None = None,
    roi: AnyPath | Mapping[Side, Region] | None = None,
    model: AnyPath | FuzzyModel | None = None,
    swap_sides: bool | None = None,
    settings: ReadSettings | None = None,
    recipe: Recipe | None = None,
    threads: int | None = None,
) -> Steps[Exam]:
    """Do what ``analyse`` does, reporting progress."""
    injured = check_side(injured)
    if not isinstance(model, FuzzyModel):
        model = embedded_model() if model is None else load_model(model)
    check_exam_model(model)
    if roi is None or isinstance(roi, Mapping):
        regions = {check_side(side): region for side, region in (roi or {}).items()}
    else:
        regions = load_regions(Path(roi), injured)
    paths = [path] if other is None else [path, other]
    if other is not None and Path(other).resolve() == Path(path).resolve():
        raise InputError(f"{other} is given for both wrists. Name the other wrist's recording.")
    if other is not None and swap_sides:
        raise InputError(
            "With a recording of each wrist there are no sides to swap. Name the injured wrist's "
            "recording first."
        )

    views = []
    for number, source in enumerate(paths):
        drawn = [
            regions[side]
            for side in sorted(regions)
            if view_of(side, injured, len(paths), swap_sides) == number
        ]
        steps = read_view(source, settings, regions=drawn, threads=threads)
        views.append((yield from part(steps, number / len(paths), (number + 1) / len(paths))))
    return examine(
        views, injured, model=model, regions=regions, swap_sides=swap_sides, recipe=recipe
    )


def analyse(
    path: AnyPath,
    injured: Side,
    *,
    other: AnyPath | None = None,
    roi: AnyPath | Mapping[Side, Region] | None = None,
    model: AnyPath | FuzzyModel | None = None,
    swap_sides: bool | None = None,
    **settings: Any,
) -> Exam:
    """Score the injured wrist in a recording.

    Parameters
    ----------
    path
        A recording of both wrists or, with ``other``, of the injured one.
    injured
        The child's own "left" or "right".
    other
        The other wrist, filmed apart.
    roi
        Regions to use in place of the proposed ones: a file, or a ``Region`` for each side.
    model
        A model or its file; the embedded demonstration by default.
    swap_sides
        True where the picture is a mirror image; False to confirm that it is not.
    **settings
        The keywords of ``open_recording``.
    """
    return finish(
        analyse_steps(
            path,
            injured,
            other=other,
            roi=roi,
            model=model,
            swap_sides=swap_sides,
            settings=ReadSettings(**settings),
        )
    )
