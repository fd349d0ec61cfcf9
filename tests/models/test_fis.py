import configparser
import re
from dataclasses import replace

import numpy as np
import pytest
import simpful

from tests.models.planted import fitted, wrists
from wristscan.models import AnfisClassifier, ModelError, fis_notes, to_fis


def evaluate(text, rows):
    """Read a .fis file's text into simpful, and let that work out the outputs."""
    sections, rule_lines = text.split("[Rules]\n")
    fis = configparser.ConfigParser()
    fis.read_string(sections)
    header = fis["System"]
    assert (header["Type"], header["AndMethod"], header["DefuzzMethod"]) == (
        "'sugeno'",
        "'prod'",
        "'wtaver'",
    )

    def functions(section, shape):
        for number in range(1, int(section["NumMFs"]) + 1):
            name, values = re.fullmatch(
                rf"'(\w+)':'{shape}',\[(.*)\]", section[f"MF{number}"]
            ).groups()
            yield name, [float(value) for value in values.split()]

    system = simpful.FuzzySystem(operators=["AND_PRODUCT"], show_banner=False, verbose=False)
    inputs, terms = [], []
    for j in range(int(header["NumInputs"])):
        section = fis[f"Input{j + 1}"]
        sets = dict(functions(section, "gaussmf"))
        inputs.append(section["Name"].strip("'"))
        terms.append(list(sets))
        shapes = [simpful.GaussianFuzzySet(mu, sigma, name) for name, (sigma, mu) in sets.items()]
        system.add_linguistic_variable(inputs[-1], simpful.LinguisticVariable(shapes))
    outputs = dict(functions(fis["Output1"], "linear"))
    for name, (*slopes, constant) in outputs.items():
        products = [f"({slope})*{variable}" for slope, variable in zip(slopes, inputs, strict=True)]
        system.set_output_function(name, "+".join([*products, f"({constant})"]))
    rules, weights = [], []
    for line in rule_lines.splitlines():
        numbers, output, weight = re.fullmatch(r"([\d ]+), (\d+) \((.+)\) : 1", line).groups()
        clauses = [
            f"({inputs[j]} IS {terms[j][number - 1]})"
            for j, number in enumerate(map(int, numbers.split()))
            if number
        ]
        rules.append(f"IF {' AND '.join(clauses)} THEN (y IS {list(outputs)[int(output) - 1]})")
        weights.append(float(weight))
    assert len(rules) == int(header["NumRules"])
    system.add_rules(rules)
    for row in rows:
        for variable, value in zip(inputs, row, strict=True):
            system.set_variable(variable, float(value))
        if set(weights) == {1}:
            yield system.Sugeno_inference(["y"])["y"]
        else:  # a weight in a .fis file scales the strength
            strengths = np.multiply(system.get_firing_strengths(), weights)
            yield np.average(np.array([*outputs.values()]) @ [*row, 1], weights=strengths)


@pytest.mark.parametrize("name", ["shrunk", "hybrid", "grid"])
def test_simpful_gets_our_output_from_the_file(name):
    model, rows = fitted(name), wrists(20, seed=1)[0]
    assert list(evaluate(to_fis(model), rows)) == pytest.approx(model.output(rows), abs=1e-10)
    assert any("log-odds" in note for note in fis_notes(model)) == (name == "shrunk")


def test_a_grid_shares_its_sets():
    assert to_fis(fitted("grid")).count("gaussmf") == 9


def test_the_notes_give_the_transform_of_a_logged_input():
    model, rows = fitted("logged"), wrists(20, seed=1)[0]
    inputs = rows.copy()
    found = re.findall(r"log\(1 \+ max\((\w+) - (\S+), 0\) / (\S+)\)", " ".join(fis_notes(model)))
    assert found
    for label, low, knee in found:
        j = model.feature_labels.index(label)
        inputs[:, j] = np.log(1 + np.maximum(rows[:, j] - float(low), 0) / float(knee))
    assert list(evaluate(to_fis(model), inputs)) == pytest.approx(model.output(rows), abs=1e-10)


@pytest.mark.parametrize("init", ["kmeans", "random"])
def test_constant_features_and_awkward_names_survive(init):
    rows, y = wrists()
    rows[:, 1] = 7
    model = AnfisClassifier(init=init).fit(rows, y).model_
    model = replace(model, name="Bob's\n[model]", feature_names=("a'b", "a b", "°"))
    rows[:, 1] = 8
    assert list(evaluate(to_fis(model), rows[:5])) == pytest.approx(model.output(rows[:5]))


def test_a_gwo_fnn_is_refused():
    with pytest.raises(ModelError, match="GWO-FNN cannot"):
        to_fis(fitted("or"))
