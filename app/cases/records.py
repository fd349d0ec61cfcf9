"""The plain values that go into the store and come out of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from operator import attrgetter
from typing import Literal, NamedTuple, TypeAlias

from ...thermal.wrist import Side
from ..errors import InputError
from ..table_numbers import is_missing
from ..tables import Row, Table, label_key, list_names, quoted

Outcome: TypeAlias = Literal["fracture", "no fracture seen", "uncertain", "not imaged"]
FRACTURE: Outcome = "fracture"
NO_FRACTURE: Outcome = "no fracture seen"
OUTCOMES: tuple[Outcome, ...] = (FRACTURE, NO_FRACTURE, "uncertain", "not imaged")
AWAITING = "awaiting X-ray"  # how an outcome of None is shown

# What people type in a table or a command, in lower case. "Yes" and "no" are left out, since under
# the heading "X-ray" they may as well say whether one was taken.
OUTCOME_LABELS: dict[str, Outcome | None] = {
    **{outcome: outcome for outcome in OUTCOMES},
    **dict.fromkeys(("fractured", "positive", "1", "1.0", "1,0"), FRACTURE),
    **dict.fromkeys(("no fracture", "sprain", "negative", "0", "0.0", "0,0"), NO_FRACTURE),
    **dict.fromkeys(("unclear", "equivocal"), "uncertain"),
    **dict.fromkeys(("", "pending", "awaiting", "awaiting x ray", "unknown"), None),
}

_JOINER = re.compile(r"(?<=\w)[-_]")
_DIGITS = re.compile(r"\d+")
MAX_ID_CHARACTERS = 64
MAX_NOTE_CHARACTERS = 2000
SEXES = ("female", "male", "other")
DETAIL_LABELS = {
    "age_years": "Age (years)",
    "sex": "Sex",
    "hours_since_injury": "Time since injury (hours)",
    "ice": "Ice applied",
    "analgesia": "Analgesia given",
    "room_c": "Room temperature (°C)",
}
DETAIL_RANGES = {"age_years": (0, 120), "hours_since_injury": (0, 8760), "room_c": (5, 45)}


@dataclass(frozen=True)
class Details:
    """Optional clinical details. None is unknown, which is not the same as no."""

    age_years: float | None = None
    sex: str | None = None
    hours_since_injury: float | None = None
    ice: bool | None = None
    analgesia: bool | None = None
    room_c: float | None = None

    def __post_init__(self) -> None:
        for name, (low, high) in DETAIL_RANGES.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                raise InputError(
                    f"{DETAIL_LABELS[name]} must be from {low} to {high}, not {value:g}. Correct "
                    "it, or leave it empty if it is unknown."
                )
        if self.sex is not None and self.sex not in SEXES:
            raise InputError(f"Sex must be {', '.join(SEXES)} or left empty, not {self.sex!r}.")

    def known(self) -> dict[str, object]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if value is not None}


class CaseSummary(NamedTuple):
    """One line of the list of cases: a child, and the exam that stands for them."""

    study_id: str
    injured: Side
    outcome: Outcome | None
    saved_at: str
    age_years: float | None
    score: float | None  # as first given; None too where it is hidden
    model: str
    hidden: bool  # there is a score, and blinding hides it
    measured: bool  # it has features
    demonstration: bool
    simulated: bool

    @property
    def result(self) -> str:
        return _describe_score(self)


@dataclass(frozen=True)
class Score:
    """What one model made of one exam."""

    model_number: int
    model: str
    trained_on: str
    demonstration: bool
    scored_at: str
    scored_by: str
    hidden: bool
    score: float | None
    low: float | None
    high: float | None
    reason: str | None  # why there is no score
    remedy: str | None

    @property
    def result(self) -> str:
        return _describe_score(self)


@dataclass(frozen=True)
class SavedExam:
    number: int
    saved_at: str
    saved_by: str
    software: str
    injured: Side
    simulated: bool
    recipe: str
    features: dict[str, float] | None
    difference_c: float | None
    recording_sha256: tuple[str | None, ...]
    scores: tuple[Score, ...]  # the first is the one given at the time


@dataclass(frozen=True)
class Case:
    study_id: str
    code: str  # stands in for the study ID in a de-identified export
    injured: Side
    outcome: Outcome | None
    outcome_note: str
    details: Details
    hidden: bool  # blinding hides this child's scores and rules
    exam_number: int  # the exam that stands for the child
    exams: tuple[SavedExam, ...]  # oldest first


class LogEntry(NamedTuple):
    at: str
    who: str
    study_id: str | None
    what: str


def check_study_id(text: str) -> str:
    """Tidy the spaces in a study ID, and refuse one that cannot be shown on a line."""
    study_id = " ".join(text.split())
    if not study_id:
        raise InputError("The study ID is empty. Give the child's study ID, never their name.")
    if len(study_id) > MAX_ID_CHARACTERS or not study_id.isprintable():
        raise InputError(
            f"A study ID must be at most {MAX_ID_CHARACTERS} printable characters, and "
            f"{study_id[:MAX_ID_CHARACTERS]!r} is not."
        )
    return study_id


def outcome_key(text: str) -> str:
    """Reduce a label so that "Not-imaged" matches "not imaged", and "N/A" an empty cell."""
    return "" if is_missing(text) else label_key(_JOINER.sub(" ", text))


def parse_outcome(text: str) -> Outcome | None:
    """Read an outcome as typed. None means that it is still awaited."""
    label = outcome_key(text)
    if label not in OUTCOME_LABELS:
        raise InputError(
            f"{quoted(text)} is not a known outcome. Use one of {list_names(OUTCOMES)} or pending."
        )
    return OUTCOME_LABELS[label]


def outcome_in(table: Table, row: Row) -> Outcome | None:
    try:
        return parse_outcome(table.text(row, "xray"))
    except InputError as error:
        raise InputError(f"{table.where(row, 'xray')}: {error}") from error


def describe_outcome(outcome: Outcome | None) -> str:
    words = outcome or AWAITING
    return words[0].upper() + words[1:]


def describe_detail(value: object) -> str:
    if value is None:
        return "unknown"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)


def _describe_score(given: CaseSummary | Score) -> str:
    if given.hidden:
        return "hidden"
    if given.score is None:
        return "no result"
    return f"{given.score:.2f}{' (demonstration)' if given.demonstration else ''}"


def local_time(stored: str) -> str:
    return datetime.fromisoformat(stored).astimezone().strftime("%Y-%m-%d %H:%M")


def sort_cases(
    cases: Iterable[CaseSummary], by: str, *, reverse: bool = False
) -> list[CaseSummary]:
    """Sort by a field, with "WS-9" before "WS-10". Unknown and hidden values always come last."""
    known: list[CaseSummary] = []
    unknown: list[CaseSummary] = []
    for case in cases:
        (unknown if getattr(case, by) is None else known).append(case)
    key = _natural_order if by == "study_id" else attrgetter(by)
    return sorted(known, key=key, reverse=reverse) + unknown


def _natural_order(case: CaseSummary) -> str:
    return _DIGITS.sub(lambda digits: digits[0].zfill(MAX_ID_CHARACTERS), case.study_id.casefold())
