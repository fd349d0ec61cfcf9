"""Fitting a fuzzy classifier to a dataset while its learning curves are watched."""

from dataclasses import dataclass, field, replace
from typing import Any

from sklearn.base import clone

from ..estimator import FuzzyClassifier
from ..model import FuzzyModel
from .dataset import Dataset
from .steps import Steps


@dataclass
class Curve:
    """Mean squared error after each epoch. The lists grow while the fit runs."""

    name: str = ""
    training: list[float] = field(default_factory=list)
    validation: list[float] = field(default_factory=list)


def fit_model(
    estimator: FuzzyClassifier,
    data: Dataset,
    watched: Dataset | None = None,
    curve: Curve | None = None,
) -> Steps[FuzzyModel]:
    """Fit a copy of ``estimator``. The ``watched`` rows only feed ``curve``."""
    estimator, curve = clone(estimator), curve or Curve()
    extras: dict[str, Any] = {"groups": data.groups}
    if watched is not None:
        extras |= {"X_val": watched.rows, "y_val": watched.labels}
    for fraction in estimator.fit_steps(data.rows, data.labels, **extras):
        curve.training, curve.validation = estimator.training_curve_, estimator.validation_curve_
        yield fraction
    return replace(estimator.model_, feature_names=data.feature_names, feature_labels=())
