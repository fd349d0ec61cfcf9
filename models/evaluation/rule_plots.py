"""Plots of a model's rules: its score surface, fuzzy sets, pair tables and activations."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Flags, Floats, Indices
from ..interpretability import ActivationMap
from ..model import FuzzyModel
from .plots import Palette, legend_below, short, thinned

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

MAX_SET_PANELS = 4
_MAX_TICKS = 12


def surface_features(model: FuzzyModel) -> tuple[int, int] | None:
    """Pick two features to plot: the first and the last, as the paper's Std and kurtosis are.

    Among more than three, the two whose classes lie furthest apart.
    """
    inputs = model.rule_base.inputs
    if len(inputs) > 3 and 0 < model.sample_labels.sum() < len(model.sample_labels):
        x, labels = model.scaling.apply(model.sample_rows)[:, inputs], model.sample_labels
        gaps = np.abs(x[labels].mean(axis=0) - x[~labels].mean(axis=0)) / (x.std(axis=0) + 1e-12)
        inputs = inputs[np.argsort(-gaps, kind="stable")[:2]]
    return (int(inputs[0]), int(inputs[-1])) if len(inputs) > 1 else None


def draw_surface(
    figure: "Figure",
    palette: Palette,
    model: FuzzyModel,
    features: tuple[int, int],
    rows: Floats,
    labels: Flags,
) -> None:
    """Draw the score over two features, with the others at their medians, and the cases on it."""
    from matplotlib.colors import TwoSlopeNorm

    surface = model.score_surface(*features, margin=0.08)
    axes = figure.add_subplot()
    grid = surface.x_values, surface.y_values
    shades = palette.shades(palette.negative, palette.background, palette.positive)
    image = axes.imshow(
        surface.scores,
        cmap=shades,
        norm=TwoSlopeNorm(min(max(model.threshold, 0.01), 0.99), 0, 1),
        alpha=0.6,
        origin="lower",
        aspect="auto",
        interpolation="bilinear",
        extent=(grid[0][0], grid[0][-1], grid[1][0], grid[1][-1]),
    )
    if surface.scores.min() < model.threshold < surface.scores.max():
        axes.contour(*grid, surface.scores, [model.threshold], colors=palette.text, linewidths=1)
    shown = thinned(len(rows))
    _draw_cases(axes, palette, model, rows[shown][:, features], labels[shown])
    axes.set(xlabel=_axis_name(model, features[0]), ylabel=_axis_name(model, features[1]))
    figure.colorbar(image, ax=axes, label="Score", aspect=30).ax.set_yscale("linear")
    legend_below(figure)


def draw_sets(figure: "Figure", palette: Palette, model: FuzzyModel) -> None:
    """Draw every distinct fuzzy set on each feature, over the training cases' values."""
    base = model.rule_base
    panels = figure.subplots(min(len(base.inputs), MAX_SET_PANELS), squeeze=False)[:, 0]
    for column, axes in enumerate(panels):
        feature = int(base.inputs[column])
        shapes = np.column_stack([base.centres[:, column], base.widths[:, column]])
        for rule in np.unique(shapes, axis=0, return_index=True)[1]:
            curve = model.membership_curves(int(rule))[column]
            axes.plot(curve.values, curve.memberships, color=palette.accent, lw=1, alpha=0.7)
        values = model.sample_rows[:, feature]
        for level, colour in enumerate((palette.negative, palette.positive)):
            own = np.unique(values[model.sample_labels == level])
            axes.plot(own, np.full(len(own), -0.1 - 0.16 * level), "|", color=colour, ms=4)
        axes.set_xlabel(_axis_name(model, feature), labelpad=1)
        axes.set(yticks=[0, 1], ylim=(-0.38, 1.05))


def draw_pairs(figure: "Figure", palette: Palette, pairs: Floats, rules: Indices) -> None:
    axes = figure.add_subplot(xlabel="Rule", ylabel="Rule")
    image = axes.imshow(pairs, cmap=palette.shades(), vmin=0, vmax=1)
    _number_rules(axes.xaxis, rules)
    _number_rules(axes.yaxis, rules)
    figure.colorbar(image, ax=axes, aspect=30)


def draw_activations(
    figure: "Figure", palette: Palette, model: FuzzyModel, activations: ActivationMap
) -> None:
    """Draw each rule's strength on each training case, by outcome and then by score."""
    labels = model.sample_labels
    order, negatives = np.lexsort((activations.scores, labels)), int((~labels).sum())
    axes = figure.add_subplot(ylabel="Rule", xlabel="Training cases, by rising score")
    strengths = activations.strengths[order].T
    image = axes.imshow(strengths, cmap=palette.shades(), vmin=0, vmax=1, aspect="auto")
    axes.axvline(negatives - 0.5, color=palette.text, lw=1)
    middles = [negatives / 2 - 0.5, (negatives + len(labels)) / 2 - 0.5]
    axes.set_xticks(middles, [short(name, 18) for name in model.class_labels])
    _number_rules(axes.yaxis, np.arange(model.n_rules))
    figure.colorbar(image, ax=axes, label="Firing strength", aspect=30)


def draw_projection(
    figure: "Figure", palette: Palette, model: FuzzyModel, activations: ActivationMap
) -> None:
    axes: Any = figure.add_subplot(projection="3d")
    _draw_cases(axes, palette, model, activations.projection, model.sample_labels)
    for number, axis in enumerate((axes.xaxis, axes.yaxis, axes.zaxis)):
        axis.set_label_text(f"PC {number + 1} ({activations.explained[number]:.0%})")
        axis.set_ticklabels([])
        axis.labelpad = -10
        axis.set_pane_color(palette.background)
    legend_below(figure)


def _draw_cases(
    axes: "Axes", palette: Palette, model: FuzzyModel, points: Floats, labels: Flags
) -> None:
    for level, colour, marker in ((0, palette.negative, "o"), (1, palette.positive, "^")):
        axes.plot(
            *points[labels == level].T,
            marker,
            color=colour,
            ms=6.5 if len(points) < 100 else 4,
            mec=palette.background,
            mew=0.7,
            label=short(model.class_labels[level], 24),
        )


def _number_rules(axis: "Axis", rules: Indices) -> None:
    count = len(rules) if len(rules) <= _MAX_TICKS else 6
    places = np.linspace(0, len(rules) - 1, count).round().astype(int)
    axis.set_ticks(places, [str(rule + 1) for rule in rules[places]])


def _axis_name(model: FuzzyModel, feature: int) -> str:
    unit = model.feature_units[feature]
    return short(model.feature_labels[feature]) + (f" ({short(unit)})" if unit else "")
