"""The adaptive neuro-fuzzy inference system of the wrist injury study."""

from collections.abc import Generator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from .arrays import Floats, grid_of_sets, sigmoid
from .cases import Cases
from .clustering import HALF_GAP, STARTS, starting_centres, starting_widths
from .errors import ModelError
from .estimator import FuzzyClassifier, Training, Words
from .premises import Premises
from .published import LEARNING_RATE, MAX_EPOCHS, RIDGE, TARGET_MSE, PublishedFits
from .rule_bases import MAX_RULES, SugenoRules
from .shrunk import PENALTIES, ShrunkFit
from .wording import cluster_words, level_words

METHODS = ("shrunk", "hybrid", "gradient")
LAYOUTS = ("scatter", "grid")
SHRUNK_EPOCHS = 5
MAX_DESIGN_SIZE = 100_000_000  # distinct rows times coefficients
MAX_EQUATIONS = 5000  # in one linear solve: the fewer of those two


@dataclass(eq=False, repr=False)
class AnfisClassifier(FuzzyClassifier):
    """First-order Sugeno rules with Gaussian sets.

    Parameters
    ----------
    method : {"shrunk", "hybrid", "gradient"}
        "shrunk" pulls every rule toward one shared logistic model, which suits small studies.
        The other two are the published fits: least squares with gradient steps, or those alone.
    n_rules : int
        Rules in the scatter layout; sets on each input in the grid, which has n_rules ** inputs.
    init : {"kmeans", "fcm", "random"}
        How the centres start.
    layout : {"scatter", "grid"}
    sigma : float or "half-gap"
        The sets' width, as a fraction of each feature's training range.
    max_epochs : int, optional
        5 for "shrunk" and 4000 for the published fits, unless given.
    target_mse : float or None
        The published fits stop once their training error is below this.
    learning_rate : float
    train_widths : bool
        Whether gradient steps move the widths as well as the centres.
    penalty : float, optional
        For "shrunk", the pull toward the shared model, otherwise chosen by cross-validation.
        For "hybrid", the ridge of the least squares, otherwise 1e-6.
    log_skewed : bool
        Whether features with skewness above 1 are put on a logarithmic scale.
    class_weight : "balanced" or dict, optional
    random_state : int, RandomState or None

    Attributes
    ----------
    stop_reason_ : {"target_mse", "max_epochs"}
    penalty_ : float
        The penalty that was used; 0 for "gradient". See `FuzzyClassifier` for the rest.
    """

    _model_name = "ANFIS"

    method: str = "shrunk"
    _: KW_ONLY
    n_rules: int = 9
    init: str = "kmeans"
    layout: str = "scatter"
    sigma: float | str = 0.3
    max_epochs: int | None = None
    target_mse: float | None = TARGET_MSE
    learning_rate: float = LEARNING_RATE
    train_widths: bool = False
    penalty: float | None = None
    log_skewed: bool = False
    class_weight: Any = None
    random_state: Any = 0

    def check_settings(self) -> None:
        self._require_choice("method", METHODS)
        self._require_choice("init", STARTS)
        self._require_choice("layout", LAYOUTS)
        self._require_number("n_rules", 1, 1000, whole=True)
        self._require_number("sigma", 0.001, 100, or_else=(HALF_GAP,))
        self._require_number("max_epochs", 1, 10**7, whole=True, or_else=(None,))
        self._require_number("target_mse", 0, 1, or_else=(None,))
        self._require_number("learning_rate", 0, 100)
        self._require_number("penalty", 1e-10, 1e10, or_else=(None,))

    def _train(self, cases: Cases, watched: Cases | None, rng: np.random.Generator) -> Training:
        premises = starting_premises(self, cases, rng)
        self.stop_reason_ = "max_epochs"
        train = self._train_shrunk if self.method == "shrunk" else self._train_published
        rules = yield from train(cases, watched, premises, rng)
        return rules, self._words(premises, cases)

    def _train_shrunk(
        self, cases: Cases, watched: Cases | None, premises: Premises, rng: np.random.Generator
    ) -> Generator[float, None, SugenoRules]:
        fit = ShrunkFit(cases, premises, PENALTIES if self.penalty is None else [self.penalty], rng)
        self.penalty_ = fit.penalty
        n_epochs = self.max_epochs or SHRUNK_EPOCHS
        epochs = fit.epochs(self.learning_rate, train_widths=self.train_widths)
        for epoch in range(1, n_epochs + 1):
            rules, mse = next(epochs)
            self.training_curve_.append(mse)
            if watched is not None:
                self.validation_curve_.append(watched.mse(sigmoid(rules.fire(watched.x).output)))
            yield epoch / n_epochs
        return rules

    def _train_published(
        self, cases: Cases, watched: Cases | None, premises: Premises, rng: np.random.Generator
    ) -> Generator[float, None, SugenoRules]:
        fit = published_fits(
            self, cases.x[None], cases.y[None], cases.weights[None], premises, [rng]
        )
        self.penalty_ = fit.ridge if self.method == "hybrid" else 0.0
        n_epochs = self.max_epochs or MAX_EPOCHS
        for epoch in range(1, n_epochs + 1):
            if epoch > 1:
                fit.descend()
            mse = float(fit.measure()[0])
            self.training_curve_.append(mse)
            if watched is not None:
                self.validation_curve_.append(watched.mse(fit.rules(0).fire(watched.x).output))
            if mse < (self.target_mse or 0):
                self.stop_reason_ = "target_mse"
                yield 1.0
                break
            yield epoch / n_epochs
        return fit.rules(0)

    def _words(self, premises: Premises, cases: Cases) -> Words:
        centres = premises.centres[0]
        if not premises.grid:
            return cluster_words(centres, cases.x)
        # Training can carry one set past another.
        ranks = centres.argsort(axis=0, kind="stable").argsort(axis=0)
        levels = np.take_along_axis(ranks, grid_of_sets(*centres.shape), axis=0)
        words = level_words(len(centres))
        return tuple(tuple(words[level] for level in rule) for rule in levels.tolist())


