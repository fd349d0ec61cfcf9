from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage

from tests.app import planted
from wristscan.app.gui.exam import surface
from wristscan.app.gui.exam.rule_viewer import RuleViewer
from wristscan.app.gui.exam.surface_map import map_surface
from wristscan.app.gui.jobs import stop_all_jobs
from wristscan.app.gui.theme import colours, theme

LEFT_BUTTON = Qt.MouseButton.LeftButton


@pytest.fixture
def viewer(qtbot):
    theme().set_mode("light")
    made = RuleViewer()
    qtbot.addWidget(made)
    made.resize(520, 380)
    made.show()
    yield made
    made.hide()
    stop_all_jobs()
    theme().set_mode("light")


def show(viewer, kind="anfis", case=None, model=None):
    model = model or planted.model(kind)
    row = [planted.features()[name] for name in model.feature_names]
    explanation = model.explain(row if case is None else model.sample_rows[case])
    features = dict(zip(model.feature_names, explanation.values, strict=True))
    viewer.show_explanation(model, features, explanation)
    return explanation


def open_surface(qtbot, viewer):
    qtbot.mouseClick(viewer.tabs, LEFT_BUTTON, pos=viewer.tabs.tabRect(1).center())
    return settled(qtbot, viewer)


def settled(qtbot, viewer):
    plot = viewer.surface.plot
    qtbot.waitUntil(lambda: plot.map is not None and not plot.out_of_date, timeout=20_000)
    return plot


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def painted_in(widget, colour):
    return (pixels(widget) == list(bytes.fromhex(colour[1:]))).all(axis=2)


def row_texts(viewer):
    rows = viewer.rules.rows
    return [rows.index(row).data() for row in range(rows.rowCount())]


def test_rules_are_listed_by_firing_with_this_childs_values(viewer):
    explanation = show(viewer)
    by_firing = sorted(explanation.rules, key=lambda rule: -rule.firing)
    for text, rule in zip(row_texts(viewer), by_firing, strict=True):
        assert text.startswith(f"Rule {rule.index + 1}. If {rule.text}.")
        assert f"Std {explanation.values[0]:.3f} °C fits" in text
        assert f"Strength {rule.strength:.2f}" in text
    assert viewer.summary.sentence == explanation.summary
    assert viewer.rules.sum.accessibleName() == f"Demonstration score {explanation.score:.2f}"


@pytest.mark.parametrize(("case", "token"), [(0, "sprain"), (79, "fracture")])
def test_arrows_run_from_the_threshold_toward_the_class(viewer, qtbot, case, token):
    explanation = show(viewer, case=case)
    assert explanation.is_positive == (token == "fracture")
    qtbot.wait(1)
    layout = viewer.rules._painter
    first_row = painted_in(viewer.rules.table.viewport(), getattr(colours(), token))
    columns = np.nonzero(first_row[: layout.row_px, : int(layout.axis_x + layout.axis_px)])[1]
    offsets = columns - (layout.axis_x + layout.axis_px / 2)
    assert columns.size > 20
    assert (offsets * (1 if token == "fracture" else -1) > -1).all()


@pytest.mark.parametrize("kind", planted.KINDS)
def test_every_kind_of_model_fits_the_smallest_panel(viewer, qtbot, kind):
    show(viewer, kind)
    for mode in ("light", "dark"):
        theme().set_mode(mode)
        qtbot.mouseClick(viewer.what_if, LEFT_BUTTON)
        qtbot.wait(1)
        assert (viewer.width(), viewer.height()) == (520, 380)
        mark = colours().warning if viewer.what_if.isChecked() else colours().text
        assert painted_in(viewer.rules.sum, mark).sum() > 50
    assert viewer.tabs.isTabEnabled(1) == (kind != "one-feature")


