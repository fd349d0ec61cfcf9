"""How well each feature separates the classes on its own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import mannwhitneyu

from ..arrays import Flags, Floats
from .intervals import Estimate, auc_interval
from .metrics import auc


@dataclass(frozen=True)
class FeatureScreen:
    name: str
    auc: Estimate  # below 0.5 where positive cases have the lower values
    positive_median: float
    negative_median: float
    p_value: float  # Mann-Whitney, two-sided
    adjusted_p_value: float  # Holm, over the features screened


def screen_features(columns: Mapping[str, Floats], labels: Flags) -> list[FeatureScreen]:
    """Rank features by their distance from an AUC of 0.5, best first. NaNs are passed over.

    This describes the rows. Choosing features by it and then validating on the same rows
    flatters the model, so no training here does that.
    """
    screens = []
    for name, values in columns.items():
        known = ~np.isnan(values)
        positive, negative = values[known & labels], values[known & ~labels]
        if not (positive.size and negative.size):
            continue
        area = auc_interval(auc(labels[known], values[known]), len(positive), len(negative))
        p_value = float(mannwhitneyu(positive, negative).pvalue) if np.ptp(values[known]) else 1.0
        medians = float(np.median(positive)), float(np.median(negative))
        screens.append(FeatureScreen(name, area, *medians, p_value, p_value))

    screens.sort(key=lambda screen: screen.p_value)
    scaled = [screen.p_value * (len(screens) - rank) for rank, screen in enumerate(screens)]
    adjusted = [
        replace(screen, adjusted_p_value=min(float(p_value), 1.0))
        for screen, p_value in zip(screens, np.maximum.accumulate(scaled), strict=True)
    ]
    return sorted(adjusted, key=lambda screen: -abs(screen.auc.value - 0.5))
