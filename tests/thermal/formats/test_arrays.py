"""NumPy, TIFF and MATLAB files, written by the libraries that users write them with."""

import os

import numpy as np
import pytest
import tifffile
from scipy.io import savemat

from wristscan.thermal.errors import RecordingError, UnitNeededError
from wristscan.thermal.formats import open_recording, stack
from wristscan.thermal.formats.wording import REPEATED

from .files import pictures, read_all, warned

VIDEO_C = pictures(12).astype(np.float32)


def npy(path, array):
    with path.open("wb") as file:
        np.save(file, array)


def tiff(path, array, **options):
    tifffile.imwrite(path, array, photometric="minisblack", **options)


def tiff_pages(path, array):
    with tifffile.TiffWriter(path) as writer:
        for picture in array:
            writer.write(picture)


def mat(path, variables, **options):
    savemat(path, variables, appendmat=False, **options)


def researchir_mat(path, array, **options):
    variables = {"ObjectParam": np.ones((1, 9)), "Name": "child"}
    for index, picture in enumerate(array):
        variables[f"Frame{index}"] = picture
        variables[f"Frame{index}_DateTime"] = [2024.0, 5, 6, 23, 59, 59, 40 * index]
    mat(path, dict(sorted(variables.items())), **options)


WRITERS = {
    "npy": npy,
    "npy, big-endian doubles": lambda path, array: npy(path, array.astype(">f8")),
    "npy, column-major": lambda path, array: npy(path, np.asfortranarray(array)),
    "npy, with a channel": lambda path, array: npy(path, array[..., None]),
    "tiff": tiff,
    "tiff, page by page": tiff_pages,
    "tiff, compressed": lambda path, array: tiff(path, array, compression="zlib", predictor=True),
    "tiff, big": lambda path, array: tiff(path, array, bigtiff=True, byteorder=">"),
    "tiff, ImageJ": lambda path, array: tiff(path, array, imagej=True),
    "tiff, one header": lambda path, array: tiff(path, array, imagej=True, truncate=True),
    "mat, ResearchIR": researchir_mat,
    "mat, ResearchIR, v7": lambda path, array: researchir_mat(path, array, do_compression=True),
    "mat": lambda path, array: mat(path, {"T": array.transpose(1, 2, 0), "rate": 30}),
    "mat, v7": lambda path, array: mat(path, {"T": array.transpose(1, 2, 0)}, do_compression=True),
}


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("frames", [1, 12])
def test_arrays_are_read_exactly(tmp_path, kind, frames, monkeypatch):
    monkeypatch.setattr(stack, "_SLAB_BYTES", 1000)
    WRITERS[kind](tmp_path / "export", VIDEO_C[:frames])
    found_c, info = read_all(tmp_path / "export")
    np.testing.assert_array_equal(found_c, VIDEO_C[:frames], strict=True)
    assert (info.unit, info.warnings) == ("celsius", ())


@pytest.mark.parametrize("kind", WRITERS)
def test_repeats_are_found(tmp_path, kind):
    video_c = VIDEO_C[[0, 1, 1, 1, 2]]
    video_c[3, -1, -1] += 0.01
    WRITERS[kind](tmp_path / "export", video_c)
    with open_recording(tmp_path / "export") as recording:
        assert list(map(recording.skip_reason, range(5))) == [None, None, REPEATED, None, None]


@pytest.mark.parametrize("kind", [kind for kind in WRITERS if "column-major" not in kind])
def test_a_cut_file_gives_its_whole_frames_and_says_so(tmp_path, kind):
    path = tmp_path / "export"
    video_c = pictures(12, (40, 50)).astype(np.float32)
    WRITERS[kind](path, video_c)
    os.truncate(path, path.stat().st_size * 5 // 8)
    found_c, info = read_all(path)
    assert 6 <= len(found_c) <= 8
    assert all(any(np.array_equal(found, each) for each in video_c) for found in found_c)
    assert "cut short" in warned(info)


def test_matlab_timestamps(tmp_path):
    researchir_mat(tmp_path / "export", VIDEO_C)
    assert read_all(tmp_path / "export")[1].frame_rate_hz == 25


def test_a_cameras_shape_settles_which_axis_counts_frames(tmp_path):
    video_c = pictures(5, (60, 80)).astype(np.float32)
    npy(tmp_path / "last", video_c.transpose(1, 2, 0).copy())
    mat(tmp_path / "first", {"T": video_c})
    for name in ("last", "first"):
        np.testing.assert_array_equal(read_all(tmp_path / name)[0], video_c)


def test_three_frames_that_tifffile_stored_as_colour_planes(tmp_path):
    tifffile.imwrite(tmp_path / "export", VIDEO_C[:3], photometric="rgb", planarconfig="separate")
    np.testing.assert_array_equal(read_all(tmp_path / "export")[0], VIDEO_C[:3])


@pytest.mark.parametrize("write", [npy, tiff])
def test_integers_need_their_scale(tmp_path, write):
    numbers = ((VIDEO_C + 273.15) / 0.04).round().astype(np.uint16)
    numbers[0, 0, :2] = [0, 65535]
    write(tmp_path / "export", numbers)
    with pytest.raises(UnitNeededError, match=r"0\.04K would make the scene about 27 °C"):
        open_recording(tmp_path / "export")
    expected_c = VIDEO_C.copy()
    expected_c[0, 0, :2] = np.nan
    found_c, _ = read_all(tmp_path / "export", unit="0.04K")
    np.testing.assert_allclose(found_c, expected_c, atol=0.021)


def test_a_unit_in_a_tiffs_description(tmp_path):
    tiff(tmp_path / "export", VIDEO_C + 273.15, metadata={"unit": "kelvin"})
    np.testing.assert_allclose(read_all(tmp_path / "export")[0], VIDEO_C, atol=1e-4)


@pytest.mark.parametrize(
    ("write", "content", "message"),
    [
        (npy, np.array([[{}, {}]] * 2), "type object"),
        (npy, VIDEO_C > 25, "type bool"),
        (npy, VIDEO_C.ravel(), "neither a picture"),
        (npy, VIDEO_C.reshape(2, 6, 12, 16), "neither a picture"),
        (npy, VIDEO_C * np.nan, "only missing values"),
        (npy, np.zeros((12, 16, 3), np.uint8), "plain photo"),
        (tifffile.imwrite, np.zeros((12, 16, 3), np.uint8), "plain photo"),
        (tiff_pages, [VIDEO_C[0], VIDEO_C[1, :6]], "differ in size"),
        (mat, {"left": VIDEO_C[0], "right": VIDEO_C[1]}, "'left', 'right'"),
        (mat, {"name": "child"}, "found: none"),
    ],
)
def test_arrays_that_are_not_temperatures(tmp_path, write, content, message):
    write(tmp_path / "export", content)
    with pytest.raises(RecordingError, match=message):
        open_recording(tmp_path / "export")
