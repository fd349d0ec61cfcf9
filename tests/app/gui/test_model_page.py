import json
import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from wristscan.app import cases
from wristscan.app.gui.model.charts import ChartCanvas
from wristscan.app.gui.theme import DARK, theme
from wristscan.models import load_model

from .. import planted
from ..test_train_cases import exam_rows, save
from ..test_train_commands import run
from .driving import LEFT_BUTTON, press, pressing, typing


@pytest.fixture
def page(user):
    user.window.show_page("model")
    user.wait_for(lambda: "model" in user.window.pages)
    page = user.window.pages["model"]
    user.wait_for(page.isVisible)
    settle(user)
    return page


def settle(user):
    trainer = user.window.pages["model"].trainer
    runners = trainer.runner, trainer.writer, trainer.form.reader
    user.wait_for(lambda: not user.answers and not any(runner.busy for runner in runners))
    QApplication.processEvents()


def do(user, text, *answers):
    """Press a button of the Model page, answer its dialogs, and wait for what it starts."""
    user.will_answer(*answers)
    press(user.window.pages["model"], text)
    settle(user)


def tick(user, box):
    QTest.keyClick(box, Qt.Key.Key_Space)
    settle(user)


def open_table(user, path):
    user.will_answer(typing(path))
    tick(user, user.window.pages["model"].trainer.form.from_table)


def choose(user, box, text):
    while box.currentText() != text:
        assert box.currentIndex() < box.count() - 1, f"{text} is not offered"
        QTest.keyClick(box, Qt.Key.Key_Down)
        settle(user)


def open_tab(view, title):
    """Click a tab, and give the titles of the charts that it draws."""
    bar = view.tabs.tabBar()
    index = [bar.tabText(index) for index in range(bar.count())].index(title)
    QTest.mouseClick(bar, LEFT_BUTTON, pos=bar.tabRect(index).center())
    QApplication.processEvents()
    canvases = view.tabs.currentWidget().findChildren(ChartCanvas)
    for canvas in canvases:
        canvas.draw()
    return [canvas.chart.title for canvas in canvases if canvas.figure.axes]


