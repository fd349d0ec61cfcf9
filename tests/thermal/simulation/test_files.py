import csv
import json

import numpy as np
import pytest

from wristscan.thermal import finish, open_recording
from wristscan.thermal.simulation import (
    Scenario,
    ScenarioError,
    Scene,
    cohort,
    truth_path,
    write_cohort,
    write_recording,
)


@pytest.mark.parametrize(("name", "error_k"), [("a.seq", 0.004), ("a.CSQ", 0.032)])
def test_a_file_reads_back_as_its_scene(tmp_path, name, error_k):
    scene, path = Scene(Scenario(seed=1, frames=20, freezes=1)), tmp_path / name
    finish(write_recording(scene, path))
    with open_recording(path) as recording:
        assert recording.info.simulated
        assert scene.recording().info.simulated
        assert recording.info.frame_rate_hz == pytest.approx(30, rel=0.02)
        worst_k = np.abs(np.array(list(recording)) - list(scene.recording())).max()
        assert error_k / 2 < worst_k < error_k
        skipped = [index for index in range(20) if recording.skip_reason(index)]
    truth = json.loads(truth_path(path).read_text())
    assert truth["frozen_frames"] == skipped != []
    assert truth["wrists"]["left"]["centre_xy"] == list(scene.truth.wrists["left"].centre_xy)


@pytest.mark.parametrize("name", ["a.seq", "a.csq"])
def test_saturated_pixels_read_back_as_unmeasured(tmp_path, name):
    scene = Scene(Scenario(frames=1, fault="saturated"))
    finish(write_recording(scene, tmp_path / name))
    with open_recording(tmp_path / name) as recording:
        assert np.isnan(recording[0]).any()
        np.testing.assert_array_equal(np.isnan(recording[0]), np.isnan(scene.frame_c(0)))


def test_cancelling_leaves_the_earlier_simulation_whole(tmp_path):
    path = tmp_path / "a.seq"
    finish(write_recording(Scene(Scenario(frames=1)), path))
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    steps = write_recording(Scene(Scenario(seed=1, frames=100)), path)
    assert next(steps) < 1
    steps.close()
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_cohorts_table_names_each_recording_and_its_label(tmp_path):
    table = finish(write_cohort(tmp_path / "new", 4, seed=2, frames=2))
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert list(rows[0]) == ["id", "recording", "injured", "xray"]
    for row, child in zip(rows, cohort(4, 2, 2), strict=True):
        assert row["injured"] == child.injured
        assert row["xray"] == {"fracture": "fracture", "sprain": "no fracture seen"}[child.injury]
        with open_recording(table.parent / row["recording"]) as recording:
            np.testing.assert_allclose(recording[1], Scene(child).frame_c(1), atol=0.035)


def test_a_cohort_can_grow_but_never_replaces_another_table(tmp_path):
    finish(write_cohort(tmp_path, 1, frames=1))
    table = finish(write_cohort(tmp_path, 2, frames=1))
    assert len(table.read_text().splitlines()) == 3
    own = "id,recording,injured,xray\nA1,a1.seq,left,fracture\n"
    table.write_text(own)
    with pytest.raises(ScenarioError, match="lists other cases"):
        finish(write_cohort(tmp_path, 3, frames=1))
    assert table.read_text() == own
    assert len(list(tmp_path.glob("*.csq"))) == 2
