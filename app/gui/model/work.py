"""The page's slow work, which runs off the interface thread and knows nothing of widgets."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

from ....models import FuzzyModel
from ....thermal.features import RECIPE_NAMES
from ....thermal.progress import Steps
from ... import training_columns as columns
from ...errors import InputError
from ...tables import label_key
from ...training_blocks import Report
from ...training_data import Choices, Source, TrainingSet, open_store, open_table, prepare
from ...training_labels import XRAY_COLUMN, class_labels, usual_positive
from ...training_settings import Settings

MAX_LABELS_OFFERED = 50
_REMEDIES = {
    "target": "Choose the column that holds the outcome.",
    "positive": "Choose the outcome to find.",
    "negative": "Correct it, or tick “Every other label is negative”.",
    "group": "If both are one child's, choose that column under “Child”.",
    "recipe": "Choose a recipe.",
}


@dataclass(frozen=True)
class Method:
    name: str
    description: str
    kind: str = "anfis"
    parameters: dict[str, Any] = field(default_factory=dict)
    is_protocol: bool = False


_AS_PUBLISHED = "The paper's nine narrow rules. They overfit a small study."
_WOLVES = "One rule for each combination of fuzzy sets, weighted by the Grey Wolf Optimizer."
_PROTOCOL = "Its three experiments, each tested once on a fifth of the cases at a threshold of 0.5."
METHODS = (
    Method("ANFIS (recommended)", "Nine readable rules, restrained to suit a small study."),
    Method("ANFIS, hybrid training", _AS_PUBLISHED, "anfis", {"method": "hybrid", "sigma": 0.1}),
    Method(
        "ANFIS, gradient training", _AS_PUBLISHED, "anfis", {"method": "gradient", "sigma": 0.1}
    ),
    *(
        Method(f"GWO-FNN, {neuron.title()} neurons", _WOLVES, "gwo-fnn", {"neuron": neuron})
        for neuron in ("or", "and", "uni")
    ),
    Method(
        "GWO-FNN, penalised fit",
        "Or neurons, with weights that do not depend on a random search.",
        "gwo-fnn",
        {"solver": "penalised"},
    ),
    *(
        Method(f"The paper's protocol, {method}", _PROTOCOL, "anfis", {"method": method}, True)
        for method in ("gradient", "hybrid")
    ),
)


@dataclass(frozen=True)
class Plan:
    """What a source offers, the choices with their defaults filled in, and what they come to."""

    choices: Choices
    columns: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()  # empty for X-ray outcomes, which need no choice
    candidates: tuple[str, ...] = ()
    recipes: tuple[str, ...] = ()
    cases: TrainingSet | None = None
    problem: str = ""
    needs: str = ""  # the choice that would solve the problem
    is_empty: bool = False


@dataclass(frozen=True)
class Result:
    report: Report
    models: list[FuzzyModel]
    table: Path | None


def make_plan(path: Path | None, choices: Choices, *, default_features: bool) -> Plan:
    source = _open(path)
    table = source.table
    target = choices.target or (table.header(XRAY_COLUMN) if table.has(XRAY_COLUMN) else None)
    group = choices.group or columns.group_column(table)
    candidates = columns.candidate_features(table, target, group)
    features = [name for name in choices.features if name in candidates]
    if default_features:
        features = columns.default_features(table, target, group)
    is_xray = target is not None and table.has(XRAY_COLUMN) and target == table.header(XRAY_COLUMN)
    labels = class_labels(table, target) if target and not is_xray else {}
    positive = choices.positive or labels.get(usual_positive(labels) or "")
    used = set(map(label_key, set(table.texts("recipe")))) if table.has("recipe") else set()
    recipes = tuple(name for name in RECIPE_NAMES if name in used)
    plan = Plan(
        replace(choices, target=target, positive=positive, group=group, features=features),
        columns=tuple(filter(None, table.columns)),
        labels=tuple(labels.values())[:MAX_LABELS_OFFERED],
        candidates=tuple(candidates),
        recipes=recipes if len(recipes) > 1 else (),
        is_empty=not table.rows,
    )
    if candidates and not features:
        return replace(plan, problem="Tick at least one feature.", needs="features")
    try:
        return replace(plan, cases=prepare(source, plan.choices))
    except columns.ChoiceError as error:
        problem = _REMEDIES[error.choice]
        if error.choice not in ("target", "positive"):
            problem = f"{error.problem} {problem}"
        return replace(plan, problem=problem, needs=error.choice)
    except InputError as error:
        return replace(plan, problem=str(error))


def load_libraries() -> Steps[None]:
    """Import what takes a second or two, so that the window need not wait for it."""
    for name in ("matplotlib.figure", "...training_report"):
        import_module(name, __package__)
        yield 1.0


def run_training(
    path: Path | None,
    choices: Choices,
    method: Method,
    settings: Settings,
    on_curve: Callable[[Any], object],
) -> Steps[Result]:
    """Read the cases afresh, so that a child withdrawn a moment ago is not among them."""
    yield 0.0
    from ...training import run_protocol, train
    from ...training_protocol_report import protocol_report
    from ...training_report import training_report

    cases = prepare(_open(path), choices)
    if method.is_protocol:
        protocol = yield from run_protocol(cases, on_curve=on_curve, **method.parameters)
        result = Result(protocol_report(protocol), protocol.models, path)
    else:
        trained = yield from train(cases, settings, on_curve)
        result = Result(training_report(trained), [trained.model], path)
    yield from load_libraries()
    return result


def _open(path: Path | None) -> Source:
    if path is None:
        return open_store()
    status = path.stat()
    return _open_version(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=1)
def _open_version(path: Path, _modified_ns: int, _size: int) -> Source:
    return open_table(path, Choices())
