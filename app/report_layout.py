"""Arrange the report so that it always fills no more than its one page."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from ..thermal.features import WARMEST_CELLS
from ..thermal.wrist import opposite
from . import report_words
from .exam import Exam
from .exam_model import RESEARCH_USE
from .picture import skin_scale
from .picture_painting import paint_scale, paint_view
from .pushes import USUAL_ROWS
from .report_page import (
    BOTTOM,
    DOTS_PER_INCH,
    LEFT,
    MUTED,
    PANEL,
    RIGHT,
    RULED,
    TOP,
    WARNING,
    WARNING_PANEL,
    WIDTH,
    Page,
)
from .report_result import PAD, write_result, write_rules
from .version import VERSION

_GAP = 12
_HALF = (WIDTH - _GAP) / 2
_FOOTER_Y = BOTTOM - 14
_TALLEST_PICTURE, _FAIR_PICTURE, _SHORTEST_PICTURE = 0.75 * _HALF, 190, 80
_MOST_NOTES = 12
# In turn: to leave the pictures this height, cut this list down to no fewer rows than this.
_ECONOMIES = (
    (_TALLEST_PICTURE, "rule_rows", 6),
    (_FAIR_PICTURE, "rule_rows", 4),
    (_FAIR_PICTURE, "notes", 4),
    (_SHORTEST_PICTURE, "rule_rows", 2),
    (_SHORTEST_PICTURE, "notes", 1),
)
_ROWS_BESIDE_WRISTS = 5
_TERMS = "Std and IQR say how uneven the warmest cells are; kurtosis, how far a few stand out."


@dataclass(frozen=True)
class _Plan:
    exam: Exam
    study_id: str
    blinded: bool
    picture_height: float = _TALLEST_PICTURE
    rule_rows: int = USUAL_ROWS
    notes: int = _MOST_NOTES


def draw_report(exam: Exam, study_id: str | None, blinded: bool) -> bytes:
    plan = _fit(_Plan(exam, (study_id or "").strip(), blinded))
    pdf = QBuffer()
    pdf.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(pdf)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(DOTS_PER_INCH)
    writer.setTitle("Thermal wrist exam")
    writer.setCreator(f"wristscan {VERSION}")
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        _write(Page(painter), plan)
    return bytes(pdf.data().data())


def _fit(plan: _Plan) -> _Plan:
    """Make room by giving up the weaker rules, some of the pictures' size, and the last notes."""
    plan = replace(plan, notes=min(plan.notes, len(plan.exam.notes)))
    height = _picture_room(plan)
    for wanted_height, part, fewest in _ECONOMIES:
        while height < wanted_height and getattr(plan, part) > fewest:
            plan = replace(plan, **{part: getattr(plan, part) - 1})
            height = _picture_room(plan)
    return replace(plan, picture_height=min(max(height, _SHORTEST_PICTURE), _TALLEST_PICTURE))


def _picture_room(plan: _Plan) -> float:
    return plan.picture_height + _FOOTER_Y - _GAP - _write(Page(), plan)


def _write(page: Page, plan: _Plan) -> float:
    exam = plan.exam
    y = _write_title(page, plan) + 8

    def notice(page: Page, y: float) -> float:
        first, stop, rest = RESEARCH_USE.partition(". ")
        y = page.text(first + stop, LEFT + PAD, y, WIDTH - 2 * PAD, colour=WARNING, bold=True)
        return page.text(rest, LEFT + PAD, y, WIDTH - 2 * PAD, colour=WARNING, lines=2)

    y = _boxed(page, y, WARNING_PANEL, 6, notice) + 8
    y = _boxed(page, y, PANEL, 10, lambda page, y: write_result(page, y, exam, plan.blinded))
    y = _draw_pictures(page, y + _GAP, exam, plan.picture_height)
    y = _write_measurements(page, y + _GAP - 2, exam)
    if exam.explanation and not plan.blinded:
        y = write_rules(page, y + _GAP, exam, exam.explanation, plan.rule_rows)
    if exam.notes:
        y = _write_notes(page, y + _GAP, exam.notes, plan.notes)
    y = page.heading("Recording, settings and model", y + _GAP)
    for name, words in report_words.record_rows(exam):
        page.text(name, LEFT, y, 66, size=10, colour=MUTED)
        y = page.text(words, LEFT + 66, y, WIDTH - 66, size=10, lines=2)
    page.fill(QRectF(LEFT, _FOOTER_Y - 3, WIDTH, 0.8), RULED)
    page.text(f"wristscan {VERSION}", LEFT, _FOOTER_Y, _HALF, size=10, colour=MUTED)
    page.text("Page 1 of 1", LEFT, _FOOTER_Y, WIDTH, size=10, colour=MUTED, align=1)
    return y


def _boxed(
    page: Page, y: float, colour: str, pad: float, write: Callable[[Page, float], float]
) -> float:
    bottom = write(Page(), y + pad) + pad
    page.panel(y, bottom, colour)
    write(page, y + pad)
    return bottom


