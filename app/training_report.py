"""What there is to say about a newly trained model."""

from functools import partial

from ..models.evaluation import plots
from ..models.evaluation.dataset import FOLDS
from ..models.evaluation.intervals import Estimate
from ..models.evaluation.metrics import METRIC_NAMES, Confusion, count_text
from ..models.evaluation.screening import screen_features
from ..models.wording import amount
from ..thermal.features import FEATURE_LABELS
from .training import Trained
from .training_blocks import (
    Block,
    Charts,
    Grid,
    Report,
    Section,
    Text,
    Tile,
    Tiles,
    chart,
    limits,
    number,
    p_value,
    with_limits,
)
from .training_data import TrainingSet, describe_cases
from .training_rules_report import rule_sections
from .training_warnings import chance_warning, percent

BASELINE = "Logistic regression"
TRADE_OFF_TARGETS = (0.99, 0.95, 0.9, 0.85, 0.8, 0.7)
MAX_SCREENS_DRAWN = 15
RESEARCH_ONLY = (
    "These figures describe past cases, for research. No score can rule out a fracture, or "
    "decide whether a child has an X-ray."
)


def training_report(trained: Trained) -> Report:
    sections = [
        Section("Summary", partial(_summary, trained)),
        Section("Threshold", partial(_threshold, trained)),
        Section("Calibration", partial(_calibration, trained)),
        Section("Features", partial(screening_blocks, trained.cases)),
        *rule_sections(trained.model),
        Section("Method", partial(_method, trained)),
    ]
    return Report(trained.model.name, describe_cases(trained.cases), sections)


def describe_features(cases: TrainingSet) -> str:
    return f"Features: {', '.join(map(_label, cases.data.feature_names))}."


def screening_blocks(cases: TrainingSet) -> list[Block]:
    screens = {
        _label(screen.name): screen for screen in screen_features(cases.screened, cases.data.labels)
    }
    negative, positive = cases.outcomes.class_labels
    rows = [
        [
            name + (" (used)" if screen.name in cases.data.feature_names else ""),
            amount(screen.positive_median),
            amount(screen.negative_median),
            with_limits(screen.auc),
            p_value(screen.adjusted_p_value),
        ]
        for name, screen in screens.items()
    ]
    header = ["Feature", f"Median, {positive}", f"Median, {negative}", "AUC (95% interval)", "p"]
    note = (
        "Mann-Whitney tests, with Holm's correction. This table uses every case: choosing features "
        "by it and then training on the same cases makes the validation too hopeful."
    )
    drawn = dict(list(screens.items())[:MAX_SCREENS_DRAWN])
    caption = "With 95% intervals. Left of 0.5, positive cases have the lower values."
    return [
        Grid("How well each feature separates the outcomes", header, rows, note),
        Charts([chart("Each feature alone", caption, plots.draw_screening, drawn)]),
    ]


def _label(feature: str) -> str:
    return FEATURE_LABELS.get(feature, feature)


def _trade_names(cases: TrainingSet) -> tuple[str, str]:
    if cases.outcomes.is_xray:
        return "X-rays avoided", "Fractures missed"
    return "Below the threshold", "Positives missed"


