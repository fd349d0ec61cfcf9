"""The GWO-FNN paper's comparison, as tables and plots."""

from dataclasses import asdict
from functools import partial
from typing import Any

from ..models.evaluation.comparison import TEST_SHARE, Comparison
from ..models.evaluation.intervals import json_number
from ..models.evaluation.metrics import METRIC_NAMES
from ..models.evaluation.plots import draw_comparison
from ..models.evaluation.significance import OVERLAP_CAUTION, Significance
from .training_blocks import Block, Charts, Grid, Report, Section, Text, chart, number, p_value
from .training_data import TrainingSet, describe_cases
from .training_report import describe_features
from .training_warnings import DEMONSTRATION

_TABLES = {
    "The papers' metrics": ("accuracy", "precision", "sensitivity", "f1"),
    "Beyond the papers' metrics": ("specificity", "balanced_accuracy", "auc"),
}


def comparison_report(cases: TrainingSet, comparison: Comparison) -> Report:
    sections = [
        Section("Summary", partial(_summary, cases, comparison)),
        Section(
            "Do the models differ?",
            lambda: significance_blocks(comparison.significance, comparison.tested_metric),
        ),
    ]
    return Report("Models compared", describe_cases(cases), sections)


def comparison_json(cases: TrainingSet, comparison: Comparison) -> dict[str, Any]:
    def figures(model: int, metric: str) -> dict[str, Any]:
        mean, deviation, undefined = comparison.summary(model, metric)
        values = comparison.values[metric][model].tolist()
        return {"mean": mean, "sd": deviation, "undefined": undefined, "values": values}

    significance = comparison.significance
    return _without_nan(
        {
            "cases": len(cases.data),
            "features": cases.data.feature_names,
            "left_out": cases.left_out,
            "splits": comparison.splits,
            "majority_rate": comparison.majority_rate,
            "models": {
                name: {metric: figures(model, metric) for metric in METRIC_NAMES}
                for model, name in enumerate(comparison.names)
            },
            "tested_metric": comparison.tested_metric,
            "significance": significance and asdict(significance),
            "warnings": [OVERLAP_CAUTION, *[DEMONSTRATION] * (cases.trained_on == "simulated")],
        }
    )


def significance_blocks(found: Significance | None, metric: str) -> list[Block]:
    name = METRIC_NAMES[metric]
    if found is None:
        return [
            Text(
                f"{name} cannot be tested: that takes two models, three splits, and values that "
                "are defined and vary between the splits."
            )
        ]
    anova = [
        [
            effect.source,
            f"{effect.sum_of_squares:.4f}",
            f"{effect.degrees_of_freedom:,}",
            number(effect.f),
            p_value(effect.p_value),
        ]
        for effect in found.anova
    ]
    checks = [
        [test, number(check.statistic, ".3f"), p_value(check.p_value)]
        for test, check in (
            ("Shapiro-Wilk: normal residuals", found.shapiro_wilk),
            ("Levene: equal variances", found.levene),
        )
    ]
    pairs = [
        [
            pair.first,
            pair.second,
            f"{pair.difference:+.3f}",
            p_value(pair.p_value),
            number(pair.hedges_g, "+.2f"),
        ]
        for pair in sorted(found.tukey, key=lambda pair: -abs(pair.difference))
    ]
    reach = found.tukey[0].high - found.tukey[0].difference
    note = f"Each difference has a 95% interval of ±{reach:.3f}."
    return [
        Text(OVERLAP_CAUTION, "warning"),
        Grid(f"ANOVA: {name}", ["Source", "Sum of squares", "df", "F", "p"], anova),
        Grid(
            "Its assumptions",
            ["Test", "Statistic", "p"],
            checks,
            "A small p means that the assumption fails.",
        ),
        Grid("Tukey's HSD", ["A", "B", "A − B", "p", "Hedges' g"], pairs, note, text_columns=2),
    ]


def _summary(cases: TrainingSet, comparison: Comparison) -> list[Block]:
    def cell(model: int, metric: str) -> str:
        mean, deviation, undefined = comparison.summary(model, metric)
        return f"{number(mean, '.3f')} ({number(deviation)}){'*' if undefined else ''}"

    blocks: list[Block] = (
        [Text(DEMONSTRATION, "warning")] if cases.trained_on == "simulated" else []
    )
    blocks.append(
        Text(
            f"Mean (SD) over {comparison.splits} stratified splits, each testing on "
            f"{TEST_SHARE:.0%} of the cases at a threshold of 0.5. Always giving the commoner "
            f"answer has an accuracy of {comparison.majority_rate:.3f}. {describe_features(cases)}"
        )
    )
    for title, metrics in _TABLES.items():
        rows = [
            [name, *(cell(model, metric) for metric in metrics)]
            for model, name in enumerate(comparison.names)
        ]
        starred = any(text.endswith("*") for row in rows for text in row)
        note = "* Leaves out the splits in which no case was called positive." if starred else ""
        blocks.append(Grid(title, ["Model", *(METRIC_NAMES[key] for key in metrics)], rows, note))
    caption = "A dot for each split, and a bar at the mean."
    charts = [
        chart(
            METRIC_NAMES[key], caption + more, draw_comparison, comparison, key, METRIC_NAMES[key]
        )
        for key, more in (("auc", ""), ("accuracy", " The dotted line is the majority rate."))
    ]
    return [*blocks, Charts(charts)]


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(each) for each in value]
    return json_number(value) if isinstance(value, float) else value
