import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from wristscan.models import ModelError
from wristscan.models.evaluation.baselines import train_logistic
from wristscan.models.evaluation.comparison import MODEL_NAMES, compare_models
from wristscan.models.evaluation.dataset import Dataset, check_dataset, deal_folds, draw_test_rows
from wristscan.models.evaluation.experiments import run_experiments
from wristscan.models.evaluation.metrics import Confusion, count_text
from wristscan.models.evaluation.validation import cross_validate
from wristscan.thermal.progress import finish


def planted(cases=40, gap=1.5, seed=0):
    """The first feature carries the outcome, with a best AUC of Φ(gap / √2)."""
    labels = np.arange(cases) % 2 == 0
    rows = np.random.default_rng(seed).normal(size=(cases, 3))
    rows[:, 0] += gap * labels
    return Dataset(rows, labels, ("a", "b", "c"))


def by_class_means(data, watched):
    yield 0.0
    direction = data.rows[data.labels].mean(axis=0) - data.rows[~data.labels].mean(axis=0)
    return lambda rows: rows @ direction


def validate(data, trainer=by_class_means, **options):
    return finish(cross_validate(data, [trainer], **options))[0]


def test_the_auc_matches_scikit_learn_on_the_same_folds():
    data = planted()
    found = validate(data, train_logistic, repeats=1)
    expected = cross_val_score(
        make_pipeline(StandardScaler(), LogisticRegression()),
        data.rows,
        data.labels,
        cv=PredefinedSplit(found.folds[0]),
        scoring="roc_auc",
    )
    assert found.fold_aucs == pytest.approx(expected)
    assert np.trapezoid(*found.roc[::-1]) == pytest.approx(found.auc.value, abs=0.003)


def test_no_model_scores_a_row_or_a_subject_that_it_learned_from():
    subjects = np.arange(60) // 2
    data = Dataset(subjects[:, None] * 1.0, subjects % 2 == 0, ("subject",), subjects)

    def memorise(training, watched):
        yield 0.0
        return lambda rows: np.isin(rows[:, 0], training.rows[:, 0]) * 1.0

    found = validate(data, memorise)
    assert not found.scores.any()
    assert np.nansum(found.inner_scores) == 0
    assert found.auc.value == 0.5


def test_a_folds_threshold_does_not_depend_on_that_fold():
    data = planted()
    found = validate(data, repeats=1)
    tested = found.folds[0] == 0
    rows = data.rows.copy()
    rows[tested] -= 100
    changed = validate(Dataset(rows, data.labels, data.feature_names), repeats=1)
    np.testing.assert_array_equal(changed.inner_scores[0, 0], found.inner_scores[0, 0])
    assert changed.at_sensitivity(0.9, tested).estimates["sensitivity"].value == 0


def test_with_nothing_to_learn_the_auc_is_at_chance_and_rarely_called_better():
    areas = [validate(planted(gap=0, seed=seed), repeats=2).auc for seed in range(200)]
    assert np.mean([area.value for area in areas]) == pytest.approx(0.5, abs=0.02)
    assert np.mean([area.low > 0.5 for area in areas]) <= 0.04


def test_a_model_that_only_knows_the_prevalence_scores_exactly_a_half():
    def prevalence(training, watched):
        yield 0.0
        return lambda rows: np.full(len(rows), training.labels.mean())

    # Pooled over uneven folds, these scores would give an AUC below 0.5.
    assert validate(planted(37), prevalence).auc.value == 0.5


def test_planted_performance_is_recovered():
    found = validate(planted(4000), train_logistic)
    point = found.at_sensitivity(0.9)
    assert found.auc.low < norm.cdf(1.5 / 2**0.5) < found.auc.high
    assert point.estimates["sensitivity"].value == pytest.approx(0.9, abs=0.01)
    assert point.estimates["specificity"].value == pytest.approx(
        norm.cdf(1.5 - norm.ppf(0.9)), abs=0.03
    )
    assert max(abs(step.mean_score - step.observed.value) for step in found.calibration) < 0.06


