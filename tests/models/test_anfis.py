import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from tests.models.planted import wrists
from wristscan.models import AnfisClassifier, logistic
from wristscan.models.clustering import fuzzy_c_means, k_means, starting_centres, starting_widths
from wristscan.models.premises import Premises
from wristscan.models.published import PublishedFits


def sugeno(x, centres, widths, coefficients, grid=False):
    """The paper's equations 1 to 4, one rule at a time."""
    n_sets, n_inputs = centres.shape
    choices = np.ndindex((n_sets,) * n_inputs) if grid else [[i] * n_inputs for i in range(n_sets)]
    total = weighted = 0
    for sets, line in zip(choices, coefficients, strict=True):
        at = list(sets), range(n_inputs)
        strength = np.exp(-((x - centres[at]) ** 2) / (2 * widths[at] ** 2)).prod(axis=1)
        total, weighted = total + strength, weighted + strength * (x @ line[:-1] + line[-1])
    return weighted / total


def finite_differences(loss, values, step=1e-6):
    nudges = step * np.eye(values.size).reshape(-1, *values.shape)
    slopes = [(loss(values + nudge) - loss(values - nudge)) / (2 * step) for nudge in nudges]
    return np.reshape(slopes, values.shape)


def scaled(rows):
    return (rows - rows.min(axis=0)) / np.ptp(rows, axis=0)


@pytest.mark.parametrize("grid", [False, True])
def test_a_gradient_step_matches_finite_differences(grid):
    rng = np.random.default_rng(0)
    x, y, weights = rng.random((20, 2)), rng.integers(0, 2, 20) * 1.0, rng.integers(0, 3, 20) * 1.0
    start = [
        rng.random((3, 2)),
        rng.uniform(0.2, 0.4, (3, 2)),
        rng.normal(size=(9 if grid else 3, 3)),
    ]
    premises = Premises(start[0][None], start[1][None], grid=grid)
    fit = PublishedFits(
        x[None], y[None], weights[None], premises, start[2][None], rate=0.01, train_widths=True
    )

    def mse(*parameters):
        return np.average((sugeno(x, *parameters, grid) - y) ** 2, weights=weights)

    assert fit.measure()[0] == pytest.approx(mse(*start))
    fit.descend()
    for k, moved in enumerate([premises.centres, premises.widths, fit.coefficients]):
        slope = finite_differences(lambda v, k=k: mse(*start[:k], v, *start[k + 1 :]), start[k])
        assert (start[k] - moved[0]) / 0.01 == pytest.approx(slope, abs=1e-7)


def test_the_shrunk_premise_step_matches_finite_differences():
    rows, y = wrists()
    before, after = (
        AnfisClassifier(max_epochs=epochs, penalty=0.03).fit(rows, y).model_.rule_base
        for epochs in (1, 2)
    )

    def log_loss(centres):
        output = sugeno(scaled(rows), centres, before.widths, before.coefficients)
        return np.mean(np.logaddexp(0, output) - y * output)

    slope = finite_differences(log_loss, before.centres)
    assert np.abs(slope).max() > 1e-3
    assert (before.centres - after.centres) / 0.05 == pytest.approx(slope, abs=1e-7)


@pytest.mark.parametrize("n_rules", [2, 9, 30])
def test_hybrid_training_ends_on_the_least_squares_answer(n_rules):
    rows, y = wrists(32)
    settings = {"n_rules": n_rules, "max_epochs": 3, "target_mse": None, "penalty": 1e-3}
    rules = AnfisClassifier("hybrid", **settings).fit(rows, y).model_.rule_base
    units = np.eye(4 * n_rules).reshape(-1, n_rules, 4)
    design = np.array([sugeno(scaled(rows), rules.centres, rules.widths, u) for u in units]).T
    padded = np.vstack([design, 1e-3**0.5 * np.eye(4 * n_rules)])
    expected = np.linalg.lstsq(padded, np.r_[y, np.zeros(4 * n_rules)])[0]
    assert rules.coefficients.ravel() == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("n_rules", [3, 25])
def test_the_shrunk_fit_minimises_its_stated_loss(n_rules):
    rows, y = wrists()
    model = AnfisClassifier(n_rules=n_rules, penalty=0.3).fit(rows, y).model_
    x, rules = scaled(rows), model.rule_base
    shares = np.array(
        [
            sugeno(x, rules.centres, rules.widths, np.outer(one, [0, 0, 0, 1]))
            for one in np.eye(n_rules)
        ]
    )
    centred = np.column_stack([x - x.mean(axis=0), np.ones(40)])

    def output(values):
        return centred @ values[:4] + (shares * (values[4:].reshape(-1, 4) @ centred.T)).sum(axis=0)

    def loss(values):
        fit = np.sum(np.logaddexp(0, output(values)) - y * output(values))
        return fit + 0.3 / 2 * values[4:] @ values[4:] + 0.07 / 2 * values[:3] @ values[:3]

    best = minimize(loss, np.zeros(4 + 4 * n_rules), method="BFGS").x
    assert model.output(rows) == pytest.approx(output(best), abs=2e-3)


def test_a_strong_penalty_leaves_logistic_regression():
    rows, y = wrists()
    plain = LogisticRegression(C=1 / 0.07, tol=1e-10).fit(scaled(rows), y)
    ours = AnfisClassifier(penalty=1e8).fit(rows, y).predict_proba(rows)
    assert ours == pytest.approx(plain.predict_proba(scaled(rows)), abs=1e-4)


