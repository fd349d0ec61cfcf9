"""``wristscan compare``: both fuzzy models beside ordinary classifiers."""

import click

from ..training_options import SEED, Job, table_options
from .terminal import run_with_progress


@click.command()
@table_options
@click.option(
    "--models",
    metavar="A,B,C",
    help="Some of: anfis, gwo-and, gwo-or, gwo-uni, logistic, forest, mlp, bayes, svm.  "
    "[default: all]",
)
@click.option("--splits", "--repeats", type=click.IntRange(1, 500), default=30, show_default=True)
@click.option(
    "--metric",
    type=click.Choice(["accuracy", "balanced_accuracy", "auc", "f1", "sensitivity", "specificity"]),
    default="accuracy",
    show_default=True,
    help="The one that ANOVA and Tukey's HSD test.",
)
@click.option(
    "--jobs", type=click.IntRange(1, 256), help="Processes.  [default: one for each core]"
)
@click.option("--seed", type=SEED, default=0, show_default=True)
def command(
    job: Job, models: str | None, splits: int, metric: str, jobs: int | None, seed: int
) -> None:
    """Compare the fuzzy models with five ordinary classifiers.

    Each is trained and tested on the same stratified 70/30 splits of a CSV or XLSX table.
    """
    job.check_outputs()
    cases = job.read_cases()

    from ...models.evaluation.comparison import MODEL_NAMES, compare_models
    from ..training_comparison_report import comparison_json, comparison_report

    named = dict.fromkeys((models or "").lower().replace(",", " ").split())
    steps = compare_models(
        cases.data,
        list(named or MODEL_NAMES),
        splits=splits,
        tested_metric=metric,
        seed=seed,
        jobs=jobs or -1,
    )
    comparison = run_with_progress(steps, "Comparing")
    job.present(comparison_report(cases, comparison), lambda: comparison_json(cases, comparison))
