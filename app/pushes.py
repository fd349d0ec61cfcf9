"""The rules' pushes in the units of the score, so that a reader can add them up."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..models import Explanation, FiredRule, FuzzyModel
from ..models.arrays import Floats, sigmoid

USUAL_ROWS = 10
_MOST_ROWS_AT_TWO_DECIMALS = 16


@dataclass(frozen=True, eq=False)
class Pushes:
    """One row for each of ``rules`` and, if ``others`` is above 0, one for the rest together."""

    rules: tuple[FiredRule, ...]
    others: int
    totals: Floats  # (rows + 1,): the starting score, then the running total after each row
    rounded: Floats  # (rows,): each row's push, rounded so that the printed figures add up
    decimals: int
    axis: tuple[float, float]

    @property
    def rows(self) -> int:
        return len(self.rounded)

    @property
    def start(self) -> float:
        return float(self.totals[0])

    @property
    def score(self) -> float:
        return float(self.totals[-1])

    def along(self, score: float) -> float:
        """Place a score from 0 to 1 along an axis that holds the whole sum and the threshold."""
        low, high = self.axis
        return float((score - low) / (high - low))

    def firing(self, row: int) -> float:
        if row < len(self.rules):
            return self.rules[row].firing
        return 1 - sum(rule.firing for rule in self.rules)

    def push_text(self, row: int) -> str:
        push = self.rounded[row]
        return ("+" if push > 0 else "") + figure(push, self.decimals)

    @property
    def others_text(self) -> str:
        return f"The other {self.others:,} rules together"

    @property
    def sum_text(self) -> str:
        net = round(self.score, 2) - round(self.start, 2)
        sign = "−" if net < 0 else "+"
        return f"Start {figure(self.start)} {sign} pushes {abs(net):.2f} = {figure(self.score)}"


def add_up(model: FuzzyModel, explanation: Explanation, most_rows: int | None = None) -> Pushes:
    """List the strongest rules' pushes, from the starting score to the case's own.

    Contributions add up before the sigmoid. Multiplying them all by the slope of its chord, from
    the baseline to the output, keeps their signs and proportions and makes them add up after it.
    """
    rules = explanation.rules
    if most_rows is not None and most_rows < min(USUAL_ROWS, len(rules)):
        return _shortened(add_up(model, explanation, USUAL_ROWS), most_rows - 1)
    if most_rows is not None and len(rules) > most_rows:
        rules = rules[: most_rows - 1]
    others = len(explanation.rules) - len(rules)
    start, slope = explanation.baseline, 1.0
    if model.rule_base.logistic:
        start = float(sigmoid(np.array(explanation.baseline)))
        run = explanation.output - explanation.baseline
        slope = (explanation.score - start) / run if abs(run) > 1e-9 else start * (1 - start)
    running = start + slope * np.cumsum([0.0] + [rule.contribution for rule in rules])
    totals = np.append(running if others else running[:-1], explanation.score)
    decimals = 2 if len(totals) - 1 <= _MOST_ROWS_AT_TWO_DECIMALS else 3
    marks = np.append(totals, (0, 1, model.threshold))
    axis = float(marks.min()), float(marks.max())
    return Pushes(rules, others, totals, _round_to_sum(totals, decimals), decimals, axis)


def _shortened(pushes: Pushes, kept: int) -> Pushes:
    """Merge the later rows without rounding afresh, so that a rule reads the same everywhere."""
    return replace(
        pushes,
        rules=pushes.rules[:kept],
        others=pushes.others + len(pushes.rules) - kept,
        totals=np.append(pushes.totals[: kept + 1], pushes.score),
        rounded=np.append(
            pushes.rounded[:kept], pushes.rounded[kept:].sum().round(pushes.decimals)
        ),
    )


def _round_to_sum(totals: Floats, decimals: int) -> Floats:
    """Round each step up or down, largest remainder first, to meet the rounded ends."""
    unit = 10**decimals
    first, last = (round(float(total), decimals) for total in totals[[0, -1]])
    steps = np.diff(totals) * unit
    whole = np.floor(steps)
    short = round((last - first) * unit - whole.sum())
    whole[np.argsort(whole - steps, kind="stable")[: max(short, 0)]] += 1
    return whole / unit


def arrow(tail_x: float, tip_x: float, y: float, half_height: float) -> list[tuple[float, float]]:
    """Outline a push. Its point tells the direction without the help of colour."""
    neck_x = tip_x - math.copysign(min(abs(tip_x - tail_x), 0.8 * half_height), tip_x - tail_x)
    top, bottom = y - half_height, y + half_height
    return [(tail_x, top), (neck_x, top), (tip_x, y), (neck_x, bottom), (tail_x, bottom)]


def figure(value: float, decimals: int = 2) -> str:
    """Write a number with a true minus sign, and none before a zero."""
    return f"{value:z.{decimals}f}".replace("-", "−")


def percent(share: float) -> str:
    """Write a share in whole percent, without rounding 99.6% into a claim of 100%."""
    text = f"{share:.0%}"
    if text in ("0%", "100%") and 0 < share < 1:
        return "<1%" if share < 0.5 else ">99%"
    return text


def share_text(share: float) -> str:
    """Write a firing or a strength. Among a thousand rules, two decimals would all be 0."""
    if share < 0.00005:
        return "0"
    return f"{share:.{2 if share >= 0.0095 else 3 if share >= 0.00095 else 4}f}"


def score_name(model: FuzzyModel) -> str:
    return "Demonstration score" if model.is_demonstration else "Research score"


def push_ends(model: FuzzyModel) -> tuple[str, str, float]:
    """Name the two ways that a push can go, and give the first one's share of the room."""
    down, up = f"← {model.class_labels[0]}", f"{model.class_labels[1]} →"
    return down, up, len(down) / len(down + up)


def rule_sentence(model: FuzzyModel, rule: FiredRule) -> str:
    """Word a rule. The sign of a GWO weight changes with the seed, so its cases label it."""
    if model.kind == "anfis":
        return f"If {rule.text}"
    return f"If {rule.text} (cases lean {f'to {rule.label}' if rule.label else 'neither way'})"
