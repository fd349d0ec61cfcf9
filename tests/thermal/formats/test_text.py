"""CSV as FLIR's programs, spreadsheets and scripts write it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wristscan.thermal.errors import DamagedFrameError, RecordingError, UnitNeededError
from wristscan.thermal.formats import open_recording
from wristscan.thermal.formats.wording import REPEATED

from .files import as_text, pictures, read_all, save, warned

VIDEO_C = pictures()
PICTURE_C = VIDEO_C[0]
PLAIN = as_text(PICTURE_C)
LINES = PLAIN.splitlines(keepends=True)


def comma(value):
    return f"{value:.3f}".replace(".", ",")


def researchir(picture, unit="Temperature (C)", index=0):
    return (
        f"Filename = C:\\Users\\K\\Rec (F).seq\nUnits = {unit}\n"
        f"Time = 123:12:45:{33 + index / 25:.6f}\nFrameNumber = {index}\nPreset = 0\n\n"
    ) + as_text(picture)


def flir_tools(frames, separator=",", between="", degrees="20.0 °C", **options):
    text = (
        f"File:,C:\\child.seq\n\nParameters:,Emissivity:,0.95\n,Refl. temp.:,{degrees}\n"
        ",Distance:,1.0 m\n,Ext. optics trans.:,1.00\n,Relative humidity:,50.0 %\n\n"
    ).replace(",", separator)
    for number, picture in enumerate(frames, start=1):
        rows = as_text(picture, separator, **options).splitlines(keepends=True)
        text += f"Frame {number}" + "".join(separator + row for row in rows) + between
    return text


def assert_reads(path, expected_c, **options):
    found_c, info = read_all(path, **options)
    np.testing.assert_allclose(found_c, expected_c, atol=6e-4)
    assert (found_c.dtype, found_c.shape) == (np.float32, np.shape(expected_c))
    return info


@given(
    separator=st.sampled_from([",", ";", "\t", " ", "|", ", ", "; ", "   "]),
    end=st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    number=st.sampled_from(["{:.3f}", "{:g}", "{:e}", "{:+.4E}", '"{:.3f}"']),
    decimal_comma=st.booleans(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le"]),
    title=st.sampled_from(["", "Wrist of Zoë, 2nd visit\n", "2024 study;;;\n\n", "sep=;\n"]),
    offset_c=st.sampled_from([0, -25]),
)
def test_any_spelling(
    tmp_path_factory, separator, end, number, decimal_comma, encoding, title, offset_c
):
    mark = "," if decimal_comma and ("," not in separator or '"' in number) else "."
    rows = as_text(
        PICTURE_C + offset_c, separator, end, lambda v: number.format(v).replace(".", mark)
    )
    path = save(tmp_path_factory.mktemp("csv"), (title + rows).encode(encoding))
    assert assert_reads(path, [PICTURE_C + offset_c]).warnings == ()


NUMBERS = ",".join(map(str, range(16)))
LAYOUTS = {
    "no last line end": PLAIN.rstrip(),
    "trailing separators": as_text(PICTURE_C, end=",\n"),
    "empty first column": "".join("," + line for line in LINES),
    "empty rows": "\n" + "".join(LINES[:4]) + ",,,\n" + "".join(LINES[4:]) + "\n\n",
    "footer": PLAIN + "\nMean,27.3\n",
    "pandas": f",{NUMBERS}\n" + "".join(f"{at},{line}" for at, line in enumerate(LINES)),
    "pandas without index": f"{NUMBERS}\n{PLAIN}",
    "R": '"",'
    + ",".join(f'"V{at}"' for at in range(16))
    + "\n"
    + "".join(f'"{at + 1}",{line}' for at, line in enumerate(LINES)),
    "named rows": "".join(f"Row {at},{line}" for at, line in enumerate(LINES)),
    "ResearchIR": researchir(PICTURE_C),
    "FLIR Tools": flir_tools([PICTURE_C]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_of_one_picture(tmp_path, layout):
    assert_reads(save(tmp_path, LAYOUTS[layout]), [PICTURE_C])


VIDEOS = {
    "FLIR Tools": flir_tools(VIDEO_C),
    "FLIR Tools in Europe": flir_tools(VIDEO_C, ";", "\n", number=comma),
    "FLIR Tools in German": flir_tools(VIDEO_C, ";").replace("Frame ", "Bild\xa0"),
    "empty rows between": "\n".join(map(as_text, VIDEO_C)),
    "headings": "".join(f"Frame {at}\n{as_text(each)}" for at, each in enumerate(VIDEO_C)),
    "joined ResearchIR": "".join(researchir(each, index=at) for at, each in enumerate(VIDEO_C)),
}


@pytest.mark.parametrize("layout", VIDEOS)
def test_layouts_of_a_video(tmp_path, layout):
    assert_reads(save(tmp_path, VIDEOS[layout]), VIDEO_C)
    info = assert_reads(save(tmp_path, VIDEOS[layout][:-500]), VIDEO_C[:2])
    assert info.lost_frames == (2,)


def test_a_tall_picture_and_a_ramp_of_degrees_are_read_as_they_are(tmp_path):
    tall_c, ramp_c = pictures(1, (24, 16)), np.indices((1, 5, 6)).sum(axis=0)
    assert_reads(save(tmp_path, as_text(tall_c[0])), tall_c)
    assert_reads(save(tmp_path, as_text(ramp_c[0])), ramp_c, unit="celsius")


def test_rows_across_the_chunks_that_are_read(tmp_path):
    video_c = pictures(3, (240, 320))
    assert_reads(save(tmp_path, flir_tools(video_c, end="\r\n")), video_c)


def test_repeats_in_a_csv(tmp_path):
    with open_recording(save(tmp_path, flir_tools(VIDEO_C[[0, 1] * 4 + [2, 2]]))) as recording:
        assert [recording.skip_reason(index) for index in range(10)] == [None] * 9 + [REPEATED]


@pytest.mark.parametrize("mark", ["", "NaN", "#N/A", "NA", ">150.0", "inf", "-9999"])
@pytest.mark.parametrize("place", [(0, 0), (5, 3), (11, 15)])
def test_missing_values(tmp_path, mark, place):
    expected_c = PICTURE_C.copy()
    expected_c[place] = np.nan
    assert_reads(save(tmp_path, as_text(expected_c).replace("nan", mark)), [expected_c])


def test_rows_that_are_mostly_missing(tmp_path):
    expected_c = np.where(np.eye(12, 16, dtype=bool), PICTURE_C, np.nan)
    expected_c[-1, 11:] = 30.5
    assert_reads(save(tmp_path, as_text(expected_c).replace("nan", "")), [expected_c])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN[:-20], "Line 12 has 14 cells, and line 1 has 16"),
        (PLAIN[40:], "Line 2 has 16 cells, and line 1 has 11"),
        (PLAIN[90:], "line 1 has 4"),
        (PLAIN.replace(f"{PICTURE_C[2, 3]:.3f}", "2x.5"), "Line 3 has '2x.5'"),
        ("".join([*LINES[:4], "x" + LINES[4], *LINES[5:]]), "Line 5 has 'x24"),
        ("".join([*LINES[:4], "Page 2\n", *LINES[4:]]), "Line 5, among the rows"),
        ("x" + PLAIN, "Line 1"),
        (PLAIN[: -len(LINES[-1])] + "x" + LINES[-1], "Line 12"),
        ("".join([*LINES[:6], "\n", *LINES[6:]]), "before line 8 may divide two frames"),
        ("".join(map(as_text, VIDEO_C)), "frames of 12 rows"),
        (as_text(PICTURE_C, number=comma), "comma both between numbers and inside"),
        (researchir(PICTURE_C, "Radiance (W/(sr-cm^2))"), "Radiance.*Export it again"),
    ],
    ids=lambda value: value[:25],
)
def test_what_cannot_be_read_is_named(tmp_path, text, message):
    with pytest.raises(RecordingError, match=message):
        open_recording(save(tmp_path, text), unit="celsius")


UNITS = {"Temperature (F)": PICTURE_C * 1.8 + 32, "Kelvin": PICTURE_C + 273.15, "°C": PICTURE_C}


@pytest.mark.parametrize("stated", UNITS)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_stated_unit_is_honoured(tmp_path, stated, encoding):
    path = save(tmp_path, researchir(UNITS[stated], stated).encode(encoding))
    assert_reads(path, [PICTURE_C])
    assert "0.04K was not used" in warned(assert_reads(path, [PICTURE_C], unit="0.04K"))


def test_flir_tools_states_its_unit_beside_the_parameters(tmp_path):
    assert_reads(save(tmp_path, flir_tools([PICTURE_C * 1.8 + 32], degrees="68.0 °F")), [PICTURE_C])
    with pytest.raises(UnitNeededError):
        open_recording(save(tmp_path, flir_tools([PICTURE_C * 1.8 + 32])))


@pytest.mark.parametrize(
    ("numbers", "unit", "advice"),
    [
        (PICTURE_C * 1.8 + 32, "F", "fahrenheit would make the scene about 27 °C"),
        (PICTURE_C + 273.15, "kelvin", "kelvin would make the scene about 27 °C"),
        (
            (PICTURE_C + 273.15) / 0.04,
            "0.04k",
            "raw counts.*0.04K would make the scene about 27 °C",
        ),
    ],
)
def test_an_ambiguous_unit_is_asked_for(tmp_path, numbers, unit, advice):
    path = save(tmp_path, as_text(numbers))
    with pytest.raises(UnitNeededError, match=advice):
        open_recording(path)
    assert_reads(path, [PICTURE_C], unit=unit)


@pytest.mark.parametrize(
    "numbers",
    [
        np.where(PICTURE_C > 30, 88.5, 45.5),  # warm hands on a cold pack, in Fahrenheit
        (PICTURE_C - 20) / 15,  # scaled for display
        np.where(PICTURE_C > 30, 250, 20),  # grey levels
    ],
)
def test_numbers_that_only_resemble_celsius(tmp_path, numbers):
    with pytest.raises(UnitNeededError):
        open_recording(save(tmp_path, as_text(numbers)))


def test_a_hot_cup_in_view_does_not_raise_the_question(tmp_path):
    scene_c = np.where(PICTURE_C > 31, 75.5, PICTURE_C)
    assert_reads(save(tmp_path, as_text(scene_c)), [scene_c])


def test_counts_cannot_be_declared_degrees(tmp_path):
    for text in (researchir(PICTURE_C, "Counts"), as_text(PICTURE_C * 500)):
        with pytest.raises(UnitNeededError):
            open_recording(save(tmp_path, text), unit="celsius")
    _, info = read_all(save(tmp_path, as_text(PICTURE_C * 500)), unit="0.04K")
    assert "Check the unit" in warned(info)


def test_conditions_are_never_applied_to_an_export(tmp_path):
    info = assert_reads(save(tmp_path, PLAIN), [PICTURE_C], emissivity=0.5, air_c=5)
    assert "Not applied: emissivity, air temperature." in warned(info)
    assert info.conditions_used is None


def test_a_folder_is_read_in_numeric_order(tmp_path):
    video_c = pictures(12)
    for index, picture in enumerate(video_c):
        save(tmp_path, researchir(picture, index=index), f"Rec-0042_{index}_16x12.csv")
    for stray in ("Thumbs.db", "._Rec-0042_0_16x12.csv", "notes.txt"):
        save(tmp_path, "not a frame", stray)
    info = assert_reads(tmp_path, video_c)
    assert (info.frame_rate_hz, info.warnings) == (25, ("Not read as frames: 1 other file.",))


def test_a_folder_with_missing_and_damaged_files(tmp_path):
    video_c = pictures(7)
    texts = {**dict(enumerate(map(as_text, video_c))), 0: "".join(LINES[:5]), 2: ""}
    del texts[4]
    for index, text in texts.items():
        save(tmp_path, text, f"Zoe_{index}.csv")
    info = assert_reads(tmp_path, video_c[[1, 3, 5, 6]])
    assert "skip from 3 to 5" in warned(info)
    assert "numbered 2" in warned(info)
    assert "Zoe" not in warned(info)
    with open_recording(tmp_path) as recording, pytest.raises(DamagedFrameError, match="16 × 5"):
        recording[0]


def test_a_folder_of_videos_is_refused(tmp_path):
    for index in range(2):
        save(tmp_path, flir_tools(VIDEO_C), f"child{index}.csv")
    with pytest.raises(RecordingError, match=r"child0\.csv is a whole video"):
        open_recording(tmp_path)


@pytest.mark.parametrize(
    "names", [["a_0", "a_1", "b_0", "b_1"], ["r1_0", "r1_1", "r2_0", "r2_1"], ["left", "right"]]
)
def test_two_recordings_in_a_folder_are_never_mixed(tmp_path, names):
    for name in names:
        save(tmp_path, PLAIN, f"{name}.csv")
    with pytest.raises(RecordingError, match="not one numbered series"):
        open_recording(tmp_path)
