"""Real files against values worked out with ExifTool, and against FLIR's own exports."""

import json

import numpy as np
import pytest

from wristscan.thermal.errors import UnitNeededError
from wristscan.thermal.formats import open_recording


@pytest.fixture(scope="module")
def flir(samples):
    expected = json.loads((samples / "flir" / "expected.json").read_text())["files"]
    return {samples / "flir" / name: facts for name, facts in expected.items()}


def summary(picture, facts):
    rows, cols = np.transpose(facts["pixels_row_col"])
    return [picture.min(), picture.mean(dtype=float), picture.max(), *picture[rows, cols]]


def wanted(values):
    return pytest.approx(
        [values["min"], values["mean"], values["max"], *values["pixels"]], abs=1e-3
    )


@pytest.mark.parametrize(("key", "emissivity"), [("own", None), ("e097", 0.97)])
def test_every_camera_file(flir, key, emissivity):
    cameras = {path: facts for path, facts in flir.items() if "camera" in facts}
    assert len(cameras) >= 13
    for path, facts in cameras.items():
        with open_recording(path, emissivity=emissivity) as recording:
            info = recording.info
            assert [info.camera, info.width, info.height] == [
                facts[name] for name in ("camera", "width", "height")
            ]
            assert info.recorded_at == facts["timestamps"][0].replace(":", "-", 2).replace(" ", "T")
            assert not (info.lost_frames or info.mirrored or info.simulated)
            sums = [recording.counts(at).sum(dtype=np.int64) for at in range(len(recording))]
            assert sums == facts["raw_sums"], path.name
            for index, end in ((0, "first"), (-1, "last")):
                unclipped_c = recording.calibration(index).celsius(recording.counts(index))
                assert summary(unclipped_c, facts) == wanted(facts[end][key]), path.name
                in_range = unclipped_c >= facts["parameters"]["clip_c"][0]
                np.testing.assert_allclose(
                    recording[index], np.where(in_range, unclipped_c, np.nan), atol=1e-4
                )


def test_only_real_faults_are_warned_of(flir):
    warnings = {}
    for path in (path for path, facts in flir.items() if "camera" in facts):
        with open_recording(path) as recording:
            warnings |= dict.fromkeys(recording.info.warnings, path.name)
    assert sorted(warnings.values()) == ["duopro_r_7f.seq", "e40_window098.jpg"]
    assert "There is a gap in time: 2.09 s after frame 0." in warnings


def test_every_export_opens_unasked(flir):
    exports = {path: facts for path, facts in flir.items() if facts.get("unit") == "degC"}
    assert len(exports) >= 7
    for path, facts in exports.items():
        with open_recording(path) as recording:
            assert summary(recording[0], facts) == wanted(facts["values"]), path.name


def test_our_degrees_are_those_that_flir_prints(samples):
    from benchmarks.radiometry import compare_with_flir

    comparisons = compare_with_flir(samples / "flir")
    assert len(comparisons) >= 7
    for comparison in comparisons:
        assert comparison.largest_error_c <= comparison.allowed_c, comparison


def test_exported_counts_are_not_taken_for_degrees(samples):
    with pytest.raises(UnitNeededError, match=r"18246 to 22546.*raw counts.*original"):
        open_recording(samples / "flir" / "sc660_iguana.counts.csv")


def test_time_comes_from_the_stamps_and_not_the_stated_rate(samples):
    with open_recording(samples / "flir" / "a655sc_researchir_8f_rejoined.seq") as recording:
        assert recording.times_s[[1, -1]].tolist() == [60.009, 420.003]
        assert recording.info.frame_rate_hz == pytest.approx(1 / 60, rel=1e-3)
