"""One pass over a recording, on every core, that decodes each frame once."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from ..anatomy import skin_mask
from ..arrays import Image
from ..average import Average, Limb
from ..errors import DamagedFrameError, RecordingError
from ..parallel import map_in_order
from ..progress import Steps
from ..recording import Recording
from ..region import Region
from .reference import Reference, choose_reference
from .stretch import Stretch, join_ends
from .sums import Box, Sum, mean_of, undo_sampling_blur
from .tracker import FRAME_RATE_HZ

SAMPLE_FRAMES = 9
# Stretches are fixed by frame number and added in order, so threads cannot change the result.
STRETCH_FRAMES = 30
EARLY_FRAMES = 4  # of each of the first two stretches
MAX_STRETCHES_AHEAD = 12  # bounds the memory on a machine with many cores
MIN_HALF_SHARE = 0.1  # of the frames used, for a half to be worth comparing


def average_recording(
    recording: Recording, *, regions: Sequence[Region] = (), threads: int | None = None
) -> Steps[Average]:
    """Steady each wrist by its own motion, and average the frames that are sound for it.

    ``regions`` are tracked by themselves where they lie on no wrist that was found.
    """
    yield 0.0
    frames, middle = len(recording), len(recording) // 2
    spans = [
        range(start, min(start + STRETCH_FRAMES, half.stop))
        for half in (range(middle), range(middle, frames))
        for start in half[::STRETCH_FRAMES]
    ]
    read = _read_samples(recording, threads)
    samples_c = {frame: value for frame, value in read.items() if not isinstance(value, str)}
    if not samples_c:
        reason = next(iter(read.values()))
        raise RecordingError(f"No frame of the recording can be used: {reason}. Record again.")
    times_s = np.arange(frames) / FRAME_RATE_HZ if recording.times_s is None else recording.times_s
    # Choosing the reference takes one core, so another starts on the frames that come next.
    early = [frame for span in spans[:2] for frame in span[:EARLY_FRAMES] if frame not in read]
    with ThreadPoolExecutor(1) as pool:
        early_read = pool.map(partial(_read_frame, recording), early)
        reference = choose_reference(samples_c, times_s, regions)
        read.update(zip(early, early_read, strict=True))
    trackers = reference.trackers
    boxes = [_box(reference, number) for number in range(len(trackers))]

    def follow(span: range) -> Stretch:
        stretch = Stretch(reference, boxes, span)
        for frame in span:
            stretch.add(frame, read.pop(frame) if frame in read else _read_frame(recording, frame))
        return stretch

    halves = [(Sum(box), Sum(box)) for box in boxes]
    poses = np.full((len(boxes), frames, 3), np.nan)
    dropped: list[dict[int, str]] = [{} for _ in boxes]
    stretches = map_in_order(follow, spans, threads=threads, max_ahead=MAX_STRETCHES_AHEAD)
    with closing(stretches):
        for stretch in join_ends(stretches):
            for number, total in enumerate(stretch.sums):
                halves[number][stretch.span.start >= middle].add_sum(total)
                dropped[number] |= sorted(stretch.dropped[number].items())
                for frame, match in stretch.matches[number].items():
                    poses[number, frame] = match.pose
            yield stretch.span.stop / frames

    limbs = tuple(
        replace(tracker.target.limb, poses=poses[number], dropped=dropped[number])
        for number, tracker in enumerate(trackers)
    )
    picture_c, gap_c = _compose(samples_c[reference.frame], reference, limbs, halves)
    skin = skin_mask(picture_c, [limb.wrist for limb in limbs if limb.wrist])
    return Average(
        picture_c,
        None if gap_c is None else np.where(skin, cv2.patchNaNs(gap_c), 0).astype(np.float16),
        skin,
        reference.zones,
        () if reference.follows_camera else limbs,
        reference.frame,
        recording.info,
    )


def _read_frame(recording: Recording, frame: int) -> Image | str:
    """Give the frame, or the reason for leaving it out."""
    try:
        return recording.skip_reason(frame) or recording[frame]
    except DamagedFrameError:
        return "the frame is damaged"


def _read_samples(recording: Recording, threads: int | None) -> dict[int, Image | str]:
    """Read from the middle of each of a few equal parts, until a frame is usable."""

    def first_usable(part: list[int]) -> dict[int, Image | str]:
        tried = {}
        for frame in part[len(part) // 2 :] + part[: len(part) // 2]:
            tried[frame] = _read_frame(recording, frame)
            if not isinstance(tried[frame], str):
                break
        return tried

    parts = [part.tolist() for part in np.array_split(np.arange(len(recording)), SAMPLE_FRAMES)]
    tries = map_in_order(first_usable, parts, threads=threads)
    return {frame: value for tried in tries for frame, value in tried.items()}


def _box(reference: Reference, number: int) -> Box:
    left, top, width, height = cv2.boundingRect((reference.zones == number).view(np.uint8))
    return left, top, max(width, 1), max(height, 1)


def _compose(
    reference_c: Image, reference: Reference, limbs: Sequence[Limb], halves: list[tuple[Sum, Sum]]
) -> tuple[Image, Image | None]:
    """Lay each limb's average into its zone. Also give half the gap between the two halves."""
    picture_c = reference_c.copy()
    gap_c = None
    for number, (limb, (first, second)) in enumerate(zip(limbs, halves, strict=True)):
        if limb.frames_used < 2:
            continue
        left, top, width, height = first.box
        box = np.s_[top : top + height, left : left + width]
        used = np.delete(limb.poses, list(limb.dropped), axis=0)
        mean_c = undo_sampling_blur(mean_of([first, second]), used, limb.pivot_xy)
        zone = reference.zones[box] == number
        np.copyto(picture_c[box], mean_c, where=zone & np.isfinite(mean_c))
        if min(first.frames, second.frames) >= MIN_HALF_SHARE * limb.frames_used:
            gap_c = np.zeros_like(picture_c) if gap_c is None else gap_c
            np.copyto(gap_c[box], (mean_of([first]) - mean_of([second])) / 2, where=zone)
    return picture_c, gap_c
