import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wristscan.thermal.anatomy import find_anatomy, find_wrists, propose_regions
from wristscan.thermal.errors import ThermalError

from .pictures import (
    POSES,
    clutter,
    error,
    is_found,
    nearest,
    real_hands,
    real_others,
    simulated,
    viewed,
)

TABLE_C = 22.0


def degrees_between(first_xy, second_xy):
    return np.degrees(np.arccos(np.clip(np.dot(first_xy, second_xy), -1, 1)))


def arranged(*placings):
    """Lay simulated hands on one table, each by (side, wrist's x, y, clockwise degrees)."""
    picture_c = np.full((600, 800), TABLE_C, np.float32)
    for side, x, y, angle_deg in placings:
        hand_c, (known,) = simulated(
            3, hands=side, angle_deg=0, wrist_width_px=60, table_c=TABLE_C, skin_c=33
        )
        own_deg = np.degrees(np.arctan2(-known.direction_xy[0], known.direction_xy[1]))
        matrix = cv2.getRotationMatrix2D(known.centre_xy, own_deg - angle_deg, 1)
        matrix[:, 2] += np.subtract((x, y), known.centre_xy)
        picture_c = np.maximum(picture_c, cv2.warpAffine(hand_c, matrix, (800, 600)))
    return picture_c


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("pose", POSES)
def test_simulated_wrists_are_found_at_any_angle(pose, seed):
    picture_c, knowns = simulated(1000 * seed + list(POSES).index(pose), **POSES[pose])
    wrists = find_wrists(picture_c)
    assert len(wrists) == len(knowns)
    for known in knowns:
        wrist = nearest(known, wrists)
        assert wrist.side == known.side
        assert error(known, wrist) < 0.15
        assert wrist.width_px == pytest.approx(known.width_px, rel=0.08)
        assert degrees_between(wrist.direction_xy, known.direction_xy) < 5


def test_with_fingers_down_the_childs_right_is_on_the_left_whichever_is_warmer():
    picture_c, _ = simulated(1, angle_deg=0)
    for slope_c in -1.5, 1.5:
        right, left = find_wrists(picture_c + np.linspace(0, slope_c, 640, dtype=np.float32))
        assert (right.side, left.side) == ("right", "left")
        assert right.centre_xy[0] < left.centre_xy[0]


@pytest.mark.parametrize("scale", [0.125, 0.25, 1.6, 3])
def test_any_size_of_picture(scale):
    picture_c, knowns = viewed(*simulated(5), 0, scale=scale)
    wrists = find_wrists(picture_c)
    assert all(is_found(known, wrists) for known in knowns)


def test_fingers_and_thumb_that_merge_into_a_mitten():
    picture_c, knowns = simulated(6, finger_spread=0, cold_fingers=0)
    merged_c = cv2.morphologyEx(picture_c, cv2.MORPH_CLOSE, np.ones((13, 13), np.uint8))
    assert all(is_found(known, find_wrists(merged_c)) for known in knowns)


def test_a_body_along_the_edge_that_joins_both_arms():
    picture_c, knowns = simulated(7, angle_deg=0, touching_thumbs=True, wrist_width_px=80)
    picture_c[:25] = 31
    assert all(is_found(known, find_wrists(picture_c)) for known in knowns)


def test_a_warm_mat_above_a_cold_floor_and_a_hot_drink():
    picture_c, knowns = simulated(8, angle_deg=0, table_c=27, skin_c=33, cold_fingers=0)
    picture_c = np.pad(picture_c, ((0, 150), (0, 200)), constant_values=14)
    cv2.circle(picture_c, (750, 540), 45, 65, -1)
    assert all(is_found(known, find_wrists(picture_c)) for known in knowns)


@pytest.mark.parametrize("fault", ["watch", "band", "splint", "iced", "cold", "saturated"])
def test_a_wrist_that_cannot_be_scored_is_still_found_so_the_reason_can_be_given(fault):
    picture_c, knowns = simulated(9, fault=fault)
    wrists = find_wrists(picture_c)
    for known in knowns:
        assert nearest(known, wrists).side == known.side
        assert error(known, nearest(known, wrists)) < 0.5


