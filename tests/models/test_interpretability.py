from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA

from tests.models.planted import fitted, wrists
from wristscan.models import AnfisClassifier, activation_map, interpret
from wristscan.models.rule_bases import SugenoRules
from wristscan.models.scaling import Scaling


@pytest.fixture
def three_rules():
    rules = SugenoRules(
        centres=np.array([[0, 0, 0], [0.1, 0, 0], [0.6, 0.8, 0]]),
        widths=np.array([[0.1] * 3, [0.3, 0.1, 0.1], [0.1] * 3]),
        coefficients=np.array([[0, 0, 0, 1], [-10, 0, 0, -1], [0, 0, 0, 1.0]]),
        logistic=True,
    )
    return replace(
        fitted("hybrid"), rule_base=rules, scaling=Scaling(*np.outer([0, 1.0, 0], [1] * 3))
    )


def test_measures_match_sums_done_on_paper(three_rules):
    found = interpret(three_rules, [[0, 0, 0], [0.6, 0.8, 0.199], [0.6, 0.8, 0.201], [1, 1, 1]])
    assert found.similarity[0] == pytest.approx([1, np.exp(-(0.05**0.5)), np.exp(-1)])
    assert found.consistency[0] == pytest.approx([1, np.exp(-3), 1])
    assert found.distinguishability[0] == pytest.approx([0, (1 - np.exp(-1 / 8)) / 3, 2 / 3])
    assert (found.completeness, found.uncovered_rows.tolist()) == (0.5, [2, 3])
    assert found.conflicts() == [(0, 1)]
    assert found.means["consistency"] == pytest.approx((1 + 2 * np.exp(-3)) / 3)


def test_a_large_rule_base_is_compared_on_its_weightiest_rules():
    model = fitted("or")
    whole, part = interpret(model), interpret(model, max_rules=5)
    assert set(part.rules) == set(np.argsort(model.rule_impacts)[-5:])
    assert part.similarity == pytest.approx(whole.similarity[np.ix_(part.rules, part.rules)])
    assert whole.distinguishability == pytest.approx(whole.distinguishability.T)


@pytest.mark.parametrize("name", ["shrunk", "or"])
def test_the_projection_is_the_principal_components_of_the_activations(name):
    model, (rows, _) = fitted(name), wrists()
    found = activation_map(model, rows)
    for rule in model.explain(rows[7]).rules:
        assert found.strengths[7, rule.index] == pytest.approx(rule.strength)
    reference = PCA(3, svd_solver="full")
    assert np.abs(found.projection) == pytest.approx(
        np.abs(reference.fit_transform(found.strengths))
    )
    assert found.explained == pytest.approx(reference.explained_variance_ratio_)


def test_one_rule_still_gives_three_dimensions():
    model = AnfisClassifier(n_rules=1).fit(*wrists()).model_
    assert activation_map(model).explained == pytest.approx([1, 0, 0])
    assert interpret(model).means["similarity"] is None
