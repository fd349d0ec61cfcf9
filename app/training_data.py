"""From a table, or the case store, to the rows that may train and a count of those that may not."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..models.arrays import Flags, Floats, Indices
from ..models.errors import ModelError
from ..models.evaluation.dataset import Dataset, check_dataset
from ..thermal.features import DEFAULT_FEATURES, FEATURE_NAMES, RECIPE_NAMES, Recipe
from . import training_columns as columns
from .errors import InputError
from .table_files import header_key
from .table_numbers import is_missing, parse_number
from .tables import Row, Table, label_key, list_names, quoted, read_table
from .training_labels import XRAY_COLUMN, Outcomes, read_outcomes

STORE_NAME = "the case store"
NO_RESULT, MISSING_VALUE = "no result", "missing a value"
MAX_FEATURES = 200
_SOURCES = dict.fromkeys(("simulated", "camera", ""))
_COHORT_ID = re.compile(r"(?i)sim-?\d+-\d{4,}")  # as `wristscan simulate --cohort` gives
_TELLING_CHARACTERS = 18  # three statistics to four decimals, which never agree by chance
_DETAILS = ("age_years", "sex")
_AGE_SPLIT_YEARS = 11  # about the middle of the published study's children


@dataclass(frozen=True)
class Choices:
    """How to read a table for training. Whatever is left out gets its usual default."""

    target: str | None = None
    positive: str | None = None
    negative: str | None = None
    features: Sequence[str] = ()
    group: str | None = None
    recipe: str | None = None  # keep only the exams measured this way


@dataclass(frozen=True)
class Source:
    table: Table
    left_out: Mapping[str, int]  # cases that never reached the table


@dataclass(frozen=True, eq=False)
class TrainingSet:
    data: Dataset
    source: str
    outcomes: Outcomes
    group: str | None
    left_out: Mapping[str, int]  # by reason
    trained_on: str
    recipe: Recipe | None
    screened: Mapping[str, Floats]  # the features and the other candidates; NaN where missing
    subgroups: Mapping[str, Flags]


def open_table(path: Path, choices: Choices) -> Source:
    named = [choices.target, choices.group, *choices.features]
    return Source(read_table(path, [name for name in named if name]), {})


def open_store() -> Source:
    """Lay the store's labelled children out as ``batch`` would, so that both train alike."""
    from . import cases

    stored = cases.training_set()
    names = ("id", XRAY_COLUMN, *FEATURE_NAMES, "wrist_width_px", "recipe", "source", *_DETAILS)
    rows = [
        Row(number, ["" if row.get(name) is None else str(row[name]) for name in names])
        for number, row in enumerate(stored.rows, start=1)
    ]
    return Source(Table(STORE_NAME, names, rows), stored.left_out)


