"""Tables of cases for the training tests, and the tests of which rows and columns may train."""

import numpy as np
import pytest

from wristscan.app import InputError
from wristscan.app.tables import write_csv
from wristscan.app.training_data import Choices, open_table, prepare
from wristscan.thermal.features import FEATURE_NAMES, Recipe


def exam_rows(count=40, gap=2.5, source="camera"):
    """Rows as `batch` writes them, in which a fracture raises the Std."""
    rng = np.random.default_rng(0)
    rows = []
    for number in range(count):
        fractured = number % 2 == 0
        features = {name: round(rng.normal(1, 0.1), 4) for name in FEATURE_NAMES}
        features["std"] += 0.1 * gap * fractured
        rows.append(
            {"id": f"WS-{number}", "xray": "fracture" if fractured else "sprain", **features}
            | {"score": float(fractured), "no_result": "", "sex": "female" if number < 10 else "M"}
            | {"recipe": "averaged-grid", "source": source, "wrist_width_px": 80 + number}
        )
    return rows


def save(folder, rows, name="cases.csv"):
    write_csv(folder / name, list(rows[0]), rows)
    return folder / name


@pytest.fixture
def cases(tmp_path):
    def read(rows, **choices):
        return prepare(open_table(save(tmp_path, rows), Choices(**choices)), Choices(**choices))

    return read


def plain_rows(labels):
    rng = np.random.default_rng(0)
    return [{"size": rng.normal(), "class": label} for label in labels]


@pytest.mark.parametrize("choices", [{}, {"target": "X-ray", "positive": "Fracture"}])
def test_a_batch_table_needs_no_choices_and_only_settled_rows_train(cases, choices):
    rows = exam_rows(46)
    for row, label in zip(rows[40:], ["Uncertain", "not  imaged", "", "pending"], strict=False):
        row["xray"] = label
    rows[44]["no_result"], rows[45]["iqr"] = "moved", ""
    found = cases(rows, **choices)
    assert found.data.feature_names == ("std", "iqr", "kurtosis")
    assert (len(found.data), found.data.labels.sum()) == (40, 20)
    assert found.left_out == {
        "uncertain": 1,
        "not imaged": 1,
        "awaiting X-ray": 2,
        "no result": 1,
        "missing a value": 1,
    }
    assert (found.trained_on, found.recipe) == ("xray", Recipe("averaged-grid", 99.5))
    assert set(found.screened) == set(FEATURE_NAMES)
    assert {name: chosen.sum() for name, chosen in found.subgroups.items()} == {
        "Female": 10,
        "Male": 30,
    }


@pytest.mark.parametrize(
    ("source", "choices", "trained_on"),
    [
        (" Simulated", {}, "simulated"),
        ("simulated", {"target": "sex", "positive": "m"}, "simulated"),
        ("", {}, "table"),
        ("camera", {"target": "sex", "positive": "m"}, "table"),
        ("camera", {"positive": "sprain"}, "table"),
        ("camera", {"positive": "fracture", "negative": "sprain"}, "xray"),
    ],
)
def test_one_row_decides_what_a_model_may_claim(cases, source, choices, trained_on):
    rows = exam_rows()
    rows[7]["source"] = source
    assert cases(rows, **choices).trained_on == trained_on


def test_one_exam_under_two_ids_is_refused(cases):
    rows = exam_rows()
    rows[0] |= {"std": 0.2154, "iqr": 0.3173, "kurtosis": 2.4215}
    with pytest.raises(InputError, match=r"Rows 2 and 42 .* one exam"):
        cases([*rows, rows[0] | {"id": "case-1"}])
    rows[0] |= {"std": 0.2, "iqr": 0.3, "kurtosis": 2.4}
    assert len(cases([*rows, rows[0] | {"id": "case-1"}]).data) == 41


def test_an_empty_feature_is_named(cases):
    with pytest.raises(InputError, match="“iqr” lacks 40 values"):
        cases([row | {"iqr": ""} for row in exam_rows()])


def test_a_cohort_stays_a_demonstration_without_its_source_column(cases):
    rows = [{name: row[name] for name in ("id", "xray", *FEATURE_NAMES)} for row in exam_rows()]
    assert cases(rows).trained_on == "table"
    rows[3]["id"] = "sim7-0004"
    assert cases(rows).trained_on == "simulated"


def test_a_batch_table_trains_with_any_label_that_batch_takes_and_after_r(cases):
    rows = [row | {"no_result": "NA"} for row in exam_rows()]
    rows[1]["xray"], rows[3]["xray"] = "no-fracture", "Awaiting X-ray"
    assert cases(rows).left_out == {"awaiting X-ray": 1}


