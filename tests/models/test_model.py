import pickle
import re
import subprocess
import sys
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.planted import CLASSIFIERS, fitted, wrists
from wristscan.models import AnfisClassifier, GwoFnnClassifier, ModelError
from wristscan.models.wording import cluster_words, level_words, rule_texts

every_model = pytest.mark.parametrize("name", CLASSIFIERS)


@pytest.mark.filterwarnings("error")
@every_model
@given(
    row=st.tuples(*[st.floats(0, 5) | st.floats(-1e100, 1e100)] * 3),
    threshold=st.floats(0.05, 0.95),
)
def test_an_explanation_adds_up_to_the_score(name, row, threshold):
    model = replace(fitted(name), threshold=threshold)
    told = model.explain(row)
    firings = [rule.firing for rule in told.rules]
    pushes = [rule.contribution for rule in told.rules]
    assert told.score == model.score([row])[0]
    assert told.baseline + sum(pushes) == pytest.approx(told.output, abs=1e-9)
    assert sum(firings) == pytest.approx(1) and firings == sorted(firings, reverse=True)
    assert told.is_positive == (told.output >= told.output_threshold) == model.predict(row)[0]
    assert told.covered == model.covers(row)[0] == (told.why_uncovered is None)
    assert not re.search("%|exclude|chance|probab", told.summary)


def test_the_summary_names_the_best_fitting_rule_that_pushes_the_scores_way():
    model = fitted("shrunk")
    high, low = model.explain([0.6, 0.4, 3]), model.explain([0.12, 0.4, 3])
    assert re.match(
        "The score is at or above .* toward fracture .* “Std is (very )?high", high.summary
    )
    assert re.match("The score is below .* toward sprain .* “Std is (very )?low", low.summary)
    lowering = [rule for rule in low.rules if rule.contribution < 0]
    assert max(lowering, key=lambda rule: rule.firing).text in low.summary


@every_model
def test_curves_pass_through_the_memberships_of_a_case(name):
    model, row = fitted(name), wrists()[0][5]
    for fired in model.explain(row).rules[:3]:
        curves = model.membership_curves(fired.index, points=4001)
        heights = [np.interp(row[c.condition.feature], c.values, c.memberships) for c in curves]
        assert heights == pytest.approx(fired.memberships, abs=2e-3)
        for curve in curves:
            assert f"{curve.condition.label} is {curve.condition.word}" in fired.text
            if curve.values[0] <= curve.condition.centre <= curve.values[-1]:
                peak = np.interp(curve.condition.centre, curve.values, curve.memberships)
                assert peak == pytest.approx(1, abs=1e-3)


@every_model
def test_rules_are_described_by_their_cases(name):
    model, (rows, y) = fitted(name), wrists()
    fired = [sorted(model.explain(row).rules, key=lambda rule: rule.index) for row in rows]
    field = "firing" if model.kind == "anfis" else "strength"
    activation = np.array([[getattr(rule, field) for rule in case] for case in fired])
    pushes = np.abs([[rule.contribution for rule in case] for case in fired])
    assert [rule.impact for rule in model.rules] == pytest.approx(pushes.sum(axis=0) / pushes.sum())
    assert sum(rule.cases for rule in model.rules) == pytest.approx(40)
    for rule, under in zip(model.rules, activation.T, strict=True):
        if under.sum() > 1e-3:
            assert rule.positive_share == pytest.approx(np.average(y, weights=under))
            assert rule.label == ("fracture" if rule.positive_share > y.mean() else "sprain")
        else:
            assert rule.label is None


@pytest.mark.parametrize("name", ["shrunk", "logged", "or"])
def test_a_value_far_outside_training_is_named(name):
    model = fitted(name)
    assert model.covers(wrists()[0]).mean() > 0.95
    told = model.explain([3, 0.4, -9])
    assert told.summary == told.why_uncovered
    assert re.fullmatch(
        r"No rule covers this case: Std is 3 °C, far above the 0.0938 to 0.738 °C seen in "
        r"training; kurtosis is -9, far below the .* seen in training\.",
        told.why_uncovered,
    )


@pytest.mark.parametrize("kind", [AnfisClassifier, GwoFnnClassifier])
def test_coverage_ends_a_quarter_out_and_between_the_cases(kind):
    line = np.linspace(0, 1, 60)
    model = kind().fit(np.column_stack([line, line, line]), line > 0.5).model_
    rows = [[1.24, 1, 1], [1.26, 1, 1], [-0.24, 0, 0], [-0.26, 0, 0], [1, 0, 1]]
    assert model.covers(rows).tolist() == [True, False, True, False, False]
    assert "combination of values" in model.explain([1, 0, 1]).why_uncovered


def test_many_features_do_not_leave_ordinary_cases_uncovered():
    rows = np.random.default_rng(0).random((400, 20))
    assert (
        AnfisClassifier().fit(rows[:200], rows[:200, 0] > 0.5).model_.covers(rows[200:]).mean()
        > 0.95
    )


