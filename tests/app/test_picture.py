from dataclasses import replace

import numpy as np
import pytest
from matplotlib import colormaps
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QImage, QPainter

from tests.app import planted
from wristscan.app import picture
from wristscan.app.picture import ColourScale, colourise, frame_scale, palette, skin_scale
from wristscan.app.picture_painting import paint_view
from wristscan.app.scoring import examine


def test_palette_is_inferno_in_rgb_order():
    np.testing.assert_allclose(palette(), 255 * np.array(colormaps["inferno"].colors), atol=1)


def test_colours_span_the_scale_and_missing_pixels_are_none_of_them():
    picture_c = np.array([[10, 30, 32, 34, np.inf, np.nan]], np.float32)
    before_c = picture_c.copy()
    rgb = colourise(picture_c, ColourScale(30, 34))[0]
    np.testing.assert_array_equal(rgb[:5], palette()[[0, 0, 128, 255, 255]])
    assert np.abs(palette().astype(int) - rgb[5]).sum(axis=1).min() > 60
    np.testing.assert_array_equal(picture_c, before_c)


def test_one_scale_holds_the_skin_of_both_files_and_ignores_the_table():
    warm, cool = planted.view("left"), planted.view("right")
    cool = replace(cool, picture_c=cool.picture_c - 4)
    assert skin_scale([warm, cool]) == ColourScale(27.0, 33.5)


@pytest.mark.parametrize("value_c", [np.nan, 5.0, 33.0, 300.0])
def test_any_frame_gets_a_usable_scale(value_c):
    scale = frame_scale(np.full((60, 80), value_c, np.float32))
    assert scale.high_c - scale.low_c >= picture.NARROWEST_SCALE_C
    assert np.isnan(value_c) or scale.low_c <= value_c <= scale.high_c
    assert len(scale.ticks_c) >= 2


@pytest.mark.parametrize(
    ("injured", "swap", "crop", "middle_x"),
    [
        ("left", None, None, 440),
        ("right", None, None, 200),
        ("left", True, None, 200),
        ("left", None, QRect(320, 100, 320, 240), 240),
    ],
)
def test_the_injured_marks_lie_on_the_injured_wrist(qapp, injured, swap, crop, middle_x):
    exam = examine([planted.view()], injured, model=planted.model(), swap_sides=swap)
    image = QImage(640, 480, QImage.Format.Format_RGB888)
    with QPainter(image) as painter:
        paint_view(painter, QRectF(image.rect()), exam, text_px=16, crop=crop)
    rgb = np.array(image.constBits()).reshape(480, 640, 3)
    columns = np.nonzero((rgb == list(bytes.fromhex(picture.INJURED_COLOUR[1:]))).all(axis=2))[1]
    assert (columns.min() + columns.max()) / 2 == pytest.approx(middle_x, abs=2)
