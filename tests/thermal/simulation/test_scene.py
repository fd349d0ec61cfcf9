import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage, stats

from wristscan.thermal.simulation import FAULTS, Scenario, ScenarioError, Scene, example_scenario
from wristscan.thermal.simulation.layer import Layer, Sheet

from .pictures import limb_coordinates, rms, wrist_skin, wrist_strip

PLAIN = Scenario(
    seed=11, frames=20, injured="left", motion="still", skin_c=33, table_c=22, cold_fingers=0
)
SWITCHES = [name for name, value in vars(Scenario()).items() if value is False]


def test_a_frame_is_the_same_in_any_order_and_any_thread():
    scenario = Scenario(seed=3, frames=20, motion="restless", moving_fingers=True)
    first, second = Scene(scenario), Scene(scenario)
    with ThreadPoolExecutor(3) as pool:
        backwards = list(pool.map(first.frame_c, range(19, -1, -1)))
    np.testing.assert_array_equal(backwards[::-1], list(second.recording()))
    assert first.truth == second.truth
    with pytest.raises(IndexError):
        first.frame_c(20)


@pytest.mark.parametrize(
    ("angle_deg", "toward_right_hand"), [(0, (-1, 0)), (90, (0, -1)), (180, (1, 0))]
)
def test_the_childs_right_hand_turns_with_the_picture(angle_deg, toward_right_hand):
    wrists = Scene(replace(PLAIN, angle_deg=angle_deg)).truth.wrists
    apart = np.subtract(wrists["right"].centre_xy, wrists["left"].centre_xy)
    assert apart @ toward_right_hand > 0.95 * np.linalg.norm(apart)
    fingers = (-np.sin(np.radians(angle_deg)), np.cos(np.radians(angle_deg)))
    assert all(np.dot(wrist.direction_xy, fingers) > 0.9 for wrist in wrists.values())


@pytest.mark.parametrize("palm_up", [False, True])
def test_thumbs_point_inward_unless_the_palms_are_up(palm_up):
    scene = Scene(replace(PLAIN, palm_up=palm_up, wrist_width_px=80))
    for side, inward in (("right", 1), ("left", -1)):
        across, along = limb_coordinates(scene.truth.wrists[side])
        skin = scene.skin_mask(side)
        slope = across[skin & (along > 2)].mean() / along[skin & (along > 2)].mean()
        aside = (across - slope * along)[skin & (along > 0.8) & (along < 1.4)]
        assert (aside.max() + aside.min()) * inward * (-1 if palm_up else 1) > 0.25


@pytest.mark.parametrize("seed", range(8))
def test_the_true_wrist_is_the_narrow_place_in_the_picture(seed):
    scene = Scene(Scenario(seed=seed, frames=1, angle_deg=None, skin_c=33, table_c=21))
    warm = scene.frame_c(0) > 28
    for side, wrist in scene.truth.wrists.items():
        across, along = limb_coordinates(wrist)
        limb = warm & ndimage.binary_dilation(scene.skin_mask(side), iterations=6)
        forearm, neck, hand = (limb & (np.abs(along - at) < 0.05) for at in (-1, -0.05, 0.7))
        assert neck.sum() / (0.1 * wrist.width_px**2) == pytest.approx(1, abs=0.07)
        assert abs(across[neck].mean()) < 0.04
        assert neck.sum() < forearm.sum() < hand.sum()


def test_noise_is_normal_and_new_in_each_frame():
    scene = Scene(replace(PLAIN, pattern_k=0))
    first, second = ((scene.frame_c(i) - scene.clean_c(i)).ravel() for i in (0, 1))
    assert first.std() == pytest.approx(0.03, rel=0.01)
    assert stats.kstest(first[:20_000] / 0.03, "norm").statistic < 0.015
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.01
    assert abs(np.corrcoef(first[1:], first[:-1])[0, 1]) < 0.01