def test_dead_pixels_and_a_blank_corner_change_nothing():
    picture_c, _ = simulated(10, angle_deg=0)
    spoilt_c = np.where(np.random.default_rng(0).random((480, 640)) < 0.01, np.nan, picture_c)
    spoilt_c[440:, :40] = np.nan
    spoilt_c[5, 5] = np.inf
    for clean, spoilt in zip(find_wrists(picture_c), find_wrists(spoilt_c), strict=True):
        assert spoilt.centre_xy == pytest.approx(clean.centre_xy, abs=1)


def test_noise_moves_a_wrist_by_under_a_pixel_and_a_degree():
    picture_c, _ = simulated(11, noise_k=0)
    steady = find_wrists(picture_c)
    assert len(steady) == 2
    for seed in range(5):
        noise_c = np.random.default_rng(seed).normal(0, 0.03, picture_c.shape)
        for before, after in zip(steady, find_wrists(picture_c + noise_c), strict=True):
            assert after.centre_xy == pytest.approx(before.centre_xy, abs=1)
            assert degrees_between(after.direction_xy, before.direction_xy) < 1


@pytest.mark.parametrize(
    "placings",
    [
        pytest.param([("right", 180, 300, -90), ("left", 620, 300, 90)], id="facing"),
        pytest.param([("right", 250, 180, 0), ("left", 550, 420, 180)], id="opposed"),
        pytest.param([("left", 300, 300, 35), ("right", 500, 300, -35)], id="crossed"),
        pytest.param([("right", 330, 60, 0), ("left", 460, 390, 0)], id="one behind the other"),
        pytest.param(
            [("right", 150, 200, 0), ("left", 400, 200, 0), ("left", 650, 200, 0)], id="three"
        ),
    ],
)
def test_no_side_is_given_where_it_could_be_wrong(placings):
    assert [wrist.side for wrist in find_wrists(arranged(*placings))] == [None, None]


def test_forearms_that_converge_keep_their_sides():
    right, left = find_wrists(arranged(("right", 220, 250, -45), ("left", 580, 250, 45)))
    assert (right.side, left.side) == ("right", "left")
    assert right.centre_xy == pytest.approx((220, 250), abs=10)


@pytest.mark.parametrize("seed", range(30))
def test_warm_clutter_has_no_wrist(seed):
    assert find_wrists(clutter(seed)) == []


@pytest.mark.parametrize("fault", ["empty", "objects"])
def test_a_table_without_hands_has_no_wrist(fault):
    assert [find_wrists(simulated(seed, fault=fault)[0]) for seed in range(4)] == [[]] * 4


@given(
    st.integers(0, 200),
    st.integers(0, 200),
    st.sampled_from([0, 0.03, 5, 1e30]),
    st.sampled_from([0, 0.5, 1]),
)
def test_noise_of_any_shape_has_no_wrist(rows, cols, spread_c, missing):
    rng = np.random.default_rng(rows)
    picture_c = rng.normal(30, spread_c, (rows, cols))
    picture_c[rng.random((rows, cols)) < missing] = np.nan
    anatomy = find_anatomy(picture_c)
    assert anatomy.wrists == anatomy.limbs == propose_regions(anatomy.skin, []) == []
    assert anatomy.skin.shape == (rows, cols)


def test_a_stack_of_frames_is_refused_by_name():
    with pytest.raises(ThermalError, match=r"shape \(3, 48, 64\).*one frame"):
        find_wrists(np.zeros((3, 48, 64)))


def test_the_picture_is_left_as_it_was():
    picture_c, _ = simulated(12, fault="saturated")
    before_c = picture_c.copy()
    find_anatomy(picture_c)
    np.testing.assert_array_equal(picture_c, before_c)


@pytest.mark.parametrize(
    ("angle_deg", "scale", "mirror"),
    [(0, 1, False), (37, 1, True), (90, 0.5, False), (161, 1.5, False), (250, 0.25, True)],
)
def test_real_wrists(samples, angle_deg, scale, mirror):
    for name, hands in real_hands(samples).items():
        picture_c, knowns = viewed(*hands, angle_deg, scale=scale, mirror=mirror)
        wrists = find_wrists(picture_c)
        assert all(is_found(known, wrists) for known in knowns), name


def test_real_plants_animals_and_rooms_have_no_wrist(samples):
    pictures = real_others(samples)
    assert len(pictures) >= 10
    for name, picture_c in pictures.items():
        for angle_deg in 0, 50, 90, 205:
            assert find_wrists(viewed(picture_c, [], angle_deg)[0]) == [], (name, angle_deg)
