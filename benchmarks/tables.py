"""The GWO-FNN paper's eight tables: our accuracies and AUCs beside the published accuracies.

WRISTSCAN_SAMPLES names the folder that holds tables/. Run: python -m benchmarks.tables
"""

import os
from pathlib import Path

import click
import numpy as np

from wristscan.app.training_comparison_report import significance_blocks
from wristscan.app.training_data import Choices, open_table, prepare
from wristscan.app.training_terminal import print_blocks
from wristscan.models.evaluation.comparison import MODEL_NAMES, SPLITS, compare_models
from wristscan.models.evaluation.significance import analyse_variance
from wristscan.thermal.progress import finish

PUBLISHED_MODELS = ("gwo-and", "gwo-or", "gwo-uni", "forest", "mlp", "bayes", "svm", "logistic")
PERFECT = (1.0,) * 6
# File, target, positive class, and the accuracies of the paper's Tables 8 and 12.
TASKS = {
    "Iris": ("iris", "species", "Iris-setosa", PERFECT),
    "Mammographic": ("mammographic_masses", "severity", "1", (0.54, 0.83, 0.74, 0.84, 0.88, 0.84)),
    "Haberman": ("haberman", "survival_status", "2", PERFECT),
    "Transfusion": ("blood_transfusion", "donated", "1", (0.78, 0.77, 0.76, 0.68, 0.78, 0.78)),
    "Liver": ("liver_disorders", "selector", "2", PERFECT),
    "Immunotherapy": (
        "immunotherapy",
        "result_of_treatment",
        "1",
        (0.78, 0.74, 0.80, 0.80, 0.72, 0.59),
    ),
    "Cryotherapy": ("cryotherapy", "result_of_treatment", "1", PERFECT),
    "Sepsis": (
        "sepsis_survival",
        "hospital_outcome_1alive_0dead",
        "1",
        (0.927,) * 3 + (0.926,) * 5,
    ),
}


def print_table(title: str, rows: dict[str, list[str]]) -> None:
    print(f"\n{title}\n\n| Model | {' | '.join(TASKS)} |\n|---|{'---|' * len(TASKS)}")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


@click.command()
@click.option("--splits", default=SPLITS, show_default=True)
@click.option("--sepsis-splits", default=2, show_default=True, help="It has 110,204 rows.")
@click.option("--jobs", default=-1)
def main(splits: int, sepsis_splits: int, jobs: int) -> None:
    if not (samples := os.environ.get("WRISTSCAN_SAMPLES")):
        raise click.UsageError("Set WRISTSCAN_SAMPLES to the folder that holds tables/.")
    accuracies: dict[str, list[str]] = {"Majority rate": []}
    areas: dict[str, list[str]] = {}
    small_tables = []
    for task, (file, target, positive, published) in TASKS.items():
        choices = Choices(target, positive)
        data = prepare(open_table(Path(samples, "tables", f"{file}.csv"), choices), choices).data
        count = sepsis_splits if task == "Sepsis" else splits
        found = finish(compare_models(data, splits=count, jobs=jobs))
        click.echo(f"{task}: {len(data):,} rows, {len(data.feature_names)} features", err=True)
        papers = dict(zip(PUBLISHED_MODELS, published, strict=False))
        accuracies["Majority rate"].append(f"{found.majority_rate:.3f}")
        for place, (key, name) in enumerate(MODEL_NAMES.items()):
            beside = f" ({papers[key]:.{3 if task == 'Sepsis' else 2}f})" if key in papers else ""
            accuracy, area = (found.summary(place, metric)[0] for metric in ("accuracy", "auc"))
            accuracies.setdefault(name, []).append(f"{accuracy:.3f}{beside}")
            areas.setdefault(name, []).append(f"{area:.3f}")
        # Every model scores 1 on Iris in every split, and sepsis has fewer splits.
        if task not in ("Iris", "Sepsis"):
            small_tables.append(found.values["accuracy"])

    print_table("Mean accuracy, with the paper's in brackets", accuracies)
    print_table("Mean AUC, which the paper does not give", areas)
    print("\nThe paper's 1.00 on Haberman, Liver and Cryotherapy is no target: docs/evaluation.md.")
    across = analyse_variance(np.array(small_tables), list(MODEL_NAMES.values()))
    print_blocks(significance_blocks(across, "accuracy"))


if __name__ == "__main__":
    main()
