"""An A4 page to write on, in pixels at 96 to the inch."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QTextLayout, QTextOption

from ..models.wording import one_line
from .fonts import drawing_font

DOTS_PER_INCH = 96
LEFT, RIGHT, TOP, BOTTOM = 46, 748, 36, 1088
WIDTH = RIGHT - LEFT
BODY_PX = 11
# Dark enough to survive a grey printer, and with no green.
INK, MUTED, RULED, PANEL = "#18212e", "#556274", "#c9d0da", "#f4f6f9"
POSITIVE, NEGATIVE, WARNING, WARNING_PANEL = "#b84a05", "#0068a3", "#6b4600", "#fdf2d5"
_LEADING = 1.32
_MOST_CHARACTERS = 2000  # more than any block has room for


class Page:
    """Without a painter it only measures, so that a layout can be tried before it is drawn."""

    def __init__(self, painter: QPainter | None = None) -> None:
        self.painter = painter

    def text(
        self,
        words: str,
        x: float,
        y: float,
        width: float,
        *,
        size: int = BODY_PX,
        bold: bool = False,
        colour: str = INK,
        lines: int = 1,
        align: float = 0,
    ) -> float:
        """Write plain text on at most ``lines`` lines, and give the y beneath it.

        ``align`` is 0 for left, 0.5 for centre and 1 for right. What does not fit ends in "…".
        """
        font = drawing_font(size, bold=bold)
        metrics = QFontMetricsF(font)
        words = "".join(
            letter if letter.isascii() or metrics.inFontUcs4(ord(letter)) else _code(letter)
            for letter in one_line(words[:_MOST_CHARACTERS])
        )
        layout = QTextLayout(words, font)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        units = words.encode("utf-16-le")  # as Qt counts
        for number in range(lines):
            if not (line := layout.createLine()).isValid():
                break
            line.setLineWidth(width)
            start, end = 2 * line.textStart(), 2 * (line.textStart() + line.textLength())
            part = units[start : end if number < lines - 1 else None].decode("utf-16-le").rstrip()
            part = metrics.elidedText(part, Qt.TextElideMode.ElideRight, width + 1)
            if self.painter:
                self.painter.setFont(font)
                self.painter.setPen(colour)
                left = x + align * (width - metrics.horizontalAdvance(part))
                self.painter.drawText(QPointF(left, y + size), part)
            y += size * _LEADING
        layout.endLayout()
        return y

    def heading(self, words: str, y: float, x: float = LEFT, width: float = WIDTH) -> float:
        y = self.text(words, x, y, width, size=12, bold=True) + 2
        self.fill(QRectF(x, y, width, 0.8), RULED)
        return y + 4

    def table(
        self, rows: Sequence[Sequence[str]], x: float, y: float, widths: Sequence[float]
    ) -> float:
        """Write rows of cells, the first of which names the row."""
        for cells in rows:
            left = x
            for number, (cell, width) in enumerate(zip(cells, widths, strict=True)):
                self.text(cell, left, y, width - 4, colour=INK if number else MUTED)
                left += width
            y += BODY_PX * _LEADING + 1
        return y

    def fill(self, box: QRectF, colour: str) -> None:
        if self.painter:
            self.painter.fillRect(box, QColor(colour))

    def panel(self, top: float, bottom: float, colour: str) -> None:
        if self.painter:
            self.painter.setPen(QPen(QColor(RULED), 0.8))
            self.painter.setBrush(QColor(colour))
            self.painter.drawRoundedRect(QRectF(LEFT, top, WIDTH, bottom - top), 5, 5)


def _code(letter: str) -> str:
    """Spell out a character that no font has: empty boxes would make two study IDs look alike."""
    return f"[U+{ord(letter):04X}]"
