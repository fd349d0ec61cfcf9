"""Export of an ANFIS as a Sugeno system in MATLAB's .fis format."""

import re
from collections.abc import Iterable
from os import PathLike

import numpy as np

from .arrays import Floats
from .errors import ModelError
from .model import FuzzyModel
from .rule_bases import SugenoRules


def to_fis(model: FuzzyModel) -> str:
    """The text of a .fis file whose output equals ``model.output``, from inputs in their own units.

    `fis_notes` says what the format cannot hold.
    """
    base, scaling = model.rule_base, model.scaling
    if not isinstance(base, SugenoRules):
        raise ModelError(
            "A GWO-FNN cannot be written as .fis, which has no weighted logic neurons. "
            "Export an ANFIS, or use this model's JSON."
        )
    logged, varies = scaling.knee > 0, scaling.span > 0
    origins, spans = np.where(logged, 0, scaling.low), np.where(varies, scaling.span, 1)
    slopes = base.coefficients[:, :-1] * varies / spans
    constants = base.coefficients[:, -1] - slopes @ origins
    # A constant feature is left out of every rule; its fixed membership becomes the rule's weight.
    weights = base.memberships(np.zeros((1, len(spans))))[0][:, ~varies].prod(axis=1)
    set_numbers = np.zeros(base.centres.shape, dtype=int)
    lines = [
        "[System]",
        f"Name='{_identifiers([model.name])[0]}'",
        "Type='sugeno'",
        "Version=2.0",
        f"NumInputs={len(spans)}",
        "NumOutputs=1",
        f"NumRules={model.n_rules}",
        "AndMethod='prod'",
        "OrMethod='probor'",
        "ImpMethod='prod'",
        "AggMethod='sum'",
        "DefuzzMethod='wtaver'",
    ]
    for j, name in enumerate(_input_names(model)):
        shapes = np.column_stack([base.centres[:, j], base.widths[:, j]])
        sets, first_rules, numbers = np.unique(
            shapes, axis=0, return_index=True, return_inverse=True
        )
        set_numbers[:, j] = (numbers + 1) * varies[j]
        words = _identifiers(model.rule_words[rule][j] for rule in first_rules)
        parameters = np.column_stack([sets[:, 1] * spans[j], origins[j] + sets[:, 0] * spans[j]])
        limits = origins[j] + spans[j] * np.array([-0.25, 1.25])
        lines += _variable(f"Input{j + 1}", name, limits, "gaussmf", words, parameters)
    lines += _variable(
        "Output1",
        "log_odds" if base.logistic else "model_score",
        np.array([-10, 10] if base.logistic else [0, 1]),
        "linear",
        [f"rule_{i + 1}" for i in range(model.n_rules)],
        np.column_stack([slopes, constants]),
    )
    lines += ["", "[Rules]"]
    for i, numbers in enumerate(set_numbers):
        lines.append(f"{' '.join(map(str, numbers))}, {i + 1} ({_spaced([weights[i]])}) : 1")
    return "\n".join(lines) + "\n"


def fis_notes(model: FuzzyModel) -> list[str]:
    """What a reader of the .fis file must do for themselves, one sentence each."""
    scaling = model.scaling
    notes = [
        f"The input {name} is log(1 + max({label} - {float(low)}, 0) / {float(knee)})."
        for name, label, low, knee in zip(
            _input_names(model), model.feature_labels, scaling.low, scaling.knee, strict=True
        )
        if knee > 0
    ]
    if model.rule_base.logistic:
        notes.append("The output is a log-odds: the score is 1 / (1 + exp(-output)).")
    return [*notes, "The file does not check whether the rules cover a case."]


def save_fis(model: FuzzyModel, path: str | PathLike[str]) -> None:
    from boltons.fileutils import atomic_save

    content = to_fis(model).encode()
    with atomic_save(str(path), overwrite_part=True) as file:
        file.write(content)


def _variable(
    section: str, name: str, limits: Floats, shape: str, names: list[str], parameters: Floats
) -> list[str]:
    head = ["", f"[{section}]", f"Name='{name}'", f"Range=[{_spaced(limits)}]"]
    return [*head, f"NumMFs={len(names)}"] + [
        f"MF{i + 1}='{names[i]}':'{shape}',[{_spaced(row)}]" for i, row in enumerate(parameters)
    ]


def _spaced(values: Iterable[float]) -> str:
    return " ".join(repr(float(value)).removesuffix(".0") for value in values)


def _input_names(model: FuzzyModel) -> list[str]:
    pairs = zip(model.feature_names, model.scaling.knee, strict=True)
    return _identifiers(f"log_{name}" if knee > 0 else name for name, knee in pairs)


def _identifiers(names: Iterable[str]) -> list[str]:
    """Distinct names without the quotes, spaces and brackets that would end a field."""
    taken: dict[str, None] = {}
    for name in names:
        stem = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")
        candidate = stem = stem if stem[:1].isalpha() else f"x{stem}"
        number = 1
        while candidate in taken:
            number += 1
            candidate = f"{stem}_{number}"
        taken[candidate] = None
    return list(taken)
