import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wristscan.thermal import Region, RegionError, Wrist

TRIANGLE = Region.from_points([(10, 10), (50, 14), (22, 70)])


def wrist(x, y, width_px, angle):
    return Wrist(None, (x, y), width_px, (math.cos(angle), math.sin(angle)))


wrists = st.builds(wrist, st.floats(0, 600), st.floats(0, 400), st.floats(40, 150), st.floats(0, 7))


def test_a_rectangle_holds_its_corner_pixels_and_is_cut_at_the_frame():
    mask = Region.from_points([(-5, 2), (6, 2), (6, 4), (-5, 4)]).mask((8, 10))
    expected = np.zeros((8, 10), bool)
    expected[2:5, :7] = True
    assert np.array_equal(mask, expected)


def test_a_positive_turn_is_clockwise_on_the_screen():
    pointer = Region.from_points([(2, 0), (-1, 1), (-1, -1)])
    assert pointer.turned(90).vertices_xy[0] == pytest.approx((0, 2))


def test_mirroring_swaps_the_sides_of_the_forearm():
    down = math.pi / 2
    mirrored = TRIANGLE.mirrored(wrist(30, 30, 80, down), wrist(300, 40, 160, down))
    assert mirrored.vertices_xy[0] == pytest.approx((340, 0))


@given(wrists, wrists)
def test_mirroring_there_and_back_changes_nothing(first, second):
    back = TRIANGLE.mirrored(first, second).mirrored(second, first)
    assert back.points_xy == pytest.approx(TRIANGLE.points_xy)


@pytest.mark.parametrize("last", [[], [(math.nan, 1)], [(1e9, 1)], [(1, 1)] * 1000])
def test_an_impossible_outline_is_refused(last):
    with pytest.raises(RegionError):
        Region.from_points([(0, 0), (5, 0), *last])
