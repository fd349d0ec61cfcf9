"""What the two scikit-learn classifiers share."""

from collections.abc import Generator
from contextlib import closing
from typing import Any, Self, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .arrays import LARGEST_VALUE, Floats, sigmoid
from .cases import Cases, build_model
from .errors import ModelError
from .explanation import Explanation
from .model import FuzzyModel
from .rule_bases import RuleBase
from .scaling import Scaling

Words: TypeAlias = tuple[tuple[str, ...], ...]
Training: TypeAlias = Generator[float, None, tuple[RuleBase, Words]]


def random_generator(random_state: Any) -> np.random.Generator:
    if random_state is None or isinstance(random_state, np.random.RandomState):
        random_state = check_random_state(random_state).randint(2**31 - 1)
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError) as error:
        raise ModelError(f"The seed is {random_state!r}. Give a whole number from 0.") from error


def row_weights(class_weight: Any, y: np.ndarray) -> Floats:
    return np.ones(len(y)) if class_weight is None else compute_sample_weight(class_weight, y)


class FuzzyClassifier(ClassifierMixin, BaseEstimator):
    """A classifier whose fit is a `FuzzyModel`; with more than two classes, one for each class.

    Attributes
    ----------
    model_ : FuzzyModel
        With two classes, the model whose positive class is ``classes_[1]``.
    models_ : tuple of FuzzyModel
        That model alone or, with more classes, one for each class against the rest.
    n_iter_ : int
        Epochs or steps taken; with several models, the most that any took.
    training_curve_, validation_curve_ : list of float
        Mean squared error of the score after each epoch or step, on the training rows and on
        ``X_val``. They grow during a fit. With several models they follow the latest one.
    """

    _model_name: str
    log_skewed: bool
    class_weight: Any
    random_state: Any

    def fit(
        self, X: Any, y: Any, *, groups: Any = None, X_val: Any = None, y_val: Any = None
    ) -> Self:
        """Learn from ``X`` and ``y``.

        Rows with the same value in ``groups`` stay together in the folds that choose a penalty.
        The rows ``X_val`` are only watched, never learnt from.
        """
        for _ in self.fit_steps(X, y, groups=groups, X_val=X_val, y_val=y_val):
            pass
        return self

    def fit_steps(
        self, X: Any, y: Any, *, groups: Any = None, X_val: Any = None, y_val: Any = None
    ) -> Generator[float, None, Self]:
        """`fit` as a generator of the fraction done. Closing it leaves the classifier unfitted."""
        self.__dict__.pop("models_", None)
        self.check_settings()
        rows, y = validate_data(self, X, y, dtype=np.float64)
        self._check_training_set(rows, y)
        if groups is not None and np.shape(groups) != y.shape:
            raise ModelError(f"There are {len(y)} rows but {np.size(groups)} values in groups.")
        if (X_val is None) != (y_val is None):
            raise ModelError("Give both X_val and y_val, or neither.")
        if X_val is not None:
            X_val, y_val = validate_data(self, X_val, y_val, dtype=np.float64, reset=False)
            if not np.isin(y_val, self.classes_).all():
                raise ModelError("y_val holds a class that is not in y.")
        weights = row_weights(self.class_weight, y)
        scaling = Scaling.of(rows, log_skewed=self.log_skewed)
        rng = random_generator(self.random_state)
        positives = self.classes_[1:] if len(self.classes_) == 2 else self.classes_
        models: list[FuzzyModel] = []
        self.n_iter_ = 0
        for label in positives:
            cases = Cases.of(rows, y == label, scaling, weights, groups)
            watched = None if X_val is None else Cases.of(X_val, y_val == label, scaling)
            self.training_curve_: list[float] = []
            self.validation_curve_: list[float] = []
            with closing(self._train(cases, watched, rng)) as training:
                try:
                    while True:
                        yield (len(models) + next(training)) / len(positives)
                except StopIteration as end:
                    rule_base, words = end.value
            self.n_iter_ = max(self.n_iter_, len(self.training_curve_))
            models.append(build_model(rule_base, cases, rule_words=words, **self._names(label)))
        self.models_ = tuple(models)
        return self

    @property
    def model_(self) -> FuzzyModel:
        check_is_fitted(self)
        if len(self.models_) > 1:
            raise AttributeError(
                f"With {len(self.models_)} classes there is one model for each, in models_."
            )
        return self.models_[0]

    def decision_function(self, X: Any) -> Floats:
        """How far the output lies above the threshold: (n,), or (n, classes) beyond two classes."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        margins = [model.output(rows) - model.output_threshold for model in self.models_]
        return margins[0] if len(margins) == 1 else np.column_stack(margins)

    def predict_proba(self, X: Any) -> Floats:
        margins = self.decision_function(X)
        if margins.ndim == 1:
            logistic = self.model_.rule_base.logistic
            positive = sigmoid(margins) if logistic else np.clip(margins + 0.5, 0, 1)
            return np.column_stack([1 - positive, positive])
        # A softmax keeps the classes in the order of their margins, however large those are.
        odds = np.exp(margins - margins.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        margins = self.decision_function(X)
        return self.classes_[(margins >= 0) * 1 if margins.ndim == 1 else margins.argmax(axis=1)]

    def explain(self, row: Any) -> Explanation:
        """The reasons for one row's score; beyond two classes, for the class that it is given."""
        check_is_fitted(self)
        return max((model.explain(row) for model in self.models_), key=lambda each: each.output)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "models_")

    def check_settings(self) -> None:
        """Raise `ModelError` if a parameter is out of range."""
        raise NotImplementedError

    def _train(self, cases: Cases, watched: Cases | None, rng: np.random.Generator) -> Training:
        """Fit one class against the rest, adding to the curves on the way."""
        raise NotImplementedError

    def _check_training_set(self, rows: Floats, y: np.ndarray) -> None:
        if y.dtype.kind not in "biu":  # the check is slow, and these kinds always pass
            check_classification_targets(y)
        self.classes_ = np.unique(y)
        if len(self.classes_) < 2:
            raise ModelError(
                f"The target has only one class, {self.classes_[0]}. "
                "Training needs cases of at least two."
            )
        if np.abs(rows).max() > LARGEST_VALUE:
            raise ModelError(f"A value is beyond ±{LARGEST_VALUE:g}. Correct or rescale it.")

    def _names(self, positive: Any) -> dict[str, Any]:
        numbered = (f"x{j + 1}" for j in range(self.n_features_in_))
        negative = self.classes_[0] if len(self.classes_) == 2 else f"not {positive}"
        settings = {
            name: value.item() if isinstance(value, np.generic) else value
            for name, value in vars(self).items()
            if not name.startswith("_") and not name.endswith("_")
        }
        return {
            "name": self._model_name,
            "feature_names": tuple(getattr(self, "feature_names_in_", numbered)),
            "class_labels": (str(negative), str(positive)),
            "settings": {k: v for k, v in settings.items() if isinstance(v, str | int | float)},
        }

    def _require_choice(self, name: str, options: tuple[str, ...]) -> None:
        if (value := getattr(self, name)) not in options:
            raise ModelError(f"{name} is {value!r}. Choose one of: {', '.join(options)}.")

    def _require_number(
        self, name: str, low: float, high: float, *, whole: bool = False, or_else: tuple = ()
    ) -> None:
        value = getattr(self, name)
        kinds = (int, np.integer) if whole else (int, float, np.integer, np.floating)
        if not (isinstance(value, kinds) and low <= value <= high) and value not in or_else:
            others = "".join(f", or {other!r}" for other in or_else)
            raise ModelError(
                f"{name} is {value!r}. Give a {'whole ' * whole}number "
                f"from {low:g} to {high:g}{others}."
            )
