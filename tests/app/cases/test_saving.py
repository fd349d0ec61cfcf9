import hashlib
import os
import stat
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wristscan.app import InputError, analyse, cases, examine
from wristscan.app.cases.pictures import pack, unpack
from wristscan.app.cases.records import CaseSummary, parse_outcome, sort_cases
from wristscan.app.cases.saving import OtherSideError
from wristscan.app.cases.settings import store_path
from wristscan.app.exam_model import embedded_model
from wristscan.thermal.features import Recipe
from wristscan.thermal.progress import finish

from .children import exam, film, other_model, view


def assert_same(ours, theirs):
    """Walk the dataclasses themselves, so that a field that the store forgets is caught."""
    if is_dataclass(theirs):
        for field in fields(theirs):
            assert_same(getattr(ours, field.name), getattr(theirs, field.name))
    elif isinstance(theirs, np.ndarray):
        np.testing.assert_array_equal(ours, theirs, strict=True)
    elif isinstance(theirs, tuple):
        assert isinstance(ours, tuple)
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        assert ours == theirs


@pytest.mark.parametrize("changes", [{}, {"frames": 1}, {"fault": "saturated"}, {"fault": "empty"}])
def test_an_average_is_stored_without_loss(changes):
    average = view(**changes)
    limbs = tuple(replace(limb, dropped={0: "moved"}) for limb in average.limbs)
    average = replace(
        average, limbs=limbs, info=replace(average.info, mirrored=True, warnings=("é",))
    )
    assert_same(unpack(pack(average)), average)
    assert pack(unpack(pack(average))) == pack(average)


def test_the_stored_form_names_every_field():
    for value in (view(), view().info, view().limbs[0], view().limbs[0].wrist):
        header, arrays = pack(view())
        for field in fields(value):
            assert f'"{field.name}"' in header or field.name.encode() in arrays