def test_the_pattern_stays_with_the_sensor_while_the_scene_moves():
    scene = Scene(replace(PLAIN, noise_k=0, pattern_k=0.02, motion="calm"))
    early, late = (scene.frame_c(i) - scene.clean_c(i) for i in (0, 19))
    np.testing.assert_allclose(early, late, atol=1e-5)
    assert early.std() == pytest.approx(0.02, rel=0.05)
    assert early.mean(axis=0).std() == pytest.approx(0.012, rel=0.1)


def test_a_freeze_repeats_a_frame_and_then_steps_the_level():
    scene = Scene(replace(PLAIN, frames=60, freezes=1, motion="calm"))
    frozen, recording = scene.truth.frozen_frames, scene.recording()
    assert len(frozen) >= 6
    assert frozen == tuple(i for i in range(1, 60) if (recording[i] == recording[i - 1]).all())
    assert frozen == tuple(i for i in range(60) if recording.skip_reason(i))
    after = frozen[-1] + 1
    step_k = (scene.frame_c(after) - scene.clean_c(after)).mean()
    assert 0.05 <= abs(step_k) <= 0.3
    assert step_k == pytest.approx(scene.truth.level_k[after], abs=0.002)


@pytest.mark.parametrize("injury", ["fracture", "sprain"])
def test_an_injury_warms_its_own_wrist_and_changes_nothing_else(injury):
    scene = Scene(replace(PLAIN, injury=injury))
    warmth_k = scene.clean_c(0) - Scene(replace(PLAIN, injury="none")).clean_c(0)
    assert warmth_k[wrist_skin(scene, "left")].min() > 0.01
    assert np.abs(warmth_k[wrist_skin(scene, "right")]).max() < 1e-4


def test_one_hand_alone_is_the_same_childs():
    both, alone = Scene(PLAIN), Scene(replace(PLAIN, hands="left"))
    assert list(alone.truth.wrists) == ["left"]
    assert not alone.skin_mask("right").any()
    first_c, second_c = (scene.clean_c(0)[wrist_skin(scene, "left")] for scene in (both, alone))
    np.testing.assert_allclose(
        np.percentile(first_c, [10, 50, 90]), np.percentile(second_c, [10, 50, 90]), atol=0.01
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("touching", "pieces"), [(False, 2), (True, 1)])
def test_hands_touch_only_when_asked(seed, touching, pieces):
    scene = Scene(replace(PLAIN, seed=seed, touching_thumbs=touching, finger_spread=0.5))
    assert ndimage.label(scene.clean_c(0) > 29)[1] == pieces


def test_sleeves_and_the_pictures_edge_shorten_the_bare_forearm():
    def bare_forearm(**choices):
        scene = Scene(replace(PLAIN, wrist_width_px=75, **choices))
        across, along = limb_coordinates(scene.truth.wrists["left"])
        return -along[(scene.clean_c(0) > 31) & (np.abs(across) < 0.1)].min()

    assert 0.6 < bare_forearm(short_forearm=True) < 1.1 < bare_forearm(sleeves=True) < 1.55
    assert bare_forearm() > 1.6


def test_cold_fingers_vanish_into_the_table_and_leave_the_wrist_warm():
    scene = Scene(replace(PLAIN, cold_fingers=1))
    fingers = scene.skin_mask("left") & (limb_coordinates(scene.truth.wrists["left"])[1] > 2.3)
    assert scene.clean_c(0)[fingers].mean() == pytest.approx(22, abs=0.2)
    assert scene.clean_c(0)[wrist_skin(scene, "left")].min() > 30


def test_a_handprint_warms_only_the_table():
    scene = Scene(replace(PLAIN, handprint=True))
    warmth_k = scene.clean_c(0) - Scene(PLAIN).clean_c(0)
    assert (warmth_k > 2).sum() > 5000
    assert rms(warmth_k[wrist_skin(scene, "left") | wrist_skin(scene, "right")]) < 1e-4


