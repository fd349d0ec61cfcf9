"""Nothing is lost, nothing leaks, and the window holds together."""

import sqlite3
import sys
import threading
from contextlib import closing
from dataclasses import asdict, replace

import pytest
from click.testing import CliRunner
from pypdf import PdfReader
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QLabel, QMenu, QPushButton

from wristscan.app import analyse, cases, examine
from wristscan.app.cases import database
from wristscan.app.cases.settings import store_path
from wristscan.app.cli.main import main
from wristscan.app.gui import jobs, theme
from wristscan.app.gui.dialogs import LOG_NAME, ErrorCatcher
from wristscan.app.gui.exam import session
from wristscan.thermal import tracking

from .driving import pressing, typing


@pytest.fixture
def held_up(monkeypatch):
    """Make averaging go on until ``release`` is set."""
    average, release = tracking.average_recording, threading.Event()

    def slow(*args, **keywords):
        while not release.wait(0.002):
            yield 0.1
        return (yield from average(*args, **keywords))

    monkeypatch.setattr(tracking, "average_recording", slow)
    return release


def report_text(user, path, *answers):
    user.will_answer(*answers, typing(path))
    user.press("PDF report")
    user.wait_for_work()
    return PdfReader(path).pages[0].extract_text()


@pytest.mark.parametrize("content", [b"", b"%PDF-1.7 and so on"], ids=["empty", "foreign"])
def test_a_bad_file_gets_a_message_and_never_the_last_childs_score(user, clip, tmp_path, content):
    user.score(clip())
    (tmp_path / "bad.seq").write_bytes(content)
    user.will_answer(pressing("Discard exam"))
    user.drop(tmp_path / "bad.seq")
    assert "bad.seq" in user.read_message()
    assert user.score_text == ""
    assert user.page.welcome.isVisible()


def test_a_file_name_stays_text_in_a_message(user, tmp_path):
    user.drop(tmp_path / "<img src=x>&amp;.seq")
    assert "<img src=x>&amp;.seq" in user.read_message()


def test_three_files_or_one_file_twice_are_refused(user, clip):
    user.drop(clip(), clip(), clip())
    assert "3 were given" in user.read_message()
    user.drop(clip(), clip())
    assert "given for both wrists" in user.read_message()


def test_the_first_frame_shows_during_work_which_can_be_cancelled_and_resumed(user, clip, held_up):
    user.drop(clip(), wait=False)
    user.wait_for(lambda: user.editor.caption() == "Frame 0, as recorded")
    user.press("Child's left")
    user.press("Cancel")
    assert "The analysis was cancelled." in user.sees
    held_up.set()
    user.press("Analyse again")
    user.wait_for_work()
    user.press("Confirm")
    assert user.session.shown_exam.score == analyse(clip(), "left").score


def test_opening_another_file_or_closing_during_work_is_safe(user, clip, held_up):
    other = clip("next.csq", seed=3)
    for path in (clip(), other):
        user.drop(path, wait=False)
        user.wait_for(lambda path=path: user.session.paths == (path,))
    held_up.set()
    user.wait_for_work()
    assert user.region("left") == analyse(other, "left").wrists["left"].placement.region

    held_up.clear()
    user.drop(clip(), wait=False)
    user.wait_for(lambda: user.session.averager.busy)
    assert user.window.close()
    assert not user.session.averager.busy


def test_an_unexpected_error_is_logged_and_loses_no_work(user, clip, monkeypatch, private_home):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    ErrorCatcher(user.window)
    user.score(clip())
    x, y = user.region("left").centre_xy
    with monkeypatch.context() as broken:
        broken.setattr(session, "examine", lambda *_, **__: 1 / 0)
        user.editor.setFocus()
        user.keys("Up")
        assert LOG_NAME in user.read_message()
        user.window.context.refresh()
        user.wait_for(lambda: "came again" in user.window.statusBar().currentMessage())
        assert QApplication.activeModalWidget() is None
    assert "ZeroDivisionError" in (private_home / LOG_NAME).read_text()
    assert user.score_text == ""
    user.press("Analyse again")
    user.wait_for_work()
    assert user.region("left").centre_xy == pytest.approx((x, y - 1))
    assert user.score_text


