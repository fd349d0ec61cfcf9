"""``wristscan train``: validate a model on labelled cases, then fit it to all of them."""

from pathlib import Path
from typing import Any

import click

from ..training_options import SEED, Job, table_options
from .options import PATH
from .terminal import run_with_progress

_COUNT = click.IntRange(min=1)
_METHODS = {"anfis": ("shrunk", "hybrid", "gradient"), "gwo-fnn": ("gwo", "penalised")}
# Each option's name among the parameters of the classifiers that take it.
_SHARED = {"log_skewed": "log_skewed", "balanced": "class_weight"}
_PARAMETERS = {
    "anfis": _SHARED
    | {name: name for name in ("method", "init", "layout", "sigma")}
    | {"rules": "n_rules", "epochs": "max_epochs"},
    "gwo-fnn": _SHARED
    | {"method": "solver", "neuron": "neuron", "sets": "n_sets", "prune": "prune"}
    | {"rules": "max_rules", "epochs": "max_iter"},
}


def _share(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    from ..table_numbers import parse_number

    value = parse_number(text.removesuffix("%").strip()) or 0
    share = value / 100 if value > 1 or text.endswith("%") else value
    if not 0.5 <= share < 1:
        raise click.BadParameter("give from 50% up to, but not including, 100%: 0.95 or 95%.")
    return share


def _width(_context: click.Context, _option: click.Parameter, text: str | None) -> object:
    return text if text in (None, "half-gap") else click.FLOAT(text)


@click.command()
@table_options
@click.option("--out", type=PATH, metavar="MODEL.json", help="Where to write the model.")
@click.option("--keep", is_flag=True, help="Add the model to the case store, not yet active.")
@click.option("--name", metavar="TEXT", help="Shown beside the model's scores.")
@click.option(
    "--sensitivity",
    metavar="SHARE",
    callback=_share,
    help="The target that sets the threshold.  [default: 0.95]",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    help="A fixed threshold, in place of a target.",
)
@click.option(
    "--model",
    "kind",
    type=click.Choice(list(_METHODS), case_sensitive=False),
    default="anfis",
    show_default=True,
)
@click.option(
    "--method",
    type=click.Choice([method for methods in _METHODS.values() for method in methods]),
    help="The first three train an ANFIS, the others a GWO-FNN.  [default: shrunk, or gwo]",
)
@click.option(
    "--rules", type=_COUNT, help="An ANFIS's rules [9], or the cap on a GWO-FNN's [1024]."
)
@click.option("--epochs", type=_COUNT, help="The most epochs, or steps of the wolves.")
@click.option(
    "--init", type=click.Choice(["kmeans", "fcm", "random"]), help="ANFIS: first centres."
)
@click.option("--layout", type=click.Choice(["scatter", "grid"]), help="ANFIS: layout of rules.")
@click.option("--sigma", metavar="WIDTH|half-gap", callback=_width, help="ANFIS: set width [0.3].")
@click.option("--neuron", type=click.Choice(["or", "and", "uni"]), help="GWO-FNN: logic neuron.")
@click.option(
    "--sets", type=click.IntRange(2, 100), help="GWO-FNN: fuzzy sets on each feature [4]."
)
@click.option(
    "--prune", type=click.FloatRange(0, 1), help="GWO-FNN: drop rules that correlate this well."
)
@click.option(
    "--log-skewed", is_flag=True, default=None, help="Put skewed features on a log scale."
)
@click.option("--balanced", flag_value="balanced", default=None, help="Weight both outcomes alike.")
@click.option(
    "--repeats",
    type=click.IntRange(1, 100),
    help="Of the cross-validation.  [default: 5; fewer above 200 cases]",
)
@click.option("--seed", type=SEED, default=0, show_default=True)
def command(
    job: Job,
    out: Path | None,
    keep: bool,
    name: str | None,
    sensitivity: float | None,
    threshold: float | None,
    kind: str,
    repeats: int | None,
    seed: int,
    **tuning: Any,
) -> None:
    """Train and validate a model on a CSV or XLSX table, or on the saved cases.

    The figures come from nested cross-validation, beside logistic regression, and are stored in
    the model. A table from `wristscan batch` needs no other option:

    \b
        wristscan train features.csv --out model.json --report model.html
    """
    if sensitivity and threshold:
        raise click.UsageError("Give --sensitivity or --threshold, not both.")
    parameters = _parameters(kind, tuning)
    job.check_outputs(out)
    cases = job.read_cases()

    from ..training import train
    from ..training_report import training_report
    from ..training_settings import DEFAULT_SENSITIVITY, Settings

    target = sensitivity or DEFAULT_SENSITIVITY
    settings = Settings(kind, parameters, target, threshold, repeats, seed, name)
    trained = run_with_progress(train(cases, settings), "Validating")
    model, stored_as = trained.model, None
    if keep:
        from ..cases import add_model

        stored_as = add_model(model)
    if out:
        model.save(out)
    figures = {
        "model": {"name": model.name, "kind": model.kind, "trained_on": model.trained_on},
        "features": model.feature_names,
        "used_features": model.used_features,
        "threshold": model.threshold,
        "stored_as": stored_as,
        "validation": model.validation,
    }
    job.present(training_report(trained), lambda: figures, sections=1)
    if job.as_json:
        return
    if out:
        click.echo(f"Wrote the model to {out}.")
    if keep:
        click.echo(f"Kept as model {stored_as}. To use it: wristscan cases activate {stored_as}")
    if not (out or keep):
        click.echo("The model was not saved. Add --out MODEL.json, or --keep.")


def _parameters(kind: str, tuning: dict[str, Any]) -> dict[str, Any]:
    given = {option: value for option, value in tuning.items() if value is not None}
    if foreign := [option for option in given if option not in _PARAMETERS[kind]]:
        raise click.UsageError(f"--{foreign[0]} does not apply to --model {kind}.")
    if given.get("method", _METHODS[kind][0]) not in _METHODS[kind]:
        raise click.UsageError(f"--model {kind} takes --method {', '.join(_METHODS[kind])}.")
    return {_PARAMETERS[kind][option]: value for option, value in given.items()}