def test_reading_never_creates_a_store(private_home):
    assert (cases.active_model(), cases.is_blinded(), cases.list_cases()) == (None, False, [])
    assert (cases.list_models(), cases.read_log(), cases.training_set().rows) == ([], [], [])
    assert not list(private_home.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_the_store_is_for_its_user_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("WRISTSCAN_HOME", str(tmp_path / "new #1?"))
    cases.save_exam(exam(), "A")
    assert stat.S_IMODE(store_path().stat().st_mode) == 0o600
    assert stat.S_IMODE(store_path().parent.stat().st_mode) == 0o700


def test_an_exam_reopens_exactly_without_its_recordings(tmp_path):
    paths = [film(tmp_path / f"{side}.seq", hands=side) for side in ("left", "right")]
    hashes = tuple(hashlib.sha256(path.read_bytes()).hexdigest() for path in paths)
    proposed = analyse(paths[0], "left", other=paths[1], emissivity=0.98)
    drawn = {"left": proposed.wrists["left"].placement.region.moved(1.3, -2.7)}
    made = examine(proposed.views, "left", regions=drawn, swap_sides=False)
    details = cases.Details(9.5, "female", 2.0, False, None, 21.5)
    number = cases.save_exam(made, "WS-1", paths, details=details)
    for path in paths:
        path.unlink()

    assert made.score not in (None, proposed.score)
    assert cases.open_exam(number).to_json() == made.to_json()
    case = cases.get_case("  ws-1 ")
    assert (case.details, case.exams[0].recording_sha256) == (details, hashes)
    assert case.exams[0].features == made.features


def test_the_recipe_is_kept():
    made = examine(exam().views, "left", recipe=Recipe("single-grid"))
    assert made.features != exam().features
    assert cases.open_exam(cases.save_exam(made, "A")).to_json() == made.to_json()


def test_saving_twice_adds_nothing():
    number = cases.save_exam(exam(), "A")
    log = cases.read_log()
    assert cases.save_exam(cases.open_exam(number), "a") == number
    assert cases.read_log() == log


def test_saving_the_proposed_regions_again_does_not_undo_a_correction():
    cases.save_exam(exam(), "A")
    drawn = {"left": exam().wrists["left"].placement.region.moved(0, 4)}
    corrected = cases.save_exam(examine(exam().views, "left", regions=drawn), "A")
    cases.save_exam(exam(), "A")
    assert cases.get_case("A").exam_number == corrected


def test_one_recording_cannot_show_two_children(tmp_path):
    path = film(tmp_path / "child.seq")
    number = cases.save_exam(analyse(path, "left"), "A", [path])
    with pytest.raises(InputError, match="already saved for “A”"):
        cases.save_exam(analyse(path, "right", emissivity=0.95), "B", [path])
    with pytest.raises(InputError, match="already saved for “A”"):
        cases.save_exam(cases.open_exam(number), "B")
    assert [case.study_id for case in cases.list_cases()] == ["A"]


def test_a_failed_attempt_is_kept_but_does_not_displace_a_sound_one():
    sound = cases.save_exam(exam(), "A", outcome=cases.FRACTURE)
    failed = cases.save_exam(exam(fault="empty"), "A")
    case = cases.get_case("A")
    assert [saved.number for saved in case.exams] == [sound, failed]
    assert case.exam_number == sound
    assert case.exams[1].scores[0].reason == exam(fault="empty").no_result.reason
    cases.edit_case("A", exam_number=failed)
    assert cases.training_set().left_out == {"no result": 1}


def test_a_child_has_one_injured_side_and_its_outcome_lapses_with_it():
    left = cases.save_exam(exam(), "A", outcome=cases.FRACTURE)
    with pytest.raises(OtherSideError, match="left wrist injured"):
        cases.save_exam(exam(injured="right"), "A")
    right = cases.save_exam(exam(injured="right"), "A", correct_side=True)
    case = cases.get_case("A")
    assert (case.injured, case.outcome, case.exam_number) == ("right", None, right)
    with pytest.raises(InputError, match="injured right wrist"):
        cases.edit_case("A", exam_number=left)
    assert (
        cases.save_exam(exam(), "A", correct_side=True) == cases.get_case("A").exam_number == left
    )


def test_only_definite_outcomes_train_and_each_child_once():
    for child, outcome in enumerate((*cases.OUTCOMES, None)):
        cases.save_exam(exam(child), f"C{child}", outcome=outcome)
    cases.save_exam(retake := exam(9, seed=8), "C0")
    training = cases.training_set()
    assert [(row["id"], row["xray"]) for row in training.rows] == [
        ("C0", "fracture"),
        ("C1", "no fracture seen"),
    ]
    assert training.rows[0]["std"] == retake.features["std"] != exam().features["std"]
    assert training.left_out == {"uncertain": 1, "not imaged": 1, "awaiting X-ray": 1}


def test_each_change_is_logged_with_who_and_what(monkeypatch):
    cases.save_exam(exam(), "A", details=cases.Details(age_years=8.0))
    monkeypatch.setenv("WRISTSCAN_OPERATOR", "reader 2")
    cases.set_outcome("A", cases.NO_FRACTURE)
    cases.set_outcome("A", cases.FRACTURE, "Buckle seen on review")
    cases.edit_case("A", {"age_years": None, "ice": False}, new_id="B")
    assert [(entry.who, entry.what) for entry in cases.read_log("B")[2:]] == [
        ("reader 2", "Outcome entered: no fracture seen."),
        (
            "reader 2",
            "Outcome changed from no fracture seen to fracture. Note: Buckle seen on review",
        ),
        ("reader 2", "Age (years): unknown (was 8). Ice applied: no."),
        ("reader 2", "Study ID changed from “A” to “B”."),
    ]


def test_a_refused_edit_changes_nothing():
    cases.save_exam(exam(0), "A")
    cases.save_exam(exam(1), "B")
    with pytest.raises(InputError, match="belongs to another case"):
        cases.edit_case("A", {"sex": "male"}, new_id="b")
    with pytest.raises(InputError, match="from 0 to 120, not nan"):
        cases.edit_case("A", {"age_years": float("nan")})
    assert cases.get_case("A").details == cases.Details()


def test_search_takes_text_as_text():
    names = ["50%_x", "O'Neil\"; DROP TABLE cases", "ÅSE-1"]
    for child, name in enumerate(names):
        cases.save_exam(exam(child), name, outcome="uncertain" if child else None)
    for search, name in zip(("%_", "'neil", "åse"), names, strict=True):
        assert [case.study_id for case in cases.list_cases(search)] == [name]
    assert [case.study_id for case in cases.list_cases(awaiting=True)] == ["50%_x"]


def test_a_new_model_never_overwrites_a_score():
    number = cases.save_exam(exam(), "A")
    later = examine(exam().views, "left", model=other_model()).score
    assert later not in (None, exam().score)
    assert finish(cases.rescore_steps(other_model())) == 1
    assert finish(cases.rescore_steps(other_model())) == 0
    assert [given.score for given in cases.get_case("A").exams[0].scores] == [exam().score, later]
    assert cases.list_cases()[0].score == cases.open_exam(number).score == exam().score


def test_models_are_activated_deliberately_and_can_be_left_step_by_step():
    first, second = (cases.add_model(other_model(name)) for name in ("First", "Second"))
    assert cases.active_model() is None
    cases.activate_model(first)
    cases.activate_model(second)
    assert cases.active_model() == other_model("Second")
    with pytest.raises(InputError, match="is active"):
        cases.remove_model(second)
    assert [cases.go_back(), cases.go_back()] == [first, None]
    with pytest.raises(InputError, match="no earlier model"):
        cases.go_back()
    assert [change.number for change in cases.activation_history()] == [None, first, second, first]
    cases.remove_model(second)
    assert [model.name for model in cases.list_models()] == ["First"]


def test_a_model_that_an_exam_cannot_feed_is_refused():
    with pytest.raises(InputError, match="glucose"):
        cases.add_model(replace(embedded_model(), feature_names=("std", "iqr", "glucose")))


@pytest.mark.parametrize(
    ("typed", "outcome"),
    [("No_Fracture  seen", "no fracture seen"), ("SPRAIN", "no fracture seen"), ("N/A", None),
     ("not-imaged", "not imaged"), ("Awaiting X-ray", None), ("1", "fracture")],
)  # fmt: skip
def test_outcomes_as_people_type_them(typed, outcome):
    assert parse_outcome(typed) == outcome


@pytest.mark.parametrize("typed", ["yes", "no", "-1", "fracture?", "fractur"])
def test_a_doubtful_outcome_is_refused(typed):
    with pytest.raises(InputError, match="not a known outcome"):
        parse_outcome(typed)


@given(st.lists(st.integers(0, 10**6), unique=True), st.booleans())
def test_ids_sort_as_numbers_and_unknown_scores_come_last(numbers, reverse):
    blank = CaseSummary._make([None] * len(CaseSummary._fields))
    listed = [blank._replace(study_id=f"WS-{n}", score=n if n % 2 else None) for n in numbers]
    by_id = [case.study_id for case in sort_cases(listed, "study_id", reverse=reverse)]
    assert by_id == [f"WS-{n}" for n in sorted(numbers, reverse=reverse)]
    known = sorted((n for n in numbers if n % 2), reverse=reverse)
    by_score = [case.score for case in sort_cases(listed, "score", reverse=reverse)]
    assert by_score == known + [None] * (len(numbers) - len(known))
