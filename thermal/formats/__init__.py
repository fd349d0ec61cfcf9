"""One way to open every kind of recording. A file is recognised by its content.

Each reader is imported only when a file needs it.
"""

import os
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import RecordingError
from ..recording import SKIN_EMISSIVITY, ReadSettings, Recording
from .kinds import FFF, HEAD_BYTES, Kind, identify
from .scan import find_header
from .settings import check_settings, overrides
from .source import Source
from .units import UNITS
from .wording import FOREIGN

if TYPE_CHECKING:
    from .stack import Stack

__all__ = ["UNITS", "check_settings", "is_camera_file", "open_recording"]

_DAMAGED_START_BYTES = 4 << 20  # how far into an unknown file to look for a FLIR frame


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
    """Open a FLIR file, an export or a folder of exported frames, as frames in degrees Celsius.

    Parameters
    ----------
    emissivity, distance_m, reflected_c, air_c, humidity_percent : float or None
        The conditions under which a camera's counts become degrees; None takes the file's own.
        They are never applied to an export.
    unit : one of ``UNITS``, or None
        Of an export that does not state its own.

    Raises
    ------
    UnitNeededError
        If an export's numbers could be read in more than one way, and ``unit`` does not settle it.
    RecordingError
        If the file is missing, foreign, past a limit, or has no sound frame.
    """
    settings = check_settings(
        ReadSettings(emissivity, distance_m, reflected_c, air_c, humidity_percent, unit)
    )
    try:
        return _open(Path(path), settings)
    except RecordingError as error:
        raise type(error)(f"Cannot read {path}. {error}") from error
    except OSError as error:
        raise RecordingError(f"Cannot read {path}. {error.strerror}.") from error


def is_camera_file(path: str | os.PathLike[str]) -> bool:
    """Say whether a camera made this file, so that it could not be made again."""
    with closing(Source.open(Path(path))) as source:
        kind = _identify(source)
    return kind is not None and kind.from_camera


def _identify(source: Source) -> Kind | None:
    head = source.read(0, HEAD_BYTES)
    kind = identify(head)
    text = head.isascii() and b"\0" not in head
    if kind is None and not text and find_header(source, 0, _DAMAGED_START_BYTES) is not None:
        return FFF  # a video whose first frame is damaged
    return kind


def _open(path: Path, settings: ReadSettings) -> Recording:
    given = overrides(settings)
    with ExitStack() as on_failure:
        if path.is_dir():
            from .folder import FolderStack

            stack: Stack = FolderStack(path, _open_export)
        else:
            source = on_failure.enter_context(closing(_open_source(path)))
            kind = _identify(source)
            if kind and kind.name in ("fff", "jpeg"):
                from .camera import CameraRecording
                from .jpeg import embedded_frame

                if kind.name == "jpeg":
                    return CameraRecording(embedded_frame(source), given, in_jpeg=True)
                recording: Recording = CameraRecording(source, given)
                on_failure.pop_all()
                return recording
            stack = on_failure.enter_context(closing(_open_stack(path, source, kind)))
        from .export import ExportRecording

        recording = ExportRecording(stack, path.name, given, settings.unit)
        on_failure.pop_all()
        return recording


def _open_source(path: Path) -> Source:
    if not path.exists():
        raise RecordingError("There is no such file. Check its name, and that its card is in.")
    if not path.is_file():
        raise RecordingError("It is a pipe or a device. Save the recording as a file first.")
    if not path.stat().st_size:
        raise RecordingError("It is empty. Copy it from the camera again.")
    return Source.open(path)


def _open_export(path: Path) -> "Stack":
    with ExitStack() as on_failure:
        source = on_failure.enter_context(closing(_open_source(path)))
        stack = _open_stack(path, source, identify(source.read(0, HEAD_BYTES)))
        on_failure.pop_all()
        return stack


def _open_stack(path: Path, source: Source, kind: Kind | None) -> "Stack":
    if kind is None:
        from .text import open_text

        if stack := open_text(source):
            return stack
    elif kind.name == "npy":
        from .npy import open_npy

        return open_npy(source)
    elif kind.name == "mat":
        from .matlab import open_matlab

        return open_matlab(source)
    elif kind.name == "tiff":
        from .tiff import open_tiff

        return open_tiff(path, source)
    raise RecordingError((kind and kind.refusal) or FOREIGN)
