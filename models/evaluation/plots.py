"""Plots of performance. Each draws on a matplotlib figure that the caller owns.

Draw and render inside ``matplotlib.rc_context(palette.style())``.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Flags, Floats
from .metrics import Confusion, count_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap
    from matplotlib.figure import Figure

    from .comparison import Comparison
    from .fitting import Curve
    from .screening import FeatureScreen
    from .validation import CalibrationBin

MAX_POINTS = 400  # of one line or swarm; more only makes a drawing heavy


@dataclass(frozen=True)
class Palette:
    background: str = "#ffffff"
    text: str = "#18212e"
    muted: str = "#556274"
    border: str = "#d3d9e2"
    accent: str = "#1f5fbf"
    positive: str = "#c4520a"
    negative: str = "#0072b2"

    def style(self) -> Any:
        """Give matplotlib's settings. Names from a table are never read as mathematics."""
        return {
            "text.parse_math": False,
            "text.usetex": False,
            "font.size": 9,
            "figure.facecolor": self.background,
            "savefig.facecolor": self.background,
            "axes.facecolor": self.background,
            "axes.edgecolor": self.border,
            "axes.labelcolor": self.muted,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.axisbelow": True,
            "text.color": self.text,
            "xtick.color": self.border,
            "ytick.color": self.border,
            "xtick.labelcolor": self.muted,
            "ytick.labelcolor": self.muted,
            "grid.color": self.border,
            "grid.linewidth": 0.5,
            "legend.frameon": False,
            "legend.fontsize": 8.5,
        }

    def shades(self, *colours: str) -> "Colormap":
        from matplotlib.colors import LinearSegmentedColormap

        return LinearSegmentedColormap.from_list("", colours or (self.background, self.accent))


def short(name: str, limit: int = 28) -> str:
    """Cut a name to fit a plot. Matplotlib hides a label that starts with an underscore."""
    name = " ".join(name.split()).lstrip("_")
    return name if len(name) <= limit else f"{name[: limit // 2]}…{name[1 - limit // 2 :]}"


def thinned(count: int) -> np.ndarray:
    """Pick evenly spaced places, the first and last among them."""
    return np.linspace(0, count - 1, min(count, MAX_POINTS)).round().astype(int)


def legend_below(figure: "Figure", columns: int = 2) -> None:
    figure.legend(loc="outside lower center", ncols=columns, columnspacing=1.2, handlelength=1.6)


def draw_roc(
    figure: "Figure",
    palette: Palette,
    curves: Mapping[str, tuple[Floats, Floats]],
    point: "Confusion | None" = None,
) -> None:
    axes = _unit_axes(figure, palette, "1 − specificity", "Sensitivity")
    for place, (name, rates) in enumerate(curves.items()):
        axes.plot(*rates, label=name, **_line(palette, place))
    if point is not None:
        metrics = point.metrics()
        at = 1 - metrics["specificity"], metrics["sensitivity"]
        axes.plot(*at, "o", color=palette.positive, ms=7, zorder=5, label="At the threshold")
    axes.legend(loc="lower right")