def _summary(trained: Trained) -> list[Block]:
    validation, baseline, model = trained.validation, trained.baseline, trained.model
    estimates, confusion = trained.point.estimates, trained.point.confusion
    avoided, missed = _trade_names(trained.cases)
    mean = ", on average" if validation.repeats > 1 else ""

    def tile(name: str, estimate: Estimate, form: str) -> Tile:
        return Tile(name, number(estimate.value, form), f"95% CI {limits(estimate, form)}")

    tiles = [
        tile("AUC", validation.auc, ".2f"),
        tile("Sensitivity", estimates["sensitivity"], ".0%"),
        tile("Specificity", estimates["specificity"], ".0%"),
        Tile(avoided, count_text(confusion.unflagged), f"of {confusion.cases:,}{mean}"),
        Tile(missed, count_text(confusion.false_negatives), f"of {confusion.positives:,}{mean}"),
    ]
    curves = {
        f"This model, {validation.auc.value:.2f}": validation.roc,
        f"{BASELINE}, {baseline.auc.value:.2f}": baseline.roc,
    }
    charts = [
        chart(
            "ROC curve",
            "The mean of the folds' curves, with AUC.",
            plots.draw_roc,
            curves,
            confusion,
        ),
        chart(
            "Confusion matrix",
            "Held-out cases. Counts are means over the repeats.",
            plots.draw_confusion,
            confusion,
            model.class_labels,
        ),
    ]
    grave = chance_warning(validation.auc)
    blocks: list[Block] = [
        *(Text(words, "danger" if words == grave else "warning") for words in trained.warnings),
        Tiles(tiles),
        Charts(charts),
        _performance(trained),
        Text(f"{describe_features(trained.cases)} {_describe_threshold(trained)}"),
    ]
    if model.used_features != model.feature_names:
        kept = ", ".join(map(_label, model.used_features))
        blocks.append(Text(f"The cap on the number of rules kept only: {kept}.", "info"))
    if trained.cases.outcomes.is_xray:
        blocks.append(Text(RESEARCH_ONLY, "caption"))
    return blocks


def _performance(trained: Trained) -> Grid:
    validations = trained.validation, trained.baseline
    points = trained.point, trained.baseline_point
    rows = [["AUC", *(with_limits(validation.auc) for validation in validations)]]
    for name in ("sensitivity", "specificity", "precision", "npv", "accuracy"):
        rows.append([METRIC_NAMES[name], *(with_limits(p.estimates[name], ".0%") for p in points)])
    rows.append(["F1", *(number(point.confusion.metrics()["f1"]) for point in points)])
    rows.append(["Brier score", *(number(validation.brier, ".3f") for validation in validations)])
    gain = trained.validation.auc_gain_over(trained.baseline)
    verdict = "Neither is shown to be better."
    if gain.low > 0 or gain.high < 0:
        verdict = "This model is better." if gain.low > 0 else f"{BASELINE} is better."
    note = f"Difference in AUC: {with_limits(gain, '+.3f')}. {verdict}"
    return Grid("On held-out cases, with 95% intervals", ["", "This model", BASELINE], rows, note)


def _describe_threshold(trained: Trained) -> str:
    settings, threshold = trained.settings, trained.model.threshold
    if settings.threshold is not None:
        return f"The threshold was fixed at {threshold:.3g}."
    return f"The threshold is {threshold:.3g}, for {percent(settings.sensitivity)} sensitivity."


def _threshold(trained: Trained) -> list[Block]:
    validation, chosen = trained.validation, trained.point.confusion
    targets = sorted({*TRADE_OFF_TARGETS, trained.settings.sensitivity}, reverse=True)
    points = {percent(target): validation.at_sensitivity(target) for target in targets}
    names = _trade_names(trained.cases)
    rows = [
        [
            name,
            f"{point.threshold:.3g}",
            with_limits(point.estimates["sensitivity"], ".0%"),
            with_limits(point.estimates["specificity"], ".0%"),
            *_trade_counts(point.confusion),
        ]
        for name, point in points.items()
    ]
    avoided, missed = _trade_counts(chosen)
    story = f"{avoided} cases fell below it, and with them {missed} positive cases."
    if trained.cases.outcomes.is_xray:
        story = (
            f"Had only children at or above it been X-rayed, {avoided} X-rays would have been "
            f"avoided and {missed} fractures missed."
        )
    charts = [
        chart(
            f"{names[0]} against {names[1].lower()}",
            "Each point is a target sensitivity.",
            plots.draw_trade_off,
            {name: point.confusion for name, point in points.items()},
            chosen,
            names,
        ),
        chart(
            "Scores by outcome",
            "Each case's mean score when it was held out.",
            plots.draw_scores,
            validation.data.labels,
            validation.scores.mean(axis=0),
            trained.model.threshold,
            trained.model.class_labels,
        ),
    ]
    note = (
        "Each fold was judged at a threshold chosen without its cases, so a target can be missed. "
        "Counts are means over the repeats. To use another target, train again with it."
    )
    header = ["Target", "Threshold", "Sensitivity", "Specificity", *names]
    return [
        Text(f"{_describe_threshold(trained)} {story}", "info"),
        Charts(charts),
        Grid("By target sensitivity", header, rows, note),
        *([Text(RESEARCH_ONLY, "caption")] if trained.cases.outcomes.is_xray else []),
    ]


