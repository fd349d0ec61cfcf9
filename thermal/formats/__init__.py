"""One way to open every kind of recording. A file is recognised by its content."""

import os
from contextlib import ExitStack
from pathlib import Path

from ..errors import RecordingError
from ..recording import SKIN_EMISSIVITY, ReadSettings, Recording
from .kinds import HEAD_BYTES, identify
from .settings import check_settings, overrides
from .source import Source
from .units import UNITS

__all__ = ["UNITS", "check_settings", "is_camera_file", "open_recording"]


def open_recording(
    path: str | os.PathLike[str],
    *,
    emissivity: float | None = SKIN_EMISSIVITY,
    distance_m: float | None = None,
    reflected_c: float | None = None,
    air_c: float | None = None,
    humidity_percent: float | None = None,
    unit: str | None = None,
) -> Recording:
    """Open a FLIR file, or an export of one, as frames in degrees Celsius."""
    given = overrides(
        ReadSettings(emissivity, distance_m, reflected_c, air_c, humidity_percent, unit)
    )
    path = Path(path)
    try:
        return _open(path, given)
    except RecordingError as error:
        raise type(error)(f"Cannot read {path.name}. {error}") from error


def _open(path: Path, given: dict[str, float]) -> Recording:
    from .camera import CameraRecording
    from .jpeg import embedded_frame

    if not path.is_file():
        raise RecordingError("There is no such file.")
    with ExitStack() as cleanup:
        source = Source.open(path)
        cleanup.callback(source.close)
        kind = identify(source.read(0, HEAD_BYTES))
        if kind and kind.name == "jpeg":
            return CameraRecording(embedded_frame(source), given, in_jpeg=True)
        if not kind or kind.name != "fff":
            raise RecordingError((kind and kind.refusal) or "It is not a thermal recording.")
        recording = CameraRecording(source, given)
        cleanup.pop_all()
        return recording


def is_camera_file(path: str | os.PathLike[str]) -> bool:
    """Say whether a camera made this file, so that it could not be made again."""
    with Path(path).open("rb") as file:
        kind = identify(file.read(HEAD_BYTES))
    return kind is not None and kind.from_camera
