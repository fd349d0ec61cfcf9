"""The ANFIS paper's three experiments: Algorithm 1 from random, k-means and c-means centres."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from ..anfis import AnfisClassifier
from ..arrays import Flags, Floats
from ..clustering import HALF_GAP
from ..errors import ModelError
from ..model import FuzzyModel
from ..selection import SIGMAS, Selection, select_anfis
from .dataset import Dataset, check_dataset
from .fitting import Curve
from .intervals import (
    BootstrapEstimate,
    Estimate,
    auc_interval,
    bootstrap_intervals,
    exact_interval,
    wilson_interval,
)
from .metrics import Confusion, measure
from .steps import Steps, nth

STARTS = {"random": "Random centres", "kmeans": "K-means", "fcm": "Fuzzy c-means"}
WIDTHS = ("paper", "validated", HALF_GAP)
PAPER_SEED = 42
CHECKPOINTS = 5


@dataclass(frozen=True)
class Checkpoint:
    epoch: int
    training_mse: float
    test_mse: float
    seconds: float  # the fit's processor time, shared evenly among its epochs


@dataclass(frozen=True, eq=False)
class Experiment:
    """One run of Algorithm 1, and its figures on the held-out fifth at a threshold of 0.5."""

    start: str
    data: Dataset
    selection: Selection

    @property
    def name(self) -> str:
        return STARTS[self.start]

    @cached_property
    def model(self) -> FuzzyModel:
        fitted = self.selection.classifier.model_
        return replace(fitted, feature_names=self.data.feature_names, feature_labels=())

    @property
    def curve(self) -> Curve:
        fitted = self.selection.classifier
        return Curve(self.name, fitted.training_curve_, fitted.validation_curve_)

    @property
    def test_rows(self) -> Floats:
        return self.data.rows[self.selection.test_rows]

    @property
    def test_labels(self) -> Flags:
        return self.data.labels[self.selection.test_rows]

    @property
    def test_scores(self) -> Floats:
        return self.selection.test_scores

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.count(self.test_labels, self.test_scores >= self.model.threshold)

    @cached_property
    def metrics(self) -> dict[str, float]:
        return measure(self.test_labels, self.test_scores)

    @cached_property
    def exact(self) -> dict[str, Estimate]:
        return {name: exact_interval(*n) for name, n in self.confusion.proportions().items()}

    @cached_property
    def wilson(self) -> dict[str, Estimate]:
        return {name: wilson_interval(*n) for name, n in self.confusion.proportions().items()}

    @cached_property
    def bootstrap(self) -> dict[str, BootstrapEstimate]:
        return bootstrap_intervals(self.test_labels, self.test_scores, seed=PAPER_SEED)

    @cached_property
    def auc(self) -> Estimate:
        positives = self.confusion.positives
        return auc_interval(self.metrics["auc"], positives, self.confusion.cases - positives)

    @property
    def checkpoints(self) -> list[Checkpoint]:
        """Sample the curves at even steps: every 800 epochs in a full run."""
        curve, last = self.curve, len(self.curve.training)
        epochs = {-(-last * step // CHECKPOINTS) for step in range(1, CHECKPOINTS + 1)}
        per_epoch_s = self.selection.fit_seconds / last
        return [
            Checkpoint(n, curve.training[n - 1], curve.validation[n - 1], n * per_epoch_s)
            for n in sorted(epochs)
        ]


def run_experiments(
    data: Dataset,
    *,
    method: str = "gradient",
    layout: str = "scatter",
    widths: str = "paper",
    max_epochs: int | None = None,
    seed: int = PAPER_SEED,
    on_curve: Callable[[Curve], object] | None = None,
) -> Steps[list[Experiment]]:
    """Run all three on the same split.

    Parameters
    ----------
    method : {"gradient", "hybrid", "shrunk"}
        The paper describes the first two. Its curves are those of gradient training: on so few
        rows, least squares passes the stopping error in the first epoch.
    widths : {"paper", "validated", "half-gap"}
        The paper validates the width for random centres, and takes half the gap for clusters.
    """
    check_dataset(data)
    if widths not in WIDTHS:
        raise ModelError(f"widths is {widths!r}. Choose one of: {', '.join(WIDTHS)}.")
    experiments = []
    for place, start in enumerate(STARTS):
        validated = widths == "validated" or (widths == "paper" and start == "random")
        search = select_anfis(
            data.rows,
            data.labels,
            AnfisClassifier(
                method, init=start, layout=layout, max_epochs=max_epochs, random_state=seed
            ),
            groups=data.groups,
            sigmas=SIGMAS if validated else (HALF_GAP,),
            seed=seed,
        )
        experiment = Experiment(start, data, (yield from nth(search, place, len(STARTS))))
        if not 0 < experiment.confusion.positives < experiment.confusion.cases:
            raise ModelError("The held-out fifth has only one outcome. Add cases of the rarer one.")
        experiment.bootstrap  # noqa: B018 - slow, so worked out here, where it can be cancelled
        experiments.append(experiment)
        if on_curve is not None:
            on_curve(experiment.curve)
        yield (place + 1) / len(STARTS)
    return experiments
