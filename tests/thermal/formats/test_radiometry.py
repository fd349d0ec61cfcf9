from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wristscan.thermal.errors import RecordingError
from wristscan.thermal.formats.writer import T630SC, counts_from_celsius
from wristscan.thermal.radiometry import lookup_table
from wristscan.thermal.recording import Conditions


def with_conditions(**changes):
    return replace(T630SC, conditions=replace(T630SC.conditions, **changes))


@pytest.mark.parametrize(
    ("emissivity", "expected_c"),
    [(0.95, [22.392, 33.723, 38.423]), (0.97, [22.343, 33.457, 38.072])],
)
def test_worked_example_of_a_t630sc(emissivity, expected_c):
    found_c = with_conditions(emissivity=emissivity).celsius([13512, 15233, 16000])
    assert found_c == pytest.approx(expected_c, abs=0.0005)


def test_air_is_one_layer_over_the_whole_distance():
    assert T630SC.atmosphere.transmission(T630SC.conditions) == pytest.approx(0.993943, abs=1e-6)


@given(
    st.builds(
        Conditions,
        st.floats(0.3, 1),
        st.floats(0, 50),
        st.floats(-20, 60),
        st.floats(-20, 60),
        st.floats(0, 100),
    ),
    st.floats(0.5, 1),
    st.floats(-30, 140),
)
def test_counts_and_degrees_are_inverses(conditions, window, object_c):
    calibration = replace(T630SC, conditions=conditions, window_transmission=window)
    found_c = calibration.celsius(calibration.counts(np.array([object_c])))
    assert found_c == pytest.approx(object_c, abs=1e-8)


@given(st.floats(0.1, 1), st.floats(0, 100))
def test_a_room_all_at_one_temperature_reads_so_at_any_emissivity(emissivity, distance_m):
    calibration = with_conditions(emissivity=emissivity, distance_m=distance_m)
    assert calibration.celsius(T630SC.planck.counts(np.array([20.0]))) == pytest.approx(20)


def test_simulated_counts_are_for_skin_and_keep_single_precision():
    found = counts_from_celsius(np.float32([33.457]))
    assert found.dtype == np.float32
    assert found == pytest.approx(15233, abs=0.1)


def test_the_table_marks_what_is_clipped_saturated_or_undefined():
    table = lookup_table(replace(T630SC, clip_c=(0, 100)))
    unclipped_c = T630SC.celsius(np.arange(65536))
    inside = (unclipped_c >= 0) & (unclipped_c <= 100)
    np.testing.assert_array_equal(np.isfinite(table), inside)
    np.testing.assert_allclose(table[inside], unclipped_c[inside], atol=1e-5)

    saturating = lookup_table(replace(T630SC, clip_c=None, saturation_counts=(9000, 20000)))
    assert np.flatnonzero(np.isfinite(saturating))[[0, -1]].tolist() == [9001, 19999]
    assert np.isnan(T630SC.celsius(100))


def test_opaque_air_is_refused():
    with pytest.raises(RecordingError, match="distance"):
        with_conditions(distance_m=10_000, air_c=35, humidity_percent=100).celsius(15000)