def test_a_thousand_rules_are_summed_until_asked_for_and_reached_by_keyboard(viewer, qtbot):
    explanation = show(viewer, "gwo-1024")
    assert row_texts(viewer)[-1].startswith("The other 1,015 rules together.")
    qtbot.mouseClick(viewer.all_rules, LEFT_BUTTON)
    table = viewer.rules.table
    qtbot.keyClick(table, Qt.Key.Key_End)
    assert explanation.rules[-1].text in table.currentIndex().data()
    place = table.verticalScrollBar().value()
    show(viewer, "gwo-1024", case=3)
    assert table.verticalScrollBar().value() == place > 0


def test_what_if_is_marked_scores_the_slider_and_goes_back(viewer, qtbot):
    explanation = show(viewer)
    model = viewer.case.model
    qtbot.mouseClick(viewer.what_if, LEFT_BUTTON)
    slider = viewer.focusWidget()
    assert slider is viewer.sliders.sliders[0]
    qtbot.keyClick(slider, Qt.Key.Key_PageDown)
    values = viewer.case.shown.values
    assert values[0] < explanation.values[0]
    assert values[1:] == explanation.values[1:]
    score = model.score(values)[0]
    assert viewer.rules.sum.accessibleName() == f"What-if demonstration score {score:.2f}"
    assert viewer.banner.isVisible()
    assert not viewer.summary.isVisible()
    qtbot.keyClick(slider, Qt.Key.Key_Escape)
    assert viewer.case.shown is explanation
    assert not viewer.banner.isVisible()
    assert not slider.isVisible()


def test_what_if_beyond_the_training_cases_has_no_score_and_no_push(viewer, qtbot):
    show(viewer)
    qtbot.mouseClick(viewer.what_if, LEFT_BUTTON)
    for feature, key in enumerate((Qt.Key.Key_End, Qt.Key.Key_Home, Qt.Key.Key_End)):
        qtbot.keyClick(viewer.sliders.sliders[feature], key)
    assert viewer.rules.sum.accessibleName() == "No score"
    assert "No rule covers" in viewer.rules.sum.accessibleDescription()
    assert not any("Push" in text for text in row_texts(viewer))
    for colour in (colours().fracture, colours().sprain):
        assert not painted_in(viewer.rules.table.viewport(), colour).any()


def test_only_another_case_ends_a_what_if(viewer, qtbot):
    show(viewer)
    qtbot.mouseClick(viewer.what_if, LEFT_BUTTON)
    show(viewer)
    assert viewer.what_if.isChecked()
    other = show(viewer, case=5)
    assert not viewer.what_if.isChecked()
    assert viewer.case.shown is other


def test_clear_leaves_nothing_of_the_case(viewer, qtbot):
    empty = pixels(viewer)
    show(viewer)
    open_surface(qtbot, viewer)
    viewer.clear()
    qtbot.wait(1)
    np.testing.assert_array_equal(pixels(viewer), empty)
    assert row_texts(viewer) == []
    assert viewer.surface.plot.map is None


def test_surface_is_worked_out_only_when_seen_and_settled(viewer, qtbot, monkeypatch):
    asked = []

    def watched(model, across, up, held_at):
        asked.append(held_at)
        return map_surface(model, across, up, held_at)

    monkeypatch.setattr(surface, "map_surface", watched)
    show(viewer)
    qtbot.wait(150)
    assert asked == []
    plot = open_surface(qtbot, viewer)
    for case in range(10):
        last = show(viewer, case=case)
    assert plot.out_of_date
    settled(qtbot, viewer)
    assert asked[1:] == [last.values]
    show(viewer, "gwo")
    assert plot.map is None