def test_closing_offers_to_save_the_exam(user, clip):
    user.score(clip())
    user.will_answer(pressing("Cancel"))
    assert not user.window.close()
    assert user.score_text
    score = user.session.exam.score
    user.will_answer(pressing("Save case…"), typing("WS-1"))
    assert user.window.close()
    assert cases.open_exam(cases.get_case("WS-1").exams[0].number).score == score


def test_a_saved_exam_reopens_without_its_recording_and_goes_when_withdrawn(user, clip):
    exam = analyse(clip(), "left")
    number = cases.save_exam(exam, "WS-2")
    user.window.context.open_exam(cases.open_exam(number), "WS-2")
    assert user.score_text == f"{exam.score:.2f}"
    assert "No video" in user.sees
    assert user.page.save_button.text() == "Saved"
    x, y = user.region("left").centre_xy
    user.drag((x, y), (x, y - 12))
    assert user.page.save_button.text() == "Save case"

    cases.withdraw("WS-2")
    user.window.context.refresh()
    assert user.page.welcome.isVisible()
    assert user.editor.picture is None


def test_a_mirrored_picture_warns_and_waits_for_confirmation(user, clip):
    [view] = analyse(clip(), "left").views
    exam = examine([replace(view, info=replace(view.info, mirrored=True))], "left")
    cases.save_exam(exam, "WS-4")
    user.window.context.open_exam(exam, "WS-4")
    assert "set to mirror its picture" in user.sees
    assert user.score_text == ""
    user.press("Confirm")
    assert user.score_text


def test_blinding_hides_the_score_everywhere_until_the_outcome_is_in(user, clip, tmp_path):
    user.score(clip())
    user.press("See every rule")
    explanation = user.session.exam.explanation
    secrets = [f"{explanation.score:.2f}", explanation.rules[0].text, explanation.summary]
    cases.set_blinded(True)
    user.window.context.refresh()

    user.will_answer(typing("WS-3"))
    user.press("Save case")
    user.wait_for_work()
    texts = [label.text() for label in user.window.findChildren(QLabel)]
    assert not set(secrets) & set(texts)
    assert "Score hidden" in user.sees
    assert user.page.rule_viewer.case is None
    assert secrets[1] not in report_text(user, tmp_path / "blind.pdf")

    cases.set_outcome("WS-3", cases.FRACTURE)
    user.window.context.refresh()
    assert user.score_text == secrets[0]
    assert secrets[1] in report_text(user, tmp_path / "open.pdf")
    user.drop(clip("next.csq", seed=3))
    user.press("Child's left")
    user.press("Confirm")
    assert user.score_text == ""


def test_a_store_that_cannot_be_read_gives_no_score_since_it_may_be_blinded(
    user, clip, private_home
):
    user.score(clip())
    (private_home / "cases.sqlite").write_bytes(b"not a database" * 100)
    user.window.context.refresh()
    assert user.score_text == ""
    assert "cases.sqlite" in user.sees


