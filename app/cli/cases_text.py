"""Cases in words and in JSON, for the terminal."""

from collections.abc import Iterable, Sequence

from ..cases.records import (
    AWAITING,
    DETAIL_LABELS,
    Case,
    CaseSummary,
    LogEntry,
    SavedExam,
    describe_detail,
    local_time,
)
from .terminal import printable


def columns(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, *([printable(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    widths[-1] = 0
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def describe_cases(cases: Sequence[CaseSummary]) -> str:
    return columns(
        ("Study ID", "Saved", "Injured", "Outcome", "Score", "Model"),
        (
            (
                c.study_id,
                local_time(c.saved_at),
                c.injured,
                c.outcome or AWAITING,
                c.result,
                c.model,
            )
            for c in cases
        ),
    )


def describe_log(entries: Sequence[LogEntry]) -> str:
    return columns(
        ("When", "Who", "Study ID", "What"),
        ((local_time(entry.at), entry.who, entry.study_id or "", entry.what) for entry in entries),
    )


def describe_case(case: Case) -> str:
    facts = {
        "Injured wrist": case.injured,
        "Outcome": case.outcome or AWAITING,
        "Note": case.outcome_note,
        **{DETAIL_LABELS[name]: describe_detail(v) for name, v in case.details.known().items()},
        "Code in exports": case.code,
    }
    lines = [columns(("Study ID", case.study_id), (fact for fact in facts.items() if fact[1]))]
    for exam in case.exams:
        lines += ["", *map(printable, _exam_lines(exam, exam.number == case.exam_number))]
    return "\n".join(lines)


def _exam_lines(exam: SavedExam, in_use: bool) -> list[str]:
    marks = [f"{exam.injured} wrist", *["simulated"] * exam.simulated, *["in use"] * in_use]
    lines = [
        f"Exam {exam.number} ({', '.join(marks)}), saved {local_time(exam.saved_at)} by "
        f"{exam.saved_by}"
    ]
    for number, score in enumerate(exam.scores):
        lines.append(f"  {'Rescored' if number else 'Score'}: {score.result}, from “{score.model}”")
        if score.reason:
            lines.append(f"    {score.reason}")
    lines += [f"  Recording SHA-256: {sha256 or 'unknown'}" for sha256 in exam.recording_sha256]
    return lines
