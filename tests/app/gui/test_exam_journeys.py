"""From a dropped file to a score, and everything that can come between."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QDir, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox

from wristscan.app import analyse, cases, examine
from wristscan.app.exam_model import embedded_model
from wristscan.app.gui.exam import sources
from wristscan.app.gui.exam.commands import RECORDINGS
from wristscan.thermal import open_recording, simulation

from .driving import press, pressing, typing, words_in


def test_two_actions_give_the_score_that_the_api_gives(user, clip):
    assert "Drop a thermal recording here" in user.sees
    user.drop(clip())
    assert user.editor.labels() == {"left": "LEFT", "right": "RIGHT"}
    assert user.score_text == ""
    user.press("Child's left")
    assert user.editor.labels()["left"] == "LEFT · INJURED"
    assert user.score_text == ""
    assert not user.page.tabs.isTabEnabled(1)
    user.press("Confirm")

    expected = analyse(clip(), "left")
    assert user.session.shown_exam.score == expected.score
    assert user.score_text == f"{expected.score:.2f}"
    assert "no clinical meaning" in user.sees
    assert f"{expected.features['kurtosis']:.2f}" in user.sees
    assert expected.explanation.rules[0].text in user.sees
    user.press("See every rule")
    assert user.page.rule_viewer.case.child.score == expected.score


def test_the_keyboard_alone_reaches_a_score(user, clip):
    user.will_answer(typing(clip()))
    user.keys("Ctrl+O")
    user.wait_for_work()
    user.keys("Ctrl+R")
    user.keys("Ctrl+Return")
    assert user.session.shown_exam.score == analyse(clip(), "right").score


@pytest.mark.parametrize("keys", ["Ctrl+R", "Ctrl+T"], ids=["other side", "swap"])
def test_a_change_of_side_takes_the_score_away_until_it_is_confirmed(user, clip, keys):
    user.score(clip())
    user.press("See every rule")
    user.keys(keys)
    assert user.score_text == ""
    assert user.page.rule_viewer.case is None
    assert user.page.picture.isVisible()
    user.press("Confirm")
    assert user.session.shown_exam.score == analyse(clip(), "right").score


def test_a_new_recording_never_stands_beside_the_old_score(user, clip):
    user.score(clip())
    scores = []
    user.session.pictures_changed.connect(lambda: scores.append(user.session.shown_exam))
    user.will_answer(pressing("Discard exam"))
    user.drop(clip("next.csq", seed=3))
    assert set(scores) == {None}
    assert user.score_text == ""
    assert user.session.choices.injured is None
    assert "next.csq" in user.window.windowTitle()


def test_the_score_follows_the_active_model_and_its_threshold(user, clip):
    user.score(clip())
    assert "study threshold" not in user.sees
    figure = {"value": 0.8, "low": 0.6, "high": 0.93}
    model = replace(
        embedded_model(),
        name="<b>Site</b>",
        trained_on="xray",
        threshold=0.01,
        validation={"sensitivity": figure, "specificity": figure, "warnings": ["As chance."]},
    )
    cases.activate_model(cases.add_model(model))
    user.window.context.refresh()
    assert "At or above the study threshold of 0.01" in user.sees
    assert "sensitivity 80%" in user.sees
    assert "validation warns: “As chance.”" in user.sees
    assert "Model: <b>Site</b>" in user.sees
    assert "Demonstration" not in user.sees


def test_no_result_gives_its_reason_and_remedy_in_the_place_of_the_score(user, clip):
    path = clip(fault="defocus")
    user.drop(path)
    user.press("Child's left")
    problem = analyse(path, "left").no_result
    assert problem.reason in user.sees
    assert problem.remedy in user.sees
    assert user.page.save_button.isEnabled()
    user.press("Confirm")
    assert user.score_text == ""


def test_one_file_for_each_wrist_says_which_is_which(user, clip):
    hurt, other = clip("hurt.seq", hands="left"), clip("other.seq", hands="right")
    user.drop(other, hurt)
    user.press("Child's left")
    assert "Is other.seq the injured left wrist, and hurt.seq the right?" in user.sees
    press(user.page.steps, "Swap sides")
    assert "Is hurt.seq the injured left wrist" in user.sees
    user.press("Confirm")
    first, second = user.page.picture.editors
    assert (first.labels(), second.labels()) == ({"right": "RIGHT"}, {"left": "LEFT · INJURED"})
    assert second.title() == "Injured wrist: hurt.seq"
    assert user.session.shown_exam.score == analyse(hurt, "left", other=other).score


def test_a_lone_wrist_asks_for_the_other_recording(user, clip):
    hurt, other = clip("hurt.seq", hands="left"), clip("other.seq", hands="right")
    user.drop(hurt)
    user.press("Child's left")
    user.will_answer(typing(other))
    user.press("Add the other wrist's recording…")
    user.wait_for_work()
    user.press("Confirm")
    assert user.session.shown_exam.score == analyse(hurt, "left", other=other).score


def test_a_lone_wrist_can_be_named_with_a_click(user, clip):
    user.drop(clip("hurt.seq", hands="left"))
    user.press("Child's left")
    [limb] = user.editor.unnamed_limbs()
    user.click_at(limb.region.centre_xy)
    menu = QApplication.activePopupWidget()
    [left] = [action for action in menu.actions() if "left" in action.text()]
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(left).center())
    user.press("Confirm")
    assert user.region("left") == limb.region
    assert user.score_text


def test_a_lone_wrist_can_be_named_with_a_button(user, clip):
    user.drop(clip("hurt.seq", hands="left"))
    [limb] = user.editor.unnamed_limbs()
    user.press("Child's left")
    user.press("The wrist shown is the injured left")
    assert user.score_text == ""
    user.press("Confirm")
    assert user.region("left") == limb.region
    assert user.score_text


def test_a_wrist_with_another_hand_beside_it_is_not_offered_as_the_injured_one(user, clip):
    [view] = analyse(clip(), "left").views
    limb = replace(view.limbs[0], wrist=replace(view.limbs[0].wrist, side=None))
    exam = examine([replace(view, limbs=(limb,))], "left")
    cases.save_exam(exam, "WS-6")
    user.window.context.open_exam(exam, "WS-6")
    assert "Only one wrist was found" in user.sees
    assert not user.page.result.name_button.isVisible()


def test_a_lone_wrist_named_as_the_uninjured_stays_so_when_the_other_is_added(user, clip):
    hurt, other = clip("hurt.seq", hands="left"), clip("other.seq", hands="right")
    user.drop(other)
    user.press("Child's left")
    user.session.set_regions({"right": user.editor.unnamed_limbs()[0].region})
    user.will_answer(typing(hurt))
    user.press("Add the other wrist's recording…")
    user.wait_for_work()
    user.press("Confirm")
    assert user.session.shown_exam.score == analyse(hurt, "left", other=other).score


def test_no_side_is_suggested_by_the_focus(user, clip):
    user.window.activateWindow()
    user.page.welcome.open_button.setFocus()
    user.wait_for(user.page.welcome.open_button.hasFocus)
    user.drop(clip())
    user.keys("Space")
    assert QApplication.focusWidget() not in user.page.findChildren(QAbstractButton)
    assert user.session.choices.injured is None


@pytest.mark.parametrize("name", ["a.mat", "a.tsv", "a.mp4"])
def test_the_file_dialog_lists_what_is_read_or_refused_by_name(name):
    assert QDir.match(re.findall(r"\*\.\w+", RECORDINGS), name)


def test_an_export_with_no_unit_asks_for_one(user, clip, tmp_path):
    with open_recording(clip()) as recording:
        picture_c = recording[0]
    np.save(tmp_path / "counts.npy", np.rint((picture_c + 273.15) / 0.04).astype(np.uint16))

    def choose(dialog):
        box = dialog.findChild(QComboBox)
        assert box.currentIndex() == -1
        assert "look like raw counts" in words_in(dialog)
        box.setCurrentIndex(box.findData("0.04K"))
        press(dialog, "Open")

    user.will_answer(choose)
    user.drop(tmp_path / "counts.npy")
    np.testing.assert_allclose(user.editor.picture.degrees_c, picture_c, atol=0.021)
    assert user.editor.caption() == "Still picture"
    assert not user.page.actions_.play.isEnabled()


def test_conditions_show_the_file_and_can_be_overridden(user, clip):
    user.score(clip())
    stored = user.session.views[0].info.conditions_in_file

    def override(dialog):
        assert f"{stored.distance_m:.4g} m" in words_in(dialog)
        dialog.values["emissivity"].setValue(0.9)
        dialog.overrides["reflected_c"].click()
        dialog.values["reflected_c"].setValue(25)
        press(dialog, "Analyse again")

    user.will_answer(override)
    user.keys("Ctrl+I")
    user.wait_for_work()
    assert user.score_text == ""
    user.press("Confirm")
    expected = analyse(clip(), "left", emissivity=0.9, reflected_c=25)
    assert user.session.shown_exam.features == expected.features


@pytest.mark.parametrize("to_score", [False, True])
def test_the_example_waits_for_the_user_except_in_the_demo(user, monkeypatch, to_score):
    short = replace(simulation.example_scenario(), frames=8, jerks=0, freezes=0)
    monkeypatch.setattr(simulation, "example_scenario", lambda: short)
    sources._example_folder.cache_clear()
    if to_score:
        user.page.commands.open_example(to_score=True)
    else:
        user.press("Try the example")
    user.wait_for_work()
    assert bool(user.score_text) == to_score
    assert ("left wrist is hurt" in user.sees) != to_score
    assert user.window.close()


@pytest.mark.parametrize("number", [1, 2])
def test_real_hands_show_what_the_api_finds(user, samples, number):
    path = samples / "hands" / f"two_hands_{number}.fff"
    user.score(path)
    expected = analyse(path, "left")
    assert user.session.exam.score == expected.score
    assert user.score_text or expected.no_result.reason in user.sees


@pytest.mark.parametrize("files", [1, 2])
def test_whatever_the_user_does_the_score_is_that_of_what_is_shown(user, clip, files):
    apart = clip("hurt.seq", hands="left"), clip("other.seq", hands="right")
    user.drop(*(apart if files == 2 else [clip()]))
    random, do, session = np.random.default_rng(files), user.page.actions_, user.session
    actions = [*do.injured.values(), *do.draw.values(), *do.show.values(), *[do.confirm] * 5]
    actions += [do.swap, do.undo, do.redo, do.mirror, do.reset, do.play, do.select_other]
    scores = set()
    for _ in range(80):
        if (roll := random.random()) < 0.25 and user.editor.readings():
            start = next(iter(user.editor.readings().values())).placement.region.centre_xy
            user.drag(start, start + random.normal(0, 60 if roll < 0.04 else 8, 2))
        else:
            actions[random.integers(len(actions))].trigger()
        if random.random() < 0.7:
            user.wait_for_work()
        if user.score_text:
            choices = session.choices
            assert choices.confirmed
            fresh = examine(
                session.views, choices.injured, regions=choices.regions, swap_sides=choices.swapped
            )
            assert user.score_text == f"{fresh.score:.2f}"
            scores.add(fresh.score)
    assert len(scores) > 1