def test_copies_of_a_subjects_row_do_not_narrow_the_intervals():
    once = planted()
    copies = np.repeat(np.arange(40), 4)
    repeated = Dataset(once.rows[copies], once.labels[copies], once.feature_names, copies)
    single, fourfold = validate(once), validate(repeated)
    assert fourfold.auc.low == pytest.approx(single.auc.low)
    lows = [each.at_threshold(1).estimates["sensitivity"].low for each in (single, fourfold)]
    assert lows[0] == pytest.approx(lows[1])


def test_a_case_missed_in_some_repeats_is_not_rounded_away():
    flagged = np.ones((5, 10), bool)
    flagged[:2, 0] = False
    confusion = Confusion.count(np.arange(10) < 5, flagged)
    assert confusion.metrics()["sensitivity"] == pytest.approx(0.92)
    texts = [count_text(count) for count in (confusion.false_negatives, 0, 10, 0.02, 1234.4)]
    assert texts == ["0.4", "0", "10", "0.02", "1,234"]


@given(st.integers(5, 12), st.integers(5, 40), st.integers(0, 6), st.integers(0, 99))
def test_every_split_keeps_subjects_whole_and_holds_both_outcomes(positive, negative, mixed, seed):
    rng = np.random.default_rng(seed)
    pairs = [(1, 1)] * positive + [(0, 0)] * negative + [(0, 1)] * mixed
    labels, groups = np.ravel(pairs) > 0, np.repeat(rng.permutation(len(pairs)) * 3, 2)
    data = Dataset(np.zeros((len(labels), 1)), labels, ("a",), groups)
    for sides in (deal_folds(data, rng), draw_test_rows(data, 0.3, rng)):
        assert (sides[::2] == sides[1::2]).all()
        assert all(len(set(labels[sides == side])) == 2 for side in set(sides))
    assert abs(sides.sum() / 2 - 0.3 * len(pairs)) <= 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows, labels: labels.fill(True), "one outcome"),
        (lambda rows, labels: labels[8:].fill(False), "Too few cases: 4"),
        (lambda rows, labels: np.copyto(rows[:, 1], 2 - labels), "“b” is a copy of the outcome"),
        (lambda rows, labels: rows.fill(3), "same value"),
        (lambda rows, labels: rows[0].fill(np.nan), "missing"),
    ],
)
def test_hopeless_data_is_refused(change, message):
    data = planted()
    change(data.rows, data.labels)
    with pytest.raises(ModelError, match=message):
        check_dataset(data)


def test_every_compared_model_finds_a_strong_signal():
    found = finish(compare_models(planted(80, gap=4), splits=2, jobs=1))
    assert found.names == tuple(MODEL_NAMES.values())
    assert found.majority_rate == 0.5
    assert found.values["auc"].min() > 0.9
    assert found.values["accuracy"].min() > 0.75


def test_a_comparison_does_not_depend_on_the_number_of_processes():
    alone, together = (
        finish(compare_models(planted(), ["anfis", "bayes"], splits=4, jobs=jobs))
        for jobs in (1, 2)
    )
    np.testing.assert_array_equal(alone.values["auc"], together.values["auc"])
    assert len(set(alone.values["auc"][1])) > 1  # the splits differ


def test_the_three_experiments_share_one_untouched_test_set():
    runs = finish(run_experiments(planted(gap=0.5), max_epochs=50))
    assert [run.start for run in runs] == ["random", "kmeans", "fcm"]
    assert [len(run.selection.candidates) for run in runs] == [12, 4, 4]
    for run in runs:
        np.testing.assert_array_equal(run.test_rows, runs[0].test_rows)
        assert (run.confusion.cases, run.confusion.positives, run.model.n_cases) == (8, 4, 32)
        assert [step.epoch for step in run.checkpoints] == [10, 20, 30, 40, 50]
        errors = run.model.score(run.test_rows) - run.test_labels
        assert run.checkpoints[-1].test_mse == pytest.approx(np.mean(errors**2))
