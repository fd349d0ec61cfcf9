"""An exam: the plain value that the window, terminal, batch, report and case store all show."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from ..models import Explanation, FuzzyModel
from ..thermal.average import Average
from ..thermal.features import Cells, Recipe
from ..thermal.quality import NoResult
from ..thermal.region import Region
from ..thermal.wrist import Side, opposite
from .exam_model import RESEARCH_USE, describe_doubt, describe_threshold, describe_training
from .placement import Placement
from .pushes import figure
from .version import VERSION

JSON_VERSION = 1


@dataclass(frozen=True)
class Reading:
    """What was measured on one wrist."""

    placement: Placement
    cells: Cells
    mean_c: float | None  # of the skin in the region
    problem: NoResult | None

    def to_json(self) -> dict[str, Any]:
        place = self.placement
        dropped = dict(place.limb.dropped) if place.limb else {}
        return {
            "side": place.side,
            "centre_xy": list(place.wrist.centre_xy if place.wrist else place.region.centre_xy),
            "width_px": place.wrist.width_px if place.wrist else None,
            "roi": [list(xy) for xy in place.region.vertices_xy],
            "roi_by_hand": place.by_hand,
            "cells": self.cells.count,
            "mean_c": self.mean_c,
            "frames_used": place.limb.frames_used if place.limb else None,
            "dropped_frames": sorted(dropped),
            "drop_reasons": {str(frame): dropped[frame] for frame in sorted(dropped)},
        }


@dataclass(frozen=True)
class Spread:
    """The lowest and highest score when the measurement is repeated a little differently."""

    shifts: tuple[float, float]  # with the region moved a few pixels each way
    halves: tuple[float, float] | None  # from each half of the recording; None for a still

    @property
    def low(self) -> float:
        return min(self.shifts + (self.halves or ()))

    @property
    def high(self) -> float:
        return max(self.shifts + (self.halves or ()))


@dataclass(frozen=True, eq=False)
class Exam:
    """Either ``explanation`` and ``spread`` are set, or ``no_result`` is."""

    injured: Side
    views: tuple[Average, ...]  # one recording, or one for each wrist
    swap_sides: bool | None
    model: FuzzyModel
    recipe: Recipe
    wrists: Mapping[Side, Reading]  # lacks a side that was not found
    notes: tuple[str, ...] = ()
    difference_c: float | None = None  # the injured region's mean less the other's
    features: Mapping[str, float] | None = None  # also set when only the model refuses them
    explanation: Explanation | None = None
    spread: Spread | None = None
    no_result: NoResult | None = None

    @property
    def score(self) -> float | None:
        return self.explanation.score if self.explanation else None

    @property
    def regions_by_hand(self) -> dict[Side, Region]:
        """With the other fields, what ``examine`` needs to make this exam again."""
        placements = (reading.placement for reading in self.wrists.values())
        return {place.side: place.region for place in placements if place.by_hand}

    @property
    def injured_view(self) -> Average:
        reading = self.wrists.get(self.injured)
        return self.views[reading.placement.view if reading else 0]

    @property
    def cautions(self) -> str:
        """Say why the score's side of the threshold may mislead; empty if there is no reason."""
        if self.score is None or self.spread is None:
            return ""
        threshold, words = self.model.threshold, [describe_doubt(self.model)]
        if not self.model.is_demonstration and self.spread.low < threshold <= self.spread.high:
            words.append("The spread crosses the threshold, so a repeat could fall either side.")
        if self.score < threshold and figure(self.score) == figure(threshold):
            words.append("Before rounding, the score is just below the threshold.")
        return " ".join(filter(None, words))

    def to_json(self, *, blinded: bool = False) -> dict[str, Any]:
        """Give what ``analyse --json`` prints."""
        explanation = None if blinded else self.explanation
        score = explanation.score if explanation else None
        roles = {"injured": self.injured, "contralateral": opposite(self.injured)}
        return {
            "version": JSON_VERSION,
            "software": f"wristscan {VERSION}",
            "score": score,
            "spread": asdict(self.spread) if self.spread and explanation else None,
            "blinded": blinded,
            "no_result": asdict(self.no_result) if self.no_result else None,
            "against_threshold": None if score is None else describe_threshold(self.model, score),
            "cautions": (self.cautions or None) if explanation else None,
            "summary": explanation.summary if explanation else None,
            "features": dict(self.features) if self.features else None,
            "difference_c": self.difference_c,
            "baseline": explanation.baseline if explanation else None,
            "rules": [
                {
                    name: getattr(rule, name)
                    for name in ("text", "firing", "strength", "output", "contribution")
                }
                for rule in (explanation.rules if explanation else ())
            ],
            "wrists": {
                role: self.wrists[side].to_json() if side in self.wrists else None
                for role, side in roles.items()
            },
            "model": {
                "name": self.model.name,
                "trained_on": self.model.trained_on,
                "demonstration": self.model.is_demonstration,
                "description": describe_training(self.model),
                "threshold": self.model.threshold,
                "fingerprint": self.model.fingerprint,
                "recipe": self.recipe.name,
            },
            "recordings": [
                asdict(view.info)
                | {"still": view.is_still, "reference_frame": view.reference_frame}
                for view in self.views
            ],
            "notes": list(self.notes),
            "notice": RESEARCH_USE,
        }
