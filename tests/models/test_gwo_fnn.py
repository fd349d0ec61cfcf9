from dataclasses import replace
from functools import reduce

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import mutual_info_score, roc_auc_score

from tests.models.planted import wrists
from wristscan.models import GwoFnnClassifier, grey_wolf
from wristscan.models.information import information_weights


def uninorm(a, b, identity):
    if max(a, b) <= identity:
        return a * b / identity
    if min(a, b) >= identity:
        return 1 - (1 - a) * (1 - b) / (1 - identity)
    return min(a, b) if identity > 0.5 else max(a, b)


def neuron_output(kind, memberships, weights, identity):
    if kind == "and":
        return np.prod(1 - weights * (1 - memberships))
    if kind == "or":
        return reduce(lambda a, b: a + b - a * b, weights * memberships)
    inputs = weights * memberships + (1 - weights) * identity
    return reduce(lambda a, b: uninorm(a, b, identity), inputs)


@pytest.mark.parametrize("kind", ["and", "or", "uni"])
def test_neurons_match_their_definitions(kind):
    rows, y = wrists()
    model = GwoFnnClassifier(kind, n_sets=3, max_iter=5).fit(rows, y).model_
    base = model.rule_base
    for row in [*rows[:8], rows.max(axis=0) * 1.1]:
        x = np.clip((row - rows.min(axis=0)) / np.ptp(rows, axis=0), 0, 1)
        memberships = np.exp(-((x - np.array([*np.ndindex(3, 3, 3)]) / 2) ** 2) / (2 * 0.25**2))
        expected = [
            neuron_output(kind, each, base.input_weights, identity)
            for each, identity in zip(memberships, base.identities, strict=True)
        ]
        fired = sorted(model.explain(row).rules, key=lambda rule: rule.index)
        assert [rule.strength for rule in fired] == pytest.approx(expected)
        assert model.output(row)[0] == pytest.approx(base.bias + base.consequents @ expected)
    for rule, identity in zip(model.rules, base.identities, strict=True):
        assert (" and " in rule.text) == (kind == "and" or (kind == "uni" and identity > 0.5))


def test_weights_come_from_mutual_information():
    rows, y = wrists(200)
    rows[:, 2] = rows[:, 0] > 0.5  # a rare flag, which plain quantile edges would lose
    fifths = rows.argsort(axis=0).argsort(axis=0) // 40
    expected = [mutual_info_score(y, bins) for bins in (fifths[:, 0], fifths[:, 1], rows[:, 2] > 0)]
    assert GwoFnnClassifier(max_iter=1).fit(rows, y).information_ == pytest.approx(expected)
    assert information_weights(np.array([0.2, 0.1, 0.5])) == pytest.approx([0.325, 0.1, 1])
    assert information_weights(np.array([0.3, 0.3])) == pytest.approx([1, 1])


def test_the_cap_keeps_the_informative_features():
    rows = np.random.default_rng(0).random((300, 12))
    y = rows[:, 3] + rows[:, 9] > 1
    model = GwoFnnClassifier(max_rules=20).fit(rows, y).model_
    assert (model.used_features, model.n_rules) == (("x4", "x10"), 16)
    assert model.rules[3].text == "x4 is very low or x10 is very high"
    assert (model.predict(rows) == y).mean() > 0.9
    rows[:, 0] = 1e6  # an unread feature cannot put a case out of reach
    assert model.covers(rows).all()


@pytest.mark.parametrize("greedy", [False, True])
def test_wolves_find_a_planted_minimum_within_their_bounds(greedy):
    planted = np.array([0.5, -0.3, 0.8, 3.0])
    settings = {"bound": 1, "n_wolves": 20, "n_steps": 200, "greedy": greedy}
    steps = list(
        grey_wolf.hunt(
            lambda pack: ((pack - planted) ** 2).sum(axis=1),
            4,
            rng=np.random.default_rng(0),
            **settings,
        )
    )
    assert steps[-1][0] == pytest.approx([0.5, -0.3, 0.8, 1], abs=0.02)
    assert (np.diff([loss for _, loss in steps]) <= 0).all()


