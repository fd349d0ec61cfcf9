"""The contact sheet: every row's regions at a glance. Qt must be started first.

It shows no score and no outcome, so that whoever checks the regions is not swayed by them.
"""

from collections.abc import Sequence
from pathlib import Path

from boltons.fileutils import atomic_save
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QImageWriter, QPageLayout, QPageSize, QPainter, QPdfWriter

from .cases.rows import TableRow
from .exam import Exam
from .fonts import drawing_font
from .picture_painting import paint_view

TILE_WIDTH_PX, TILE_HEIGHT_PX = 640, 480
ADVICE = (
    "Check that each outline lies on bare skin at the wrist, and that LEFT, RIGHT and INJURED are "
    "the child's own."
)
_COLUMNS, _ROWS = 4, 3
_DOTS_PER_INCH = 144  # the sizes below are in these dots
_GAP, _HEADER, _CAPTION = 16, 44, 66
_BACKDROP, _INK, _MUTED, _WARNING = map(QColor, ("#101418", "#18212e", "#556274", "#b3261e"))


def draw_tile(exam: Exam) -> bytes:
    """Draw an exam's pictures with their regions, as a JPEG."""
    image = QImage(TILE_WIDTH_PX, TILE_HEIGHT_PX, QImage.Format.Format_RGB32)
    image.fill(_BACKDROP)
    width = TILE_WIDTH_PX / len(exam.views)
    with QPainter(image) as painter:
        for view in range(len(exam.views)):
            paint_view(
                painter, QRectF(view * width, 0, width, TILE_HEIGHT_PX), exam, view, text_px=20
            )
    buffer = QBuffer()
    writer = QImageWriter(buffer, b"jpeg")
    writer.setQuality(85)
    writer.write(image)
    return bytes(buffer.data().data())


def write_sheet(path: Path, rows: Sequence[TableRow], tiles: Sequence[bytes | None]) -> None:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle("Regions for checking")
    writer.setResolution(_DOTS_PER_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageOrientation(QPageLayout.Orientation.Landscape)
    writer.setPageMargins(QMarginsF(10, 8, 10, 6), QPageLayout.Unit.Millimeter)
    width = (writer.width() + _GAP) / _COLUMNS
    height = (writer.height() - _HEADER) / _ROWS
    per_page = _COLUMNS * _ROWS
    with QPainter(writer) as painter:
        for number, (row, tile) in enumerate(zip(rows, tiles, strict=True)):
            page, place = divmod(number, per_page)
            if page and not place:
                writer.newPage()
            if not place:
                pages = (len(rows) - 1) // per_page + 1
                _paint_header(painter, writer.width(), f"Page {page + 1} of {pages}")
            down, across = divmod(place, _COLUMNS)
            box = QRectF(across * width, _HEADER + down * height, width - _GAP, height)
            _paint_tile(painter, box, row, tile)
    with atomic_save(str(path), overwrite_part=True) as file:
        file.write(buffer.data().data())


def _paint_header(painter: QPainter, width: float, page: str) -> None:
    line = QRectF(0, 0, width, _HEADER - _GAP)
    middle = Qt.AlignmentFlag.AlignVCenter
    painter.setPen(_INK)
    painter.setFont(drawing_font(22, bold=True))
    title = painter.drawText(line, middle, "Regions for checking")
    painter.setPen(_MUTED)
    painter.setFont(drawing_font(16))
    painter.drawText(line.adjusted(title.width() + 2 * _GAP, 0, 0, 0), middle, ADVICE)
    painter.drawText(line, middle | Qt.AlignmentFlag.AlignRight, page)


def _paint_tile(painter: QPainter, box: QRectF, row: TableRow, tile: bytes | None) -> None:
    picture = box.adjusted(0, 0, 0, -_CAPTION)
    picture.setWidth(min(picture.width(), picture.height() * TILE_WIDTH_PX / TILE_HEIGHT_PX))
    picture.setHeight(picture.width() * TILE_HEIGHT_PX / TILE_WIDTH_PX)
    if tile:
        painter.drawImage(picture, QImage.fromData(tile))
    else:
        painter.fillRect(picture, QColor("#eef1f5"))
        painter.setPen(_MUTED)
        painter.setFont(drawing_font(18))
        painter.drawText(picture, Qt.AlignmentFlag.AlignCenter, "No picture")

    words = QRectF(box.left(), picture.bottom() + 3, picture.width(), 22)
    simulated = " (simulated)" if row.get("source") == "simulated" else ""
    painter.setPen(_INK)
    painter.setFont(drawing_font(16, bold=True))
    painter.drawText(words, 0, _fitted(painter, row["id"] + simulated, words.width()))
    if row["reason"]:
        words.adjust(0, 21, 0, _CAPTION - 26)
        painter.setPen(_WARNING if row["no_result"] else _MUTED)
        painter.setFont(drawing_font(13))
        reason = _fitted(painter, row["reason"], 1.75 * words.width())
        painter.drawText(words, Qt.TextFlag.TextWordWrap, reason)


def _fitted(painter: QPainter, text: str, width: float) -> str:
    return painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(width))
