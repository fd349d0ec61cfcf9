"""Small generated files with known contents."""

import struct

import numpy as np

from wristscan.thermal.formats import open_recording
from wristscan.thermal.formats.writer import assemble, camera_info_record, counts_record

SHAPE = (12, 16)
ENCODINGS = ("plain", "jpegls", "png")


def counts(index=0, shape=SHAPE):
    return np.random.default_rng(index).integers(13000, 16000, shape, dtype=np.uint16)


def pictures(frames=3, shape=SHAPE):
    """A warm slope with noise, in °C to three decimals."""
    rows, cols = np.indices(shape)
    scene_c = 21 + 9 * rows / shape[0] + 4 * cols / shape[1]
    return (scene_c + np.random.default_rng(0).normal(0, 0.03, (frames, *shape))).round(3)


def records(index=0, *, pixels=None, encoding="plain", order="<", **info):
    pixels = counts(index) if pixels is None else pixels
    info.setdefault("time_s", index / 30)
    return [
        camera_info_record(pixels.shape, order=order, **info),
        counts_record(pixels, encoding=encoding, order=order),
    ]


def frame(index=0, *, container="<", **options):
    return assemble(records(index, **options), order=container)


def video(frames=4, **options):
    return [frame(index, **options) for index in range(frames)]


def patched(content, offset, layout, *values):
    changed = bytearray(content)
    struct.pack_into(layout, changed, offset, *values)
    return bytes(changed)


def jpeg(fff_frame, chunk_bytes=1000, leave_out=None):
    chunks = [fff_frame[at : at + chunk_bytes] for at in range(0, len(fff_frame), chunk_bytes)]
    bodies = [b"Exif\0\0"] + [
        b"FLIR\0\1" + bytes([number, len(chunks) - 1]) + chunk
        for number, chunk in enumerate(chunks)
        if number != leave_out
    ]
    segments = (b"\xff\xe1" + struct.pack(">H", len(body) + 2) + body for body in bodies)
    return b"\xff\xd8" + b"".join(segments) + b"\xff\xda" + bytes(20) + b"\xff\xd9"


def workspace(attributes):
    xml = f"<workspaceFileSettings><objectParameters {attributes}/></workspaceFileSettings>"
    return 0xF06, 1, struct.pack("<I", len(xml)) + xml.encode()


def as_text(picture, separator=",", end="\n", number="{:.3f}".format):
    return "".join(separator.join(map(number, row)) + end for row in picture)


def save(folder, content, name="recording"):
    path = folder / name
    content = content.encode() if isinstance(content, str) else content
    path.write_bytes(content if isinstance(content, bytes) else b"".join(content))
    return path


def read_all(path, **options):
    with open_recording(path, **options) as recording:
        return np.array(list(recording)), recording.info


def assert_frames(path, indices, shape=SHAPE):
    """Check that the file holds exactly these generated frames, and give its description."""
    with open_recording(path) as recording:
        found = [recording.counts(index) for index in range(len(recording))]
    np.testing.assert_array_equal(found, [counts(index, shape) for index in indices])
    return recording.info


def warned(info):
    return " ".join(info.warnings)