def _trade_counts(confusion: Confusion) -> tuple[str, str]:
    return (
        f"{count_text(confusion.unflagged)} of {confusion.cases:,}",
        f"{count_text(confusion.false_negatives)} of {confusion.positives:,}",
    )


def _calibration(trained: Trained) -> list[Block]:
    validation = trained.validation
    share = float(validation.data.labels.mean())
    words = (
        f"The Brier score is {validation.brier:.3f}; lower is better. {BASELINE} has "
        f"{trained.baseline.brier:.3f}, and giving every case the same score would have "
        f"{share * (1 - share):.3f}. The mean score is {validation.scores.clip(0, 1).mean():.2f}, "
        f"and {share:.0%} of the cases are positive."
    )
    if not trained.model.rule_base.logistic:
        words += " This model's score is unbounded, and was cut to between 0 and 1 here."
    bins = {"This model": validation.calibration, BASELINE: trained.baseline.calibration}
    caption = "Held-out cases in groups of equal size, with 95% intervals. The diagonal is ideal."
    blocks: list[Block] = [
        Text(words),
        Charts([chart("Calibration", caption, plots.draw_calibration, bins)]),
    ]
    rows = []
    for name, among in trained.cases.subgroups.items():
        point = trained.settings.judge(validation, among)
        figures = (
            with_limits(point.estimates[key], ".0%") for key in ("sensitivity", "specificity")
        )
        rows.append(
            [name, f"{point.confusion.cases:,}", f"{point.confusion.positives:,}", *figures]
        )
    if rows:
        header = ["Subgroup", "Cases", "Positive", "Sensitivity", "Specificity"]
        blocks.append(Grid("By subgroup, with 95% intervals", header, rows))
    return blocks


def _method(trained: Trained) -> list[Block]:
    model, cases, repeats = trained.model, trained.cases, trained.validation.repeats
    settings = model.settings or {}
    together = f" Rows with the same “{cases.group}” stayed together." if cases.group else ""
    stop_at = None if model.rule_base.logistic else settings.get("target_mse")
    caption = "One faint line for each fold, and their median. Held-out cases were only watched."
    if settings.get("method") == "shrunk":
        caption += " This fit solves its outputs in the first epoch, so its curves are nearly flat."
    facts = {name.replace("_", " "): value for name, value in settings.items()}
    if cases.recipe:
        facts["feature recipe"] = cases.recipe.name
    facts |= {"trained on": model.trained_on, "fingerprint": model.fingerprint[:16]}
    return [
        Charts([chart("Learning curves", caption, plots.draw_curves, trained.curves, stop_at)]),
        Text(
            f"The cases were dealt into {FOLDS} folds, stratified by outcome, "
            f"{'once' if repeats == 1 else f'{repeats} times over'}.{together} Each fold was "
            "scored by a model whose scaling, rules, penalty and threshold came from the other "
            "folds alone. The final model was then trained on every case. The figures describe "
            "that procedure on cases like these, and are no substitute for a test on new ones."
        ),
        Text(
            "The AUC is the mean of the folds' own. Its interval is Newcombe's, with the variance "
            "doubled because the folds share training cases. Proportions have Clopper-Pearson "
            f"intervals. The rules did not cover {trained.uncovered_share:.0%} of held-out cases, "
            "which are counted here but would get no score in use."
        ),
        Grid("Settings", ["Setting", "Value"], [[k, str(v)] for k, v in facts.items()], "", 2),
    ]
