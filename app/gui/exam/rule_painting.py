"""Paint the rule list: its heading, its rows, and the sum beneath, on shared columns."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QPixmap, QPolygonF

from ....models import FiredRule, FuzzyModel, MembershipCurve
from ...pushes import Pushes, arrow, figure, push_ends, rule_sentence, share_text
from ..theme import colours
from .rule_case import RuleCase, faded, push_colour, resized

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_CENTRE = Qt.AlignmentFlag.AlignCenter
_WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
_PAD_PX = 4
_GAP_PX = 8
_CURVE_PX = 22
_NARROWEST_CURVE_PX = 78
_MOST_CACHED_RULES = 200


class RulePainter:
    """Made afresh for each model, width, font and theme; what it caches depends on them all."""

    def __init__(self, model: FuzzyModel, width_px: int, font: QFont, pixel_ratio: float) -> None:
        self.model, self.width_px, self.pixel_ratio = model, width_px, pixel_ratio
        self.body, self.bold = resized(font, 0.95), resized(font, 0.95, bold=True)
        self.small, self.small_bold = resized(font, 0.85), resized(font, 0.85, bold=True)
        metrics, self.small_metrics = QFontMetricsF(self.body), QFontMetricsF(self.small_bold)
        self.line_px = math.ceil(metrics.height())

        self.words_x = QFontMetricsF(self.bold).horizontalAdvance("0" * len(str(model.n_rules)))
        self.words_x += 2 * _PAD_PX + 2
        self.figure_px = QFontMetricsF(self.bold).horizontalAdvance("+00.000") - 4
        self.firing_px = max(metrics.horizontalAdvance("0.0000"), min(0.08 * width_px, 90))
        self.axis_px = min(0.32 * width_px - self.figure_px, 380)
        self.axis_x = width_px - _PAD_PX - self.figure_px - self.axis_px
        self.firing_x = self.axis_x - 2 * _GAP_PX - self.firing_px
        self.words_px = self.firing_x - _GAP_PX - self.words_x

        inputs = len(model.rule_base.inputs)
        self.tile_rows = math.ceil(inputs / max(self.words_px // _NARROWEST_CURVE_PX, 1))
        self.tiles_across = math.ceil(inputs / self.tile_rows)
        # In one row the heading names each curve; in several, each needs its own caption.
        self.caption_px = 0 if self.tile_rows == 1 else self.line_px - 2
        longest = max(model.rules, key=lambda rule: len(rule.text)).text
        longest += (
            "" if model.kind == "anfis" else f" (cases lean to {max(model.class_labels, key=len)})"
        )
        room = QRectF(0, 0, self.words_px - _GAP_PX, 0)
        self.text_px = min(
            metrics.boundingRect(room, _WRAPPED, f"If {longest}").height(), 6 * self.line_px
        )
        tiles_px = self.tile_rows * (self.caption_px + _CURVE_PX + 3)
        self.row_px = math.ceil(2 * _PAD_PX + self.text_px + tiles_px)
        self.heading_px = 2 * self.line_px + 4
        self.sum_px = 2 * self.line_px + 14
        self._curves: dict[int, tuple[tuple[MembershipCurve, ...], QPixmap]] = {}

    def tile(self, number: int) -> QRectF:
        """Place a condition's curve within a row."""
        down, across = divmod(number, self.tiles_across)
        pitch_px = self.words_px / self.tiles_across
        top = (
            _PAD_PX + self.text_px + 3 + self.caption_px + down * (self.caption_px + _CURVE_PX + 3)
        )
        return QRectF(self.words_x + across * pitch_px, top, pitch_px - _GAP_PX, _CURVE_PX)

    def paint_heading(self, painter: QPainter, case: RuleCase, pushes: Pushes) -> None:
        line, muted = self.line_px, colours().muted
        painter.setFont(self.small_bold)
        painter.setPen(muted)
        self._write(painter, _PAD_PX, 0, self.words_px, "Rules, strongest first")
        self._write(painter, self.firing_x, 0, self.firing_px + _GAP_PX, "Firing")
        right = self.width_px - _PAD_PX
        self._write(painter, self.axis_x, 0, right - self.axis_x, "Push toward")
        painter.setFont(self.small)
        down, up, share = push_ends(self.model)
        split_x = self.axis_x + share * (right - self.axis_x)
        painter.setPen(push_colour(-1))
        self._write(painter, self.axis_x, line, split_x - self.axis_x, down)
        painter.setPen(push_colour(1))
        self._write(painter, split_x, line, right - split_x, up, _RIGHT)
        painter.setPen(case.mark_colour)
        if self.tile_rows == 1:
            for number, feature in enumerate(case.used):
                tile = self.tile(number)
                words = case.feature_text(feature)
                self._write(painter, tile.left(), line, tile.width() + _GAP_PX, words)
        else:
            whose = "the what-if values" if case.what_if else "this child"
            self._write(painter, self.words_x, line, self.words_px, f"The pins mark {whose}")
        painter.fillRect(QRectF(0, self.heading_px - 1, self.width_px, 1), colours().border)

    def paint_row(self, painter: QPainter, case: RuleCase, pushes: Pushes, row: int) -> None:
        painter.fillRect(QRectF(0, self.row_px - 1, self.width_px, 1), faded(colours().border, 0.6))
        if row < len(pushes.rules):
            rule = pushes.rules[row]
            painter.setFont(self.bold)
            painter.setPen(colours().muted)
            self._write(painter, _PAD_PX, _PAD_PX, self.words_x, str(rule.index + 1))
            self._paint_words(painter, rule_sentence(self.model, rule), colours().text)
            self._paint_curves(painter, case, rule)
        else:
            self._paint_words(painter, pushes.others_text, colours().muted)
        # Firing is a share, so far from every rule one of them would still seem to fit well.
        if case.shown.covered:
            self._paint_firing(painter, pushes.firing(row), pushes.firing(0))
            self._paint_push(painter, pushes, row)

    def paint_sum(self, painter: QPainter, case: RuleCase, pushes: Pushes) -> None:
        painter.fillRect(QRectF(0, 0, self.width_px, 1), colours().border)
        room_px = self.axis_x - _GAP_PX - _PAD_PX
        painter.setFont(self.bold)
        painter.setPen(case.mark_colour)
        self._write(painter, _PAD_PX, 7, room_px, case.score_text)
        painter.setFont(self.small)
        painter.setPen(colours().muted)
        if why := case.shown.why_uncovered:
            self._write(painter, _PAD_PX, 7 + self.line_px, self.width_px - _PAD_PX, why)
            return
        threshold = self.model.threshold
        self._write(painter, _PAD_PX, 7 + self.line_px, room_px, pushes.sum_text)
        y = 7 + self.line_px / 2
        threshold_x, score_x = self._axis(pushes, threshold), self._axis(pushes, pushes.score)
        words = f"threshold {figure(threshold)}"
        width_px = self.small_metrics.horizontalAdvance(words)
        left = min(max(threshold_x - width_px / 2, self.axis_x), self.width_px - width_px)
        self._write(painter, left, 8 + self.line_px, width_px + 1, words, _CENTRE)
        painter.fillRect(QRectF(self.axis_x, y - 2, self.axis_px, 4), colours().border)
        painter.fillRect(QRectF(threshold_x - 0.5, 0, 1, y + 8), colours().muted)
        painter.fillRect(QRectF(score_x - 0.5, 0, 1, y), case.mark_colour)
        painter.setPen(QPen(QColor(colours().card), 1.5))
        painter.setBrush(case.mark_colour)
        painter.drawEllipse(QPointF(score_x, y), 6, 6)
        painter.setFont(self.bold)
        painter.setPen(case.mark_colour)
        self._write_figure(painter, 7, figure(pushes.score))

    def _paint_words(self, painter: QPainter, words: str, colour: str) -> None:
        painter.setFont(self.body)
        painter.setPen(colour)
        painter.drawText(
            QRectF(self.words_x, _PAD_PX, self.words_px, self.text_px), _WRAPPED, words
        )

    def _paint_curves(self, painter: QPainter, case: RuleCase, rule: FiredRule) -> None:
        curves, drawn = self._curves_of(rule.index)
        painter.drawPixmap(QPointF(self.words_x, 0), drawn)
        mark = case.mark_colour
        painter.setFont(self.small)
        painter.setBrush(mark)
        for number, (curve, fit) in enumerate(zip(curves, rule.memberships, strict=True)):
            tile, feature = self.tile(number), curve.condition.feature
            if self.caption_px:
                painter.setPen(colours().muted)
                words = case.feature_text(feature)
                top = tile.top() - self.line_px
                self._write(painter, tile.left(), top, tile.width() + _GAP_PX - 2, words)
            if case.what_if:
                x = _across(tile, curve, case.child.values[feature])
                painter.fillRect(QRectF(x - 0.5, tile.top(), 1, tile.height()), colours().faint)
            x, y = _across(tile, curve, case.shown.values[feature]), _up(tile, fit)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawRect(QRectF(x - 0.75, y, 1.5, tile.bottom() - y))
            painter.drawEllipse(QPointF(x, y), 3, 3)

    def _curves_of(self, index: int) -> tuple[tuple[MembershipCurve, ...], QPixmap]:
        if index not in self._curves:
            if len(self._curves) >= _MOST_CACHED_RULES:
                del self._curves[next(iter(self._curves))]
            curves = self.model.membership_curves(index, points=61)
            ratio = self.pixel_ratio
            drawn = QPixmap(math.ceil(self.words_px * ratio), math.ceil(self.row_px * ratio))
            drawn.setDevicePixelRatio(ratio)
            drawn.fill(Qt.GlobalColor.transparent)
            with QPainter(drawn) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.translate(-self.words_x, 0)
                for number, curve in enumerate(curves):
                    _paint_curve(painter, self.tile(number), curve)
            self._curves[index] = curves, drawn
        return self._curves[index]

    def _paint_firing(self, painter: QPainter, firing: float, strongest: float) -> None:
        middle = self.row_px / 2
        painter.setFont(self.body)
        painter.setPen(colours().text)
        top = middle - self.line_px + 2
        self._write(painter, self.firing_x, top, self.firing_px + _GAP_PX, share_text(firing))
        bar = QRectF(self.firing_x, middle + 4, self.firing_px, 4)
        painter.fillRect(bar, colours().border)
        bar.setWidth(self.firing_px * min(firing / strongest, 1))
        painter.fillRect(bar, colours().muted)

    def _paint_push(self, painter: QPainter, pushes: Pushes, row: int) -> None:
        before, after = pushes.totals[row : row + 2]
        tail_x, tip_x, y = self._axis(pushes, before), self._axis(pushes, after), self.row_px / 2
        threshold_x = self._axis(pushes, self.model.threshold)
        painter.setPen(QPen(QColor(colours().faint), 1, Qt.PenStyle.DotLine))
        painter.drawLine(QLineF(threshold_x, 0, threshold_x, self.row_px))
        painter.fillRect(QRectF(tail_x - 0.5, 0, 1, y), colours().muted)
        painter.fillRect(QRectF(tip_x - 0.5, y, 1, y), colours().muted)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(push_colour(after - before))
        painter.drawPolygon(QPolygonF([QPointF(*xy) for xy in arrow(tail_x, tip_x, y, 8)]))
        painter.setFont(self.bold)
        painter.setPen(push_colour(after - before) if pushes.rounded[row] else colours().muted)
        self._write_figure(painter, y - self.line_px / 2, pushes.push_text(row))

    def _axis(self, pushes: Pushes, score: float) -> float:
        return self.axis_x + self.axis_px * pushes.along(score)

    def _write_figure(self, painter: QPainter, top: float, text: str) -> None:
        box = QRectF(self.axis_x, top, self.axis_px + self.figure_px, self.line_px)
        painter.drawText(box, _RIGHT, text)

    def _write(
        self,
        painter: QPainter,
        left: float,
        top: float,
        width_px: float,
        text: str,
        alignment: Qt.AlignmentFlag = _LEFT,
    ) -> None:
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(width_px))
        painter.drawText(QRectF(left, top, width_px, self.line_px), alignment, text)


def _across(tile: QRectF, curve: MembershipCurve, value: float) -> float:
    share = (value - curve.values[0]) / (curve.values[-1] - curve.values[0])
    return tile.left() + tile.width() * min(max(float(share), 0), 1)


def _up(tile: QRectF, membership: float) -> float:
    return tile.bottom() - (tile.height() - 3) * membership


def _paint_curve(painter: QPainter, tile: QRectF, curve: MembershipCurve) -> None:
    across = np.linspace(tile.left(), tile.right(), len(curve.values)).tolist()
    line = [
        QPointF(x, _up(tile, y)) for x, y in zip(across, curve.memberships.tolist(), strict=True)
    ]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(colours().faint, 0.28))
    painter.drawPolygon(QPolygonF([tile.bottomLeft(), *line, tile.bottomRight()]))
    painter.setPen(QPen(QColor(colours().faint), 1.2))
    painter.drawPolyline(QPolygonF(line))
