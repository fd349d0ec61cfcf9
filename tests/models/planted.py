"""Tables with a known answer, and models fitted to them."""

from dataclasses import replace
from functools import cache

import numpy as np

from wristscan.models import AnfisClassifier, GwoFnnClassifier

CLASSIFIERS = {
    "shrunk": AnfisClassifier(),
    "logged": AnfisClassifier(log_skewed=True),
    "hybrid": AnfisClassifier("hybrid", n_rules=3, init="fcm", max_epochs=30),
    "grid": AnfisClassifier("gradient", layout="grid", n_rules=3, sigma="half-gap", max_epochs=50),
    "or": GwoFnnClassifier(),
    "and": GwoFnnClassifier("and", max_rules=16),
    "uni": GwoFnnClassifier("uni", solver="penalised", prune=0.9),
}


def wrists(n_rows=40, seed=0):
    """Three skewed features, of which the first alone raises the chance of the positive class."""
    rng = np.random.default_rng(seed)
    rows = rng.lognormal(sigma=0.5, size=(n_rows, 3)) * [0.3, 0.4, 3]
    return rows, (np.log(rows[:, 0] / 0.3) + rng.normal(0, 0.3, n_rows) > 0).astype(int)


@cache
def fitted(name):
    return replace(
        CLASSIFIERS[name].fit(*wrists()).model_,
        feature_names=("std", "iqr", "kurtosis"),
        feature_labels=("Std", "IQR", "kurtosis"),
        feature_units=("°C", "°C", ""),
        class_labels=("sprain", "fracture"),
    )
