import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import train_test_split

from tests.models.planted import wrists
from wristscan.models import AnfisClassifier, ModelError, select_anfis
from wristscan.thermal.progress import finish

QUICK = AnfisClassifier("hybrid", max_epochs=15)


@pytest.mark.parametrize(
    ("classifier", "rule_counts"),
    [
        (QUICK, (2, 3, 6, 9)),
        (AnfisClassifier("hybrid", max_epochs=9, init="fcm", class_weight="balanced"), (2, 3)),
        (AnfisClassifier("gradient", max_epochs=80, target_mse=0.3, init="random"), (2, 9)),
        (AnfisClassifier("gradient", max_epochs=20, layout="grid", train_widths=True), (2, 3)),
        (AnfisClassifier(), (2,)),
    ],
)
def test_stacked_fits_equal_ordinary_fits_on_each_fold(classifier, rule_counts):
    rows, y = wrists(seed=3)
    selection = finish(select_anfis(rows, y, classifier, rule_counts=rule_counts))
    assert len(selection.candidates) == 3 * len(rule_counts)
    for candidate in selection.candidates:
        single = clone(classifier).set_params(sigma=candidate.sigma, n_rules=candidate.n_rules)
        for k, held_out in enumerate(selection.folds):
            kept = np.setdiff1d(selection.train_rows, held_out)
            scores = single.fit(rows[kept], y[kept]).model_.score(rows[held_out])
            assert candidate.fold_mse[k] == pytest.approx(
                np.mean((scores - y[held_out]) ** 2), 1e-4
            )
            assert candidate.fold_epochs[k] == single.n_iter_
    assert selection.best.mse == min(candidate.mse for candidate in selection.candidates)
    assert selection.classifier.n_rules == selection.best.n_rules


def test_the_test_rows_are_set_aside_and_change_nothing():
    rows, y = wrists()
    fractions = []
    first = finish(select_anfis(rows, y, QUICK), fractions.append)
    assert fractions == sorted(fractions) and fractions[-1] == pytest.approx(1)
    _, expected = train_test_split(np.arange(40), test_size=0.2, stratify=y, random_state=42)
    assert (first.test_rows == expected).all()
    assert sorted(np.concatenate([*first.folds, expected])) == list(range(40))
    assert first.test_scores == pytest.approx(first.classifier.model_.score(rows[expected]))
    rows[expected] *= 7
    second = finish(select_anfis(rows, y, QUICK))
    assert second.candidates == first.candidates
    assert second.classifier.model_ == first.classifier.model_


@pytest.mark.parametrize("classifier", [QUICK, AnfisClassifier()])
def test_a_child_is_never_on_both_sides(classifier):
    rows, y = (np.repeat(each, 2, axis=0) for each in wrists())
    children = np.repeat(np.arange(40), 2)
    selection = finish(select_anfis(rows, y, classifier, groups=children, sigmas=["half-gap"]))
    parts = [set(children[part]) for part in (*selection.folds, selection.test_rows)]
    assert sum(map(len, parts)) == 40


def test_too_few_cases_and_other_class_counts_are_refused():
    rows, _ = wrists()
    with pytest.raises(ModelError, match="Class 1 has 6 cases"):
        finish(select_anfis(rows, (np.arange(40) < 6) * 1))
    with pytest.raises(ModelError, match="target has 3"):
        finish(select_anfis(rows, np.arange(40) % 3))
    assert len(finish(select_anfis(rows[:14], np.arange(14) % 2, QUICK)).test_rows) == 3
