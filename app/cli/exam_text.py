"""An exam in words for the terminal. Plain strings, since importing rich would double a run."""

import shutil
import textwrap
from collections import Counter

import click

from ...thermal.features import FEATURE_LABELS, FEATURE_UNITS
from ...thermal.wrist import opposite
from ..cases import BLINDED_NOTICE
from ..exam import Exam, Reading
from ..exam_model import RESEARCH_USE, describe_threshold, describe_training
from ..pushes import USUAL_ROWS, add_up, rule_sentence, score_name, share_text
from .terminal import printable


def describe_exam(exam: Exam, *, blinded: bool = False) -> str:
    sections = [
        _verdict(exam, blinded),
        _measurements(exam),
        [] if blinded else _rules(exam),
        [_wrap(f"Note: {note}") for note in exam.notes],
        [_wrap(RESEARCH_USE)],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _verdict(exam: Exam, blinded: bool) -> list[str]:
    if exam.no_result:
        reason, remedy = exam.no_result.reason, exam.no_result.remedy
        return [click.style("No result", bold=True), _wrap(reason), _wrap(f"What to do: {remedy}")]
    if blinded:
        return [_wrap(BLINDED_NOTICE)]
    assert exam.explanation and exam.spread
    score, model = exam.explanation.score, exam.model
    words = [
        describe_training(model),
        describe_threshold(model, score),
        exam.cautions,
        f"Model: {model.name}",
    ]
    return [
        click.style(f"{score_name(model)} {score:.2f}", bold=True)
        + f"  (spread {exam.spread.low:.2f} to {exam.spread.high:.2f}, "
        f"threshold {model.threshold:.2f})",
        *(_wrap(sentence) for sentence in words if sentence),
    ]


def _measurements(exam: Exam) -> list[str]:
    lines = []
    for role, side in (("Injured", exam.injured), ("Other", opposite(exam.injured))):
        if side in exam.wrists:
            lines += _wrist(role, exam.wrists[side])
    if exam.difference_c is not None:
        lines.append(f"{'Difference':<12}{exam.difference_c:+.2f} °C, injured less other")
    if exam.features:
        shown = [name.lower() for name in exam.model.feature_names if name.lower() in exam.features]
        values = (f"{FEATURE_LABELS[n]} {exam.features[n]:.3f} {FEATURE_UNITS[n]}" for n in shown)
        lines.append(f"{'Features':<12}{', '.join(value.strip() for value in values)}")
    return lines


def _wrist(role: str, reading: Reading) -> list[str]:
    limb = reading.placement.limb
    facts = [reading.placement.side.upper(), f"{reading.cells.count} cells"]
    if reading.mean_c is not None:
        facts.insert(1, f"mean {reading.mean_c:.2f} °C")
    if limb and len(limb.poses) > 1:
        facts.append(f"{limb.frames_used} of {len(limb.poses)} frames kept")
    reasons = Counter(limb.dropped.values() if limb else ())
    return [
        f"{role:<12}{', '.join(facts)}",
        *(f"{'':<14}{count} dropped: {reason}" for reason, count in reasons.most_common()),
    ]


def _rules(exam: Exam) -> list[str]:
    if exam.explanation is None:
        return []
    pushes = add_up(exam.model, exam.explanation, USUAL_ROWS)
    texts = [*(rule_sentence(exam.model, rule) for rule in pushes.rules), pushes.others_text]
    return [
        _wrap(exam.explanation.summary),
        "",
        click.style("Firing    Push  Rule", bold=True),
        *(
            f"{share_text(pushes.firing(row)):>6}  {pushes.push_text(row):>6}  {texts[row]}"
            for row in range(pushes.rows)
        ),
        pushes.sum_text,
    ]


def _wrap(text: str) -> str:
    return textwrap.fill(printable(text), min(shutil.get_terminal_size().columns, 100))