def prepare(source: Source, choices: Choices) -> TrainingSet:
    """Pick the rows and columns, refusing whatever would make the validation a lie."""
    table = source.table
    if choices.target is None and not table.has(XRAY_COLUMN):
        raise columns.ChoiceError(
            f"{table.name} has no “{XRAY_COLUMN}” column.",
            "target",
            f"Name the outcome with --target: one of {list_names(filter(None, table.columns))}.",
        )
    target = choices.target or XRAY_COLUMN
    outcomes = read_outcomes(table, target, choices.positive, choices.negative)
    group = table.header(choices.group) if choices.group else columns.group_column(table)
    features = _features(table, choices.features, target, group)

    left_out = Counter(source.left_out)
    rows, labels = _settled_rows(table, outcomes, choices.recipe, left_out)
    values = np.array([table.numbers(name, rows) for name in features]).T
    complete = ~np.isnan(values).any(axis=1)
    left_out[MISSING_VALUE] += int((~complete).sum())
    left_out = +left_out
    rows = [row for row, keep in zip(rows, complete, strict=True) if keep]
    used = Table(table.name, table.columns, rows, table.separator)

    data = Dataset(values[complete], labels[complete], tuple(features), _groups(used, group))
    try:
        check_dataset(data, outcomes.positive, outcomes.negative)
    except ModelError as error:
        words = [str(error), describe_left_out(left_out)]
        if (missing := np.isnan(values).sum(axis=0)).any():
            words.append(f"Column “{features[missing.argmax()]}” lacks {missing.max():,} values.")
        raise InputError(" ".join(filter(None, words))) from error
    _check_distinct_exams(used, data.subjects)
    is_of_exams = all(name in FEATURE_NAMES for name in features)
    screened = dict(zip(features, data.rows.T, strict=True))
    for name in columns.exam_columns(table):
        if name not in screened and header_key(name) != header_key(target):
            screened[name] = np.array(table.numbers(name, rows))
    return TrainingSet(
        data=data,
        source=table.name,
        outcomes=outcomes,
        group=None if data.groups is None else group,
        left_out=dict(left_out),
        trained_on=_trained_on(used, outcomes),
        recipe=_recipe(table, rows) if is_of_exams and table.has("recipe") else None,
        screened=screened,
        subgroups=_subgroups(used) if columns.exam_columns(table) else {},
    )


def describe_cases(cases: TrainingSet) -> str:
    data, (negative, positive) = cases.data, cases.outcomes.class_labels
    positives = int(data.labels.sum())
    return (
        f"{len(data):,} cases from {cases.source}: {positives:,} “{positive}” and "
        f"{len(data) - positives:,} “{negative}”. {describe_left_out(cases.left_out)}"
    ).strip()


def describe_left_out(left_out: Mapping[str, int]) -> str:
    counts = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items())
    return f"Left out: {counts}." if counts else ""


def _features(table: Table, named: Sequence[str], target: str, group: str | None) -> list[str]:
    headers = [table.header(n) for n in named or columns.default_features(table, target, group)]
    if not headers:
        raise InputError(
            f"{table.name} has no column of numbers to learn from, beside the outcome."
        )
    if len(headers) > MAX_FEATURES:
        raise InputError(
            f"{len(headers):,} features are over the limit of {MAX_FEATURES}. Choose fewer."
        )
    if table.header(target) in headers:
        raise InputError(
            f"“{table.header(target)}” is the outcome, so it cannot also be a feature: any model "
            "would look perfect. Leave it out of the features."
        )
    # An exam supplies its statistics under these exact names.
    names = (header_key(name) if header_key(name) in FEATURE_NAMES else name for name in headers)
    return list(dict.fromkeys(names))


def _settled_rows(
    table: Table, outcomes: Outcomes, recipe: str | None, left_out: Counter[str]
) -> tuple[list[Row], Flags]:
    blank = [""] * len(table.rows)
    failures = table.texts("no_result") if table.has("no_result") else blank
    recipes = table.texts("recipe") if recipe else blank
    rows, labels = [], []
    for row, outcome, failure, measured_by in zip(
        table.rows, outcomes.values, failures, recipes, strict=True
    ):
        if not is_missing(failure):  # R writes NA in an empty column
            left_out[NO_RESULT] += 1
        elif isinstance(outcome, str):
            left_out[outcome] += 1
        elif recipe and label_key(measured_by) != recipe:
            left_out["measured by another recipe"] += 1
        else:
            rows.append(row)
            labels.append(outcome)
    return rows, np.array(labels, bool)


def _groups(used: Table, group: str | None) -> np.ndarray | None:
    """Number each row's child, or give None where no child has two rows."""
    ids = columns.id_column(used)
    if ids and group is None:
        try:
            used.check_unique(ids)
        except InputError as error:
            remedy = f"If both are one child's, add --group “{ids}”."
            raise columns.ChoiceError(str(error), "group", remedy) from error
    if group is None:
        return None
    if ids and ids != group and len(set(map(label_key, used.texts(ids)))) < len(used.rows):
        _check_one_group_each(used, ids, group)
    keys = [label_key(text) for text in used.texts(group)]
    if "" in keys:
        where = used.where(used.rows[keys.index("")], group)
        raise InputError(f"{where}: the cell is empty. Say whose row this is, or remove it.")
    distinct, numbers = np.unique(keys, return_inverse=True)
    return numbers if len(distinct) < len(keys) else None


