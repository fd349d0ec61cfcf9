"""Training and validating a site's own model. The command line and the window both call this."""

import datetime
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ..models import FuzzyModel
from ..models.evaluation.baselines import train_logistic
from ..models.evaluation.dataset import FOLDS, Dataset
from ..models.evaluation.experiments import Experiment, run_experiments
from ..models.evaluation.fitting import Curve, fit_model
from ..models.evaluation.intervals import Estimate
from ..models.evaluation.validation import OperatingPoint, Scorer, Validation, cross_validate
from ..thermal.features import FEATURE_LABELS, FEATURE_UNITS
from ..thermal.progress import Steps, part
from .errors import InputError
from .training_data import TrainingSet
from .training_settings import MAX_NAME_CHARACTERS, Settings
from .training_warnings import protocol_warnings, validation_warnings
from .version import VERSION

_LEAST_SCORE = 1e-12  # a logistic model's threshold lies strictly between 0 and 1


@dataclass(frozen=True, eq=False)
class Trained:
    """A model trained on every case, and how the same procedure did on held-out ones."""

    model: FuzzyModel
    cases: TrainingSet
    settings: Settings
    validation: Validation
    point: OperatingPoint
    baseline: Validation  # logistic regression, on the same folds
    baseline_point: OperatingPoint
    curves: list[Curve]  # one for each outer fold
    uncovered_share: float  # of held-out cases, to which an exam would give no score
    warnings: list[str]


@dataclass(frozen=True, eq=False)
class Protocol:
    """The paper's three experiments, each with a model ready to save."""

    cases: TrainingSet
    experiments: list[Experiment]
    models: list[FuzzyModel]


def train(
    cases: TrainingSet,
    settings: Settings | None = None,
    on_curve: Callable[[Curve], object] | None = None,
) -> Steps[Trained]:
    """Validate, then fit to all the cases. ``on_curve`` gets each outer fold's growing curves."""
    settings = settings or Settings()
    if settings.name and len(settings.name) > MAX_NAME_CHARACTERS:
        raise InputError(f"The model's name is over {MAX_NAME_CHARACTERS} characters. Shorten it.")
    classifier, data = settings.classifier(), cases.data
    curves: list[Curve] = []
    covered: list[bool] = []

    def train_fold(training: Dataset, watched: Dataset | None) -> Steps[Scorer]:
        curve = Curve()
        if watched is not None:
            curves.append(curve)
            if on_curve is not None:
                on_curve(curve)
        fitted = yield from fit_model(classifier, training, watched, curve)
        if watched is not None:
            covered.extend(fitted.covers(watched.rows))
        return fitted.score

    trainers = [train_fold, train_logistic]
    validating = cross_validate(data, trainers, repeats=settings.repeats, seed=settings.seed)
    validation, baseline = yield from part(validating, 0, 0.95)
    fitted = yield from part(fit_model(classifier, data), 0.95, 1)

    point, baseline_point = settings.judge(validation), settings.judge(baseline)
    gain, uncovered = validation.auc_gain_over(baseline), 1 - float(np.mean(covered))
    target = settings.sensitivity if settings.threshold is None else None
    warnings = validation_warnings(cases, validation.auc, point, gain, target, uncovered)
    record = _record(cases, {"auc": validation.auc, **point.estimates}, warnings) | {
        "method": f"nested {FOLDS}-fold cross-validation",
        "repeats": validation.repeats,
        "target_sensitivity": target,
        "confusion": asdict(point.confusion),
        "brier": validation.brier,
        "calibration": [
            {"score": step.mean_score, "observed": step.observed.to_json(), "cases": step.cases}
            for step in validation.calibration
        ],
        "uncovered_share": uncovered,
        "logistic_regression": {
            **_figures({"auc": baseline.auc, **baseline_point.estimates}),
            "brier": baseline.brier,
        },
        "auc_gain": gain.to_json(),
    }
    threshold = point.threshold
    if fitted.rule_base.logistic:
        threshold = min(max(threshold, _LEAST_SCORE), 1 - _LEAST_SCORE)
    name = settings.name or f"{fitted.name}, {len(data):,} cases"
    model = _labelled(replace(fitted, threshold=threshold), cases, name, record)
    return Trained(
        model=model,
        cases=cases,
        settings=settings,
        validation=validation,
        point=point,
        baseline=baseline,
        baseline_point=baseline_point,
        curves=curves,
        uncovered_share=uncovered,
        warnings=warnings,
    )


def run_protocol(cases: TrainingSet, **options: Any) -> Steps[Protocol]:
    """Run the paper's experiments. The options are those of ``run_experiments``."""
    experiments = yield from run_experiments(cases.data, **options)
    models = []
    for experiment in experiments:
        estimates = {"auc": experiment.auc, **experiment.exact}
        record = _record(cases, estimates, protocol_warnings(cases, [experiment])) | {
            "method": "one held-out fifth",
            "cases": experiment.confusion.cases,
            "positives": experiment.confusion.positives,
            "confusion": asdict(experiment.confusion),
        }
        name = f"ANFIS as published, {experiment.name.lower()}"
        models.append(_labelled(experiment.model, cases, name, record))
    return Protocol(cases, experiments, models)


def _figures(estimates: Mapping[str, Estimate]) -> dict[str, Any]:
    return {name: estimate.to_json() for name, estimate in estimates.items()}


def _record(
    cases: TrainingSet, estimates: Mapping[str, Estimate], warnings: list[str]
) -> dict[str, Any]:
    """What a model keeps of its validation. It names no child and no file."""
    return {
        **_figures(estimates),
        "cases": len(cases.data),
        "positives": int(cases.data.labels.sum()),
        "left_out": dict(cases.left_out),
        "warnings": warnings,
        "date": datetime.date.today().isoformat(),
        "wristscan": VERSION,
    }


def _labelled(
    model: FuzzyModel, cases: TrainingSet, name: str, record: dict[str, Any]
) -> FuzzyModel:
    names = model.feature_names
    of_exams = all(name in FEATURE_LABELS for name in names)
    return replace(
        model,
        name=name,
        feature_labels=tuple(FEATURE_LABELS[name] for name in names) if of_exams else names,
        feature_units=tuple(FEATURE_UNITS[name] for name in names) if cases.recipe else (),
        class_labels=cases.outcomes.class_labels,
        trained_on=cases.trained_on,
        recipe=cases.recipe.to_json() if cases.recipe else None,
        validation=record,
    )