def test_opening_the_page_loads_no_slow_library():
    code = (
        "import sys, wristscan.app.gui.model.page; "
        "print([name for name in ('sklearn', 'scipy', 'matplotlib') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_from_a_table_to_an_active_model_and_back(user, page, tmp_path):
    assert "No saved case has an X-ray outcome yet" in user.sees
    assert not page.trainer.form.train_button.isEnabled()
    table = save(tmp_path, exam_rows())
    open_table(user, table)
    assert "40 cases from cases.csv: 20 “fracture”" in user.sees
    do(user, "Train and validate")
    for phrase in ("Too few cases", "X-rays avoided", "Fractures missed", "Logistic regression"):
        assert phrase in user.sees
    view = page.trainer.view
    assert open_tab(view, "Summary") == ["ROC curve", "Confusion matrix"]
    assert open_tab(view, "Threshold")[0] == "X-rays avoided against fractures missed"
    assert open_tab(view, "Calibration") == ["Calibration"]
    assert len(open_tab(view, "Rule maps")) == 5
    assert user.window.minimumSizeHint().width() <= 1366

    do(user, "Export…", typing(tmp_path / "window.json"))
    run("train", table, "--out", tmp_path / "command.json")
    model = load_model(tmp_path / "window.json")
    assert model == load_model(tmp_path / "command.json")

    do(user, "Activate…", pressing("Cancel"))
    assert (cases.active_model(), cases.list_models()) == (None, [])
    do(user, "Activate…", pressing("Activate"))
    assert user.window.context.model == cases.active_model() == model
    assert "trained on X-ray outcomes" in page.active.text()
    do(user, "Go back…", pressing("Go back"))
    assert user.window.context.model.is_demonstration
    assert page.trainer.activate_button.isEnabled()


def test_saved_cases_train_and_a_withdrawn_child_does_not(user, page):
    exam = planted.exam()
    for number, row in enumerate(exam_rows(13)):
        view = replace(exam.views[0], picture_c=exam.views[0].picture_c + number / 8)
        features = {name: row[name] for name in exam.features}
        outcome = cases.OUTCOME_LABELS[row["xray"]] if row["id"] != "WS-12" else None
        cases.save_exam(replace(exam, views=(view,), features=features), row["id"], outcome=outcome)
    user.window.context.refresh()
    settle(user)
    assert "12 cases from the case store" in user.sees
    assert "Left out: 1 awaiting X-ray" in user.sees
    tick(user, page.trainer.form.boxes["kurtosis"])
    cases.withdraw("WS-0")
    do(user, "Train and validate")
    model = page.trainer.model
    assert (model.n_cases, model.feature_names, model.trained_on) == (11, ("std", "iqr"), "xray")
    user.will_answer(pressing("Cancel"))
    assert not user.window.close()
    do(user, "Keep")
    assert [(each.name, each.active) for each in cases.list_models()] == [(model.name, False)]
    assert page.may_close()

    user.window.context.case_withdrawn.emit("WS-1")
    assert not page.trainer.export_button.isVisible()


def test_a_foreign_table_is_guided_trained_and_never_activated(user, page, tmp_path):
    rows = [{"<b>size": row["std"], "kind": row["xray"][:3]} for row in exam_rows(21)]
    rows[20]["kind"] = "odd"
    form = page.trainer.form
    open_table(user, save(tmp_path, rows))
    assert "Choose the column that holds the outcome" in user.sees
    choose(user, form.target, "kind")
    choose(user, form.positive, "fra")
    assert "Row 22" in form.status.text()
    assert "--" not in form.status.text()
    tick(user, form.every_other)
    do(user, "Train and validate")
    assert "needs <b>size, which an exam does not measure" in user.sees
    assert not page.trainer.activate_button.isEnabled()
    assert "X-rays avoided" not in user.sees
    do(user, "Save report…", typing(tmp_path / "report.html"))
    assert "Positives missed" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_curves_are_drawn_live_and_cancelling_changes_nothing(user, page, tmp_path):
    trainer = page.trainer
    open_table(user, save(tmp_path, exam_rows(gap=0)))
    choose(user, trainer.form.method_box, "ANFIS, gradient training")
    press(page, "Train and validate")
    user.wait_for(lambda: all(line.getData()[1] is not None for line in trainer.live.lines))
    do(user, "Cancel")
    assert (trainer.result, cases.list_models()) == (None, [])
    assert trainer.form.train_button.isEnabled()
    assert "Train a model on your own cases" in user.sees


def test_the_papers_protocol_offers_the_model_on_show(user, page, tmp_path):
    open_table(user, save(tmp_path, exam_rows(gap=6, source="simulated")))
    choose(user, page.trainer.form.method_box, "The paper's protocol, hybrid")
    do(user, "Train and validate")
    assert "the model is a demonstration" in user.sees
    assert len(open_tab(page.trainer.view, "K-means")) == 4
    do(user, "Activate…", pressing("Activate"))
    assert cases.active_model().settings["init"] == "kmeans"
    assert "Demonstration model" in page.active.text()


def test_models_are_imported_inspected_and_removed(user, page, tmp_path):
    model = replace(planted.model("gwo"), name="<i>Ours", validation={"auc": {"value": "high"}})
    model.save(tmp_path / "ours.json")
    do(user, "Models")
    do(user, "Import a model…", typing(tmp_path / "ours.json"))
    library = page.library
    assert (library.view.title.text(), cases.active_model()) == ("<i>Ours", None)
    assert len(open_tab(library.view, "Rule maps")) == 5
    try:
        theme().set_mode("dark")
        canvas = library.view.tabs.currentWidget().findChild(ChartCanvas)
        assert canvas.grab().toImage().pixelColor(1, 1).name() == DARK.card
    finally:
        theme().set_mode("system")
    do(user, "Activate…", pressing("Activate"))
    assert not library.remove_button.isVisible()
    QTest.keyClick(library.list, Qt.Key.Key_Down)
    do(user, "Activate…", pressing("Activate"))
    assert cases.active_model() is None
    QTest.keyClick(library.list, Qt.Key.Key_Up)
    do(user, "Remove…", pressing("Remove"))
    assert (cases.list_models(), library.list.count()) == ([], 1)


def test_files_that_cannot_be_used_say_why(user, page, tmp_path):
    (tmp_path / "empty.csv").touch()
    open_table(user, tmp_path / "empty.csv")
    assert "empty.csv is empty" in user.sees
    do(user, "Models")
    foreign = replace(planted.model(), feature_names=("age", "iqr", "kurtosis")).to_json()
    newer = json.dumps(json.loads(planted.model().to_json()) | {"version": 99})
    for content, message in ((foreign, "needs age"), (newer, "version 99")):
        (tmp_path / "model.json").write_text(content)
        do(user, "Import a model…", typing(tmp_path / "model.json"))
        assert message in user.read_message()
    assert cases.list_models() == []