@pytest.mark.parametrize(
    ("fault", "share"), [("band", 0.02), ("watch", 0.15), ("splint", 0.99), ("iced", 0.8)]
)
def test_coverings_and_ice_cool_the_injured_wrist_alone(fault, share):
    scene = Scene(replace(PLAIN, fault=fault))
    cooled = Scene(PLAIN).clean_c(0) - scene.clean_c(0) > 2.5
    left, right = (wrist_strip(scene.truth.wrists[side]) for side in ("left", "right"))
    assert cooled[left].mean() > share
    assert not cooled[right].any()
    assert scene.skin_mask("left")[left].all() == (fault == "iced")


@pytest.mark.parametrize("blur_px", [1.0, 2.5, 6.0])
def test_an_edge_is_blurred_by_the_stated_amount(blur_px):
    square = np.pad(np.ones((80, 80), np.float32), 40)
    layer = Layer(Sheet(square, square, square, np.zeros(2), 80), blur_px)
    frame = np.zeros((160, 160), np.float32)
    layer.lay_on(frame, np.array([[0.3, 0, 0]]))
    slope, x = np.diff(frame[80, :80]), np.arange(79) + 0.5
    assert np.average(x, weights=slope) == pytest.approx(39.8, abs=0.02)
    spread_px = np.sqrt(np.average((x - 39.8) ** 2, weights=slope))
    assert spread_px == pytest.approx(blur_px, rel=0.08)


def test_the_other_faults_show():
    def spoilt(fault):
        scene = Scene(Scenario(seed=11, frames=1, fault=fault))
        return scene, scene.frame_c(0)

    def steepest(picture_c):
        return np.abs(np.diff(picture_c)).max()

    assert steepest(spoilt("defocus")[1]) < 0.4 * steepest(spoilt(None)[1])
    scene, picture_c = spoilt("cold")
    assert picture_c[wrist_skin(scene, "left")].mean() < 25
    scene, picture_c = spoilt("saturated")
    assert np.isnan(picture_c[wrist_skin(scene, scene.truth.injured)]).mean() > 0.15
    scene, picture_c = spoilt("empty")
    assert (scene.truth.wrists, np.ptp(picture_c) < 3) == ({}, True)
    scene, picture_c = spoilt("objects")
    assert (scene.truth.wrists, (picture_c > 28).sum() > 5000) == ({}, True)


def test_the_example_shows_both_whole_hands():
    scene = Scene(example_scenario())
    for side in ("left", "right"):
        skin = scene.skin_mask(side)
        assert skin[0].any()
        assert not (skin[-5:].any() or skin[:, :5].any() or skin[:, -5:].any())


@settings(max_examples=30)
@given(
    switches=st.sets(st.sampled_from(SWITCHES)),
    choices=st.fixed_dictionaries(
        {
            "seed": st.integers(0, 2**63),
            "frames": st.integers(1, 40),
            "angle_deg": st.floats(-360, 360),
            "wrist_width_px": st.none() | st.floats(20, 250),
            "blur_px": st.none() | st.floats(0.7, 12),
            "hands": st.sampled_from(["both", "left", "right"]),
            "motion": st.sampled_from(["still", "calm", "restless"]),
            "freezes": st.integers(0, 100),
            "fault": st.none() | st.sampled_from(FAULTS),
        }
    ),
)
def test_any_mixture_of_choices_renders(switches, choices):
    scenario = Scenario(**choices, **dict.fromkeys(switches, True))
    scene = Scene(scenario)
    picture_c = scene.frame_c(scenario.frames - 1)
    assert (picture_c.shape, picture_c.dtype) == ((480, 640), np.float32)
    assert scenario.fault == "saturated" or np.isfinite(picture_c).all()
    assert 10 < np.nanmin(picture_c) < np.nanmax(picture_c) < 45
    stored = json.loads(json.dumps(scene.truth.to_json(), allow_nan=False))
    assert Scenario(**stored["scenario"]) == scenario


@pytest.mark.parametrize(
    "choice", [{"frames": 0}, {"seed": -1}, {"noise_k": float("nan")}, {"motion": "wild"}]
)
def test_an_impossible_choice_is_named(choice):
    with pytest.raises(ScenarioError, match=f"{next(iter(choice))} is .*Choose"):
        Scenario(**choice)
