import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from wristscan.app import analyse
from wristscan.app.gui.exam import shaping

from .driving import LEFT_BUTTON, NO_KEYS, typing

Key = Qt.Key


@pytest.fixture
def scored(user, clip):
    user.score(clip())
    return user


def test_the_score_follows_a_drag_which_is_one_step_to_undo(scored, clip):
    before, first_score = scored.region("left"), scored.session.shown_exam.score
    x, y = before.centre_xy
    scored.drag((x, y), (x, y - 24), let_go=False)
    during = scored.session.shown_exam
    assert during.score != first_score
    assert scored.score_text == f"{during.score:.2f}"
    assert scored.page.picture.cells.counts["left"].text() == str(during.wrists["left"].cells.count)
    scored.let_go((x, y - 24))

    after = scored.region("left")
    np.testing.assert_allclose(after.points_xy, before.moved(0, -24).points_xy, atol=1.5)
    assert scored.session.shown_exam.score == analyse(clip(), "left", roi={"left": after}).score
    scored.keys("Ctrl+Z")
    assert scored.session.shown_exam.score == first_score
    scored.keys("Ctrl+Y")
    assert scored.region("left") == after
    scored.press("Reset")
    assert scored.region("left") == before


def test_escape_gives_up_a_drag_and_a_click_changes_nothing(scored):
    before = scored.session.choices
    x, y = scored.region("left").centre_xy
    scored.click_at((x, y))
    scored.drag((x, y), (x, y - 24), let_go=False)
    QTest.keyClick(scored.editor, Key.Key_Escape)
    scored.let_go((x, y - 24))
    assert scored.session.choices == before


def test_corners_and_edges_reshape(scored):
    before = scored.region("left").points_xy
    scored.drag(before[0], before[0] + (0, -15))
    moved = scored.region("left").points_xy - before
    np.testing.assert_allclose(moved[0], (0, -15), atol=1.5)
    assert not moved[1:].any()

    corners = scored.region("left").points_xy
    middle = corners[:2].mean(axis=0)
    cells = scored.session.readings["left"].cells.count
    scored.drag(middle, np.add(middle, (0, -30)))
    assert scored.session.readings["left"].cells.count > cells + 10
    assert not (scored.region("left").points_xy - corners)[2:].any()

    middle = scored.region("left").points_xy[:2].mean(axis=0)
    for count in (len(before) + 1, len(before)):
        QTest.mouseDClick(scored.editor, LEFT_BUTTON, NO_KEYS, scored.at(middle))
        assert len(scored.region("left").vertices_xy) == count


def test_the_round_handle_turns(scored):
    before = scored.region("left")
    handle = shaping.turn_handle(before, scored.editor.to_screen().m11())[1]
    dx, dy = handle - before.centre_xy
    cos, sin = math.cos(math.radians(20)), math.sin(math.radians(20))
    scored.drag(handle, np.add(before.centre_xy, (cos * dx - sin * dy, sin * dx + cos * dy)))
    np.testing.assert_allclose(scored.region("left").points_xy, before.turned(20).points_xy, atol=2)


