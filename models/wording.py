"""Rules in words."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from .arrays import Floats
from .explanation import FiredRule

_WORDS = {
    1: ("typical",),
    2: ("low", "high"),
    3: ("low", "medium", "high"),
    4: ("very low", "low", "high", "very high"),
    5: ("very low", "low", "medium", "high", "very high"),
    6: ("very low", "low", "fairly low", "fairly high", "high", "very high"),
    7: ("very low", "low", "fairly low", "medium", "fairly high", "high", "very high"),
    8: ("lowest", "very low", "low", "fairly low", "fairly high", "high", "very high", "highest"),
}
_WORDS[9] = ("lowest", *_WORDS[7], "highest")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\ud800-\udfff]+")


def one_line(text: str) -> str:
    """Keep a name from a file from breaking a line or steering a terminal."""
    return _CONTROL_CHARACTERS.sub(" ", text)


def amount(value: float, unit: str = "", *, digits: int = 3) -> str:
    """A value to a few significant digits, without an exponent at everyday sizes."""
    text = f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e9 else f"{value:.{digits}g}"
    return f"{text} {unit}".rstrip()


def level_words(n_levels: int) -> tuple[str, ...]:
    """Names for the sets on one input, from the lowest to the highest."""
    return _WORDS.get(n_levels) or tuple(f"at level {n + 1} of {n_levels}" for n in range(n_levels))


def cluster_words(centres: Floats, x: Floats) -> tuple[tuple[str, ...], ...]:
    """Name each centre by its rank among the training values: by thirds, or else by fifths.

    Rank, not size: on a skewed feature nearly every centre lies low in the range.
    """
    ranks = np.full(centres.shape, 0.5)
    for column, values in enumerate(x.T):
        distinct = np.unique(values)
        if len(distinct) > 1:
            places = np.arange(len(distinct)) / (len(distinct) - 1)
            ranks[:, column] = np.interp(centres[:, column], distinct, places)
    for n_levels in (3, 5):
        levels = np.minimum(ranks * n_levels, n_levels - 1).astype(int).tolist()
        words = tuple(tuple(_WORDS[n_levels][level] for level in rule) for rule in levels)
        if len(set(words)) == len(words):
            break
    return words


def rule_texts(
    words: Sequence[Sequence[str]],
    joins: Sequence[str],
    labels: Sequence[str],
    units: Sequence[str],
    centres: Floats,
    scaled_centres: Floats,
) -> list[str]:
    """A different text for every rule. Rules with the same words also give a value."""
    clauses = [
        [f"{label} is {word}" for label, word in zip(labels, rule, strict=True)] for rule in words
    ]

    def text(rule: int) -> str:
        return f" {joins[rule]} ".join(clauses[rule])

    alike = defaultdict(list)
    for rule in range(len(words)):
        alike[text(rule)].append(rule)
    for group in (group for group in alike.values() if len(group) > 1):
        for column in np.argsort(-np.ptp(scaled_centres[group], axis=0), kind="stable")[:3]:
            for rule in group:
                clauses[rule][column] += f" (about {amount(centres[rule, column], units[column])})"
            if len({text(rule) for rule in group}) == len(group):
                break
        else:
            for rule in group:
                clauses[rule][-1] += f" (rule {rule + 1})"
    return [text(rule) for rule in range(len(words))]


def summary_by_push(fired: Sequence[FiredRule], positive: bool, classes: Sequence[str]) -> str:
    """Name the best fit, not the largest push: a distant rule's words are untrue of the case."""
    sign, side = (1 if positive else -1), classes[positive]
    best = next((rule for rule in fired if sign * rule.contribution > 0), None)
    if best is None:
        return f"{_side(positive)}."
    return f"{_side(positive)}; the best-fitting rule that pushes toward {side} is “{best.text}”."


def summary_by_cases(fired: Sequence[FiredRule], positive: bool, classes: Sequence[str]) -> str:
    """For a GWO-FNN, where the sign of one rule's push changes with the seed."""
    side = classes[positive]
    best = next((rule for rule in fired if rule.label == side), None)
    if best is None:
        return f"{_side(positive)}."
    return f"{_side(positive)}; the best-fitting rule that leans toward {side} is “{best.text}”."


def leaning(label: str | None) -> str:
    return "neither way" if label is None else f"toward {label}"


def _side(positive: bool) -> str:
    return f"The score is {'at or above' if positive else 'below'} the threshold"
