"""The arithmetic of the two models, on scaled inputs.

Both have Gaussian ``centres`` and ``widths`` of shape (rules, inputs), where the inputs are the
model's features numbered in ``inputs``, and both answer ``fire`` with a `Firing`.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from .arrays import Floats, Indices, freeze_arrays, with_ones

NEURONS = ("and", "or", "uni")
MAX_RULES = 16_384


class Firing(NamedTuple):
    """What every rule makes of n rows."""

    strength: Floats  # (n, rules), from 0 to 1
    share: Floats  # (n, rules), the strengths normalised to sum to 1
    rule_output: Floats  # (n, rules)
    output: Floats  # (n,), before any sigmoid


@dataclass(frozen=True, eq=False)
class SugenoRules:
    """An ANFIS: first-order Sugeno rules, averaged by their normalised strengths."""

    centres: Floats
    widths: Floats
    coefficients: Floats  # (rules, inputs + 1): the slopes, then the constant
    logistic: bool  # whether the output is a log-odds

    def __post_init__(self) -> None:
        freeze_arrays(self)

    @property
    def inputs(self) -> Indices:
        return np.arange(self.centres.shape[1])

    @property
    def visited(self) -> Floats:
        """The places near which a case counts as covered."""
        return self.centres

    @property
    def joins(self) -> list[str]:
        return ["and"] * len(self.centres)

    @property
    def input_weights(self) -> Floats:
        return np.ones(self.centres.shape[1])

    @property
    def consequents(self) -> Floats:
        """Each rule's output at its own centre."""
        return (with_ones(self.centres) * self.coefficients).sum(axis=1)

    def memberships(self, x: Floats) -> Floats:
        return np.exp(self._log_memberships(x))

    def fire(self, x: Floats) -> Firing:
        log_strength = self._log_memberships(x).sum(axis=2)
        # Normalised in the log domain: far from every rule, the strengths themselves are all 0.
        share = np.exp(log_strength - log_strength.max(axis=1, keepdims=True))
        share /= share.sum(axis=1, keepdims=True)
        rule_output = with_ones(x) @ self.coefficients.T
        return Firing(np.exp(log_strength), share, rule_output, (share * rule_output).sum(axis=1))

    def activation(self, firing: Firing) -> Floats:
        """(n, rules): what each rule's output is multiplied by."""
        return firing.share

    def pushes(self, firing: Firing, neutral: float) -> tuple[float, Floats]:
        """A baseline and each rule's (n, rules) push from it, which add up to the output."""
        return neutral, firing.share * (firing.rule_output - neutral)

    def _log_memberships(self, x: Floats) -> Floats:
        return -0.5 * ((x[:, None, :] - self.centres) / self.widths) ** 2


@dataclass(frozen=True, eq=False)
class NeuronRules:
    """A GWO-FNN: one logic neuron for each choice of evenly spaced sets, and a weighted sum."""

    neuron: str
    n_sets: int
    inputs: Indices
    input_weights: Floats  # (inputs,), from mutual information
    sets: Indices  # (rules, inputs), counted from the lowest
    identities: Floats  # (rules,), the identity element g of each Uni neuron
    consequents: Floats  # (rules,)
    bias: float
    visited_sets: Indices  # (cells, inputs), the cells of the grid that held a training case

    logistic = True

    def __post_init__(self) -> None:
        freeze_arrays(self)

    @cached_property
    def centres(self) -> Floats:
        return self.sets / (self.n_sets - 1)

    @cached_property
    def widths(self) -> Floats:
        return np.full(self.sets.shape, 0.5 / (self.n_sets - 1))

    @cached_property
    def visited(self) -> Floats:
        return self.visited_sets / (self.n_sets - 1)

    @property
    def joins(self) -> list[str]:
        if self.neuron == "uni":
            return ["and" if identity > 0.5 else "or" for identity in self.identities]
        return [self.neuron] * len(self.sets)

    def memberships(self, x: Floats) -> Floats:
        return self._set_memberships(x)[:, np.arange(len(self.inputs)), self.sets]

    def strengths(self, x: Floats) -> Floats:
        """(n, rules) outputs of the neurons."""
        weights = self.input_weights[:, None]
        memberships = self._set_memberships(x)
        if self.neuron == "and":
            return self._product(1 - weights * (1 - memberships))
        if self.neuron == "or":
            return 1 - self._product(1 - weights * memberships)
        identity = self.identities
        below, above = np.ones((2, len(x), len(self.sets)))
        for column, weight in enumerate(self.input_weights):
            offset = weight * (memberships[:, column, self.sets[:, column]] - identity)
            below *= 1 + np.minimum(offset, 0) / identity
            above *= 1 - np.maximum(offset, 0) / (1 - identity)
        # With inputs on both sides of the identity, a neuron acts as And if that is above a half.
        acts_as_and = (above == 1) | ((below < 1) & (identity > 0.5))
        return np.where(acts_as_and, identity * below, 1 - (1 - identity) * above)

    def fire(self, x: Floats) -> Firing:
        strength = self.strengths(x)
        floored = np.maximum(strength, np.finfo(float).tiny)
        return Firing(
            strength,
            floored / floored.sum(axis=1, keepdims=True),
            np.broadcast_to(self.consequents, strength.shape),
            self.bias + strength @ self.consequents,
        )

    def activation(self, firing: Firing) -> Floats:
        return firing.strength

    def pushes(self, firing: Firing, neutral: float) -> tuple[float, Floats]:
        return self.bias, firing.strength * self.consequents

    def _set_memberships(self, x: Floats) -> Floats:
        """(n, inputs, sets); the width is half the spacing of the sets."""
        position = np.clip(x[:, self.inputs], 0, 1) * (self.n_sets - 1)
        return np.exp(-2 * (position[:, :, None] - np.arange(self.n_sets)) ** 2)

    def _product(self, factors: Floats) -> Floats:
        product = np.ones((len(factors), len(self.sets)))
        for column in range(len(self.inputs)):
            product *= factors[:, column].take(self.sets[:, column], axis=1)
        return product


RuleBase: TypeAlias = SugenoRules | NeuronRules