def test_returning_to_the_window_waits_for_a_busy_store_without_stalling(user, clip, monkeypatch):
    cases.set_blinded(False)
    user.score(clip())
    user.window.activateWindow()
    user.wait_for(user.window.isActiveWindow)
    cases.set_blinded(True)
    user.window.context._blinded = False  # as if another program had done that
    monkeypatch.setattr(database, "BUSY_WAIT_S", 0)  # so a read that would stall fails instead
    with closing(sqlite3.connect(store_path(), isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        QApplication.sendEvent(user.window, QEvent(QEvent.Type.ActivationChange))
        user.qtbot.wait(200)
        assert user.score_text
    user.wait_for(lambda: "Score hidden" in user.sees)


def test_cancelled_tracking_never_shows_no_result_beside_a_score(user, clip, held_up):
    held_up.set()
    user.score(clip())
    held_up.clear()
    x, y = user.region("right").centre_xy
    user.drag((x, y), (x, y + 170))
    user.press("Cancel")
    assert "No result" in user.sees
    assert user.score_text == ""
    assert not user.page.save_button.isEnabled()


def test_the_report_holds_the_score_and_the_typed_id(user, clip, tmp_path):
    user.score(clip())
    text = report_text(user, tmp_path / "report.pdf", typing("WS-12"))
    assert user.score_text in text
    assert "WS-12" in text
    assert clip().name not in text


def test_other_pages_are_built_on_demand_and_shield_the_exam_from_keys(user, clip):
    user.score(clip())
    assert list(user.window.pages) == ["exam"]
    for name in ("cases", "model"):
        user.press(name.capitalize())
        user.wait_for(lambda name=name: name in user.window.pages)
        user.wait_for(user.window.pages[name].isVisible)
        user.keys("Ctrl+R")
    user.press("Exam")
    assert user.session.shown_exam.injured == "left"


def test_theme_and_recent_files_are_remembered(new_user, clip):
    first = new_user()
    first.drop(clip())
    [menu] = [menu for menu in first.window.findChildren(QMenu) if menu.title() == "&Theme"]
    menu.actions()[-1].trigger()
    first.window.close()
    theme.theme().set_mode("light")

    second = new_user()
    assert second.window.grab().toImage().pixelColor(200, 100).name() == theme.DARK.window
    second.press(clip().name)
    second.wait_for_work()
    assert second.session.paths == (clip(),)

    second.press("New exam")
    [menu] = [menu for menu in second.window.findChildren(QMenu) if "recen" in menu.title()]
    menu.aboutToShow.emit()
    menu.actions()[-1].trigger()
    links = second.page.welcome.findChildren(QPushButton)
    assert clip().name not in [link.text() for link in links if link.isVisible()]


def test_the_exam_fits_the_smallest_screen_and_all_text_is_plain(user, clip):
    user.score(clip("hurt.seq", hands="left"), clip("other.seq", hands="right"))
    user.press("See every rule")
    assert user.window.size().toTuple() == (1366, 700)
    written = [label for label in user.window.findChildren(QLabel) if label.text()]
    assert {label.textFormat() for label in written} == {Qt.TextFormat.PlainText}


def test_every_page_fits_1366_by_768_at_125_per_cent(user, clip):
    def fits():
        for _ in range(8):  # nested layouts settle one level at a time
            QApplication.processEvents()
        needed = user.window.minimumSizeHint()
        assert needed.width() <= 1092
        assert needed.height() <= 550

    user.score(clip("hurt.seq", hands="left"), clip("other.seq", hands="right"))
    user.press("See every rule")
    user.press("What if…")
    fits()
    cases.save_exam(user.session.exam, "WS-5")
    for name in ("cases", "model"):
        user.press(name.capitalize())
        user.wait_for(lambda name=name: name in user.window.pages and not jobs._live)
    user.window.pages["cases"].show_batch()
    fits()
    user.will_answer(pressing("Discard exam"))
    user.window.context.open_exam(user.session.exam, "WS-5")
    fits()


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_text_meets_the_wcag_contrast_of_4_5(colours):
    def luminance(token):
        rgb = QColor(asdict(colours)[token]).getRgbF()[:3]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in rgb]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    pairs = [(ink, paper) for ink in ("text", "muted", "accent") for paper in ("window", "card")]
    pairs += [(name, f"{name}_soft") for name in ("accent", "warning", "danger")]
    pairs += [("on_accent", "accent"), ("fracture", "card"), ("sprain", "card")]
    for pair in pairs:
        dark, light = sorted(map(luminance, pair))
        assert light / dark >= 4.5, pair


def test_open_reports_a_missing_file_in_the_terminal(tmp_path):
    result = CliRunner().invoke(main, ["open", str(tmp_path / "gone.seq")])
    assert result.exit_code == 1
    assert "gone.seq: No such file" in result.stderr
