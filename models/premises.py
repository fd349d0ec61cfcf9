"""The fuzzy sets of f ANFIS fits that train side by side, and their gradients."""

import numpy as np

from .arrays import Flags, Floats, grid_of_sets
from .clustering import NARROWEST

_LOWEST_LOG_SHARE = -100.0  # shares any smaller change nothing, and subnormal numbers are slow


def powers_of(x: Floats) -> Floats:
    """(f, 2 d + 1, n): the squares, the values and a 1, from scaled rows of shape (f, n, d).

    A log strength is linear in these, so one matrix product serves all the rules.
    """
    columns = x.transpose(0, 2, 1)
    ones = np.ones((len(x), 1, x.shape[1]))
    return np.ascontiguousarray(np.concatenate([columns * columns, columns, ones], axis=1))


class Premises:
    """Centres and widths of shape (f, sets, d). In a grid, many rules share each set."""

    def __init__(self, centres: Floats, widths: Floats, *, grid: bool) -> None:
        self.centres, self.widths, self.grid = centres, widths, grid
        _, n_sets, n_inputs = centres.shape
        self.n_rules = n_sets**n_inputs if grid else n_sets
        if grid:
            self._sets = grid_of_sets(n_sets, n_inputs)
            self._inputs = np.arange(n_inputs)
            self._users = (self._sets.T[:, :, None] == np.arange(n_sets)).astype(float)

    def of_rules(self) -> tuple[Floats, Floats]:
        """Centres and widths of shape (f, rules, d)."""
        if not self.grid:
            return self.centres, self.widths
        return self.centres[:, self._sets, self._inputs], self.widths[:, self._sets, self._inputs]

    def shares(self, powers: Floats) -> Floats:
        """(f, rules, n) normalised firing strengths."""
        centres, widths = self.of_rules()
        curvature = -0.5 / (widths * widths)
        slope = curvature * centres
        constant = np.vecdot(slope, centres)[:, :, None]
        shares = np.concatenate([curvature, -2 * slope, constant], axis=2) @ powers
        shares -= shares.max(axis=1, keepdims=True)
        np.exp(np.maximum(shares, _LOWEST_LOG_SHARE, out=shares), out=shares)
        shares /= shares.sum(axis=1, keepdims=True)
        return shares

    def gradients(self, pull: Floats, powers: Floats, *, of_widths: bool) -> list[Floats]:
        """The loss's gradient in the centres and, if asked, in the widths.

        ``pull``, of shape (f, rules, n), is its gradient in each log firing strength.
        """
        centres, widths = self.of_rules()
        d = centres.shape[2]
        moments = pull @ powers.mT
        second, first, total = moments[:, :, :d], moments[:, :, d:-1], moments[:, :, -1:]
        offset = first - centres * total
        gradients = [offset / (widths * widths)]
        if of_widths:
            gradients.append((second - centres * (first + offset)) / widths**3)
        if self.grid:
            return [
                (each.transpose(2, 0, 1) @ self._users).transpose(1, 2, 0) for each in gradients
            ]
        return gradients

    def descend(self, pull: Floats, powers: Floats, *, train_widths: bool) -> None:
        """Take one gradient step, whose size is already in ``pull``."""
        steps = self.gradients(pull, powers, of_widths=train_widths)
        # Steps are huge when least squares interpolates; a set that flew off would never return.
        self.centres = np.minimum(np.maximum(self.centres - steps[0], -1), 2)
        if train_widths:
            self.widths = np.clip(self.widths - steps[1], NARROWEST, 10)

    def keep(self, fits: Flags) -> None:
        self.centres, self.widths = self.centres[fits], self.widths[fits]