def draw_confusion(
    figure: "Figure", palette: Palette, confusion: "Confusion", class_labels: Sequence[str]
) -> None:
    axes = figure.add_subplot()
    counts = np.array(
        [
            [confusion.true_negatives, confusion.false_positives],
            [confusion.false_negatives, confusion.true_positives],
        ]
    )
    shares = counts / counts.sum(axis=1, keepdims=True)
    axes.pcolormesh(shares, cmap=palette.shades(), vmin=-0.08, vmax=1, ec=palette.background, lw=3)
    for (row, column), count in np.ndenumerate(counts):
        colour = palette.background if shares[row, column] > 0.7 else palette.text
        centred: dict[str, Any] = {"ha": "center", "va": "center", "color": colour}
        axes.text(column + 0.5, row + 0.45, count_text(count), size=18, weight="bold", **centred)
        axes.text(column + 0.5, row + 0.7, f"{shares[row, column]:.0%} of row", **centred)
    axes.set_xticks([0.5, 1.5], ["Below threshold", "At or above"])
    axes.set_yticks([0.5, 1.5], [short(n, 18) for n in class_labels], rotation=90, va="center")
    axes.set(xlabel="Score", ylabel="True outcome", ylim=(2, 0))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def draw_calibration(
    figure: "Figure", palette: Palette, bins: "Mapping[str, Sequence[CalibrationBin]]"
) -> None:
    axes = _unit_axes(figure, palette, "Mean score", "Share that were positive")
    for place, (name, steps) in enumerate(bins.items()):
        scores = [step.mean_score for step in steps]
        observed = [step.observed for step in steps]
        style = _line(palette, place)
        axes.plot(scores, [each.value for each in observed], marker="o", ms=4, label=name, **style)
        if place == 0:
            limits = [each.low for each in observed], [each.high for each in observed]
            axes.vlines(scores, *limits, color=palette.accent, alpha=0.45)
    legend_below(figure)


def draw_curves(
    figure: "Figure", palette: Palette, curves: "Sequence[Curve]", stop_at: float | None = None
) -> None:
    """Draw each fit faintly, and their median boldly. A fit that stopped keeps its last error."""
    from matplotlib.ticker import FormatStrFormatter, MaxNLocator, NullFormatter

    axes = figure.add_subplot(xlabel="Epoch", ylabel="Mean squared error")
    longest = max(len(curve.training) for curve in curves)
    epochs, marker = thinned(longest), "o" if longest <= 20 else ""
    for name, colour, lines in (
        ("Training", palette.accent, [curve.training for curve in curves]),
        ("Held out", palette.positive, [curve.validation for curve in curves]),
    ):
        errors = np.array([np.take(line, epochs, mode="clip") for line in lines])
        if len(lines) > 1:
            axes.plot(epochs + 1, errors.T, color=colour, alpha=0.16, lw=0.8, marker=marker, ms=2)
        axes.plot(epochs + 1, np.median(errors, 0), color=colour, lw=2, marker=marker, label=name)
    if stop_at:
        axes.axhline(stop_at, color=palette.muted, ls=":", label=f"Stop at {stop_at:g}")
    if max(max(curve.training + curve.validation) for curve in curves) > 1.5:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter(FormatStrFormatter("%g"))
        axes.yaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    axes.grid(axis="y")
    legend_below(figure, 3)


def draw_scores(
    figure: "Figure",
    palette: Palette,
    labels: Flags,
    scores: Floats,
    threshold: float,
    class_labels: Sequence[str],
) -> None:
    axes = figure.add_subplot(xlabel="Held-out score", ylim=(-0.6, 1.6))
    rng = np.random.default_rng(0)
    for level, colour, marker in ((0, palette.negative, "o"), (1, palette.positive, "^")):
        own = np.sort(scores[labels == level]).clip(-1, 2)
        own = own[thinned(len(own))]
        heights = level + rng.uniform(-0.25, 0.25, len(own))
        axes.plot(own, heights, marker, color=colour, ms=5, alpha=0.7, mew=0)
    axes.axvline(threshold, color=palette.text, ls="--", lw=1, label=f"Threshold {threshold:.3g}")
    axes.set_yticks([0, 1], [short(name, 18) for name in class_labels], rotation=90, va="center")
    legend_below(figure)


