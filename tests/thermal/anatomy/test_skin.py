import cv2
import numpy as np
import pytest

from wristscan.thermal.anatomy import find_anatomy, limb_masks, skin_mask
from wristscan.thermal.simulation import Scenario, Scene

from .pictures import first_frame, real_hands, simulated


def eroded(mask, radius_px):
    return cv2.erode(mask.view(np.uint8), np.ones((2 * radius_px + 1,) * 2, np.uint8)) > 0


@pytest.mark.parametrize("choices", [{}, {"sleeves": True}, {"touching_thumbs": True}])
@pytest.mark.parametrize("seed", [1, 2])
def test_skin_and_limbs_match_the_planted_ones(seed, choices):
    scene = Scene(Scenario(seed, frames=1, angle_deg=None, cold_fingers=0.2, **choices))
    anatomy = find_anatomy(scene.frame_c(0))
    planted = [scene.skin_mask(wrist.side) for wrist in anatomy.wrists]
    both = planted[0] | planted[1]
    assert anatomy.skin[eroded(both, 4)].mean() > 0.99
    assert both[anatomy.skin].mean() > 0.99
    assert not (anatomy.limbs[0] & anatomy.limbs[1]).any()
    for limb, own in zip(anatomy.limbs, planted, strict=True):
        assert own[limb].mean() > 0.99
        assert limb[own & anatomy.skin].mean() > 0.99


def test_known_wrists_give_the_same_masks():
    picture_c, _ = simulated(3, sleeves=True)
    anatomy = find_anatomy(picture_c)
    np.testing.assert_array_equal(skin_mask(picture_c, anatomy.wrists), anatomy.skin)
    np.testing.assert_array_equal(limb_masks(picture_c, anatomy.wrists), anatomy.limbs)


def test_a_cool_knuckle_is_skin_and_a_plaster_and_a_dead_pixel_are_not():
    picture_c, (known, _) = simulated(4, angle_deg=0, skin_c=33, table_c=24, wrist_width_px=100)
    x, y = np.add(known.centre_xy, np.multiply(known.direction_xy, 90)).astype(int)
    rows, cols = np.ogrid[:480, :640]
    distance_px = np.hypot(cols - x, rows - y)
    assert skin_mask(picture_c - 5 * np.exp(-(distance_px**2) / 200))[distance_px < 25].all()
    assert not skin_mask(np.where(distance_px < 14, 28, picture_c))[distance_px < 11].any()
    assert not skin_mask(np.where(distance_px < 1, np.nan, picture_c))[y, x]


def test_a_sleeve_almost_as_warm_as_the_arm_is_not_skin():
    picture_c, knowns = simulated(5, angle_deg=0, wrist_width_px=90)
    cuff = int(min(known.centre_xy[1] for known in knowns)) - 70
    bare = skin_mask(picture_c)
    picture_c[:cuff] -= 1.5 * bare[:cuff]
    skin = skin_mask(picture_c)
    assert skin[: cuff - 5].sum() < 0.05 * bare[: cuff - 5].sum()
    assert skin[cuff + 10 :].sum() > 0.99 * bare[cuff + 10 :].sum()


def test_an_iced_wrist_is_bare_skin():
    picture_c, knowns = simulated(9, fault="iced")
    skin = skin_mask(picture_c)
    assert all(skin[round(y), round(x)] for x, y in (known.centre_xy for known in knowns))


def test_real_knuckles_have_no_holes(samples):
    picture_c, _ = real_hands(samples)["two_hands_4.fff"]
    skin = skin_mask(picture_c)
    assert skin[160:215, 160:250].all()
    assert skin[170:230, 420:510].all()


def test_a_real_hand_without_its_wrist_has_skin(samples):
    anatomy = find_anatomy(first_frame(samples / "flir" / "t1030sc_8f.csq"))
    assert anatomy.wrists == []
    assert anatomy.skin[60:280, 200:400].all()
    assert not anatomy.skin[:, 700:].any()