def _check_one_group_each(used: Table, ids: str, group: str) -> None:
    first: dict[str, Row] = {}
    for row, text in zip(used.rows, used.texts(ids), strict=True):
        earlier = first.setdefault(label_key(text), row)
        if text and label_key(used.text(earlier, group)) != label_key(used.text(row, group)):
            raise InputError(
                f"{used.where(row, ids)}: {quoted(text)} is already in row {earlier.number}, with "
                f"another “{group}”. Give each row its own ID, or remove the repeat."
            )


def _check_distinct_exams(used: Table, subjects: Indices) -> None:
    """One exam under two IDs, as in merged tables, would be tested on what it had taught."""
    if not columns.exam_columns(used):
        return
    first: dict[tuple[str, ...], int] = {}
    for at, texts in enumerate(zip(*map(used.texts, DEFAULT_FEATURES), strict=True)):
        earlier = first.setdefault(texts, at)
        if subjects[earlier] != subjects[at] and sum(map(len, texts)) >= _TELLING_CHARACTERS:
            raise InputError(
                f"Rows {used.rows[earlier].number} and {used.rows[at].number} of {used.name} have "
                "the same Std, IQR and kurtosis, so they are one exam and cannot be two children. "
                "Remove the repeat."
            )


def _trained_on(used: Table, outcomes: Outcomes) -> str:
    sources = set(map(label_key, set(used.texts("source")))) if used.has("source") else set()
    if used.has("recipe") and columns.exam_columns(used) and not sources <= set(_SOURCES):
        for row in used.rows:  # a slip here must not pass simulated cases off as something else
            used.choice(row, "source", _SOURCES)
    ids = columns.id_column(used)
    # The IDs still tell once the table has been cut down to the columns that train.
    if "simulated" in sources or (ids and any(map(_COHORT_ID.fullmatch, used.texts(ids)))):
        return "simulated"
    return "xray" if outcomes.is_xray and sources == {"camera"} else "table"


def _recipe(table: Table, rows: Sequence[Row]) -> Recipe:
    known = {str(name): name for name in RECIPE_NAMES}
    names = Counter(table.choice(row, "recipe", known) for row in rows)
    if len(names) > 1:
        mix = " and ".join(f"{count} by “{name}”" for name, count in names.items())
        raise columns.ChoiceError(
            f"The features in {table.name} were measured in different ways: {mix}. "
            "One model cannot learn from both.",
            "recipe",
            "Choose one with --recipe.",
        )
    widths_px = [px for row in rows if (px := table.number(row, "wrist_width_px")) is not None]
    return Recipe(next(iter(names)), float(np.median(widths_px)) if widths_px else None)


def _subgroups(used: Table) -> dict[str, Flags]:
    """Sex and age only describe the result, so a cell that cannot be read is just unknown."""
    sexes = np.array([label_key(used.text(row, "sex")) for row in used.rows])
    age_column = "age_years" if used.has("age_years") else "age"
    ages = np.array([parse_number(used.text(row, age_column)) for row in used.rows], float)
    subgroups = {
        "Female": np.isin(sexes, ["female", "f"]),
        "Male": np.isin(sexes, ["male", "m"]),
        f"Under {_AGE_SPLIT_YEARS} years": ages < _AGE_SPLIT_YEARS,
        f"{_AGE_SPLIT_YEARS} years and over": ages >= _AGE_SPLIT_YEARS,
    }
    return {name: chosen for name, chosen in subgroups.items() if chosen.any()}
