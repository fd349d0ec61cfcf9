"""Numbers as people type them: with a decimal point or comma, and perhaps grouped thousands."""

import math
import re
from collections.abc import Iterable

MISSING_MARKS = frozenset({"", "-", "–", "—", "?", ".", "na", "n/a", "#n/a", "nan", "null"})

# 1,234 and 12.500 have two readings. 0,123 and 1234,567 have one.
_TWO_READINGS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_PLAIN = re.compile(r"[+-]?(?:\d+(?:([.,])\d*)?|([.,])\d+)(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?")


def is_missing(text: str) -> bool:
    return text.casefold() in MISSING_MARKS


def doubtful_mark(text: str) -> str | None:
    """Give the mark in a number such as 1,234, which may be decimal or group thousands."""
    match = _TWO_READINGS.fullmatch(_with_plain_minus(text))
    return match[1] if match else None


def proven_marks(texts: Iterable[str]) -> set[str]:
    """Collect the decimal marks that some cell uses beyond doubt."""
    marks = set()
    for text in map(_with_plain_minus, texts):
        if _TWO_READINGS.fullmatch(text):
            continue
        if match := _PLAIN.fullmatch(text):
            marks.add(match[1] or match[2])
        elif match := _GROUPED.fullmatch(text):
            marks.add(match[2])
    return marks - {None}


def parse_number(text: str) -> float | None:
    """Read a finite number, taking a lone point or comma as decimal. None if it is not one."""
    text = _with_plain_minus(text)
    if not _PLAIN.fullmatch(text):
        grouped = _GROUPED.fullmatch(text)
        if not grouped:
            return None
        text = text.replace(grouped[1], "")
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None


def _with_plain_minus(text: str) -> str:
    return text.replace("−", "-").replace("–", "-")
