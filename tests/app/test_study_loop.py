"""From a simulated cohort to a new child scored by the site's own model."""

import json

import numpy as np

from wristscan.app import analyse, cases
from wristscan.app.tables import write_csv
from wristscan.models import load_model
from wristscan.thermal.progress import finish
from wristscan.thermal.simulation import write_cohort

from .cases.children import film, read_csv, run

SHUFFLES = 12
ONE_SHUFFLE_SD = 0.12  # of a cross-validated AUC on 40 cases


def validated_auc(*options):
    return json.loads(run("train", "--json", *options).stdout)["validation"]["auc"]


def test_from_a_cohort_to_a_new_child(tmp_path):
    truth = finish(write_cohort(tmp_path / "cohort", 40, seed=11, frames=1, suffix=".seq"))
    table = truth.with_name("no-outcomes.csv")
    write_csv(table, ["id", "recording", "injured"], read_csv(truth))
    run("batch", table, "--out", tmp_path / "features.csv", "--save", "--no-sheet")
    assert len(cases.list_cases(awaiting=True)) == 40
    first_scores = [case.score for case in cases.list_cases()]

    run("cases", "outcomes", truth)
    auc = validated_auc("--store", "--keep", "--name", "Our site", "--out", tmp_path / "ours.json")
    assert cases.active_model() is None
    run("cases", "activate", cases.list_models()[0].number)

    child = film(tmp_path / "new.seq")
    exam = json.loads(run("analyse", child, "--injured", "left", "--json").stdout)
    features = {name: [value] for name, value in exam["features"].items()}
    assert exam["score"] == load_model(tmp_path / "ours.json").score(features)[0]
    assert exam["score"] != analyse(child, "left").score
    assert (exam["model"]["name"], exam["model"]["trained_on"]) == ("Our site", "simulated")
    assert [case.score for case in cases.list_cases()] == first_scores

    rows, xrays = read_csv(tmp_path / "features.csv"), [row["xray"] for row in read_csv(truth)]

    def auc_with(outcomes, *options):
        labelled = (row | {"xray": xray} for row, xray in zip(rows, outcomes, strict=True))
        write_csv(tmp_path / "labelled.csv", list(rows[0]), labelled)
        return validated_auc(tmp_path / "labelled.csv", *options)

    assert auc_with(xrays) == auc
    # Outcomes planted on one feature must be found, or being at chance would prove nothing.
    spreads = np.array([float(row["std"] or "nan") for row in rows])
    planted = np.where(spreads > np.nanmedian(spreads), "fracture", "sprain").tolist()
    assert auc_with(planted, "--repeats", 1)["value"] > 0.9
    rng = np.random.default_rng(0)
    shuffled = [auc_with(rng.permutation(xrays).tolist(), "--repeats", 1) for _ in range(SHUFFLES)]
    mean = np.mean([figure["value"] for figure in shuffled])
    assert abs(mean - 0.5) < 3 * ONE_SHUFFLE_SD / SHUFFLES**0.5
    assert sum(figure["low"] > 0.5 for figure in shuffled) <= 2