def test_keys_move_turn_and_grow_the_selected_region(scored):
    left, right = scored.region("left"), scored.region("right")
    scored.editor.setFocus()
    scored.keys("O")
    QTest.keyClick(scored.editor, Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyClick(scored.editor, Key.Key_Right)
    QTest.keyClick(scored.editor, Key.Key_BracketRight)
    QTest.keyClick(scored.editor, Key.Key_Plus)
    expected = shaping.grown(right.moved(1, -10).turned(2), 1.03)
    np.testing.assert_allclose(scored.region("right").points_xy, expected.points_xy)
    assert scored.region("left") == left


def test_a_region_is_drawn_by_corners_or_as_a_box_and_mirrored(scored):
    x, y = scored.region("left").centre_xy
    corners = [(x - 38, y - 60), (x + 38, y - 60), (x + 38, y + 50), (x - 38, y + 50)]
    scored.page.actions_.draw["left"].trigger()
    for corner in (*corners, corners[0]):
        scored.click_at(corner)
    np.testing.assert_allclose(scored.region("left").points_xy, corners, atol=1)
    assert scored.score_text

    scored.page.actions_.draw["left"].trigger()
    scored.drag((x - 20, y - 20), (x + 20, y + 20))
    assert "and 50 are needed" in scored.sees
    assert scored.score_text == ""

    scored.press("Mirror")
    mirror = scored.region("right")
    assert np.ptp(mirror.points_xy, axis=0) == pytest.approx((40, 40), abs=10)
    assert not scored.session.readings["right"].placement.on_other_side


def test_a_region_on_the_other_wrist_gives_no_score(scored):
    scored.drag(scored.region("left").centre_xy, scored.region("right").centre_xy)
    assert "lies on the child's right wrist" in scored.sees
    assert scored.score_text == ""


def test_regions_stay_on_their_skin_when_the_sides_are_swapped(scored):
    x, y = scored.region("left").centre_xy
    scored.drag((x, y), (x, y - 12))
    drawn = scored.region("left")
    scored.press("Swap sides")
    assert scored.region("right") == drawn


def test_a_region_away_from_the_tracked_wrist_is_tracked_where_it_is(scored, clip):
    x, y = scored.region("left").centre_xy
    scored.drag((x, y), (x - 5, y + 135))
    assert "Tracking the new region…" in scored.sees
    assert scored.score_text == ""
    scored.wait_for_work()
    expected = analyse(clip(), "left", roi={"left": scored.region("left")})
    assert scored.session.readings["left"].placement.limb.wrist is None
    assert scored.session.exam.features == expected.features
    scored.keys("Ctrl+Z")
    assert scored.session.exam.score == analyse(clip(), "left").score


def test_a_region_cannot_be_lost_off_the_picture(scored):
    scored.drag(scored.region("left").centre_xy, (2000, -900))
    assert scored.region("left").centre_xy == pytest.approx((639, 0))


def test_saved_regions_serve_the_command_line_and_load_again(scored, clip, tmp_path):
    x, y = scored.region("left").centre_xy
    scored.drag((x, y), (x, y - 12))
    score = scored.session.shown_exam.score
    scored.will_answer(typing(tmp_path / "mine"))
    scored.page.actions_.save_regions.trigger()
    assert analyse(clip(), "left", roi=tmp_path / "mine.json").score == score

    scored.press("Reset")
    scored.will_answer(typing(tmp_path / "mine.json"))
    scored.page.actions_.load_regions.trigger()
    scored.press("Confirm")
    assert scored.session.shown_exam.score == score

    (tmp_path / "bad.json").write_text("{")
    scored.will_answer(typing(tmp_path / "bad.json"))
    scored.page.actions_.load_regions.trigger()
    assert "is not JSON" in scored.read_message()
    assert scored.session.shown_exam.score == score


def test_zoom_and_pan_keep_the_temperature_under_the_pointer_true(scored):
    editor, picture_c = scored.editor, scored.session.views[0].picture_c
    position = QPointF(scored.at((300, 200)))
    wheel = (QPoint(), QPoint(0, 8 * 120), Qt.MouseButton.NoButton, NO_KEYS)
    event = QWheelEvent(position, position, *wheel, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(editor, event)
    assert editor.zoom > 5
    assert math.dist(scored.at((300, 200)).toTuple(), position.toTuple()) < 5

    target = scored.at((280, 190))
    scored.drag((300, 200), (280, 190))
    assert (scored.at((300, 200)) - target).manhattanLength() <= 1
    QTest.mouseMove(editor, scored.at((310, 205)))
    assert editor.pointer_text() == f"{picture_c[205, 310]:.2f} °C"
    scored.keys("Ctrl+0")
    assert editor.zoom == 1