@pytest.mark.parametrize("block_size", [logistic.BLOCK_SIZE, 1])  # as a small and a large table
def test_the_penalty_follows_the_shape_of_the_problem(monkeypatch, block_size):
    monkeypatch.setattr(logistic, "BLOCK_SIZE", block_size)
    rng = np.random.default_rng(0)
    rows = rng.uniform(-1, 1, (1000, 3))
    xor = rows[:, 0] * rows[:, 1] > 0
    classifier = AnfisClassifier().fit(rows[:60], xor[:60])
    assert classifier.penalty_ == 0.03
    assert roc_auc_score(xor[60:], classifier.decision_function(rows[60:])) > 0.85
    linear = rows[:, 0] + rng.logistic(size=1000) > 0
    assert AnfisClassifier().fit(rows, linear).penalty_ == 3


def test_published_training_stops_at_the_target_or_the_limit():
    rows, y = wrists()
    stopped = AnfisClassifier("gradient", sigma=0.1, target_mse=0.15).fit(rows, y)
    assert stopped.stop_reason_ == "target_mse"
    assert stopped.training_curve_[-1] < 0.15 <= min(stopped.training_curve_[:-1])
    assert AnfisClassifier("hybrid").fit(rows, y).n_iter_ == 1
    whole = AnfisClassifier("hybrid", n_rules=2, max_epochs=50, target_mse=0).fit(rows, y)
    assert (whole.n_iter_, whole.stop_reason_) == (50, "max_epochs")
    assert whole.training_curve_[-1] < whole.training_curve_[0]


def test_repeated_rows_count_as_often_as_they_occur():
    rows = np.repeat([[0.0], [0.0], [1.0], [1.0]], [900, 100, 300, 700], axis=0)
    y = np.repeat([0, 1, 0, 1], [900, 100, 300, 700])
    for method in ("shrunk", "hybrid"):
        model = AnfisClassifier(method, max_epochs=3).fit(rows, y).model_
        assert model.n_rules == 2
        assert model.score([[0], [1]]) == pytest.approx([0.1, 0.7], abs=0.002)
        assert (model.n_cases, model.n_positive, len(model.sample_rows)) == (2000, 800, 300)
        assert model.sample_labels.mean() == pytest.approx(0.4, abs=0.01)


@pytest.mark.parametrize("cluster", [k_means, fuzzy_c_means])
def test_clustering_finds_planted_centres(cluster):
    rng = np.random.default_rng(0)
    planted = np.array([[0.1, 0.9], [0.5, 0.1], [0.9, 0.7]])
    x = np.repeat(planted, 50, axis=0) + rng.normal(0, 0.03, (150, 2))
    centres = cluster(x, np.ones(150), 3, rng)
    assert centres[centres[:, 0].argsort()] == pytest.approx(planted, abs=0.015)


def test_clusters_are_fixed_points_of_their_definitions():
    rng = np.random.default_rng(0)
    x, counts = rng.random((60, 2)), rng.integers(1, 4, 60)
    every = np.repeat(x, counts, axis=0)
    hard = k_means(x, counts, 4, rng)
    assert KMeans(4, init=hard).fit(every).cluster_centers_ == pytest.approx(hard)
    soft = fuzzy_c_means(x, counts, 4, rng)
    distances = np.linalg.norm(every[:, None] - soft, axis=2)
    pull = (distances[:, :, None] / distances[:, None]).sum(axis=2) ** -3
    assert pull.T @ every / pull.sum(axis=0)[:, None] == pytest.approx(soft, abs=1e-5)


def test_half_gap_sets_cross_at_the_papers_height():
    x = np.repeat([[0, 1], [0.4, 0], [1, 0.9]], 5, axis=0)
    centres = starting_centres(
        x, np.ones(15), 3, init="kmeans", grid=True, rng=np.random.default_rng(0)
    )
    assert centres == pytest.approx(np.array([[0, 0], [0.4, 0.9], [1, 1]]))
    assert starting_widths(centres, "half-gap", grid=True)[0] == pytest.approx([0.2, 0.05])
    assert starting_widths(np.array([[0, 0], [0.3, 0.4]]), "half-gap", grid=False) == pytest.approx(
        0.25
    )
    assert (starting_widths(np.zeros((2, 2)), "half-gap", grid=True) == 0.02).all()


@pytest.mark.parametrize("method", ["shrunk", "hybrid", "gradient"])
@pytest.mark.parametrize("init", ["kmeans", "fcm", "random"])
@pytest.mark.parametrize(("layout", "n_rules"), [("scatter", 2), ("grid", 8)])
@pytest.mark.parametrize("sigma", [0.3, "half-gap"])
def test_every_variant_learns(method, init, layout, n_rules, sigma):
    settings = {"init": init, "layout": layout, "sigma": sigma, "learning_rate": 0.2}
    epochs = 600 if method == "gradient" else 10
    classifier = AnfisClassifier(method, n_rules=2, max_epochs=epochs, **settings).fit(*wrists(200))
    rows, y = wrists(300, seed=1)
    assert classifier.model_.n_rules == n_rules
    assert roc_auc_score(y, classifier.decision_function(rows)) > 0.8
