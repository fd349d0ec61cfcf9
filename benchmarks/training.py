"""How long `wristscan train` takes, and whether the figures that it reports hold on new cases.

Run: python -m benchmarks.training
"""

import statistics
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path

import click
import numpy as np

from wristscan.app.tables import write_csv
from wristscan.app.training_settings import Settings
from wristscan.models.evaluation.dataset import Dataset
from wristscan.models.evaluation.fitting import fit_model
from wristscan.models.evaluation.metrics import measure
from wristscan.models.evaluation.validation import cross_validate
from wristscan.thermal.features import DEFAULT_FEATURES
from wristscan.thermal.progress import finish

TARGET_S = 5
CASES = 40
NEW_CASES = 5000


def draw(cases: int, gap: float, rng: np.random.Generator) -> Dataset:
    """Three normal features, of which the first is ``gap`` SDs higher in positive cases."""
    labels = np.arange(cases) % 2 == 0
    rows = rng.normal(size=(cases, 3))
    rows[:, 0] += gap * labels
    return Dataset(rows, labels, DEFAULT_FEATURES)


def time_command(folder: Path, cases: int, *options: str) -> float:
    data = draw(cases, 1.2, np.random.default_rng(0))
    rows = [
        {"xray": "fracture" if label else "sprain", **dict(zip(DEFAULT_FEATURES, row, strict=True))}
        for label, row in zip(data.labels, data.rows.tolist(), strict=True)
    ]
    write_csv(folder / "cases.csv", list(rows[0]), rows)
    program = Path(sysconfig.get_path("scripts"), "wristscan")
    command = [str(program), "train", "cases.csv", "--out", "model.json", *options]
    times_s = []
    for _ in range(3):
        started_s = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        times_s.append(time.perf_counter() - started_s)
    return statistics.median(times_s)


def study(gap: float, rng: np.random.Generator) -> list[float]:
    """Validate the default model on one small study, then try it on many new cases."""
    settings, data, new = Settings(), draw(CASES, gap, rng), draw(NEW_CASES, gap, rng)

    def trainer(training, watched):
        return (yield from fit_model(settings.classifier(), training)).score

    [validation] = finish(cross_validate(data, [trainer]))
    point, area = settings.judge(validation), validation.auc
    truth = measure(new.labels, finish(trainer(data, None))(new.rows), point.threshold)
    figures = []
    for name in ("auc", "sensitivity", "specificity"):
        found = point.estimates.get(name, area)
        figures.append([found.value, truth[name], found.low <= truth[name] <= found.high])
    overstated = truth["sensitivity"] < point.estimates["sensitivity"].low
    return [*np.ravel(figures), overstated, area.low > 0.5]


@click.command()
@click.option("--studies", default=150, show_default=True, help="For each strength of signal.")
def main(studies: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        for cases, options in (
            (CASES, ()),
            (CASES, ("--report", "report.html")),
            (CASES, ("--model", "gwo-fnn")),
            (10 * CASES, ()),
            (100 * CASES, ()),
        ):
            target = f" (target: under {TARGET_S} s)" if cases == CASES and not options else ""
            seconds = time_command(Path(name), cases, *options)
            print(
                f"train, {cases:,} cases {' '.join(options)}: {seconds:.2f} s{target}", flush=True
            )
    if not studies:
        return
    print(
        f"\n{studies} studies of {CASES} cases: reported / on new cases / interval held the truth"
    )
    print("| Gap, SD | AUC | Sensitivity | Specificity | Sensitivity overstated | Beat chance |")
    rng = np.random.default_rng(0)
    for gap in (0, 1.2, 2.5):
        *means, overstated, better = np.mean([study(gap, rng) for _ in range(studies)], axis=0)
        cells = [f"{a:.3f} / {b:.3f} / {held:.0%}" for a, b, held in np.reshape(means, (3, 3))]
        print(f"| {gap} | {' | '.join(cells)} | {overstated:.1%} | {better:.0%} |", flush=True)


if __name__ == "__main__":
    main()
