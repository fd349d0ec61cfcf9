"""What each column of a training table is for, when the user has not said."""

import re
from collections import Counter

from ..thermal.features import DEFAULT_FEATURES, FEATURE_NAMES
from .errors import InputError
from .table_files import header_key
from .table_numbers import is_missing, parse_number
from .tables import Table

_SUBJECTS = ("child", "patient", "subject", "participant")
_ENDINGS = ("id", "number", "no", "no.", "nr", "#", "code")
_GROUP_COLUMNS = tuple(name + ending for name in _SUBJECTS for ending in (*_ENDINGS, ""))
_ID_COLUMNS = (
    "id",
    *(name + ending for name in ("study", "case", "record") for ending in _ENDINGS),
    "mrn",
)
_NEVER_KEYS = {*_GROUP_COLUMNS, *_ID_COLUMNS, "#", "no", "no.", "nr", "number", "row", "index"}
_NEVER_KEYS |= {"case", "nhsnumber", "hospitalnumber", "unnamed:0"}
_NEVER_WORDS = {"id", "score", "predicted", "prediction", "probability", "threshold", "fold"}


class ChoiceError(InputError):
    """A table that needs a choice from the user. The message names the command's option."""

    def __init__(self, problem: str, choice: str, remedy: str) -> None:
        super().__init__(f"{problem} {remedy}")
        self.problem, self.choice = problem, choice


def id_column(table: Table) -> str | None:
    """Find the column that names each row, whose values may not repeat."""
    return next((table.header(name) for name in _ID_COLUMNS if table.has(name)), None)


def group_column(table: Table) -> str | None:
    """Find the column that names each row's child, who may have several rows."""
    for name in filter(table.has, _GROUP_COLUMNS):
        if len(set(table.texts(name)) - {""}) > 2:  # otherwise it answers "is this a patient?"
            return table.header(name)
    return None


def exam_columns(table: Table) -> list[str]:
    """List the exam's statistics, if this is a table of exams."""
    is_of_exams = all(map(table.has, DEFAULT_FEATURES))
    return [name for name in FEATURE_NAMES if is_of_exams and table.has(name)]


def candidate_features(table: Table, *taken: str | None) -> list[str]:
    """List the columns that are measurements: never an ID, a score, or one of ``taken``."""
    taken_keys = {header_key(name) for name in taken if name}
    names = exam_columns(table) or [
        name for name in table.columns if name and _is_measurement(table, name)
    ]
    return [name for name in names if header_key(name) not in taken_keys]


def default_features(table: Table, *taken: str | None) -> list[str]:
    """Take the paper's three statistics from a table of exams, and otherwise every measurement."""
    candidates = candidate_features(table, *taken)
    if exam_columns(table):
        return [name for name in DEFAULT_FEATURES if name in candidates]
    return candidates


def _is_measurement(table: Table, name: str) -> bool:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    if header_key(name) in _NEVER_KEYS or _NEVER_WORDS.intersection(words):
        return False
    counts = Counter(table.texts(name))
    filled = {text: count for text, count in counts.items() if not is_missing(text)}
    numbers = {text: value for text in filled if (value := parse_number(text)) is not None}
    # Mostly numbers is enough, so that a slip is reported and does not drop the column unseen.
    if 2 * sum(filled[text] for text in numbers) <= sum(filled.values()):
        return False
    values = sorted(numbers.values())
    counts_rows = values == [values[0] + step for step in range(len(table.rows))]
    return not counts_rows
