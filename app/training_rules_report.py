"""What there is to say about any model's rules, whether newly trained or read from a file."""

from collections.abc import Mapping
from functools import partial

from ..models import FuzzyModel
from ..models.arrays import Flags, Floats
from ..models.evaluation import rule_plots
from ..models.interpretability import activation_map, interpret
from .exam_model import describe_training
from .training_blocks import (
    UNDEFINED,
    Block,
    Chart,
    Charts,
    Grid,
    Report,
    Section,
    Text,
    Tile,
    Tiles,
    chart,
    number,
)

MAX_RULES_LISTED = 30
MAX_CONFLICTS_NAMED = 5
_PAIR_TABLES = {
    "similarity": "1 where two rules have the same conditions.",
    "consistency": "1 where two rules have the same output.",
    "distinguishability": "0 where two rules' sets have the same centres.",
}


def stored_model_report(model: FuzzyModel) -> Report:
    """Describe a model by what its file holds."""
    subtitle = (
        f"{model.kind.upper()} with {model.n_rules:,} rules on {', '.join(model.feature_labels)}, "
        f"from {model.n_cases:,} cases. Threshold {model.threshold:.3g}."
    )
    summary = Section("Summary", partial(_stored_summary, model))
    return Report(model.name, subtitle, [summary, *rule_sections(model, with_charts=False)])


def rule_sections(model: FuzzyModel, *, with_charts: bool = True) -> list[Section]:
    return [
        Section("Rules", lambda: [_rules(model), *([_rule_charts(model)] if with_charts else [])]),
        Section("Rule maps", partial(_maps, model)),
    ]


def stored_warnings(model: FuzzyModel) -> list[str]:
    if not model.validation:
        return ["This model's file holds no validation, so nothing is known of its accuracy."]
    warnings = model.validation.get("warnings")
    return list(map(str, warnings)) if isinstance(warnings, list) else []


def stored_figures(model: FuzzyModel) -> list[Tile]:
    """Read the validated figures. A file from elsewhere may hold anything in their place."""
    tiles = []
    for name, form in (("AUC", ".2f"), ("Sensitivity", ".0%"), ("Specificity", ".0%")):
        figure = (model.validation or {}).get(name.lower())
        if not isinstance(figure, Mapping):
            continue
        parts = [figure.get(key) for key in ("value", "low", "high")]
        texts = [number(part, form) for part in parts if isinstance(part, int | float)]
        if len(texts) == len(parts):
            tiles.append(Tile(name, texts[0], f"95% CI {texts[1]} to {texts[2]}"))
    return tiles


def surface_charts(model: FuzzyModel, rows: Floats, labels: Flags, whose: str) -> list[Chart]:
    features = rule_plots.surface_features(model)
    if features is None:
        return []
    held = " Other features are held at their medians." if len(model.used_features) > 2 else ""
    caption = f"With the {whose} cases. The line is the threshold.{held}"
    return [chart("Score surface", caption, rule_plots.draw_surface, model, features, rows, labels)]


def _stored_summary(model: FuzzyModel) -> list[Block]:
    origin = Text(describe_training(model), "warning" if model.is_demonstration else "info")
    blocks: list[Block] = [origin, *(Text(words, "warning") for words in stored_warnings(model))]
    if tiles := stored_figures(model):
        whose = "simulated cases" if model.is_demonstration else "its own study's cases"
        blocks += [Tiles(tiles), Text(f"Validated on {whose}.", "caption")]
    return [*blocks, _rule_charts(model)]


def _rules(model: FuzzyModel) -> Grid:
    listed = sorted(model.rules, key=lambda rule: -rule.impact)[:MAX_RULES_LISTED]
    rows = [
        [
            str(rule.index + 1),
            rule.text,
            rule.label or "neither",
            f"{rule.positive_share:.0%}",
            f"{rule.cases:,.1f}",
            f"{rule.impact:.1%}",
        ]
        for rule in listed
    ]
    note = (
        "A rule leans toward the outcome that is commoner under it than overall "
        f"({model.n_positive / model.n_cases:.0%} positive). Its impact is its share of all the "
        "pushes on the training cases' scores."
    )
    if len(listed) < model.n_rules:
        note += f" These are the {len(listed)} of {model.n_rules:,} rules with most impact."
    header = ["Rule", "If", "Leans toward", "Positive", "Cases", "Impact"]
    return Grid("Rules, by impact", header, rows, note, text_columns=3)


def _rule_charts(model: FuzzyModel) -> Charts:
    caption = "The ticks below are the training cases."
    if len(model.used_features) > rule_plots.MAX_SET_PANELS:
        caption += f" The first {rule_plots.MAX_SET_PANELS} features are shown."
    surface = surface_charts(model, model.sample_rows, model.sample_labels, "training")
    return Charts([*surface, chart("Fuzzy sets", caption, rule_plots.draw_sets, model)])


def _maps(model: FuzzyModel) -> list[Block]:
    measures, activations = interpret(model), activation_map(model)
    tiles = [
        Tile(name.capitalize(), UNDEFINED if mean is None else number(mean), "mean over pairs")
        for name, mean in measures.means.items()
    ]
    uncovered = f"{len(measures.uncovered_rows)} of {len(model.sample_rows)} below ε"
    tiles.append(Tile("Completeness", number(measures.completeness, ".0%"), uncovered))
    conflicts = [f"{a + 1} and {b + 1}" for a, b in measures.conflicts()]
    words = "No two rules have like conditions and unlike outputs."
    if conflicts:
        words = (
            f"Pairs of rules with like conditions and unlike outputs: {len(conflicts):,}. "
            f"The worst: {'; '.join(conflicts[:MAX_CONFLICTS_NAMED])}."
        )
    words += (
        " Completeness is the share of training cases on which some rule fires with a strength of "
        f"at least ε = {measures.epsilon:g}."
    )
    charts = [
        chart(
            name.capitalize(),
            caption,
            rule_plots.draw_pairs,
            getattr(measures, name),
            measures.rules,
        )
        for name, caption in _PAIR_TABLES.items()
    ]
    for title, caption, draw in (
        ("Activation map", "How strongly each rule fires.", rule_plots.draw_activations),
        ("Activations in 3-D", "On their first principal components.", rule_plots.draw_projection),
    ):
        charts.append(chart(title, caption, draw, model, activations))
    return [Tiles(tiles), Text(words), Charts(charts)]
