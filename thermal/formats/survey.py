"""What only decoding every frame can tell of a recording."""

from contextlib import closing
from dataclasses import dataclass

import numpy as np

from ..progress import Steps
from ..recording import Recording
from .wording import count_of, undecodable_warning


@dataclass(frozen=True)
class Survey:
    coldest_c: float | None
    warmest_c: float | None
    unmeasured_pixels: int  # in the frame that has most
    damaged_frames: tuple[int, ...]
    frozen_frames: tuple[int, ...]

    @property
    def warnings(self) -> list[str]:
        warnings = [undecodable_warning(self.damaged_frames)] if self.damaged_frames else []
        if self.unmeasured_pixels:
            warnings.append(
                f"No temperature for as many as {count_of(self.unmeasured_pixels, 'pixel')} of a "
                "frame: missing, or beyond the camera's range. They stay out of every statistic."
            )
        return warnings


def survey(recording: Recording) -> Steps[Survey]:
    coldest_c, warmest_c, unmeasured = np.inf, -np.inf, 0
    damaged = []
    with closing(recording.decode(range(len(recording)))) as frames:
        for index, picture_c in frames:
            if picture_c is None:
                damaged.append(index)
            else:
                coldest_c = np.fmin.reduce(picture_c, axis=None, initial=coldest_c)
                warmest_c = np.fmax.reduce(picture_c, axis=None, initial=warmest_c)
                unmeasured = max(unmeasured, int(np.count_nonzero(np.isnan(picture_c))))
            yield (index + 1) / len(recording)
    measured = coldest_c <= warmest_c
    return Survey(
        coldest_c=round(float(coldest_c), 3) if measured else None,
        warmest_c=round(float(warmest_c), 3) if measured else None,
        unmeasured_pixels=unmeasured,
        damaged_frames=tuple(damaged),
        frozen_frames=tuple(filter(recording.skip_reason, range(len(recording)))),
    )
