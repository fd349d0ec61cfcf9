import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QTableView

from wristscan.app import cases
from wristscan.app.cases.settings import store_path
from wristscan.app.gui import jobs

from ..cases.children import exam, other_model, read_csv
from .driving import LEFT_BUTTON, NO_KEYS, press, pressing, typing, words_in


def settle(user):
    def idle():
        QApplication.processEvents()
        return not (user.answers or jobs._live)

    user.wait_for(idle)


def go_to_cases(user):
    user.press("Cases")
    user.wait_for(lambda: "cases" in user.window.pages and user.window.pages["cases"].isVisible())
    settle(user)
    return user.window.pages["cases"]


def cells(table, column):
    model = table.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]


def click_row(user, page, study_id, click=QTest.mouseClick):
    index = page.table.model().index(cells(page.table, 0).index(study_id), 0)
    click(page.table.viewport(), LEFT_BUTTON, NO_KEYS, page.table.visualRect(index).center())
    settle(user)


def pick(user, button, text, *answers):
    """Choose from a button's menu, and answer the dialogs that follow."""
    user.will_answer(*answers)
    menu = button.menu()
    [action] = [action for action in menu.actions() if action.text() == text]
    menu.popup(QPoint(0, 0))
    QTest.mouseClick(menu, LEFT_BUTTON, NO_KEYS, menu.actionGeometry(action).center())
    settle(user)