def test_the_surface_is_the_score_on_a_grid():
    model = fitted("shrunk")
    surface = model.score_surface("kurtosis", 0, held_at=[0.3, 0.5, 3], points=7)
    row = [surface.y_values[2], 0.5, surface.x_values[5]]
    assert surface.scores[2, 5] == pytest.approx(model.score(row)[0])
    assert surface.covered[2, 5] == model.covers(row)[0]
    with pytest.raises(ModelError, match="no feature 'mean'"):
        model.score_surface("mean", 0)


def test_a_row_of_a_data_frame_is_read_by_name():
    class Series(list):  # like pandas's: it has keys, but is no Mapping, and iterates over values
        def keys(self):
            return ["kurtosis", "std", "iqr"]

        def __getitem__(self, name):
            return super().__getitem__(self.keys().index(name))

    assert fitted("shrunk").explain(Series([3, 0.3, 0.4])).values == (0.3, 0.4, 3)


def test_named_rows_are_put_in_order():
    model = fitted("shrunk")
    expected = model.score([[0.3, 0.4, 3], [0.5, 0.2, 2]])
    named = {"kurtosis": [3, 2], "mean": [9, 9], "iqr": [0.4, 0.2], "std": [0.3, 0.5]}
    assert model.score(named) == pytest.approx(expected)
    assert model.explain({"kurtosis": 3, "iqr": 0.4, "std": 0.3}).score == pytest.approx(
        expected[0]
    )
    assert model.predict_proba(np.empty((0, 3))).shape == (0, 2)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([1, 2], "needs 3 values: std, iqr, kurtosis"),
        ([[1, 2, 3], [1, np.nan, 3]], "iqr is nan in row 2"),
        ([1, None, 3], "iqr is nan"),
        ([np.inf, 1, 3], "std is inf"),
        (["a", "b", "c"], "not a table of numbers"),
        ({"std": 1, "iqr": 2}, "'kurtosis' is missing"),
    ],
)
def test_unusable_rows_get_no_score(rows, message):
    with pytest.raises(ModelError, match=message):
        fitted("shrunk").score(rows)


def test_a_model_cannot_be_changed_only_replaced():
    model = AnfisClassifier().fit(*wrists()).model_
    with pytest.raises(FrozenInstanceError):
        model.threshold = 0.1
    with pytest.raises(ValueError, match="read-only"):
        model.rule_base.centres[0] = 0
    renamed = replace(pickle.loads(pickle.dumps(model)), feature_names=["a", "b", "c"])
    assert renamed.rules[0].text.startswith("a is") and renamed != model
    assert replace(fitted("shrunk"), feature_names=["a", "b", "c"]).feature_labels[0] == "Std"
    assert replace(model, trained_on="simulated").is_demonstration and not model.is_demonstration


@pytest.mark.parametrize(
    "change",
    [
        {"threshold": 1},
        {"threshold": float("nan")},
        {"trained_on": "patients"},
        {"class_labels": ("a", "a")},
        {"feature_names": ("a", "a", "b")},
        {"feature_labels": ("a",)},
        {"validation": {"auc": float("nan")}},
        {"recipe": {"cell": object()}},
    ],
)
def test_an_impossible_change_is_refused(change):
    with pytest.raises(ModelError):
        replace(fitted("shrunk"), **change)


def test_words_follow_rank_and_get_finer_only_when_needed():
    skewed = np.geomspace(1e-4, 1, 101)[:, None]
    assert cluster_words(skewed[[10, 50, 90]], skewed) == (("low",), ("medium",), ("high",))
    assert cluster_words(skewed[[10, 30]], skewed) == (("very low",), ("low",))
    assert all(len(set(level_words(n))) == n for n in range(1, 15))


def test_rules_with_the_same_words_are_told_apart():
    centres = np.array([[0.1, 2], [0.11, 3], [0.9, 3], [0.9, 3]])
    words = [("low", "high")] * 2 + [("high", "high")] * 2
    texts = rule_texts(words, ["and"] * 4, ["Std", "IQR"], ["°C", "°C"], centres, centres)
    assert texts[0] == "Std is low and IQR is high (about 2 °C)"
    assert len(set(texts)) == 4


def test_scoring_imports_nothing_heavy(tmp_path):
    fitted("or").save(tmp_path / "model.json")
    script = (
        "import sys; from wristscan.models import load_model\n"
        "model = load_model(sys.argv[1]); model.explain([1, 2, 3]); model.fingerprint\n"
        "print([name for name in ('scipy', 'sklearn', 'matplotlib') if name in sys.modules])"
    )
    command = [sys.executable, "-c", script, tmp_path / "model.json"]
    assert subprocess.check_output(command, text=True).strip() == "[]"
