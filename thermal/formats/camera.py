"""A recording as FLIR's cameras write it: SEQ, CSQ, FFF, or the frame in a radiometric JPEG."""

import zlib
from dataclasses import astuple
from datetime import UTC, datetime, timedelta, timezone

import cv2
import numpy as np
from numpy.typing import NDArray

from ..arrays import Image
from ..errors import DamagedFrameError, RecordingError
from ..radiometry import Calibration, lookup_table
from ..recording import Conditions, Recording, RecordingInfo, frame_number
from . import fff
from .pixels import decode_counts
from .repeats import find_repeats, probe_span
from .scan import Frame, Scan, scan
from .settings import apply_overrides
from .source import Source
from .timing import measure_timing
from .wording import MIRRORED, REPEATED, SHUTTER, frozen_warning, lost_warning, name_frames
from .workspace import apply_override, read_override

_SPARE_BYTES = 16  # stills end with a few
_STATUS_WARNINGS = {
    fff.SHUTTER_CLOSED: "The camera was not measuring in {}, as when its shutter closes.",
    fff.WRONG_LENS: "The camera reports the wrong lens for its calibration in {}.",
    fff.NOT_LINEAR: "The camera reports a response that is not linear in {}.",
}


class CameraRecording(Recording):
    def __init__(self, source: Source, given: dict[str, float], *, in_jpeg: bool = False) -> None:
        self._source = source
        found = scan(source)
        self._frames = found.frames
        self._width, self._height = found.size
        self._warnings = _damage_warnings(found)
        stored = self._calibrate(found, given)
        self._check_crcs(found.camera_info)
        self._repeats = self._find_repeats()
        if self._repeats:
            self._warnings.append(frozen_warning(self._repeats))

        stamps_ms = self._frames["time_ms"]
        timing = measure_timing(np.where(stamps_ms < 0, np.nan, (stamps_ms - stamps_ms[0]) / 1000))
        self.times_s = timing.times_s
        self.info = RecordingInfo(
            format="radiometric JPEG" if in_jpeg else _format_name(self._frames),
            frames=len(self._frames),
            width=self._width,
            height=self._height,
            camera=found.camera,
            recorded_at=_iso_time(found.first_stamp),
            duration_s=timing.duration_s,
            frame_rate_hz=timing.frame_rate_hz,
            conditions_used=_rounded(self.calibration(0).conditions),
            conditions_in_file=_rounded(stored.conditions),
            mirrored=bool(found.flips & {1, 2}),
            warnings=(*self._warnings, *timing.warnings, *_camera_warnings(found)),
            lost_frames=tuple(found.lost),
            simulated=found.simulated,
        )

    def __getitem__(self, index: int) -> Image:
        return cv2.LUT(self.counts(index), lookup_table(self.calibration(index)))  # type: ignore[return-value]

    def counts(self, index: int) -> NDArray[np.uint16]:
        """Decode one frame's raw counts."""
        frame = self._frame(index)
        geometry = fff.Geometry(">" if frame.big_endian else "<", self._width, self._height)
        try:
            if self._crcs_hold and not self._crc_matches(frame):
                raise DamagedFrameError("Its checksum is wrong.")
            return decode_counts(self._source, frame.offset, frame.length, frame.encoding, geometry)
        except DamagedFrameError as error:
            raise DamagedFrameError(
                f"Frame {index % len(self._frames)} of {self._source.name} cannot be read. {error}"
            ) from error

    def calibration(self, index: int) -> Calibration:
        """Give what turns this frame's counts into degrees, with the user's overrides."""
        return self._calibrations[self._frames["calibration"][index]]

    def skip_reason(self, index: int) -> str | None:
        if self._frame(index).status & fff.SHUTTER_CLOSED:
            return SHUTTER
        return REPEATED if index % len(self._frames) in self._repeats else None

    def close(self) -> None:
        self._source.close()

    def _frame(self, index: int) -> Frame:
        return Frame(*self._frames[frame_number(index, len(self._frames))].item())

    def _calibrate(self, found: Scan, given: dict[str, float]) -> Calibration:
        """Settle each frame's calibration, and give the first frame's as the file states it."""
        stored = list(found.calibrations)
        if found.workspace and (override := read_override(self._source, found.workspace)):
            stored = [apply_override(calibration, override) for calibration in stored]
            self._warnings.append(
                "The file's conditions are those set in ResearchIR, which replace the camera's."
            )
        applied = [apply_overrides(calibration, given) for calibration in stored]
        self._calibrations = [calibration for calibration, _ in applied]
        numbers = self._frames["calibration"]
        self._warnings += next((warnings for _, warnings in applied if warnings), [])
        if np.isnan(lookup_table(self.calibration(0))).all():
            raise RecordingError(
                "Its calibration gives no temperature for any count. Copy it from the camera again."
            )
        # ResearchIR notes the air's transmission in its first frame alone, which changes nothing.
        changes = [
            index
            for index in (np.flatnonzero(numbers[1:] != numbers[:-1]) + 1).tolist()
            if _differ(self.calibration(index - 1), self.calibration(index))
        ]
        if changes:
            self._warnings.append(
                f"The calibration changes at {name_frames(changes)}. Each frame uses its own."
            )
        return stored[numbers[0]]

    def _crc_matches(self, frame: Frame) -> bool:
        start, length = frame.offset - fff.GEOMETRY_BYTES, frame.length + fff.GEOMETRY_BYTES
        return not frame.crc or zlib.crc32(self._source.read(start, length)) == frame.crc

    def _check_crcs(self, camera_info: fff.Record | None) -> None:
        """Some sound files have wrong checksums, so one counts only where another is seen right."""
        ends = {frame for frame in (self._frame(0), self._frame(-1)) if frame.crc}
        self._crcs_hold = any(map(self._crc_matches, ends))
        doubts = ["pixels"] if ends and not self._crcs_hold else []
        if camera_info and camera_info.crc:
            record = self._source.read(camera_info.offset, min(camera_info.length, 1 << 16))
            if zlib.crc32(record) != camera_info.crc:
                doubts.append("calibration")
        self._warnings += [
            f"The checksum of the {part} is wrong. The file may have been edited or damaged."
            for part in doubts
        ]

    def _find_repeats(self) -> frozenset[int]:
        spans = self._frames[["offset", "length"]].tolist()
        return find_repeats(
            len(spans),
            lambda index: probe_span(self._source, *spans[index]),
            lambda index: self._source.read(*spans[index]),
        )


