"""Take the FFF frame out of a radiometric JPEG, which spreads it over APP1 segments."""

import io

from ..errors import RecordingError
from .kinds import HEAD_BYTES, identify
from .source import Source

_APP1, _START_OF_SCAN = 0xE1, 0xDA
_MOST_SEGMENTS = 10_000


def embedded_frame(source: Source) -> Source:
    chunks: dict[int, bytes] = {}
    last, position = 0, 2
    for _ in range(_MOST_SEGMENTS):
        start = source.read(position, 12)
        if len(start) < 12 or start[0] != 0xFF or start[1] == _START_OF_SCAN:
            break
        if start[1] == 0xFF:  # filler before a marker
            position += 1
            continue
        length = int.from_bytes(start[2:4], "big")
        if start[1] == _APP1 and start[4:9] == b"FLIR\0":
            last = start[11]
            chunks[start[10]] = source.read(position + 12, length - 10)
        position += 2 + length
    if not chunks:
        raise RecordingError(
            "It is a plain JPEG photo, with colours but no temperatures. Use the original file "
            "from the camera's card: editing or sending a thermal picture strips its temperatures."
        )
    if missing := sum(number not in chunks for number in range(last + 1)):
        raise RecordingError(
            f"It lacks {missing} of the {last + 1} parts of its thermal data. "
            "Copy it from the camera again."
        )
    content = b"".join(chunks[number] for number in range(last + 1))
    if (kind := identify(content[:HEAD_BYTES])) and kind.from_camera and kind.refusal:
        raise RecordingError(kind.refusal)  # ResearchIR's snapshots can hold ATS data
    return Source(io.BytesIO(content), source.name)