def starting_premises(
    settings: AnfisClassifier, cases: Cases, rng: np.random.Generator
) -> Premises:
    n_rows, n_inputs = cases.x.shape
    grid = settings.layout == "grid"
    n_rules = int(settings.n_rules) ** (n_inputs if grid else 1)
    if n_rules > MAX_RULES:
        raise ModelError(
            f"A grid of {settings.n_rules} sets on each of {n_inputs} features has over "
            f"{MAX_RULES:,} rules. Use fewer sets or features, or the scatter layout."
        )
    n_coefficients = n_rules * (n_inputs + 1)
    n_equations = 0 if settings.method == "gradient" else min(n_rows, n_coefficients)
    if n_rows * n_coefficients > MAX_DESIGN_SIZE or n_equations > MAX_EQUATIONS:
        raise ModelError(
            f"{n_rules:,} rules on {n_inputs} features are too many to fit to {n_rows:,} "
            "different rows. Use fewer rules, features or rows."
        )
    centres = starting_centres(
        cases.x,
        cases.counts.astype(float),
        settings.n_rules,
        init=settings.init,
        grid=grid,
        rng=rng,
    )
    if not grid:  # with fewer different rows than rules, clusters coincide
        centres = np.array(sorted({tuple(centre) for centre in centres.round(12).tolist()}))
    widths = starting_widths(centres, settings.sigma, grid=grid)
    return Premises(centres[None], widths[None], grid=grid)


def published_fits(
    settings: AnfisClassifier,
    x: Floats,
    y: Floats,
    weights: Floats,
    premises: Premises,
    rngs: Sequence[np.random.Generator],
) -> PublishedFits:
    """Side-by-side fits with a classifier's settings, each with its own generator."""
    shape = (premises.n_rules, x.shape[2] + 1)
    hybrid = settings.method == "hybrid"
    return PublishedFits(
        x,
        y,
        weights,
        premises,
        None if hybrid else np.array([rng.standard_normal(shape) for rng in rngs]),
        ridge=settings.penalty or RIDGE,
        rate=settings.learning_rate,
        train_widths=settings.train_widths,
    )
