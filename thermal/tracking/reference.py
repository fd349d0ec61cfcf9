"""Choose the reference from sample frames that agree, and prepare the trackers on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from ..anatomy import Anatomy, find_anatomy
from ..arrays import Floats, Image
from ..region import Region
from .search import shrink
from .targets import choose_targets, whole_frame
from .tracker import Tracker

CANDIDATES = 3
MIN_SHARPNESS_RATIO = 0.95  # to the median sample's


@dataclass(frozen=True, eq=False)
class Reference:
    frame: int
    zones: NDArray[np.uint8]
    trackers: list[Tracker]
    known_poses: list[dict[int, Floats]]  # for each tracker: sample frame -> pose
    agreeing: int  # sample frames that are sound for the least lucky limb
    follows_camera: bool  # there is no limb, so the one tracker follows the whole picture

    @property
    def is_sharp(self) -> bool:
        return not any(tracker.reference_is_smeared for tracker in self.trackers)

    def start_pose(self, number: int, frame: int) -> Floats:
        poses = self.known_poses[number]
        return poses[min(poses, key=lambda sample: abs(sample - frame))]


def choose_reference(
    samples_c: Mapping[int, Image], times_s: Floats, drawn: Sequence[Region]
) -> Reference:
    """Take the first good candidate. Drawn regions have no say: their coordinates depend on it."""
    smalls_c = {frame: shrink(picture_c) for frame, picture_c in samples_c.items()}
    tried, majority = [], len(samples_c) / 2
    for frame in _rank(samples_c, smalls_c)[:CANDIDATES]:
        anatomy = find_anatomy(samples_c[frame])
        reference = _prepare(frame, samples_c, times_s, smalls_c[frame], anatomy, ())
        tried.append((reference, anatomy))
        if len(anatomy.wrists) >= 2 and reference.is_sharp and reference.agreeing > majority:
            break
    reference, anatomy = max(
        tried, key=lambda t: (t[0].agreeing > 1, len(t[1].wrists), t[0].is_sharp, t[0].agreeing)
    )
    if not drawn:
        return reference
    return _prepare(reference.frame, samples_c, times_s, smalls_c[reference.frame], anatomy, drawn)


def _rank(samples_c: Mapping[int, Image], smalls_c: Mapping[int, Image]) -> list[int]:
    """Order the samples: sharp before smeared, then the most like the others first."""
    sharpness = {frame: _sharpness(picture_c) for frame, picture_c in samples_c.items()}
    floor = MIN_SHARPNESS_RATIO * sorted(sharpness.values())[len(sharpness) // 2]
    unlikeness = {
        frame: sum(cv2.norm(small_c, other_c, cv2.NORM_L1) for other_c in smalls_c.values())
        for frame, small_c in smalls_c.items()
    }
    return sorted(samples_c, key=lambda frame: (sharpness[frame] < floor, unlikeness[frame]))


def _sharpness(picture_c: Image) -> float:
    if min(picture_c.shape) < 2:
        return 0.0
    steps_c = (np.diff(picture_c[::2], axis=1), np.diff(picture_c[:, ::2], axis=0))
    return sum(cv2.norm(cv2.patchNaNs(step_c), cv2.NORM_L2SQR) for step_c in steps_c)


def _prepare(
    frame: int,
    samples_c: Mapping[int, Image],
    times_s: Floats,
    small_c: Image,
    anatomy: Anatomy,
    drawn: Sequence[Region],
) -> Reference:
    targets, zones = choose_targets(anatomy, drawn)
    follows_camera = not targets
    if follows_camera:
        targets, zones = choose_targets(anatomy, [whole_frame(zones.shape)])
    trackers = [Tracker(samples_c[frame], small_c, target, times_s) for target in targets]
    later = [sample for sample in samples_c if sample > frame]
    earlier = [sample for sample in reversed(list(samples_c)) if sample < frame]
    known_poses, agreeing = [], []
    for tracker in trackers:
        matches = {}
        for outward in (later, earlier):
            pose = np.zeros(3)
            for sample in outward:
                if match := tracker.follow(samples_c[sample], pose):
                    matches[sample], pose = match, match.pose
        tracker.calibrate(matches, frame)
        known_poses.append({frame: np.zeros(3)} | {s: match.pose for s, match in matches.items()})
        agreeing.append(1 + sum(tracker.fault(matches, sample) is None for sample in matches))
    return Reference(frame, zones, trackers, known_poses, min(agreeing), follows_camera)
