"""From a file to an exam, through the Python API."""

import json
from dataclasses import replace

import numpy as np
import pytest

from wristscan.app import InputError, analyse, examine
from wristscan.app.demonstration import build_model
from wristscan.app.exam_model import describe_threshold, embedded_model
from wristscan.thermal import Region, finish
from wristscan.thermal.features import Recipe
from wristscan.thermal.simulation import Scenario, Scene, cohort, write_recording
from wristscan.thermal.tracking import average_recording

CHILD = Scenario(seed=11, frames=12, injured="left", injury="fracture", wrist_width_px=95)


def view(**change):
    return finish(average_recording(Scene(replace(CHILD, **change)).recording()))


def film(path, **change):
    finish(write_recording(Scene(replace(CHILD, **change)), path))
    return path


@pytest.fixture(scope="module")
def both():
    return view()


def test_the_injured_side_decides_which_wrist_is_scored(both):
    truth = Scene(CHILD).truth
    left, right = examine([both], "left"), examine([both], "right")
    for exam in (left, right):
        centre_xy = exam.to_json()["wrists"]["injured"]["centre_xy"]
        assert centre_xy == pytest.approx(truth.wrists[exam.injured].centre_xy, abs=0.3 * 95)
    assert left.difference_c == pytest.approx(-right.difference_c)
    assert left.features["std"] != pytest.approx(right.features["std"], rel=0.02)
    assert examine([both], "right", swap_sides=True).score == left.score


@pytest.mark.parametrize("side", [None, "", "both", "l"])
def test_the_injured_side_is_never_guessed(both, side):
    with pytest.raises(InputError, match="'left' or 'right'"):
        examine([both], side)


def test_the_rules_add_up_to_the_score_which_lies_in_its_spread(both):
    exam = examine([both], "left")
    rules = exam.to_json()["rules"]
    assert len(rules) == 9
    assert sum(rule["firing"] for rule in rules) == pytest.approx(1)
    log_odds = sum(rule["firing"] * rule["output"] for rule in rules)
    assert exam.score == pytest.approx(1 / (1 + np.exp(-log_odds)))
    assert exam.spread.low <= exam.score <= exam.spread.high
    assert 0 < np.ptp(exam.spread.halves) < np.ptp(exam.spread.shifts) < 0.2


def test_a_file_for_each_wrist_gives_the_same_score(both, tmp_path):
    left, right = (film(tmp_path / f"{side}.seq", hands=side) for side in ("left", "right"))
    exam = analyse(left, injured="left", other=right)
    together = examine([both], "left")
    assert exam.score == pytest.approx(together.score, abs=0.03)
    assert exam.difference_c == pytest.approx(together.difference_c, abs=0.05)
    with pytest.raises(InputError, match="both wrists"):
        analyse(left, injured="left", other=left)
    with pytest.raises(InputError, match="no sides to swap"):
        analyse(left, injured="left", other=right, swap_sides=True)


def test_one_hand_alone_needs_a_region_to_be_called_the_injured_one():
    alone = view(hands="left")
    assert examine([alone], "left").no_result.code == "one-wrist"
    exam = examine([alone], "left", regions={"left": alone.limbs[0].region})
    assert exam.score is not None
    assert exam.difference_c is None


def test_a_region_on_the_other_wrist_is_not_scored(both):
    on_right = examine([both], "right").wrists["right"].placement.region
    assert examine([both], "left", regions={"left": on_right}).no_result.code == "crossed-regions"


def test_a_mirrored_recording_waits_for_the_users_word(both):
    mirrored = replace(both, info=replace(both.info, mirrored=True))
    assert examine([mirrored], "left").no_result.code == "mirrored"
    assert examine([mirrored], "left", swap_sides=False).score == examine([both], "left").score


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"fault": "empty"}, "no-wrist"),
        ({"fault": "objects"}, "no-wrist"),
        ({"fault": "defocus"}, "out-of-focus"),
        ({"fault": "iced"}, "cold-skin"),
        ({"fault": "cold"}, "cold-skin"),
        ({"fault": "watch"}, "covered"),
        ({"fault": "band"}, "covered"),
        ({"fault": "splint"}, "covered"),
        ({"fault": "saturated"}, "saturated"),
        ({"wrist_width_px": 45}, "wrong-scale"),
    ],
)
def test_a_bad_recording_gets_a_reason_and_a_remedy_but_no_score(change, code):
    exam = examine([view(**change)], "left")
    assert exam.no_result.code == code
    printed = json.loads(json.dumps(exam.to_json(), allow_nan=False))
    assert (printed["score"], printed["rules"]) == (None, [])
    assert printed["no_result"]["remedy"]


def test_too_few_frames_names_the_cause(both):
    dropped = dict.fromkeys(range(8), "smeared")
    shaken = replace(both, limbs=tuple(replace(limb, dropped=dropped) for limb in both.limbs))
    assert "Only 4 of 12 frames" in examine([shaken], "left").no_result.reason


