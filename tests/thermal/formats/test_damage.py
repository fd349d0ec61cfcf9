"""Damaged, foreign and oversized files."""

import os
import struct
import tracemalloc
import zlib
from contextlib import closing

import numpy as np
import pytest

from wristscan.thermal.errors import DamagedFrameError, RecordingError
from wristscan.thermal.formats import is_camera_file, limits, open_recording
from wristscan.thermal.formats.scan import scan
from wristscan.thermal.formats.source import Source
from wristscan.thermal.formats.writer import assemble

from .files import (
    ENCODINGS,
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

INFO_AT, COUNTS_AT = 128, 128 + 2476
COUNTS_ENTRY_AT = 96

DAMAGE = {
    "signature": lambda content: b"XXXX" + content[4:],
    "version": lambda content: patched(content, 0x14, "<I", 7),
    "index size": lambda content: patched(content, 0x1C, "<I", 1 << 30),
    "index offset": lambda content: patched(content, 0x18, "<I", 1 << 30),
    "record offset": lambda content: patched(content, COUNTS_ENTRY_AT + 12, "<I", 1 << 30),
    "width": lambda content: patched(content, COUNTS_AT + 2, "<H", 8),
    "huge width": lambda content: patched(content, COUNTS_AT + 2, "<H", 60000),
    "calibration": lambda content: patched(content, INFO_AT + 0x58, "<f", float("nan")),
    "cut in the pixels": lambda content: content[:-100],
    "cut in the camera info": lambda content: content[:2000],
    "cut in the index": lambda content: content[:80],
    "cut in the header": lambda content: content[:30],
    "no counts": lambda content: assemble(records()[:1]),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("encoding", ["plain", "jpegls"])
@pytest.mark.parametrize("lost", [0, 2, 4])
def test_one_bad_frame_costs_only_itself(tmp_path, damage, encoding, lost):
    frames = video(5, encoding=encoding)
    frames[lost] = DAMAGE[damage](frames[lost])
    info = assert_frames(save(tmp_path, frames), [index for index in range(5) if index != lost])
    assert info.lost_frames == (lost,)
    assert f"Lost from the file: frame {lost} " in warned(info)


@pytest.mark.parametrize("start", [0, 2])
@pytest.mark.parametrize("filler", [b"\xaa", b"\0"])
def test_an_overwritten_stretch_is_counted_in_frames(tmp_path, start, filler):
    frames = video(8)
    frames[start : start + 3] = [filler * len(frames[0])] * 3
    lost = tuple(range(start, start + 3))
    info = assert_frames(save(tmp_path, frames), [at for at in range(8) if at not in lost])
    assert info.lost_frames == lost


def test_junk_between_frames_is_reported_and_loses_none(tmp_path):
    info = assert_frames(save(tmp_path, [frame(0), b"junk" * 25, frame(1)]), [0, 1])
    assert (info.lost_frames, warned(info)) == (
        (),
        "100 bytes that belong to no frame were skipped.",
    )


def test_a_last_frame_short_of_only_its_padding_is_kept(tmp_path):
    info, (kind, subtype, pixels) = records(1, encoding="jpegls")
    last = assemble([info, (kind, subtype, pixels + bytes(4))])[:-4]
    assert assert_frames(save(tmp_path, [frame(0), last]), [0, 1]).warnings == ()


@pytest.mark.parametrize("encoding", ["jpegls", "png"])
def test_a_frame_that_fails_to_decode_is_named_and_skipped(tmp_path, encoding):
    frames = video(3, encoding=encoding)
    frames[1] = patched(frames[1], len(frames[1]) - 150, "40s", b"\xff" * 40)
    with open_recording(save(tmp_path, frames)) as recording:
        with pytest.raises(DamagedFrameError, match="Frame 1 "):
            recording[1]
        np.testing.assert_array_equal(list(recording), [recording[0], recording[2]])


def test_checksums_catch_damage_in_plain_pixels(tmp_path):
    frames = [
        patched(content, COUNTS_ENTRY_AT + 28, "<I", zlib.crc32(content[COUNTS_AT:]))
        for content in video(3)
    ]
    frames[1] = frames[1][:-1] + b"\x77"
    assert len(read_all(save(tmp_path, frames))[0]) == 2
    assert "checksum of the pixels" in warned(read_all(save(tmp_path, frames[1]))[1])


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_file_that_shrinks_while_open(tmp_path, encoding):
    path = save(tmp_path, video(encoding=encoding))
    with open_recording(path) as recording:
        os.truncate(path, 100)
        with pytest.raises(RecordingError, match="can no longer be read"):
            list(recording)


FOREIGN = {
    "empty": (b"", False),
    "ATS": (b"FLIR ATS-US File" + bytes(99), True),
    "AFF": (b"AFF\0" + bytes(99), True),
    "FPF": (b"FPF Public Image Format\0" + bytes(99), True),
    "SFMOV": (b"HdSize auto\nxPixls 16\nyPixls 12\nDATA\r\n" + bytes(384), True),
    "MP4.*radiometric": (b"\0\0\0\x18ftypmp42" + bytes(99), True),
    "ordinary video": (b"RIFF\0\0\0\0AVI " + bytes(99), True),
    "plain JPEG": (b"\xff\xd8\xff\xe0\0\x04ab\xff\xda" + bytes(99), True),
    "is an ATS file": (jpeg(b"FLIR ATS-US File" + bytes(99)), True),
    "lacks 1 of the 4 parts": (jpeg(frame(), leave_out=1), True),
    "photo or screenshot": (b"\x89PNG\r\n\x1a\n" + bytes(99), False),
    "-v7": (b"MATLAB 7.3 MAT-file" + bytes(99), False),
    "archive": (b"PK\3\4" + bytes(99), False),
    "PDF": (b"%PDF-1.4", False),
    "not a thermal recording": (np.random.default_rng(0).bytes(5000), False),
    "not a thermal rec": (b"Notes\n1, 2\nand more\n3, 4\n", False),
    "table with named columns": (b"id,age,std\n1,9,0.3\n2,11,0.4\n", False),
    "No frame in it is sound": (b"FFF\0", True),
    "kind 2, not the camera's raw": (patched(frame(), INFO_AT + 0x50, "<I", 2), True),
    "no calibration": (assemble(records()[1:]), True),
    "change from 16 × 12 to 8 × 6": (frame() + frame(pixels=counts(1, (6, 8))), True),
    "ResearchIR saved": (assemble([*records(), workspace('override="true" distance="x"')]), True),
}


@pytest.mark.parametrize("message", FOREIGN)
def test_foreign_files_are_refused_by_name(tmp_path, message):
    content, from_camera = FOREIGN[message]
    path = save(tmp_path, content, "child.seq")
    with pytest.raises(RecordingError, match=f"Cannot read .*child.seq\\. .*{message}"):
        open_recording(path)
    assert is_camera_file(path) == from_camera


def test_a_missing_file(tmp_path):
    with pytest.raises(RecordingError, match="no such file"):
        open_recording(tmp_path / "gone.seq")


def test_a_video_with_a_damaged_start_is_still_a_camera_file(tmp_path):
    assert is_camera_file(save(tmp_path, [bytes(600), *video()]))


def npy_header(shape):
    header = str({"descr": "<f4", "fortran_order": False, "shape": shape}).encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + bytes(999)


@pytest.mark.parametrize(
    "content",
    [
        patched(frame(), COUNTS_AT + 2, "<HH", 65535, 65535),
        patched(frame(encoding="png"), COUNTS_AT + 2, "<HH", 4097, 4097),
        patched(frame(), 0x1C, "<I", 0xFFFFFFFF),
        npy_header((2, 100_000, 100_000)),
        npy_header((10**9, 480, 640)),
        b"20.5,21.5\n" * 5000,
        (b"20.5," * 5000 + b"\n") * 2,
    ],
    ids=["size", "png size", "index", "npy size", "npy frames", "rows", "columns"],
)
def test_claims_past_a_limit_are_refused_in_little_memory(tmp_path, content):
    read_all(save(tmp_path, frame()))  # so that imports are not counted
    tracemalloc.start()
    try:
        with pytest.raises(RecordingError, match="limit"):
            open_recording(save(tmp_path, content))
        assert tracemalloc.get_traced_memory()[1] < 10e6
    finally:
        tracemalloc.stop()


def test_a_claim_past_a_limit_is_refused_without_reading_on(tmp_path):
    path = save(tmp_path, patched(frame(), COUNTS_AT + 2, "<HH", 65535, 65535))
    os.truncate(path, 200 << 20)
    with closing(Source.open(path)) as source, pytest.raises(RecordingError, match="limit"):
        scan(source)
    assert source.bytes_read < 40 << 20


def test_too_many_frames(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FRAMES", 5)
    assert_frames(save(tmp_path, video(5)), range(5))
    with pytest.raises(RecordingError, match="more than 5 frames"):
        open_recording(save(tmp_path, video(6)))


def test_iterating_holds_only_a_few_frames(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    shape = (120, 160)
    path = save(tmp_path, [frame(index, pixels=counts(index, shape)) for index in range(200)])
    with open_recording(path) as recording:
        next(iter(recording))
        tracemalloc.start()
        frames = sum(1 for _ in recording)
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert frames == 200
    assert peak_bytes < 20 * 4 * 120 * 160
