"""The averaged picture against the simulator's planted motion, and against a real moving hand."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from wristscan.thermal import DamagedFrameError, Recording, Region, finish, open_recording
from wristscan.thermal.recording import RecordingInfo
from wristscan.thermal.simulation import Scenario, Scene, write_recording
from wristscan.thermal.tracking import average_recording
from wristscan.thermal.tracking.tracker import COVERED, SMEARED


class Frames(Recording):
    """Pictures in memory, None for a damaged one, with a count of each decoding."""

    def __init__(self, pictures_c):
        self.pictures_c, self.times_s, self.reads = pictures_c, None, []
        rows, cols = next(p for p in pictures_c if p is not None).shape
        self.info = RecordingInfo("test", len(pictures_c), cols, rows)

    def __getitem__(self, index):
        self.reads.append(index)
        if self.pictures_c[index] is None:
            raise DamagedFrameError("damaged")
        return self.pictures_c[index].copy()

    def skip_reason(self, index):
        return None

    def close(self):
        pass


def average_of(recording, **options):
    return finish(average_recording(recording, **options))


def frames_of(scene):
    return [scene.frame_c(index) for index in range(scene.truth.scenario.frames)]


def error_mk(scene, average, limb):
    frame = average.reference_frame
    skin = limb.region.mask(average.skin.shape) & scene.skin_mask(limb.wrist.side, frame)
    return 1000 * (average.picture_c - scene.clean_c(frame))[skin].std()


@pytest.fixture(scope="module")
def restless():
    scenario = Scenario(
        seed=41, motion="restless", angle_deg=None, smeared_start=True, freezes=1, pattern_k=0
    )
    scene = Scene(scenario)
    return scene, average_of(scene.recording())


def test_restless_wrists_average_to_within_the_target(restless):
    scene, average = restless
    assert len(average.limbs) == 2
    for limb in average.limbs:
        assert error_mk(scene, average, limb) <= 2.5


def test_every_smeared_or_frozen_frame_is_dropped_and_few_others(restless):
    scene, average = restless
    for limb in average.limbs:
        smeared = scene.truth.wrists[limb.wrist.side].smeared_frames
        assert 0 in smeared
        assert average.reference_frame not in smeared
        assert {*smeared, *scene.truth.frozen_frames} <= set(limb.dropped)
        sound = scene.truth.sound_frames(limb.wrist.side)
        assert np.mean([frame not in limb.dropped for frame in sound]) >= 0.95


def test_each_wrists_own_planted_motion_comes_back(restless):
    scene, average = restless
    for limb in average.limbs:
        truth = scene.truth.wrists[limb.wrist.side]
        for frame in set(range(300)) - set(limb.dropped):
            motion = truth.motion(average.reference_frame, frame)
            shift_px = motion @ [*limb.pivot_xy, 1] - limb.pivot_xy
            turn_deg = np.degrees(np.arctan2(motion[1, 0], motion[0, 0]))
            assert limb.poses[frame] == pytest.approx([*shift_px, turn_deg], abs=0.25)


def test_the_picture_is_whole_and_has_no_ghost_beside_a_wrist(restless):
    scene, average = restless
    assert np.isfinite(average.picture_c).all()
    error_c = average.picture_c - scene.clean_c(average.reference_frame)
    for limb in average.limbs:
        near = ndimage.binary_dilation(limb.region.mask(error_c.shape), iterations=35)
        assert np.abs(error_c[near]).max() < 1.0  # a ghost would be several degrees


def test_a_steadied_frame_lies_on_the_average(restless):
    scene, average = restless
    limb = average.limbs[0]
    used = sorted(set(range(300)) - set(limb.dropped))
    frame = max(used, key=lambda index: np.hypot(*limb.poses[index, :2]))
    inside = limb.region.mask(average.skin.shape)
    steadied_c = average.steady(scene.frame_c(frame), frame)
    assert np.nanstd((steadied_c - average.picture_c)[inside]) < 0.035
    assert np.std((scene.frame_c(frame) - average.picture_c)[inside]) > 0.07


@pytest.mark.parametrize(
    "change",
    [{"hand_held": True, "moving_fingers": True}, {"pattern_k": 0.025}, {"touching_thumbs": True}],
)
def test_tracking_copes_with(change):
    scene = Scene(replace(Scenario(seed=42, frames=60, pattern_k=0), **change))
    average = average_of(scene.recording())
    assert len(average.limbs) == 2
    for limb in average.limbs:
        truth = scene.truth.wrists[limb.wrist.side]
        at_xy = [truth.motion(average.reference_frame, i) @ [*limb.pivot_xy, 1] for i in range(60)]
        assert np.std(limb.poses[:, :2] - at_xy, axis=0).max() < 0.08
        assert limb.frames_used >= 57


def test_lossy_coding_averages_out(tmp_path):
    scene = Scene(Scenario(seed=43, frames=60, pattern_k=0))
    finish(write_recording(scene, tmp_path / "child.csq"))
    with open_recording(tmp_path / "child.csq") as recording:
        average = average_of(recording)
        one_frame_c = recording[average.reference_frame]
    for limb in average.limbs:
        assert limb.frames_used >= 57
        one_frame_mk = error_mk(scene, replace(average, picture_c=one_frame_c), limb)
        assert error_mk(scene, average, limb) < one_frame_mk / 5


def test_frames_behind_an_adults_hand_are_dropped():
    scene = Scene(Scenario(seed=44, frames=120, adult_hand=True))
    average = average_of(scene.recording())
    hidden = [(limb, scene.truth.wrists[limb.wrist.side].occluded_frames) for limb in average.limbs]
    assert any(frames for _, frames in hidden)
    for limb, frames in hidden:
        assert set(frames) <= set(limb.dropped)


def test_a_blurred_or_covered_frame_is_dropped_even_where_nothing_moved():
    scene = Scene(Scenario(seed=45, frames=40, motion="still"))
    frames_c = frames_of(scene)
    frames_c[7] = cv2.blur(frames_c[7], (3, 1))
    x, y = np.rint(scene.truth.wrists["left"].centre_xy).astype(int)
    frames_c[12][y - 12 : y + 12, x - 12 : x + 12] += 0.6
    dropped = {limb.wrist.side: limb.dropped for limb in average_of(Frames(frames_c)).limbs}
    assert dropped == {"left": {7: SMEARED, 12: COVERED}, "right": {7: SMEARED}}


def test_threads_change_nothing_and_no_frame_is_decoded_twice():
    frames_c = frames_of(Scene(Scenario(seed=46, frames=70, motion="restless")))
    frames_c[4] = frames_c[33] = None
    recording = Frames(frames_c)
    alone, together = average_of(recording, threads=1), average_of(Frames(frames_c), threads=5)
    assert Counter(recording.reads) == Counter(range(70))
    assert np.array_equal(alone.picture_c, together.picture_c)
    for first, second in zip(alone.limbs, together.limbs, strict=True):
        assert first.dropped == second.dropped
        assert first.dropped[4] == first.dropped[33] == "the frame is damaged"


def test_a_still_is_its_own_average():
    frame_c = Scene(Scenario(seed=47, frames=1)).frame_c(0)
    average = average_of(Frames([frame_c]))
    assert np.array_equal(average.picture_c, frame_c)
    assert average.is_still
    assert average.half_gap_c is None


def test_the_halves_differ_by_a_planted_warming():
    frames_c = frames_of(Scene(Scenario(seed=48, frames=20)))
    average = average_of(Frames(frames_c[:10] + [frame_c + 0.2 for frame_c in frames_c[10:]]))
    inside = average.limbs[0].region.mask(average.skin.shape)
    assert average.half_gap_c[inside].astype(float).mean() == pytest.approx(-0.1, abs=0.002)


def test_a_level_step_leaves_no_seam_where_the_limb_left_the_frame():
    still_c = Scene(Scenario(seed=49, frames=1)).clean_c(0)
    for before_c, after_c in ((still_c[:-8], still_c[8:]), (still_c[8:], still_c[:-8])):
        average = average_of(Frames([before_c] * 8 + [after_c + 0.3] * 3))
        expected_c = (before_c if average.reference_frame < 8 else after_c) + 0.3 * 3 / 11
        assert np.abs(average.picture_c - expected_c)[average.skin].max() < 0.02


def test_a_frame_smeared_on_one_hand_is_not_the_reference():
    scene = Scene(Scenario(seed=50, frames=9, motion="still"))
    frames_c = frames_of(scene)
    first_choice = average_of(Frames(frames_c)).reference_frame
    frames_c[first_choice][:, :320] = cv2.blur(frames_c[first_choice], (1, 3))[:, :320]
    assert average_of(Frames(frames_c)).reference_frame != first_choice


def test_a_jerk_that_starts_just_before_a_pause_is_dropped():
    scene = Scene(Scenario(seed=20002, motion="restless", smeared_start=True, freezes=2))
    assert 261 in scene.truth.wrists["left"].smeared_frames
    assert 262 in scene.truth.frozen_frames
    assert all(261 in limb.dropped for limb in average_of(scene.recording()).limbs)


@settings(max_examples=25)
@given(
    rows=st.integers(1, 70),
    cols=st.integers(1, 70),
    frames=st.integers(1, 4),
    gaps=st.sampled_from([0, 0.05, 1]),
    noise_c=st.sampled_from([0, 3]),
)
def test_any_small_picture_gives_an_average_and_no_wrist(rows, cols, frames, gaps, noise_c):
    rng = np.random.default_rng(0)
    frames_c = rng.normal(30, noise_c, (frames, rows, cols)).astype(np.float32)
    frames_c[rng.random(frames_c.shape) < gaps] = np.nan
    corner = Region.from_points([(-5, -5), (30, 0), (0, 30)])
    for regions in ((), (corner,), (corner.moved(500, 500),)):
        average = average_of(Frames(list(frames_c)), regions=regions)
        assert average.picture_c.shape == (rows, cols)
        assert not any(limb.wrist for limb in average.limbs)


@pytest.mark.parametrize("left_top", [(190, 60), (300, 200)])
def test_a_real_moving_hand_is_sharper_than_its_plain_mean(samples, left_top):
    region = Region.from_points([(0, 0), (150, 0), (150, 140), (0, 140)]).moved(*left_top)
    with open_recording(samples / "flir" / "t1030sc_8f.csq") as recording:
        average = average_of(recording, regions=[region])
        frames_c = list(recording)
    plain_c = np.mean(frames_c, axis=0)
    inside = region.mask(plain_c.shape)

    def detail(picture_c):
        return ndimage.gaussian_laplace(picture_c, 3)[inside].std()

    assert average.limb_under(region).frames_used >= 4
    one_frame = np.median([detail(frame_c) for frame_c in frames_c])
    assert detail(average.picture_c) > 0.9 * one_frame
    assert detail(plain_c) < 0.7 * one_frame
