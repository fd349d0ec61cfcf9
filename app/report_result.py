"""The report's score and rules: all that a blinded report leaves out."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPolygonF

from ..models import Explanation
from . import report_words
from .exam import Exam
from .exam_model import describe_threshold, describe_training
from .pushes import Pushes, add_up, arrow, figure, push_ends, rule_sentence, score_name, share_text
from .report_page import INK, LEFT, MUTED, NEGATIVE, POSITIVE, RIGHT, RULED, WARNING, WIDTH, Page

PAD = 14
_TERMS = (
    "Firing is a rule's share of the fit to this child. Push is how far it moves the score, which "
    "is not a chance of fracture."
)
_WORDS_X = LEFT + 172
_WORDS_WIDTH = RIGHT - PAD - _WORDS_X
_FIRING_X, _AXIS_X, _AXIS_WIDTH = RIGHT - 262, RIGHT - 204, 160


def write_result(page: Page, y: float, exam: Exam, blinded: bool) -> float:
    """Write the score or, in its place, why there is none."""
    if exam.no_result:
        title = "No result"
        words = [exam.no_result.reason, f"What to do: {exam.no_result.remedy}"]
    elif blinded or exam.explanation is None:
        title = "Blinded"
        words = [
            "The recording passed its checks.",
            "This is a blinded report: the score and its reasons are left out.",
        ]
    else:
        return _write_score(page, y, exam, exam.explanation.score)
    beside = page.text(title, LEFT + PAD, y, 150, size=24, bold=True)
    y = page.text(words[0], _WORDS_X, y, _WORDS_WIDTH, size=12, bold=True, lines=8) + 2
    return max(beside, page.text(words[1], _WORDS_X, y, _WORDS_WIDTH, size=12, lines=4))


def _write_score(page: Page, y: float, exam: Exam, score: float) -> float:
    model = exam.model
    beside = page.text(score_name(model), LEFT + PAD, y, 150, size=12, bold=True, colour=MUTED)
    size = 46 if len(figure(score)) < 6 else 22
    beside = page.text(figure(score), LEFT + PAD, beside - 2, 150, size=size, bold=True) - 6
    y = page.text(describe_training(model), _WORDS_X, y, _WORDS_WIDTH, bold=True, lines=2)
    if placed := describe_threshold(model, score):
        y = page.text(placed, _WORDS_X, y, _WORDS_WIDTH, lines=3)
    if words := exam.cautions:
        y = page.text(words, _WORDS_X, y + 2, _WORDS_WIDTH, colour=WARNING, bold=True, lines=5)
    y = _draw_gauge(page, y + 7, exam, score)
    y = page.text(report_words.spread(exam), _WORDS_X, y + 1, _WORDS_WIDTH, colour=MUTED, lines=2)
    return max(y, beside)


def _draw_gauge(page: Page, y: float, exam: Exam, score: float) -> float:
    assert exam.spread
    threshold, spread = exam.model.threshold, exam.spread
    low, high = min(0, spread.low, threshold), max(1, spread.high, threshold)

    def place(value: float) -> float:
        return _WORDS_X + _WORDS_WIDTH * (value - low) / (high - low)

    page.fill(QRectF(_WORDS_X, y + 5, _WORDS_WIDTH, 4), RULED)
    page.fill(QRectF(QPointF(place(spread.low), y + 3), QPointF(place(spread.high), y + 11)), MUTED)
    page.fill(QRectF(place(threshold) - 0.6, y - 2, 1.2, 18), INK)
    if page.painter:
        page.painter.setPen(QColor("white"))
        page.painter.setBrush(QColor(INK))
        corners = ((0, -1), (6, 7), (0, 15), (-6, 7))
        page.painter.drawPolygon([QPointF(place(score) + dx, y + dy) for dx, dy in corners])
    y += 16
    left = min(max(place(threshold) - 50, _WORDS_X + 24), _WORDS_X + _WORDS_WIDTH - 124)
    page.text(f"Threshold {figure(threshold)}", left, y, 100, size=10, align=0.5)
    page.text(figure(low, 1), _WORDS_X, y, 60, size=10, colour=MUTED)
    return page.text(figure(high, 1), _WORDS_X, y, _WORDS_WIDTH, size=10, colour=MUTED, align=1)


def write_rules(page: Page, y: float, exam: Exam, explanation: Explanation, rows: int) -> float:
    model, pushes = exam.model, add_up(exam.model, explanation, rows)
    y = page.heading("The rules behind the score", y)
    y = page.text(explanation.summary, LEFT, y, WIDTH, lines=3) + 4
    down, up, share = push_ends(model)
    room = _AXIS_WIDTH + 10
    split = room * share
    page.text("Strongest first", LEFT, y, 200, size=10, colour=MUTED)
    page.text("Firing", _FIRING_X, y, 50, size=10, colour=MUTED)
    page.text(down, _AXIS_X - 10, y, split, size=10, colour=NEGATIVE)
    page.text(up, _AXIS_X - 10 + split, y, room - split, size=10, colour=POSITIVE, align=1)
    top = y = page.text("Push", _AXIS_X, y, RIGHT - _AXIS_X, size=10, colour=MUTED, align=1) + 1

    indent = 34 + 7 * len(str(model.n_rules))
    for row in range(pushes.rows):
        if row < len(pushes.rules):
            rule = pushes.rules[row]
            page.text(f"Rule {rule.index + 1}", LEFT, y + 1, indent, colour=MUTED)
            words, x = rule_sentence(model, rule), LEFT + indent
        else:
            words, x = pushes.others_text, LEFT
        bottom = page.text(words, x, y + 1, _FIRING_X - x - 12, lines=4) + 2
        page.text(share_text(pushes.firing(row)), _FIRING_X, y + 1, 50)
        page.text(pushes.push_text(row), RIGHT - 44, y + 1, 44, align=1)
        _draw_push(page, y, bottom, pushes, row)
        y = bottom
    page.fill(QRectF(_axis(pushes, model.threshold) - 0.3, top, 0.6, y - top), INK)
    page.fill(QRectF(LEFT, y, WIDTH, 0.8), RULED)
    page.text(f"{score_name(model)}: {pushes.sum_text.lower()}", LEFT, y + 3, 450, bold=True)
    y = page.text(figure(pushes.score), RIGHT - 60, y + 3, 60, bold=True, align=1)
    return page.text(_TERMS, LEFT, y + 1, WIDTH, size=10, colour=MUTED)


def _axis(pushes: Pushes, score: float) -> float:
    return _AXIS_X + _AXIS_WIDTH * pushes.along(score)


def _draw_push(page: Page, top: float, bottom: float, pushes: Pushes, row: int) -> None:
    tail, tip = (_axis(pushes, total) for total in pushes.totals[row : row + 2])
    y = top + 8.5
    page.fill(QRectF(tail - 0.3, top, 0.6, y - top), MUTED)
    page.fill(QRectF(tip - 0.3, y, 0.6, bottom - y), MUTED)
    if page.painter:
        page.painter.setPen(Qt.PenStyle.NoPen)
        page.painter.setBrush(QColor(POSITIVE if tip > tail else NEGATIVE))
        page.painter.drawPolygon(QPolygonF([QPointF(*xy) for xy in arrow(tail, tip, y, 5)]))
