"""Plain words on what a validation does not show. They are stored in the model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..models.evaluation.metrics import positives_needed
from .training_data import TrainingSet

if TYPE_CHECKING:
    from ..models.evaluation.experiments import Experiment
    from ..models.evaluation.intervals import Estimate
    from ..models.evaluation.validation import OperatingPoint

DEMONSTRATION = (
    "Some or all of the cases are simulated, so the model is a demonstration. These figures say "
    "nothing about real children."
)
FEWEST_USEFUL = 30  # of the rarer outcome
CASES_PER_FEATURE = 10
_HOPEFUL_AUC = 0.6
_UNCOVERED_LIMIT = 0.1
_SENSITIVITY_SLACK = 0.05


def positive_cases(cases: TrainingSet) -> str:
    return "fractures" if cases.outcomes.is_xray else "positive cases"


def chance_warning(auc: "Estimate") -> str | None:
    if auc.low > 0.5:
        return None
    reach = "includes" if auc.high >= 0.5 else "lies below"
    verb = "may be" if auc.value > _HOPEFUL_AUC else "is"
    return (
        f"On these cases the model {verb} no better than chance: its AUC is {auc.value:.2f}, and "
        f"the 95% interval ({auc.low:.2f} to {auc.high:.2f}) {reach} 0.5."
    )


def validation_warnings(
    cases: TrainingSet,
    auc: "Estimate",
    point: "OperatingPoint",
    gain: "Estimate",
    target: float | None,
    uncovered_share: float,
) -> list[str]:
    """List the warnings, gravest first."""
    data, sensitivity = cases.data, point.estimates["sensitivity"]
    positives, negatives = data.count_subjects(data.labels), data.count_subjects(~data.labels)
    wanted = max(FEWEST_USEFUL, CASES_PER_FEATURE * len(data.feature_names))
    warnings = [chance_warning(auc), DEMONSTRATION if cases.trained_on == "simulated" else None]
    if min(positives, negatives) < wanted:
        warnings.append(
            f"Too few cases to rely on: the rarer outcome has {min(positives, negatives)}, and "
            f"this model needs at least {wanted}. The true sensitivity may be as low as "
            f"{sensitivity.low:.0%}."
        )
    if target is not None and positives < positives_needed(target):
        warnings.append(
            f"A threshold for {percent(target)} sensitivity takes at least "
            f"{positives_needed(target)} {positive_cases(cases)} to find, and there are "
            f"{positives}. Expect it to miss more than that."
        )
    elif target is not None and sensitivity.value < target - _SENSITIVITY_SLACK:
        warnings.append(
            f"The threshold aimed at {percent(target)} sensitivity, but reached "
            f"{sensitivity.value:.0%} on held-out cases."
        )
    if gain.high < 0:
        warnings.append(f"Logistic regression did better, by {-gain.value:.3f} in AUC.")
    if uncovered_share > _UNCOVERED_LIMIT:
        warnings.append(
            f"{uncovered_share:.0%} of held-out cases were too unlike the training cases for the "
            "rules to cover. The figures include them, but in use they would get no score."
        )
    return [warning for warning in warnings if warning]


def protocol_warnings(cases: TrainingSet, experiments: "Sequence[Experiment]") -> list[str]:
    confusion = experiments[0].confusion
    warnings = [DEMONSTRATION] if cases.trained_on == "simulated" else []
    if min(confusion.positives, confusion.cases - confusion.positives) < FEWEST_USEFUL:
        warnings.append(
            f"Too few cases to rely on: the test set has {confusion.cases}, of which "
            f"{confusion.positives} are {positive_cases(cases)}. Another split can give very "
            "different figures."
        )
    if cases.group:
        warnings.append(
            f"Rows with the same “{cases.group}” stay together, but the intervals count each "
            "row as independent, and so are too narrow."
        )
    for experiment in experiments:
        whose = f"{experiment.name}: " if len(experiments) > 1 else ""
        if chance := chance_warning(experiment.auc):
            warnings.append(whose + chance)
        if (area := experiment.bootstrap["auc"]).is_degenerate:
            warnings.append(
                f"{whose}The bootstrap interval of the AUC is [{area.low:g}, {area.high:g}] only "
                f"because resampling cannot reorder {confusion.cases} cases. It is not "
                f"certainty: the score interval is {experiment.auc.low:.2f} to "
                f"{experiment.auc.high:.2f}."
            )
    return warnings


def percent(share: float) -> str:
    """Show a target as it was given: 95%, or 97.5%."""
    return f"{100 * share:g}%"