@pytest.mark.parametrize("label", ["Awaiting X-ray", "not-imaged", "equivocal", "Unclear"])
def test_a_common_unsettled_label_is_left_out(cases, label):
    found = cases(plain_rows(["fracture", "sprain", label] * 8), target="class")
    assert (len(found.data), sum(found.left_out.values())) == (16, 8)


@pytest.mark.parametrize(
    "labels", [["yes", "no", "Y"], ["fracture", "sprain", "Buckle fracture"], ["1", "0", "true"]]
)
def test_another_word_for_positive_is_never_taken_as_negative(cases, labels):
    with pytest.raises(InputError, match=f"Row 4 .*“{labels[2]}” is an unknown label"):
        cases(plain_rows(labels * 8), target="class", positive=labels[0])


@pytest.mark.parametrize("header", ["Patient No.", "Child #", "subject_code"])
def test_a_child_column_groups_rows_and_is_no_feature(cases, header):
    rows = [row | {header: at // 2} for at, row in enumerate(plain_rows([0, 0, 1, 1] * 6))]
    found = cases(rows, target="class")
    assert (found.group, found.data.feature_names) == (header, ("size",))


def test_unsettled_outcomes_are_never_negative_in_any_column(cases):
    labels = ["Yes", "no "] * 6 + ["uncertain", "Not imaged", "pending", "NA"]
    found = cases(plain_rows(labels), target="class")
    assert (len(found.data), sum(found.left_out.values())) == (12, 4)
    assert found.outcomes.class_labels == ("class no", "class Yes")


def test_several_common_labels_are_one_against_the_rest(cases):
    found = cases(plain_rows(["oak", "ash", "yew"] * 6), target="class", positive="ASH")
    assert (found.data.labels.sum(), found.outcomes.negative) == (6, "not ash")
    rare = plain_rows(["oak", "ash"] * 6 + ["yew"])
    for negative in ("rest", "oak, yew"):
        assert len(cases(rare, target="class", positive="ash", negative=negative).data) == 13


def test_ids_scores_and_row_counters_are_never_default_features(cases):
    rows = plain_rows([1, 0.0] * 6)
    for number, row in enumerate(rows):
        row |= {"PatientID": 7 * number, "risk score": number / 9, "n": number + 1, "note": "x"}
        row |= {"number_of_warts": number % 5, "valid": number % 3}
    found = cases(rows, target="class")
    assert found.data.feature_names == ("size", "number_of_warts", "valid")


def test_a_childs_rows_are_grouped(cases):
    rows = [row | {"Child": f"c{number // 2}"} for number, row in enumerate(exam_rows())]
    rows[1]["Child"] = " C0"
    found = cases(rows)
    assert found.group == "Child"
    assert (found.data.groups[::2] == found.data.groups[1::2]).all()
    rows = exam_rows()
    rows[4]["id"] = "ws-2"
    assert len(set(cases(rows, group="id").data.groups)) == 39


@pytest.mark.parametrize(
    ("changes", "choices", "message"),
    [
        ({"xray": "fractrue"}, {}, "Row 6 .*“fractrue” is not a known outcome"),
        ({"sex": "femail"}, {"target": "sex", "positive": "m"}, "Row 6 .*“femail” is an unknown"),
        ({"id": "ws-2"}, {}, "Row 6 .*“ws-2” is already in row 4.*--group"),
        ({"id": "ws-2", "sex": "M"}, {"group": "sex"}, "already in row 4, with another"),
        ({"id": ""}, {"group": "id"}, "Row 6 .*empty"),
        ({"source": "simulted"}, {}, "Row 6 .*“simulted” is not a known label"),
        ({"std": "0.1x"}, {}, "Row 6 .*“0.1x” is not a number"),
        ({"recipe": "single-grid"}, {}, "measured in different ways: 39 .* and 1"),
        ({}, {"features": ["std", "score"]}, "“score” is a copy of the outcome"),
        ({}, {"features": ["std", "XRAY"]}, "is the outcome"),
        ({}, {"features": ["sdt"]}, "no column “sdt”"),
        ({}, {"positive": "broken"}, "never “broken”"),
        ({}, {"target": "sex"}, "--positive"),
        ({}, {"target": "source", "positive": "camera"}, "one outcome"),
    ],
)
def test_refusals(cases, changes, choices, message):
    rows = exam_rows()
    rows[4] |= changes
    with pytest.raises(InputError, match=message):
        cases(rows, **choices)


def test_one_recipe_can_be_chosen_from_a_mix(cases):
    rows = exam_rows()
    rows[0]["recipe"] = "single-grid"
    assert cases(rows, recipe="averaged-grid").left_out == {"measured by another recipe": 1}


def test_too_few_cases_says_where_the_others_went(cases):
    rows = [row | {"xray": ""} for row in exam_rows()]
    with pytest.raises(InputError, match=r"Too few cases: 0 .*Left out: 40 awaiting X-ray"):
        cases(rows)