def draw_trade_off(
    figure: "Figure",
    palette: Palette,
    points: "Mapping[str, Confusion]",
    chosen: "Confusion",
    axis_names: tuple[str, str],
) -> None:
    """Set the cases left unflagged against the positives among them, for several targets."""
    from matplotlib.ticker import MaxNLocator

    axes = figure.add_subplot(xlabel=axis_names[0], ylabel=axis_names[1])
    names: dict[tuple[float, float], list[str]] = {}
    for name, confusion in points.items():
        names.setdefault((confusion.unflagged, confusion.false_negatives), []).append(name)
    axes.plot(*zip(*names, strict=True), "o-", color=palette.accent, ms=4, label="Other targets")
    # Points too close to label apart share a label.
    near, groups = 0.06 * max(count for count, _ in names), [((-np.inf, 0.0), list[str]())]
    for at, alike in names.items():
        if abs(at[0] - groups[-1][0][0]) > near:
            groups.append((at, []))
        groups[-1][1].extend(alike)
    for at, alike in groups[1:]:
        text = alike[0] if len(alike) == 1 else f"{alike[-1]} to {alike[0]}"
        axes.annotate(text, at, (7, -9), textcoords="offset points", size=8, color=palette.muted)
    at = chosen.unflagged, chosen.false_negatives
    axes.plot(*at, "o", color=palette.positive, ms=8, label="This model")
    right = min(chosen.cases, 1.3 * max(at[0], *(count for count, _ in names)) + 1)
    top = 1.2 * max(at[1], *(count for _, count in names)) + 1
    slope = chosen.positives / chosen.cases
    axes.plot([0, right], [0, right * slope], ":", color=palette.muted, lw=1, label="Guessing")
    axes.set(xlim=(0, right), ylim=(-0.08 * top, top))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.grid(axis="y")
    legend_below(figure, 3)


def draw_screening(
    figure: "Figure", palette: Palette, screens: "Mapping[str, FeatureScreen]"
) -> None:
    axes = figure.add_subplot(xlabel="AUC of the feature alone", xlim=(-0.02, 1.02))
    places, areas = np.arange(len(screens)), [screen.auc for screen in screens.values()]
    axes.axvline(0.5, color=palette.muted, ls=":", lw=1)
    axes.hlines(places, [a.low for a in areas], [a.high for a in areas], color=palette.accent)
    axes.plot([area.value for area in areas], places, "o", color=palette.accent)
    axes.set_yticks(places, [short(name) for name in screens])
    axes.set_ylim(len(places) - 0.5, -0.5)


def draw_comparison(
    figure: "Figure", palette: Palette, comparison: "Comparison", metric: str, name: str
) -> None:
    axes = figure.add_subplot(xlabel=name)
    rng = np.random.default_rng(0)
    for place, values in enumerate(comparison.values[metric]):
        heights = place + rng.uniform(-0.18, 0.18, len(values))
        axes.plot(values, heights, "o", color=palette.accent, alpha=0.4, ms=3.5, mew=0)
        axes.plot(comparison.summary(place, metric)[0], place, "|", c=palette.text, ms=15, mew=2)
    if metric == "accuracy":
        axes.axvline(comparison.majority_rate, color=palette.positive, ls=":", lw=1.2)
    axes.set_yticks(range(len(comparison.names)), comparison.names)
    axes.invert_yaxis()
    axes.grid(axis="x")


def draw_metric_bars(
    figure: "Figure", palette: Palette, figures: Mapping[str, Mapping[str, float]]
) -> None:
    """Draw up to three runs side by side, each a mapping from a metric's name to its value."""
    axes = figure.add_subplot(ylim=(0, 1.02))
    colours = palette.accent, palette.positive, palette.muted
    for place, (name, values) in enumerate(figures.items()):
        across = np.arange(len(values)) + 0.26 * (place - 1)
        axes.bar(across, list(values.values()), 0.24, color=colours[place], label=name)
        axes.set_xticks(range(len(values)), list(values))
    axes.grid(axis="y")
    legend_below(figure, 3)


def _unit_axes(figure: "Figure", palette: Palette, across: str, up: str) -> "Axes":
    axes = figure.add_subplot(xlabel=across, ylabel=up, xlim=(-0.02, 1.02), ylim=(-0.02, 1.03))
    axes.plot([0, 1], [0, 1], ":", color=palette.muted, lw=1)
    return axes


def _line(palette: Palette, place: int) -> dict[str, Any]:
    if place == 0:
        return {"color": palette.accent, "lw": 2, "zorder": 4}
    return {"color": palette.muted, "lw": 1.2, "ls": "--"}
