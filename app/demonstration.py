"""Rebuild the embedded model: ``python -m wristscan.app.demonstration``."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from ..models import AnfisClassifier, FuzzyModel
from ..resources import EMBEDDED_MODEL
from ..thermal.features import (
    DEFAULT_FEATURES,
    FEATURE_LABELS,
    FEATURE_UNITS,
    Recipe,
    cell_statistics,
)
from ..thermal.parallel import map_in_order
from ..thermal.progress import Steps, finish
from ..thermal.simulation import Scenario, Scene, cohort, write_recording
from .analysis import read_view
from .cli.terminal import run_with_progress
from .placement import place_wrists
from .scoring import read_wrist

CHILDREN = 800
FRAMES = 40  # a cell's noise is then 0.5 mK, far below any feature
SEED = 1


def measure_child(scenario: Scenario) -> list[float] | None:
    """Film a child into a SEQ, and measure it as an exam does: the features, then the width."""
    scene = Scene(scenario)
    with TemporaryDirectory() as folder:
        path = Path(folder, "child.seq")
        finish(write_recording(scene, path))
        average = finish(read_view(path, threads=1))
    place = place_wrists([average], scene.truth.injured).get(scene.truth.injured)
    if place is None or place.wrist is None:
        return None
    reading = read_wrist(average, place, Recipe())
    features = None if reading.problem else cell_statistics(reading.cells, reference_c=None)
    if features is None:
        return None
    return [*(features[name] for name in DEFAULT_FEATURES), place.wrist.width_px]


def build_model(scenarios: Sequence[Scenario], seed: int) -> Steps[FuzzyModel]:
    rows, fractured = [], []
    with closing(map_in_order(measure_child, scenarios)) as measured:
        for done, (scenario, row) in enumerate(zip(scenarios, measured, strict=True), 1):
            if row is not None:
                rows.append(row)
                fractured.append(scenario.injury == "fracture")
            yield done / len(scenarios)
    table = np.array(rows)
    # All three features have long tails, which would otherwise take most of the rules.
    classifier = AnfisClassifier(method="shrunk", n_rules=9, log_skewed=True, random_state=seed)
    return replace(
        classifier.fit(table[:, :-1], fractured).model_,
        name="Demonstration ANFIS",
        trained_on="simulated",
        class_labels=("sprain", "fracture"),
        feature_names=DEFAULT_FEATURES,
        feature_labels=tuple(FEATURE_LABELS[name] for name in DEFAULT_FEATURES),
        feature_units=tuple(FEATURE_UNITS[name] for name in DEFAULT_FEATURES),
        recipe=Recipe(wrist_width_px=round(float(np.median(table[:, -1])), 1)).to_json(),
    )


@click.command(context_settings={"show_default": True})
@click.argument("out", type=click.Path(path_type=Path), default=EMBEDDED_MODEL)
@click.option("--children", type=click.IntRange(20, 10_000), default=CHILDREN)
@click.option("--frames", type=click.IntRange(1, 300), default=FRAMES)
@click.option("--seed", type=click.IntRange(0), default=SEED)
def main(out: Path, children: int, frames: int, seed: int) -> None:
    """Train the demonstration model on a simulated cohort, and write it to OUT."""
    model = run_with_progress(build_model(cohort(children, seed, frames), seed), "Measuring")
    model.save(out)
    click.echo(f"Trained on {model.n_cases} of {children} simulated children, and wrote {out}.")


if __name__ == "__main__":
    main()