def test_a_splint_is_named_though_it_defeats_the_tracker():
    splinted, dropped = view(fault="splint"), dict.fromkeys(range(11), "lost")
    limbs = tuple(replace(limb, dropped=dropped) for limb in splinted.limbs)
    assert examine([replace(splinted, limbs=limbs)], "left").no_result.code == "covered"


def test_a_small_region_offers_drawing(both):
    centre_xy = examine([both], "left").wrists["left"].placement.wrist.centre_xy
    small = Region.from_points([(-30, -30), (30, -30), (30, 30), (-30, 30)]).moved(*centre_xy)
    no_result = examine([both], "left", regions={"left": small}).no_result
    assert (no_result.code, no_result.drawing_helps) == ("too-few-cells", True)


def test_features_that_no_rule_covers_give_no_result(both):
    x, y = np.rint(examine([both], "left").wrists["left"].placement.wrist.centre_xy).astype(int)
    rows, cols = np.indices(both.skin.shape)
    spot_c = 5 * np.exp(-((rows - y) ** 2 + (cols - x) ** 2) / 600) * both.skin
    picture_c = both.picture_c - both.picture_c[y, x] + 33 + spot_c.astype(np.float32)
    exam = examine([replace(both, picture_c=picture_c)], "left")
    assert exam.no_result.code == "not-covered"
    assert exam.features["std"] > 1


def test_a_watch_on_the_other_wrist_costs_only_the_difference():
    exam = examine([view(fault="watch")], "right")
    assert exam.score is not None
    assert exam.difference_c is None
    assert any("watch" in note for note in exam.notes)


def test_scoring_follows_the_models_recipe(both):
    single = replace(embedded_model(), recipe=Recipe("single-grid").to_json())
    exam = examine([both], "left", model=single)
    assert exam.wrists["left"].cells.warmest_c.shape == (1, 50)
    collected = examine([both], "left", recipe=Recipe("single-grid"))
    assert collected.features == exam.features
    assert collected.no_result.code == "other-recipe"


def test_a_model_with_foreign_features_is_refused(both):
    foreign = replace(embedded_model(), feature_names=("age", "iqr", "kurtosis"))
    with pytest.raises(InputError, match="needs age"):
        examine([both], "left", model=foreign)


def test_only_a_model_trained_on_xrays_places_its_score():
    assert describe_threshold(embedded_model(), 0.2) is None
    validation = {"sensitivity": {"value": 0.9, "low": 0.7, "high": 0.97}}
    own = replace(embedded_model(), trained_on="xray", validation=validation)
    assert describe_threshold(own, 0.2) == (
        "Below the study threshold of 0.50. Validated sensitivity 90% (95% interval 70% to 97%)."
    )


def test_a_still_is_scored_and_named_as_one():
    exam = examine([view(frames=1)], "left")
    assert exam.spread.halves is None
    assert any("single still" in note for note in exam.notes)


def test_the_embedded_model_is_rebuilt_alike_from_a_seed():
    first, second = (finish(build_model(cohort(20, 3, 2), 3)) for _ in range(2))
    assert first.to_json() == second.to_json()
    for model in (first, embedded_model()):
        assert (model.is_demonstration, model.n_rules) == (True, 9)
        assert model.feature_names == ("std", "iqr", "kurtosis")


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_real_hands_are_scored_on_the_right_side_unless_covered(samples, number):
    name = f"two_hands_{number}.fff"
    for label in json.loads((samples / "hands" / "wrists.json").read_text())[name]:
        exam = analyse(samples / "hands" / name, injured=label["side"])
        centre_xy = exam.to_json()["wrists"]["injured"]["centre_xy"]
        assert np.hypot(*np.subtract(centre_xy, label["centre_xy"])) < 0.3 * label["width_px"]
        covered = label["covered_by"] not in (None, "sleeve just proximal")
        assert (exam.no_result and exam.no_result.code) == ("covered" if covered else None)


@pytest.mark.parametrize("left_top", [(190, 60), (300, 200)])
def test_a_close_up_palm_is_tracked_but_too_large_to_score(samples, left_top):
    region = Region.from_points([(0, 0), (150, 0), (150, 140), (0, 140)]).moved(*left_top)
    exam = analyse(samples / "flir" / "t1030sc_8f.csq", injured="left", roi={"left": region})
    assert exam.wrists["left"].placement.limb.frames_used >= 4
    assert exam.no_result.code == "wrong-scale"


@pytest.mark.parametrize("name", ["t630sc_plantcv.jpg", "i7_ducks.jpg", "sc660_iguana.jpg"])
def test_a_plant_or_an_animal_gets_no_score_even_inside_a_drawn_region(samples, name):
    region = Region.from_points([(40, 40), (420, 40), (420, 330), (40, 330)])
    for roi in (None, {"left": region}):
        assert analyse(samples / "flir" / name, injured="left", roi=roi).score is None