def test_a_step_follows_the_papers_equations(monkeypatch):
    draws = np.random.default_rng(1).integers(0, 65536, (2, 3, 5, 2)).astype(np.float32)
    monkeypatch.setattr(grey_wolf, "_uniform_steps", lambda *_: draws.copy())
    packs = []

    def loss(pack):
        packs.append(pack.copy())
        return pack[:, 0].copy()

    settings = {"bound": 9, "n_wolves": 5, "n_steps": 4, "greedy": False}
    next(grey_wolf.hunt(loss, 2, rng=np.random.default_rng(0), **settings))
    (r1, r2), a = draws / 65535, 2
    leaders = packs[0][packs[0][:, 0].argsort()[:3], None]
    suggested = leaders - (2 * a * r1 - a) * np.abs(2 * r2 * leaders - packs[0])
    assert packs[1] == pytest.approx(np.clip(suggested.mean(axis=0), -9, 9), abs=1e-4)


@pytest.mark.parametrize("n_sets", [2, 6])
def test_the_penalised_fit_is_ridge_logistic_regression(n_sets):
    rows, y = wrists()
    model = GwoFnnClassifier(n_sets=n_sets, solver="penalised", penalty=0.5).fit(rows, y).model_
    strengths = model.rule_base.strengths(model.scaling.apply(rows))
    plain = LogisticRegression(C=2, solver="newton-cholesky", tol=1e-10).fit(strengths, y)
    assert model.rule_base.consequents == pytest.approx(plain.coef_[0], abs=1e-3)
    assert model.score(rows) == pytest.approx(plain.predict_proba(strengths)[:, 1], abs=1e-3)


def test_labels_and_penalised_weights_do_not_depend_on_the_seed():
    def rules(**settings):
        return [
            GwoFnnClassifier(random_state=seed, **settings).fit(*wrists()).model_.rules
            for seed in (1, 2)
        ]

    first, second = rules()
    assert [rule.output > 0 for rule in first] != [rule.output > 0 for rule in second]
    assert [rule.label for rule in first] == [rule.label for rule in second]
    assert (first[0].label, first[-1].label) == ("0", "1")
    first, second = rules(solver="penalised")
    assert first == second


def test_pruning_drops_look_alikes_and_keeps_the_accuracy():
    (rows, y), (test, test_y) = wrists(200), wrists(500, seed=1)
    whole, pruned = (GwoFnnClassifier(prune=limit).fit(rows, y) for limit in (None, 0.9))
    model = pruned.model_
    assert model.n_rules == 64 - pruned.n_pruned_ < 32
    strengths = model.rule_base.strengths(model.scaling.apply(rows))
    assert np.triu(np.corrcoef(strengths.T), 1).max() < 0.9
    aucs = [roc_auc_score(test_y, each.decision_function(test)) for each in (whole, pruned)]
    assert aucs[1] > aucs[0] - 0.02 > 0.85
    assert (model.covers(test) == whole.model_.covers(test)).all()


@pytest.mark.parametrize("threshold", [1e-12, 1 - 1e-12])
def test_the_summary_names_the_best_rule_on_the_scores_own_side(threshold):
    rows, y = wrists()
    model = replace(GwoFnnClassifier().fit(rows, y).model_, threshold=threshold)
    told = model.explain(rows[rows[:, 0].argmax()])
    side = model.class_labels[threshold < 0.5]
    best = max((rule for rule in told.rules if rule.label == side), key=lambda rule: rule.firing)
    assert told.summary.endswith(f"leans toward {side} is “{best.text}”.")


def test_rows_may_be_a_list_of_mappings():
    rows, y = wrists()
    model = GwoFnnClassifier().fit(rows, y).model_
    records = [dict(zip(model.feature_names[::-1], row[::-1], strict=True)) for row in rows]
    assert np.array_equal(model.predict_proba(records), model.predict_proba(rows))
