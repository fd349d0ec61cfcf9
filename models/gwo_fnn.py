"""The fuzzy neural network whose output weights a Grey Wolf Optimizer finds."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from .arrays import Floats, blocks, grid_of_sets, sigmoid
from .cases import Cases
from .estimator import FuzzyClassifier, Training
from .grey_wolf import Positions, hunt
from .information import information_weights, mutual_information
from .logistic import FREE, choose_penalty, fit_shrunk
from .pruning import distinct_rules
from .rule_bases import MAX_RULES, NEURONS, NeuronRules
from .wording import level_words

SOLVERS = ("gwo", "penalised")
PENALTIES = (0.1, 1.0, 10.0, 100.0)
MAX_STRENGTHS = 30_000_000  # distinct rows times rules


@dataclass(eq=False, repr=False)
class GwoFnnClassifier(FuzzyClassifier):
    """A grid of fuzzy sets, one logic neuron for each cell, and a sigmoid of their weighted sum.

    Parameters
    ----------
    neuron : {"or", "and", "uni"}
    n_sets : int
        Evenly spaced Gaussian sets on each feature.
    max_rules : int
        The grid has n_sets ** features rules. Features are left out, the least informative first,
        until it has no more than this.
    solver : {"gwo", "penalised"}
        The Grey Wolf Optimizer, or a ridge logistic fit whose weights do not depend on a search.
    n_wolves, max_iter : int
        The size of the pack, and its number of steps.
    bound : float, optional
        The largest weight that the wolves try. Unless given, 10 up to 16 rules and 1 from 64.
    greedy : bool
        Whether a wolf keeps only the moves that improve it.
    penalty : float, optional
        The ridge of the penalised fit, otherwise chosen by cross-validation.
    prune : float, optional
        Before the weights are fitted, drop each rule whose activation over the training rows
        correlates at least this well with that of a rule which is kept.
    log_skewed : bool
        Whether features with skewness above 1 are put on a logarithmic scale.
    class_weight : "balanced" or dict, optional
    random_state : int, RandomState or None

    Attributes
    ----------
    information_ : (features,) array
        Each feature's mutual information with the class, in nats.
    kept_features_ : array of int
        The columns that the rules read; ``model_.used_features`` gives their names.
    n_pruned_ : int
        Rules dropped as redundant. See `FuzzyClassifier` for the rest.
    """

    _model_name = "GWO-FNN"

    neuron: str = "or"
    _: KW_ONLY
    n_sets: int = 4
    max_rules: int = 1024
    solver: str = "gwo"
    n_wolves: int = 20
    max_iter: int = 200
    bound: float | None = None
    greedy: bool = True
    penalty: float | None = None
    prune: float | None = None
    log_skewed: bool = False
    class_weight: Any = None
    random_state: Any = 0

    def check_settings(self) -> None:
        self._require_choice("neuron", NEURONS)
        self._require_choice("solver", SOLVERS)
        self._require_number("n_sets", 2, 100, whole=True)
        self._require_number("max_rules", self.n_sets, MAX_RULES, whole=True)
        self._require_number("n_wolves", 3, 1000, whole=True)
        self._require_number("max_iter", 1, 10**7, whole=True)
        self._require_number("bound", 1e-6, 1e6, or_else=(None,))
        self._require_number("penalty", 1e-10, 1e10, or_else=(None,))
        self._require_number("prune", 0, 1, or_else=(None,))

    def _train(self, cases: Cases, watched: Cases | None, rng: np.random.Generator) -> Training:
        rules = self._untrained_rules(cases, rng)
        strengths = _strengths(rules, cases.x)
        self.n_pruned_ = 0
        if self.prune is not None:
            kept = distinct_rules(strengths, cases, self.prune)
            self.n_pruned_ = len(rules.sets) - len(kept)
            rules = replace(rules, sets=rules.sets[kept], identities=rules.identities[kept])
            strengths = strengths[:, kept]
        watched_strengths = None if watched is None else _strengths(rules, watched.x)
        solve = self._hunt if self.solver == "gwo" else self._fit_penalised
        for bias, consequents, mse in solve(strengths, cases, rng):
            self.training_curve_.append(mse)
            if watched is not None and watched_strengths is not None:
                scores = sigmoid(bias + watched_strengths @ consequents)
                self.validation_curve_.append(watched.mse(scores))
            yield len(self.training_curve_) / self.max_iter if self.solver == "gwo" else 1.0
        words = level_words(self.n_sets)
        return (
            replace(rules, bias=bias, consequents=consequents),
            tuple(tuple(words[level] for level in rule) for rule in rules.sets.tolist()),
        )

    def _untrained_rules(self, cases: Cases, rng: np.random.Generator) -> NeuronRules:
        n_sets, (n_rows, n_features) = int(self.n_sets), cases.x.shape
        cap = min(self.max_rules, MAX_STRENGTHS // n_rows)
        n_kept = 1
        while n_kept < n_features and n_sets ** (n_kept + 1) <= cap:
            n_kept += 1
        self.information_ = mutual_information(cases)
        self.kept_features_ = kept = np.sort(np.argsort(-self.information_, kind="stable")[:n_kept])
        sets = grid_of_sets(n_sets, n_kept)
        nearest_sets = np.rint(cases.x[:, kept] * (n_sets - 1)).astype(np.intp)
        cells = np.ravel_multi_index(tuple(nearest_sets.T), (n_sets,) * n_kept)
        is_uni = self.neuron == "uni"
        return NeuronRules(
            neuron=self.neuron,
            n_sets=n_sets,
            inputs=kept,
            input_weights=information_weights(self.information_)[kept],
            sets=sets,
            identities=rng.uniform(0.001, 0.999, len(sets)) if is_uni else np.full(len(sets), 0.5),
            consequents=np.zeros(len(sets)),
            bias=0.0,
            visited_sets=sets[np.unique(cells)],
        )

    def _hunt(
        self, strengths: Floats, cases: Cases, rng: np.random.Generator
    ) -> Iterator[tuple[float, Floats, float]]:
        n_rules = strengths.shape[1]
        # sigmoid(t) - y is (tanh(t / 2) - (2 y - 1)) / 2, and tanh cannot overflow.
        halves = np.vstack([np.ones(len(strengths)), strengths.T]).astype(np.float32) / 2
        halves[halves < 1e-20] = 0  # subnormal numbers are slow
        signs = (2 * cases.y - 1).astype(np.float32)
        fractions = (cases.weights / cases.weights.sum() / 4).astype(np.float32)

        def mse(pack: Positions) -> Positions:
            errors = np.tanh(pack @ halves) - signs
            return (errors * errors) @ fractions

        bound = self.bound or 10 ** float(np.interp(np.log2(n_rules), [4, 6], [1, 0]))
        for best, loss in hunt(
            mse,
            n_rules + 1,
            bound=float(bound),
            n_wolves=self.n_wolves,
            n_steps=int(self.max_iter),
            greedy=self.greedy,
            rng=rng,
        ):
            yield float(best[0]), best[1:].astype(float), loss

    def _fit_penalised(
        self, strengths: Floats, cases: Cases, rng: np.random.Generator
    ) -> Iterator[tuple[float, Floats, float]]:
        middle = cases.weights @ strengths / cases.weights.sum()
        problem = np.ones((len(strengths), 1)), np.array([FREE]), strengths - middle
        # Fixed folds, so that the weights are the same whatever the seed.
        candidates = PENALTIES if self.penalty is None else [self.penalty]
        self.penalty_ = choose_penalty(*problem, candidates, cases, np.random.default_rng(0))
        fitted = fit_shrunk(*problem, self.penalty_, cases)
        bias = float(fitted[0] - middle @ fitted[1:])
        yield bias, fitted[1:], cases.mse(sigmoid(bias + strengths @ fitted[1:]))


def _strengths(rules: NeuronRules, x: Floats) -> Floats:
    return np.concatenate([rules.strengths(x[run]) for run in blocks(len(x), len(rules.sets))])
