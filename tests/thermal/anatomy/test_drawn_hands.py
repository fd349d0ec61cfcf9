"""What users get for hands that do not come from the simulator."""

import cv2
import numpy as np
import pytest

from wristscan.app import examine
from wristscan.thermal import Region
from wristscan.thermal.anatomy import find_anatomy, has_other_limb

from .drawn import FAULT_CODES, STYLES, draw_hands, limb_frame, still, with_fault
from .pictures import is_found, real_hands, simulated, viewed


def code(exam):
    return exam.no_result and exam.no_result.code


@pytest.fixture(scope="module")
def pair():
    return draw_hands(3, turn_rad=0, toe_rad=0)


@pytest.fixture(scope="module")
def left_alone():
    return still(draw_hands(3, sides=("left",)).picture_c)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("seed", range(2))
def test_both_wrists_are_found_and_scored(style, seed):
    drawing = draw_hands(seed, style)
    view = still(drawing.picture_c)
    for known in drawing.knowns:
        assert is_found(known, [limb.wrist for limb in view.limbs])
        assert code(examine([view], known.side)) is None


@pytest.mark.parametrize("fault", FAULT_CODES)
@pytest.mark.parametrize("seed", range(2))
def test_a_fault_is_named_and_a_hot_spot_is_none(pair, fault, seed):
    known = pair.knowns[seed]
    exam = examine([still(with_fault(pair, known, fault, seed))], known.side)
    assert code(exam) == FAULT_CODES[fault]


@pytest.mark.parametrize("step_c", [0.01, 0.1])
def test_rounded_temperatures_are_not_clipped_unless_they_are(pair, step_c):
    known = pair.knowns[0]
    for fault, expected in ("hot spot", None), ("clipped", "saturated"):
        rounded_c = np.round(with_fault(pair, known, fault, 1) / step_c) * step_c
        assert code(examine([still(rounded_c)], known.side)) == expected


def test_a_cast_nearly_as_warm_as_the_skin_is_a_covering(pair):
    x, y = limb_frame(pair.knowns[0])
    cast = (np.abs(x) < 1.1) & (y < 1.2)
    picture_c = pair.picture_c - 0.2 * cast * (pair.picture_c - pair.table_c)
    assert code(examine([still(picture_c)], "right")) == "covered"


def test_a_chilled_patch_on_a_warm_wrist_is_cold_skin(pair):
    x, y = limb_frame(pair.knowns[0])
    picture_c = pair.picture_c - 6 * np.exp(-(x**2 + (y + 0.3) ** 2) / 0.08)
    picture_c += 35 - np.percentile(pair.picture_c, 95)
    assert code(examine([still(picture_c)], "right")) == "cold-skin"


@pytest.mark.parametrize("reach", [0, 0.3, 0.6])
def test_a_hand_without_its_wrist_is_not_scored(left_alone, reach):
    drawing = draw_hands(11, sides=("right",))
    picture_c = np.where(
        limb_frame(drawing.knowns[0])[1] < reach, drawing.table_c, drawing.picture_c
    )
    assert examine([still(picture_c), left_alone], "right").score is None


def test_a_wrist_half_out_of_the_picture_is_not_scored(pair):
    known = pair.knowns[0]
    cut = round(known.centre_xy[0] - 0.35 * known.width_px)
    assert examine([still(pair.picture_c[:, cut:])], "right").score is None


def test_a_splint_on_the_other_wrist_leaves_room_for_50_cells():
    drawing = draw_hands(3, turn_rad=0, toe_rad=0)
    picture_c = with_fault(drawing, drawing.knowns[1], "splint", 1)
    scale = 70 / drawing.knowns[0].width_px
    exam = examine([still(cv2.resize(picture_c, None, fx=scale, fy=scale))], "right")
    assert (code(exam), exam.difference_c) == (None, None)


def test_the_sound_hand_never_stands_in_for_one_whose_wrist_was_not_found(pair, left_alone):
    x, y = limb_frame(pair.knowns[0])
    view = still(np.where((np.abs(x) < 1.5) & (y < 1.9), pair.table_c, pair.picture_c))
    assert len(view.limbs) == 1
    for views in [view], [view, left_alone]:
        assert "another hand" in examine(views, "right").no_result.reason


@pytest.mark.parametrize("seed", range(3))
def test_a_hand_that_touches_is_a_second_limb(seed):
    picture_c, _ = simulated(seed, touching_thumbs=True)
    wrists = find_anatomy(picture_c).wrists
    assert [has_other_limb(picture_c, wrist) for wrist in wrists] == [True, True]


def test_swapping_is_ambiguous_where_two_files_show_both_hands(pair):
    views = [still(pair.picture_c)] * 2
    assert code(examine(views, "right")) is None
    assert code(examine(views, "right", swap_sides=True)) == "sides-unclear"


@pytest.mark.parametrize("choices", [{"handprint": True}, {"cold_fingers": 1}, {"sleeves": True}])
@pytest.mark.parametrize("seed", range(2))
def test_a_hands_own_print_fingers_and_sleeve_are_no_second_limb(seed, choices):
    picture_c, _ = simulated(seed, hands="left", **choices)
    assert not has_other_limb(picture_c, *find_anatomy(picture_c).wrists)


def test_a_region_on_the_back_of_the_other_hand_is_crossed(pair):
    known, view = pair.knowns[0], still(pair.picture_c)
    centre_xy = np.add(known.centre_xy, np.multiply(known.direction_xy, 1.5 * known.width_px))
    region = Region.from_points([(-45, -45), (45, -45), (45, 45), (-45, 45)]).moved(*centre_xy)
    assert code(examine([view], "left", regions={"left": region})) == "crossed-regions"
    assert any("unchecked" in n for n in examine([view], "right", regions={"right": region}).notes)


def test_a_tepid_table_beside_the_wrist_is_not_skin(pair):
    skin = find_anatomy(pair.picture_c).skin
    x, y = limb_frame(pair.knowns[0])
    contrast_c = np.percentile(pair.picture_c, 95) - pair.table_c
    warmed_c = pair.table_c + 0.7 * contrast_c * np.exp(-((x + 0.5) ** 2 + y**2) / 3)
    found = find_anatomy(np.maximum(pair.picture_c, warmed_c)).skin
    assert (found & ~skin).sum() < 0.03 * skin.sum()


@pytest.mark.parametrize("number", [1, 2, 4])
def test_real_hands_stay_in_focus_when_turned_and_enlarged(samples, number):
    picture_c, knowns = viewed(*real_hands(samples)[f"two_hands_{number}.fff"], 33, scale=1.25)
    view = still(picture_c)
    assert [code(examine([view], known.side)) for known in knowns] == [None, None]