def test_surface_colours_and_tips_agree_with_the_model(viewer, qtbot):
    show(viewer)
    viewer.resize(800, 600)
    plot = open_surface(qtbot, viewer)
    model, picture = viewer.case.model, pixels(plot).astype(int)
    agreed = []
    for x in np.linspace(plot.frame.left(), plot.frame.right(), 20)[1:-1]:
        for y in np.linspace(plot.frame.top(), plot.frame.bottom(), 20)[1:-1]:
            row = [*plot.values_at(QPointF(x, y)).values(), viewer.case.child.values[2]]
            score, tip = model.score(row)[0], plot.tip_at(QPointF(x, y))
            if not model.covers(row)[0]:
                assert "No score" in tip
            elif abs(score - 0.5) > 0.2:
                assert tip.endswith(f"Demonstration score here: {score:.2f}")
                red, _, blue = picture[int(y), int(x)]
                agreed.append((red > blue) == (score > 0.5))
    assert len(agreed) > 150
    assert np.mean(agreed) > 0.9  # the rest lie under cases and labels


@pytest.mark.parametrize("kind", ["anfis", "published", "gwo"])
def test_threshold_line_lies_where_the_score_is_the_threshold(kind):
    model = replace(planted.model(kind), threshold=0.4)
    held = tuple(planted.features()[name] for name in model.feature_names)
    ends = map_surface(model, 2, 0, held).threshold_line.reshape(-1, 2)
    rows = np.column_stack([ends[:, 1], np.full(len(ends), held[1]), ends[:, 0]])
    assert len(rows) > 50
    np.testing.assert_allclose(model.score(rows), 0.4, atol=0.01)


def test_surface_leaves_out_values_that_cannot_occur():
    model = planted.model()
    wide = replace(model, scaling=replace(model.scaling, low=np.array([0.001, 0.001, 1.01])))
    made = map_surface(wide, 0, 2, tuple(model.sample_rows[0])).surface
    assert made.x_values[0] <= 0 < made.x_values[1]
    assert made.y_values[0] <= 1 < made.y_values[1]
    corner = [made.x_values[0], made.held_at[1], made.y_values[0]]
    assert made.scores[0, 0] == pytest.approx(wide.score(corner)[0])


def test_choosing_the_other_axis_swaps_them(viewer, qtbot):
    show(viewer)
    open_surface(qtbot, viewer)
    qtbot.keyClick(viewer.surface.across, Qt.Key.Key_Down)
    made = settled(qtbot, viewer).map.surface
    assert (made.x_feature, made.y_feature) == (1, 0)
    assert (viewer.surface.across.currentText(), viewer.surface.up.currentText()) == ("IQR", "Std")


def test_a_click_on_the_surface_moves_only_a_what_if(viewer, qtbot):
    explanation = show(viewer)
    plot = open_surface(qtbot, viewer)
    qtbot.mouseClick(plot, LEFT_BUTTON, pos=plot.frame.center().toPoint())
    assert viewer.case.shown is explanation
    qtbot.mouseClick(viewer.what_if, LEFT_BUTTON)
    qtbot.wait(1)
    point = plot.frame.center().toPoint() + QPoint(-20, 10)
    qtbot.mouseClick(plot, LEFT_BUTTON, pos=point)
    assert plot.place(*viewer.case.shown.values[:2]).toPoint() == point
    assert viewer.case.child is explanation


def test_a_models_words_are_never_markup(viewer):
    show(viewer, model=replace(planted.model(), class_labels=("<i>no", "<img src=x>")))
    tip = viewer.rules.rows.index(0).data(Qt.ItemDataRole.ToolTipRole)
    assert "&lt;img src=x&gt;" in tip
    assert "<img" not in tip + viewer.summary.toolTip()
    assert viewer.summary.textFormat() == Qt.TextFormat.PlainText


def test_tab_goes_through_the_controls_from_top_to_bottom(viewer, qtbot):
    show(viewer, "gwo")
    qtbot.mouseClick(viewer.what_if, LEFT_BUTTON)
    viewer.tabs.setFocus()
    sliders = viewer.sliders.sliders.values()
    for expected in (viewer.all_rules, viewer.what_if, *sliders, viewer.rules.table):
        qtbot.keyClick(viewer.focusWidget(), Qt.Key.Key_Tab)
        assert viewer.focusWidget() is expected
