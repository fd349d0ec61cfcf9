"""Sound files in every layout, including each kind that other readers have got wrong."""

import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wristscan.thermal.errors import RecordingError
from wristscan.thermal.formats import open_recording
from wristscan.thermal.formats.wording import REPEATED, SHUTTER
from wristscan.thermal.formats.writer import SHUTTER_CLOSED, T630SC, assemble, encode_frame
from wristscan.thermal.recording import Conditions

from .files import (
    ENCODINGS,
    SHAPE,
    assert_frames,
    counts,
    frame,
    jpeg,
    patched,
    read_all,
    records,
    save,
    video,
    warned,
    workspace,
)

SKIN = np.full(SHAPE, 15233, np.uint16)  # 33.457 °C at emissivity 0.97, 33.723 °C at 0.95
INFO_AT = 128  # in a frame of two records
PALETTE = (0x22, 1, bytes(range(100)))


def calibrated(**changes):
    return replace(T630SC, conditions=replace(T630SC.conditions, **changes))


@pytest.mark.parametrize("container", "<>")
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_byte_order_and_encoding(tmp_path, container, order, encoding):
    frames = video(container=container, order=order, encoding=encoding)
    info = assert_frames(save(tmp_path, frames, "misnamed.mp4"), range(4))
    assert (info.camera, info.frame_rate_hz, info.warnings) == ("FLIR T630sc", 30, ())
    assert_frames(save(tmp_path, jpeg(frames[0] + b"\1\2")), [0])


@given(
    shape=st.tuples(st.integers(2, 40), st.integers(2, 40)),
    layouts=st.lists(
        st.tuples(
            st.sampled_from(ENCODINGS),
            st.sampled_from("<>"),
            st.permutations(range(4)),
            st.integers(0, 5000),
            st.integers(0, 9000),
        ),
        min_size=1,
        max_size=5,
    ),
)
def test_each_frame_may_have_its_own_layout(tmp_path_factory, shape, layouts):
    frames = []
    for index, (encoding, container, order, gap, padding) in enumerate(layouts):
        parts = records(index, pixels=counts(index, shape), encoding=encoding)
        parts += [PALETTE, (0x21, 1, b"\7" * gap)]
        frames.append(assemble([parts[at] for at in order], order=container) + bytes(padding))
    path = save(tmp_path_factory.mktemp("layout"), frames)
    assert assert_frames(path, range(len(frames)), shape).warnings == ()


def test_index_order_need_not_be_file_order(tmp_path):
    frames = [old[:64] + old[96:128] + old[64:96] + old[128:] for old in video()]
    assert_frames(save(tmp_path, frames), range(4))


