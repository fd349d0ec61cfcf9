import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.models.planted import CLASSIFIERS, wrists
from wristscan.models import AnfisClassifier, GwoFnnClassifier, ModelError, model_from_json
from wristscan.models.cases import Cases
from wristscan.models.scaling import Scaling

both = pytest.mark.parametrize("kind", [AnfisClassifier, GwoFnnClassifier])


@parametrize_with_checks(
    [
        AnfisClassifier(),
        AnfisClassifier("hybrid", max_epochs=20),
        GwoFnnClassifier(),
        GwoFnnClassifier("uni", solver="penalised", max_rules=64, prune=0.99),
    ]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@both
def test_three_classes_get_a_model_each(kind):
    iris = load_iris()
    names = iris.target_names[iris.target]
    classifier = kind().fit(iris.data[::2], names[::2])
    assert classifier.score(iris.data[1::2], names[1::2]) > 0.9
    assert classifier.models_[1].class_labels == ("not versicolor", "versicolor")
    assert "toward setosa" in classifier.explain(iris.data[0]).summary
    with pytest.raises(AttributeError, match="models_"):
        _ = classifier.model_


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_classifier_and_model_agree_and_ignore_row_order(name):
    rows, y = wrists()
    classifier = clone(CLASSIFIERS[name]).fit(rows, y)
    model = classifier.model_
    assert classifier.predict_proba(rows) == pytest.approx(model.predict_proba(rows))
    assert (classifier.predict(rows) == model.predict(rows)).all()
    assert clone(classifier).fit(rows[::-1], y[::-1]).model_ == model


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_curves_end_at_the_errors_of_the_model(name):
    (rows, y), (other, other_y) = wrists(), wrists(seed=1)
    watched = clone(CLASSIFIERS[name]).fit(rows, y, X_val=other, y_val=other_y)
    model = watched.model_
    assert len(watched.training_curve_) == len(watched.validation_curve_) == watched.n_iter_
    assert watched.training_curve_[-1] == pytest.approx(np.mean((model.score(rows) - y) ** 2), 1e-4)
    assert watched.validation_curve_[-1] == pytest.approx(
        np.mean((model.score(other) - other_y) ** 2)
    )
    assert clone(watched).fit(rows, y).model_ == model


@both
def test_a_fit_can_be_watched_and_cancelled(kind):
    rows, y = wrists()
    classifier = kind()
    fractions = list(classifier.fit_steps(rows, y))
    assert fractions == sorted(fractions) and fractions[-1] == 1
    steps = classifier.fit_steps(rows, y)
    next(steps), next(steps)
    assert len(classifier.training_curve_) == 2
    steps.close()
    with pytest.raises(NotFittedError):
        classifier.predict(rows)


@both
def test_balanced_weights_find_a_rare_class(kind):
    rng = np.random.default_rng(0)
    y = np.arange(1000) < 50
    rows = rng.normal(size=(1000, 2)) + y[:, None] * 0.7
    assert kind().fit(rows, y).predict(rows)[y].mean() < 0.2
    assert kind(class_weight="balanced").fit(rows, y).predict(rows)[y].mean() > 0.55


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        (AnfisClassifier("adam"), "shrunk, hybrid, gradient"),
        (AnfisClassifier(n_rules=0), "n_rules is 0"),
        (AnfisClassifier(n_rules=2.5), "whole number"),
        (AnfisClassifier(sigma="wide"), "half-gap"),
        (AnfisClassifier(sigma=float("nan")), "sigma is nan"),
        (AnfisClassifier(layout="grid", n_rules=30), "scatter layout"),
        (AnfisClassifier("gradient", learning_rate=100), "diverged"),
        (AnfisClassifier(random_state=-1), "seed is -1"),
        (GwoFnnClassifier("xor"), "and, or, uni"),
        (GwoFnnClassifier(max_rules=3), "from 4"),
        (GwoFnnClassifier(n_wolves=2), "from 3"),
    ],
)
def test_bad_settings_are_named(classifier, message):
    with pytest.raises(ModelError, match=message):
        classifier.fit(*wrists())


@both
def test_bad_tables_are_refused(kind):
    rows, y = wrists()
    with pytest.raises(ModelError, match="only one class"):
        kind().fit(rows, np.ones(40, dtype=int))
    with pytest.raises(ModelError, match="rescale"):
        kind().fit(rows * 1e200, y)
    with pytest.raises(ModelError, match="39 values in groups"):
        kind().fit(rows, y, groups=y[1:])
    with pytest.raises(ModelError, match="not in y"):
        kind().fit(rows, y, X_val=rows, y_val=y + 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", CLASSIFIERS)
@given(
    rows=arrays(
        float,
        st.tuples(st.integers(2, 12), st.integers(1, 3)),
        elements=st.sampled_from([0, 1, -2.5, 1e-9, 1e12]) | st.floats(-100, 100, width=32),
    )
)
def test_any_table_gives_a_model_that_survives_saving(name, rows):
    model = clone(CLASSIFIERS[name]).fit(rows, np.arange(len(rows)) % 2).model_
    assert np.isfinite(model.score(rows)).all()
    assert len({rule.text for rule in model.rules}) == model.n_rules
    assert (model_from_json(model.to_json()).score(rows) == model.score(rows)).all()


def test_folds_keep_a_child_together_and_the_classes_even():
    rows, _ = wrists(60)
    children = np.repeat(np.arange(30), 2)
    rows[:, 0] = children
    cases = Cases.of(rows, children < 10, Scaling.of(rows), groups=children.astype(str))
    folds = cases.fold_weights(5, np.random.default_rng(0))
    assert (folds.sum(axis=0) == 1).all()
    assert (folds @ cases.y == 4).all()
    assert [len(set(cases.rows[fold > 0, 0])) for fold in folds] == [6] * 5
