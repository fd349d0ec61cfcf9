"""The ANFIS paper's tables and plots, for a site's own cases."""

import math
from dataclasses import asdict
from functools import partial
from typing import Any

from ..models import FuzzyModel
from ..models.evaluation import plots
from ..models.evaluation.experiments import Experiment
from ..models.evaluation.intervals import RESAMPLES, json_number
from ..models.evaluation.metrics import METRIC_NAMES, roc_points
from ..models.evaluation.screening import screen_features
from .training import Protocol
from .training_blocks import (
    UNDEFINED,
    Block,
    Charts,
    Grid,
    Report,
    Section,
    Text,
    chart,
    limits,
    number,
)
from .training_data import describe_cases
from .training_report import describe_features, screening_blocks
from .training_rules_report import surface_charts
from .training_warnings import protocol_warnings

_PAPER_METRICS = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "sensitivity": "Recall",
    "f1": "F1",
    "auc": "AUC",
}


def protocol_report(protocol: Protocol) -> Report:
    runs = zip(protocol.experiments, protocol.models, strict=True)
    sections = [
        Section("Summary", partial(_summary, protocol)),
        *(Section(run.name, partial(_experiment, run, model)) for run, model in runs),
        Section("Features", partial(screening_blocks, protocol.cases)),
    ]
    return Report("The paper's three experiments", describe_cases(protocol.cases), sections)


def protocol_json(protocol: Protocol) -> dict[str, Any]:
    cases = protocol.cases
    return {
        "cases": len(cases.data),
        "features": cases.data.feature_names,
        "left_out": cases.left_out,
        "trained_on": cases.trained_on,
        "warnings": protocol_warnings(cases, protocol.experiments),
        "experiments": [_experiment_json(experiment) for experiment in protocol.experiments],
        "screening": list(map(asdict, screen_features(cases.screened, cases.data.labels))),
    }


def _experiment_json(experiment: Experiment) -> dict[str, Any]:
    selection = experiment.selection
    return {
        "start": experiment.start,
        "sigma": selection.best.sigma,
        "n_rules": selection.best.n_rules,
        "stopped_by": selection.classifier.stop_reason_,
        "search": [
            {"sigma": each.sigma, "n_rules": each.n_rules, "mse": json_number(each.mse)}
            for each in selection.candidates
        ],
        "checkpoints": list(map(asdict, experiment.checkpoints)),
        "confusion": asdict(experiment.confusion),
        "metrics": {name: json_number(value) for name, value in experiment.metrics.items()},
        "exact": {name: estimate.to_json() for name, estimate in experiment.exact.items()},
        "wilson": {name: estimate.to_json() for name, estimate in experiment.wilson.items()},
        "bootstrap": {
            name: estimate.to_json() | {"dropped": estimate.dropped}
            for name, estimate in experiment.bootstrap.items()
        },
    }


def _summary(protocol: Protocol) -> list[Block]:
    runs = protocol.experiments
    rows = [
        [METRIC_NAMES[key], *(number(run.metrics[key]) for run in runs)]
        for key in ("accuracy", "precision", "sensitivity", "specificity", "f1", "auc")
    ]
    rows += [
        ["Rules", *(f"{run.model.n_rules:,}" for run in runs)],
        ["Width", *(str(run.selection.best.sigma) for run in runs)],
        ["Epochs", *(f"{len(run.curve.training):,}" for run in runs)],
    ]
    note = (
        f"{describe_features(protocol.cases)} Training: {runs[0].selection.classifier.method}. "
        "Picking the best of the three by these figures flatters it."
    )
    title = f"On the {runs[0].confusion.cases:,} held-out cases, at a threshold of 0.5"
    bars = {run.name: {name: run.metrics[k] for k, name in _PAPER_METRICS.items()} for run in runs}
    return [
        *(Text(words, "warning") for words in protocol_warnings(protocol.cases, runs)),
        Grid(title, ["", *(run.name for run in runs)], rows, note),
        Charts([chart("The three starts", "On the same split.", plots.draw_metric_bars, bars)]),
    ]


def _experiment(run: Experiment, model: FuzzyModel) -> list[Block]:
    fitted = run.selection.classifier
    stop_at = None if model.rule_base.logistic else fitted.target_mse
    roc = {f"AUC {run.metrics['auc']:.2f}": roc_points(run.test_labels, run.test_scores)}
    held_out = "On the held-out cases."
    charts = [
        chart(
            "Learning curves",
            "Held-out cases were only watched.",
            plots.draw_curves,
            [run.curve],
            stop_at,
        ),
        chart(
            "Confusion matrix", held_out, plots.draw_confusion, run.confusion, model.class_labels
        ),
        chart("ROC curve", held_out, plots.draw_roc, roc, run.confusion),
        *surface_charts(model, run.test_rows, run.test_labels, "held-out"),
    ]
    return [Charts(charts), _epochs(run), _intervals(run), _search(run)]


def _epochs(run: Experiment) -> Grid:
    steps, fitted = run.checkpoints, run.selection.classifier
    lines = {
        "Training MSE": [step.training_mse for step in steps],
        "Held-out MSE": [step.test_mse for step in steps],
        "Training RMSE": [math.sqrt(step.training_mse) for step in steps],
        "Held-out RMSE": [math.sqrt(step.test_mse) for step in steps],
        "Held-out less training MSE": [step.test_mse - step.training_mse for step in steps],
        "Processor seconds, pro rata": [step.seconds for step in steps],
    }
    note = "Training ran to its last epoch."
    if fitted.stop_reason_ == "target_mse":
        note = f"Training stopped when its error fell below {fitted.target_mse:g}."
    rows = [[name, *map(_error, values)] for name, values in lines.items()]
    return Grid("Error by epoch", ["Epoch", *(f"{step.epoch:,}" for step in steps)], rows, note)


def _intervals(run: Experiment) -> Grid:
    rows = [
        [
            METRIC_NAMES[key],
            number(run.metrics[key]),
            *(
                limits(each[key], ".3f") if key in each else UNDEFINED
                for each in (run.exact, run.wilson)
            ),
            limits(run.bootstrap[key], ".3f"),
            f"{run.bootstrap[key].dropped:,}",
        ]
        for key in ("accuracy", "precision", "sensitivity", "specificity", "f1", "auc")
    ]
    note = (
        f"Of {RESAMPLES:,} resamples, those in which a figure is undefined are dropped. The "
        f"bootstrap is too narrow on few cases; the AUC's score interval is {limits(run.auc)}."
    )
    return Grid(
        "95% intervals", ["", "Value", "Exact", "Wilson", "Bootstrap", "Dropped"], rows, note
    )


def _search(run: Experiment) -> Grid:
    errors: dict[float | str, dict[int, str]] = {}
    for each in run.selection.candidates:
        mark = " (chosen)" if each is run.selection.best else ""
        errors.setdefault(each.sigma, {})[each.n_rules] = _error(each.mse) + mark
    unit = "sets" if run.selection.classifier.layout == "grid" else "rules"
    header = ["Width", *(f"{count} {unit}" for count in next(iter(errors.values())))]
    rows = [[str(sigma), *by_count.values()] for sigma, by_count in errors.items()]
    return Grid("Mean validation MSE over five folds of the training cases", header, rows)


def _error(value: float) -> str:
    return number(value, ".3f" if abs(value) < 1000 else ".2g")