@pytest.mark.parametrize("start", [b"FFF\0", b"\x89PNG", b"\xff\xd8\xff\xf7", frame()[:128]])
def test_signatures_among_the_pixels_are_only_pixels(tmp_path, start):
    pixels = counts()
    pixels.flat[: len(start) // 2] = np.frombuffer(start, "<u2")
    path = save(tmp_path, [frame(0, pixels=pixels), bytes(40), frame(1)])
    with open_recording(path) as recording:
        assert len(recording) == 2
        np.testing.assert_array_equal(recording.counts(0), pixels)


def test_other_creators_and_bytes_that_are_not_utf8(tmp_path):
    content = patched(frame(camera="T\xfe\x1b[2J"), 4, "16s", b"ResearchIR")
    info = assert_frames(save(tmp_path, patched(content, INFO_AT + 0x170, "B", 0xFE)), [0])
    assert (info.camera, info.simulated) == ("Tþ[2J", False)
    assert read_all(save(tmp_path, frame()))[1].simulated


def test_short_camera_info_of_old_cameras(tmp_path):
    (kind, subtype, info), pixels = records(pixels=SKIN)
    pictures_c, _ = read_all(save(tmp_path, assemble([(kind, subtype, info[:0x310]), pixels])))
    assert pictures_c == pytest.approx(33.457, abs=0.001)


def test_frames_without_camera_info_use_the_last(tmp_path):
    frames = [frame(0), assemble(records(1)[1:]), assemble(records(2)[1:]), frame(3)]
    with open_recording(save(tmp_path, frames)) as recording:
        assert recording.calibration(2) == recording.calibration(0)
        assert recording.times_s == pytest.approx([0, 1 / 30, 2 / 30, 0.1], abs=0.001)


def test_calibration_may_change_within_a_file(tmp_path):
    other = replace(T630SC, planck=replace(T630SC.planck, o=-4327))
    frames = [frame(0, pixels=SKIN), frame(1, pixels=SKIN + 100, calibration=other)]
    pictures_c, info = read_all(save(tmp_path, frames))
    assert pictures_c == pytest.approx(33.457, abs=0.001)
    assert "calibration changes at frame 1" in warned(info)


def test_lossy_frames_stay_within_their_bound(tmp_path):
    content = encode_frame(counts(), time_s=0, encoding="jpegls", near=20)
    with open_recording(save(tmp_path, content)) as recording:
        assert 0 < abs(recording.counts(0).astype(int) - counts()).max() <= 20


@pytest.mark.parametrize(("override", "expected_c"), [("true", 33.457), ("False", 33.723)])
@pytest.mark.parametrize("own_frame", [False, True])
def test_researchir_override(tmp_path, override, expected_c, own_frame):
    settings = workspace(f'override="{override}" emissivity="0.97" reflectedTemp="293.15"')
    content = assemble([*records(pixels=SKIN), settings])
    if own_frame:
        content = frame(pixels=SKIN) + assemble([settings])
    pictures_c, info = read_all(save(tmp_path, content), emissivity=None)
    assert pictures_c == pytest.approx(expected_c, abs=0.001)
    assert ("ResearchIR" in warned(info), info.lost_frames) == (override == "true", ())


@pytest.mark.parametrize("length", [0, 4, 100_000])
def test_the_override_runs_to_the_end_whatever_the_index_says(tmp_path, length):
    content = assemble([*records(), workspace('override="true" emissivity="0.9"')])
    info = assert_frames(save(tmp_path, patched(content, 64 + 2 * 32 + 16, "<I", length)), [0])
    assert (info.conditions_in_file.emissivity, len(info.warnings)) == (0.9, 1)


def test_the_user_overrides_researchir_which_overrides_the_camera(tmp_path):
    settings = workspace(
        'override="true" emissivity="0.9" distance="2" reflectedTemp="298.15" '
        'atmosphereTemp="295.15" relativeHumidity="0.4" estAtmosphericTransmission="0"'
    )
    _, info = read_all(save(tmp_path, assemble([*records(), settings])), distance_m=0.5)
    assert info.conditions_in_file == Conditions(0.9, 2, 25, 22, 40)
    assert info.conditions_used == Conditions(0.97, 0.5, 25, 22, 40)


@pytest.mark.parametrize(
    "override",
    [
        {"emissivity": 0.8},
        {"distance_m": 20},
        {"reflected_c": 5},
        {"air_c": 5},
        {"humidity_percent": 90},
    ],
)
def test_an_override_gives_what_a_camera_so_set_would(tmp_path, override):
    options = {"emissivity": None}
    set_so, _ = read_all(save(tmp_path, frame(calibration=calibrated(**override))), **options)
    as_stored, _ = read_all(save(tmp_path, frame()), **options)
    overridden, _ = read_all(save(tmp_path, frame()), **options | override)
    np.testing.assert_allclose(overridden, set_so, atol=1e-4)
    assert abs(overridden - as_stored).max() > 0.01


def test_a_stored_transmission_holds_until_the_air_is_overridden(tmp_path):
    path = save(tmp_path, frame(pixels=SKIN, calibration=replace(T630SC, air_transmission=0.8)))
    assert read_all(path)[0].min() > 36
    assert read_all(path, distance_m=1)[0] == pytest.approx(33.457, abs=0.001)


@pytest.mark.parametrize(
    "override",
    [
        {"emissivity": 0},
        {"emissivity": 97},
        {"emissivity": float("nan")},
        {"emissivity": "0.97"},
        {"distance_m": -1},
        {"reflected_c": 293},
        {"air_c": 293},
        {"humidity_percent": 101},
        {"humidity_percent": 0.5},
        {"unit": "rankine"},
    ],
)
def test_impossible_settings_are_refused(tmp_path, override):
    with pytest.raises(RecordingError, match="must be"):
        open_recording(save(tmp_path, frame()), **override)


def test_kelvin_stored_as_celsius_does_not_spoil_the_degrees(tmp_path):
    path = save(tmp_path, frame(pixels=SKIN, calibration=calibrated(reflected_c=298)))
    pictures_c, info = read_all(path)
    assert pictures_c == pytest.approx(33.457, abs=0.001)
    assert "reflected temperature as 298 °C" in warned(info)
    assert (info.conditions_in_file.reflected_c, info.conditions_used.reflected_c) == (298, 20)
    assert read_all(path, reflected_c=25)[1].warnings == ()


@pytest.mark.parametrize(("flip", "mirrored"), [(0, False), (1, True), (2, True), (3, False)])
def test_flip_flags_are_reported_and_never_applied(tmp_path, flip, mirrored):
    info = assert_frames(save(tmp_path, frame(flip=flip)), [0])
    assert (info.mirrored, "flip" in warned(info)) == (mirrored, flip > 0)


def test_unmeasured_pixels_are_nan(tmp_path):
    pixels = SKIN.copy()
    pixels[0, :4] = [0, 5672, 55474, 65535]
    (picture_c,), _ = read_all(save(tmp_path, frame(pixels=pixels)))
    np.testing.assert_array_equal(np.isnan(picture_c), pixels != SKIN)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_repeats_and_shutter_frames_are_marked(tmp_path, encoding):
    nearly = counts(1)
    nearly[0, 0] += 1
    pixels = [counts(0), counts(1), counts(1), counts(1), nearly, counts(2)]
    frames = [
        frame(index, pixels=each, encoding=encoding, status=SHUTTER_CLOSED * (index == 5))
        for index, each in enumerate(pixels)
    ]
    with open_recording(save(tmp_path, frames)) as recording:
        reasons = [recording.skip_reason(index) for index in range(6)]
    assert reasons == [None, None, REPEATED, REPEATED, None, SHUTTER]
    assert "frozen in frames 2–3" in warned(recording.info)


@pytest.mark.parametrize(
    ("stamps_s", "times_s", "warning"),
    [
        (
            [0, 0.04, 0.08, 0.16, 0.2],
            [0, 0.04, 0.08, 0.16, 0.2],
            "gap in time: 0.08 s after frame 2",
        ),
        ([5, 5.04, 4.08, 4.12], [0, 0.04, 0.08, 0.12], "jumps back after frame 1"),
        ([1, 1, 1], None, "do not advance"),
    ],
)
def test_faults_in_time(tmp_path, stamps_s, times_s, warning):
    frames = [frame(index, time_s=time_s) for index, time_s in enumerate(stamps_s)]
    with open_recording(save(tmp_path, frames)) as recording:
        assert recording.times_s == pytest.approx(times_s)
        assert recording.info.frame_rate_hz == (times_s and 25)
        assert warning in warned(recording.info)


@pytest.mark.skipif(sys.platform != "linux", reason="needs sparse files")
def test_frames_beyond_4_gib(tmp_path):
    stride = (1 << 31) + 4096
    path = tmp_path / "long.seq"
    with path.open("wb") as file:
        for index in range(3):
            content = assemble([*records(index), PALETTE])
            (offset,) = struct.unpack_from("<I", content, 64 + 2 * 32 + 12)
            file.seek(index * stride)
            file.write(patched(content, 64 + 2 * 32 + 16, "<I", stride - offset))
        file.truncate(3 * stride)
    assert assert_frames(path, range(3)).warnings == ()


def test_threads_and_indices(tmp_path):
    with open_recording(save(tmp_path, video(20))) as recording, ThreadPoolExecutor(4) as pool:
        in_turn = [recording[index] for index in range(20)]
        np.testing.assert_array_equal(list(pool.map(recording.__getitem__, range(20))), in_turn)
        np.testing.assert_array_equal(list(recording), in_turn)
        np.testing.assert_array_equal(recording[np.int64(-1)], in_turn[19])
        with pytest.raises(IndexError):
            recording[20]
    with pytest.raises(RecordingError, match="closed"):
        recording[0]


def test_a_seq_needs_no_outside_program_and_no_heavy_library(tmp_path):
    script = (
        "import sys; from wristscan.thermal import open_recording\n"
        "print(open_recording(sys.argv[1])[0].shape)\n"
        "print({'imagecodecs', 'tifffile', 'scipy', 'charset_normalizer'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", "import os; os.environ['PATH'] = ''\n" + script]
    run = subprocess.run([*command, save(tmp_path, video())], capture_output=True, text=True)
    assert run.stdout.splitlines() == ["(12, 16)", "set()"], run.stderr


@pytest.mark.parametrize("name", ["a655sc_researchir_8f_rejoined.seq", "i7_ducks.flirtools.csv"])
def test_a_wrong_index_says_what_is_wrong(samples, name):
    with open_recording(samples / "flir" / name) as recording:
        with pytest.raises(IndexError, match="no frame 99"):
            recording[99]
        with pytest.raises(TypeError, match="one frame at a time"):
            recording[0:2]
