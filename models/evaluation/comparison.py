"""Both fuzzy models beside ordinary classifiers, over repeated stratified splits."""

import warnings
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import has_fit_parameter

from ..anfis import AnfisClassifier
from ..arrays import Flags, Floats
from ..errors import ModelError
from ..gwo_fnn import GwoFnnClassifier
from .baselines import BASELINE_NAMES, make_baseline
from .dataset import Dataset, check_dataset, draw_test_rows
from .metrics import METRIC_NAMES, Confusion, auc
from .significance import Significance, analyse_variance
from .steps import Steps

MODEL_NAMES = {
    "anfis": "ANFIS",
    "gwo-and": "GWO-FNN And",
    "gwo-or": "GWO-FNN Or",
    "gwo-uni": "GWO-FNN Uni",
    **BASELINE_NAMES,
}
SPLITS = 30
TEST_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Comparison:
    names: tuple[str, ...]
    values: dict[str, Floats]  # for each of METRIC_NAMES, (models, splits); NaN where undefined
    majority_rate: float  # the accuracy of always answering with the commoner class
    tested_metric: str = "accuracy"

    @property
    def splits(self) -> int:
        return self.values["auc"].shape[1]

    def summary(self, model: int, metric: str) -> tuple[float, float, int]:
        """Give the mean, the standard deviation, and the splits in which it was undefined."""
        values = self.values[metric][model]
        defined = values[~np.isnan(values)]
        mean = defined.mean() if len(defined) else np.nan
        deviation = defined.std(ddof=1) if len(defined) > 1 else np.nan
        return float(mean), float(deviation), len(values) - len(defined)

    @cached_property
    def significance(self) -> Significance | None:
        return analyse_variance(self.values[self.tested_metric], self.names)


def compare_models(
    data: Dataset,
    models: Sequence[str] = tuple(MODEL_NAMES),
    *,
    splits: int = SPLITS,
    tested_metric: str = "accuracy",
    seed: int = 0,
    jobs: int = -1,
) -> Steps[Comparison]:
    """Train every model on the same 70% of each split, and test it on the rest.

    ``models`` are keys of ``MODEL_NAMES``. The result does not depend on ``jobs``.
    """
    check_dataset(data)
    if unknown := [key for key in models if key not in MODEL_NAMES]:
        raise ModelError(f"There is no model “{unknown[0]}”. Choose from {', '.join(MODEL_NAMES)}.")
    rng = np.random.default_rng(seed)
    tests = [draw_test_rows(data, TEST_SHARE, rng) for _ in range(splits)]
    fits = (
        delayed(_test_model)(key, data, tested, seed + split)
        for split, tested in enumerate(tests)
        for key in models
    )
    workers = min(effective_n_jobs(jobs), splits * len(models))
    results = []
    with closing(Parallel(workers, return_as="generator")(fits)) as finished:
        for result in finished:
            results.append(result)
            yield len(results) / (splits * len(models))
    values = {
        metric: np.reshape([result[metric] for result in results], (splits, -1)).T
        for metric in METRIC_NAMES
    }
    share = float(data.labels.mean())
    names = tuple(MODEL_NAMES[key] for key in models)
    return Comparison(names, values, max(share, 1 - share), tested_metric)


def _make_model(key: str, rows: int, seed: int) -> Any:
    if key == "anfis":
        return AnfisClassifier(random_state=seed)
    if key.startswith("gwo-"):
        return GwoFnnClassifier(key.removeprefix("gwo-"), random_state=seed)
    return make_baseline(key, rows=rows, seed=seed)


def _test_model(key: str, data: Dataset, tested: Flags, seed: int) -> dict[str, float]:
    model, training, test = _make_model(key, len(data), seed), data.take(~tested), data.take(tested)
    grouped = training.groups is not None and has_fit_parameter(model, "groups")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the MLP's epochs are the paper's
        model.fit(training.rows, training.labels, **{"groups": training.groups} if grouped else {})
    if hasattr(model, "decision_function"):
        margins = model.decision_function(test.rows)
    else:
        margins = np.diff(model.predict_proba(test.rows)).ravel()
    return {
        **Confusion.count(test.labels, margins >= 0).metrics(),
        "auc": auc(test.labels, margins),
    }
