import numpy as np
import pytest
from scipy.special import ndtr

from wristscan.thermal.average import Limb
from wristscan.thermal.quality import check_frames, check_scale, edge_blur_px


@pytest.mark.parametrize("blur_px", [1.5, 2.5, 4.0])
@pytest.mark.parametrize("angle", [0.0, 0.6])
def test_edge_blur_recovers_a_planted_gaussian(blur_px, angle):
    y, x = np.mgrid[-100:100, -100:100]
    depth_px = 45 - np.abs(x * np.cos(angle) + y * np.sin(angle))
    picture_c = (23 + 9 * ndtr(depth_px / blur_px)).astype(np.float32)
    found = edge_blur_px(picture_c, depth_px > 0, np.hypot(x, y) < 35)
    assert found == pytest.approx(blur_px, rel=0.15)


def test_a_cool_rim_and_a_glow_on_the_table_are_not_blur():
    y, x = np.mgrid[-100:100, -100:100]
    depth_px = 45 - np.abs(x)
    picture_c = (23 + 4 * ndtr(depth_px / 1.5) + 6 * ndtr(depth_px / 9)).astype(np.float32)
    assert edge_blur_px(picture_c, depth_px > 0, np.hypot(x, y) < 35) < 2.5


def test_blur_is_unknown_far_from_any_outline():
    everywhere = np.ones((80, 80), bool)
    assert edge_blur_px(np.full((80, 80), 32, np.float32), everywhere, everywhere) is None


@pytest.mark.parametrize(
    ("frames", "used", "refused"),
    [(300, 30, False), (300, 29, True), (8, 4, False), (8, 3, True), (1, 1, False)],
)
def test_a_video_needs_30_frames_or_half_of_a_short_clip(frames, used, refused):
    dropped = dict.fromkeys(range(used, frames), "smeared")
    problem = check_frames("left", Limb(None, None, (0, 0), np.zeros((frames, 3)), dropped))
    assert (problem is not None) == refused


def test_the_remedy_for_scale_says_which_way_to_move():
    assert "closer" in check_scale(45, 90).remedy
    assert "further" in check_scale(180, 90).remedy
    assert check_scale(70, 90) is None
