import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference

from wristscan.models.evaluation.intervals import (
    auc_interval,
    bootstrap_intervals,
    exact_interval,
    wilson_interval,
)
from wristscan.models.evaluation.metrics import (
    measure,
    positives_needed,
    roc_points,
    threshold_for_sensitivity,
)
from wristscan.models.evaluation.screening import screen_features
from wristscan.models.evaluation.significance import analyse_variance

# The paper's first experiment: five negatives and three positives, one missed, ranked perfectly.
PAPER_LABELS = np.arange(8) >= 5
PAPER_SCORES = np.array([0.0, 0.1, 0.1, 0.2, 0.3, 0.4, 0.7, 0.9])


@pytest.mark.parametrize(
    ("successes", "trials", "low", "high"),
    [(7, 8, 0.4735, 0.9968), (2, 2, 0.1581, 1), (2, 3, 0.0943, 0.9916)],
)
def test_the_exact_rows_of_the_papers_table_6(successes, trials, low, high):
    found = exact_interval(successes, trials)
    assert (found.low, found.high) == pytest.approx((low, high), abs=5e-5)


@given(st.integers(0, 300), st.integers(0, 300))
def test_proportion_intervals_match_scipy(successes, failures):
    trials = successes + failures
    for method, interval in (("exact", exact_interval), ("wilson", wilson_interval)):
        found = interval(successes, trials)
        if trials == 0:
            assert found.to_json() == {"value": None, "low": None, "high": None}
        else:
            expected = stats.binomtest(successes, trials).proportion_ci(method=method)
            assert (found.low, found.high) == pytest.approx(tuple(expected), abs=1e-8)


def test_a_mean_count_gets_the_limits_of_the_whole_counts_round_it():
    found = exact_interval(19.4, 20)
    assert (found.value, found.low, found.high) == (0.97, exact_interval(19, 20).low, 1)


def test_the_bootstrap_drops_and_counts_undefined_resamples():
    found = bootstrap_intervals(PAPER_LABELS, PAPER_SCORES)
    assert (found["accuracy"].low, found["accuracy"].high) == (0.625, 1)
    assert found["accuracy"].dropped == 0
    assert found["precision"].low == 1
    assert found["precision"].dropped == pytest.approx(2000 * (6 / 8) ** 8, abs=45)
    assert found["auc"].is_degenerate
    assert found == bootstrap_intervals(PAPER_LABELS, PAPER_SCORES)


def test_a_perfect_auc_on_eight_cases_stays_uncertain():
    found = auc_interval(1.0, 3, 5)
    assert 0.5 < found.low < 0.65
    assert found.high == 1
    assert auc_interval(0.0, 3, 5).high == pytest.approx(1 - found.low)


def test_the_auc_interval_covers_the_truth():
    rng = np.random.default_rng(0)
    labels, truth = np.arange(40) < 15, stats.norm.cdf(1 / math.sqrt(2))
    areas = [measure(labels, rng.normal(size=40) + labels)["auc"] for _ in range(600)]
    intervals = [auc_interval(area, 15, 25) for area in areas]
    assert 0.93 < np.mean([found.low <= truth <= found.high for found in intervals]) < 0.98


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 6)), max_size=30))
def test_metrics_match_scikit_learn(cases):
    labels, scores = map(np.array, zip((True, 5), (False, 1), *cases, strict=True))
    found, flagged = measure(labels, scores, 3), scores >= 3
    assert found["auc"] == pytest.approx(reference.roc_auc_score(labels, scores))
    assert found["f1"] == pytest.approx(reference.f1_score(labels, flagged))
    assert found["precision"] == pytest.approx(reference.precision_score(labels, flagged))
    assert found["balanced_accuracy"] == pytest.approx(
        reference.balanced_accuracy_score(labels, flagged)
    )
    expected = reference.roc_curve(labels, scores, drop_intermediate=False)[:2]
    np.testing.assert_allclose(roc_points(labels, scores), expected)


@pytest.mark.parametrize(("positives", "target"), [(19, 0.95), (25, 0.9), (100, 0.8)])
def test_the_threshold_reaches_its_target_on_new_cases(positives, target):
    rng = np.random.default_rng(1)
    labels = np.arange(2 * positives) < positives
    thresholds = [
        threshold_for_sensitivity(labels, rng.normal(size=len(labels)) + labels, target)
        for _ in range(1000)
    ]
    assert target - 0.004 < stats.norm.sf(thresholds, loc=1).mean() < target + 0.035


def test_separated_classes_get_a_threshold_in_the_gap():
    labels, scores = (
        np.arange(80) >= 40,
        np.append(np.linspace(0, 0.2, 40), np.linspace(0.8, 1, 40)),
    )
    assert 0.45 < threshold_for_sensitivity(labels, scores, 0.9) < 0.55
    assert [positives_needed(target) for target in (0.9, 0.95, 0.99)] == [9, 19, 99]


def test_screening_finds_planted_features_in_either_direction():
    rng = np.random.default_rng(2)
    labels = np.arange(120) < 50
    noise = rng.normal(size=(3, 120))
    noise[0, :4] = np.nan
    columns = {"noise": noise[0], "up": noise[1] + labels, "down": noise[2] - 2 * labels}
    down, up, idle, flat = screen_features({**columns, "flat": np.ones(120)}, labels)
    assert [screen.name for screen in (down, up, idle, flat)] == ["down", "up", "noise", "flat"]
    assert down.auc.high < 0.5 < up.auc.low
    assert down.adjusted_p_value == pytest.approx(4 * down.p_value, abs=0)
    assert up.adjusted_p_value == pytest.approx(3 * up.p_value, abs=0)
    assert idle.adjusted_p_value > 0.05


def test_one_table_matches_scipy():
    values = np.random.default_rng(3).normal([[0], [0.2], [1]], size=(3, 12))
    found = analyse_variance(values, "abc")
    assert (found.anova[0].f, found.anova[0].p_value) == pytest.approx(stats.f_oneway(*values))
    tukey = stats.tukey_hsd(*values)
    upper = np.triu_indices(3, 1)
    assert [pair.p_value for pair in found.tukey] == pytest.approx(tukey.pvalue[upper])
    assert [pair.low for pair in found.tukey] == pytest.approx(
        tukey.confidence_interval().low[upper]
    )


def test_several_tables_split_the_variance_as_planted():
    model, table = np.array([-1, 1])[:, None], np.array([-2, 2])[:, None, None]
    values = model + table + 0.25 * model * table + np.array([-1, 0, 1])
    anova = analyse_variance(values, "ab").anova
    assert [effect.sum_of_squares for effect in anova] == pytest.approx([12, 48, 3, 8])
    assert [effect.degrees_of_freedom for effect in anova] == [1, 1, 1, 8]


def test_scores_that_never_vary_are_not_tested():
    assert analyse_variance(np.ones((3, 10)), "abc") is None
