"""A recording that another program has already turned into numbers.

Its temperatures include an emissivity, so none is applied to them.
"""

from collections import Counter

import numpy as np

from ..arrays import Image
from ..errors import DamagedFrameError, RecordingError
from ..recording import SKIN_EMISSIVITY, Recording, RecordingInfo, frame_number
from .repeats import find_repeats
from .settings import CONDITION_RANGES
from .stack import Stack
from .timing import Timing, measure_timing
from .units import POSSIBLE_C, SCALES, choose_unit, doubt_about_unit
from .wording import MIRRORED, REPEATED, SHUTTER, frozen_warning, lost_warning


class ExportRecording(Recording):
    def __init__(self, stack: Stack, name: str, given: dict[str, float], unit: str | None) -> None:
        self._stack, self._name = stack, name
        notes = stack.notes
        sample = _sample(stack)
        self._shape = sample.shape
        chosen = choose_unit(sample, stated=notes.unit, hint=notes.unit_hint, given=unit)
        self._scale = SCALES[chosen]
        self._repeats = find_repeats(stack.frames, stack.probe, lambda at: stack.read(at).tobytes())
        timed = len(notes.stamps_s) == stack.frames
        timing = measure_timing(np.array(notes.stamps_s, np.float64)) if timed else Timing()

        warnings = [lost_warning(stack.lost, stack.frames)] if stack.lost else []
        warnings += [*stack.warnings, *timing.warnings]
        if self._repeats:
            warnings.append(frozen_warning(self._repeats))
        if notes.mirrored:
            warnings.append(MIRRORED)
        if unit not in (None, chosen):
            warnings.append(
                f"The file states {self._scale.label}, so the unit {unit} was not used."
            )
        elif unit == chosen and (doubt := doubt_about_unit(sample, unit)):
            warnings.append(doubt)
        unused = [
            CONDITION_RANGES[field].name
            for field, value in given.items()
            if (field, value) != ("emissivity", SKIN_EMISSIVITY)
        ]
        if unused:
            warnings.append(
                f"Not applied: {', '.join(unused)}. An export's temperatures are final; "
                "open the camera's own file to change the conditions."
            )
        self.times_s = timing.times_s
        self.info = RecordingInfo(
            format=stack.format,
            frames=stack.frames,
            width=sample.shape[1],
            height=sample.shape[0],
            duration_s=timing.duration_s,
            frame_rate_hz=timing.frame_rate_hz,
            mirrored=notes.mirrored,
            warnings=tuple(warnings),
            unit=chosen,
            lost_frames=tuple(stack.lost),
            simulated=notes.simulated,
        )

    def __getitem__(self, index: int) -> Image:
        index = frame_number(index, len(self))
        try:
            numbers = self._stack.read(index)
            if numbers.shape != self._shape:
                raise DamagedFrameError(
                    "It has {1} × {0} pixels, and the others have {3} × {2}.".format(
                        *numbers.shape, *self._shape
                    )
                )
        except DamagedFrameError as error:
            raise DamagedFrameError(
                f"Frame {index} of {self._name} cannot be read. {error}"
            ) from error
        with np.errstate(all="ignore"):
            if self.info.unit != "celsius":
                numbers = _without_saturation(numbers) * self._scale.factor + self._scale.offset_c
            picture_c = np.ascontiguousarray(numbers, np.float32)
        coldest_c, hottest_c = POSSIBLE_C
        if not (picture_c.min() > coldest_c and picture_c.max() < hottest_c):
            picture_c[~((picture_c > coldest_c) & (picture_c < hottest_c))] = np.nan
        return picture_c

    def skip_reason(self, index: int) -> str | None:
        index = frame_number(index, len(self))
        if index in self._stack.notes.shutter_frames:
            return SHUTTER
        return REPEATED if index in self._repeats else None

    def close(self) -> None:
        self._stack.close()


def _without_saturation(numbers: np.ndarray) -> np.ndarray:
    measured = numbers.astype(np.float64)
    if numbers.dtype.kind == "u":
        measured[numbers == np.iinfo(numbers.dtype).max] = np.nan
    return measured


def _sample(stack: Stack) -> np.ndarray:
    """Give a frame of the usual size, by which to judge the unit. Any one frame may be damaged."""
    frames: list[np.ndarray] = []
    fault = None
    for index in dict.fromkeys(np.array([0, 4, 8, 2, 6, 1, 3, 5, 7]) * (stack.frames - 1) // 8):
        try:
            frames.append(stack.read(int(index)))
        except DamagedFrameError as error:
            fault = fault or error
        if len(frames) > 1 and Counter(frame.shape for frame in frames).most_common(1)[0][1] > 1:
            break
    if not frames:
        raise RecordingError(str(fault))
    shape, agreeing = Counter(frame.shape for frame in frames).most_common(1)[0]
    if agreeing == 1 < len(frames):
        raise RecordingError("Its frames differ in size. Save each recording by itself.")
    if min(shape) < 2:
        raise RecordingError("It holds a single row or column of numbers, which is not a picture.")
    return max(
        (frame for frame in frames if frame.shape == shape), key=lambda f: np.isfinite(f).sum()
    )
