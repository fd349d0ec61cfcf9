import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from wristscan.thermal import open_recording

from .driving import LEFT_BUTTON, NO_KEYS


@pytest.fixture
def restless(clip):
    return clip(frames=60, jerks=1)


def test_scrubbing_shows_the_frame_as_recorded_or_steadied(user, restless):
    user.drop(restless)
    timeline, view = user.page.picture.timeline, user.session.views[0]
    with open_recording(restless) as recording:
        frame_c = recording[41]
    user.press("As recorded")
    QTest.mouseClick(timeline, LEFT_BUTTON, NO_KEYS, QPointF(timeline.x_of(40), 10).toPoint())
    QTest.keyClick(timeline, Qt.Key.Key_Right)
    user.wait_for(lambda: user.editor.caption() == "Frame 41, as recorded")
    np.testing.assert_array_equal(user.editor.picture.degrees_c, frame_c)

    user.press("Steadied")
    user.wait_for(lambda: user.editor.caption() == "Frame 41, steadied")
    np.testing.assert_array_equal(user.editor.picture.degrees_c, view.steady(frame_c, 41))
    user.press("Average")
    assert user.editor.picture.degrees_c is view.picture_c


def test_playing_runs_until_a_region_is_touched(user, clip):
    user.drop(clip())
    seen = set()
    user.press("Play")
    user.wait_for(lambda: seen.add(user.editor.picture.frame) or len(seen) > 4)
    user.click_at(user.region("left").centre_xy)
    assert not user.page.player.is_playing
    assert user.editor.caption() == "Average"


def test_pointing_at_a_dropped_frame_gives_the_reason(user, restless):
    user.drop(restless)
    timeline = user.page.picture.timeline
    for lane, side in enumerate(("left", "right")):
        frame, why = min(user.session.readings[side].placement.limb.dropped.items())
        words = timeline.describe(
            QPointF(timeline.x_of(frame), timeline.lane_box(lane).center().y())
        )
        assert words.startswith(f"{side.capitalize()}, frame {frame} ")
        assert words.endswith(f"Dropped: {why}")


def test_losing_the_file_stops_the_video_and_keeps_the_exam(user, clip, tmp_path):
    path = shutil.copy(clip(), tmp_path / "card.seq")
    user.score(path)
    score = user.score_text
    path.write_bytes(b"")
    user.press("Play")
    assert "can no longer be read" in user.read_message()
    assert user.editor.caption() == "Average"
    assert user.score_text == score
