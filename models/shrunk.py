"""The default ANFIS fit: every rule is one shared logistic model plus a penalised deviation."""

from collections.abc import Iterator, Sequence

import numpy as np

from .arrays import Floats, sigmoid, with_ones
from .cases import Cases
from .logistic import FREE, choose_penalty, fit_shrunk
from .premises import Premises, powers_of
from .rule_bases import SugenoRules

PENALTIES = (0.03, 0.3, 3.0)
SHARED_PENALTY = 0.07


class ShrunkFit:
    """Chooses its ``penalty`` when made; `epochs` then trains the one fit in ``premises``."""

    def __init__(
        self, cases: Cases, premises: Premises, penalties: Sequence[float], rng: np.random.Generator
    ) -> None:
        self._cases, self._premises = cases, premises
        self._middle = cases.weights @ cases.x / cases.weights.sum()
        self._shared = with_ones(cases.x - self._middle)
        self._shared_penalties = np.append(np.full(cases.x.shape[1], SHARED_PENALTY), FREE)
        self._powers = powers_of(cases.x[None])
        deviations = self._deviations(premises.shares(self._powers)[0])
        self.penalty = choose_penalty(
            self._shared, self._shared_penalties, deviations, penalties, cases, rng
        )

    def epochs(self, rate: float, *, train_widths: bool) -> Iterator[tuple[SugenoRules, float]]:
        """Fit the outputs, give the rules and their MSE, move the premises, and so on for ever."""
        cases, premises, shared = self._cases, self._premises, self._shared
        fitted = None
        while True:
            shares = premises.shares(self._powers)[0]
            deviations = self._deviations(shares)
            fitted = fit_shrunk(
                shared, self._shared_penalties, deviations, self.penalty, cases, fitted
            )
            table = fitted.reshape(-1, shared.shape[1])
            coefficients = table[0] + table[1:]
            rule_outputs = coefficients @ shared.T
            output = (shares * rule_outputs).sum(axis=0)
            scores = sigmoid(output)
            coefficients[:, -1] -= coefficients[:, :-1] @ self._middle
            centres, widths = premises.of_rules()
            yield SugenoRules(centres[0], widths[0], coefficients, True), cases.mse(scores)
            slope = rate * cases.weights / cases.weights.sum() * (scores - cases.y)
            pull = slope * shares * (rule_outputs - output)
            premises.descend(pull[None], self._powers, train_widths=train_widths)

    def _deviations(self, shares: Floats) -> Floats:
        return (shares.T[:, :, None] * self._shared[:, None, :]).reshape(len(self._shared), -1)
