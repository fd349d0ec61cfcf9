import numpy as np
import pytest
from scipy.ndimage import map_coordinates

from wristscan.thermal.simulation import Scenario, Scene

from .pictures import limb_coordinates, rms, wrist_skin


def noiseless(**choices):
    return Scene(Scenario(noise_k=0, pattern_k=0, **choices))


@pytest.mark.parametrize("seed", range(4))
def test_the_true_motion_aligns_sound_frames_to_a_fraction_of_a_millikelvin(seed):
    scene = noiseless(
        seed=seed,
        motion="restless",
        angle_deg=None,
        veins_k=0.9,
        hand_held=seed % 2 == 1,
        moving_fingers=seed >= 2,
    )
    skin = wrist_skin(scene, "left")
    y, x = np.nonzero(skin)
    for index in scene.truth.sound_frames("left")[40::70]:
        moved_xy = scene.truth.wrists["left"].motion(0, index) @ [x, y, np.ones_like(x)]
        aligned_c = map_coordinates(scene.frame_c(index), moved_xy[::-1], float, order=5)
        assert rms(aligned_c - scene.clean_c(0)[skin]) < 0.0004


@pytest.mark.parametrize("seed", range(8))
def test_restless_hands_jerk_apart_and_leave_no_frame_in_doubt(seed):
    wrists = Scene(Scenario(seed=seed, motion="restless", hand_held=seed % 2 == 1)).truth.wrists
    assert wrists["left"].smeared_frames != wrists["right"].smeared_frames
    for wrist in wrists.values():
        smear_px = np.array(wrist.smear_px)
        assert not ((smear_px > 0.7) & (smear_px < 1.3)).any()
        assert 18 <= len(wrist.smeared_frames) <= 36


def test_restless_drift_and_turn_are_as_stated():
    for wrist in Scene(Scenario(seed=1, motion="restless", jerks=0)).truth.wrists.values():
        x, y, turn_deg = (np.array(wrist.poses) - wrist.poses[0]).T
        assert np.hypot(x, y).max() == pytest.approx(15, abs=0.5)
        assert np.abs(turn_deg).max() == pytest.approx(5, abs=0.1)
        assert wrist.smeared_frames == ()


@pytest.mark.parametrize(("jerks", "settles"), [(1, False), (2, True)])
def test_every_second_jerk_leaves_the_hand_somewhere_new(jerks, settles):
    poses = Scene(Scenario(frames=60, motion="still", jerks=jerks)).truth.wrists["left"].poses
    assert (np.hypot(*np.subtract(poses[-1], poses[0])[:2]) > 9) == settles


def test_a_smeared_frame_is_the_mean_over_its_exposure():
    scene = noiseless(seed=2, frames=20, motion="still", hands="left", smeared_start=True)
    wrist = scene.truth.wrists["left"]
    assert wrist.smeared_frames == (0, 1)
    y, x = np.nonzero(wrist_skin(scene, "left", inset_px=0))
    # Frame 0 is the middle of the jerk; the next frame's pose gives its direction.
    travel = wrist.motion(0, 1) @ [x, y, np.ones_like(x)] - [x, y]
    travel *= wrist.smear_px[0] / np.hypot(*travel).max()
    clean_c, frame_c = scene.clean_c(0), scene.frame_c(0)[y, x]
    swept_c = [
        map_coordinates(clean_c, ([x, y] + part * travel)[::-1], float)
        for part in np.linspace(-0.45, 0.45, 10)
    ]
    assert rms(frame_c - np.mean(swept_c, axis=0)) < 0.15 * rms(frame_c - clean_c[y, x])


def test_occluded_frames_are_those_in_which_the_adult_covers_the_wrist():
    scene = noiseless(seed=3, frames=60, motion="still", adult_hand=True)
    clean_c, covered = scene.clean_c(0), 0
    for side, wrist in scene.truth.wrists.items():
        skin = wrist_skin(scene, side)
        change_k = np.array([np.abs(frame - clean_c)[skin].max() for frame in scene.recording()])
        assert set(np.flatnonzero(change_k > 0.05)) <= set(wrist.occluded_frames)
        assert len(wrist.occluded_frames) <= (change_k > 0.05).sum() + 2
        covered += (change_k > 0.5).sum()
    assert covered >= 3


def test_fingers_move_while_the_wrist_keeps_still():
    scene = noiseless(seed=3, frames=30, motion="still", moving_fingers=True)
    change_k = np.abs(scene.frame_c(20) - scene.frame_c(0))
    assert change_k[wrist_skin(scene, "left")].max() < 1e-4
    fingers = scene.skin_mask("left") & (limb_coordinates(scene.truth.wrists["left"])[1] > 2)
    assert (change_k[fingers] > 1).mean() > 0.05


def test_a_hand_held_camera_moves_table_and_hands_as_one():
    scene = noiseless(seed=3, motion="still", hand_held=True)
    wrist = scene.truth.wrists["left"]
    index = int(np.abs(np.array(wrist.poses)[:, 0] - wrist.centre_xy[0]).argmax())
    y, x = np.mgrid[30:450:3, 30:610:3].reshape(2, -1)
    moved_xy = wrist.motion(0, index) @ [x, y, np.ones_like(x)]
    first_c, later_c = scene.clean_c(0), scene.clean_c(index)
    assert rms(map_coordinates(later_c, moved_xy[::-1], float) - first_c[y, x]) < 0.01
    assert rms(later_c - first_c) > 0.5


@pytest.mark.parametrize("seed", range(6))
def test_a_forearm_never_ends_inside_the_picture(seed):
    scene = Scene(Scenario(seed=seed, motion="restless", angle_deg=None, hand_held=True))
    for side, wrist in scene.truth.wrists.items():
        for index in range(0, 300, 60):
            across, along = limb_coordinates(wrist.at(index))
            assert scene.skin_mask(side, index)[(np.abs(across) < 0.4) & (along < 0)].all()