def tick(box):
    QTest.mouseClick(box, LEFT_BUTTON, NO_KEYS, QPoint(7, box.height() // 2))


def enter_outcome(user, words, opener="Enter outcome…"):
    def answer(dialog):
        tick(next(choice for choice in dialog.choices.buttons() if choice.text() == words))
        press(dialog, "Save outcome")

    user.will_answer(answer)
    user.press(opener)
    settle(user)


@pytest.fixture
def page(user):
    cases.save_exam(exam(0), "WS-10", outcome=cases.FRACTURE)
    cases.save_exam(exam(1, seed=8), "WS-9")
    cases.save_exam(exam(2, fault="empty"), "<b>WS-11</b>")
    return go_to_cases(user)


def test_an_empty_page_says_how_to_begin_and_creates_no_store(user):
    go_to_cases(user)
    assert "No cases are saved yet" in user.sees
    assert not store_path().exists()


def test_saving_an_exam_keeps_what_was_typed_through_an_error(user, clip):
    user.score(clip())
    seen = []

    def answer(dialog):
        QTest.keyClicks(dialog.study_id, " WS-1 ")
        QTest.keyClicks(age := dialog.form.fields["age_years"], "nine")
        press(dialog, "Save case")
        seen.append(words_in(dialog))
        age.setText("9,5")
        QTest.keyClick(age, Qt.Key.Key_Return)

    user.will_answer(answer)
    user.keys("Ctrl+S")
    settle(user)
    assert "Age (years) must be a number" in seen[0]
    case = cases.get_case("WS-1")
    assert case.details == cases.Details(age_years=9.5)
    assert case.exams[0].recording_sha256[0]
    assert cells(go_to_cases(user).table, 5) == [f"{user.score_text} (demonstration)"]


def test_saving_on_the_other_side_takes_a_deliberate_correction(user, clip):
    cases.save_exam(exam(injured="right", seed=8), "WS-1", outcome=cases.FRACTURE)
    user.score(clip())
    seen = []

    def answer(dialog):
        QTest.keyClicks(dialog.study_id, "ws-1")
        seen.extend([words_in(dialog), dialog.action_button.isEnabled()])
        tick(dialog.correct_side)
        press(dialog, "Add to this case")

    user.will_answer(answer)
    user.keys("Ctrl+S")
    settle(user)
    assert "with the RIGHT wrist injured" in seen[0]
    assert seen[1] is False
    assert (cases.get_case("WS-1").injured, cases.get_case("WS-1").outcome) == ("left", None)
    assert user.session.study_id == "WS-1"


def test_search_sort_and_the_awaiting_list(user, page):
    assert cells(page.table, 0) == ["<b>WS-11</b>", "WS-9", "WS-10"]
    assert "No wrist was found" in user.sees
    click_row(user, page, "WS-10")
    header = page.table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT_BUTTON, NO_KEYS, QPoint(30, 10))
    assert cells(page.table, 0) == ["<b>WS-11</b>", "WS-9", "WS-10"]
    QTest.mouseClick(header.viewport(), LEFT_BUTTON, NO_KEYS, QPoint(40, 10))
    assert cells(page.table, 0) == ["WS-10", "WS-9", "<b>WS-11</b>"]
    assert page.table.study_id == "WS-10"
    user.press("Awaiting X-ray (2)")
    QTest.keyClicks(page.search, "s-1")
    settle(user)
    assert cells(page.table, 0) == [page.panel.title.text()] == ["<b>WS-11</b>"]
    QTest.keyClicks(page.search, "z")
    settle(user)
    assert "0 of 3 shown" in user.sees
    assert "No case is chosen" in user.sees


def test_blinding_lasts_until_the_outcome_is_entered(user, page):
    score = f"{exam(1, seed=8).score:.2f}"
    click_row(user, page, "WS-9")
    assert score in user.sees
    tick(page.blinded)
    settle(user)
    assert score not in user.sees
    assert cells(page.table, 5)[:2] == ["No result", "Hidden"]
    click_row(user, page, "WS-9")
    click_row(user, page, "WS-9", QTest.mouseDClick)
    assert user.page.isVisible()
    assert user.score_text != score
    assert cases.BLINDED_NOTICE in user.sees

    go_to_cases(user)
    user.will_answer(pressing("Cancel"))
    tick(page.blinded)
    assert page.blinded.isChecked()
    assert cases.is_blinded()
    enter_outcome(user, "No fracture seen")
    assert cells(page.table, 5)[1] == f"{score} (demonstration)"
    assert "1 with a fracture, 1 with none seen" in user.sees
    user.press("Open exam")
    settle(user)
    assert user.score_text == score


def test_editing_rescoring_and_withdrawing(user, page):
    def edit(dialog):
        dialog.study_id.setText("WS-90")
        QTest.keyClicks(dialog.form.fields["room_c"], "21.5")
        press(dialog, "Save changes")

    def withdraw(dialog):
        enabled.append(dialog.action_button.isEnabled())
        QTest.keyClicks(dialog.findChild(QLineEdit), "ws-90")
        press(dialog, "Erase for good")

    click_row(user, page, "WS-9")
    user.press("Open exam")
    settle(user)
    go_to_cases(user)
    pick(user, page.panel.more_button, "Edit details…", edit)
    assert (user.session.study_id, user.session.is_saved) == ("WS-90", True)
    assert page.panel.title.text() == "WS-90"
    assert cases.get_case("WS-90").details.room_c == 21.5

    cases.activate_model(cases.add_model(other_model()))
    user.window.context.refresh()
    pick(user, page.store_button, "Score every case with the active model")
    assert "First score" in user.sees
    assert "from “Second”" in user.sees

    enabled = []
    pick(user, page.panel.more_button, "Withdraw child…", withdraw)
    assert enabled == [False]
    assert cells(page.table, 0) == ["<b>WS-11</b>", "WS-10"]


def test_the_files_that_the_page_writes_and_reads(user, page, tmp_path):
    menu = page.store_button
    pick(user, page.panel.more_button, "Save report…", typing(tmp_path / "report.pdf"))
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    pick(user, menu, "Export table with study IDs…", typing(tmp_path / "out.csv"))
    assert len(read_csv(tmp_path / "out.csv")) == 3
    pick(user, menu, "Back up…", typing(backup := tmp_path / "backup.sqlite"))

    (table := tmp_path / "xrays.csv").write_text("id,xray\nWS-9,uncertain\nWS-10,sprain\n")
    pick(user, menu, "Enter outcomes from a table…", typing(table), pressing("Use the table's"))
    assert cells(page.table, 4) == ["Awaiting X-ray", "Uncertain", "No fracture seen"]
    pick(user, menu, "Restore a backup…", typing(backup), pressing("Restore"))
    assert "Cases restored: 3" in user.read_message()
    assert cells(page.table, 4) == ["Awaiting X-ray", "Awaiting X-ray", "Fracture"]

    pick(user, menu, "Show the log")
    log = QApplication.activeModalWidget()
    assert cells(log.findChild(QTableView), 3)[0].startswith("Restored from a backup")
    press(log, "Close")


def test_two_windows_on_one_store_lose_nothing(user, page, new_user):
    second = new_user()
    second_page = go_to_cases(second)
    for someone, their_page in ((user, page), (second, second_page)):
        click_row(someone, their_page, "WS-9")
    enter_outcome(user, "Fracture")

    def edit(dialog):
        QTest.keyClicks(dialog.form.fields["age_years"], "7")
        press(dialog, "Save changes")

    pick(second, second_page.panel.more_button, "Edit details…", edit)
    case = cases.get_case("WS-9")
    assert (case.outcome, case.details.age_years) == ("fracture", 7)
    assert cells(second_page.table, 4)[1] == "Fracture"


def test_a_damaged_store_is_explained_and_can_be_restored(user, tmp_path):
    cases.save_exam(exam(), "A")
    cases.back_up(tmp_path / "backup.sqlite")
    store_path().write_bytes(b"torn" * 1000)
    page = go_to_cases(user)
    assert "Restore a sound backup" in user.sees
    answers = typing(tmp_path / "backup.sqlite"), pressing("Restore")
    pick(user, page.store_button, "Restore a backup…", *answers)
    assert "It was damaged" in user.read_message()
    assert cells(page.table, 0) == ["A"]


def test_a_batch_can_be_cancelled_resumed_and_checked(user, clip, tmp_path):
    table = tmp_path / "cases.csv"
    table.write_text(f"id,recording,injured\nA,{clip()},L\nB,gone.seq,R\nC,{clip(seed=8)},L\n")
    page = go_to_cases(user)
    user.press("Add many recordings…")
    view = page.show_batch()
    user.will_answer(typing(table))
    QTest.mouseClick(view.table_button, LEFT_BUTTON)
    press(view, "Start")
    press(view, "Cancel")
    settle(user)
    assert "Stopped" in user.sees
    assert not (tmp_path / "cases-features.csv").exists()

    user.press("Start")
    settle(user)
    assert "3 rows: 2 scored, 1 with an error." in user.sees
    assert [row["id"] for row in read_csv(tmp_path / "cases-features.csv")] == ["A", "B", "C"]
    assert (tmp_path / "cases-features-regions.pdf").exists()
    grid = view.sheet.grid
    assert grid.count() == 3
    for number, words in ((1, "gone.seq"), (0, "lies on bare skin")):
        middle = grid.visualItemRect(grid.item(number)).center()
        QTest.mouseClick(grid.viewport(), LEFT_BUTTON, NO_KEYS, middle)
        assert words in user.sees
    user.press("Show case")
    settle(user)
    assert (cells(page.table, 0), page.panel.title.text()) == (["C", "A"], "A")

    pick(user, page.panel.more_button, "Withdraw child…", typing("A"))
    assert [grid.item(number).text()[0] for number in range(grid.count())] == ["B", "C"]