def _differ(one: Calibration, other: Calibration) -> bool:
    if one.planck != other.planck:
        return True
    skin_counts = one.counts(np.array([33.0]))
    return not abs(other.celsius(skin_counts)[0] - 33.0) < 0.001


def _format_name(frames: np.ndarray) -> str:
    if (frames["encoding"] == fff.Encoding.JPEGLS).any():
        return "CSQ"
    return "SEQ" if len(frames) > 1 else "FFF"


def _rounded(conditions: Conditions) -> Conditions:
    """Drop the digits that only single precision put there."""
    return Conditions(*(round(value, 4) for value in astuple(conditions)))


def _iso_time(stamp: fff.Stamp | None) -> str | None:
    if stamp is None or stamp.time_ms < 86_400_000:
        return None
    bias = timedelta(minutes=stamp.zone_bias_min)
    zone = timezone(-bias) if abs(bias) < timedelta(days=1) else UTC
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=stamp.time_ms)
    return moment.astimezone(zone).isoformat(timespec="milliseconds")


def _damage_warnings(found: Scan) -> list[str]:
    warnings = []
    if found.lost:
        warnings.append(lost_warning(found.lost, len(found.frames)))
    if found.stray_bytes > _SPARE_BYTES:
        warnings.append(f"{found.stray_bytes:,} bytes that belong to no frame were skipped.")
    return warnings


def _camera_warnings(found: Scan) -> list[str]:
    warnings = []
    for bit, warning in _STATUS_WARNINGS.items():
        if flagged := np.flatnonzero(found.frames["status"] & bit).tolist():
            warnings.append(warning.format(name_frames(flagged)))
    if found.flips & {1, 2}:
        warnings.append(MIRRORED)
    elif 3 in found.flips:
        warnings.append(
            "The camera was set to flip the picture both ways. That turns it upside down, and "
            "leaves left and right hands as they are."
        )
    return warnings
