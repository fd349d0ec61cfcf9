"""The bundled font. Without one, Qt draws no text at all on a machine that has no fonts."""

from PySide6.QtGui import QFont, QFontDatabase

from ..resources import FOLDER

FAMILY = "Inter"
_loaded: list[int] = []


def load_font() -> str:
    """Give the font to the running Qt application, and name its family."""
    # Qt forgets its fonts when one application ends and another starts.
    if not (_loaded and QFontDatabase.applicationFontFamilies(_loaded[0])):
        paths = [FOLDER / f"{FAMILY}-{style}.otf" for style in ("Regular", "Bold")]
        _loaded[:] = [QFontDatabase.addApplicationFontFromData(path.read_bytes()) for path in paths]
    return FAMILY


def drawing_font(size_px: float, *, bold: bool = False) -> QFont:
    """Make a font for pictures and PDFs, with its size in the painter's own units."""
    font = QFont(load_font())
    font.setPixelSize(max(round(size_px), 1))
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Substituted glyphs have no character of their own, so a PDF's "WS-12" could not be searched.
    for feature in ("calt", "liga"):
        font.setFeature(QFont.Tag(feature), 0)
    return font
