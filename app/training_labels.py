"""From a table's outcome column to positive, negative, or a reason to leave the row out."""

from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches

from .cases.records import AWAITING, FRACTURE, NO_FRACTURE, OUTCOME_LABELS, outcome_in, outcome_key
from .errors import InputError
from .table_files import header_key
from .table_numbers import parse_number
from .tables import Table, list_names, quoted
from .training_columns import ChoiceError

XRAY_COLUMN = "xray"
EVERY_OTHER = "rest"

_YES_NO = {"1": "0", "yes": "no", "y": "n", "true": "false", "positive": "negative"}
_MEANS_YES = {*_YES_NO, *(text for text, outcome in OUTCOME_LABELS.items() if outcome == FRACTURE)}
_UNSETTLED = {
    text: outcome or "no outcome"
    for text, outcome in OUTCOME_LABELS.items()
    if outcome not in (FRACTURE, NO_FRACTURE)
} | {"unknown": "uncertain"}
_RARE_LABEL_ROWS = 5  # a third label in fewer rows is more likely a slip than a class


@dataclass(frozen=True)
class Outcomes:
    column: str
    positive: str
    negative: str
    is_xray: bool  # the positive class is known to be a fracture seen on X-ray
    values: list[bool | str]  # for each row of the table; text says why it cannot train

    @property
    def class_labels(self) -> tuple[str, str]:
        """Name the classes, negative first, so that a bare 1 or "yes" says what it is of."""
        if parse_number(self.positive) is None and _key(self.positive) not in _YES_NO:
            return self.negative, self.positive
        return f"{self.column} {self.negative}", f"{self.column} {self.positive}"


def read_outcomes(
    table: Table, column: str, positive: str | None = None, negative: str | None = None
) -> Outcomes:
    """Read a target. ``negative`` lists labels between commas, or is "rest"."""
    column = table.header(column)
    means_fracture = positive is None or OUTCOME_LABELS.get(_key(positive)) == FRACTURE
    negatives = {OUTCOME_LABELS.get(_key(label)) for label in (negative or NO_FRACTURE).split(",")}
    if header_key(column) == XRAY_COLUMN and means_fracture and negatives == {NO_FRACTURE}:
        return _read_xray(table, column)

    spellings = class_labels(table, column)
    keys = _keys(table, column)
    counts = Counter(key for key in keys if key in spellings)
    listed = (
        f"Column “{column}” of {table.name} holds {list_names(spellings.values()) or 'nothing'}"
    )
    wanted = usual_positive(spellings) if positive is None else _key(positive)
    if wanted is None:
        raise ChoiceError(f"{listed}.", "positive", "Say which to find, with --positive.")
    if wanted not in spellings:
        raise InputError(f"{listed}, but never “{positive}”. Choose one of those as positive.")

    others = [key for key, _ in counts.most_common() if key != wanted]
    if negative is None:
        unknown = [key for key in others[1:] if counts[key] < _RARE_LABEL_ROWS]
        if len(others) > 1:
            unknown += [key for key in others if _may_mean(key, wanted)]
    elif _key(negative) == EVERY_OTHER and EVERY_OTHER not in others:
        unknown = []
    else:
        named = {_key(negative), *map(_key, negative.split(","))}
        unknown = [key for key in others if key not in named]
    if unknown:
        row = next(row for row, key in zip(table.rows, keys, strict=True) if key in unknown)
        raise ChoiceError(
            f"{table.where(row, column)}: {quoted(table.text(row, column))} is an unknown label. "
            f"{listed}.",
            "negative",
            "Correct it, or list the negative labels with --negative "
            f"(“{EVERY_OTHER}” takes every other label).",
        )
    name = spellings[others[0]] if len(others) == 1 else f"not {spellings[wanted]}"
    values: list[bool | str] = [_UNSETTLED.get(key, key == wanted) for key in keys]
    return Outcomes(column, spellings[wanted], name, False, values)


def class_labels(table: Table, column: str) -> dict[str, str]:
    """Map each settled label's key to its first spelling."""
    spellings: dict[str, str] = {}
    for text in dict.fromkeys(table.texts(column)):
        spellings.setdefault(_key(text), text)
    return {key: text for key, text in spellings.items() if key not in _UNSETTLED}


def usual_positive(labels: dict[str, str]) -> str | None:
    """Name the positive label where convention leaves no doubt, as with 0 and 1."""
    if FRACTURE in labels:
        return FRACTURE
    return next((yes for yes, no in _YES_NO.items() if set(labels) == {yes, no}), None)


def _may_mean(label: str, positive: str) -> bool:
    """Spot a label such as "Y" beside "yes", or "buckle fracture", which must not turn negative."""
    if label.startswith(("no ", "not ", "non ")):
        return False
    return (
        {label, positive} <= _MEANS_YES
        or f" {positive} " in f" {label} "
        or bool(get_close_matches(positive, [label], cutoff=0.8))
    )


def _read_xray(table: Table, column: str) -> Outcomes:
    meanings: dict[str | None, bool | str] = {FRACTURE: True, NO_FRACTURE: False, None: AWAITING}
    values = []
    for row, key in zip(table.rows, _keys(table, column), strict=True):
        outcome = OUTCOME_LABELS[key] if key in OUTCOME_LABELS else outcome_in(table, row)
        values.append(meanings.get(outcome, str(outcome)))
    return Outcomes(column, FRACTURE, NO_FRACTURE, True, values)


def _keys(table: Table, column: str) -> list[str]:
    texts = table.texts(column)
    keys = {text: _key(text) for text in set(texts)}
    return [keys[text] for text in texts]


def _key(text: str) -> str:
    """Reduce a label so that "1.0" matches "1", and "Not_imaged" matches "not imaged"."""
    number = parse_number(text.strip())
    return outcome_key(text.strip()) if number is None else f"{number:.15g}"
