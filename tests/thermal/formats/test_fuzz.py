"""Seeded mutations of generated files give frames or our own error, and nothing else."""

import json
import os
from dataclasses import asdict

import numpy as np
import pytest

from wristscan.thermal.errors import RecordingError
from wristscan.thermal.formats import open_recording
from wristscan.thermal.formats.writer import assemble

from . import test_arrays, test_text
from .files import frame, jpeg, records, video, workspace

ROUNDS = int(os.environ.get("WRISTSCAN_FUZZ_ROUNDS", "100"))
SEEDS = {
    "seq": b"".join(video(3)),
    "csq": b"".join(video(3, encoding="jpegls", container=">")),
    "jpeg": jpeg(frame(encoding="png")),
    "override": assemble([*records(), workspace('override="true" distance="2.5" emissivity="1"')]),
    "csv": test_text.VIDEOS["FLIR Tools in Europe"].encode(),
    "csv with times": test_text.VIDEOS["joined ResearchIR"].encode(),
    "csv in utf-16": test_text.VIDEOS["empty rows between"].encode("utf-16"),
}
ARRAYS = ["npy", "npy, column-major", "tiff", "tiff, compressed", "mat, ResearchIR", "mat, v7"]
EXTREMES = [b"\0\0\0\0", b"\xff\xff\xff\xff", b"\xff\xff\x7f\x7f", b"\1\0\0\0", b"FFF\0", b"\n\n,,"]
# Where a frame keeps its header, index, calibration, clock and geometry.
FIELDS = np.r_[0:300, 0x388:0x398, 0x3F4:0x410, 2604:2680]


def mutate(content, random):
    content = bytearray(content)
    for _ in range(random.integers(1, 5)):
        at = int(random.choice(FIELDS) if random.random() < 0.6 else random.integers(1 << 30))
        at %= len(content) + 1
        match random.integers(6):
            case 0 | 1:
                content[at : at + 1] = random.bytes(1)
            case 2 | 3:
                content[at & ~3 : (at & ~3) + 4] = EXTREMES[random.integers(len(EXTREMES))]
            case 4:
                del content[at : at + int(2 ** random.uniform(0, 13))]
            case 5:
                content[at:at] = content[at : at + random.integers(200)]
    return content


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [*SEEDS, *ARRAYS])
def test_mutations(tmp_path, kind):
    path = tmp_path / "mutant"
    if kind in ARRAYS:
        test_arrays.WRITERS[kind](path, test_arrays.VIDEO_C[:5])
    original = SEEDS.get(kind) or path.read_bytes()
    opened = 0
    for seed in range(ROUNDS):
        path.write_bytes(mutate(original, np.random.default_rng(seed)))
        try:
            with open_recording(path) as recording:
                info = recording.info
                json.dumps(asdict(info), allow_nan=False)
                for picture_c in recording:
                    assert picture_c.shape == (info.height, info.width)
                    assert not np.isinf(picture_c).any()
                opened += 1
        except RecordingError:
            pass
        except BaseException as error:
            error.add_note(f"seed {seed}")
            raise
    assert opened, "every mutant was refused, so little was tried"
