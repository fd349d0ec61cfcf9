"""Matplotlib's settings for every chart: the palette and the bundled font."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from ..models.evaluation.plots import Palette
from ..resources import FOLDER

# The settings are global, and a report may be written in one thread while the window draws.
_ONE_AT_A_TIME = threading.RLock()


@contextmanager
def drawing(palette: Palette) -> Iterator[None]:
    """Hold the settings while a figure is both made and rendered."""
    import matplotlib

    with _ONE_AT_A_TIME, matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in another script
        matplotlib.rcParams.update(palette.style() | {"font.family": _font_families()})
        yield


@cache
def _font_families() -> list[str]:
    from matplotlib.font_manager import fontManager

    for path in FOLDER.glob("Inter-*.otf"):
        fontManager.addfont(path)
    return ["Inter", "DejaVu Sans"]
