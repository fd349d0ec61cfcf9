import json
import struct

import numpy as np
import pytest
import tifffile
from click.testing import CliRunner

from tests.thermal.formats.files import (
    as_text,
    counts,
    frame,
    patched,
    pictures,
    read_all,
    records,
    save,
    video,
)
from wristscan.app.cli.main import main
from wristscan.thermal.errors import RecordingError
from wristscan.thermal.formats import open_recording
from wristscan.thermal.formats.convert import convert
from wristscan.thermal.formats.wording import REPEATED, SHUTTER
from wristscan.thermal.formats.writer import SHUTTER_CLOSED, assemble

SUFFIXES = [".npy", ".tiff", ".csv"]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def troubled(tmp_path):
    """Frame 2 repeats, 3 will not decode, 4 has a closed shutter, and 6 is cut off."""
    options = {"encoding": "jpegls", "flip": 1}
    frames = video(7, **options)
    frames[2] = frame(2, pixels=counts(1), **options)
    frames[3] = patched(frames[3], len(frames[3]) - 150, "40s", b"\xff" * 40)
    frames[4] = frame(4, status=SHUTTER_CLOSED, **options)
    frames[5] = frame(5, time_s=1, **options)
    frames[6] = frames[6][:-200]
    return save(tmp_path, frames, "child.csq")


def test_info_as_json(troubled):
    facts = json.loads(run("info", troubled, "--json", "--distance", 0.6).stdout)
    names = (
        "frames",
        "width",
        "height",
        "camera",
        "damaged_frames",
        "frozen_frames",
        "lost_frames",
    )
    assert [facts[name] for name in names] == [6, 16, 12, "FLIR T630sc", [3], [2, 4], [6]]
    assert facts["conditions_used"]["distance_m"] == 0.6
    assert facts["conditions_in_file"]["distance_m"] == 1
    assert facts["warmest_c"] == pytest.approx(
        read_all(troubled, distance_m=0.6)[0].max(), abs=1e-3
    )


def test_info_in_words(troubled):
    output = run("info", troubled).stdout
    for phrase in (
        "0.97 (the file says 0.95)",
        "Lost from the file: frame 6",
        "frozen in frame 2",
        "0.87 s after frame 4",
        "Damaged, and left out: frame 3",
        "mirror image",
    ):
        assert phrase in output


def test_every_option_reaches_the_reader(troubled):
    options = ["--emissivity", "File", "--reflected", 21, "--air", 22, "--humidity", 40]
    used = json.loads(run("info", troubled, "--json", *options).stdout)["conditions_used"]
    assert list(used.values()) == [0.95, 1, 21, 22, 40]


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--emissivity", "skin"], 2, "neither a number"),
        (["--emissivity", "97"], 1, "from 0.01 to 1"),
        (["--unit", "furlongs"], 1, "celsius, fahrenheit"),
    ],
)
def test_bad_options(troubled, options, status, message):
    result = run("info", troubled, *options)
    assert (result.exit_code, result.stdout, message in result.stderr) == (status, "", True)


def test_info_asks_for_a_unit_and_takes_it(tmp_path):
    path = save(tmp_path, as_text(pictures()[0] + 273.15))
    asked = run("info", path, "--json")
    assert (asked.exit_code, asked.stdout, "--unit" in asked.stderr) == (1, "", True)
    assert json.loads(run("info", path, "--json", "--unit", "K").stdout)["unit"] == "kelvin"


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_what_convert_writes_opens_as_the_same_recording(troubled, suffix):
    out = troubled.with_suffix(suffix)
    result = run("convert", troubled, out)
    assert "Wrote 5 frames" in result.stdout
    assert "left out: frame 3" in result.stderr
    with open_recording(out) as copy:
        np.testing.assert_allclose(
            list(copy), read_all(troubled)[0], atol=6e-5 * (suffix == ".csv")
        )
        assert copy.times_s.tolist() == [0, 0.033, 0.067, 0.133, 1]
        assert list(map(copy.skip_reason, range(5))) == [None, None, REPEATED, SHUTTER, None]
        assert copy.info.mirrored and copy.info.simulated


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("offset_c", [0, -27, 60, 280])
@pytest.mark.parametrize("frames", [1, 3])
def test_any_scene_reopens_and_other_programs_read_it(tmp_path, suffix, offset_c, frames):
    video_c = pictures(frames).astype(np.float32) + offset_c
    video_c[0, 0, 0] = np.nan
    np.save(tmp_path / "in.npy", video_c)
    out = tmp_path / f"out{suffix}"
    run("convert", tmp_path / "in.npy", out, "--unit", "celsius")
    np.testing.assert_allclose(read_all(out)[0], video_c, atol=1e-4)
    readers = {
        ".npy": np.load,
        ".tiff": tifffile.imread,
        ".csv": lambda p: np.loadtxt(p, delimiter=","),
    }
    np.testing.assert_allclose(readers[suffix](out).reshape(video_c.shape), video_c, atol=1e-4)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_newer_export_is_refused(troubled, suffix):
    out = troubled.with_suffix(suffix)
    run("convert", troubled, out)
    out.write_bytes(out.read_bytes().replace(b"wristscan export 1", b"wristscan export 2"))
    with pytest.raises(RecordingError, match="newer version"):
        open_recording(out)


def test_nothing_private_reaches_an_output(tmp_path):
    (kind, subtype, info), pixels = records()
    position = struct.pack("<I12xdd", 1, 53.381129, -1.470085)
    private = [(0x0E, 1, b"SECRET photo"), (0x23, 1, b"SECRET note"), (0x2B, 1, position)]
    info = patched(info, 0x104, "16s", b"SECRET serial")
    path = save(tmp_path, assemble([(kind, subtype, info), pixels, *private]), "SECRET.fff")
    outputs = [run("info", path, *flag).stdout_bytes for flag in ([], ["--json"])]
    for suffix in SUFFIXES:
        run("convert", path, tmp_path / f"out{suffix}")
        outputs.append((tmp_path / f"out{suffix}").read_bytes())
    for output in outputs:
        assert output
        assert not any(secret in output for secret in (b"SECRET", b"53.38", position[16:]))


def test_convert_destroys_nothing(troubled, tmp_path):
    disguised = save(tmp_path, frame(), "other.npy")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for out in (troubled, disguised, tmp_path / "out.xlsx", tmp_path / "no" / "out.npy"):
        assert run("convert", troubled, out).exit_code == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_cancelling_leaves_the_old_file(troubled, tmp_path, suffix):
    out = save(tmp_path, "old", f"out{suffix}")
    with open_recording(troubled) as recording:
        steps = convert(recording, out)
        assert next(steps) == 1 / 6
        steps.close()
    assert (out.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)
