"""ANFIS training as published, on squared error, for many fits at once.

Hybrid training solves the rule outputs by least squares in every epoch; gradient training moves
them by the same small steps as the premises.
"""

import numpy as np

from .arrays import Flags, Floats
from .errors import ModelError
from .premises import Premises, powers_of
from .rule_bases import SugenoRules

RIDGE = 1e-6  # least squares has no single answer with fewer rows than coefficients
TARGET_MSE = 0.08
MAX_EPOCHS = 4000
LEARNING_RATE = 0.05


class PublishedFits:
    """f fits that take their epochs together. Call `measure` and `descend` in turn.

    Parameters
    ----------
    x : (f, n, d) array
        Each fit's scaled rows.
    y, weights : (f, n) arrays
        A row with weight 0 is left out.
    coefficients : (f, rules, d + 1) array, optional
        Where gradient training starts. Without them, training is hybrid.
    """

    def __init__(
        self,
        x: Floats,
        y: Floats,
        weights: Floats,
        premises: Premises,
        coefficients: Floats | None = None,
        *,
        ridge: float = RIDGE,
        rate: float = LEARNING_RATE,
        train_widths: bool = False,
    ) -> None:
        n_fits, n_rows, n_inputs = x.shape
        self.premises, self.ridge, self._train_widths = premises, ridge, train_widths
        self._hybrid, self._rate = coefficients is None, rate
        shape = (n_fits, premises.n_rules, n_inputs + 1)
        self.coefficients = np.zeros(shape) if coefficients is None else coefficients
        self._dual = n_rows < premises.n_rules * (n_inputs + 1)
        self._prepare(powers_of(x), y, weights)

    def _prepare(self, powers: Floats, y: Floats, weights: Floats) -> None:
        self._powers, self._y, self._weights = powers, y, weights
        self._linear = powers[:, powers.shape[1] // 2 :]
        self._fractions = weights / weights.sum(axis=1, keepdims=True)
        if self._hybrid:
            root = np.sqrt(weights)
            self._weighted = self._linear * root[:, None]
            self._weighted_y = (y * root)[:, :, None]
            self._ridges = self.ridge * np.eye(min(y.shape[1], self.coefficients[0].size))
            if self._dual:
                self._linear_kernel = self._weighted.mT @ self._weighted

    def measure(self) -> Floats:
        """Bring the outputs up to date with the premises, and give each fit's training MSE."""
        self._shares = shares = self.premises.shares(self._powers)
        if self._hybrid:
            self.coefficients = self._least_squares(shares)
        self._rule_outputs = self.coefficients @ self._linear
        self._outputs = (shares * self._rule_outputs).sum(axis=1)
        errors = self._outputs - self._y
        self._slopes = errors * self._fractions
        mse = np.vecdot(self._slopes, errors)
        if not mse.max() < 1e30:
            raise ModelError(f"Training diverged. Lower learning_rate from {self._rate}.")
        return mse

    def descend(self) -> None:
        """One full-batch gradient step from the state that `measure` found."""
        pull = self._shares * (2 * self._rate * self._slopes)[:, None]
        if not self._hybrid:
            self.coefficients = self.coefficients - pull @ self._linear.mT
        pull *= self._rule_outputs - self._outputs[:, None]
        self.premises.descend(pull, self._powers, train_widths=self._train_widths)

    def keep(self, fits: Flags) -> None:
        """Drop the other fits. Call `measure` next."""
        self.premises.keep(fits)
        self.coefficients = self.coefficients[fits]
        self._prepare(self._powers[fits], self._y[fits], self._weights[fits])

    def rules(self, fit: int) -> SugenoRules:
        centres, widths = self.premises.of_rules()
        return SugenoRules(centres[fit], widths[fit], self.coefficients[fit], logistic=False)

    def _least_squares(self, shares: Floats) -> Floats:
        if self._dual:
            kernel = shares.mT @ shares
            kernel *= self._linear_kernel
            kernel += self._ridges
            return (shares * np.linalg.solve(kernel, self._weighted_y).mT) @ self._weighted.mT
        design = shares[:, :, None] * self._weighted[:, None]
        design = design.reshape(len(shares), -1, shares.shape[2])
        solution = np.linalg.solve(design @ design.mT + self._ridges, design @ self._weighted_y)
        return solution.reshape(len(shares), self.premises.n_rules, -1).astype(float, copy=False)
