"""The score against its threshold, and the rules that had most say in it."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QWidget

from ...exam import Exam
from ...exam_model import describe_threshold, describe_training
from ...fonts import drawing_font
from ...pushes import USUAL_ROWS, add_up, figure, rule_sentence, score_name, share_text
from ..theme import colours
from ..widgets import column, label, row, set_role, tooltip
from .terms import TERMS

TOP_RULES = 3
Align = Qt.AlignmentFlag


class Gauge(QWidget):
    """A plain track: neither end is coloured as good news."""

    def __init__(self) -> None:
        super().__init__()
        self.exam: Exam | None = None
        self.setFixedHeight(46)
        self.setToolTip(tooltip(f"Threshold: {TERMS['Threshold']}\nSpread: {TERMS['Spread']}"))

    def paintEvent(self, event: QPaintEvent) -> None:
        exam, tokens = self.exam, colours()
        if not (exam and exam.spread and exam.score is not None):
            return
        threshold = exam.model.threshold
        low, high = min(0, exam.spread.low, threshold), max(1, exam.spread.high, threshold)
        track = QRectF(6, 20, self.width() - 12, 6)

        def at(score: float) -> QPointF:
            return QPointF(track.left() + track.width() * (score - low) / (high - low), 23)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(tokens.border))
            painter.drawRoundedRect(track, 3, 3)
            painter.setPen(QPen(QColor(tokens.faint), 10, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(at(exam.spread.low), at(exam.spread.high))
            painter.setPen(QPen(QColor(tokens.text), 1.5))
            painter.drawLine(at(threshold) - QPointF(0, 8), at(threshold) + QPointF(0, 8))
            painter.setPen(QPen(QColor(tokens.card), 2))
            painter.setBrush(QColor(tokens.text))
            painter.drawEllipse(at(exam.score), 6, 6)

            painter.setFont(drawing_font(11))
            painter.setPen(QColor(tokens.muted))
            words = f"Threshold {figure(threshold)}"
            width = painter.fontMetrics().horizontalAdvance(words)
            left = min(max(at(threshold).x() - width / 2, 0), self.width() - width)
            painter.drawText(QPointF(left, 11), words)
            painter.drawText(self.rect(), Align.AlignBottom, "More like sprains")
            painter.drawText(
                self.rect(), Align.AlignBottom | Align.AlignRight, "More like fractures"
            )


class ScoreView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name = label("", "strong", tip=TERMS["Score"])
        self.score = label("", "score", tip=TERMS["Score"])
        self.spread = label("", "muted", tip=TERMS["Spread"])
        self.gauge = Gauge()
        self.against = label("", wrap=True)
        self.training = label("", wrap=True)
        self.caution = label("", "warning", wrap=True)
        self.caution.setMinimumWidth(1)  # its words come from the model's file
        words = column(None, self.name, self.spread, None, gap_px=1)
        top = row(self.score, words, None, gap_px=12)
        self.setLayout(column(top, self.gauge, self.caution, self.against, self.training, gap_px=6))

    def show_exam(self, exam: Exam | None) -> None:
        """With None, nothing of the last score remains, even for a screen reader."""
        self.gauge.exam = exam
        self.gauge.update()
        self.setVisible(exam is not None)
        if not (exam and exam.spread and exam.score is not None):
            for text in (self.score, self.spread, self.against, self.caution):
                text.clear()
            return
        model, spread = exam.model, exam.spread
        self.name.setText(score_name(model))
        self.score.setText(figure(exam.score))
        self.spread.setText(f"Spread {figure(spread.low)} to {figure(spread.high)}")
        against = describe_threshold(model, exam.score) or ""
        for text, words in ((self.against, against), (self.caution, exam.cautions)):
            text.setText(words)
            text.setVisible(bool(words))
        self.training.setText(describe_training(model))
        set_role(self.training, "warning" if model.is_demonstration else "caption")


class TopRules(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lines = [
            (label("", "strong", tip=TERMS["Firing"]), label(wrap=True), label("", "strong"))
            for _ in range(TOP_RULES)
        ]
        table = QGridLayout()
        table.setContentsMargins(0, 0, 0, 0)
        table.setVerticalSpacing(5)
        table.setColumnStretch(1, 1)
        heads = (
            ("Firing", TERMS["Firing"]),
            ("Strongest rules", TERMS["Rule"]),
            ("Push", TERMS["Push"]),
        )
        for place, (head, tip) in enumerate(heads):
            table.addWidget(label(head, "caption", tip=tip), 0, place)
        for line, parts in enumerate(self.lines, 1):
            for place, part in enumerate(parts):
                part.setAlignment(Align.AlignTop)
                table.addWidget(part, line, place)
        self.setLayout(table)

    def show_exam(self, exam: Exam | None) -> None:
        self.setVisible(exam is not None)
        texts = [("", "", "")] * TOP_RULES
        if exam and exam.explanation:
            pushes = add_up(exam.model, exam.explanation, USUAL_ROWS)
            for number, rule in enumerate(pushes.rules[:TOP_RULES]):
                sentence = rule_sentence(exam.model, rule)
                texts[number] = share_text(rule.firing), sentence, pushes.push_text(number)
        for parts, line in zip(self.lines, texts, strict=True):
            for part, text in zip(parts, line, strict=True):
                part.setText(text)
