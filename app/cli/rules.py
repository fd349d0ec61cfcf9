"""``wristscan rules``: a model's rules in words, as JSON, or as a MATLAB .fis file."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...resources import EMBEDDED_MODEL
from ..errors import InputError
from ..outputs import check_output
from .terminal import print_json

if TYPE_CHECKING:
    from ...models import FuzzyModel, Rule

SHOWN_RULES = 30
DEMONSTRATION = "This is a demonstration: it learnt from simulated wrists, not from patients."
SOURCES = {"simulated": "simulated cases", "xray": "cases with X-ray outcomes", "table": "rows"}


@click.command("rules")
@click.argument(
    "model_file", metavar="[MODEL.json]", required=False, type=click.Path(path_type=Path)
)
@click.option(
    "--all", "show_all", is_flag=True, help=f"Print every rule, not just the top {SHOWN_RULES}."
)
@click.option("--json", "as_json", is_flag=True, help="Print every rule as JSON.")
@click.option(
    "--fis",
    metavar="OUT.fis",
    type=click.Path(path_type=Path),
    help="Export an ANFIS for MATLAB or Octave instead of printing it.",
)
def command(model_file: Path | None, show_all: bool, as_json: bool, fis: Path | None) -> None:
    """Print a model's rules in words, or export them.

    With no file, shows the embedded demonstration model.
    """
    from ...models import load_model

    source = model_file or EMBEDDED_MODEL
    model = load_model(source)
    notes = [] if fis is None else _export(model, fis, source)
    if as_json:
        print_json(_as_json(model))
    elif fis is None:
        notes = _in_words(model, None if show_all else SHOWN_RULES)
    if notes:
        click.echo("\n".join(notes), err=as_json)


def _export(model: "FuzzyModel", path: Path, source: Path) -> list[str]:
    from ...models import fis_notes, save_fis

    check_output(path, source)
    if path.suffix.lower() != ".fis":
        raise InputError(f"{path.name} does not end in .fis. Try {path.stem}.fis.")
    save_fis(model, path)
    warning = [DEMONSTRATION] if model.is_demonstration else []
    return [f"Wrote {model.n_rules} rules to {path}.", *warning, *fis_notes(model)]


def _as_json(model: "FuzzyModel") -> dict[str, Any]:
    from ...models import interpret

    measures = interpret(model)
    facts = (
        "name kind trained_on is_demonstration fingerprint class_labels threshold "
        "n_cases n_positive feature_names used_features"
    )
    return {
        "model": {name: getattr(model, name) for name in facts.split()},
        "rules": [asdict(rule) for rule in model.rules],
        "interpretability": measures.means | {"completeness": measures.completeness},
    }


def _in_words(model: "FuzzyModel", limit: int | None) -> list[str]:
    negative, positive = model.class_labels
    lines = [
        click.style(model.name, bold=True),
        f"{model.kind.upper()} with {model.n_rules:,} rules, trained on {model.n_cases:,} "
        f"{SOURCES[model.trained_on]} ({positive}: {model.n_positive:,}; "
        f"{negative}: {model.n_cases - model.n_positive:,}).",
    ]
    if model.is_demonstration:
        lines.append(DEMONSTRATION)
    pairs = zip(model.feature_names, model.feature_labels, strict=True)
    if unused := [label for name, label in pairs if name not in model.used_features]:
        lines.append(f"Left out to keep the rules few: {', '.join(unused)}.")
    rules = sorted(model.rules, key=lambda rule: -rule.impact)[:limit]
    for rule in rules:
        lines += ["", *_describe(rule, model)]
    if len(rules) < model.n_rules:
        lines += ["", f"These are the {len(rules)} rules of most impact; --all prints the rest."]
    return [
        *lines,
        "",
        "Impact is a rule's part of all the pushes on the training cases' scores.",
        f"A rule leans toward {positive} when that is commoner under it than in all the cases.",
    ]


def _describe(rule: "Rule", model: "FuzzyModel") -> list[str]:
    from ...models.wording import amount, leaning

    where = ", ".join(
        f"{each.label} {amount(each.centre, model.feature_units[each.feature])}"
        + (f" (weight {each.weight:.2f})" if model.kind == "gwo-fnn" else "")
        for each in rule.conditions
    )
    output = "output there" if model.kind == "anfis" else "output weight"
    return [
        click.style(f"Rule {rule.index + 1}: {rule.text}", bold=True),
        f"  Impact {rule.impact:.3f}; its cases lean {leaning(rule.label)}.",
        f"  Centred on {where}; {output} {rule.output:+.2f}.",
    ]