def _write_title(page: Page, plan: _Plan) -> float:
    y = page.text("Thermal wrist exam", LEFT, TOP, _HALF, size=22, bold=True)
    words = f"Injured wrist: the child's {plan.exam.injured.upper()}"
    y = page.text(words, LEFT, y, _HALF, size=12, bold=True)
    x = RIGHT - _HALF
    beside = page.text("Study ID", x, TOP - 1, _HALF, size=10, colour=MUTED, align=1)
    if plan.study_id:
        size, lines = (15, 1) if len(plan.study_id) <= 22 else (10, 4)
        beside = page.text(
            plan.study_id, x, beside - 1, _HALF, size=size, bold=True, lines=lines, align=1
        )
    else:
        beside += 19
        page.fill(QRectF(RIGHT - 170, beside - 2, 170, 0.8), MUTED)
    words = report_words.recorded(plan.exam)
    return max(y, page.text(words, x, beside, _HALF, size=10, colour=MUTED, align=1))


def _draw_pictures(page: Page, y: float, exam: Exam, height: float) -> float:
    """Draw both recordings, or the one beside a close-up of its injured wrist."""
    cells = f"squares mark the {WARMEST_CELLS} warmest cells" if exam.features else ""
    panels: list[tuple[int, QRect | None, str]] = []
    for number, view in enumerate(exam.views):
        caption = "Single still" if view.is_still else "Average of the frames kept"
        if len(exam.views) > 1:
            caption = f"{report_words.view_name(exam, number)}: {caption.lower()}"
        panels.append((number, None, caption))
    if len(panels) == 1 and exam.injured in exam.wrists:
        panels.append((0, _close_up(exam), "; ".join(filter(None, ("Close-up", cells)))))
    scale = skin_scale(exam.views) if page.painter else None
    x = LEFT + (WIDTH - len(panels) * (_HALF + _GAP) + _GAP) / 2
    for number, crop, caption in panels:
        if page.painter:
            box, marked = QRectF(x, y, _HALF, height), bool(crop and cells)
            paint_view(
                page.painter, box, exam, number, scale=scale, text_px=10, cells=marked, crop=crop
            )
        page.text(caption, x, y + height + 2, _HALF, size=10, colour=MUTED, align=0.5)
        x += _HALF + _GAP
    y += height + 19
    if page.painter and scale:
        page.painter.setPen(MUTED)
        paint_scale(page.painter, QRectF(LEFT + WIDTH / 4, y, WIDTH / 2, 22), scale, text_px=10)
    return y + 22


def _close_up(exam: Exam) -> QRect:
    """Frame the injured region, with a margin, in the shape of the whole picture."""
    points_xy = exam.wrists[exam.injured].placement.region.points_xy
    whole = np.array(exam.injured_view.picture_c.shape[::-1])
    low, high = points_xy.min(axis=0), points_xy.max(axis=0)
    size = np.ceil(whole * np.clip(1.45 * ((high - low) / whole).max(), 0.1, 1))
    corner = np.clip((low + high - size) / 2, 0, whole - size)
    return QRect(*map(int, corner), *map(int, size))


def _write_measurements(page: Page, top: float, exam: Exam) -> float:
    y = page.heading("Features", top, LEFT, _HALF - _GAP)
    rows = report_words.feature_rows(exam)
    page.text("Injured wrist", LEFT + 90, top + 1, 100, bold=True)
    if len(rows) <= _ROWS_BESIDE_WRISTS:
        source = "Simulated" if exam.model.is_demonstration else "Training"
        page.text(f"{source} range", LEFT + 195, top + 1, 130, bold=True)
        y = page.table(rows, LEFT, y, (90, 105, 138))
        y = page.text(_TERMS, LEFT, y + 1, _HALF - _GAP, size=10, colour=MUTED, lines=2)
    else:
        pairs = [row[:2] for row in rows]
        page.table(pairs[_ROWS_BESIDE_WRISTS:], LEFT + 180, y, (70, 83))
        y = page.table(pairs[:_ROWS_BESIDE_WRISTS], LEFT, y, (90, 90))

    x = RIGHT - _HALF
    beside = page.heading("Wrists", top, x, _HALF)
    page.text(f"{exam.injured.upper()}, injured", x + 125, top + 1, 110, bold=True)
    page.text(opposite(exam.injured).upper(), x + 235, top + 1, 110, bold=True)
    return max(y, page.table(report_words.wrist_rows(exam), x, beside, (125, 110, 110)))


def _write_notes(page: Page, y: float, notes: tuple[str, ...], room: int) -> float:
    y = page.heading("Notes", y)
    shown = list(notes[:room])
    if hidden := len(notes) - room:
        shown.append(f"And {hidden:,} more. The window and 'analyse --json' show them all.")
    for note in shown:
        page.text("•", LEFT, y, 10, size=10)
        y = page.text(note, LEFT + 10, y, WIDTH - 10, size=10, lines=2)
    return y
