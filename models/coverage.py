"""Whether a case is like enough to the training cases for its score to mean anything."""

from collections.abc import Sequence

import numpy as np

from .arrays import Flags, Floats, squared_distances
from .rule_bases import RuleBase
from .scaling import Scaling
from .wording import amount

EPSILON = 0.136  # a Gaussian two widths from its centre
RANGE_MARGIN = 0.25  # how far outside its training range a feature may lie, in ranges
_WIDTH = 0.3  # rules are judged at one width, however narrow they were trained


def covered(rows: Floats, scaling: Scaling, rule_base: RuleBase) -> Flags:
    inputs = rule_base.inputs
    nearest = squared_distances(scaling.apply(rows)[:, inputs], rule_base.visited).min(axis=1)
    # The limit is set for three inputs. Distances add up, so more inputs get more room.
    near = -0.5 * nearest / _WIDTH**2 >= np.log(EPSILON) * max(1, len(inputs) / 3)
    return near & ~_out_of_range(rows, scaling)[:, inputs].any(axis=1)


def why_uncovered(
    row: Floats, scaling: Scaling, rule_base: RuleBase, labels: Sequence[str], units: Sequence[str]
) -> str:
    outside = _out_of_range(row, scaling)
    faults = [
        f"{labels[j]} is {amount(row[j], units[j])}, far "
        f"{'above' if row[j] > scaling.high[j] else 'below'} the "
        f"{amount(scaling.low[j])} to {amount(scaling.high[j], units[j])} seen in training"
        for j in rule_base.inputs
        if outside[j]
    ]
    cause = "; ".join(faults) or "its combination of values is unlike those seen in training"
    return f"No rule covers this case: {cause}."


def _out_of_range(rows: Floats, scaling: Scaling) -> Flags:
    margin = RANGE_MARGIN * (scaling.high - scaling.low)
    return (rows < scaling.low - margin) | (rows > scaling.high + margin)
